#include "runtime/execute/conversions.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/number.h"

struct range {
    uint64_t most_below_zero, most;
};

static bool hex_to_natural(const char *digits, uint64_t *value)
{
    errno = 0;
    *value = strtoumax(digits, NULL, 16);
    return errno != ERANGE;
}

static bool is_made_of(const char *text, const char *bytes)
{
    return *text && text[strspn(text, bytes)] == '\0';
}

/* integer = ("+" | "-")? (digit+ | ("0x" | "0X") hex-digit+); a leading 0 does not mean octal */
static const char *to_integer(struct aps_arena *arena, const char *text, struct range range,
                              uint64_t *number)
{
    bool negative = text[0] == '-';
    const char *digits = text + (negative || text[0] == '+');
    bool is_hex = digits[0] == '0' && aps_lower(digits[1]) == 'x';
    digits += is_hex ? 2 : 0;
    uint64_t magnitude;
    bool fits = is_hex ? hex_to_natural(digits, &magnitude)
                       : aps_to_natural(aps_span_of(digits), &magnitude);
    if ((is_hex || !fits) && !is_made_of(digits, is_hex ? APS_DIGITS "abcdefABCDEF" : APS_DIGITS))
        return aps_format(arena, "\"%s\", which is not a decimal or 0x integer", text);
    if (!fits || magnitude > (negative ? range.most_below_zero : range.most))
        return aps_format(arena, "%s, which is out of range (%s%" PRIu64 " to %" PRIu64 ")", text,
                          range.most_below_zero ? "-" : "", range.most_below_zero, range.most);
    *number = negative ? -magnitude : magnitude;
    return NULL;
}

static struct range signed_range(size_t size)
{
    uint64_t half = UINT64_C(1) << (size * CHAR_BIT - 1);
    return (struct range){half, half - 1};
}

static const char *to_double(struct aps_arena *arena, const char *text, uint64_t *bits)
{
    struct aps_decimal decimal;
    double value;
    if (!aps_scan_decimal(text, &decimal))
        return aps_format(arena, "\"%s\", which is not a decimal number", text);
    if (!aps_to_double(text, &value))
        return aps_format(arena, "%s, which is out of range for a double", text);
    memcpy(bits, &value, sizeof value);
    return NULL;
}

static const char *to_bool(struct aps_arena *arena, const char *text, uint64_t *truth)
{
    *truth = aps_span_is_any_case(aps_span_of(text), "true");
    if (*truth || aps_span_is_any_case(aps_span_of(text), "false"))
        return NULL;
    return aps_format(arena, "\"%s\", which is neither true nor false", text);
}

static struct aps_reply to_list(struct aps_arena *arena, const char *text)
{
    struct aps_strings items = aps_split_list(arena, aps_span_of(text));
    char *joined = APS_NEW(arena, char, strlen(text) + 1), *end = joined;
    for (size_t i = 0; i < items.count; i++)
        end = stpcpy(end, items.items[i]) + 1;
    return (struct aps_reply){items.count, joined, (size_t)(end - joined)};
}

const char *aps_convert(struct aps_arena *arena, const struct aps_request *request,
                        const char *text, struct aps_reply *reply)
{
    switch (request->kind) {
    case APS_ASK_INT:
        return to_integer(arena, text, signed_range(request->size), &reply->number);
    case APS_ASK_U64:
        return to_integer(arena, text, (struct range){0, UINT64_MAX}, &reply->number);
    case APS_ASK_DOUBLE:
        return to_double(arena, text, &reply->number);
    case APS_ASK_BOOL:
        return to_bool(arena, text, &reply->number);
    case APS_ASK_LIST:
        *reply = to_list(arena, text);
        return NULL;
    default:
        *reply = (struct aps_reply){.text = text, .size = strlen(text) + 1};
        return NULL;
    }
}
