/* Tells when two texts may be one value. A probe that only respells a value would prove nothing. */
#ifndef APS_VALUE_MEANING_H
#define APS_VALUE_MEANING_H

#include <stdbool.h>

/* As 1.0 and 1 may, or TRUE and yes, or "a,b" and "A, B". */
bool may_mean_the_same(const char *left, const char *right);

/* The same, if the order of a list's items and of a text's lines does not count. */
bool may_mean_the_same_in_any_order(const char *left, const char *right);

#endif
