/* The IR as the C source of a test program. */
#ifndef APS_GENERATE_GENERATE_H
#define APS_GENERATE_GENERATE_H

#include "ir/feature.h"

/*
 * Writes `*rest` up to `marker`, which it must hold, and moves it past the marker. With NULL,
 * writes what is left. Users' text is written between calls, so it is never searched for markers.
 */
void template_write_until(FILE *out, const char **rest, const char *marker);

/* One line of the IR becomes one line of C. */
void generate_test(FILE *out, const char *ir_text);
bool generate_save(const struct aps_feature *feature, const char *path,
                   struct aps_diagnostics *diagnostics);

/* A feature file's name without its folders and its ".feature". */
const char *generate_stem(struct aps_arena *arena, const char *feature_path);

#endif
