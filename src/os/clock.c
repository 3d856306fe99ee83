#include "os/clock.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/number.h"

static int64_t left_out;

void aps_leave_out_time(int64_t duration)
{
    left_out += duration;
}

int64_t aps_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * APS_SECOND + now.tv_nsec - left_out;
}

int64_t aps_calendar_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * APS_SECOND + now.tv_nsec;
}

int64_t aps_change_time(const struct stat *status)
{
#ifdef __APPLE__
    struct timespec time = status->st_ctimespec;
#else
    struct timespec time = status->st_ctim;
#endif
    return time.tv_sec * APS_SECOND + time.tv_nsec;
}

int64_t aps_earlier(int64_t left, int64_t right)
{
    return left < right ? left : right;
}

int64_t aps_later(int64_t left, int64_t right)
{
    return left > right ? left : right;
}

int64_t aps_time_sum(int64_t left, int64_t right)
{
    return left > APS_NEVER - right ? APS_NEVER : left + right;
}

int64_t aps_time_times(int64_t duration, size_t factor)
{
    return factor && duration > APS_NEVER / (int64_t)factor ? APS_NEVER
                                                            : duration * (int64_t)factor;
}

static int64_t unit_length(struct aps_span unit)
{
    static const struct {
        const char *name;
        int64_t length;
    } units[] = {
        {"ns", 1},
        {"us", 1000},
        {"\xC2\xB5s", 1000},
        {"ms", APS_MILLISECOND},
        {"s", APS_SECOND},
        {"m", 60 * APS_SECOND},
        {"h", 3600 * APS_SECOND},
    };
    for (size_t i = 0; i < APS_COUNT(units); i++)
        if (aps_span_is(unit, units[i].name))
            return units[i].length;
    return 0;
}

bool aps_parse_limit(const char *text, int64_t *limit)
{
    double total = 0;
    const char *at = text;
    do {
        struct aps_span digits = {at, strspn(at, APS_DIGITS ".")};
        struct aps_span unit = {at + digits.length, strcspn(at + digits.length, APS_DIGITS ".")};
        int64_t scale = at == text && unit.length == 0 ? APS_SECOND : unit_length(unit);
        char number[32];
        struct aps_decimal decimal;
        double amount;

        if (snprintf(number, sizeof number, "%.*s", APS_SPAN_ARGS(digits)) >= (int)sizeof number ||
            !scale || !aps_scan_decimal(number, &decimal) || !aps_to_double(number, &amount))
            return false;
        total += amount * (double)scale;
        at = unit.start + unit.length;
    } while (*at);

    *limit = total == 0 || total >= 0x1p62 ? APS_NEVER : aps_later((int64_t)(total + 0.5), 1);
    return true;
}

const char *aps_format_limit(struct aps_arena *arena, int64_t limit)
{
    if (limit == APS_NEVER)
        return "0s";
    int64_t milliseconds = (limit - 1) / APS_MILLISECOND + 1;
    if (milliseconds % 1000 == 0)
        return aps_format(arena, "%" PRId64 "s", milliseconds / 1000);
    return aps_format(arena, "%" PRId64 "ms", milliseconds);
}

void aps_put_seconds(FILE *out, int64_t duration)
{
    fprintf(out, " time=\"%" PRId64 ".%03" PRId64 "\"", duration / APS_SECOND,
            duration % APS_SECOND / APS_MILLISECOND);
}
