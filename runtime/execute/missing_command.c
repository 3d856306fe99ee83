#include "runtime/execute/missing_command.h"

#include <ctype.h>
#include <string.h>

#include "runtime/execute/call.h"

enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

/* In a pipeline or a list, a later command's status hides it, and only the shell's words tell. */
static bool shell_has_complained(const char *errors)
{
    struct aps_span rest = aps_span_of(errors), ending = aps_span_of("not found");
    for (struct aps_span line; aps_span_cut(&rest, '\n', &line);)
        if (aps_span_starts(line, "sh: ") && line.length > ending.length &&
            aps_span_is(aps_span_after(line, line.length - ending.length), ending.start))
            return true;
    return false;
}

/* The status must be a number of its own, and not part of one such as 127.0.0.1. */
static bool speaks_of(const char *text, const char *status)
{
    for (const char *at = text; (at = strstr(at, status)); at++) {
        const unsigned char *end = (const unsigned char *)at + strlen(status);
        if ((at == text || !isalnum((unsigned char)at[-1])) && !isalnum(end[*end == '.']))
            return true;
    }
    return strstr(text, "not found");
}

/* The first step from the current one on that does, whoever wrote its handler; or APS_NO_STEP. */
static size_t step_that_expects(struct aps_executor *run, const char *status)
{
    const struct aps_feature_step *step;
    for (size_t i = run->current.step_index;
         i != APS_NO_STEP && (step = aps_execution_step(&run->task->execution, i)); i++) {
        const char *const *texts[] = {&step->text, &step->doc_string.text};
        for (size_t t = 0; t < APS_COUNT(texts); t++)
            if (*texts[t] &&
                speaks_of(aps_expand(&run->arena, &run->task->execution, texts[t]).text, status))
                return i;
    }
    return APS_NO_STEP;
}

_Noreturn static void refuse(const aps_run_result *result)
{
    aps_stop(APS_TEST_FAILED,
             "a program of `%s` %s; if that is meant, check that the exit status is %d",
             result->command, result->status == CANNOT_RUN ? "could not be run" : "was not found",
             result->status == CANNOT_RUN ? CANNOT_RUN : NOT_FOUND);
}

static void check_result(struct aps_executor *run, const aps_run_result *result)
{
    /* The step that was to check the last command would now check this one. */
    if (run->missing_command && run->current.step_index <= run->step_expecting_it)
        refuse(run->missing_command);
    run->missing_command = NULL;

    if (result->status != CANNOT_RUN && result->status != NOT_FOUND &&
        !shell_has_complained(result->err))
        return;
    run->step_expecting_it = step_that_expects(run, result->status == CANNOT_RUN ? "126" : "127");
    if (run->step_expecting_it == APS_NO_STEP)
        refuse(result);
    if (run->step_expecting_it > run->current.step_index)
        run->missing_command = result;
}

/* The mutated value may be the very 127 that expects it, and only a check may kill that. */
void aps_refuse_missing_command(const aps_run_result *result)
{
    struct aps_executor *run = aps_lock_run();
    const struct aps_task *task = run->task;
    if (!task || !task->changes.count || task->changes.items[0].kind == APS_CHANGE_SOURCE)
        check_result(run, result);
    aps_port_unlock();
}
