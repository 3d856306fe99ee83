#include "suggest/rows.h"

#include <string.h>

#include "base/utf8.h"
#include "ir/placeholder.h"
#include "mutate/finder.h"
#include "probe/exemptions.h"

enum { LONGEST_CELL = 400, MOST_VALUES = 256 };

/*
 * The ready-made steps exempt the whole of a command. Its arguments are the very inputs of a
 * command-line program, though, and can be varied as long as the program stays the same.
 */
static bool is_argument_of_command(const struct observed_use *use,
                                   const struct aps_execution *execution)
{
    if (!use->handler || !strstr(use->handler->text, "I run `"))
        return false;
    const char *text = aps_execution_step(execution, use->use->step)->text, *rest = text;
    for (struct aps_placeholder found;
         aps_next_placeholder(&rest, APS_FULL, execution->example, &found);) {
        const char *at = found.whole.start;
        while (at > text && !strchr(" `;|&(", at[-1]))
            at--;
        while (at > text && at[-1] == ' ')
            at--;
        if (aps_span_is(found.name, use->use->site.key) && (at == text || strchr("`;|&(", at[-1])))
            return false;
    }
    return true;
}

static enum column_use use_of_exempt(struct observed_uses uses,
                                     const struct aps_execution *execution)
{
    for (size_t i = 0; i < uses.count; i++)
        if (exempted_probes((struct observed_uses){&uses.items[i], 1}) == ALL_PROBES &&
            !is_argument_of_command(&uses.items[i], execution))
            return COLUMN_FIXED;
    return COLUMN_COMMAND;
}

static enum column_use use_of(struct column *column, struct observed_uses uses,
                              const struct mutation *cell)
{
    struct aps_execution execution =
        aps_execution_at(cell->feature, cell->site.scenario, cell->site.row);
    size_t then_step = step_naming(cell, true);
    for (size_t i = 0; i < uses.count; i++) {
        column->is_number |= uses.items[i].use->reading != APS_AS_TEXT;
        if (uses.items[i].is_in_then && then_step == APS_NO_STEP)
            then_step = uses.items[i].use->step;
    }
    if (then_step < column->then_step)
        column->then_step = then_step;
    if (exempted_probes(uses) == ALL_PROBES)
        return use_of_exempt(uses, &execution);
    if (is_used(uses, false) || step_naming(cell, false) != APS_NO_STEP)
        return COLUMN_INPUT;
    return then_step == APS_NO_STEP ? COLUMN_LABEL : COLUMN_THEN;
}

static void add_written_row(struct aps_arena *arena, struct outline *outline,
                            const struct observations *observations, size_t index)
{
    const struct aps_example *example =
        &outline->feature->scenarios.items[outline->scenario].examples.items[index];
    struct row *row = APS_NEW(arena, struct row, 1);
    *row = (struct row){outline, row, index,
                        .cells = APS_NEW(arena, const char *, example->columns.count)};
    *APS_APPEND(arena, outline->written) = row;
    for (size_t i = 0; i < example->columns.count; i++) {
        struct column *column = &outline->columns.items[i];
        const char *text = row->cells[i] = example->values[i].text;
        struct mutation cell = {
            .feature = outline->feature,
            .site = {APS_SITE_CELL, .scenario = outline->scenario, .row = index,
                     .key = column->name},
        };
        enum column_use use = use_of(column, uses_of(observations, &cell.site), &cell);
        if (use < column->use)
            column->use = use;
        if (column->values.count < MOST_VALUES && !aps_strings_have(column->values, text))
            aps_strings_add(arena, &column->values, text);
        if (strlen(text) > column->longest)
            column->longest = strlen(text);
    }
}

