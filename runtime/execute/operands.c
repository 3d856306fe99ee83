#include "runtime/execute/operands.h"

#include <float.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

union number {
    intmax_t integer;
    uintmax_t natural;
    float single;
    double real;
    long double extended;
};

static long double narrowed(enum aps_operand_ type, long double value)
{
    if (type == APS_FLOAT_T_)
        return (float)value;
    return type == APS_DOUBLE_T_ ? (double)value : value;
}

/* %g drops the zeros at the end, so fewer digits than each type always holds need not be tried. */
static const char *spell_real(struct aps_arena *arena, enum aps_operand_ type, long double value)
{
    char text[64];
    for (int digits = type == APS_FLOAT_T_ ? FLT_DIG : DBL_DIG; digits <= DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*Lg", digits, value);
        if (narrowed(type, strtold(text, NULL)) == value)
            break;
    }
    char *point = strchr(text, *localeconv()->decimal_point);
    if (point)
        *point = '.';
    return aps_copy_text(arena, text);
}

static const char *spell(struct aps_arena *arena, enum aps_operand_ type, struct aps_span bytes)
{
    union number number = {0};
    memcpy(&number, bytes.start, bytes.length < sizeof number ? bytes.length : sizeof number);
    switch (type) {
    case APS_INTMAX_T_:
        return aps_format(arena, "%jd", number.integer);
    case APS_UINTMAX_T_:
        return aps_format(arena, "%ju", number.natural);
    case APS_FLOAT_T_:
        return spell_real(arena, type, number.single);
    case APS_DOUBLE_T_:
        return spell_real(arena, type, number.real);
    case APS_LDOUBLE_T_:
        return spell_real(arena, type, number.extended);
    case APS_TEXT_T_:
        return aps_utf8_valid_length(bytes) == bytes.length ? bytes.start : NULL;
    default:
        return NULL;
    }
}

struct aps_operands aps_spell_operands(struct aps_arena *arena, enum aps_operand_ type,
                                       struct aps_span left, struct aps_span right)
{
    struct aps_operands operands = {APS_REAL_OPERANDS, spell(arena, type, left),
                                    spell(arena, type, right)};
    if (!operands.left || !operands.right)
        return (struct aps_operands){0};
    if (type == APS_TEXT_T_)
        operands.type = APS_TEXT_OPERANDS;
    else if (type == APS_INTMAX_T_ || type == APS_UINTMAX_T_)
        operands.type = APS_INTEGER_OPERANDS;
    return operands;
}
