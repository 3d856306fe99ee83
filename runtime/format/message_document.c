/* A feature as Cucumber's syntax tree, and as the text that the tree's lines refer to. */
#include "runtime/format/message.h"
#include "runtime/format/message_source.h"

struct document {
    struct aps_messages *messages;
    struct aps_json json;
    struct aps_source source;
};

struct title {
    const char *id;
    const char *usual_keyword, *name;
    int line;
    const struct aps_heading *heading;
    const struct aps_strings *tags; /* NULL for a background, which can have none */
};

static const char *joined(struct document *document, const char *const *texts, size_t count,
                          const char *separator)
{
    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? separator : "", texts[i]);
    return aps_builder_close(&text, &document->messages->scratch);
}

/* Where the tags on that line end, given where they start. The last line takes the rest. */
static size_t end_of_tag_line(const struct title *title, size_t line, size_t first)
{
    struct aps_numbers per_line = title->heading->tags_per_line;
    if (line + 1 >= per_line.count || first + (size_t)per_line.items[line] > title->tags->count)
        return title->tags->count;
    return first + (size_t)per_line.items[line];
}

static void write_tags(struct document *document, const struct title *title)
{
    struct aps_json *json = &document->json;
    const char **tags = title->tags->items;
    size_t lines = title->heading->tags_per_line.count;
    aps_source_approach(&document->source, title->line, lines ? lines : title->tags->count > 0);
    aps_json_open(json, "tags", '[');
    for (size_t tag_line = 0, tag = 0; tag < title->tags->count; tag_line++) {
        size_t end = end_of_tag_line(title, tag_line, tag);
        int line =
            aps_source_line(&document->source, "%s", joined(document, tags + tag, end - tag, " "));
        for (; tag < end; tag++) {
            aps_json_open(json, NULL, '{');
            aps_write_location(json, line);
            aps_json_string(json, "name", tags[tag]);
            aps_json_string(json, "id", aps_part_id(document->messages, title->id, "tag", tag));
            aps_json_close(json, '}');
        }
    }
    aps_json_close(json, ']');
}

static void write_title(struct document *document, struct title title)
{
    struct aps_json *json = &document->json;
    const char *keyword = title.heading->keyword ? title.heading->keyword : title.usual_keyword;
    struct aps_strings description = title.heading->description;
    if (title.tags)
        write_tags(document, &title);
    aps_source_approach(&document->source, title.line, 0);
    aps_write_location(json, aps_source_line(&document->source, "%s:%s%s", keyword,
                                             *title.name ? " " : "", title.name));
    aps_json_string(json, "keyword", keyword);
    aps_json_string(json, "name", title.name);
    aps_json_string(json, "description",
                    joined(document, description.items, description.count, "\n"));
    aps_source_description(&document->source, description);
}

static void open_node(struct document *document, const char *key, const char *id)
{
    aps_json_open(&document->json, key, '{');
    aps_json_string(&document->json, "id", id);
    document->source.depth++;
}

static void close_node(struct document *document)
{
    document->source.depth--;
    aps_json_close(&document->json, '}');
}

