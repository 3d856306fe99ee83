/* Time in nanoseconds, on a clock that never jumps. */
#ifndef APS_OS_CLOCK_H
#define APS_OS_CLOCK_H

#include <sys/stat.h>

#include "base/text.h"

#define APS_MILLISECOND INT64_C(1000000)
#define APS_SECOND INT64_C(1000000000)

/* The deadline that never comes, and the limit that is none. */
#define APS_NEVER INT64_MAX

int64_t aps_now(void);

/* Since 1970, for comparing with a file's last change, which no program can set back. */
int64_t aps_calendar_time(void);
int64_t aps_change_time(const struct stat *status);

/* Sets this process's clock back by a time for which it was paused. */
void aps_leave_out_time(int64_t duration);

int64_t aps_earlier(int64_t left, int64_t right);
int64_t aps_later(int64_t left, int64_t right);

/* Sums and multiples stop at APS_NEVER. */
int64_t aps_time_sum(int64_t left, int64_t right);
int64_t aps_time_times(int64_t duration, size_t factor);

#define APS_LIMIT_EXAMPLES "use a duration such as 500ms, 30s, 5m or 1h"

/* Reads "500ms", "1.5s", "1h30m" or bare seconds. Zero means no limit, and gives APS_NEVER. */
bool aps_parse_limit(const char *text, int64_t *limit);

/* In a form that aps_parse_limit() reads, rounded up to whole milliseconds. */
const char *aps_format_limit(struct aps_arena *arena, int64_t limit);

/* As in time="1.250". */
void aps_put_seconds(FILE *out, int64_t duration);

#endif
