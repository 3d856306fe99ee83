#include "suggest/lab.h"

#include <string.h>

/* What one worker is doing. */
struct bench {
    struct test *test;
    bool is_warming_up;
};

struct series {
    struct lab *lab;
    struct aps_arena *arena;
    struct tests tests;
    size_t next;
    struct bench *benches;
};

static struct aps_changes changes_for(struct aps_arena *arena, const struct lab *lab,
                                      const struct test *test)
{
    const struct row *row = test->row;
    const struct outline *outline = row->outline;
    struct aps_changes changes = {0};
    if (test->mutant)
        *APS_APPEND(arena, changes) =
            (struct aps_change){APS_CHANGE_SOURCE, .text = "",
                                .mutant = (size_t)(test->mutant - lab->code->mutants.items)};
    for (size_t i = 0; i < outline->columns.count; i++)
        if (strcmp(row->cells[i], row->parent->cells[i]) != 0)
            *APS_APPEND(arena, changes) = (struct aps_change){
                APS_CHANGE_VALUE,
                {APS_SITE_CELL, .scenario = outline->scenario, .row = row->example,
                 .key = outline->columns.items[i].name},
                .text = row->cells[i],
            };
    return changes;
}

/* A written row has passed its baseline, so it needs no limit on its passes. */
static struct arming arming_for(const struct test *test)
{
    const struct row *row = test->row;
    if (test->mutant)
        return (struct arming){.mutant = test->mutant, .pass_limit = limit_for_passes(row->passes)};
    return (struct arming){.records = true,
                           .keeps_operands = true,
                           .pass_limit =
                               row == row->parent ? 0 : limit_for_passes(row->parent->passes) / 4};
}

/* A worker's first job runs the before-all hooks, whose work must not be mutated or counted. */
static bool start_test(void *context, size_t worker, struct experiment *experiment)
{
    struct series *series = context;
    struct campaign *campaign = series->lab->campaign;
    struct bench *bench = &series->benches[worker];
    if (series->next == series->tests.count)
        return false;
    struct test *test = &series->tests.items[series->next];
    const struct outline *outline = test->row->outline;
    experiment->scope = scope_of_execution(outline->subject, outline->scenario, test->row->example);
    bench->is_warming_up = !campaign->runner.clients[worker].worker && !bench->is_warming_up;
    if (bench->is_warming_up)
        return true;

    bench->test = test;
    series->next++;
    experiment->changes = changes_for(series->arena, series->lab, test);
    experiment->time_limit =
        APS_SECOND + aps_time_times(unmutated_time(campaign, &experiment->scope), 10);
    if (series->lab->tables)
        table_arm(&series->lab->tables[worker], arming_for(test));
    return true;
}

static enum test_ending ending_of(const struct aps_answer *answer)
{
    if (answer->reason == APS_CONFINED)
        return ENDED_IN_DOUBT;
    if (answer->failures.count == 0)
        return answer->status == APS_SURVIVED ? ENDED_IN_PASS : ENDED_IN_DOUBT;
    const struct aps_failed_run *failure = &answer->failures.items[0];
    bool is_sanitizers =
        failure->status == APS_TEST_EXITED &&
        (strstr(answer->output, "Sanitizer") || strstr(answer->output, "runtime error"));
    if (failure->status == APS_TEST_CRASHED || is_sanitizers)
        return ENDED_IN_CRASH;
    if (aps_test_broke_down(failure->status) || failure->status == APS_TEST_TIMED_OUT)
        return ENDED_IN_DOUBT;
    return failure->status == APS_TEST_FAILED && failure->in_then ? ENDED_IN_THEN
                                                                  : ENDED_IN_REFUSAL;
}

static void take_failure(struct aps_arena *arena, struct test *test,
                         const struct aps_failed_run *failure)
{
    test->step = failure->cause.step;
    test->message = aps_copy_text(arena, failure->message);
    struct aps_operands operands = failure->cause.operands;
    test->operands = (struct aps_operands){operands.type, aps_copy_text(arena, operands.left),
                                           aps_copy_text(arena, operands.right)};
}

struct sighter {
    struct aps_arena *arena;
    struct test *test;
};

static void take_sighting(void *context, size_t mutant, const struct aps_mutant_sighting *seen)
{
    struct sighter *sighter = context;
    *APS_APPEND(sighter->arena, sighter->test->sightings) = (struct sighting){mutant, *seen};
}

static void end_test(void *context, size_t worker, const struct aps_answer *answer)
{
    struct series *series = context;
    struct test *test = series->benches[worker].test;
    if (series->benches[worker].is_warming_up)
        return;
    test->ending = ending_of(answer);
    if (answer->failures.count)
        take_failure(series->arena, test, &answer->failures.items[0]);
    if (!series->lab->tables) {
        test->output = aps_copy_text(series->arena, answer->output);
        return;
    }
    struct table *table = &series->lab->tables[worker];
    struct reading reading = table_disarm(table);
    test->passes = reading.passes;
    if (reading.hit_limit && answer->reason != APS_CONFINED)
        test->ending = ENDED_IN_LOOP;
    if (!test->mutant)
        table_take_sightings(table, series->lab->code, take_sighting,
                             &(struct sighter){series->arena, test});
}

bool run_tests(struct lab *lab, struct aps_arena *arena, struct tests tests)
{
    size_t workers = tests_at_once(lab->campaign->settings->workers);
    struct series series = {lab, arena, tests, .benches = APS_NEW(arena, struct bench, workers)};
    return campaign_explore(lab->campaign, &(struct exploration){start_test, end_test, &series});
}

bool test_failed(const struct test *test)
{
    return test->ending != ENDED_IN_DOUBT && test->ending != ENDED_IN_PASS;
}
