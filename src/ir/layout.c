#include "ir/layout.h"

#include <limits.h>
#include <string.h>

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
    if (heading->keyword)
        aps_json_string(json, "keyword", heading->keyword);
    if (heading->description.count)
        aps_json_strings(json, "description", heading->description);
    if (heading->tags_per_line.count > 1)
        write_numbers(json, "tagsPerLine", heading->tags_per_line);
}

static void write_background(struct aps_json *json, const struct aps_background_title *title)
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

void aps_layout_write_feature(struct aps_json *json, const struct aps_feature *feature)
{
    if (is_plain(&feature->heading) && !feature->language && !feature->background_title.name &&
        feature->comments.count == 0 && feature->blank_lines.count == 0)
        return;
    aps_json_open(json, "layout", '{');
    if (feature->language)
        aps_json_string(json, "language", feature->language);
    write_heading(json, &feature->heading);
    write_background(json, &feature->background_title);
    if (feature->comments.count)
        write_comments(json, feature->comments);
    if (feature->blank_lines.count)
        write_numbers(json, "blankLines", feature->blank_lines);
    aps_json_close(json, '}');
}

void aps_layout_write_rule(struct aps_json *json, const struct aps_rule *rule)
{
    if (is_plain(&rule->heading) && !rule->background_title.name)
        return;
    aps_json_open(json, "layout", '{');
    write_heading(json, &rule->heading);
    write_background(json, &rule->background_title);
    aps_json_close(json, '}');
}

void aps_layout_write_scenario(struct aps_json *json, const struct aps_scenario *scenario)
{
    if (is_plain(&scenario->heading))
        return;
    aps_json_open(json, "layout", '{');
    write_heading(json, &scenario->heading);
    aps_json_close(json, '}');
}

void aps_layout_write_step(struct aps_json *json, const struct aps_feature_step *step)
{
    if (!step->doc_string.in_backticks && !step->doc_string.precedes_table)
        return;
    aps_json_open(json, "layout", '{');
    if (step->doc_string.in_backticks)
        aps_json_bool(json, "backticks", true);
    if (step->doc_string.precedes_table)
        aps_json_bool(json, "docStringFirst", true);
    aps_json_close(json, '}');
}

static bool is_in_byte_order(struct aps_strings names)
{
    for (size_t i = 1; i < names.count; i++)
        if (strcmp(names.items[i - 1], names.items[i]) > 0)
            return false;
    return true;
}

void aps_layout_write_block(struct aps_json *json, const struct aps_example_block *block,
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

static int read_number(struct aps_node node)
{
    return (int)aps_node_natural(node, INT_MAX);
}

static struct aps_numbers read_numbers(struct aps_node array)
{
    struct aps_numbers numbers = {0};
    APS_EACH (item, aps_elements(&array))
        *APS_APPEND(array.document->arena, numbers) = read_number(item);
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

static struct aps_background_title read_background(const struct aps_node *layout)
{
    struct aps_node title = aps_optional(layout, "background");
    return (struct aps_background_title){
        .name = aps_node_string_or_null(aps_required(&title, "name")),
        .line = read_number(aps_optional(&title, "line")),
        .heading = read_heading(&title),
    };
}

void aps_layout_read_feature(const struct aps_node *object, struct aps_feature *feature)
{
    struct aps_node layout = aps_optional(object, "layout");
    feature->language = aps_node_string_or_null(aps_optional(&layout, "language"));
    feature->heading = read_heading(&layout);
    feature->background_title = read_background(&layout);
    feature->blank_lines = read_numbers(aps_optional(&layout, "blankLines"));

    struct aps_node comments = aps_optional(&layout, "comments");
    APS_EACH (item, aps_elements(&comments))
        *APS_APPEND(object->document->arena, feature->comments) = (struct aps_cell){
            .text = aps_node_string(aps_required(&item, "text")),
            .at.line = read_number(aps_required(&item, "line")),
        };
}

void aps_layout_read_rule(const struct aps_node *object, struct aps_rule *rule)
{
    struct aps_node layout = aps_optional(object, "layout");
    rule->heading = read_heading(&layout);
    rule->background_title = read_background(&layout);
}

void aps_layout_read_scenario(const struct aps_node *object, struct aps_scenario *scenario)
{
    struct aps_node layout = aps_optional(object, "layout");
    scenario->heading = read_heading(&layout);
}

void aps_layout_read_step(const struct aps_node *object, struct aps_feature_step *step)
{
    struct aps_node layout = aps_optional(object, "layout");
    step->doc_string.in_backticks = aps_node_bool(aps_optional(&layout, "backticks"));
    step->doc_string.precedes_table = aps_node_bool(aps_optional(&layout, "docStringFirst"));
}

void aps_layout_read_block(const struct aps_node *object, struct aps_example_block *block)
{
    struct aps_node layout = aps_optional(object, "layout");
    block->heading = read_heading(&layout);
    block->header = aps_node_strings(aps_optional(&layout, "header"));
}
