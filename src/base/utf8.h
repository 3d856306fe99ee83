/* UTF-8. Bytes from outside are checked or repaired first; the other functions rely on that. */
#ifndef APS_BASE_UTF8_H
#define APS_BASE_UTF8_H

#include "base/text.h"

#define APS_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* 3 if the bytes start with one, and else 0. */
size_t aps_byte_order_mark_length(struct aps_span bytes);

/* How many of the leading bytes are valid UTF-8 with no NUL. */
size_t aps_utf8_valid_length(struct aps_span bytes);

/* A copy with U+FFFD for each NUL and each invalid byte. */
char *aps_utf8_repair(struct aps_arena *arena, struct aps_span bytes);

/* These look at the code point that starts at `at`. */
size_t aps_utf8_width(const char *at);
bool aps_utf8_is_space(const char *at);

/* U+0080 to U+009F. A terminal takes U+009B as it takes ESC [. Any string may be asked. */
bool aps_utf8_is_c1_control(const char *at);

/* The offset of the code point that holds the byte at `offset`. */
size_t aps_utf8_boundary(const char *text, size_t offset);

size_t aps_utf8_count(struct aps_span text);

/* The length by which JavaScript counts, and so editors and viewers do. */
size_t aps_utf16_count(struct aps_span text);

/* What is left of the line from that column on. Columns count code points, from 1. */
struct aps_span aps_from_column(struct aps_span line, int column);

/* The first and the last `each` bytes or so of a text that is longer, with `mark` between them. */
char *aps_without_middle(struct aps_arena *arena, const char *text, size_t each, const char *mark);

#endif
