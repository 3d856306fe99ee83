/*
 * A feature's text, written again from its IR. The IR has the lines of titles, steps and examples
 * rows, of comments and of blank lines. The rest falls into the lines that are left, so writing the
 * text in order also tells where each tag and table row stood. Indentation is our own.
 */
#ifndef APS_RUNTIME_FORMAT_MESSAGE_SOURCE_H
#define APS_RUNTIME_FORMAT_MESSAGE_SOURCE_H

#include "ir/feature.h"

struct aps_source {
    const struct aps_feature *feature;
    FILE *out;
    int lines;                    /* written so far */
    size_t comments, blank_lines; /* how many of the feature's are among them */
    int depth;                    /* of indentation */
};

/* Leaves `room` free lines before that line, if the IR gives it and it lies further ahead. */
void aps_source_approach(struct aps_source *source, int line, size_t room);

/* These return the number of the line that they wrote, or of the first. */
int aps_source_line(struct aps_source *source, const char *format, ...) APS_PRINTF(2, 3);
int aps_source_row(struct aps_source *source, struct aps_cells cells);
int aps_source_doc_string(struct aps_source *source, const struct aps_doc_string *doc);

void aps_source_description(struct aps_source *source, struct aps_strings lines);

/* Writes the comments and blank lines that come next. */
void aps_source_catch_up(struct aps_source *source);

const char *aps_doc_string_fence(const struct aps_doc_string *doc);

#endif
