/*
 * The project's files, as the editor has them if they are open, and else as the disk has. A feature
 * is parsed and bound to its handlers once, and again only when it or its suite has changed.
 */
#ifndef APS_LSP_WORKSPACE_H
#define APS_LSP_WORKSPACE_H

#include "lsp/place.h"
#include "lsp/runs.h"
#include "runtime/match/bind.h"

/* A handler that a step matches. The rows of an outline can give one step several. */
struct use {
    const struct aps_feature_step *step;
    const struct aps_definition *handler;
};

/* All of it lives in the document's arena. */
struct contents {
    const char *text; /* "" if there is no such file, or if it is unreadable */
    bool is_unreadable;
    struct text_lines lines;

    /* For a feature file only. */
    const struct aps_feature *feature;
    struct aps_diagnostics diagnostics; /* the parser's */
    const struct built_suite *suite;    /* NULL: none is built */
    APS_LIST(struct use) uses;
    APS_LIST(struct aps_binding) unbound; /* one for each undefined or ambiguous step */
};

struct document {
    const char *path, *uri;
    bool is_feature, is_open;
    bool needs_publishing; /* its diagnostics may have changed */
    struct stamp stamp;    /* of what was read from the disk */
    unsigned suites_version;
    struct aps_arena arena;
    struct contents contents;
};

struct workspace {
    struct aps_arena arena;
    const char *root;
    struct runs runs;
    struct aps_map by_path;
    APS_LIST(struct document *) documents;
};

/* Takes a canonical path. The contents are not to be used before workspace_update(). */
struct document *workspace_document(struct workspace *workspace, const char *path);

/* Brings the contents up to date, and returns them. */
const struct contents *workspace_update(struct workspace *workspace, struct document *document);

/* The editor's text now stands for the file; with NULL, the disk's does again. */
void workspace_edit(struct workspace *workspace, struct document *document, const char *text);

/* Adds the features of every built suite, and those under features/. */
void workspace_find_features(struct workspace *workspace);

void workspace_release(struct workspace *workspace);

#endif
