/* A place in a feature that can be addressed by a JSON path, to run it or to mutate it. */
#ifndef APS_IR_SITE_H
#define APS_IR_SITE_H

#include "ir/feature.h"

enum aps_site_kind {
    APS_SITE_SCENARIO,   /* $.scenarios[i] */
    APS_SITE_EXAMPLE,    /* $.scenarios[i].examples[row] */
    APS_SITE_CELL,       /* $.scenarios[i].examples[row].key */
    APS_SITE_ARGUMENT,   /* $.scenarios[i].steps[step].arguments[column] */
    APS_SITE_TABLE_CELL, /* $.scenarios[i].steps[step].table[row][column] */
    APS_SITE_DOC_STRING, /* $.scenarios[i].steps[step].docString */
};

struct aps_site {
    enum aps_site_kind kind;
    size_t scenario, step, row, column;
    const char *key;
    size_t start, length; /* the bytes of an argument in its step's text; not part of the path */
};

const char *aps_site_path(struct aps_arena *arena, const struct aps_site *site);

/* `site->key` points into `path`. */
bool aps_site_parse(const char *path, struct aps_site *site);

/* Where the feature keeps the text that holds the site, or NULL if it has no such text. */
const char **aps_site_text(const struct aps_feature *feature, const struct aps_site *site);

#endif
