#include "protocol/change.h"

bool aps_change_touches(const struct aps_change *change, const struct aps_execution *execution)
{
    return change->kind == APS_CHANGE_SOURCE || aps_site_touches(&change->site, execution);
}

static void write_table(struct aps_json *json, const char *key, const struct aps_table *table)
{
    aps_json_open(json, key, '[');
    for (size_t row = 0; row < table->count; row++) {
        aps_json_open(json, NULL, '[');
        for (size_t column = 0; column < table->items[row].count; column++)
            aps_json_string(json, NULL, table->items[row].items[column].text);
        aps_json_close(json, ']');
    }
    aps_json_close(json, ']');
}

void aps_change_write(struct aps_json *json, const struct aps_change *change)
{
    aps_json_open(json, NULL, '{');
    if (change->kind != APS_CHANGE_VALUE)
        aps_json_integer(json, "kind", change->kind);
    if (change->kind != APS_CHANGE_SOURCE)
        aps_site_write(json, "site", &change->site);
    if (change->kind == APS_CHANGE_VALUE && change->text)
        aps_json_string(json, "text", change->text);
    if (change->table)
        write_table(json, "table", change->table);
    if (change->then_only)
        aps_json_bool(json, "then_only", true);
    if (change->hidden_from.count) {
        aps_json_open(json, "hidden_from", '[');
        for (size_t i = 0; i < change->hidden_from.count; i++)
            aps_json_integer(json, NULL, (int64_t)change->hidden_from.items[i]);
        aps_json_close(json, ']');
    }
    if (change->original)
        aps_json_string(json, "original", change->original);
    aps_json_close(json, '}');
}

static const struct aps_table *read_table(const struct aps_node *array)
{
    struct aps_arena *arena = array->document->arena;
    struct aps_table *table = APS_NEW(arena, struct aps_table, 1);
    APS_EACH (row, aps_elements(array)) {
        struct aps_cells cells = {0};
        APS_EACH (cell, aps_elements(&row))
            APS_APPEND(arena, cells)->text = aps_node_string(cell);
        *APS_APPEND(arena, *table) = cells;
        if (cells.count != table->items[0].count)
            aps_node_fault(&row, "must have as many cells as the first row");
    }
    return table;
}

struct aps_change aps_change_read(const struct aps_node *object)
{
    struct aps_node text = aps_optional(object, "text"), table = aps_optional(object, "table");
    struct aps_node original = aps_optional(object, "original");
    struct aps_change change = {
        .kind =
            (enum aps_change_kind)aps_node_natural(aps_optional(object, "kind"), APS_CHANGE_SOURCE),
        .text = text.value ? aps_node_string(text) : NULL,
        .table = table.value ? read_table(&table) : NULL,
        .then_only = aps_node_bool(aps_optional(object, "then_only")),
        .original = original.value ? aps_node_string(original) : NULL,
    };
    if (change.kind != APS_CHANGE_SOURCE) {
        struct aps_node site = aps_required(object, "site");
        change.site = aps_site_read(&site);
    }
    struct aps_node hidden_from = aps_optional(object, "hidden_from");
    APS_EACH (step, aps_elements(&hidden_from))
        *APS_APPEND(object->document->arena, change.hidden_from) = (size_t)aps_node_int(step);
    return change;
}
