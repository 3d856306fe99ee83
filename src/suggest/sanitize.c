#include "suggest/sanitize.h"

#include <stdlib.h>
#include <string.h>

#include "os/usage.h"

/* Of the rows that did something new, and killed nothing. */
enum { MOST_MODELS = 1000 };

/* The line of a sanitizer's report that says what happened and where; or NULL. */
static const char *line_with(struct aps_arena *arena, const char *output, const char *mark)
{
    const char *start = strstr(output, mark);
    return start ? aps_copy(arena, aps_trim(aps_line_at(output, start))) : NULL;
}

static bool note_report(struct search *search, struct aps_arena *arena, const struct test *test)
{
    static const char undefined[] = ": runtime error: ", summary[] = "SUMMARY: ";
    const char *line = line_with(arena, test->output, undefined);
    if (line) {
        note_bug(search,
                 (struct bug){test->row, line,
                              aps_copy(arena, aps_span_between(line, strstr(line, undefined)))});
    } else if ((line = line_with(arena, test->output, "SUMMARY: AddressSanitizer"))) {
        line = strstr(line, summary) + strlen(summary);
        note_bug(search, (struct bug){test->row, line, line});
    }
    return line;
}

/* A sanitizer says more about a crash than the signal did. */
static void explain_crashes(struct search *search, struct lab *lab, struct aps_arena *arena)
{
    struct tests tests = {0};
    struct bug *crashes = APS_NEW(arena, struct bug, search->bugs.count);
    for (size_t i = 0; i < search->bugs.count; i++) {
        crashes[i] = search->bugs.items[i];
        APS_APPEND(arena, tests)->row = crashes[i].row;
    }
    run_tests(lab, arena, tests);
    search->bugs.count = 0;
    for (size_t i = 0; i < tests.count; i++)
        if (!tests.items[i].output || !note_report(search, arena, &tests.items[i]))
            note_bug(search, crashes[i]);
}

static void run_rows(struct search *search, struct lab *lab)
{
    struct aps_arena arena = {0};
    struct tests tests = {0};
    explain_crashes(search, lab, &arena);
    for (size_t i = 0; i < search->killers.count; i++)
        APS_APPEND(&arena, tests)->row = search->killers.items[i];
    for (size_t i = 0; i < search->models.count; i += 1 + search->models.count / MOST_MODELS)
        APS_APPEND(&arena, tests)->row = search->models.items[i];
    run_tests(lab, &arena, tests);
    for (struct test *test = tests.items; test != APS_END(tests); test++)
        if ((test->output && note_report(search, &arena, test)) || test->ending != ENDED_IN_PASS)
            test->row->kills.count = 0;
    aps_arena_release(&arena);
}

/* A leak is no undefined behaviour, and handlers often leave their memory to the process's end. */
static void ignore_leaks(struct aps_arena *arena)
{
    const char *options = getenv("ASAN_OPTIONS");
    setenv("ASAN_OPTIONS", aps_format(arena, "%s:detect_leaks=0", options ? options : ""), true);
}

static bool build_twin(struct campaign *twin)
{
    const struct settings *settings = twin->settings;
    if (!settings->runner.program) {
        if (!runner_open(&twin->runner, &settings->runner, tests_at_once(settings->workers)) ||
            !reuse_open(&twin->reuse, &settings->reuse, settings->runner.work_dir, NULL))
            return false;
        toolchain_vary(
            &twin->runner.toolchain, "sanitized",
            APS_STRINGS("-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"));
    }
    return campaign_run_baselines(twin) && twin->inventory && !twin->results->stop;
}

/* The twin has pointed the environment at its own temporary folder, which is gone. */
static void resume(struct campaign *first)
{
    setenv(APS_SCRATCH_VARIABLE, first->runner.toolchain.temporary, true);
    toolchain_divert_coverage(&first->runner.toolchain);
}

/* The first campaign's workers end first, since they may hold a port that the second's need. */
bool sanitize_rows(struct search *search, const char *program)
{
    struct aps_arena arena = {0};
    struct campaign *first = search->lab.campaign, twin;
    struct settings settings = *first->settings;
    struct results results = {0};
    if (settings.runner.program && !program)
        return false;
    settings.runner.program = program;
    settings.runner.code = (struct aps_strings){0};
    settings.runner.worker_variables = NULL;
    settings.runner.run_under = NULL;
    settings.runner.work_dir = aps_format(&arena, "%s/sanitized", settings.runner.work_dir);
    settings.reuse = (struct reuse_settings){.level = LEVEL_FULL};
    settings.timeout = settings.status_interval = APS_NEVER;
    settings.shards = 0;

    runner_dismiss_workers(&first->runner, &arena, settings.runner.execution_limit);
    ignore_leaks(&arena);
    bool is_built =
        campaign_open(&twin, &arena, &settings, &results) == APS_CARRY_ON && build_twin(&twin);
    if (is_built)
        run_rows(search, &(struct lab){.campaign = &twin});
    campaign_close(&twin);
    resume(first);
    results_close(&results);
    aps_arena_release(&arena);
    return is_built;
}
