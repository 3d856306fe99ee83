/*
 * One conversion of a printf() format. A device has no printf() of ours: it reads the format only
 * to learn the types of the arguments, and the host reads it again to print them.
 */
#ifndef APS_RUNTIME_DEVICE_CONVERSION_H
#define APS_RUNTIME_DEVICE_CONVERSION_H

#include <stdbool.h>

enum { APS_AMOUNT_NOT_GIVEN = -1, APS_AMOUNT_IN_ARGUMENT = -2, APS_LARGEST_AMOUNT = 9999 };

struct aps_conversion {
    const char *flags, *flags_end;
    int width, precision;
    char length; /* as written, or 'H' for hh, 'q' for ll, or 0 */
    char letter;
    const char *end;
};

static inline bool aps_is_one_of(char letter, const char *letters)
{
    while (*letters && *letters != letter)
        letters++;
    return *letters;
}

/* amount = "*" | digit* */
static inline const char *aps_scan_amount(const char *at, int *amount)
{
    if (*at == '*') {
        *amount = APS_AMOUNT_IN_ARGUMENT;
        return at + 1;
    }
    long number = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        number = number * 10 + (*at - '0');
        if (number > APS_LARGEST_AMOUNT)
            number = APS_LARGEST_AMOUNT;
    }
    *amount = (int)number;
    return at;
}

/*
 * conversion = "%" flag* amount ("." amount)? length? letter
 *
 * `at` is at the percent sign. False for what is not in standard C, and for %n.
 */
static inline bool aps_scan_conversion(const char *at, struct aps_conversion *conversion)
{
    *conversion = (struct aps_conversion){.flags = ++at, .precision = APS_AMOUNT_NOT_GIVEN};
    while (aps_is_one_of(*at, "-+ #0"))
        at++;
    conversion->flags_end = at;
    at = aps_scan_amount(at, &conversion->width);
    if (*at == '.')
        at = aps_scan_amount(at + 1, &conversion->precision);
    if (aps_is_one_of(*at, "hljztL"))
        conversion->length = *at++;
    if (aps_is_one_of(*at, "hl") && *at == conversion->length)
        conversion->length = *at++ == 'h' ? 'H' : 'q';
    conversion->letter = *at;
    conversion->end = at + 1;
    return aps_is_one_of(*at, conversion->length ? "diouxXaAeEfFgG" : "diouxXaAeEfFgGcsp%");
}

#endif
