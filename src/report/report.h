/* The reports, a file for each. docs/formats.md describes them. */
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

/* advice.c: for stderr, after the report. `replay` is a shell command that lacks --only, or NULL.
 */
void report_advice(FILE *out, const struct results *results, const char *replay);

/* Why a mutant survived and what to do about it, or an error's cause; "" for a kill. */
const char *advice_for(const struct result *result);

/* merge.c: the JSON reports of all the shards of one run. Faults are reported on stderr. */
bool report_merge(struct aps_arena *arena, struct aps_strings paths, struct results *results);

#endif
