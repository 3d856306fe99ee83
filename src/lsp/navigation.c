#include <string.h>

#include "lsp/answers.h"

/* A handler that several suites hold is the same one in all of them. */
struct handler {
    const char *path, *text;
    int line; /* when it was built */
};

struct handlers {
    struct handler *items;
    size_t count;
};

static struct handler identify(const struct built_suite *suite,
                               const struct aps_definition *definition)
{
    return (struct handler){handler_path(suite, definition), definition->text, definition->line};
}

static const char *as_literal(struct aps_arena *arena, const char *text)
{
    char *literal = APS_NEW(arena, char, 2 * strlen(text) + sizeof "\"\""), *end = literal;
    for (*end++ = '"'; *text; *end++ = *text++)
        if (*text == '"' || *text == '\\')
            *end++ = '\\';
    *end = '"';
    return literal;
}

static bool line_holds(struct text_lines lines, int number, const char *literal)
{
    if (number != clamp_line(lines, number))
        return false;
    struct aps_span rest = line_numbered(lines, number);
    for (; rest.length; rest = aps_span_after(rest, 1))
        if (*rest.start == '"' && aps_span_starts(rest, literal))
            return true;
    return false;
}

/* Its file may have been edited since the build, so this is the nearest line that has its text. */
static int present_line(struct aps_arena *arena, struct text_lines lines, struct handler handler)
{
    const char *literal = as_literal(arena, handler.text);
    int built = clamp_line(lines, handler.line);
    for (int distance = 0; (size_t)distance < lines.count; distance++) {
        if (line_holds(lines, built + distance, literal))
            return built + distance;
        if (line_holds(lines, built - distance, literal))
            return built - distance;
    }
    return built;
}

static struct handlers handlers_of_step(const struct question *question)
{
    const struct contents *contents = &question->document->contents;
    struct handlers found = {0};
    for (size_t i = 0; i < contents->uses.count; i++)
        if (contents->uses.items[i].step->at.line == question->line)
            *APS_APPEND(question->arena, found) =
                identify(contents->suite, contents->uses.items[i].handler);
    return found;
}

/* Only on a handler's first line, since the rest of a C file is another server's. */
static struct handlers handlers_in_source(const struct question *question)
{
    const struct document *document = question->document;
    const struct runs *runs = &question->workspace->runs;
    struct text_lines lines = document->contents.lines;
    struct handlers found = {0};
    for (size_t f = 0; f < runs->files.count; f++) {
        const struct built_suite *suite = runs->files.items[f].suite;
        const struct aps_definition *definition;
        for (size_t i = 0; suite && (definition = handler_numbered(suite, i)); i++) {
            struct handler handler = identify(suite, definition);
            if (strcmp(handler.path, document->path) == 0 &&
                (handler.line == question->line ||
                 line_holds(lines, question->line, as_literal(question->arena, handler.text))) &&
                present_line(question->arena, lines, handler) == question->line)
                *APS_APPEND(question->arena, found) = handler;
        }
    }
    return found;
}

static void write_location(struct aps_json *json, const struct document *document,
                           struct aps_position at)
{
    struct text_lines lines = document->contents.lines;
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "uri", document->uri);
    write_range(json, lines, at.line, text_from(lines, at));
    aps_json_close(json, '}');
}

void answer_definition(const struct question *question)
{
    struct handlers handlers = handlers_of_step(question);
    aps_json_open(question->json, NULL, '[');
    for (size_t i = 0; i < handlers.count; i++) {
        struct document *source = workspace_document(question->workspace, handlers.items[i].path);
        struct text_lines lines = workspace_update(question->workspace, source)->lines;
        int line = present_line(question->arena, lines, handlers.items[i]);
        if (source->is_open || source->stamp.inode)
            write_location(question->json, source, (struct aps_position){line, 0});
    }
    aps_json_close(question->json, ']');
}

static bool is_among(struct handlers handlers, struct handler handler)
{
    for (size_t i = 0; i < handlers.count; i++)
        if (strcmp(handlers.items[i].text, handler.text) == 0 &&
            strcmp(handlers.items[i].path, handler.path) == 0)
            return true;
    return false;
}

static void write_uses(struct aps_json *json, const struct document *document,
                       struct handlers handlers)
{
    const struct contents *contents = &document->contents;
    const struct aps_feature_step *latest = NULL;
    for (size_t i = 0; i < contents->uses.count; i++) {
        struct use use = contents->uses.items[i];
        if (use.step != latest && is_among(handlers, identify(contents->suite, use.handler))) {
            write_location(json, document, use.step->text_at);
            latest = use.step;
        }
    }
}

void answer_references(const struct question *question)
{
    struct workspace *workspace = question->workspace;
    struct handlers handlers =
        question->document->is_feature ? handlers_of_step(question) : handlers_in_source(question);
    if (handlers.count)
        workspace_find_features(workspace);
    aps_json_open(question->json, NULL, '[');
    for (size_t i = 0; handlers.count && i < workspace->documents.count; i++) {
        struct document *document = workspace->documents.items[i];
        if (document->is_feature) {
            workspace_update(workspace, document);
            write_uses(question->json, document, handlers);
        }
    }
    aps_json_close(question->json, ']');
}
