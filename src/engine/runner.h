/*
 * The runner gets the answer to a trial. Every trial is a job for a worker process. An engine
 * decides what to write and build first, and which program that worker is:
 *
 *   compile   a program of its own for each mutant, which runs one job
 *   fork      one suite program, which stays for the whole run and patches a value in each child
 *   foreign   another implementation's worker, which is given each mutant as an IR file
 *
 * Nothing here blocks on a trial. The caller starts a stage, waits on the pool, and polls.
 */
#ifndef APS_ENGINE_RUNNER_H
#define APS_ENGINE_RUNNER_H

#include "build/toolchain.h"
#include "engine/client.h"
#include "engine/workdir.h"
#include "os/digest.h"

struct runner;

struct engine {
    /* Builds what all trials share. May be NULL. Failures are reported on stderr. */
    bool (*build)(struct runner *, struct subjects, size_t at_once, int64_t deadline);
    /* Writes the trial's files, completes its job, and moves it on to TO_BUILD, TO_RUN or DONE. */
    void (*prepare)(struct runner *, struct trial *);
    /* The command that starts a worker for the trial. A failure ends the trial. */
    struct aps_strings (*command)(struct runner *, struct trial *, size_t worker);

    const struct worker_kind *worker_kind;
    bool keeps_workers;
    bool uses_suite_program;
};

extern const struct engine compile_engine, fork_engine, foreign_engine;

struct runner_settings {
    const char *argv0;
    const struct engine *engine;
    const char *work_dir;
    struct aps_strings handlers;
    struct aps_strings code;       /* those of the handlers' paths that get source mutants */
    const char **worker_variables; /* NULL, or for each worker number a NAME=value of its own */
    const char *program;           /* a suite program that someone else has built */
    const char *run_under, *device;
    const char *worker, *generated_dir; /* another implementation's */
    int64_t execution_limit;            /* in a baseline */
    bool unconfined;
    uint64_t mutation_memory, mutation_disk; /* in bytes; 0: from the baseline's */
};

struct runner {
    const struct runner_settings *settings;
    struct aps_arena arena;
    struct pool pool;
    struct toolchain toolchain;
    struct workdir workdir;
    struct confinement *confinement; /* NULL with --unconfined, and inside another run */
    struct client *clients;          /* one for each worker number */
    size_t client_count;
    struct ending bad_ending; /* of a worker that made way for a fresh one */

    struct aps_strings objects; /* of the handlers */
    const char *suite_program;
    const char **run_paths; /* where each worker number's programs are run from */
    struct aps_digest code; /* of what is linked, less the features */
    bool knows_code;
    int64_t set_up_time; /* the longest that a baseline's worker took to start and to end */
    uint64_t kept_bytes; /* in the folders of killed mutants */
};

/* Failures are reported on stderr. Close it even if it failed to open. */
bool runner_open(struct runner *runner, const struct runner_settings *settings, size_t workers);
void runner_close(struct runner *runner);

bool runner_build(struct runner *runner, struct subjects subjects, size_t at_once,
                  int64_t deadline);

/* From TO_PREPARE to TO_BUILD, TO_RUN or DONE. */
void runner_prepare(struct runner *runner, struct trial *trial);

/* Before runner_start(): if the trial needs a fresh worker, the one that has stayed must end. */
void runner_make_way(struct runner *runner, const struct trial *trial, size_t worker);

/* From TO_RUN to RUNNING, and from there, when the worker has answered, to DONE. */
void runner_start(struct runner *runner, struct trial *trial, size_t worker);
void runner_poll(struct runner *runner, struct trial *trial, size_t worker);

/*
 * Once the baselines have run: whether they should run on every worker number before any mutant.
 * Tests may name their files by aps_worker(), and confinement learns only what it has seen.
 */
bool runner_wants_rehearsal(const struct runner *runner);

/* Whether some worker number should run its hooks once more, with no mutant before them. */
bool runner_owes_hooks(const struct runner *runner);

/* A file or a port that the workers were seen to share, or NULL. */
const char *runner_shared_by_workers(const struct runner *runner);

/* Whether a link would still give the code that `code` stands for. True if that is not known. */
bool runner_code_has_held_still(struct runner *runner, int64_t deadline);

/*
 * Lets the workers run their after-all hooks and exit, for at most `patience`. Returns the first
 * ending that was bad.
 */
struct ending runner_dismiss_workers(struct runner *runner, struct aps_arena *arena,
                                     int64_t patience);

#endif
