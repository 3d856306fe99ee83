#include "cli/mutator_main.h"

#include <sys/stat.h>

#include "cli/mutator_options.h"
#include "gherkin/gherkin.h"
#include "os/files.h"
#include "os/output.h"
#include "report/report.h"

static bool save_report(struct aps_arena *arena, const struct report_file *report,
                        struct results *results)
{
    for (size_t i = 0; i < results->sources.count; i++) {
        struct source *source = &results->sources.items[i];
        if (report->needs_sources && !source->text)
            source->text = gherkin_read(arena, &(struct aps_diagnostics){.path = source->path});
        if ((report->needs_sources && !source->text) ||
            !aps_spares_input(report->path, source->path))
            return false;
    }
    struct aps_output output;
    if (!aps_output_open(&output, report->path))
        return false;
    report->write(output.out, results);
    return aps_output_commit(&output);
}

static bool scores_enough(const struct results *results, double min_score)
{
    const double rounding = 1e-9;
    struct totals totals = results_totals(results);
    return totals.of[APS_ERROR] == 0 &&
           100.0 * (double)totals.of[APS_KILLED] + rounding >= min_score * (double)totals.all;
}

static bool print_list(const struct mutator_options *options, const struct results *results)
{
    (options->json ? list_json : list_text)(stdout, results);
    return aps_flush_stdout(options->command->name);
}

static bool print_reports(const struct mutator_options *options, struct results *results)
{
    if (!options->merge)
        results->replay = replay_command(options);
    (options->json ? report_json : report_text)(stdout, results);
    bool written = aps_flush_stdout(options->command->name);
    for (size_t i = 0; i < options->reports.count; i++)
        written = save_report(options->arena, &options->reports.items[i], results) && written;
    report_survivors(results);
    report_advice(stderr, results);
    return written && scores_enough(results, options->min_score);
}

static int run(const struct mutator_options *options)
{
    const struct mutator_command *command = options->command;
    struct results results = {0};
    int status = APS_CARRY_ON;
    if (!options->merge)
        status = command->run(options->arena, &options->run, &results, command->own);
    else if (!report_merge(options->arena, options->shard_reports, &results))
        status = APS_EXIT_FAILURE;

    if (status == APS_CARRY_ON) {
        bool good =
            options->run.list ? print_list(options, &results) : print_reports(options, &results);
        status = good && !results.incomplete ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
    }
    results_close(&results);
    return status;
}

/* By a slip, --report may name a feature or a source. Each of our reports is JSON or markup. */
static bool looks_like_report(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    int first = getc(file);
    fclose(file);
    return first == '{' || first == '<';
}

/* If this run fails early or is killed, an earlier run's report must not pass for its own. */
static void withdraw_reports(const struct mutator_options *options, struct aps_strings arguments)
{
    for (size_t i = 0; i < options->reports.count; i++) {
        const char *path = options->reports.items[i].path;
        if (looks_like_report(path) && !aps_is_among_files(path, arguments) &&
            !aps_is_among_files(path, options->shard_reports))
            aps_output_withdraw(path);
    }
}

int mutator_main(const struct mutator_command *command, int argc, char **argv)
{
    struct aps_arena arena = {0};
    struct mutator_options options;
    int status = read_mutator_options(&arena, command, argc, argv, &options);
    if (status != APS_EXIT_SUCCESS)
        withdraw_reports(&options, (struct aps_strings){(const char **)argv, (size_t)argc});
    if (status == APS_CARRY_ON)
        status = options.only_discards_reports ? APS_EXIT_SUCCESS : run(&options);
    aps_arena_release(&arena);
    return status;
}
