/* The state behind the `aps_step *` that handlers receive. There is one for each execution. */
#ifndef APS_RUNTIME_STEP_H
#define APS_RUNTIME_STEP_H

#include <sys/types.h>

#include "runtime/bind.h"
#include "runtime/execute.h"

struct aps_cleanup {
    void (*run)(void *);
    void *argument;
};

struct aps_world {
    const struct aps_world_type *type;
    void *memory;
};

/* Starts afresh for each step, hook and call. */
struct aps_current {
    struct aps_binding binding; /* its step is NULL in a hook, and in a scenario written in C */
    const char *sentence;       /* aps_text() in those cases */
    size_t row;                 /* the cursor; 0 while it is on no row */
    bool asked_for_table, asked_for_doc_string;
};

struct aps_step {
    struct aps_arena arena;
    const struct aps_task *task;
    struct aps_record *record;
    const char *scratch_root;
    pid_t process;
    bool own_process;

    struct aps_current current;
    size_t after_hooks_left;
    APS_LIST(struct aps_cleanup) cleanups;
    APS_LIST(struct aps_world) worlds;
};

/* failure.c */

/* Keeps the first failure only. A NULL `file` means the place that is running. */
void aps_note_failure(aps_step *step, enum aps_reason reason, const char *file, int line,
                      const char *message);

/* Notes the failure, and leaves the handler as a failed assertion does. */
_Noreturn void aps_fail(aps_step *step, enum aps_reason reason, const char *format, ...)
    APS_PRINTF(3, 4);

/* Notes where the execution is. Only a step has a keyword, and joins the transcript. */
void aps_note_place(aps_step *step, const char *file, int line, const char *keyword,
                    const char *text);
void aps_note_read(aps_step *step, bool is_mutant);

/* values.c: expands a text of the feature for a handler, and notes the read. */
const char *aps_read_text_of(aps_step *step, const char *const *template);

/* table.c: the named cell of the cursor's row, or NULL. */
const struct aps_cell *aps_cell_under_cursor(aps_step *step, const char *name);

/* world.c */
void aps_free_worlds(aps_step *step);

#endif
