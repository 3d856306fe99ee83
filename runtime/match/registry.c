#include "runtime/match/registry.h"

#include <string.h>

#include "ir/tags.h"
#include "runtime/match/pattern.h"

struct opening {
    struct aps_registry *registry;
    struct aps_arena *arena;
};

APS_PRINTF(3, 4)
static void report_fault(struct opening *opening, const struct aps_definition *definition,
                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = aps_vformat(opening->arena, format, arguments);
    va_end(arguments);
    aps_error(&(struct aps_diagnostics){.path = definition->file},
              (struct aps_position){definition->line, 0}, "%s", cause);
    if (!opening->registry->first_fault)
        opening->registry->first_fault =
            aps_format(opening->arena, "%s:%d: %s", definition->file, definition->line, cause);
}

static struct aps_definitions *list_for(struct aps_registry *registry, enum aps_kind_ kind)
{
    struct aps_definitions *const lists[] = {
        [APS_STEP_] = &registry->exact,
        [APS_EXPR_] = &registry->patterns,
        [APS_REGEX_] = &registry->patterns,
        [APS_TYPE_] = &registry->types,
        [APS_SCENARIO_] = &registry->scenarios,
        [APS_BEFORE_ALL_] = &registry->before_all,
        [APS_BEFORE_] = &registry->before,
        [APS_BEFORE_STEP_] = &registry->before_step,
        [APS_AFTER_STEP_] = &registry->after_step,
        [APS_AFTER_] = &registry->after,
        [APS_AFTER_ALL_] = &registry->after_all,
    };
    return lists[kind];
}

static void collect(struct opening *opening, const struct aps_entry_ *entries)
{
    struct aps_registry *registry = opening->registry;
    for (const struct aps_entry_ *entry = entries; entry; entry = entry->next)
        APS_APPEND(opening->arena, registry->by_id);

    size_t id = registry->by_id.count;
    for (const struct aps_entry_ *entry = entries; entry; entry = entry->next) {
        struct aps_definitions *list = list_for(registry, entry->kind);
        *APS_APPEND(opening->arena, *list) = (struct aps_definition){
            .kind = entry->kind,
            .text = entry->text,
            .detail = entry->detail ? entry->detail : "",
            .tags = entry->tags ? entry->tags : "",
            .body = entry->body,
            .file = entry->file,
            .line = entry->line,
            .id = id--,
        };
    }
}

/* The order of registration depends on the linker, so it decides nothing but ties. */
static int by_place(const void *left, const void *right)
{
    const struct aps_definition *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    if (order || a->line != b->line)
        return order ? order : a->line - b->line;
    return aps_compare_sizes(a->id, b->id);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(((const struct aps_definition *)left)->text,
                  ((const struct aps_definition *)right)->text);
}

static int by_text_then_place(const void *left, const void *right)
{
    int order = by_text(left, right);
    return order ? order : by_place(left, right);
}

const struct aps_definition *aps_definition_named(struct aps_definitions definitions,
                                                  const char *text)
{
    return aps_search(&(struct aps_definition){.text = text}, definitions.items, definitions.count,
                      sizeof *definitions.items, by_text);
}

const struct aps_definition *aps_definition_with_id(const struct aps_registry *registry, size_t id)
{
    return id > 0 && id <= registry->by_id.count ? registry->by_id.items[id - 1] : NULL;
}

static void sort(struct opening *opening, struct aps_definitions list,
                 int (*compare)(const void *, const void *))
{
    aps_sort(list.items, list.count, sizeof *list.items, compare);
    for (size_t i = 0; i < list.count; i++)
        opening->registry->by_id.items[list.items[i].id - 1] = &list.items[i];
}

static void sort_unique(struct opening *opening, struct aps_definitions list)
{
    sort(opening, list, by_text_then_place);
    for (size_t i = 1; i < list.count; i++) {
        const struct aps_definition *first = &list.items[i - 1], *second = &list.items[i];
        if (by_text(first, second) == 0)
            report_fault(opening, second, "\"%s\" is defined twice: here and at %s:%d",
                         second->text, first->file, first->line);
    }
}

static void sort_hooks(struct opening *opening, struct aps_definitions hooks)
{
    sort(opening, hooks, by_place);
    for (size_t i = 0; i < hooks.count; i++) {
        const char *fault = aps_tags_fault(hooks.items[i].tags);
        if (!fault)
            fault = aps_tags_missing_at(opening->arena, hooks.items[i].tags);
        if (fault)
            report_fault(opening, &hooks.items[i], "bad tag expression \"%s\": %s",
                         hooks.items[i].tags, fault);
    }
}

static bool find_type(const void *types, const char *name, struct aps_parameter_type *type)
{
    const struct aps_definition *found =
        aps_definition_named(*(const struct aps_definitions *)types, name);
    if (found)
        *type =
            (struct aps_parameter_type){found->detail, aps_pattern_groups(found->pattern), false};
    return found;
}

static struct aps_pattern *compile(struct opening *opening, const struct aps_definition *definition,
                                   const char **fault)
{
    struct aps_arena *arena = opening->arena;
    struct aps_parameter_type builtin;
    if (definition->kind == APS_EXPR_)
        return aps_compile_expression(arena, definition->text, find_type, &opening->registry->types,
                                      fault);
    if (definition->kind == APS_REGEX_)
        return aps_compile_regex(arena, definition->text, fault);

    if (aps_builtin_type(definition->text, &builtin))
        *fault = aps_format(arena, "{%s} is a built-in parameter type", definition->text);
    else if (strpbrk(definition->text, "(){}/\\"))
        *fault = "a parameter type's name cannot hold ( ) { } / or \\";
    return *fault ? NULL : aps_compile_regex(arena, definition->detail, fault);
}

static bool compile_all(struct opening *opening, struct aps_definitions list)
{
    bool ok = true;
    for (size_t i = 0; i < list.count; i++) {
        const char *fault = NULL;
        list.items[i].pattern = compile(opening, &list.items[i], &fault);
        if (fault)
            report_fault(opening, &list.items[i], "%s", fault);
        ok = ok && !fault;
    }
    return ok;
}

bool aps_registry_open(struct aps_registry *registry, struct aps_arena *arena,
                       const struct aps_entry_ *entries)
{
    struct opening opening = {registry, arena};
    *registry = (struct aps_registry){0};
    collect(&opening, entries);

    sort(&opening, registry->scenarios, by_place);
    sort_unique(&opening, registry->exact);
    sort_unique(&opening, registry->patterns);
    sort_unique(&opening, registry->types);
    const struct aps_definitions hooks[] = {registry->before_all,  registry->before,
                                            registry->before_step, registry->after_step,
                                            registry->after,       registry->after_all};
    for (size_t i = 0; i < APS_COUNT(hooks); i++)
        sort_hooks(&opening, hooks[i]);
    if (compile_all(&opening, registry->types))
        compile_all(&opening, registry->patterns);
    for (size_t i = 0; !registry->first_fault && i < registry->patterns.count; i++)
        aps_shortlist_add(arena, &registry->shortlist,
                          aps_pattern_regex(registry->patterns.items[i].pattern));
    return !registry->first_fault;
}

void aps_registry_close(struct aps_registry *registry)
{
    for (size_t i = 0; i < registry->by_id.count; i++)
        aps_pattern_release(registry->by_id.items[i]->pattern);
}
