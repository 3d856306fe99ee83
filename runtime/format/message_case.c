/*
 * An execution as Cucumber's "test case": a test step for each of its hooks and steps, whether it
 * ran or not. Readers take the worst status among those as the case's own, so every failure must
 * land on one. A step's own hooks count as part of it.
 */
#include "base/utf8.h"
#include "runtime/format/message.h"
#include "runtime/match/snippet.h"

struct test_case {
    struct aps_messages *messages;
    const struct aps_pickle *pickle;
    const struct aps_outcome *outcome;
    const char *id, *attempt_id;
    APS_LIST(struct aps_test_step) steps;
    size_t first_step; /* the first that is no hook */
};

static struct aps_test_step *add_step(struct test_case *test, struct aps_test_step step)
{
    step.id = aps_part_id(test->messages, test->id, "step", test->steps.count);
    struct aps_test_step *added = APS_APPEND(&test->messages->scratch, test->steps);
    *added = step;
    return added;
}

static void add_hook(struct test_case *test, const struct aps_definition *hook)
{
    if (aps_execution_matches(&test->pickle->execution, hook->tags))
        add_step(test, (struct aps_test_step){.definition = hook, .is_hook = true});
}

static void list_steps(struct test_case *test)
{
    const struct aps_printer *printer = test->messages->printer;
    const struct aps_registry *registry = printer->registry;
    const struct aps_execution *execution = &test->pickle->execution;
    for (size_t i = 0; i < registry->before.count; i++)
        add_hook(test, &registry->before.items[i]);
    test->first_step = test->steps.count;
    for (size_t i = 0; aps_execution_step(execution, i); i++) {
        struct aps_test_step *step = add_step(test, (struct aps_test_step){.step = i});
        if (test->pickle->feature->original == printer->c_feature)
            step->definition = &registry->scenarios.items[execution->scenario_index];
        else
            step->binding = aps_bind(&test->messages->scratch, registry, execution, i);
    }
    for (size_t i = registry->after.count; i > 0; i--)
        add_hook(test, &registry->after.items[i - 1]);
}

static bool has_skipped_all(const struct aps_outcome *outcome)
{
    return outcome->status == APS_TEST_SKIPPED && !outcome->culprit;
}

/* Whether something went wrong that no hook and no step is to blame for. */
static bool needs_cleanups_step(const struct test_case *test)
{
    const struct aps_outcome *outcome = test->outcome;
    if (has_skipped_all(outcome))
        return test->steps.count == 0;
    for (size_t i = 0; i < outcome->parts.count; i++)
        if (outcome->parts.items[i].kind == APS_PART_CLEANUPS &&
            outcome->parts.items[i].status != APS_TEST_PASSED)
            return true;
    return outcome->status != APS_TEST_PASSED && (!outcome->culprit || test->steps.count == 0);
}

/* The test step that a part belongs to, given that of the part before. */
static size_t owner_of(const struct test_case *test, const struct aps_part *part, size_t previous)
{
    if (part->kind == APS_PART_CLEANUPS && test->messages->has_cleanups_step)
        return test->steps.count - 1;
    if (aps_execution_step(&test->pickle->execution, part->step) && !aps_is_step_in_c(part))
        return test->first_step + part->step;
    for (size_t i = previous; part->definition && i < test->steps.count; i++)
        if (test->steps.items[i].definition == part->definition)
            return i;
    return previous;
}

/* After a failure Cucumber still tells which of the later steps have no handler, or several. */
static void settle_steps_not_run(struct test_case *test)
{
    const struct aps_outcome *outcome = test->outcome;
    int64_t time = outcome->started;
    bool has_failed = false;
    for (size_t i = 0; i < test->steps.count; i++) {
        struct aps_test_step *step = &test->steps.items[i];
        enum aps_test_status bound = step->binding.status;
        if (!step->has_run) {
            step->started = time;
            if (has_failed && (bound == APS_TEST_UNDEFINED || bound == APS_TEST_AMBIGUOUS))
                aps_absorb_status(test->messages, step, bound, step->binding.problem);
            else if (outcome->status != APS_TEST_PASSED) /* else its events did not fit the log */
                aps_absorb_status(test->messages, step, APS_TEST_SKIPPED, NULL);
        }
        time = step->started + step->duration;
        has_failed |= aps_test_fails(step->status);
    }
}

