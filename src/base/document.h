/*
 * Typed reading of a JSON document, which names the first fault by its path. After a fault, or on
 * a value that is absent, each function returns something harmless, so a reader needs no checks
 * until its end.
 */
#ifndef APS_BASE_DOCUMENT_H
#define APS_BASE_DOCUMENT_H

#include "base/json.h"

struct aps_document {
    struct aps_arena *arena; /* owns the strings that are read */
    struct aps_diagnostics *diagnostics;
    bool faulty;
};

/* A value, and the way to it. It must not outlive its parent. */
struct aps_node {
    struct aps_document *document;
    const cJSON *value; /* NULL: absent */
    const struct aps_node *parent;
    const char *key; /* NULL in an array */
    size_t index;
};

/* Parses UTF-8 text and hands its root to `read`. False after a fault in either. */
bool aps_document_read(struct aps_arena *arena, const char *text,
                       struct aps_diagnostics *diagnostics,
                       void (*read)(const struct aps_node *root, void *result), void *result);

void aps_node_fault(const struct aps_node *node, const char *format, ...) APS_PRINTF(2, 3);

/* An optional member counts as absent when it is null. */
struct aps_node aps_required(const struct aps_node *object, const char *key);
struct aps_node aps_optional(const struct aps_node *object, const char *key);

/* Runs `item` over the elements of an array. */
#define APS_EACH(item, array)                                                          \
    for (struct aps_node item##_array = (array), (item) = aps_elements(&item##_array); \
         (item).value; aps_node_advance(&(item)))

struct aps_node aps_elements(const struct aps_node *array);
struct aps_node aps_members(const struct aps_node *object);
void aps_node_advance(struct aps_node *item);

const char *aps_node_string(struct aps_node node);
const char *aps_node_string_in(struct aps_arena *arena, struct aps_node node);
const char *aps_node_string_or_null(struct aps_node node); /* NULL if it is absent */
struct aps_strings aps_node_strings(struct aps_node node);
int64_t aps_node_natural(struct aps_node node, int64_t most);
int aps_node_int(struct aps_node node); /* from 0 */
bool aps_node_bool(struct aps_node node);

#endif
