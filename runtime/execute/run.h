/* The state of the execution that this process is running, shared by the files that serve it. */
#ifndef APS_RUNTIME_EXECUTE_RUN_H
#define APS_RUNTIME_EXECUTE_RUN_H

#include <pthread.h>
#include <setjmp.h>
#include <sys/types.h>

#include "base/map.h"
#include "runtime/core/core.h"
#include "runtime/execute/log.h"
#include "runtime/execute/task.h"
#include "runtime/match/bind.h"

/* Starts afresh for each step and hook. */
struct aps_current {
    struct aps_binding binding; /* its step is NULL in a hook, and in a scenario written in C */
    size_t step_index;          /* or APS_NO_STEP */
    const char *sentence;       /* aps_text() where there is no binding */
    size_t row;                 /* the cursor; 0 while it is on no row */
    struct aps_map named_rows;  /* of a table of names and values, once one is looked for */
    bool asked_for_table, asked_for_doc_string, used_header, has_named_rows;
};

struct aps_executor {
    aps_step step;
    struct aps_arena arena;
    const struct aps_host *host;
    const struct aps_task *task; /* NULL in the global hooks */
    struct aps_log *log;
    char *scratch_dir; /* PATH_MAX shared bytes; "" until the folder is made */

    pid_t process;
    pthread_t thread;
    jmp_buf *way_out; /* of the handler that is running */
    bool is_unwinding;
    bool is_tearing_down; /* so an interrupt leaves it alone */
    bool is_cut_short;    /* the device is gone, so nothing more can run */
    APS_LIST(void *) allocations;

    struct aps_current current;
    struct aps_watch watch;
    const struct aps_feature_step *watched_table;
    bool logged_mutant_read;
    struct aps_map logged_uses; /* so that a loop logs each once */
    bool is_in_c_scenario;      /* and not in a hook between its steps */
    size_t c_steps_begun;
    const char *open_c_step; /* its sentence, until its after-step hooks have run */

    const aps_run_result *last_command;
    const aps_run_result *missing_command; /* that a later step is still to check */
    size_t step_expecting_it;

    const struct aps_definition *called; /* whose body is running */
    struct aps_proxy *proxy;             /* NULL unless that is on a device */
};

/* NULL outside executions and hooks. Assertions are given no `step` to find it by. */
extern struct aps_executor *aps_running;

/* Keeps a fork from copying the lock while another thread holds it. Opening a run does this too. */
void aps_guard_forks(void);

void aps_run_open(struct aps_executor *run);
void aps_run_close(struct aps_executor *run);

/* Returns the run with the port's lock taken. */
struct aps_executor *aps_lock_run(void);
void aps_unlock_fully(void);

/* Takes the event's `part` and its texts. */
void aps_begin_part(struct aps_executor *run, struct aps_event event);
void aps_set_current(struct aps_executor *run, struct aps_current current);

struct aps_stop {
    enum aps_test_status status;
    const char *message;
    const char *file; /* NULL: the place of the part that is running */
    int line;
    struct aps_unequal unequal;
    size_t printed_by; /* from 1: the adapter whose library has printed a better message */
};

/* With no run, it ends the program. */
void aps_note_stop(struct aps_executor *run, struct aps_stop stop);

#endif
