/* Sends the arguments of a message, for the host to print. */
#include "runtime/device/target/target.h"

#include "runtime/device/conversion.h"

// NOLINTBEGIN(bugprone-branch-clone): the types differ, though not on every processor
static int64_t take_signed(char length, va_list *arguments)
{
    switch (length) {
    case 'H':
        return (signed char)va_arg(*arguments, int);
    case 'h':
        return (short)va_arg(*arguments, int);
    case 'l':
        return va_arg(*arguments, long);
    case 'q':
    case 'L':
        return va_arg(*arguments, long long);
    case 'j':
        return va_arg(*arguments, intmax_t);
    case 'z':
    case 't':
        return va_arg(*arguments, ptrdiff_t);
    default:
        return va_arg(*arguments, int);
    }
}

static uint64_t take_unsigned(char length, va_list *arguments)
{
    switch (length) {
    case 'H':
        return (unsigned char)va_arg(*arguments, unsigned);
    case 'h':
        return (unsigned short)va_arg(*arguments, unsigned);
    case 'l':
        return va_arg(*arguments, unsigned long);
    case 'q':
    case 'L':
        return va_arg(*arguments, unsigned long long);
    case 'j':
        return va_arg(*arguments, uintmax_t);
    case 'z':
    case 't':
        return va_arg(*arguments, size_t);
    default:
        return va_arg(*arguments, unsigned);
    }
}
// NOLINTEND(bugprone-branch-clone)

static uint64_t take_bits_of_double(char length, va_list *arguments)
{
    union {
        double value;
        uint64_t bits;
    } number;
    if (length == 'L')
        number.value = (double)va_arg(*arguments, long double);
    else
        number.value = va_arg(*arguments, double);
    return number.bits;
}

static int send_amount(int amount, va_list *arguments)
{
    if (amount == APS_AMOUNT_IN_ARGUMENT) {
        amount = va_arg(*arguments, int);
        aps_send_number((uint64_t)amount);
    }
    return amount;
}

/* With a precision, the text need not end in a NUL. */
static void send_string(const char *text, int precision)
{
    size_t length = 0;
    while (text && (precision < 0 || length < (size_t)precision) && text[length])
        length++;
    aps_send_bytes(text, length);
}

static void send_argument(const struct aps_conversion *conversion, va_list *arguments)
{
    send_amount(conversion->width, arguments);
    int precision = send_amount(conversion->precision, arguments);
    if (conversion->letter == 's')
        send_string(va_arg(*arguments, const char *), precision);
    else if (conversion->letter == 'p')
        aps_send_number((uintptr_t)va_arg(*arguments, void *));
    else if (aps_is_one_of(conversion->letter, "dic"))
        aps_send_number((uint64_t)take_signed(conversion->length, arguments));
    else if (aps_is_one_of(conversion->letter, "ouxX"))
        aps_send_number(take_unsigned(conversion->length, arguments));
    else if (conversion->letter != '%')
        aps_send_number(take_bits_of_double(conversion->length, arguments));
}

void aps_send_arguments(const char *format, va_list arguments)
{
    va_list rest;
    va_copy(rest, arguments);
    while (*format) {
        struct aps_conversion conversion;
        if (*format != '%') {
            format++;
        } else if (aps_scan_conversion(format, &conversion)) {
            send_argument(&conversion, &rest);
            format = conversion.end;
        } else {
            break;
        }
    }
    va_end(rest);
}
