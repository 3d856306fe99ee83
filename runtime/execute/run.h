/* The state of the execution that this process is running, shared by the files that serve it. */
#ifndef APS_RUNTIME_EXECUTE_RUN_H
#define APS_RUNTIME_EXECUTE_RUN_H

#include <pthread.h>
#include <setjmp.h>
#include <sys/types.h>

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
    bool asked_for_table, asked_for_doc_string, used_header;
};

/* Hashes of the uses that have been logged, so that a loop logs each once. */
struct aps_seen {
    uint64_t *hashes;
    size_t count, capacity;
};

struct aps_run {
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
    bool is_cut_short; /* the device is gone, so nothing more can run */
    APS_LIST(void *) allocations;

    struct aps_current current;
    struct aps_watch watch;
    const struct aps_feature_step *watched_table;
    bool logged_mutant_read;
    struct aps_seen seen;
    bool is_in_c_scenario; /* and not in a hook between its steps */
    size_t c_steps_begun;
    const char *open_c_step; /* its sentence, until its after-step hooks have run */

    const struct aps_definition *called; /* whose body is running */
    struct aps_proxy *proxy;             /* NULL unless that is on a device */
};

/* NULL outside executions and hooks. Assertions are given no `step` to find it by. */
extern struct aps_run *aps_running;

/* port.c */

/* Keeps a fork from copying the lock while another thread holds it. Opening a run does this too. */
void aps_guard_forks(void);

void aps_run_open(struct aps_run *run);
void aps_run_close(struct aps_run *run);

/* Returns the run with the port's lock taken. */
struct aps_run *aps_lock_run(void);

/* Calls the user's code, and returns also when that fails, throws or skips. */
void aps_call(struct aps_run *run, void (*function)(aps_step *));

struct aps_stop {
    enum aps_test_status status;
    const char *message;
    const char *library; /* the assertion library that has printed a better message, or NULL */
    const char *file;    /* NULL: the place of the part that is running */
    int line;
};

void aps_note_stop(struct aps_run *run, struct aps_stop stop);

/* Notes the stop, and leaves the handler as a failed assertion does. */
_Noreturn void aps_stop(struct aps_run *run, enum aps_test_status status, const char *format, ...)
    APS_PRINTF(3, 4);

/* parts.c */

/* Takes the event's `part` and its texts. */
void aps_begin_part(struct aps_run *run, struct aps_event event);
void aps_set_current(struct aps_run *run, struct aps_current current);

/* Of a hook or a scenario in C. `sentence` is what aps_text() gives it. */
void aps_run_body(struct aps_run *run, const struct aps_definition *definition, size_t step,
                  const char *sentence);

/* The same, unless the hook's tags leave this execution out. */
void aps_run_hook(struct aps_run *run, const struct aps_definition *hook, size_t step,
                  const char *sentence);

/* c_steps.c: runs the after-step hooks that are still due. */
void aps_end_c_step(struct aps_run *run);

/* requests.c: may leave the handler. */
struct aps_reply aps_answer_request(struct aps_run *run, const struct aps_request *request);

/* uses.c: what the current step does with the feature's values. */

struct aps_value {
    struct aps_site site; /* an argument, an examples cell, a table's cell or a doc string */
    struct aps_expansion expansion; /* of the text that holds it; none for an examples cell */
    struct aps_span part;           /* of the expansion's result */
    const char *text;               /* as the handler gets it */
};

struct aps_value aps_argument_value(const struct aps_run *run, size_t index,
                                    const struct aps_argument *argument);
struct aps_value aps_example_cell_value(const struct aps_run *run, const struct aps_cell *cell);
struct aps_value aps_table_cell_value(struct aps_run *run, size_t row, size_t column);
struct aps_value aps_doc_string_value(struct aps_run *run);

/* Notes the read, and returns the value's text. */
const char *aps_read_value(struct aps_run *run, struct aps_value value, const char *name);
const char *aps_read_step_text(struct aps_run *run);
void aps_note_rows_read(struct aps_run *run);
void aps_note_binding(struct aps_run *run);
void aps_note_mutant_read(struct aps_run *run);
void aps_exempt_value(struct aps_run *run, struct aps_value value, const char *name,
                      const char *probes);
void aps_exempt_rows(struct aps_run *run, const char *probes);

#endif
