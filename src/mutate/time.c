/* Dates, times of day and durations. */
#include <stdlib.h>
#include <string.h>

#include "mutate/rules.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, LAST_YEAR = 9999 };

struct moment {
    bool has_date, has_time, has_seconds;
    int year, month, day;
    int seconds; /* since midnight */
    struct aps_span fraction;
    const char *zone;
};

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
static bool read_moment(const char *at, struct moment *moment)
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

bool is_moment(const char *value)
{
    struct moment moment;
    return read_moment(value, &moment);
}

/* By less than a month. timegm() would count leap seconds in some time zones. */
static void add_days(struct moment *moment, int days)
{
    moment->day += days;
    if (moment->day < 1) {
        moment->year -= moment->month == 1;
        moment->month = (moment->month + 10) % 12 + 1;
        moment->day += days_in_month(moment->year, moment->month);
    } else if (moment->day > days_in_month(moment->year, moment->month)) {
        moment->day -= days_in_month(moment->year, moment->month);
        moment->year += moment->month == 12;
        moment->month = moment->month % 12 + 1;
    }
}

static struct moment shifted(struct aps_arena *arena, struct moment moment, int delta)
{
    char *fraction = aps_copy(arena, moment.fraction);
    int carry = add_to_digits(fraction, moment.fraction.length, delta);
    moment.fraction.start = fraction;

    int seconds = moment.seconds + carry * (moment.has_seconds ? 1
                                            : moment.has_time  ? MINUTE
                                                               : DAY);
    moment.seconds = (seconds % DAY + DAY) % DAY;
    if (moment.has_date)
        add_days(&moment, (seconds - moment.seconds) / DAY);
    return moment;
}

static const char *write_moment(struct aps_arena *arena, const struct moment *moment)
{
    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    if (moment->has_date)
        fprintf(out, "%04d-%02d-%02d%s", moment->year, moment->month, moment->day,
                moment->has_time ? "T" : "");
    if (moment->has_time)
        fprintf(out, "%02d:%02d", moment->seconds / HOUR, moment->seconds % HOUR / MINUTE);
    if (moment->has_seconds)
        fprintf(out, ":%02d", moment->seconds % MINUTE);
    if (moment->fraction.length)
        fprintf(out, ".%.*s", APS_SPAN_ARGS(moment->fraction));
    fputs(moment->zone, out);
    return aps_builder_close(&text, arena);
}

const char *mutate_moment(struct mutator *mutator, const char *value)
{
    struct moment original;
    if (!read_moment(value, &original))
        return NULL;
    int delta = mutator_delta(mutator);
    struct moment moment = shifted(mutator->arena, original, delta);
    if (moment.year != original.year && (moment.year < 1 || moment.year > LAST_YEAR))
        moment = shifted(mutator->arena, original, -delta);
    return write_moment(mutator->arena, &moment);
}

struct amounts {
    struct aps_span *items;
    size_t count;
};

/* amount = digit+ ("." digit+)? */
static struct aps_span amount_at(const char *at)
{
    size_t whole = strspn(at, APS_DIGITS);
    size_t fraction = whole && at[whole] == '.' ? strspn(at + whole + 1, APS_DIGITS) : 0;
    return (struct aps_span){at, whole + (fraction ? fraction + 1 : 0)};
}

/* Takes amounts that are followed by these letters, each letter once at most and in order. */
static size_t take_designated(struct aps_arena *arena, const char **at, const char *letters,
                              struct amounts *amounts)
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
static bool read_iso_duration(struct aps_arena *arena, const char *at, struct amounts *amounts)
{
    take_designated(arena, &at, "YMWD", amounts);
    if (take_char(&at, 'T') && !take_designated(arena, &at, "HMS", amounts))
        return false;
    return *at == '\0' && amounts->count > 0;
}

/* units = (amount ("ns" | "us" | "ms" | "s" | "m" | "h" | "d"))+ */
static bool read_unit_duration(struct aps_arena *arena, const char *at, struct amounts *amounts)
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

static bool read_duration(struct aps_arena *arena, const char *at, struct amounts *amounts)
{
    take_char(&at, '-');
    if (take_char(&at, 'P'))
        return read_iso_duration(arena, at, amounts);
    return read_unit_duration(arena, at, amounts);
}

bool is_duration(struct aps_arena *arena, const char *value)
{
    return read_duration(arena, value, &(struct amounts){0});
}

const char *mutate_duration(struct mutator *mutator, const char *value)
{
    struct amounts amounts = {0};
    if (!read_duration(mutator->arena, value, &amounts))
        return NULL;

    struct aps_span chosen = amounts.items[aps_random_below(&mutator->random, amounts.count)];
    const char *amount = aps_copy(mutator->arena, chosen);
    const char *mutated =
        strchr(amount, '.') ? mutate_float(mutator, amount) : mutate_integer(mutator, amount);
    return mutated ? aps_splice(mutator->arena, value, chosen, mutated) : NULL;
}
