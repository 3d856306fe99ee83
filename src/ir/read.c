#include "ir/ir.h"

#include <string.h>

#include "base/document.h"

/* The keys that the full dialect adds are unknown keys, and so ignored, in a portable IR. */
struct reader {
    struct aps_arena *arena, *rows;
    struct aps_feature *feature;
    bool full;
};

/* Tools written in Go write an empty list as null. */
static struct aps_node required_list(const struct aps_node *object, const char *key)
{
    aps_required(object, key);
    return aps_optional(object, key);
}

static struct aps_numbers read_numbers(struct aps_node array)
{
    struct aps_numbers numbers = {0};
    APS_EACH (item, array)
        *APS_APPEND(array.document->arena, numbers) = aps_node_int(item);
    return numbers;
}

static struct aps_heading read_heading(const struct aps_node *layout)
{
    return (struct aps_heading){
        .keyword = aps_node_string_or_null(aps_optional(layout, "keyword")),
        .description = aps_node_strings(aps_optional(layout, "description")),
        .tags_per_line = read_numbers(aps_optional(layout, "tagsPerLine")),
    };
}

static struct aps_background_title read_background_title(const struct aps_node *layout)
{
    struct aps_node title = aps_optional(layout, "background");
    return (struct aps_background_title){
        .name = aps_node_string_or_null(aps_required(&title, "name")),
        .line = aps_node_int(aps_optional(&title, "line")),
        .heading = read_heading(&title),
    };
}

static void read_feature_layout(const struct aps_node *object, struct aps_feature *feature)
{
    struct aps_node layout = aps_optional(object, "layout");
    feature->language = aps_node_string_or_null(aps_optional(&layout, "language"));
    feature->heading = read_heading(&layout);
    feature->background_title = read_background_title(&layout);
    feature->blank_lines = read_numbers(aps_optional(&layout, "blankLines"));

    APS_EACH (item, aps_optional(&layout, "comments"))
        *APS_APPEND(object->document->arena, feature->comments) = (struct aps_cell){
            .text = aps_node_string(aps_required(&item, "text")),
            .at.line = aps_node_int(aps_required(&item, "line")),
        };
}

static struct aps_position read_line(const struct aps_node *object)
{
    return (struct aps_position){aps_node_int(aps_optional(object, "line")), 0};
}

static struct aps_strings read_tags(const struct aps_node *object)
{
    return aps_node_strings(aps_optional(object, "tags"));
}

static struct aps_cells read_texts(struct aps_node array)
{
    struct aps_cells cells = {0};
    APS_EACH (item, array)
        APS_APPEND(array.document->arena, cells)->text = aps_node_string(item);
    return cells;
}

static enum aps_keyword read_keyword(struct aps_node node)
{
    const char *name = aps_node_string(node);
    for (enum aps_keyword keyword = 0; keyword < APS_KEYWORD_COUNT; keyword++)
        if (strcmp(name, aps_keyword_name(keyword)) == 0)
            return keyword;
    aps_node_fault(&node, "must be Given, When, Then or And");
    return APS_KEYWORD_AND;
}

struct aps_table aps_table_read(struct aps_node array)
{
    struct aps_table table = {0};
    APS_EACH (row, array) {
        struct aps_cells cells = read_texts(row);
        *APS_APPEND(array.document->arena, table) = cells;
        if (cells.count != table.items[0].count)
            aps_node_fault(&row, "must have as many cells as the first row");
    }
    return table;
}

static void read_step_additions(const struct aps_node *node, struct aps_feature_step *step)
{
    struct aps_node written = aps_optional(node, "writtenKeyword");
    if (written.value)
        step->written_keyword = aps_node_string(written);
    step->at = read_line(node);
    step->table = aps_table_read(aps_optional(node, "table"));
    step->doc_string.text = aps_node_string_or_null(aps_optional(node, "docString"));
    step->doc_string.is_blank_line = aps_node_bool(aps_optional(node, "blankLine"));
    step->doc_string.media_type = aps_node_string(aps_optional(node, "mediaType"));
    struct aps_node layout = aps_optional(node, "layout");
    step->doc_string.in_backticks = aps_node_bool(aps_optional(&layout, "backticks"));
    step->doc_string.precedes_table = aps_node_bool(aps_optional(&layout, "docStringFirst"));
}

