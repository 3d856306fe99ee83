/* Tells a number from other text, and finds its parts. */
#include <string.h>

#include "base/utf8.h"
#include "value/numeral.h"

enum { LONGEST_UNIT = 16 };

int digit_value(char c)
{
    int lower = aps_lower(c);
    if (aps_is_digit(c))
        return c - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

static struct aps_span take(struct aps_span *rest, size_t length)
{
    struct aps_span taken = {rest->start, length};
    *rest = aps_span_after(*rest, length);
    return taken;
}

static bool holds_at(struct aps_span text, size_t index, const char *characters)
{
    return index < text.length && strchr(characters, text.start[index]);
}

static size_t digits_from(struct aps_span text, size_t index, int radix)
{
    size_t end = index;
    while (end < text.length && digit_value(text.start[end]) < radix)
        end++;
    return end - index;
}

static size_t currency_length(struct aps_span text)
{
    static const char *const currencies[] = {
        "$",   "US$", "R$",  "€",   "£",   "¥",   "₹",   "₩",   "₽", "₺",   "₪",   "₿",
        "USD", "EUR", "GBP", "JPY", "CHF", "CNY", "INR", "CAD", "AUD", "BRL", "SEK", "PLN",
    };
    for (size_t i = 0; !holds_at(text, 0, APS_DIGITS) && i < APS_COUNT(currencies); i++) {
        size_t length = strlen(currencies[i]);
        if (aps_span_starts(text, currencies[i]))
            return length + holds_at(text, length, " ");
    }
    return 0;
}

/* The radix that a marker at the start of the text announces, if a digit follows it. */
static int marked_radix(struct aps_span text)
{
    int radix = 10;
    if (holds_at(text, 0, "0") && holds_at(text, 1, "xX"))
        radix = 16;
    else if (holds_at(text, 0, "0") && holds_at(text, 1, "o"))
        radix = 8;
    else if (holds_at(text, 0, "0") && holds_at(text, 1, "b"))
        radix = 2;
    return radix != 10 && digits_from(text, 2, radix) ? radix : 10;
}

/* whole = digit* | digit{1,3} (separator digit{3})+ */
static void take_whole(struct aps_span *rest, struct numeral *numeral, const char *separators)
{
    size_t length = digits_from(*rest, 0, numeral->radix);
    bool may_group = numeral->radix == 10 && length >= 1 && length <= 3 && rest->start[0] != '0';
    if (may_group && holds_at(*rest, length, separators)) {
        const char separator[] = {rest->start[length], '\0'};
        for (; holds_at(*rest, length, separator) && digits_from(*rest, length + 1, 10) == 3;
             length += 4)
            numeral->separator = separator[0];
    }
    numeral->whole = take(rest, length);
    numeral->is_padded = numeral->radix != 10 || (length > 1 && numeral->whole.start[0] == '0');
}

/* exponent = ("e" | "E") ("+" | "-")? digit+ */
static size_t exponent_length(struct aps_span text)
{
    size_t start = 1 + holds_at(text, 1, "+-");
    size_t digits = holds_at(text, 0, "eE") ? digits_from(text, start, 10) : 0;
    return digits ? start + digits : 0;
}

/* One short word, such as "km/h", "%" or "°C". Its only digit may be a power, as in "m2". */
static bool is_unit(struct aps_span text)
{
    text = aps_span_after(text, holds_at(text, 0, " "));
    if (text.length > 1 && holds_at(text, text.length - 1, "23") && !holds_at(text, 0, "xX"))
        text.length--;
    for (size_t i = 0; i < text.length; i += aps_utf8_width(text.start + i)) {
        char c = text.start[i];
        bool is_symbol = (unsigned char)c >= 0x80 || strchr(i ? "%$/^" : "%$", c);
        if (!aps_is_letter(c) && !is_symbol)
            return false;
    }
    return text.length > 0 && text.length <= LONGEST_UNIT;
}

/* numeral = sign? currency? sign? (marker whole | whole (point digit*)? exponent? unit?) */
static bool read_with_marks(struct aps_span text, struct numeral *numeral, const char *point,
                            const char *separators)
{
    *numeral = numeral_of_digits((struct aps_span){"", 0}, 10, false);
    numeral->sign = take(&text, holds_at(text, 0, "+-"));
    numeral->currency = take(&text, currency_length(text));
    numeral->sign_is_first = numeral->sign.length || !holds_at(text, 0, "+-");
    if (!numeral->sign_is_first)
        numeral->sign = take(&text, 1);
    if (!numeral->sign.length && holds_at(numeral->currency, numeral->currency.length - 1, " "))
        numeral->sign_is_first = false; /* -$5, but USD -5 */
    numeral->radix = marked_radix(text);
    numeral->marker = take(&text, numeral->radix == 10 ? 0 : 2);
    take_whole(&text, numeral, separators);
    if (numeral->radix != 10)
        return text.length == 0;

    numeral->point = take(&text, holds_at(text, 0, point));
    numeral->fraction = take(&text, numeral->point.length ? digits_from(text, 0, 10) : 0);
    numeral->exponent = take(&text, exponent_length(text));
    numeral->unit = text;
    if (numeral->whole.length + numeral->fraction.length == 0)
        return false;
    bool ends_in_point = numeral->point.length && !numeral->fraction.length;
    return text.length == 0 || (!ends_in_point && is_unit(text));
}

/* Only a currency or a unit tells the decimal comma of "3,50 €" from the list "3,50". */
bool read_numeral(struct aps_span text, struct numeral *numeral)
{
    if (read_with_marks(text, numeral, ".", ",_'"))
        return true;
    return read_with_marks(text, numeral, ",", ". ") && numeral->whole.length &&
           numeral->fraction.length && (numeral->currency.length || numeral->unit.length);
}

struct numeral numeral_of_digits(struct aps_span digits, int radix, bool is_padded)
{
    const struct aps_span none = {"", 0};
    return (struct numeral){
        .currency = none,
        .sign = none,
        .marker = none,
        .whole = digits,
        .point = none,
        .fraction = none,
        .exponent = none,
        .unit = none,
        .is_padded = is_padded,
        .radix = radix,
    };
}
