/* Pattern steps: compiled once, and matched against the whole of a step's resolved text. */
#ifndef APS_RUNTIME_MATCH_PATTERN_H
#define APS_RUNTIME_MATCH_PATTERN_H

#include "runtime/match/expression.h"

struct aps_pattern;

struct aps_arguments {
    struct aps_argument *items;
    size_t count;
};

struct aps_argument {
    const char *text;           /* NULL: its group took no part in the match */
    struct aps_span span;       /* as written in the step's text */
    struct aps_arguments inner; /* the groups inside its parameter type */
};

enum aps_match { APS_NO_MATCH, APS_MATCH, APS_MATCH_GAVE_UP };

/* These return NULL on a fault, and say in `*fault` what it is. */
struct aps_pattern *aps_compile_regex(struct aps_arena *arena, const char *regex,
                                      const char **fault);
struct aps_pattern *aps_compile_expression(struct aps_arena *arena, const char *expression,
                                           aps_type_finder *find_type, const void *types,
                                           const char **fault);

/* Takes NULL too. */
void aps_pattern_release(struct aps_pattern *pattern);

size_t aps_pattern_groups(const struct aps_pattern *pattern);
const char *aps_pattern_regex(const struct aps_pattern *pattern);

enum aps_match aps_pattern_match(struct aps_arena *arena, const struct aps_pattern *pattern,
                                 struct aps_span text, struct aps_arguments *arguments);

#endif
