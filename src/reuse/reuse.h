/*
 * Reuse lets a run take a verdict from an earlier one. What is stored is the answer to one trial,
 * so a probed value is decided as always, from answers that need not be fetched again.
 *
 * Each answer is filed under a key, and carries a context. Both are SHA-256 digests:
 *
 *   key       what ran: the content of the executions, the change, and the options that judge it
 *   context   what it ran on: the code, its libraries, the wrapper, --depends-on and our version
 *
 * --level hard wants both to be the same, and --level soft only the key. docs/reuse.md says what
 * neither can see.
 */
#ifndef APS_REUSE_REUSE_H
#define APS_REUSE_REUSE_H

#include "reuse/store.h"

enum reuse_level { LEVEL_FULL, LEVEL_HARD, LEVEL_SOFT };

struct reuse_settings {
    enum reuse_level level;
    struct aps_strings depends_on;
    const char *implementation_hash;
};

/* What the tests are made of. NULL: there is none, or it is not known. */
struct tested_code {
    const char *digest;
    struct aps_strings libraries;
    const char *wrapper, *device, *worker; /* commands */
};

/* A zeroed struct finds nothing and saves nothing. */
struct reuse {
    const struct reuse_settings *settings;
    struct aps_arena arena;
    const char *work_dir;
    int64_t started;            /* by the calendar, as the times of files are */
    struct aps_strings watched; /* --depends-on, and a program that someone else has built */
    struct aps_digest watched_content;
    struct aps_strings libraries;

    struct store store;
    struct aps_digest context;
    bool is_ready, knows_code;
    bool hides_code;  /* every execution depends on code that only --depends-on can name */
    size_t held_back; /* answers that only the lack of --depends-on kept from being reused */
};

/*
 * Call this before any test runs. `program` may be NULL. Fails, with a complaint, if a path of
 * --depends-on cannot be read.
 */
bool reuse_open(struct reuse *reuse, const struct reuse_settings *settings, const char *work_dir,
                const char *program);

/* Call this once the baselines have told what the code is. It reads the store. */
void reuse_set_code(struct reuse *reuse, const struct tested_code *code);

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
