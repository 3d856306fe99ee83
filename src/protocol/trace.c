#include "protocol/trace.h"

static void write_use(struct aps_json *json, const struct aps_use *use)
{
    aps_json_open(json, NULL, '{');
    aps_json_integer(json, "kind", use->kind);
    aps_site_write(json, "site", &use->site);
    aps_json_integer(json, "step", (int64_t)use->step);
    aps_json_string(json, "name", use->name);
    aps_json_any_integer(json, "reading", use->reading);
    if (*use->probes)
        aps_json_string(json, "probes", use->probes);
    aps_json_close(json, '}');
}

void aps_trace_write(struct aps_json *json, const struct aps_trace *trace)
{
    aps_json_open(json, NULL, '{');
    aps_json_integer(json, "scenario", (int64_t)trace->scenario);
    aps_json_integer(json, "row", (int64_t)trace->row);
    aps_json_open(json, "handlers", '[');
    for (size_t i = 0; i < trace->handlers.count; i++) {
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "text", trace->handlers.items[i].text);
        aps_json_string(json, "file", trace->handlers.items[i].file);
        aps_json_integer(json, "line", trace->handlers.items[i].line);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
    aps_json_open(json, "uses", '[');
    for (size_t i = 0; i < trace->uses.count; i++)
        write_use(json, &trace->uses.items[i]);
    aps_json_close(json, ']');
    aps_json_close(json, '}');
}

static size_t read_index(const struct aps_node *object, const char *key)
{
    return (size_t)aps_node_int(aps_required(object, key));
}

static struct aps_use read_use(const struct aps_node *object)
{
    struct aps_node site = aps_required(object, "site");
    return (struct aps_use){
        .kind = (enum aps_use_kind)aps_node_natural(aps_required(object, "kind"),
                                                    APS_USE_KIND_COUNT - 1),
        .site = aps_site_read(&site),
        .step = read_index(object, "step"),
        .name = aps_node_string(aps_required(object, "name")),
        .probes = aps_node_string(aps_optional(object, "probes")),
        .reading =
            (enum aps_reading)aps_node_natural(aps_optional(object, "reading"), APS_AS_DOUBLE),
    };
}

struct aps_trace aps_trace_read(const struct aps_node *object)
{
    struct aps_arena *arena = object->document->arena;
    struct aps_trace trace = {
        .scenario = read_index(object, "scenario"),
        .row = read_index(object, "row"),
    };
    APS_EACH (item, aps_required(object, "handlers"))
        *APS_APPEND(arena, trace.handlers) = (struct aps_handler_place){
            .text = aps_node_string(aps_required(&item, "text")),
            .file = aps_node_string(aps_required(&item, "file")),
            .line = (int)read_index(&item, "line"),
        };
    APS_EACH (item, aps_required(object, "uses"))
        *APS_APPEND(arena, trace.uses) = read_use(&item);
    return trace;
}
