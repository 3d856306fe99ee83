/* What the files behind changes.h share. */
#ifndef APS_PROBE_CHANGER_H
#define APS_PROBE_CHANGER_H

#include "probe/changes.h"
#include "value/meaning.h"

struct changer {
    struct aps_arena *arena;
    const struct change_request *request;
    struct shape shape;
    struct changes changes;
};

/* Adds the change unless it is exempt, changes nothing or repeats another. */
void add_change(struct changer *changer, struct change change);

/* The same for the value with `part` replaced. Does nothing if `with` is NULL. */
void add_splice(struct changer *changer, enum probe_kind kind, struct aps_span part,
                const char *with);

void add_number_changes(struct changer *changer);
void add_far_number_changes(struct changer *changer);
void add_field_changes(struct changer *changer);
void add_far_field_changes(struct changer *changer);
void add_text_changes(struct changer *changer);
void add_shorter_texts(struct changer *changer);
void add_case_change(struct changer *changer, struct spans words);
void add_part_changes(struct changer *changer);
void add_cuts_through_brackets(struct changer *changer);
void add_line_to_single_line(struct changer *changer);

/* Where in a text, or in a list, something is altered. */
enum place { AT_FIRST, AT_MIDDLE, AT_LAST };

static const enum place PLACES[] = {AT_FIRST, AT_MIDDLE, AT_LAST};

size_t index_at(enum place place, size_t count);

/* Another part of the same shape. In `key: value`, the first alters the value, the second the key.
 */
const char *altered_part(const struct changer *changer, const char *part, enum place place);
const char *renamed_part(const struct changer *changer, const char *part);

/* For `[]` and `{}`. */
const char *with_first_item(struct aps_arena *arena, const struct shape *empty);

/* These return the whole new text, or NULL if they find no change to make. */
const char *with_field_moved(struct aps_arena *arena, const struct shape *shape, size_t field,
                             int distance);
const char *with_character_altered(struct aps_arena *arena, const char *text, struct aps_span core,
                                   enum place place);

/* Of an escape at the start of the text, as JSON has them; or 0. */
size_t escape_length(const char *text);

/* Writes a word in the case of another, which has two letters or more: ab, Ab or AB. */
char *in_case_of(struct aps_arena *arena, struct aps_span word, const char *lower_case);

/* The other truth value, in the same case. */
const char *other_truth(struct aps_arena *arena, struct aps_span word);

#endif
