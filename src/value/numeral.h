/*
 * A number as people write it, such as `-$1,200.50`, `0x1F`, `6.02e23` or `10 km`. The arithmetic
 * is on its digits, so a number of any length works, and a result is written the same way.
 */
#ifndef APS_VALUE_NUMERAL_H
#define APS_VALUE_NUMERAL_H

#include "base/text.h"

#define HEX_DIGITS APS_DIGITS "abcdefABCDEF"

struct spans {
    struct aps_span *items;
    size_t count;
};

/* The spans borrow the text that was read. */
struct numeral {
    struct aps_span currency, sign, marker; /* the marker is "0x", "0o" or "0b" */
    struct aps_span whole;                  /* with the separators between its groups */
    struct aps_span point, fraction, exponent, unit;
    bool sign_is_first; /* before the currency */
    bool is_padded;     /* results have at least as many whole digits */
    char separator;     /* between groups of three digits, or 0 */
    int radix;
};

/* From 0 to 15, or 16 for any other character. */
int digit_value(char c);

/* False unless the whole text is one number. */
bool read_numeral(struct aps_span text, struct numeral *numeral);

/* Bare digits, such as a field of a date. */
struct numeral numeral_of_digits(struct aps_span digits, int radix, bool is_padded);

bool numeral_is_zero(const struct numeral *numeral);
bool numeral_is_negative(const struct numeral *numeral);
bool numeral_is_integer(const struct numeral *numeral);
size_t numeral_significant_digits(struct aps_arena *arena, const struct numeral *numeral);

/* These leave the currency and the unit aside. The first is false beyond a double's range. */
bool numeral_to_double(const struct numeral *numeral, double *value);
bool numerals_are_equal(const struct numeral *left, const struct numeral *right);

bool numerals_share_unit(const struct numeral *left, const struct numeral *right);

/* Adds so many units of the last written digit. It may cross zero, and never writes `-0`. */
const char *numeral_plus(struct aps_arena *arena, const struct numeral *numeral, int64_t units);
const char *numeral_plus_at(struct aps_arena *arena, const struct numeral *numeral, int64_t units,
                            size_t place); /* of the digit so many before the last */
const char *numeral_times(struct aps_arena *arena, const struct numeral *numeral, int factor);

/*
 * The nearest number above (`direction` is 1) or below (-1) that reads as another value: a digit
 * that a double cannot hold is passed over. NULL if there is none.
 */
const char *numeral_next(struct aps_arena *arena, const struct numeral *numeral, int direction);

/* The same for a number that will be read as a double, even if it is whole. */
const char *numeral_next_double(struct aps_arena *arena, const struct numeral *numeral,
                                int direction);

/* As a count of units of its last digit: 1250 for 12.50. False if that is too many. */
bool numeral_in_units(const struct numeral *numeral, int64_t *units);

/* How many units lead from one to the other, or just past it. False if that cannot be counted. */
bool numeral_distance(const struct numeral *from, const struct numeral *to, int64_t *units);

#endif
