/* Values that are made of fields with limits: dates, times and addresses. */
#ifndef APS_VALUE_FORMATS_H
#define APS_VALUE_FORMATS_H

#include "base/text.h"

enum format {
    FORMAT_ISO_MOMENT = 1 << 0,  /* 2026-02-28T09:30Z, also with a space for the T */
    FORMAT_YEAR_FIRST = 1 << 1,  /* 2026/2/28, or 2026-02 */
    FORMAT_DAY_FIRST = 1 << 2,   /* 28.02.2026 */
    FORMAT_MONTH_FIRST = 1 << 3, /* 2/28/26 */
    FORMAT_CLOCK = 1 << 4,       /* 9:30, or 9:30:15 pm */
    FORMAT_IPV4 = 1 << 5,        /* 10.0.0.1, also with :port or /prefix */
    FORMAT_NAMED_MONTH = 1 << 6, /* 28 February 2026, Feb 28, 2026 or 28-FEB-2026 */
};

/* The set of formats in which the text is valid. 01/02/2026 has two. */
unsigned formats_of(const char *text);

/* Whether the text is valid in each of these formats. */
bool keeps_formats(const char *text, unsigned formats);

/* From "january" for 1 to "december" for 12. */
const char *month_name(int month);

/* The month that the word names in full or by three letters, in any case; or 0. */
int month_named(struct aps_span word);

/* The first run of letters in the text. It is empty if there is none. */
struct aps_span first_word(const char *text);

#endif
