/*
 * The reports of a run, a file for each kind; docs/reports.md describes them. They only read the
 * results. What they say about a result is worded once, in wording.h, so that a terminal, a CI
 * server and a browser all show the same sentence.
 */
#ifndef APS_REPORT_REPORT_H
#define APS_REPORT_REPORT_H

#include "campaign/results.h"

void report_text(FILE *out, const struct results *results);
void report_json(FILE *out, const struct results *results);
void report_junit(FILE *out, const struct results *results);

/* These two need the text of each source. */
void report_html(FILE *out, const struct results *results);
void report_elements(FILE *out, const struct results *results);

/* --list */
void list_text(FILE *out, const struct results *results);
void list_json(FILE *out, const struct results *results);

/* For stderr, after the report: the findings, and notes on the rest. */
void report_advice(FILE *out, const struct results *results);

/* Leaves the survivors in the work directory for editors, unless the run was cut short. */
void report_survivors(const struct results *results);

/* Joins the JSON reports of all the shards of one run. Faults are reported on stderr. */
bool report_merge(struct aps_arena *arena, struct aps_strings paths, struct results *results);

#endif
