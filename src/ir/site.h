/* A place in a feature that can be addressed by a JSON path, to run it or to mutate it. */
#ifndef APS_IR_SITE_H
#define APS_IR_SITE_H

#include "base/document.h"
#include "ir/execution.h"

enum aps_site_kind {
    APS_SITE_SCENARIO,   /* $.scenarios[i] */
    APS_SITE_EXAMPLE,    /* $.scenarios[i].examples[row] */
    APS_SITE_CELL,       /* $.scenarios[i].examples[row].key */
    APS_SITE_ARGUMENT,   /* STEP.arguments[column] */
    APS_SITE_TABLE_CELL, /* STEP.table[row][column] */
    APS_SITE_DOC_STRING, /* STEP.docString */
    APS_SITE_TABLE,      /* STEP.table */
    APS_SITE_STEP,       /* STEP */
    APS_SITE_RULE,       /* $.rules[rule] */
};

/* What STEP stands for above. */
enum aps_section {
    APS_IN_SCENARIO,   /* $.scenarios[i].steps[step] */
    APS_IN_BACKGROUND, /* $.background[step] */
    APS_IN_RULE,       /* $.rules[rule].background[step] */
};

/* Members that its path has no use for are 0. */
struct aps_site {
    enum aps_site_kind kind;
    enum aps_section section;
    size_t scenario, rule, step, row, column;
    const char *key;
    size_t start, length; /* the bytes of an argument in its step's text; not part of the path */
};

const char *aps_site_path(struct aps_arena *arena, const struct aps_site *site);

/* `site->key` points into `path`. */
bool aps_site_parse(const char *path, struct aps_site *site);

/* The step of a site that is a step or lies in one; NULL if the feature has no such step. */
struct aps_feature_step *aps_site_step(const struct aps_feature *feature,
                                       const struct aps_site *site);

/* Where the feature keeps the text that holds the site, or NULL if it has no such text. */
const char **aps_site_text(const struct aps_feature *feature, const struct aps_site *site);

/* Takes an index as aps_execution_step() does. */
struct aps_site aps_site_of_step(const struct aps_execution *execution, size_t index);

/* Whether the execution runs the site. */
bool aps_site_touches(const struct aps_site *site, const struct aps_execution *execution);

/* As the worker protocol carries it. */
void aps_site_write(struct aps_json *json, const char *key, const struct aps_site *site);
struct aps_site aps_site_read(const struct aps_node *object);

#endif
