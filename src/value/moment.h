/* Dates, times of day and durations, as ISO 8601 and the specification write them. */
#ifndef APS_VALUE_MOMENT_H
#define APS_VALUE_MOMENT_H

#include "value/numeral.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, LAST_YEAR = 9999 };

struct moment {
    bool has_date, has_time, has_seconds;
    int year, month, day;
    int seconds; /* since midnight */
    struct aps_span fraction;
    const char *zone;
};

/* Both are false unless that is all of the text. The results borrow it. */
bool read_moment(const char *at, struct moment *moment);
bool read_duration(struct aps_arena *arena, const char *at, struct spans *amounts);

/* `month` is from 1 to 12. */
int days_in_month(int year, int month);

#endif
