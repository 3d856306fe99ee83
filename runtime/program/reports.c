#include "runtime/program/reports.h"

static void add_printer(struct aps_reports *reports, struct aps_arena *arena,
                        struct aps_printer printer)
{
    struct aps_printer *added = APS_APPEND(arena, reports->printers);
    *added = printer;
    if (added->format->open)
        added->format->open(added);
}

bool aps_reports_open(struct aps_reports *reports, const struct aps_options *options,
                      struct aps_printer model)
{
    aps_withdraw_reports(options);
    *reports = (struct aps_reports){
        .files = APS_NEW(options->arena, struct aps_output, options->reports.count)};
    model.format = options->format;
    model.colour = aps_wants_colour(model.out);
    add_printer(reports, options->arena, model);

    model.colour = false;
    model.is_file = true;
    for (size_t i = 0; i < options->reports.count; i++) {
        struct aps_output *file = &reports->files[reports->printers.count - 1];
        if (!aps_output_open(file, options->reports.items[i].path))
            continue;
        model.format = options->reports.items[i].format;
        model.out = file->out;
        add_printer(reports, options->arena, model);
    }
    return reports->printers.count > options->reports.count;
}

bool aps_reports_close(struct aps_reports *reports, const char *error)
{
    bool written = true;
    for (size_t i = 0; i < reports->printers.count; i++) {
        struct aps_printer *printer = &reports->printers.items[i];
        printer->format->close(printer, error);
        aps_arena_release(&printer->arena);
        if (i > 0)
            written = aps_output_commit(&reports->files[i - 1]) && written;
    }
    return written;
}

void aps_report_no_run(const struct aps_options *options, FILE *out, const char *cause,
                       const char *details)
{
    if (options->mode != APS_RUN)
        return;
    const struct aps_registry no_handlers = {0};
    const struct aps_tally no_results = {0};
    struct aps_reports reports;
    aps_reports_open(
        &reports, options,
        (struct aps_printer){
            .out = out, .registry = &no_handlers, .tally = &no_results, .error_details = details});
    aps_reports_close(&reports, cause);
}
