/* The mutator's end of the worker protocol: it sends one worker its jobs, and reads the answers. */
#ifndef APS_ENGINE_CLIENT_H
#define APS_ENGINE_CLIENT_H

#include "engine/trial.h"
#include "os/pool.h"

/* What sets our test programs apart from another implementation's worker. */
struct worker_kind {
    const char *name;
    int64_t grace;              /* beyond a job's time limit, which the worker should keep itself */
    enum aps_reason early_exit; /* if it exits before its first answer */

    /* The part of a line on stdout that is an answer, if any. */
    struct aps_span (*find_answer)(struct child *worker, struct aps_span line);
    bool stderr_is_output; /* even of a job that it answered */
    bool runs_after_all;   /* when its input ends, so the way that it exits matters */
};

struct client {
    struct pool *pool;
    const struct worker_kind *kind;
    size_t number;        /* what aps_worker() gives */
    const char *variable; /* NAME=value for the worker, or NULL */
    bool keeps_worker;    /* between jobs; if not, an answer counts once the worker has exited */
    struct child *worker; /* or NULL */
    struct guard *guard;  /* NULL if it is not confined by this run */
    bool is_busy, had_company; /* with a trial; another worker was too, meanwhile */
    bool has_answered;         /* this worker, to some job */
    bool lost_worker;
    bool owes_hooks; /* its after-all hooks were confined, since mutants had run before them */
};

/* Starts the worker. A failure ends the trial. */
bool client_launch(struct client *client, struct aps_strings command, struct trial *trial);

/* From TO_RUN to RUNNING. `set_up_time` is allowed on top, if this is the worker's first job. */
void client_send(struct client *client, struct trial *trial, int64_t set_up_time);

/* From RUNNING to DONE, once the worker has answered or failed to. */
void client_receive(struct client *client, struct trial *trial);

/* Whether a worker that was meant to stay has gone, since this was last asked. */
bool client_lost_worker(struct client *client);

/* Ends the worker's input, and gives it until `deadline` to exit. */
void client_hang_up(struct client *client, int64_t deadline);

/* How a worker ended. */
struct ending {
    const char *fault; /* as in "exited with status 3"; NULL if it ended well */
    const char *output;
};

/* Waits for a worker that was hung up on or stopped, if there is one. */
struct ending client_finish(struct client *client, struct aps_arena *arena);

/* Stops the worker at once, if there is one. */
void client_stop(struct client *client);

#endif
