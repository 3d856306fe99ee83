/* Cucumber's tag expressions, such as `@critical and not (@slow or @manual)`. */
#ifndef APS_IR_TAGS_H
#define APS_IR_TAGS_H

#include "base/text.h"

/* NULL if the expression is valid, or else what is wrong with it. */
const char *aps_tags_fault(const char *text);

/*
 * Cucumber's grammar allows a name without an '@', but no feature file has such a tag, so "not
 * slow" would run everything. NULL if the expression has no such name or is NULL, or else the
 * complaint.
 */
const char *aps_tags_missing_at(struct aps_arena *arena, const char *text);

/* An empty expression matches everything. */
bool aps_tags_match(const char *text, struct aps_strings tags);

/* For --tags, which can be repeated: joins an expression on with "and", or returns its fault. */
const char *aps_tags_narrow(struct aps_arena *arena, const char **tags, const char *text);

#endif
