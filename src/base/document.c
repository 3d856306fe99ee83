#include "base/document.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

bool aps_document_read(struct aps_arena *arena, const char *text,
                       struct aps_diagnostics *diagnostics,
                       void (*read)(const struct aps_node *root, void *result), void *result)
{
    cJSON *tree = aps_json_parse(text, diagnostics);
    if (!tree)
        return false;
    struct aps_document document = {.arena = arena, .diagnostics = diagnostics};
    read(&(struct aps_node){.document = &document, .value = tree}, result);
    cJSON_Delete(tree);
    return !document.faulty;
}

static const char *path_of(struct aps_arena *arena, const struct aps_node *node)
{
    if (!node->parent)
        return "$";
    const char *parent = path_of(arena, node->parent);
    return node->key ? aps_format(arena, "%s.%s", parent, node->key)
                     : aps_format(arena, "%s[%zu]", parent, node->index);
}

void aps_node_fault(const struct aps_node *node, const char *format, ...)
{
    struct aps_document *document = node->document;
    if (document->faulty)
        return;
    document->faulty = true;

    va_list arguments;
    va_start(arguments, format);
    aps_error(document->diagnostics, APS_NOWHERE, "%s: %s", path_of(document->arena, node),
              aps_vformat(document->arena, format, arguments));
    va_end(arguments);
}

static bool holds(const struct aps_node *node, cJSON_bool (*is_type)(const cJSON *),
                  const char *type)
{
    if (node->value && !is_type(node->value))
        aps_node_fault(node, "must be %s", type);
    return node->value && !node->document->faulty;
}

static struct aps_node first_child(const struct aps_node *parent, bool readable)
{
    const cJSON *child = readable ? parent->value->child : NULL;
    return (struct aps_node){parent->document, child, parent, child ? child->string : NULL, 0};
}

struct aps_node aps_elements(const struct aps_node *array)
{
    return first_child(array, holds(array, cJSON_IsArray, "an array"));
}

struct aps_node aps_members(const struct aps_node *object)
{
    return first_child(object, holds(object, cJSON_IsObject, "an object"));
}

void aps_node_advance(struct aps_node *item)
{
    item->value = item->document->faulty ? NULL : item->value->next;
    item->key = item->value ? item->value->string : NULL;
    item->index++;
}

static struct aps_node member(const struct aps_node *object, const char *key)
{
    struct aps_node found = {object->document, NULL, object, key, 0};
    for (struct aps_node candidate = aps_members(object); candidate.value;
         aps_node_advance(&candidate)) {
        if (!candidate.key || *candidate.key != *key || strcmp(candidate.key, key) != 0)
            continue;
        if (found.value)
            aps_node_fault(&found, "the key is repeated");
        found.value = candidate.value;
    }
    return found;
}

struct aps_node aps_required(const struct aps_node *object, const char *key)
{
    struct aps_node found = member(object, key);
    if (object->value && !found.value)
        aps_node_fault(&found, "is missing");
    return found;
}

struct aps_node aps_optional(const struct aps_node *object, const char *key)
{
    struct aps_node found = member(object, key);
    if (cJSON_IsNull(found.value))
        found.value = NULL;
    return found;
}

const char *aps_node_string_in(struct aps_arena *arena, struct aps_node node)
{
    bool is_string = holds(&node, cJSON_IsString, "a string");
    return is_string ? aps_copy_text(arena, node.value->valuestring) : "";
}

const char *aps_node_string(struct aps_node node)
{
    return aps_node_string_in(node.document->arena, node);
}

const char *aps_node_string_or_null(struct aps_node node)
{
    return node.value ? aps_node_string(node) : NULL;
}

struct aps_strings aps_node_strings(struct aps_node node)
{
    struct aps_strings strings = {0};
    APS_EACH (item, node)
        aps_strings_add(node.document->arena, &strings, aps_node_string(item));
    return strings;
}

int64_t aps_node_natural(struct aps_node node, int64_t most)
{
    if (!holds(&node, cJSON_IsNumber, "a number"))
        return 0;
    int64_t number = aps_json_natural(node.value);
    if (number >= 0 && number <= most && (double)number == node.value->valuedouble)
        return number;
    aps_node_fault(&node, "must be a whole number from 0 to %" PRId64, most);
    return 0;
}

int aps_node_int(struct aps_node node)
{
    return (int)aps_node_natural(node, INT_MAX);
}

bool aps_node_bool(struct aps_node node)
{
    return holds(&node, cJSON_IsBool, "true or false") && cJSON_IsTrue(node.value);
}
