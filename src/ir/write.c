#include "ir/ir.h"

#include <string.h>

#include "base/json.h"
#include "ir/placeholder.h"

struct writer {
    struct aps_json json;
    const struct aps_feature *feature;
    bool full;
};

/* Column names are repeated in every row, so a small feature can ask for a huge IR. */
static bool has_room(const struct writer *writer)
{
    return writer->json.size <= (size_t)APS_IR_LIMIT_MIB << 20;
}

static void write_tags(struct aps_json *json, struct aps_strings tags)
{
    if (tags.count)
        aps_json_strings(json, "tags", tags);
}

static void write_texts(struct aps_json *json, const char *key, struct aps_cells cells)
{
    aps_json_open(json, key, '[');
    for (size_t i = 0; i < cells.count; i++)
        aps_json_string(json, NULL, cells.items[i].text);
    aps_json_close(json, ']');
}

void aps_table_write(struct aps_json *json, const char *key, struct aps_table table)
{
    aps_json_open(json, key, '[');
    for (size_t i = 0; i < table.count; i++)
        write_texts(json, NULL, table.items[i]);
    aps_json_close(json, ']');
}

/*
 * A `layout` says how its owner was written, so that a test program can show the feature without
 * parsing it. It is left out where it would say nothing, and repeats no value that may be mutated.
 */

static bool is_plain(const struct aps_heading *heading)
{
    return !heading->keyword && heading->description.count == 0 &&
           heading->tags_per_line.count <= 1;
}

static void write_numbers(struct aps_json *json, const char *key, struct aps_numbers numbers)
{
    aps_json_open(json, key, '[');
    for (size_t i = 0; i < numbers.count; i++)
        aps_json_integer(json, NULL, numbers.items[i]);
    aps_json_close(json, ']');
}

static void write_heading(struct aps_json *json, const struct aps_heading *heading)
{
    aps_json_any_string(json, "keyword", heading->keyword);
    if (heading->description.count)
        aps_json_strings(json, "description", heading->description);
    if (heading->tags_per_line.count > 1)
        write_numbers(json, "tagsPerLine", heading->tags_per_line);
}

static void write_background_title(struct aps_json *json, const struct aps_background_title *title)
{
    if (!title->name)
        return;
    aps_json_open(json, "background", '{');
    aps_json_string(json, "name", title->name);
    aps_json_integer(json, "line", title->line);
    write_heading(json, &title->heading);
    aps_json_close(json, '}');
}

