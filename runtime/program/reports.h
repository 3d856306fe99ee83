/* The reports of one run: a printer for stdout, and one for the file of each --report. */
#ifndef APS_RUNTIME_PROGRAM_REPORTS_H
#define APS_RUNTIME_PROGRAM_REPORTS_H

#include "os/output.h"
#include "runtime/program/options.h"

struct aps_reports {
    APS_LIST(struct aps_printer) printers; /* stdout's is the first */
    struct aps_output *files;              /* of the others */
};

/* `model` has what all printers share, and stdout. False after a complaint. Close it either way. */
bool aps_reports_open(struct aps_reports *reports, const struct aps_options *options,
                      struct aps_printer model);

/* `error` says why the tests could not all be run, or is NULL. False after a complaint. */
bool aps_reports_close(struct aps_reports *reports, const char *error);

/*
 * Writes each report that the options ask for, with one error in place of the results. `details`
 * may be "". A format for people writes nothing to `out`, since stderr has the cause.
 */
void aps_report_no_run(const struct aps_options *options, FILE *out, const char *cause,
                       const char *details);

#endif
