/*
 * `equivalent:` lines, which say that a change to some values is not meant to fail the scenario.
 *
 *   equivalent = item ("," item)* "--" reason
 *   item       = column ("=" text)? probes? | text probes? | "(vacuous)"
 *   probes     = "(" probe ("," probe)* ")"
 *
 * A column's name may hold any of this punctuation, as "price (EUR)" does. So a line is read only
 * once its scenario is complete, and a name is recognised by comparing it with the columns there.
 */
#include <string.h>

#include "gherkin/parser.h"

struct reader {
    struct parser *parser;
    const struct aps_scenario *scenario;
    struct aps_strings columns; /* of its examples and its data tables */
    struct aps_equivalence *line;
    struct aps_span rest; /* starts with no white space */
};

#define REFUSE(reader, ...) \
    aps_error((reader)->parser->diagnostics, (reader)->line->at, "'equivalent:' " __VA_ARGS__)

static void skip(struct reader *reader, size_t length)
{
    reader->rest = aps_trim_left(aps_span_after(reader->rest, length));
}

static bool take(struct reader *reader, const char *word)
{
    bool found = aps_span_starts(reader->rest, word);
    if (found)
        skip(reader, strlen(word));
    return found;
}

static bool ends_item(struct aps_span rest)
{
    return rest.length == 0 || aps_span_starts(rest, ",") || aps_span_starts(rest, "--");
}

static bool continues_item(struct aps_span rest)
{
    return aps_span_starts(rest, "(") || aps_span_starts(rest, "=");
}

static const char *longest_column(const struct reader *reader, bool (*may_follow)(struct aps_span))
{
    const char *longest = NULL;
    for (size_t i = 0; i < reader->columns.count; i++) {
        const char *name = reader->columns.items[i];
        if (aps_span_starts(reader->rest, name) && (!longest || strlen(name) > strlen(longest)) &&
            may_follow(aps_trim_left(aps_span_after(reader->rest, strlen(name)))))
            longest = name;
    }
    return longest;
}

/* text = '"' (character | '\"' | '\\' | '\n')* '"' */
static bool parse_text(struct reader *reader, const char **text)
{
    if (!aps_span_starts(reader->rest, "\""))
        return REFUSE(reader, "needs a value in double quotes after '='");
    char *end = aps_copy(reader->parser->arena, reader->rest);
    const char *at = reader->rest.start + 1;
    for (*text = end; *at && *at != '"'; at++, end++) {
        bool escaped = at[0] == '\\' && at[1] && strchr("\"\\n", at[1]);
        at += escaped;
        *end = *at;
        if (escaped && *at == 'n')
            *end = '\n';
    }
    *end = '\0';
    if (!*at)
        return REFUSE(reader, "has a '\"' that is never closed");
    skip(reader, (size_t)(at + 1 - reader->rest.start));
    return true;
}

static bool parse_probes(struct reader *reader, struct aps_strings *probes)
{
    struct aps_span list = aps_span_of("all");
    if (take(reader, "(")) {
        list = (struct aps_span){reader->rest.start, strcspn(reader->rest.start, ")")};
        skip(reader, list.length);
        if (!take(reader, ")"))
            return REFUSE(reader, "has a '(' that is never closed");
    }
    for (struct aps_span name; aps_span_cut(&list, ',', &name);) {
        name = aps_trim(name);
        if (!aps_is_probe_name(name))
            return REFUSE(reader, "names the probe '%.*s'; use " APS_PROBE_NAMES,
                          APS_SPAN_ARGS(name));
        aps_strings_add(reader->parser->arena, probes, aps_copy(reader->parser->arena, name));
    }
    return true;
}

static bool are_one_word(char left, char right)
{
    return (aps_is_letter(left) && aps_is_letter(right)) ||
           (aps_is_digit(left) && aps_is_digit(right));
}

/* Only a handler's pattern knows the arguments, but none starts or ends inside a word or number. */
static bool may_be_argument(const char *step_text, const char *text)
{
    size_t length = strlen(text);
    if (length == 0)
        return strstr(step_text, "\"\"") || strstr(step_text, "''");
    for (const char *at = step_text; (at = strstr(at, text)); at++)
        if ((at == step_text || !are_one_word(at[-1], at[0])) &&
            !are_one_word(at[length - 1], at[length]))
            return true;
    return false;
}

static bool is_named(const struct aps_exemption *item, struct aps_cell column, struct aps_cell cell)
{
    return (!item->column || strcmp(item->column, column.text) == 0) &&
           strcmp(item->text, cell.text) == 0;
}

