/*
 * Matching finds the one handler for a step. The registry sorts and checks all that the macros of
 * acceptance.h have registered. Binding replaces a step's placeholders (expand.c), and looks for a
 * handler with the step's exact text, or else for the one pattern that fits (pattern.c).
 */
#ifndef APS_RUNTIME_MATCH_REGISTRY_H
#define APS_RUNTIME_MATCH_REGISTRY_H

#include <acceptance.h>

#include "base/diagnostics.h"
#include "runtime/match/shortlist.h"

struct aps_definition {
    enum aps_kind_ kind;
    const char *text;   /* a step's text or pattern, a type's name, or a scenario's title */
    const char *detail; /* a type's pattern, or a scenario's Case */
    const char *tags;
    void (*body)(aps_step *);
    const char *file;
    int line;
    size_t id; /* from 1, in the order of registration */
    struct aps_pattern *pattern;
};

struct aps_definitions {
    struct aps_definition *items;
    size_t count;
};

/* Handlers and types are in order of their text, and the others in order of file and line. */
struct aps_registry {
    struct aps_definitions exact, patterns, types, scenarios;
    struct aps_definitions before_all, before, before_step, after_step, after, after_all;
    APS_LIST(const struct aps_definition *) by_id; /* definition `id` is at index `id - 1` */
    struct aps_shortlist shortlist;                /* of `patterns` */
    const char *first_fault;
};

/* Takes a list with the newest entry first. False after reporting faults on stderr. */
bool aps_registry_open(struct aps_registry *registry, struct aps_arena *arena,
                       const struct aps_entry_ *entries);
void aps_registry_close(struct aps_registry *registry);

/* These return NULL if there is none. */
const struct aps_definition *aps_definition_named(struct aps_definitions definitions,
                                                  const char *text);
const struct aps_definition *aps_definition_with_id(const struct aps_registry *registry, size_t id);

#endif
