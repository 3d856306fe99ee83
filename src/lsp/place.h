/*
 * Files and places in them, as the protocol spells them. It names a file by a URI, and counts lines
 * from 0 and columns in UTF-16 units. Everywhere else, lines count from 1.
 */
#ifndef APS_LSP_PLACE_H
#define APS_LSP_PLACE_H

#include "base/json.h"

/* Each without its line end. There is at least one, and the last is empty after a final LF. */
struct text_lines {
    struct aps_span *items;
    size_t count;
};

struct text_lines split_lines(struct aps_arena *arena, const char *text);

/* The nearest line that there is. */
int clamp_line(struct text_lines lines, int number);
struct aps_span line_numbered(struct text_lines lines, int number);

/* From that column to the last that is not blank. Column 0 stands for the line's first word. */
struct aps_span text_from(struct text_lines lines, struct aps_position at);

/* `part` lies in that line. */
void write_range(struct aps_json *json, struct text_lines lines, int number, struct aps_span part);

/* Absolute, and with links followed if the file exists, so that a file has one name. */
const char *canonical_path(struct aps_arena *arena, const char *folder, const char *path);

/* A canonical path. What is not a file keeps its URI for a name. */
const char *path_of_uri(struct aps_arena *arena, const char *uri);
const char *uri_of_path(struct aps_arena *arena, const char *path);

#endif
