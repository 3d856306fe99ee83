#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

bool aps_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool aps_is_in_name(char c)
{
    return aps_is_letter(c) || aps_is_digit(c) || c == '_';
}

struct aps_span aps_span_of(const char *text)
{
    return (struct aps_span){text, strlen(text)};
}

struct aps_span aps_span_between(const char *start, const char *end)
{
    return (struct aps_span){start, (size_t)(end - start)};
}

struct aps_span aps_span_after(struct aps_span span, size_t skipped)
{
    return (struct aps_span){span.start + skipped, span.length - skipped};
}

bool aps_span_starts(struct aps_span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return length <= span.length && memcmp(span.start, prefix, length) == 0;
}

bool aps_spans_are_equal(struct aps_span left, struct aps_span right)
{
    return left.length == right.length && memcmp(left.start, right.start, left.length) == 0;
}

bool aps_span_is(struct aps_span span, const char *text)
{
    return strlen(text) == span.length && aps_span_starts(span, text);
}

int aps_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool aps_is_letter(char c)
{
    return aps_lower(c) >= 'a' && aps_lower(c) <= 'z';
}

bool aps_span_is_any_case(struct aps_span span, const char *text)
{
    for (size_t i = 0; i < span.length; i++)
        if (!text[i] || aps_lower(span.start[i]) != aps_lower(text[i]))
            return false;
    return text[span.length] == '\0';
}

bool aps_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool aps_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return tail <= length && strcmp(text + length - tail, suffix) == 0;
}

bool aps_span_cut(struct aps_span *rest, char separator, struct aps_span *piece)
{
    if (!rest->start)
        return false;
    const char *found = memchr(rest->start, separator, rest->length);
    *piece = found ? aps_span_between(rest->start, found) : *rest;
    *rest = found ? aps_span_after(*rest, piece->length + 1) : (struct aps_span){0};
    return true;
}

struct aps_span aps_line_at(const char *text, const char *at)
{
    while (at > text && at[-1] != '\n')
        at--;
    return (struct aps_span){at, strcspn(at, "\n")};
}

struct aps_span aps_trim_left(struct aps_span span)
{
    while (span.length && aps_utf8_is_space(span.start))
        span = aps_span_after(span, aps_utf8_width(span.start));
    return span;
}

struct aps_span aps_trim(struct aps_span span)
{
    span = aps_trim_left(span);
    while (span.length) {
        size_t last = aps_utf8_boundary(span.start, span.length - 1);
        if (!aps_utf8_is_space(span.start + last))
            break;
        span.length = last;
    }
    return span;
}

char *aps_copy(struct aps_arena *arena, struct aps_span span)
{
    char *copy = APS_NEW(arena, char, span.length + 1);
    return span.length ? memcpy(copy, span.start, span.length) : copy;
}

char *aps_copy_text(struct aps_arena *arena, const char *text)
{
    return text ? aps_copy(arena, aps_span_of(text)) : NULL;
}

char *aps_vformat(struct aps_arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);

    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = APS_NEW(arena, char, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *aps_format(struct aps_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = aps_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *aps_splice(struct aps_arena *arena, const char *text, struct aps_span part, const char *with)
{
    return aps_format(arena, "%.*s%s%s", (int)(part.start - text), text, with,
                      part.start + part.length);
}

struct aps_strings aps_split_list(struct aps_arena *arena, struct aps_span text)
{
    struct aps_strings items = {0};
    if (aps_trim(text).length == 0)
        return items;
    for (struct aps_span item; aps_span_cut(&text, ',', &item);)
        aps_strings_add(arena, &items, aps_copy(arena, aps_trim(item)));
    return items;
}

void aps_strings_add(struct aps_arena *arena, struct aps_strings *strings, const char *text)
{
    *APS_APPEND(arena, *strings) = text;
}

void aps_strings_extend(struct aps_arena *arena, struct aps_strings *strings,
                        struct aps_strings more)
{
    for (size_t i = 0; i < more.count; i++)
        aps_strings_add(arena, strings, more.items[i]);
}

bool aps_strings_have(struct aps_strings strings, const char *text)
{
    for (size_t i = 0; i < strings.count; i++)
        if (strcmp(strings.items[i], text) == 0)
            return true;
    return false;
}

int aps_compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *aps_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

FILE *aps_builder_open(struct aps_builder *builder)
{
    builder->out = aps_allocated(open_memstream(&builder->bytes, &builder->length));
    return builder->out;
}

char *aps_builder_close(struct aps_builder *builder, struct aps_arena *arena)
{
    bool complete = !ferror(builder->out);
    complete = fclose(builder->out) == 0 && complete;
    char *bytes = aps_allocated(complete ? builder->bytes : NULL);
    char *text = aps_copy(arena, (struct aps_span){bytes, builder->length});
    free(bytes);
    return text;
}

struct aps_span aps_builder_take(struct aps_builder *builder, struct aps_arena *arena)
{
    const char *bytes = aps_builder_close(builder, arena);
    return (struct aps_span){bytes, builder->length};
}

void aps_builder_discard(struct aps_builder *builder)
{
    fclose(builder->out);
    free(builder->bytes);
}
