/* Cucumber Expressions, translated to PCRE2 patterns. */
#ifndef APS_RUNTIME_MATCH_EXPRESSION_H
#define APS_RUNTIME_MATCH_EXPRESSION_H

#include "base/text.h"

struct aps_parameter_type {
    const char *pattern;
    size_t groups; /* capture groups inside the pattern */
    bool quoted;   /* the pattern's one group is the argument, in which quotes are escaped */
};

struct aps_parameter {
    size_t group;
    bool quoted;
    size_t inner_groups; /* those of its type, which follow its own */
};

struct aps_translation {
    const char *pattern;
    APS_LIST(struct aps_parameter) parameters;
    const char *fault; /* NULL if the expression is valid */
    const char *fault_at;
};

/* Finds a type that the user defined. */
typedef bool aps_type_finder(const void *types, const char *name, struct aps_parameter_type *type);

bool aps_builtin_type(const char *name, struct aps_parameter_type *type);

/* Takes valid UTF-8. `find_type` may be NULL. */
struct aps_translation aps_translate_expression(struct aps_arena *arena, const char *expression,
                                                aps_type_finder *find_type, const void *types);

#endif
