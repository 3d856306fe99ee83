/* The checked accessors. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "runtime/step.h"

const char *aps_read_text_of(aps_step *step, const char *const *template)
{
    struct aps_expansion expansion = aps_expand(&step->arena, &step->task->execution, template);
    aps_note_read(step,
                  aps_expansion_shows(&expansion, aps_span_of(expansion.text), &step->task->watch));
    return expansion.text;
}

const char *aps_text(aps_step *step)
{
    const struct aps_feature_step *written = step->current.binding.step;
    return written ? aps_read_text_of(step, &written->text) : step->current.sentence;
}

static const struct aps_argument *argument_named(const aps_step *step, const char *name)
{
    struct aps_arguments arguments = step->current.binding.arguments;
    uint64_t number;
    if (name[0] != '$' || !aps_to_natural(aps_span_of(name + 1), &number) || number == 0 ||
        number > arguments.count || !arguments.items[number - 1].text)
        return NULL;
    return &arguments.items[number - 1];
}

static const struct aps_cell *example_value(const aps_step *step, const char *name)
{
    return aps_example_value(step->task->execution.example, aps_span_of(name));
}

bool aps_has(aps_step *step, const char *name)
{
    return argument_named(step, name) || aps_cell_under_cursor(step, name) ||
           example_value(step, name);
}

const char *aps_str(aps_step *step, const char *name)
{
    const struct aps_watch *watch = &step->task->watch;
    const struct aps_argument *argument = argument_named(step, name);
    if (argument) {
        aps_note_read(step,
                      aps_expansion_shows(&step->current.binding.expansion, argument->span, watch));
        return argument->text;
    }
    const struct aps_cell *cell = aps_cell_under_cursor(step, name);
    if (cell)
        return aps_read_text_of(step, &cell->text);
    cell = example_value(step, name);
    if (!cell)
        aps_reject(step, "missing value: this step has none named '%s'", name);
    aps_note_read(step, &cell->text == watch->text);
    return cell->text;
}

/* Returns the magnitude, which must not exceed the limit for its sign. */
static uint64_t read_integer(aps_step *step, const char *name, uint64_t most_below_zero,
                             uint64_t most, bool *negative)
{
    const char *text = aps_str(step, name);
    struct aps_decimal decimal;
    uint64_t magnitude;
    if (!aps_scan_decimal(text, &decimal) || !aps_decimal_is_integer(&decimal))
        aps_reject(step, "invalid value: '%s' is \"%s\", which is not a decimal integer", name,
                   text);

    *negative = aps_span_is(decimal.sign, "-");
    if (!aps_to_natural(decimal.whole, &magnitude) ||
        magnitude > (*negative ? most_below_zero : most))
        aps_reject(
            step, "invalid value: '%s' is %s, which is out of range (%s%" PRIu64 " to %" PRIu64 ")",
            name, text, most_below_zero ? "-" : "", most_below_zero, most);
    return magnitude;
}

static int64_t read_signed(aps_step *step, const char *name, int64_t most)
{
    bool negative;
    uint64_t magnitude = read_integer(step, name, (uint64_t)most + 1, (uint64_t)most, &negative);
    return negative && magnitude ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
}

int aps_int(aps_step *step, const char *name)
{
    return (int)read_signed(step, name, INT_MAX);
}

int64_t aps_i64(aps_step *step, const char *name)
{
    return read_signed(step, name, INT64_MAX);
}

uint64_t aps_u64(aps_step *step, const char *name)
{
    bool negative;
    return read_integer(step, name, 0, UINT64_MAX, &negative);
}

double aps_double(aps_step *step, const char *name)
{
    const char *text = aps_str(step, name);
    struct aps_decimal decimal;
    double value;
    if (!aps_scan_decimal(text, &decimal))
        aps_reject(step, "invalid value: '%s' is \"%s\", which is not a decimal number", name,
                   text);
    if (!aps_to_double(text, &value))
        aps_reject(step, "invalid value: '%s' is %s, which is out of range for a double", name,
                   text);
    return value;
}

bool aps_bool(aps_step *step, const char *name)
{
    struct aps_span text = aps_span_of(aps_str(step, name));
    if (!aps_span_is_any_case(text, "true") && !aps_span_is_any_case(text, "false"))
        aps_reject(step, "invalid value: '%s' is \"%s\", which is neither true nor false", name,
                   text.start);
    return aps_span_is_any_case(text, "true");
}

size_t aps_list(aps_step *step, const char *name, const char *const **items)
{
    struct aps_strings list = aps_split_list(&step->arena, aps_span_of(aps_str(step, name)));
    aps_strings_add(&step->arena, &list, NULL);
    if (items)
        *items = list.items;
    return list.count - 1;
}
