/* Cucumber's tag expressions, such as `@critical and not (@slow or @manual)`. */
#ifndef APS_IR_TAGS_H
#define APS_IR_TAGS_H

#include "base/text.h"

/* NULL if the expression is valid, or else what is wrong with it. */
const char *aps_tags_fault(const char *text);

/* An empty expression matches everything. */
bool aps_tags_match(const char *text, bool (*has_tag)(const void *subject, const char *tag),
                    const void *subject);

/* For --tags, which can be repeated: joins a valid expression on with "and", or returns its fault.
 */
const char *aps_tags_narrow(struct aps_arena *arena, const char **tags, const char *text);

#endif
