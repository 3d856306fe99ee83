/*
 * Reuse lets a run take a verdict from an earlier one. What is stored is the answer to one trial,
 * so a probed value is decided as always, from answers that need not be fetched again.
 *
 * Each answer is filed under a key, and carries a context. Both are SHA-256 digests:
 *
 *   key       what ran: the content of the executions, the change, and the options that judge it
 *   context   what it ran on: the code, and the files and variables that the tests used (inputs.h)
 *
 * --level hard wants both to be the same, and --level soft only the key. docs/reuse.md says what
 * neither can see.
 */
#ifndef APS_REUSE_REUSE_H
#define APS_REUSE_REUSE_H

#include "engine/runner.h"
#include "reuse/inputs.h"
#include "reuse/store.h"

enum reuse_level { LEVEL_FULL, LEVEL_HARD, LEVEL_SOFT };

struct reuse_settings {
    enum reuse_level level;
    struct aps_strings depends_on;
    const char *implementation_hash;
};

/* A zeroed struct finds nothing and saves nothing. */
struct reuse {
    const struct reuse_settings *settings;
    struct aps_arena arena;
    const char *work_dir;
    struct aps_strings watched; /* --depends-on, and a program that someone else has built */
    struct aps_digest watched_content;
    struct store store;
    struct surroundings surroundings;
    struct aps_digest code; /* all of the context but the surroundings */
    bool is_ready;
    const char *obstacle; /* to --level hard, or NULL */
};

/*
 * Call this before any test runs. `program` may be NULL. Fails, with a complaint, if a path of
 * --depends-on cannot be read.
 */
bool reuse_open(struct reuse *reuse, const struct reuse_settings *settings, const char *work_dir,
                const char *program);

/* Call this once the baselines have run. It reads the store. */
void reuse_begin(struct reuse *reuse, const struct runner *runner, struct subjects subjects);

/* The earlier answer, if the level allows it to be used. */
bool reuse_find(struct reuse *reuse, const struct aps_digest *key, struct aps_arena *arena,
                struct aps_answer *answer);

/* For a survival, or a kill that its controls have confirmed. */
void reuse_add(struct reuse *reuse, const struct aps_digest *key, const struct aps_answer *answer);

bool reuse_has_news(const struct reuse *reuse);

/* Writes the store, unless something that the verdicts depend on has changed during the run. */
void reuse_save(struct reuse *reuse, bool code_has_held_still);

/* Says on stderr what the level could not promise, or could not reuse. */
void reuse_explain(const struct reuse *reuse);

void reuse_close(struct reuse *reuse);

#endif
