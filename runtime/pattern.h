/* Pattern steps: compiled once, and matched against the whole of a step's resolved text. */
#ifndef APS_RUNTIME_PATTERN_H
#define APS_RUNTIME_PATTERN_H

#include "runtime/registry.h"

struct aps_argument {
    const char *text;     /* NULL: its group took no part in the match */
    struct aps_span span; /* as written in the step's text */
};

struct aps_arguments {
    struct aps_argument *items;
    size_t count;
};

enum aps_match { APS_NO_MATCH, APS_MATCH, APS_MATCH_GAVE_UP };

/* For an expression, a regex or a parameter type. NULL after reporting a fault on stderr. */
struct aps_pattern *aps_pattern_compile(struct aps_arena *arena,
                                        const struct aps_definition *definition,
                                        struct aps_definitions types);

enum aps_match aps_pattern_match(struct aps_arena *arena, const struct aps_pattern *pattern,
                                 struct aps_span text, struct aps_arguments *arguments);

#endif
