/* Strings and pieces of strings. Nothing here depends on the locale. */
#ifndef APS_BASE_TEXT_H
#define APS_BASE_TEXT_H

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"

#define APS_DIGITS "0123456789"

/* Borrowed bytes, not terminated. */
struct aps_span {
    const char *start;
    size_t length;
};

/* The arguments for a "%.*s". */
#define APS_SPAN_ARGS(span) (int)(span).length, (span).start

struct aps_strings {
    const char **items;
    size_t count;
};

/* A list of the arguments, which lasts as long as the block around it. It cannot be appended to. */
#define APS_STRINGS(...)                                 \
    ((struct aps_strings){(const char *[]){__VA_ARGS__}, \
                          APS_COUNT(((const char *[]){__VA_ARGS__}))})

/* For ASCII only. A name, as in C, has letters, digits and '_'. */
int aps_lower(char c);
bool aps_is_letter(char c);
bool aps_is_digit(char c);
bool aps_is_in_name(char c);

struct aps_span aps_span_of(const char *text);
struct aps_span aps_span_between(const char *start, const char *end);
struct aps_span aps_span_after(struct aps_span span, size_t skipped);
bool aps_spans_are_equal(struct aps_span left, struct aps_span right);
bool aps_span_is(struct aps_span span, const char *text);
bool aps_span_starts(struct aps_span span, const char *prefix);
bool aps_span_is_any_case(struct aps_span span, const char *text);
bool aps_starts_with(const char *text, const char *prefix);
bool aps_ends_with(const char *text, const char *suffix);

/* Takes the text up to the next separator off `rest`. False once the last piece is gone. */
bool aps_span_cut(struct aps_span *rest, char separator, struct aps_span *piece);

/* The line of `text` that holds `at`, without its line feed. */
struct aps_span aps_line_at(const char *text, const char *at);

/* These take valid UTF-8, and remove Unicode white space. */
struct aps_span aps_trim_left(struct aps_span span);
struct aps_span aps_trim(struct aps_span span);

char *aps_copy(struct aps_arena *arena, struct aps_span span);
char *aps_copy_text(struct aps_arena *arena, const char *text); /* NULL stays NULL */
char *aps_format(struct aps_arena *arena, const char *format, ...) APS_PRINTF(2, 3);
char *aps_vformat(struct aps_arena *arena, const char *format, va_list arguments) APS_PRINTF(2, 0);

/* `text` with `part`, which lies inside it, replaced. */
char *aps_splice(struct aps_arena *arena, const char *text, struct aps_span part, const char *with);

/* The trimmed items between commas; none for blank text. */
struct aps_strings aps_split_list(struct aps_arena *arena, struct aps_span text);

void aps_strings_add(struct aps_arena *arena, struct aps_strings *strings, const char *text);
void aps_strings_extend(struct aps_arena *arena, struct aps_strings *strings,
                        struct aps_strings more);
bool aps_strings_have(struct aps_strings strings, const char *text);

/* For sorting and searching arrays of strings in byte order. */
int aps_compare_strings(const void *left, const void *right);

/* The ending of a noun that is counted. */
const char *aps_plural(size_t count);

/* A string that is written through stdio. It must not move while it is open. */
struct aps_builder {
    FILE *out;
    char *bytes;
    size_t length;
};

FILE *aps_builder_open(struct aps_builder *builder);
char *aps_builder_close(struct aps_builder *builder, struct aps_arena *arena);
struct aps_span aps_builder_take(struct aps_builder *builder,
                                 struct aps_arena *arena); /* with NULs */
void aps_builder_discard(struct aps_builder *builder);

#endif
