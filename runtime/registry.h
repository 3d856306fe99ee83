/* Everything that the macros of acceptance.h have registered. */
#ifndef APS_RUNTIME_REGISTRY_H
#define APS_RUNTIME_REGISTRY_H

#include <acceptance.h>

#include "base/diagnostics.h"

struct aps_definition {
    enum aps_kind_ kind;
    const char *text;   /* a step's text or pattern, a type's name, or a scenario's title */
    const char *detail; /* a type's pattern, or a scenario's Case */
    const char *tags;
    void (*body)(aps_step *);
    const char *file;
    int line;
    size_t arrival; /* tells apart the definitions that one line makes */
    struct aps_pattern *pattern;
};

struct aps_definitions {
    struct aps_definition *items;
    size_t count;
};

/* Handlers and types are in order of their text, and the others in order of file and line. */
struct aps_registry {
    struct aps_definitions exact, patterns, types, before, after, scenarios;
};

/* Sorts, checks and compiles the definitions. NULL after reporting a fault on stderr. */
const struct aps_registry *aps_registry_open(void);

const struct aps_definition *aps_definition_named(struct aps_definitions definitions,
                                                  const char *text);

/* Reports a fault at the definition's line of C. Returns false. */
bool aps_definition_fault(const struct aps_definition *definition, const char *format, ...)
    APS_PRINTF(2, 3);

#endif
