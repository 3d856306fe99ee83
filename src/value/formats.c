#include "value/formats.h"

#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "value/moment.h"

enum { MOST_FIELDS = 5, WIDEST_FIELD = 5, LONGEST_MOMENT = 64 };

/* Runs of digits, with one character between each two. */
struct fields {
    int values[MOST_FIELDS];
    size_t widths[MOST_FIELDS], count;
    char separators[MOST_FIELDS]; /* a string */
    const char *rest;
};

static struct fields read_fields(const char *text)
{
    struct fields fields = {0};
    for (const char *at = text; fields.count < MOST_FIELDS; at = text + 1) {
        size_t width = strspn(at, APS_DIGITS);
        uint64_t value;
        if (width > WIDEST_FIELD || !aps_to_natural((struct aps_span){at, width}, &value))
            break;
        if (fields.count)
            fields.separators[fields.count - 1] = *text;
        fields.values[fields.count] = (int)value;
        fields.widths[fields.count++] = width;
        text = at + width;
        if (*text == '\0')
            break;
    }
    fields.rest = text;
    return fields;
}

static bool has_separators(const struct fields *fields, const char *separators)
{
    return strcmp(fields->separators, separators) == 0;
}

static bool is_day(int year, int month, int day)
{
    return month >= 1 && month <= 12 && day >= 1 && day <= days_in_month(year, month);
}

static unsigned date_formats(const struct fields *fields)
{
    const int *value = fields->values;
    const size_t *width = fields->widths;
    if (*fields->rest)
        return 0;
    if (has_separators(fields, "-") && width[0] == 4 && width[1] == 2)
        return is_day(value[0], value[1], 1) ? FORMAT_YEAR_FIRST : 0;
    bool has_slashes = has_separators(fields, "//");
    if (!has_slashes && !has_separators(fields, "--") && !has_separators(fields, ".."))
        return 0;

    unsigned formats = 0;
    bool ends_in_year = width[2] == 4 || (width[2] == 2 && has_slashes);
    if (width[0] == 4 && is_day(value[0], value[1], value[2]))
        formats |= FORMAT_YEAR_FIRST;
    if (ends_in_year && is_day(value[2], value[1], value[0]))
        formats |= FORMAT_DAY_FIRST;
    if (ends_in_year && is_day(value[2], value[0], value[1]))
        formats |= FORMAT_MONTH_FIRST;
    return formats;
}

const char *month_name(int month)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    return names[month - 1];
}

int month_named(struct aps_span word)
{
    for (int month = 1; month <= 12; month++) {
        const char *name = month_name(month);
        if ((word.length == 3 || word.length == strlen(name)) &&
            strncasecmp(word.start, name, word.length) == 0)
            return month;
    }
    return 0;
}

struct aps_span first_word(const char *text)
{
    while (*text && !aps_is_letter(*text))
        text++;
    struct aps_span word = {text, 0};
    while (aps_is_letter(text[word.length]))
        word.length++;
    return word;
}

/* date = day (" " | "-") month (" " | "-") year | month " " day ","? " " year */
static bool is_date_with_named_month(const char *text)
{
    struct aps_span word = first_word(text);
    const char *after = word.start + word.length;
    int month = month_named(word);
    if (!month || (*after != ' ' && *after != '-'))
        return false;

    bool is_month_first = word.start == text;
    const char *day_text = is_month_first ? after + 1 : text;
    size_t width = strspn(day_text, APS_DIGITS);
    const char *year_text = is_month_first ? day_text + width : after;
    struct fields year = read_fields(year_text + strspn(year_text, ", -"));
    return width >= 1 && width <= 2 && (is_month_first || word.start == text + width + 1) &&
           year.count == 1 && year.widths[0] == 4 && !*year.rest &&
           is_day(year.values[0], month, read_fields(day_text).values[0]);
}

static bool is_clock(const struct fields *fields)
{
    if (!has_separators(fields, ":") && !has_separators(fields, "::"))
        return false;
    for (size_t i = 1; i < fields->count; i++)
        if (fields->widths[i] != 2 || fields->values[i] > 59)
            return false;
    struct aps_span half = aps_trim(aps_span_of(fields->rest));
    if (aps_span_is_any_case(half, "am") || aps_span_is_any_case(half, "pm"))
        return fields->values[0] >= 1 && fields->values[0] <= 12;
    return half.length == 0 && fields->values[0] <= 23;
}

static bool is_ipv4(const struct fields *fields)
{
    for (size_t i = 0; i < 4; i++)
        if (fields->values[i] > UINT8_MAX)
            return false;
    int last = fields->values[4];
    return *fields->rest == '\0' &&
           (has_separators(fields, "...") || (has_separators(fields, ".../") && last <= 32) ||
            (has_separators(fields, "...:") && last <= UINT16_MAX));
}

static bool is_iso_moment(const char *text)
{
    char joined[LONGEST_MOMENT];
    size_t length = strlen(text);
    if (length >= sizeof joined)
        return false;
    memcpy(joined, text, length + 1);
    char *space = strchr(joined, ' ');
    if (space)
        *space = 'T';
    return read_moment(joined, &(struct moment){0});
}

unsigned formats_of(const char *text)
{
    struct fields fields = read_fields(text);
    unsigned formats = date_formats(&fields);
    if (is_iso_moment(text))
        formats |= FORMAT_ISO_MOMENT;
    if (is_clock(&fields))
        formats |= FORMAT_CLOCK;
    if (is_ipv4(&fields))
        formats |= FORMAT_IPV4;
    if (is_date_with_named_month(text))
        formats |= FORMAT_NAMED_MONTH;
    return formats;
}

bool keeps_formats(const char *text, unsigned formats)
{
    return (formats_of(text) & formats) == formats;
}
