#include "ir/ir.h"

#include "base/json.h"
#include "ir/layout.h"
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

static void write_line(struct aps_json *json, struct aps_position at)
{
    if (at.line)
        aps_json_integer(json, "line", at.line);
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
    write_line(json, step->at);
    if (step->table.count) {
        aps_json_open(json, "table", '[');
        for (size_t i = 0; i < step->table.count; i++)
            write_texts(json, NULL, step->table.items[i]);
        aps_json_close(json, ']');
    }
    if (step->doc_string.text)
        aps_json_string(json, "docString", step->doc_string.text);
    if (step->doc_string.is_blank_line)
        aps_json_bool(json, "blankLine", true);
    if (step->doc_string.text && *step->doc_string.media_type)
        aps_json_string(json, "mediaType", step->doc_string.media_type);
    aps_layout_write_step(json, step);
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
        write_line(json, scenario->blocks.items[i].at);
        write_tags(json, scenario->blocks.items[i].tags);
        size_t first_row = row;
        aps_json_open(json, "rowLines", '[');
        for (; row < scenario->examples.count && scenario->examples.items[row].block == i; row++)
            aps_json_integer(json, NULL, scenario->examples.items[row].line);
        aps_json_close(json, ']');
        aps_layout_write_block(json, &scenario->blocks.items[i], row > first_row);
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
        if (exemption->column)
            aps_json_string(json, "column", exemption->column);
        if (exemption->text)
            aps_json_string(json, "text", exemption->text);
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
        if (equivalence->vacuous)
            aps_json_bool(json, "vacuous", true);
        aps_json_string(json, "reason", equivalence->reason);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_scenario_additions(struct aps_json *json, const struct aps_scenario *scenario)
{
    write_line(json, scenario->at);
    if (scenario->is_outline)
        aps_json_bool(json, "outline", true);
    if (scenario->rule)
        aps_json_integer(json, "rule", (int64_t)scenario->rule - 1);
    write_tags(json, scenario->tags);
    if (scenario->proves.count)
        write_texts(json, "proves", scenario->proves);
    if (scenario->equivalences.count)
        write_equivalences(json, scenario);
    if (scenario->blocks.count)
        write_blocks(json, scenario);
    aps_layout_write_scenario(json, scenario);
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
        write_line(json, rule->at);
        write_tags(json, rule->tags);
        write_background(writer, rule->background);
        aps_layout_write_rule(json, rule);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_feature_additions(struct writer *writer)
{
    const struct aps_feature *feature = writer->feature;
    aps_json_string(&writer->json, "dialect", "full");
    if (feature->source)
        aps_json_string(&writer->json, "source", feature->source);
    write_line(&writer->json, feature->at);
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
        aps_layout_write_feature(&writer.json, feature);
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
