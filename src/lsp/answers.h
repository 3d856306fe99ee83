/* What the server says about a document. Each function writes one JSON value, or none for null. */
#ifndef APS_LSP_ANSWERS_H
#define APS_LSP_ANSWERS_H

#include "lsp/workspace.h"

struct question {
    struct aps_arena *arena; /* lasts until the answer is sent */
    struct aps_json *json;
    struct workspace *workspace;
    const struct document *document; /* up to date */
    int line, last_line;             /* of the cursor, or of the selection */
    bool takes_snippets;
};

/* problems.c: the list of diagnostics, as a member of the open object. */
void write_problems(const struct question *question);

/* navigation.c: from a step to its handlers, and from either to all the steps of those handlers. */
void answer_definition(const struct question *question);
void answer_references(const struct question *question);

/* writing.c */
void answer_completion(const struct question *question);
void answer_code_action(const struct question *question);

/* alignment.c */
void answer_formatting(const struct question *question);

#endif
