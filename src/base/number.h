/* Decimal numbers, read the same way by the accessors, the value rules and the options. */
#ifndef APS_BASE_NUMBER_H
#define APS_BASE_NUMBER_H

#include "base/text.h"

/* [+-] digits [. digits] [e [+-] digits], with at least one digit before the exponent. */
struct aps_decimal {
    struct aps_span sign, whole, point, fraction, exponent;
};

/* False unless the whole text is such a number. */
bool aps_scan_decimal(const char *text, struct aps_decimal *decimal);
bool aps_decimal_is_integer(const struct aps_decimal *decimal);

/* False if the number is too large for a double, or so small that it would read as zero. */
bool aps_to_double(const char *decimal_text, double *value);

/* False unless the text is digits alone, and fits. */
bool aps_to_natural(struct aps_span digits, uint64_t *value);

#endif