static struct aps_steps read_steps(struct reader *reader, struct aps_node array)
{
    struct aps_steps steps = {0};
    APS_EACH (node, array) {
        struct aps_feature_step *step = APS_APPEND(reader->arena, steps);
        step->keyword = read_keyword(aps_required(&node, "keyword"));
        step->written_keyword = aps_format(reader->arena, "%s ", aps_keyword_name(step->keyword));
        step->text = aps_node_string(aps_required(&node, "text"));
        aps_node_strings(aps_optional(&node, "parameters")); /* checked only: the text decides */
        if (reader->full)
            read_step_additions(&node, step);
    }
    return steps;
}

static int by_key(const void *left, const void *right)
{
    return strcmp(((const struct aps_node *)left)->key, ((const struct aps_node *)right)->key);
}

static bool has_keys(struct aps_cells columns, const struct aps_node *members, size_t count)
{
    for (size_t i = 0; i < count && i < columns.count; i++)
        if (strcmp(columns.items[i].text, members[i].key) != 0)
            return false;
    return columns.count == count;
}

static struct aps_cells read_columns(struct reader *reader, const struct aps_node *members,
                                     size_t count)
{
    struct aps_cells columns = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && by_key(&members[i - 1], &members[i]) == 0)
            aps_node_fault(&members[i], "the key is repeated");
        APS_APPEND(reader->arena, columns)->text = aps_copy_text(reader->arena, members[i].key);
    }
    return columns;
}

static struct aps_example read_example(struct reader *reader, const struct aps_node *object,
                                       struct aps_cells previous_columns)
{
    struct aps_arena scratch = {0};
    APS_LIST(struct aps_node) members = {0};
    for (struct aps_node member = aps_members(object); member.value; aps_node_advance(&member))
        *APS_APPEND(&scratch, members) = member;
    aps_sort(members.items, members.count, sizeof *members.items, by_key);

    struct aps_example example = {
        .columns = has_keys(previous_columns, members.items, members.count)
                       ? previous_columns
                       : read_columns(reader, members.items, members.count),
        .values = APS_NEW(reader->rows, struct aps_cell, members.count),
    };
    for (size_t i = 0; i < members.count; i++)
        example.values[i].text = aps_node_string_in(reader->rows, members.items[i]);
    aps_arena_release(&scratch);
    return example;
}

static void read_blocks(struct reader *reader, struct aps_node array, struct aps_scenario *scenario)
{
    size_t rows = 0;
    APS_EACH (node, array) {
        struct aps_example_block *block = APS_APPEND(reader->arena, scenario->blocks);
        block->name = aps_node_string(aps_optional(&node, "name"));
        block->at = read_line(&node);
        block->tags = read_tags(&node);
        struct aps_node layout = aps_optional(&node, "layout");
        block->heading = read_heading(&layout);
        block->header = aps_node_strings(aps_optional(&layout, "header"));

        APS_EACH (line, required_list(&node, "rowLines")) {
            if (rows < scenario->examples.count) {
                scenario->examples.items[rows].line = aps_node_int(line);
                scenario->examples.items[rows].block = (unsigned)node.index;
            }
            rows++;
        }
    }
    if (scenario->blocks.count && rows != scenario->examples.count)
        aps_node_fault(&array, "must have one of its rowLines for each of the examples");
}

static size_t read_rule_number(struct reader *reader, struct aps_node node)
{
    size_t number = node.value ? (size_t)aps_node_int(node) + 1 : 0;
    if (number > reader->feature->rules.count)
        aps_node_fault(&node, "must be an index into $.rules");
    return number;
}

static struct aps_exemption read_exemption(const struct aps_node *node)
{
    struct aps_node probes = aps_required(node, "probes");
    struct aps_exemption exemption = {
        .column = aps_node_string_or_null(aps_optional(node, "column")),
        .text = aps_node_string_or_null(aps_optional(node, "text")),
        .probes = aps_node_strings(probes),
    };
    if (!exemption.column && !exemption.text)
        aps_node_fault(node, "must have a column or a text");
    if (exemption.probes.count == 0)
        aps_node_fault(&probes, "must name a probe, or \"all\"");
    APS_EACH (probe, probes)
        if (!aps_is_probe_name(aps_span_of(exemption.probes.items[probe.index])))
            aps_node_fault(&probe, "must be one of " APS_PROBE_NAMES);
    return exemption;
}

