/*
 * JSON at the edges. Writing streams, so that a large document is never held as a tree; reading
 * closes the gaps that cJSON leaves.
 */
#ifndef APS_BASE_JSON_H
#define APS_BASE_JSON_H

#include <cJSON.h>

#include "base/diagnostics.h"

struct aps_json {
    FILE *out;
    bool one_line;
    size_t size; /* bytes written so far */
    int depth;
    bool follows_value;
};

/* `key` is NULL at the top and inside arrays. Closing the top value ends the line. */
void aps_json_open(struct aps_json *json, const char *key, char bracket);
void aps_json_close(struct aps_json *json, char bracket);

/* Bytes that are not UTF-8 are written as U+FFFD. */
void aps_json_string(struct aps_json *json, const char *key, const char *value);
void aps_json_strings(struct aps_json *json, const char *key, struct aps_strings values);
void aps_json_integer(struct aps_json *json, const char *key, int64_t value);
void aps_json_fraction(struct aps_json *json, const char *key, double value); /* to four digits */
void aps_json_bool(struct aps_json *json, const char *key, bool value);
void aps_json_null(struct aps_json *json, const char *key);

/* These leave out a member that is NULL, 0 or false. */
void aps_json_any_string(struct aps_json *json, const char *key, const char *value);
void aps_json_any_integer(struct aps_json *json, const char *key, int64_t value);
void aps_json_flag(struct aps_json *json, const char *key, bool value);

/*
 * For JSON that carries what a test printed. Turns each escape that no UTF-8 string can hold into
 * U+FFFD: NUL, and half of a surrogate pair, which is how Python writes a stray byte.
 */
void aps_json_repair(char *text);

/* Parses UTF-8 text that must be one JSON value. Release the result with cJSON_Delete(). */
cJSON *aps_json_parse(const char *text, struct aps_diagnostics *diagnostics);

/* -1 unless the value is a number from 0 up. */
int64_t aps_json_natural(const cJSON *value);

#endif
