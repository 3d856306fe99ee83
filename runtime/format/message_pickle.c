/* An execution as Cucumber's "pickle": its steps with their values filled in, and all its tags. */
#include <string.h>

#include "runtime/format/message.h"

struct pickling {
    struct aps_messages *messages;
    struct aps_json *json;
    const struct aps_pickle *pickle;
    const char *scenario_id;
    const char *row_id; /* NULL if the scenario has no rows */
    size_t steps;       /* written so far */
    const char *step_type;
};

static void write_filled_in(struct pickling *pickling, const char *key, const char *const *template)
{
    struct aps_arena *arena = &pickling->messages->scratch;
    aps_json_string(pickling->json, key,
                    aps_expand(arena, &pickling->pickle->execution, template).text);
}

static void write_node_ids(struct aps_json *json, const char *node_id, const char *row_id)
{
    aps_json_open(json, "astNodeIds", '[');
    aps_json_string(json, NULL, node_id);
    aps_json_any_string(json, NULL, row_id);
    aps_json_close(json, ']');
}

static void write_rows(struct pickling *pickling, struct aps_table table)
{
    struct aps_json *json = pickling->json;
    aps_json_open(json, "rows", '[');
    for (size_t row = 0; row < table.count; row++) {
        aps_json_open(json, NULL, '{');
        aps_json_open(json, "cells", '[');
        for (size_t column = 0; column < table.items[row].count; column++) {
            aps_json_open(json, NULL, '{');
            write_filled_in(pickling, "value", &table.items[row].items[column].text);
            aps_json_close(json, '}');
        }
        aps_json_close(json, ']');
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

/* The schema allows no row without a cell. */
static void write_argument(struct pickling *pickling, const struct aps_feature_step *step)
{
    struct aps_json *json = pickling->json;
    const struct aps_doc_string *doc = &step->doc_string;
    bool has_table = step->table.count && step->table.items[0].count;
    if (!has_table && !doc->text)
        return;
    aps_json_open(json, "argument", '{');
    if (has_table) {
        aps_json_open(json, "dataTable", '{');
        if (doc->text)
            aps_json_integer(json, "argumentIndex", doc->precedes_table ? 2 : 1);
        write_rows(pickling, step->table);
        aps_json_close(json, '}');
    }
    if (doc->text) {
        aps_json_open(json, "docString", '{');
        if (has_table)
            aps_json_integer(json, "argumentIndex", doc->precedes_table ? 1 : 2);
        if (*doc->media_type)
            write_filled_in(pickling, "mediaType", &doc->media_type);
        write_filled_in(pickling, "content", &doc->text);
        aps_json_close(json, '}');
    }
    aps_json_close(json, '}');
}

static void write_steps(struct pickling *pickling, const char *owner, struct aps_steps steps,
                        const char *row_id)
{
    struct aps_messages *messages = pickling->messages;
    struct aps_json *json = pickling->json;
    for (size_t i = 0; i < steps.count; i++) {
        const struct aps_feature_step *step = &steps.items[i];
        if (strcmp(aps_keyword_type(step), "Conjunction") != 0)
            pickling->step_type = aps_keyword_type(step);
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "id",
                        aps_part_id(messages, pickling->pickle->id, "step", pickling->steps++));
        write_filled_in(pickling, "text", &step->text);
        aps_json_string(json, "type", pickling->step_type);
        write_argument(pickling, step);
        write_node_ids(json, aps_part_id(messages, owner, "step", i), row_id);
        aps_json_close(json, '}');
    }
}

static void write_tags(struct pickling *pickling, const char *owner, struct aps_strings tags)
{
    struct aps_json *json = pickling->json;
    for (size_t i = 0; i < tags.count; i++) {
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "name", tags.items[i]);
        aps_json_string(json, "astNodeId", aps_part_id(pickling->messages, owner, "tag", i));
        aps_json_close(json, '}');
    }
}

static void write_steps_and_tags(struct pickling *pickling)
{
    struct aps_messages *messages = pickling->messages;
    const struct aps_execution *execution = &pickling->pickle->execution;
    const struct aps_scenario *scenario = execution->scenario;
    const struct aps_rule *rule = aps_execution_rule(execution);
    const char *feature_id = pickling->pickle->feature->id;
    const char *rule_id = aps_part_id(messages, feature_id, "rule", scenario->rule);

    aps_json_open(pickling->json, "steps", '[');
    write_steps(pickling, feature_id, execution->feature->background, NULL);
    write_steps(pickling, rule_id, rule->background, NULL);
    write_steps(pickling, pickling->scenario_id, scenario->steps, pickling->row_id);
    aps_json_close(pickling->json, ']');

    size_t block = execution->example->block;
    aps_json_open(pickling->json, "tags", '[');
    write_tags(pickling, feature_id, execution->feature->tags);
    write_tags(pickling, rule_id, rule->tags);
    write_tags(pickling, pickling->scenario_id, scenario->tags);
    if (block < scenario->blocks.count)
        write_tags(pickling, aps_part_id(messages, pickling->scenario_id, "block", block),
                   scenario->blocks.items[block].tags);
    aps_json_close(pickling->json, ']');
}

void aps_write_pickle(struct aps_messages *messages, const struct aps_pickle *pickle)
{
    const struct aps_execution *execution = &pickle->execution;
    struct aps_json *json = aps_open_envelope(messages, "pickle");
    struct pickling pickling = {
        .messages = messages,
        .json = json,
        .pickle = pickle,
        .scenario_id = aps_part_id(messages, pickle->feature->id, "s", execution->scenario_index),
        .step_type = "Unknown",
    };
    int line = execution->scenario->at.line;
    if (execution->scenario->examples.count) {
        pickling.row_id =
            aps_part_id(messages, pickling.scenario_id, "e", execution->example_index);
        line = execution->example->line;
    }
    aps_json_string(json, "id", pickle->id);
    aps_json_string(json, "uri", pickle->feature->uri);
    if (line)
        aps_write_location(json, line);
    write_filled_in(&pickling, "name", &execution->scenario->name);
    aps_json_string(json, "language", aps_feature_language(execution->feature));
    write_node_ids(json, pickling.scenario_id, pickling.row_id);
    write_steps_and_tags(&pickling);
    aps_close_envelope(messages);
}
