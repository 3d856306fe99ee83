/*
 * Gets an answer for one run of the tests, called a trial. Every trial is a job for a worker. An
 * engine only decides which files to write first, what to build, and which program that worker is.
 */
#ifndef APS_RUNNER_RUNNER_H
#define APS_RUNNER_RUNNER_H

#include "mutate/mutation.h"
#include "runner/toolchain.h"
#include "runner/workdir.h"

/* Paths in the work directory, which last as long as the runner. */
struct trial_files {
    const char *ir, *test_source, *program;
};

/* A feature under mutation. */
struct subject {
    const struct aps_feature *feature;
    const char *text, *ir_text;
    size_t number; /* from 1 */

    /* Found out by its baseline. */
    struct trial_files files;
    const char *linker_flag;
    int64_t build_time;
};

enum trial_kind { BASELINE, MUTANT, CONTROL };

enum trial_state { TO_PREPARE, TO_BUILD, BUILDING, TO_RUN, RUNNING, DONE };

struct trial {
    struct aps_arena arena;
    enum trial_kind kind;
    struct subject *subject;
    const struct mutation *mutation; /* only a mutant has one */
    struct aps_job job;              /* the engine adds what says where the IR is */
    int64_t time_limit;              /* for the whole job */
    void *owner;                     /* for whoever asked for the trial */

    enum trial_state state;
    struct aps_answer answer; /* valid when DONE */
    struct trial_files files;
    struct child *child;
    int64_t started;
    bool answered, worker_was_fresh;
};

struct runner;

struct engine {
    void (*set_up)(void); /* may be NULL */
    /* Writes the trial's files, completes its job, and moves it on to TO_BUILD, TO_RUN or DONE. */
    void (*prepare)(struct runner *, struct trial *);
    struct aps_strings (*worker_command)(const struct runner *, struct trial *);
    bool keeps_workers; /* between jobs */
    bool is_ours;       /* the worker is a test program, built from the handlers */
    bool builds_mutants;
    const char *linker_flag; /* makes it faster; dropped if the baseline does not link with it */
};

extern const struct engine compile_engine, fork_engine, foreign_engine;

struct runner_settings {
    const char *argv0;
    const struct engine *engine;
    const char *work_dir;
    struct aps_strings handlers;
    const char *run_under;
    const char *worker, *generated_dir; /* someone else's */
    int64_t execution_limit;            /* in a baseline */
};

struct idle_worker {
    struct child *child;
    const struct subject *subject;
};

struct runner {
    const struct runner_settings *settings;
    struct aps_arena arena;
    struct pool pool;
    struct toolchain toolchain;
    struct workdir workdir;
    struct aps_strings objects;
    APS_LIST(struct idle_worker) idle;
};

/* runner.c. Failures are reported on stderr. Close it even if it failed to open. */
bool runner_open(struct runner *runner, const struct runner_settings *settings);
bool runner_compile_handlers(struct runner *runner, size_t at_once, int64_t deadline);
void runner_close(struct runner *runner);

/* Ends the trial as an error. */
void trial_fail(struct trial *trial, enum aps_reason reason, const char *format, ...)
    APS_PRINTF(3, 4);

/* build.c: from TO_BUILD to BUILDING, and from there, when the compiler has ended, onwards. */
void build_start(struct runner *runner, struct trial *trial);
void build_check(struct runner *runner, struct trial *trial);

/* client.c: from TO_RUN to RUNNING, and from there, when the worker has answered, to DONE. */
void client_start(struct runner *runner, struct trial *trial);
void client_check(struct runner *runner, struct trial *trial);
void client_dismiss_idle(struct runner *runner);

#endif