static void write_comments(struct aps_json *json, struct aps_cells comments)
{
    aps_json_open(json, "comments", '[');
    for (size_t i = 0; i < comments.count; i++) {
        aps_json_open(json, NULL, '{');
        aps_json_integer(json, "line", comments.items[i].at.line);
        aps_json_string(json, "text", comments.items[i].text);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_feature_layout(struct aps_json *json, const struct aps_feature *feature)
{
    if (is_plain(&feature->heading) && !feature->language && !feature->background_title.name &&
        feature->comments.count == 0 && feature->blank_lines.count == 0)
        return;
    aps_json_open(json, "layout", '{');
    aps_json_any_string(json, "language", feature->language);
    write_heading(json, &feature->heading);
    write_background_title(json, &feature->background_title);
    if (feature->comments.count)
        write_comments(json, feature->comments);
    if (feature->blank_lines.count)
        write_numbers(json, "blankLines", feature->blank_lines);
    aps_json_close(json, '}');
}

/* Of a rule, with its background's title; or of a scenario, with none. */
static void write_title_layout(struct aps_json *json, const struct aps_heading *heading,
                               const struct aps_background_title *background)
{
    if (is_plain(heading) && !background->name)
        return;
    aps_json_open(json, "layout", '{');
    write_heading(json, heading);
    write_background_title(json, background);
    aps_json_close(json, '}');
}

static void write_step_layout(struct aps_json *json, const struct aps_feature_step *step)
{
    if (!step->doc_string.in_backticks && !step->doc_string.precedes_table)
        return;
    aps_json_open(json, "layout", '{');
    aps_json_flag(json, "backticks", step->doc_string.in_backticks);
    aps_json_flag(json, "docStringFirst", step->doc_string.precedes_table);
    aps_json_close(json, '}');
}

static bool is_in_byte_order(struct aps_strings names)
{
    for (size_t i = 1; i < names.count; i++)
        if (strcmp(names.items[i - 1], names.items[i]) > 0)
            return false;
    return true;
}

static void write_block_layout(struct aps_json *json, const struct aps_example_block *block,
                               bool has_rows)
{
    bool needs_header = block->header.count && (!has_rows || !is_in_byte_order(block->header));
    if (is_plain(&block->heading) && !needs_header)
        return;
    aps_json_open(json, "layout", '{');
    write_heading(json, &block->heading);
    if (needs_header)
        aps_json_strings(json, "header", block->header);
    aps_json_close(json, '}');
}

/* What is tested */

static void write_parameters(struct writer *writer, const char *text, const struct aps_example *row)
{
    struct aps_arena arena = {0};
    struct aps_placeholder found;
    aps_json_open(&writer->json, "parameters", '[');
    while (aps_next_placeholder(&text, writer->feature->dialect, row, &found))
        if (found.value || aps_is_portable_name(found.name))
            aps_json_string(&writer->json, NULL, aps_copy(&arena, found.name));
    aps_json_close(&writer->json, ']');
    aps_arena_release(&arena);
}

static void write_step_additions(struct aps_json *json, const struct aps_feature_step *step)
{
    aps_json_string(json, "writtenKeyword", step->written_keyword);
    aps_json_any_integer(json, "line", step->at.line);
    if (step->table.count)
        aps_table_write(json, "table", step->table);
    aps_json_any_string(json, "docString", step->doc_string.text);
    aps_json_flag(json, "blankLine", step->doc_string.is_blank_line);
    if (step->doc_string.text && *step->doc_string.media_type)
        aps_json_string(json, "mediaType", step->doc_string.media_type);
    write_step_layout(json, step);
}

static void write_steps(struct writer *writer, const char *key, struct aps_steps steps,
                        const struct aps_example *row)
{
    struct aps_json *json = &writer->json;
    aps_json_open(json, key, '[');
    for (size_t i = 0; i < steps.count && has_room(writer); i++) {
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "keyword", aps_keyword_name(steps.items[i].keyword));
        aps_json_string(json, "text", steps.items[i].text);
        write_parameters(writer, steps.items[i].text, row);
        if (writer->full)
            write_step_additions(json, &steps.items[i]);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_background(struct writer *writer, struct aps_steps steps)
{
    if (steps.count)
        write_steps(writer, "background", steps, &(struct aps_example){0});
}

static void write_examples(struct writer *writer, const struct aps_scenario *scenario)
{
    struct aps_json *json = &writer->json;
    aps_json_open(json, "examples", '[');
    for (size_t i = 0; i < scenario->examples.count && has_room(writer); i++) {
        const struct aps_example *row = &scenario->examples.items[i];
        aps_json_open(json, NULL, '{');
        for (size_t c = 0; c < row->columns.count; c++)
            aps_json_string(json, row->columns.items[c].text, row->values[c].text);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_blocks(struct aps_json *json, const struct aps_scenario *scenario)
{
    size_t row = 0;
    aps_json_open(json, "exampleBlocks", '[');
    for (size_t i = 0; i < scenario->blocks.count; i++) {
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "name", scenario->blocks.items[i].name);
        aps_json_any_integer(json, "line", scenario->blocks.items[i].at.line);
        write_tags(json, scenario->blocks.items[i].tags);
        size_t first_row = row;
        aps_json_open(json, "rowLines", '[');
        for (; row < scenario->examples.count && scenario->examples.items[row].block == i; row++)
            aps_json_integer(json, NULL, scenario->examples.items[row].line);
        aps_json_close(json, ']');
        write_block_layout(json, &scenario->blocks.items[i], row > first_row);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_exemptions(struct aps_json *json, const struct aps_equivalence *equivalence)
{
    aps_json_open(json, "exemptions", '[');
    for (size_t i = 0; i < equivalence->exemptions.count; i++) {
        const struct aps_exemption *exemption = &equivalence->exemptions.items[i];
        aps_json_open(json, NULL, '{');
        aps_json_any_string(json, "column", exemption->column);
        aps_json_any_string(json, "text", exemption->text);
        aps_json_strings(json, "probes", exemption->probes);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_equivalences(struct aps_json *json, const struct aps_scenario *scenario)
{
    aps_json_open(json, "equivalent", '[');
    for (size_t i = 0; i < scenario->equivalences.count; i++) {
        const struct aps_equivalence *equivalence = &scenario->equivalences.items[i];
        aps_json_open(json, NULL, '{');
        aps_json_strings(json, "columns", equivalence->columns);
        if (equivalence->exemptions.count)
            write_exemptions(json, equivalence);
        aps_json_flag(json, "vacuous", equivalence->vacuous);
        aps_json_string(json, "reason", equivalence->reason);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_scenario_additions(struct aps_json *json, const struct aps_scenario *scenario)
{
    aps_json_any_integer(json, "line", scenario->at.line);
    aps_json_flag(json, "outline", scenario->is_outline);
    if (scenario->rule)
        aps_json_integer(json, "rule", (int64_t)scenario->rule - 1);
    write_tags(json, scenario->tags);
    if (scenario->proves.count)
        write_texts(json, "proves", scenario->proves);
    if (scenario->equivalences.count)
        write_equivalences(json, scenario);
    if (scenario->blocks.count)
        write_blocks(json, scenario);
    write_title_layout(json, &scenario->heading, &(struct aps_background_title){0});
}

static void write_scenario(struct writer *writer, size_t index)
{
    struct aps_execution first = aps_execution_at(writer->feature, index, 0);
    aps_json_open(&writer->json, NULL, '{');
    aps_json_string(&writer->json, "name", first.scenario->name);
    write_steps(writer, "steps", first.scenario->steps, first.example);
    write_examples(writer, first.scenario);
    if (writer->full)
        write_scenario_additions(&writer->json, first.scenario);
    aps_json_close(&writer->json, '}');
}

static void write_rules(struct writer *writer)
{
    struct aps_json *json = &writer->json;
    aps_json_open(json, "rules", '[');
    for (size_t i = 0; i < writer->feature->rules.count; i++) {
        const struct aps_rule *rule = &writer->feature->rules.items[i];
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "name", rule->name);
        aps_json_any_integer(json, "line", rule->at.line);
        write_tags(json, rule->tags);
        write_background(writer, rule->background);
        write_title_layout(json, &rule->heading, &rule->background_title);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_feature_additions(struct writer *writer)
{
    const struct aps_feature *feature = writer->feature;
    aps_json_string(&writer->json, "dialect", "full");
    aps_json_any_string(&writer->json, "source", feature->source);
    aps_json_any_integer(&writer->json, "line", feature->at.line);
    write_tags(&writer->json, feature->tags);
    if (feature->rules.count)
        write_rules(writer);
}

bool aps_ir_write(const struct aps_feature *feature, FILE *out, struct aps_diagnostics *diagnostics)
{
    struct writer writer = {{.out = out}, feature, feature->dialect == APS_FULL};
    aps_json_open(&writer.json, NULL, '{');
    aps_json_string(&writer.json, "name", feature->name);
    if (writer.full)
        write_feature_additions(&writer);
    write_background(&writer, feature->background);
    aps_json_open(&writer.json, "scenarios", '[');
    for (size_t i = 0; i < feature->scenarios.count && has_room(&writer); i++)
        write_scenario(&writer, i);
    aps_json_close(&writer.json, ']');
    if (writer.full)
        write_feature_layout(&writer.json, feature);
    aps_json_close(&writer.json, '}');

    return has_room(&writer) ||
           aps_error(diagnostics, APS_NOWHERE, "the IR would be over the limit of %d MiB",
                     APS_IR_LIMIT_MIB);
}

const char *aps_ir_text(struct aps_arena *arena, const struct aps_feature *feature,
                        struct aps_diagnostics *diagnostics)
{
    struct aps_builder builder;
    if (aps_ir_write(feature, aps_builder_open(&builder), diagnostics))
        return aps_builder_close(&builder, arena);
    aps_builder_discard(&builder);
    return NULL;
}
