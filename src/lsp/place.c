#include "lsp/place.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "os/files.h"

#define FILE_SCHEME "file:"

struct text_lines split_lines(struct aps_arena *arena, const char *text)
{
    struct text_lines lines = {0};
    for (struct aps_span rest = aps_span_of(text), line; aps_span_cut(&rest, '\n', &line);) {
        line.length -= line.length && line.start[line.length - 1] == '\r';
        *APS_APPEND(arena, lines) = line;
    }
    return lines;
}

int clamp_line(struct text_lines lines, int number)
{
    if (number < 1)
        return 1;
    return (size_t)number > lines.count ? (int)lines.count : number;
}

struct aps_span line_numbered(struct text_lines lines, int number)
{
    return lines.items[clamp_line(lines, number) - 1];
}

struct aps_span text_from(struct text_lines lines, struct aps_position at)
{
    return aps_trim(aps_from_column(line_numbered(lines, at.line), at.column));
}

static void write_position(struct aps_json *json, const char *key, int line, struct aps_span before)
{
    aps_json_open(json, key, '{');
    aps_json_integer(json, "line", line - 1);
    aps_json_integer(json, "character", (int64_t)aps_utf16_count(before));
    aps_json_close(json, '}');
}

void write_range(struct aps_json *json, struct text_lines lines, int number, struct aps_span part)
{
    const char *start = line_numbered(lines, number).start;
    number = clamp_line(lines, number);
    aps_json_open(json, "range", '{');
    write_position(json, "start", number, aps_span_between(start, part.start));
    write_position(json, "end", number, aps_span_between(start, part.start + part.length));
    aps_json_close(json, '}');
}

const char *canonical_path(struct aps_arena *arena, const char *folder, const char *path)
{
    const char *whole =
        *path == '/' ? aps_copy_text(arena, path) : aps_format(arena, "%s/%s", folder, path);
    const char *real = aps_real_path(arena, whole);
    if (real)
        return real;
    const char *parent = aps_real_path(arena, aps_folder_of(arena, whole));
    return parent ? aps_format(arena, "%s/%s", parent, aps_base_name(whole)) : whole;
}

const char *path_of_uri(struct aps_arena *arena, const char *uri)
{
    char *path = aps_copy_text(arena, uri), *end = path;
    if (!aps_starts_with(uri, FILE_SCHEME "/"))
        return path;
    const char *at = uri + strlen(FILE_SCHEME);
    if (at[1] == '/')
        at += 2 + strcspn(at + 2, "/");
    for (; *at; at++, end++) {
        *end = *at;
        if (*at == '%' && strspn(at + 1, APS_DIGITS "abcdefABCDEF") >= 2) {
            *end = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
    }
    *end = '\0';
    return canonical_path(arena, "", path);
}

const char *uri_of_path(struct aps_arena *arena, const char *path)
{
    char *uri = APS_NEW(arena, char, sizeof FILE_SCHEME "//" + 3 * strlen(path));
    for (char *end = stpcpy(uri, FILE_SCHEME "//"); *path; path++) {
        if (aps_is_letter(*path) || strchr(APS_DIGITS "/-._~", *path))
            *end++ = *path;
        else
            end += snprintf(end, sizeof "%FF", "%%%02X", (unsigned char)*path);
    }
    return uri;
}