static void settle_steps(struct test_case *test)
{
    const struct aps_outcome *outcome = test->outcome;
    if (test->steps.count == 0)
        return;
    for (size_t part = 0, owner = 0; part < outcome->parts.count; part++) {
        owner = owner_of(test, &outcome->parts.items[part], owner);
        aps_absorb_part(test->messages, &test->steps.items[owner], outcome, part);
    }
    if (!outcome->culprit)
        aps_absorb_status(test->messages,
                          &test->steps.items[has_skipped_all(outcome) ? 0 : test->steps.count - 1],
                          outcome->status, outcome->message);
    settle_steps_not_run(test);
}

/* `value` lies in `text`, which Cucumber's HTML report cuts at this offset. */
static void write_argument(struct aps_messages *messages, const char *text, struct aps_span value)
{
    struct aps_json *json = &messages->json;
    aps_json_open(json, NULL, '{');
    aps_json_open(json, "group", '{');
    aps_json_integer(json, "start", (int64_t)aps_utf16_count(aps_span_between(text, value.start)));
    aps_json_string(json, "value", aps_copy(&messages->scratch, value));
    aps_json_close(json, '}');
    aps_json_close(json, '}');
}

/* For a group inside another, or one that matched nothing, the report would show text twice. */
static void write_arguments(struct aps_messages *messages, const struct aps_binding *match)
{
    const struct aps_expansion *expansion = &match->expansion;
    const char *text = expansion->text, *shown_up_to = text;
    aps_json_open(&messages->json, NULL, '{');
    aps_json_open(&messages->json, "stepMatchArguments", '[');
    for (size_t i = 0; !match->tried_patterns && i < expansion->substitutions.count; i++) {
        const struct aps_substitution *made = &expansion->substitutions.items[i];
        write_argument(messages, text, (struct aps_span){text + made->start, made->length});
    }
    for (size_t i = 0; i < match->arguments.count; i++) {
        struct aps_span value = match->arguments.items[i].span;
        if (!value.start || value.start < shown_up_to)
            continue;
        write_argument(messages, text, value);
        shown_up_to = value.start + value.length;
    }
    aps_json_close(&messages->json, ']');
    aps_json_close(&messages->json, '}');
}

static void write_matches(struct aps_messages *messages, const struct aps_test_step *step)
{
    struct aps_definitions patterns = messages->printer->registry->patterns;
    struct aps_binding match = step->binding;
    APS_LIST(struct aps_binding) matches = {0};
    if (step->definition)
        match.handler = step->definition;
    if (match.handler)
        *APS_APPEND(&messages->scratch, matches) = match;
    for (size_t i = 0; match.status == APS_TEST_AMBIGUOUS && i < patterns.count; i++) {
        match.handler = &patterns.items[i];
        if (aps_pattern_match(&messages->scratch, match.handler->pattern,
                              aps_span_of(match.expansion.text), &match.arguments) == APS_MATCH)
            *APS_APPEND(&messages->scratch, matches) = match;
    }

    aps_json_open(&messages->json, "stepDefinitionIds", '[');
    for (size_t i = 0; i < matches.count; i++)
        aps_json_string(&messages->json, NULL,
                        aps_definition_id(messages, matches.items[i].handler));
    aps_json_close(&messages->json, ']');
    aps_json_open(&messages->json, "stepMatchArgumentsLists", '[');
    for (size_t i = 0; i < matches.count; i++)
        write_arguments(messages, &matches.items[i]);
    aps_json_close(&messages->json, ']');
}

static void write_pickle_step_id(const struct test_case *test, const struct aps_test_step *step)
{
    aps_json_string(&test->messages->json, "pickleStepId",
                    aps_part_id(test->messages, test->pickle->id, "step", step->step));
}

