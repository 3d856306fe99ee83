/* Gherkin text to the feature model. */
#ifndef APS_GHERKIN_GHERKIN_H
#define APS_GHERKIN_GHERKIN_H

#include "ir/feature.h"

enum { FEATURE_LIMIT_MIB = 16 };

/* The feature files among `paths`, which must hold some. Faults go to stderr. */
bool gherkin_find(struct aps_arena *arena, struct aps_strings paths, struct aps_strings *files);

/* The text of the file at `diagnostics->path`. */
const char *gherkin_read(struct aps_arena *arena, struct aps_diagnostics *diagnostics);

/*
 * For a feature that is to run. NULL after any error, and a slip that loses part of a test is one.
 * Takes valid UTF-8. The feature's `source` is `diagnostics->path`.
 */
struct aps_feature *gherkin_parse(struct aps_arena *arena, const char *text,
                                  enum aps_dialect dialect, struct aps_diagnostics *diagnostics);

/* Both steps in one. */
struct aps_feature *gherkin_load(struct aps_arena *arena, enum aps_dialect dialect,
                                 struct aps_diagnostics *diagnostics);

/* All that could be read, even after errors. APS_AS_WARNING accepts slips, as Cucumber does. */
struct aps_feature *gherkin_salvage(struct aps_arena *arena, const char *text,
                                    enum aps_dialect dialect, enum aps_severity slip_severity,
                                    struct aps_diagnostics *diagnostics);

/* For --dialect. Returns NULL, or what the value should be. */
const char *gherkin_dialect_named(const char *name, enum aps_dialect *dialect);

#endif