static struct outline *new_outline(struct aps_arena *arena, const struct aps_execution *execution,
                                   size_t subject)
{
    struct outline *outline = APS_NEW(arena, struct outline, 1);
    *outline = (struct outline){execution->feature, subject, .scenario = execution->scenario_index};
    for (size_t i = 0; i < execution->example->columns.count; i++)
        *APS_APPEND(arena, outline->columns) = (struct column){
            execution->example->columns.items[i].text, COLUMN_LABEL, .then_step = APS_NO_STEP};
    return outline;
}

void find_outlines(struct aps_arena *arena, const struct observed_feature *observed, size_t subject,
                   bool (*passed)(const void *context, size_t subject, size_t scenario, size_t row),
                   const void *context, struct outlines *outlines)
{
    struct observations observations = index_observations(arena, observed, NULL);
    struct aps_execution last = {0};
    for (struct aps_execution each = {.feature = observed->feature}; aps_next_execution(&each);) {
        if (!each.example->columns.count ||
            !passed(context, subject, each.scenario_index, each.example_index))
            continue;
        if (each.scenario != last.scenario || !last.example ||
            each.example->block != last.example->block)
            *APS_APPEND(arena, *outlines) = new_outline(arena, &each, subject);
        add_written_row(arena, outlines->items[outlines->count - 1], &observations,
                        each.example_index);
        last = each;
    }
}

bool may_vary(const struct column *column)
{
    return column->use != COLUMN_FIXED && column->use != COLUMN_LABEL && !column->is_learnt;
}

/* A cell loses the white space around it, but for line breaks, which are written as `\n`. */
bool fits_in_a_cell(const char *text)
{
    struct aps_span all = aps_span_of(text);
    if (all.length > LONGEST_CELL || aps_utf8_valid_length(all) != all.length)
        return false;
    for (const char *at = text; *at; at += aps_utf8_width(at)) {
        bool is_at_an_end = at == text || !at[aps_utf8_width(at)];
        bool is_control = (unsigned char)*at < ' ' || *at == '\x7f' || aps_utf8_is_c1_control(at);
        if (*at != '\n' && (is_control || (is_at_an_end && aps_utf8_is_space(at))))
            return false;
    }
    return true;
}

static size_t count_of(const char *text, char character)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == character;
    return count;
}

/* No new word of the shell's own, no path that leads elsewhere, and every quote still paired. */
static bool is_safe_in_a_command(const char *text, const char *before)
{
    if (strpbrk(text, "`$;&|<>\\\n~") || strstr(text, "..") ||
        count_of(text, '/') > count_of(before, '/') || *text == '/' || strstr(text, " /"))
        return false;
    for (const char *mark = "'\"*?[(){#"; *mark; mark++)
        if (count_of(text, *mark) != count_of(before, *mark))
            return false;
    return true;
}

bool may_hold(const struct column *column, const char *text, const char *before)
{
    enum { ROOM_TO_GROW = 24 };
    return fits_in_a_cell(text) && strlen(text) <= 2 * column->longest + ROOM_TO_GROW &&
           (column->use != COLUMN_COMMAND || is_safe_in_a_command(text, before));
}

struct row *row_like(struct aps_arena *arena, const struct row *model)
{
    size_t count = model->outline->columns.count;
    struct row *row = APS_NEW(arena, struct row, 1);
    *row = (struct row){model->outline, model->parent, model->example,
                        .cells = APS_NEW(arena, const char *, count)};
    for (size_t i = 0; i < count; i++)
        row->cells[i] = aps_copy_text(arena, model->cells[i]);
    return row;
}

const char *row_key(struct aps_arena *arena, const struct row *row)
{
    const struct outline *outline = row->outline;
    const char *key = aps_format(arena, "%zu", outline->number);
    for (size_t i = 0; i < outline->columns.count; i++)
        if (may_vary(&outline->columns.items[i]))
            key = aps_format(arena, "%s\t%s", key, row->cells[i]);
    return key;
}

bool indexes_have(struct indexes indexes, size_t index)
{
    for (size_t i = 0; i < indexes.count; i++)
        if (indexes.items[i] == index)
            return true;
    return false;
}
