/* The one reader of a value's shape, for the `full` value rules and for the probes. */
#ifndef APS_VALUE_SHAPE_H
#define APS_VALUE_SHAPE_H

#include "value/numeral.h"

enum shape_kind {
    SHAPE_TRUTH,  /* true, no, ON */
    SHAPE_NUMBER, /* -12.5 km */
    SHAPE_FIELDS, /* a date, time, duration, version or address */
    SHAPE_BYTES,  /* DE AD BE EF, or deadbeef */
    SHAPE_LIST,   /* a, b  or  [1, 2]  or  1 2 3 */
    SHAPE_LINES,  /* text with more than one line that is not blank */
    SHAPE_TEXT,
};

/* Every span lies in `text`. */
struct shape {
    enum shape_kind kind;
    const char *text;
    struct aps_span core; /* the text less white space and quotes around it */
    struct spans parts;   /* fields, bytes, items or lines; trimmed, and none is blank */
    struct numeral numeral;

    unsigned formats; /* of fields; see formats.h */
    bool is_hex;      /* its letters are digits, so their case means nothing */
    bool has_words;   /* fields with text after them, as in 1.2.0-beta */
    char bracket;     /* that opens a list, or 0 */
    bool is_json;     /* an array or an object, which may be empty or span lines */
};

struct shape read_shape(struct aps_arena *arena, const char *text);

/* The text as lines, whatever they hold. */
struct shape read_lines(struct aps_arena *arena, const char *text);

/* Whether one pair of double or single quotes holds all of the text. */
bool is_quoted(struct aps_span text);

/* The other word of a pair such as yes and no, in lower case; NULL for any other text. */
const char *opposite_truth(struct aps_span word);

/* null, nil or none, in any case. */
bool is_null_word(struct aps_span word);

/* What follows the key in `"key": value`, `key: value` or `key=value`. Empty for other text. */
struct aps_span value_of_member(struct aps_span text);

struct spans digit_runs(struct aps_arena *arena, struct aps_span text);

#endif
