/* Our own test programs as workers, which is what the compile and fork engines have in common. */
#ifndef APS_ENGINE_TEST_PROGRAM_H
#define APS_ENGINE_TEST_PROGRAM_H

#include "engine/runner.h"

extern const struct worker_kind test_program_kind;

/* Only `script` is shell text. Words that are added to the result follow it as its arguments. */
struct aps_strings shell_command(struct aps_arena *arena, const char *script);

/* Starts `program` as a worker, behind the user's wrapper if there is one. */
struct aps_strings test_program_command(struct aps_arena *arena,
                                        const struct runner_settings *settings,
                                        const char *program);

/* Fills in the runner's `objects` and `code`. Failures are reported on stderr. */
bool test_program_build_handlers(struct runner *runner, size_t at_once, int64_t deadline);

/*
 * Puts a program at the one path from which this worker number runs them all, so that a test cannot
 * tell a mutant from its control by its place or its name. Returns that path, or NULL and `*error`.
 */
const char *test_program_place(struct runner *runner, const char *program, size_t worker,
                               const char **error);

#endif