static void write_test_case(const struct test_case *test)
{
    struct aps_messages *messages = test->messages;
    struct aps_json *json = aps_open_envelope(messages, "testCase");
    aps_json_string(json, "id", test->id);
    aps_json_string(json, "pickleId", test->pickle->id);
    aps_json_string(json, "testRunStartedId", APS_RUN_ID);
    aps_json_open(json, "testSteps", '[');
    for (size_t i = 0; i < test->steps.count; i++) {
        const struct aps_test_step *step = &test->steps.items[i];
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "id", step->id);
        if (step->is_hook) {
            aps_json_string(json, "hookId",
                            step->definition ? aps_definition_id(messages, step->definition)
                                             : APS_CLEANUPS_ID);
        } else {
            write_pickle_step_id(test, step);
            write_matches(messages, step);
        }
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
    aps_close_envelope(messages);
}

static void write_suggestion(const struct test_case *test, const struct aps_test_step *step)
{
    struct aps_messages *messages = test->messages;
    struct aps_json *json = aps_open_envelope(messages, "suggestion");
    aps_json_string(json, "id", aps_part_id(messages, test->attempt_id, "snippet", step->step));
    write_pickle_step_id(test, step);
    aps_json_open(json, "snippets", '[');
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "language", "c");
    aps_json_string(json, "code", aps_snippet_for(&messages->scratch, &step->binding));
    aps_json_close(json, '}');
    aps_json_close(json, ']');
    aps_close_envelope(messages);
}

static struct aps_json *open_step_event(const struct test_case *test, const char *kind,
                                        const struct aps_test_step *step, int64_t time)
{
    struct aps_json *json = aps_open_envelope(test->messages, kind);
    aps_json_string(json, "testCaseStartedId", test->attempt_id);
    aps_json_string(json, "testStepId", step->id);
    aps_write_timestamp(test->messages, time);
    return json;
}

/* What belongs to no step goes with the first that failed, or else the last that is no hook. */
static size_t taker_of_rest(const struct test_case *test)
{
    size_t taker = 0;
    for (size_t i = 0; i < test->steps.count; i++) {
        if (aps_test_fails(test->steps.items[i].status))
            return i;
        if (!test->steps.items[i].is_hook)
            taker = i;
    }
    return taker;
}

static void write_step_events(const struct test_case *test)
{
    struct aps_messages *messages = test->messages;
    size_t taker = taker_of_rest(test);
    for (size_t i = 0; i < test->steps.count; i++) {
        const struct aps_test_step *step = &test->steps.items[i];
        open_step_event(test, "testStepStarted", step, step->started);
        aps_close_envelope(messages);
        if (step->status == APS_TEST_UNDEFINED && step->binding.step)
            write_suggestion(test, step);
        aps_write_attachments(messages,
                              (struct aps_attachment_owner){test->attempt_id, step->id, NULL}, step,
                              test->outcome, i == taker);
        int64_t end = step->started + step->duration;
        aps_write_result(open_step_event(test, "testStepFinished", step, end), "testStepResult",
                         step);
        aps_close_envelope(messages);
    }
}

void aps_write_attempt(struct aps_messages *messages, const struct aps_pickle *pickle,
                       const struct aps_outcome *outcome)
{
    struct test_case test = {.messages = messages, .pickle = pickle, .outcome = outcome};
    test.id = aps_part_id(messages, pickle->id, "case", 0);
    test.attempt_id = aps_part_id(messages, test.id, "attempt", outcome->attempt);
    list_steps(&test);
    if (outcome->attempt == 0)
        messages->has_cleanups_step = needs_cleanups_step(&test);
    if (messages->has_cleanups_step)
        add_step(&test, (struct aps_test_step){.is_hook = true});
    if (outcome->attempt == 0)
        write_test_case(&test);
    settle_steps(&test);

    struct aps_json *json = aps_open_envelope(messages, "testCaseStarted");
    aps_json_string(json, "id", test.attempt_id);
    aps_json_string(json, "testCaseId", test.id);
    aps_json_integer(json, "attempt", (int64_t)outcome->attempt);
    aps_json_string(json, "workerId", aps_format(&messages->scratch, "%d", outcome->worker));
    aps_write_timestamp(messages, outcome->started);
    aps_close_envelope(messages);

    write_step_events(&test);

    json = aps_open_envelope(messages, "testCaseFinished");
    aps_json_string(json, "testCaseStartedId", test.attempt_id);
    aps_json_bool(json, "willBeRetried", outcome->will_retry);
    aps_write_timestamp(messages, outcome->started + outcome->duration);
    aps_close_envelope(messages);
}
