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

/* Many features in one source, which makes a suite program when it is linked. */
void generate_suite(FILE *out, struct aps_strings ir_texts);

/*
 * The same for a part of the program that make builds. It can also be run by each of `names`, for
 * that feature alone. One of the parts has main().
 */
void generate_named_suite(FILE *out, struct aps_strings names, struct aps_strings ir_texts,
                          bool with_main);

/* A feature file's name without its folders and its ".feature". */
const char *generate_stem(struct aps_arena *arena, const char *feature_path);

#endif