static bool step_has_value(const struct aps_feature_step *step, const struct aps_exemption *item)
{
    const struct aps_cells *rows = step->table.items;
    for (size_t r = 0; r < step->table.count; r++)
        for (size_t c = 0; c < rows[r].count; c++)
            if (is_named(item, rows[0].items[c], rows[r].items[c]))
                return true;
    if (item->column)
        return false;
    return may_be_argument(step->text, item->text) ||
           (step->doc_string.text && strcmp(step->doc_string.text, item->text) == 0);
}

static bool has_value(const struct aps_scenario *scenario, const struct aps_exemption *item)
{
    for (size_t r = 0; r < scenario->examples.count; r++) {
        const struct aps_example *row = &scenario->examples.items[r];
        for (size_t c = 0; c < row->columns.count; c++)
            if (is_named(item, row->columns.items[c], row->values[c]))
                return true;
    }
    for (size_t i = 0; i < scenario->steps.count; i++)
        if (step_has_value(&scenario->steps.items[i], item))
            return true;
    return false;
}

static bool refuse_shape(struct reader *reader)
{
    return REFUSE(reader, "needs columns and a reason, as in 'equivalent: seed -- any will do'");
}

static bool refuse_unknown_column(struct reader *reader)
{
    const char *start = reader->rest.start, *end = start + strcspn(start, ",(=");
    const char *dashes = strstr(start, " -- ");
    if (!dashes)
        dashes = strstr(start, "--");
    if (dashes && dashes < end)
        end = dashes;
    if (end == start && *start == '(')
        return REFUSE(reader, "needs a column or a \"value\" before its probes");
    if (end == start)
        return refuse_shape(reader);
    return REFUSE(reader, "names '%.*s', which is no column of this scenario",
                  APS_SPAN_ARGS(aps_trim(aps_span_between(start, end))));
}

static bool parse_exemption(struct reader *reader)
{
    struct aps_exemption item = {.column = longest_column(reader, continues_item)};
    if (item.column)
        skip(reader, strlen(item.column));
    else if (!aps_span_starts(reader->rest, "\""))
        return refuse_unknown_column(reader);

    if ((!item.column || take(reader, "=")) && !parse_text(reader, &item.text))
        return false;
    if (item.text && !has_value(reader->scenario, &item)) {
        if (item.column)
            return REFUSE(reader, "names \"%s\", which is not in the column '%s'", item.text,
                          item.column);
        return REFUSE(reader, "names \"%s\", which is no value of this scenario", item.text);
    }
    if (!parse_probes(reader, &item.probes))
        return false;
    *APS_APPEND(reader->parser->arena, reader->line->exemptions) = item;
    return true;
}

static bool parse_item(struct reader *reader)
{
    const char *column = longest_column(reader, ends_item);
    if (column) {
        skip(reader, strlen(column));
        aps_strings_add(reader->parser->arena, &reader->line->columns, column);
        return true;
    }
    if (!take(reader, "(vacuous)"))
        return parse_exemption(reader);
    reader->line->vacuous = true;
    return true;
}

static bool parse_line(struct reader *reader)
{
    reader->rest = aps_span_of(reader->line->written);
    do {
        if (!parse_item(reader))
            return false;
    } while (take(reader, ","));

    if (!ends_item(reader->rest))
        return REFUSE(reader, "needs ',' or '--' before '%.*s'", APS_SPAN_ARGS(reader->rest));
    if (!take(reader, "--") || reader->rest.length == 0)
        return refuse_shape(reader);
    reader->line->reason = reader->rest.start;
    return true;
}

static void add_columns(struct reader *reader, struct aps_cells header)
{
    for (size_t i = 0; i < header.count; i++)
        aps_strings_add(reader->parser->arena, &reader->columns, header.items[i].text);
}

void parse_equivalences(struct parser *parser, struct aps_scenario *scenario)
{
    if (scenario->equivalences.count == 0)
        return;
    struct reader reader = {.parser = parser, .scenario = scenario};
    for (size_t i = 0; i < scenario->blocks.count; i++)
        add_columns(&reader, scenario->blocks.items[i].columns);
    for (size_t i = 0; i < scenario->steps.count; i++)
        if (scenario->steps.items[i].table.count)
            add_columns(&reader, scenario->steps.items[i].table.items[0]);

    for (size_t i = 0; i < scenario->equivalences.count; i++) {
        reader.line = &scenario->equivalences.items[i];
        parse_line(&reader);
    }
}
