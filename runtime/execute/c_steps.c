#include "runtime/execute/c_steps.h"

#include <string.h>

#include "runtime/execute/call.h"

/* The end of the argument that starts at `at`: a comma or a bracket outside all nesting. */
static const char *end_of_argument(const char *at)
{
    char quote = '\0';
    for (int depth = 0; *at; at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote && *at == quote)
            quote = '\0';
        else if (quote)
            continue;
        else if (*at == '"' || *at == '\'')
            quote = *at;
        else if (depth == 0 && strchr(",)", *at))
            break;
        else
            depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
    }
    return at;
}

/* `an_open_order(step, 42, "tea")` reads as `an open order 42, "tea"`. */
static const char *sentence_for(struct aps_arena *arena, const char *call)
{
    struct aps_builder sentence;
    FILE *out = aps_builder_open(&sentence);
    for (; *call && *call != '('; call++)
        putc(*call == '_' ? ' ' : *call, out);

    for (const char *separator = " "; *call == '(' || *call == ',';) {
        const char *start = call + 1 + strspn(call + 1, " ");
        call = end_of_argument(start);
        struct aps_span argument = aps_span_between(start, call);
        if (argument.length && !aps_span_is(argument, "step")) {
            fprintf(out, "%s%.*s", separator, APS_SPAN_ARGS(argument));
            separator = ", ";
        }
    }
    return aps_builder_close(&sentence, arena);
}

/* A call does not say when it is over, so this waits for the next one, or the scenario's end. */
void aps_end_c_step(struct aps_executor *run)
{
    struct aps_definitions hooks = run->host->registry->after_step;
    const char *sentence = run->open_c_step;
    run->open_c_step = NULL;
    for (size_t i = hooks.count; sentence && i > 0; i--)
        aps_run_hook(run, &hooks.items[i - 1], run->c_steps_begun - 1, sentence);
}

static void run_hooks_between(struct aps_executor *run, const char *sentence)
{
    struct aps_definitions hooks = run->host->registry->before_step;
    run->is_in_c_scenario = false;
    aps_end_c_step(run);
    run->c_steps_begun++;
    run->open_c_step = run->log->has_stopped ? NULL : sentence;
    for (size_t i = 0; i < hooks.count && !run->log->has_stopped; i++)
        aps_run_hook(run, &hooks.items[i], run->c_steps_begun - 1, sentence);
    run->is_in_c_scenario = true;
    if (run->log->has_stopped)
        aps_port_leave();
}

void aps_announce_(aps_step *step, const char *keyword, const char *call, const char *file,
                   int line)
{
    (void)step;
    struct aps_executor *run = aps_lock_run();
    const char *sentence = sentence_for(&run->arena, call);
    const char *name = aps_format(&run->arena, "%s ", keyword);
    aps_port_unlock();

    /* A hook or a feature's handler may use the macros too, and stays what it is. */
    size_t index = run->current.step_index;
    if (run->is_in_c_scenario) {
        run_hooks_between(run, sentence);
        index = run->c_steps_begun - 1;
        aps_set_current(run, (struct aps_current){.step_index = APS_NO_STEP, .sentence = sentence});
    }
    aps_begin_part(run, (struct aps_event){
                            .part = {APS_PART_STEP, 0, index},
                            .name = aps_span_of(name),
                            .text = aps_span_of(sentence),
                            .file = aps_span_of(file),
                            .line = line,
                        });
    if (!aps_ends_with(call, ")"))
        aps_stop(APS_TEST_FAILED, "'%s' is no call, and so checks nothing", call);
}
