/* Small alterations that keep a value's shape: a date stays real, and JSON well formed. */
#ifndef APS_VALUE_ALTER_H
#define APS_VALUE_ALTER_H

#include "value/shape.h"

/* Where in a text, or in a list, something is altered. */
enum spot { AT_FIRST, AT_MIDDLE, AT_LAST };

size_t index_at(enum spot spot, size_t count);

/* Another part like this one. In `key: value`, the first alters the value, the second the key. */
const char *altered_part(struct aps_arena *arena, const struct shape *whole, struct aps_span part,
                         enum spot spot);
const char *renamed_part(struct aps_arena *arena, const struct shape *whole, struct aps_span part);

/* For `[]` and `{}`. */
const char *with_first_item(struct aps_arena *arena, const struct shape *empty);

/* These return the whole new text, or NULL if they find no change to make. */
const char *with_field_moved(struct aps_arena *arena, const struct shape *shape, size_t field,
                             int distance);
const char *with_character_altered(struct aps_arena *arena, const char *text, struct aps_span core,
                                   enum spot spot);

/* Of an escape at the start of the text, as JSON has them; or 0. */
size_t escape_length(const char *text);

/* Writes a word in the case of another, which has two letters or more: ab, Ab or AB. */
char *in_case_of(struct aps_arena *arena, struct aps_span word, const char *lower_case);

/* The other truth value, in the same case. */
const char *other_truth(struct aps_arena *arena, struct aps_span word);

#endif