static int write_row(struct document *document, const char *key, const char *id,
                     struct aps_cells cells)
{
    struct aps_json *json = &document->json;
    open_node(document, key, id);
    int line = aps_source_row(&document->source, cells);
    aps_write_location(json, line);
    aps_json_open(json, "cells", '[');
    for (size_t i = 0; i < cells.count; i++) {
        aps_json_open(json, NULL, '{');
        aps_write_location(json, line);
        aps_json_string(json, "value", cells.items[i].text);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
    close_node(document);
    return line;
}

static void write_data_table(struct document *document, const char *step_id, struct aps_table table)
{
    struct aps_json *json = &document->json;
    int first_line = 0;
    aps_json_open(json, "dataTable", '{');
    aps_json_open(json, "rows", '[');
    for (size_t i = 0; i < table.count; i++) {
        const char *id = aps_part_id(document->messages, step_id, "row", i);
        int line = write_row(document, NULL, id, table.items[i]);
        if (i == 0)
            first_line = line;
    }
    aps_json_close(json, ']');
    aps_write_location(json, first_line);
    aps_json_close(json, '}');
}

static void write_doc_string(struct document *document, const struct aps_doc_string *doc)
{
    struct aps_json *json = &document->json;
    aps_json_open(json, "docString", '{');
    document->source.depth++;
    aps_write_location(json, aps_source_doc_string(&document->source, doc));
    document->source.depth--;
    if (*doc->media_type)
        aps_json_string(json, "mediaType", doc->media_type);
    aps_json_string(json, "content", doc->text);
    aps_json_string(json, "delimiter", aps_doc_string_fence(doc));
    aps_json_close(json, '}');
}

static void write_step(struct document *document, const char *id,
                       const struct aps_feature_step *step)
{
    struct aps_json *json = &document->json;
    const struct aps_doc_string *doc = &step->doc_string;
    open_node(document, NULL, id);
    aps_source_approach(&document->source, step->at.line, 0);
    aps_write_location(
        json, aps_source_line(&document->source, "%s%s", step->written_keyword, step->text));
    aps_json_string(json, "keyword", step->written_keyword);
    aps_json_string(json, "keywordType", aps_keyword_type(step));
    aps_json_string(json, "text", step->text);
    if (doc->text && doc->precedes_table)
        write_doc_string(document, doc);
    if (step->table.count)
        write_data_table(document, id, step->table);
    if (doc->text && !doc->precedes_table)
        write_doc_string(document, doc);
    close_node(document);
}

static void write_steps(struct document *document, const char *owner, struct aps_steps steps)
{
    aps_json_open(&document->json, "steps", '[');
    for (size_t i = 0; i < steps.count; i++)
        write_step(document, aps_part_id(document->messages, owner, "step", i), &steps.items[i]);
    aps_json_close(&document->json, ']');
}

static void write_background(struct document *document, const char *owner,
                             const struct aps_background_title *title, struct aps_steps steps)
{
    if (!title->name && steps.count == 0)
        return;
    aps_json_open(&document->json, NULL, '{');
    open_node(document, "background", aps_part_id(document->messages, owner, "background", 0));
    if (!title->line && steps.count)
        aps_source_approach(&document->source, steps.items[0].at.line, 1);
    write_title(document, (struct title){.usual_keyword = "Background",
                                         .name = title->name ? title->name : "",
                                         .line = title->line,
                                         .heading = &title->heading});
    write_steps(document, owner, steps);
    close_node(document);
    aps_json_close(&document->json, '}');
}

static struct aps_cells header_of(struct document *document, const struct aps_example_block *block,
                                  const struct aps_example *first_row)
{
    if (first_row && block->header.count == 0)
        return first_row->columns;
    struct aps_cells header = {0};
    for (size_t i = 0; i < block->header.count; i++)
        APS_APPEND(&document->messages->scratch, header)->text = block->header.items[i];
    return header;
}

static void write_example(struct document *document, const char *id, struct aps_cells header,
                          const struct aps_example *example)
{
    struct aps_cells cells = {0};
    for (size_t i = 0; i < header.count; i++) {
        const struct aps_cell *value =
            aps_example_value(example, aps_span_of(header.items[i].text));
        APS_APPEND(&document->messages->scratch, cells)->text = value ? value->text : "";
    }
    aps_source_approach(&document->source, example->line, 0);
    write_row(document, NULL, id, cells);
}

/* One `Examples:` section, with the scenario's rows from `first` up to `end`. */
struct section {
    const struct aps_example_block *block;
    size_t index, first, end;
};

static void write_section(struct document *document, const char *scenario_id,
                          const struct aps_scenario *scenario, struct section section)
{
    struct aps_messages *messages = document->messages;
    const struct aps_example_block *block = section.block;
    const struct aps_example *rows = scenario->examples.items;
    const char *id = aps_part_id(messages, scenario_id, "block", section.index);
    bool has_rows = section.first < section.end;
    struct aps_cells header = header_of(document, block, has_rows ? &rows[section.first] : NULL);

    open_node(document, NULL, id);
    write_title(document, (struct title){id, "Examples", block->name, block->at.line,
                                         &block->heading, &block->tags});
    if (has_rows)
        aps_source_approach(&document->source, rows[section.first].line, 1);
    if (has_rows || header.count)
        write_row(document, "tableHeader", aps_part_id(messages, id, "row", 0), header);
    aps_json_open(&document->json, "tableBody", '[');
    for (size_t i = section.first; i < section.end; i++)
        write_example(document, aps_part_id(messages, scenario_id, "e", i), header, &rows[i]);
    aps_json_close(&document->json, ']');
    close_node(document);
}

/* A portable IR has no sections, so there one starts wherever the columns change. */
static void write_examples(struct document *document, const char *id,
                           const struct aps_scenario *scenario)
{
    static const struct aps_example_block unnamed = {.name = ""};
    const struct aps_example *rows = scenario->examples.items;
    size_t count = scenario->examples.count, end = 0;
    aps_json_open(&document->json, "examples", '[');
    for (size_t i = 0; i < scenario->blocks.count; i++) {
        size_t first = end;
        while (end < count && rows[end].block == i)
            end++;
        write_section(document, id, scenario,
                      (struct section){&scenario->blocks.items[i], i, first, end});
    }
    while (end < count) {
        size_t first = end;
        while (end < count && rows[end].columns.items == rows[first].columns.items)
            end++;
        write_section(document, id, scenario, (struct section){&unnamed, first, first, end});
    }
    aps_json_close(&document->json, ']');
}

static void write_scenarios(struct document *document, const struct aps_message_feature *feature,
                            size_t rule)
{
    for (size_t i = 0; i < feature->shown->scenarios.count; i++) {
        const struct aps_scenario *scenario = &feature->shown->scenarios.items[i];
        if (scenario->rule != rule)
            continue;
        const char *id = aps_part_id(document->messages, feature->id, "s", i);
        bool is_outline = scenario->is_outline || scenario->examples.count;
        aps_json_open(&document->json, NULL, '{');
        open_node(document, "scenario", id);
        write_title(document,
                    (struct title){id, is_outline ? "Scenario Outline" : "Scenario", scenario->name,
                                   scenario->at.line, &scenario->heading, &scenario->tags});
        write_steps(document, id, scenario->steps);
        write_examples(document, id, scenario);
        close_node(document);
        aps_json_close(&document->json, '}');
    }
}

static void write_rule(struct document *document, const struct aps_message_feature *feature,
                       size_t number)
{
    const struct aps_rule *rule = &feature->shown->rules.items[number - 1];
    const char *id = aps_part_id(document->messages, feature->id, "rule", number);
    aps_json_open(&document->json, NULL, '{');
    open_node(document, "rule", id);
    write_title(document,
                (struct title){id, "Rule", rule->name, rule->at.line, &rule->heading, &rule->tags});
    aps_json_open(&document->json, "children", '[');
    write_background(document, id, &rule->background_title, rule->background);
    write_scenarios(document, feature, number);
    aps_json_close(&document->json, ']');
    close_node(document);
    aps_json_close(&document->json, '}');
}

const char *aps_feature_language(const struct aps_feature *feature)
{
    return feature->language ? feature->language : "en";
}

static void write_feature(struct document *document, const struct aps_message_feature *feature)
{
    const struct aps_feature *shown = feature->shown;
    struct aps_json *json = &document->json;
    if (shown->language)
        aps_source_line(&document->source, "# language: %s", shown->language);
    aps_json_open(json, "feature", '{');
    aps_json_string(json, "language", aps_feature_language(shown));
    write_title(document, (struct title){feature->id, "Feature", shown->name, shown->at.line,
                                         &shown->heading, &shown->tags});
    aps_json_open(json, "children", '[');
    write_background(document, feature->id, &shown->background_title, shown->background);
    write_scenarios(document, feature, 0);
    for (size_t number = 1; number <= shown->rules.count; number++)
        write_rule(document, feature, number);
    aps_json_close(json, ']');
    aps_json_close(json, '}');
    aps_source_catch_up(&document->source);
}

static void write_comments(struct aps_json *json, struct aps_cells comments)
{
    aps_json_open(json, "comments", '[');
    for (size_t i = 0; i < comments.count; i++) {
        aps_json_open(json, NULL, '{');
        aps_write_location(json, comments.items[i].at.line);
        aps_json_string(json, "text", comments.items[i].text);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

/* The two envelopes are made together, and the tree waits because the text must come first. */
void aps_write_document(struct aps_messages *messages, const struct aps_message_feature *feature)
{
    struct aps_builder tree, text;
    struct document document = {
        .messages = messages,
        .json = {.out = aps_builder_open(&tree), .one_line = true},
        .source = {.feature = feature->shown, .out = aps_builder_open(&text)},
    };
    aps_json_open(&document.json, NULL, '{');
    aps_json_open(&document.json, "gherkinDocument", '{');
    aps_json_string(&document.json, "uri", feature->uri);
    write_feature(&document, feature);
    write_comments(&document.json, feature->shown->comments);
    aps_json_close(&document.json, '}');
    aps_json_close(&document.json, '}');

    struct aps_json *json = aps_open_envelope(messages, "source");
    aps_json_string(json, "uri", feature->uri);
    aps_json_string(json, "data", aps_builder_close(&text, &messages->scratch));
    aps_json_string(json, "mediaType", "text/x.cucumber.gherkin+plain");
    aps_close_envelope(messages);
    fputs(aps_builder_close(&tree, &messages->scratch), messages->printer->out);
}
