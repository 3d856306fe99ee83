#include "campaign/campaign.h"
#include "cli/mutator_options.h"
#include "gherkin/gherkin.h"
#include "os/output.h"
#include "os/usage.h"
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
    struct totals totals = results_totals(results, NULL);
    return totals.of[APS_ERROR] == 0 &&
           100.0 * (double)totals.of[APS_KILLED] + rounding >= min_score * (double)totals.all;
}

static bool print_list(const struct mutator_options *options, const struct results *results)
{
    (options->json ? list_json : list_text)(stdout, results);
    return aps_flush_stdout(MUTATOR);
}

static bool print_reports(const struct mutator_options *options, struct results *results)
{
    if (!options->merge)
        results->replay = replay_command(options);
    (options->json ? report_json : report_text)(stdout, results);
    bool written = aps_flush_stdout(MUTATOR);
    for (size_t i = 0; i < options->reports.count; i++)
        written = save_report(options->arena, &options->reports.items[i], results) && written;
    report_advice(stderr, results);
    return written && scores_enough(results, options->min_score);
}

static int run(const struct mutator_options *options)
{
    struct results results = {0};
    if (options->merge && !report_merge(options->arena, options->shard_reports, &results))
        return APS_EXIT_FAILURE;
    int status =
        options->merge ? APS_CARRY_ON : campaign_run(options->arena, &options->run, &results);
    if (status != APS_CARRY_ON)
        return status;

    bool good =
        options->run.list ? print_list(options, &results) : print_reports(options, &results);
    return good && !results.incomplete ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    struct aps_arena arena = {0};
    struct mutator_options options;
    int status = read_mutator_options(&arena, argc, argv, &options);
    if (status == APS_CARRY_ON)
        status = run(&options);
    aps_arena_release(&arena);
    return status;
}
