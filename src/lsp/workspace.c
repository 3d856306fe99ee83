#include "lsp/workspace.h"

#include <string.h>

#include "base/utf8.h"
#include "gherkin/gherkin.h"
#include "os/files.h"
#include "os/search.h"

#define FEATURE_SUFFIX ".feature"

struct document *workspace_document(struct workspace *workspace, const char *path)
{
    struct aps_arena *arena = &workspace->arena;
    struct document *document = aps_map_get(&workspace->by_path, aps_span_of(path));
    if (document)
        return document;
    const char *suffix = strrchr(path, '.');
    document = APS_NEW(arena, struct document, 1);
    document->path = aps_copy_text(arena, path);
    document->uri = uri_of_path(arena, path);
    document->is_feature = suffix && aps_span_is_any_case(aps_span_of(suffix), FEATURE_SUFFIX);
    aps_map_put(arena, &workspace->by_path, document->path, document);
    *APS_APPEND(arena, workspace->documents) = document;
    return document;
}

/* What is known of the step on one line. */
struct step_notes {
    APS_LIST(const struct aps_definition *) handlers;
    bool is_settled; /* no further execution can tell more */
};

static void note_use(struct document *document, struct aps_arena *scratch, struct step_notes *notes,
                     struct use use)
{
    for (size_t i = 0; i < notes->handlers.count; i++)
        if (notes->handlers.items[i] == use.handler)
            return;
    if (use.handler) {
        *APS_APPEND(scratch, notes->handlers) = use.handler;
        *APS_APPEND(&document->arena, document->contents.uses) = use;
    }
}

/* The lint reports a placeholder with no column, and meanwhile an exact handler can be found. */
static void bind_step(struct document *document, struct aps_arena *scratch,
                      struct step_notes *notes, const struct aps_execution *execution, size_t index)
{
    const struct aps_registry *registry = &document->contents.suite->registry;
    struct aps_arena passing = {0};
    struct aps_binding binding = aps_bind(&passing, registry, execution, index);
    const struct aps_feature_step *step = binding.step;
    const struct aps_definition *exact = aps_definition_named(registry->exact, step->text);
    const struct aps_definition *const found[] = {exact, binding.handler, binding.rivals[0],
                                                  binding.rivals[1]};
    for (size_t i = 0; i < APS_COUNT(found); i++)
        note_use(document, scratch, notes, (struct use){step, found[i]});

    notes->is_settled = exact || !strchr(step->text, '<');
    if (binding.problem && binding.tried_patterns) {
        *APS_APPEND(&document->arena, document->contents.unbound) = binding;
        aps_arena_adopt(&document->arena, &passing);
        notes->is_settled = true;
    }
    aps_arena_release(&passing);
}

static void bind_steps(struct document *document)
{
    const struct contents *contents = &document->contents;
    struct aps_arena scratch = {0};
    struct step_notes *by_line = APS_NEW(&scratch, struct step_notes, contents->lines.count + 1);
    for (struct aps_execution each = {.feature = contents->feature}; aps_next_execution(&each);) {
        const struct aps_feature_step *step;
        for (size_t i = 0; (step = aps_execution_step(&each, i)); i++)
            if (!by_line[step->at.line].is_settled)
                bind_step(document, &scratch, &by_line[step->at.line], &each, i);
    }
    aps_arena_release(&scratch);
}

static void take_text(struct workspace *workspace, struct document *document, const char *text)
{
    struct aps_arena earlier = document->arena, *arena = &document->arena;
    struct contents *contents = &document->contents;
    *arena = (struct aps_arena){0};
    *contents = (struct contents){.text = aps_copy_text(arena, text)};
    aps_arena_release(&earlier);
    contents->lines = split_lines(arena, contents->text);
    document->suites_version = workspace->runs.suites_version;
    if (!document->is_feature)
        return;

    contents->diagnostics = (struct aps_diagnostics){.path = document->path, .keeper = arena};
    contents->feature =
        gherkin_salvage(arena, contents->text, APS_FULL, APS_AS_ERROR, &contents->diagnostics);
    contents->suite = suite_for(&workspace->runs, document->path);
    if (contents->suite)
        bind_steps(document);
}

const struct contents *workspace_update(struct workspace *workspace, struct document *document)
{
    if (!document->is_open &&
        (renew_stamp(&document->stamp, document->path) || !document->contents.text)) {
        struct aps_arena scratch = {0};
        struct aps_diagnostics silent = {.path = document->path, .keeper = &scratch};
        const char *text = document->stamp.inode ? gherkin_read(&scratch, &silent) : "";
        take_text(workspace, document, text ? text : "");
        document->contents.is_unreadable = !text;
        aps_arena_release(&scratch);
    } else if (document->is_feature && document->suites_version != workspace->runs.suites_version) {
        take_text(workspace, document, document->contents.text);
    }
    return &document->contents;
}

void workspace_edit(struct workspace *workspace, struct document *document, const char *text)
{
    document->is_open = text != NULL;
    document->needs_publishing = true;
    if (!text)
        document->contents.text = NULL;
    else
        take_text(workspace, document, text + aps_byte_order_mark_length(aps_span_of(text)));
}

void workspace_find_features(struct workspace *workspace)
{
    for (size_t f = 0; f < workspace->runs.files.count; f++) {
        const struct built_suite *suite = workspace->runs.files.items[f].suite;
        for (size_t i = 0; suite && i < suite->features.count; i++)
            workspace_document(workspace, suite->features.items[i])->is_feature = true;
    }
    struct aps_arena arena = {0};
    struct aps_strings files = {0};
    const char *folder = canonical_path(&arena, workspace->root, "features");
    if (aps_exists(folder))
        aps_find_files(&arena, (struct aps_strings){&folder, 1}, FEATURE_SUFFIX, &files);
    for (size_t i = 0; i < files.count; i++)
        if (!aps_map_get(&workspace->by_path, aps_span_of(files.items[i])))
            workspace_document(workspace, canonical_path(&arena, "", files.items[i]));
    aps_arena_release(&arena);
}

void workspace_release(struct workspace *workspace)
{
    for (size_t i = 0; i < workspace->documents.count; i++)
        aps_arena_release(&workspace->documents.items[i]->arena);
    runs_release(&workspace->runs);
    aps_arena_release(&workspace->arena);
}
