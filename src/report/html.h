/*
 * The parts of the HTML report, which is one offline page: templates/report.html has its style and
 * its script. All else is markup written here, so no user's text ever reaches that script.
 *
 * "Survivors only" hides whatever has the class `clean`: each file, scenario and examples row with
 * no survivor, no error and no failure.
 */
#ifndef APS_REPORT_HTML_H
#define APS_REPORT_HTML_H

#include "campaign/results.h"

/* html_summary.c: the score, or why there is none. */
void html_summary(FILE *out, const struct results *results);

/* html_feature.c: a file as it was written, with its values marked. */
void html_feature(FILE *out, const struct results *results, const struct source *source);

/* html_detail.c: what opens below a mark. */
void html_detail(FILE *out, const struct results *results, const struct result *result);

/* The rest is in html.c. */

/* Writes `before`, then the text as markup, then `after`. */
void html_text(FILE *out, const char *before, const char *text, const char *after);

/* As in "file-3". */
void html_file_id(FILE *out, const struct results *results, const struct source *source);

bool breakage_is_in(const struct breakage *breakage, const struct source *source);
bool source_is_broken(const struct results *results, const struct source *source);

#endif
