#include "value/moment.h"

#include <string.h>

static bool take_char(const char **at, char expected)
{
    bool found = **at == expected;
    *at += found;
    return found;
}

static bool take_field(const char **at, int width, int least, int most, int *value)
{
    if (strspn(*at, APS_DIGITS) < (size_t)width)
        return false;
    for (*value = 0; width > 0; width--)
        *value = *value * 10 + *(*at)++ - '0';
    return *value >= least && *value <= most;
}

int days_in_month(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && leap);
}

/* date = YYYY "-" MM "-" DD */
static bool take_date(const char **at, struct moment *moment)
{
    return take_field(at, 4, 0, LAST_YEAR, &moment->year) && take_char(at, '-') &&
           take_field(at, 2, 1, 12, &moment->month) && take_char(at, '-') &&
           take_field(at, 2, 1, days_in_month(moment->year, moment->month), &moment->day);
}

/* time = HH ":" MM (":" SS ("." digit+)?)? */
static bool take_time(const char **at, struct moment *moment)
{
    int hour, minute, second = 0;
    if (!take_field(at, 2, 0, 23, &hour) || !take_char(at, ':') ||
        !take_field(at, 2, 0, 59, &minute))
        return false;
    moment->has_seconds = take_char(at, ':');
    if (moment->has_seconds && !take_field(at, 2, 0, 59, &second))
        return false;
    moment->seconds = hour * HOUR + minute * MINUTE + second;
    if (!moment->has_seconds || !take_char(at, '.'))
        return true;
    moment->fraction = (struct aps_span){*at, strspn(*at, APS_DIGITS)};
    *at += moment->fraction.length;
    return moment->fraction.length > 0;
}

/* zone = ("Z" | ("+" | "-") HH (":"? MM)?)? */
static bool is_zone(const char *at)
{
    int unused;
    if (*at == '\0' || take_char(&at, 'Z'))
        return *at == '\0';
    if (!(take_char(&at, '+') || take_char(&at, '-')) || !take_field(&at, 2, 0, 23, &unused))
        return false;
    if (*at == '\0')
        return true;
    take_char(&at, ':');
    return take_field(&at, 2, 0, 59, &unused) && *at == '\0';
}

/* moment = (date | time | date "T" time) zone */
bool read_moment(const char *at, struct moment *moment)
{
    *moment = (struct moment){.has_date = strspn(at, APS_DIGITS) == 4, .fraction = {"", 0}};
    if (moment->has_date && !take_date(&at, moment))
        return false;
    moment->has_time = !moment->has_date || take_char(&at, 'T');
    if (moment->has_time && !take_time(&at, moment))
        return false;
    moment->zone = at;
    return is_zone(at);
}

/* amount = digit+ ("." digit+)? */
static struct aps_span amount_at(const char *at)
{
    size_t whole = strspn(at, APS_DIGITS);
    size_t fraction = whole && at[whole] == '.' ? strspn(at + whole + 1, APS_DIGITS) : 0;
    return (struct aps_span){at, whole + (fraction ? fraction + 1 : 0)};
}

/* Takes amounts that are followed by these letters, each letter once at most and in order. */
static size_t take_designated(struct aps_arena *arena, const char **at, const char *letters,
                              struct spans *amounts)
{
    size_t before = amounts->count;
    for (; *letters; letters++) {
        struct aps_span amount = amount_at(*at);
        if (amount.length && amount.start[amount.length] == *letters) {
            *APS_APPEND(arena, *amounts) = amount;
            *at += amount.length + 1;
        }
    }
    return amounts->count - before;
}

/* iso = "P" (amount [YMWD])* ("T" (amount [HMS])+)? */
static bool read_iso_duration(struct aps_arena *arena, const char *at, struct spans *amounts)
{
    take_designated(arena, &at, "YMWD", amounts);
    if (take_char(&at, 'T') && !take_designated(arena, &at, "HMS", amounts))
        return false;
    return *at == '\0' && amounts->count > 0;
}

/* units = (amount ("ns" | "us" | "ms" | "s" | "m" | "h" | "d"))+ */
static bool read_unit_duration(struct aps_arena *arena, const char *at, struct spans *amounts)
{
    do {
        struct aps_span amount = amount_at(at);
        at += amount.length;
        if (amount.length == 0 || *at == '\0')
            return false;
        if (strchr("num", at[0]) && at[1] == 's')
            at += 2;
        else if (!strchr("smhd", *at++))
            return false;
        *APS_APPEND(arena, *amounts) = amount;
    } while (*at);
    return true;
}

bool read_duration(struct aps_arena *arena, const char *at, struct spans *amounts)
{
    take_char(&at, '-');
    if (take_char(&at, 'P'))
        return read_iso_duration(arena, at, amounts);
    return read_unit_duration(arena, at, amounts);
}
