#include "runtime/registry.h"

#include <string.h>

#include "ir/tags.h"
#include "runtime/pattern.h"

/* Filled before main(), and kept until the program ends. */
static struct aps_arena arena;
static struct aps_registry registry;

void aps_define_(enum aps_kind_ kind, const char *text, const char *detail, const char *tags,
                 void (*body)(aps_step *), const char *file, int line)
{
    static struct aps_definitions *const lists[] = {
        [APS_STEP_] = &registry.exact,         [APS_EXPR_] = &registry.patterns,
        [APS_REGEX_] = &registry.patterns,     [APS_TYPE_] = &registry.types,
        [APS_BEFORE_] = &registry.before,      [APS_AFTER_] = &registry.after,
        [APS_SCENARIO_] = &registry.scenarios,
    };
    struct aps_definition definition = {
        .kind = kind,
        .text = text,
        .detail = detail ? detail : "",
        .tags = tags ? tags : "",
        .body = body,
        .file = file,
        .line = line,
        .arrival = lists[kind]->count,
    };
    *APS_APPEND(&arena, *lists[kind]) = definition;
}

bool aps_definition_fault(const struct aps_definition *definition, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = aps_vformat(&arena, format, arguments);
    va_end(arguments);
    return aps_error(&(struct aps_diagnostics){.path = definition->file},
                     (struct aps_position){definition->line, 0}, "%s", cause);
}

/* The order of registration depends on the linker, so it decides nothing but ties. */
static int by_place(const void *left, const void *right)
{
    const struct aps_definition *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    if (order || a->line != b->line)
        return order ? order : a->line - b->line;
    return aps_compare_sizes(a->arrival, b->arrival);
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

static bool sort_unique(struct aps_definitions list)
{
    bool ok = true;
    aps_sort(list.items, list.count, sizeof *list.items, by_text_then_place);
    for (size_t i = 1; i < list.count; i++) {
        const struct aps_definition *first = &list.items[i - 1], *second = &list.items[i];
        if (by_text(first, second) == 0)
            ok = aps_definition_fault(second, "\"%s\" is defined twice: here and at %s:%d",
                                      second->text, first->file, first->line);
    }
    return ok;
}

static bool note_if_bare(const void *subject, const char *tag)
{
    if (*tag != '@')
        **(bool *const *)subject = true;
    return false;
}

/* No execution has a tag without an '@', so such a hook would be skipped in silence. */
static const char *hook_tags_fault(const char *expression)
{
    bool has_bare_tag = false, *note = &has_bare_tag;
    const char *fault = aps_tags_fault(expression);
    if (!fault)
        aps_tags_match(expression, note_if_bare, &note);
    return has_bare_tag ? "a tag starts with '@'" : fault;
}

static bool sort_hooks(struct aps_definitions hooks)
{
    bool ok = true;
    aps_sort(hooks.items, hooks.count, sizeof *hooks.items, by_place);
    for (size_t i = 0; i < hooks.count; i++) {
        const char *fault = hook_tags_fault(hooks.items[i].tags);
        if (fault)
            ok = aps_definition_fault(&hooks.items[i], "bad tag expression \"%s\": %s",
                                      hooks.items[i].tags, fault);
    }
    return ok;
}

static bool compile_all(struct aps_definitions list)
{
    bool ok = true;
    for (size_t i = 0; i < list.count; i++) {
        list.items[i].pattern = aps_pattern_compile(&arena, &list.items[i], registry.types);
        ok = ok && list.items[i].pattern;
    }
    return ok;
}

const struct aps_registry *aps_registry_open(void)
{
    aps_sort(registry.scenarios.items, registry.scenarios.count, sizeof *registry.scenarios.items,
             by_place);
    bool ok = sort_unique(registry.exact);
    ok = sort_unique(registry.patterns) && ok;
    ok = sort_unique(registry.types) && ok;
    ok = sort_hooks(registry.before) && ok;
    ok = sort_hooks(registry.after) && ok;
    ok = compile_all(registry.types) && compile_all(registry.patterns) && ok;
    return ok ? &registry : NULL;
}