static struct aps_equivalence read_equivalence(struct reader *reader, const struct aps_node *node)
{
    struct aps_equivalence equivalence = {
        .columns = aps_node_strings(required_list(node, "columns")),
        .vacuous = aps_node_bool(aps_optional(node, "vacuous")),
        .reason = aps_node_string(aps_required(node, "reason")),
    };
    APS_EACH (item, aps_optional(node, "exemptions"))
        *APS_APPEND(reader->arena, equivalence.exemptions) = read_exemption(&item);
    return equivalence;
}

static void read_scenario_additions(struct reader *reader, const struct aps_node *node,
                                    struct aps_scenario *scenario)
{
    scenario->at = read_line(node);
    scenario->is_outline = aps_node_bool(aps_optional(node, "outline")) || scenario->examples.count;
    scenario->rule = read_rule_number(reader, aps_optional(node, "rule"));
    scenario->tags = read_tags(node);
    scenario->proves = read_texts(aps_optional(node, "proves"));
    read_blocks(reader, aps_optional(node, "exampleBlocks"), scenario);
    struct aps_node layout = aps_optional(node, "layout");
    scenario->heading = read_heading(&layout);

    APS_EACH (item, aps_optional(node, "equivalent"))
        *APS_APPEND(reader->arena, scenario->equivalences) = read_equivalence(reader, &item);
}

static void read_scenario(struct reader *reader, const struct aps_node *node)
{
    struct aps_scenario *scenario = APS_APPEND(reader->arena, reader->feature->scenarios);
    scenario->name = aps_node_string(aps_required(node, "name"));
    scenario->steps = read_steps(reader, required_list(node, "steps"));

    struct aps_node examples = required_list(node, "examples");
    struct aps_example example = {0};
    APS_EACH (row, examples) {
        example = read_example(reader, &row, example.columns);
        *APS_APPEND(reader->rows, scenario->examples) = example;
    }
    if (reader->full)
        read_scenario_additions(reader, node, scenario);
}

static void read_feature_additions(struct reader *reader, const struct aps_node *root)
{
    struct aps_feature *feature = reader->feature;
    struct aps_node rules = aps_optional(root, "rules");
    feature->dialect = APS_FULL;
    feature->source = aps_node_string_or_null(aps_optional(root, "source"));
    feature->at = read_line(root);
    feature->tags = read_tags(root);
    read_feature_layout(root, feature);
    APS_EACH (node, rules) {
        struct aps_rule *rule = APS_APPEND(reader->arena, feature->rules);
        rule->name = aps_node_string(aps_required(&node, "name"));
        rule->at = read_line(&node);
        rule->tags = read_tags(&node);
        rule->background = read_steps(reader, aps_optional(&node, "background"));
        struct aps_node layout = aps_optional(&node, "layout");
        rule->heading = read_heading(&layout);
        rule->background_title = read_background_title(&layout);
    }
}

static bool is_full_dialect(struct aps_node node)
{
    const char *name = aps_node_string(node);
    if (node.value && strcmp(name, "full") != 0 && strcmp(name, "portable") != 0)
        aps_node_fault(&node, "must be \"portable\" or \"full\"");
    return strcmp(name, "full") == 0;
}

static void read_feature(const struct aps_node *root, void *result)
{
    struct reader *reader = result;
    reader->feature->name = aps_node_string(aps_required(root, "name"));
    reader->full = is_full_dialect(aps_optional(root, "dialect"));
    if (reader->full)
        read_feature_additions(reader, root);
    reader->feature->background = read_steps(reader, aps_optional(root, "background"));

    APS_EACH (node, required_list(root, "scenarios"))
        read_scenario(reader, &node);
}

struct aps_feature *aps_ir_read_apart(struct aps_arena *arena, struct aps_arena *rows,
                                      const char *text, struct aps_diagnostics *diagnostics)
{
    struct reader reader = {arena, rows, .feature = APS_NEW(arena, struct aps_feature, 1)};
    bool is_valid = text && aps_document_read(arena, text, diagnostics, read_feature, &reader);
    return is_valid ? reader.feature : NULL;
}

struct aps_feature *aps_ir_read(struct aps_arena *arena, const char *text,
                                struct aps_diagnostics *diagnostics)
{
    return aps_ir_read_apart(arena, arena, text, diagnostics);
}
