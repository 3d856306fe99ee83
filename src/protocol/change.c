#include "protocol/change.h"

#include "ir/ir.h"

bool aps_change_touches(const struct aps_change *change, const struct aps_execution *execution)
{
    return change->kind == APS_CHANGE_SOURCE || aps_site_touches(&change->site, execution);
}

void aps_change_write(struct aps_json *json, const struct aps_change *change)
{
    aps_json_open(json, NULL, '{');
    aps_json_any_integer(json, "kind", change->kind);
    if (change->kind != APS_CHANGE_SOURCE)
        aps_site_write(json, "site", &change->site);
    if (change->kind == APS_CHANGE_VALUE && change->text)
        aps_json_string(json, "text", change->text);
    if (change->table)
        aps_table_write(json, "table", *change->table);
    aps_json_flag(json, "then_only", change->then_only);
    if (change->hidden_from.count) {
        aps_json_open(json, "hidden_from", '[');
        for (size_t i = 0; i < change->hidden_from.count; i++)
            aps_json_integer(json, NULL, (int64_t)change->hidden_from.items[i]);
        aps_json_close(json, ']');
    }
    aps_json_any_string(json, "original", change->original);
    aps_json_close(json, '}');
}

struct aps_change aps_change_read(const struct aps_node *object)
{
    struct aps_node table = aps_optional(object, "table");
    struct aps_change change = {
        .kind =
            (enum aps_change_kind)aps_node_natural(aps_optional(object, "kind"), APS_CHANGE_SOURCE),
        .text = aps_node_string_or_null(aps_optional(object, "text")),
        .then_only = aps_node_bool(aps_optional(object, "then_only")),
        .original = aps_node_string_or_null(aps_optional(object, "original")),
    };
    if (table.value) {
        struct aps_table *rows = APS_NEW(object->document->arena, struct aps_table, 1);
        *rows = aps_table_read(table);
        change.table = rows;
    }
    if (change.kind != APS_CHANGE_SOURCE) {
        struct aps_node site = aps_required(object, "site");
        change.site = aps_site_read(&site);
    }
    APS_EACH (step, aps_optional(object, "hidden_from"))
        *APS_APPEND(object->document->arena, change.hidden_from) = (size_t)aps_node_int(step);
    return change;
}
