/*
 * One file on the HTML page: its text as it was written, with a mark for each result, and below
 * each line the panels that its marks open.
 *
 * "Survivors only" hides whatever has the class `clean`: each file, block and examples row with no
 * survivor, no error and no failure.
 */
#ifndef APS_REPORT_HTML_FILE_H
#define APS_REPORT_HTML_FILE_H

#include "report/files.h"

struct page {
    FILE *out;
    const struct results *results;
    struct files files;
};

void html_file(const struct page *page, const struct file *file);

bool is_clean(const struct file *file);

/* Writes `before`, then the text as markup, then `after`. */
void html_text(FILE *out, const char *before, const char *text, const char *after);

/* A link to a line of a file, or with 0 to its heading. Plain text if the page lacks the file. */
void html_link(const struct page *page, const char *path, int line, const char *text);
void html_execution(const struct page *page, const char *before,
                    const struct execution_name *execution);

#endif
