#include "runtime/match/catalog.h"

#include "base/json.h"

const char *aps_catalog_kind(enum aps_kind_ kind)
{
    static const char *const names[] = {[APS_STEP_] = "text",
                                        [APS_EXPR_] = "expression",
                                        [APS_REGEX_] = "regex",
                                        [APS_TYPE_] = "type"};
    return names[kind];
}

static void write_definitions(struct aps_json *json, struct aps_definitions definitions)
{
    for (size_t i = 0; i < definitions.count; i++) {
        const struct aps_definition *definition = &definitions.items[i];
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "kind", aps_catalog_kind(definition->kind));
        aps_json_string(json, "text", definition->text);
        if (definition->kind == APS_TYPE_)
            aps_json_string(json, "pattern", definition->detail);
        aps_json_string(json, "file", definition->file);
        aps_json_integer(json, "line", definition->line);
        aps_json_close(json, '}');
    }
}

void aps_catalog_write(FILE *out, const struct aps_registry *registry, const char *folder,
                       struct aps_strings sources)
{
    struct aps_json json = {.out = out, .one_line = true};
    aps_json_open(&json, NULL, '{');
    aps_json_string(&json, "folder", folder);
    aps_json_strings(&json, "features", sources);
    aps_json_open(&json, "definitions", '[');
    write_definitions(&json, registry->types);
    write_definitions(&json, registry->exact);
    write_definitions(&json, registry->patterns);
    aps_json_close(&json, ']');
    aps_json_close(&json, '}');
}
