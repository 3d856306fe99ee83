/* Help with writing: a step from the handlers that there are, and a handler for a new step. */
#include <string.h>

#include "gherkin/line.h"
#include "lsp/answers.h"
#include "os/files.h"
#include "runtime/match/snippet.h"

#define FIRST_HANDLERS "step_handlers/steps.c"

enum { KIND_FUNCTION = 3, FORMAT_PLAIN = 1, FORMAT_SNIPPET = 2 };

static void put_character(FILE *out, char c, bool as_snippet)
{
    if (as_snippet && strchr("$}\\", c))
        putc('\\', out);
    putc(c, out);
}

/* Takes the text at the brace, and returns it at the closing one. */
static const char *put_parameter(FILE *out, const char *at, int number, bool as_snippet)
{
    struct aps_span name = {at + 1, strcspn(at + 1, "}")};
    const char *quote = aps_span_is(name, "string") ? "\"" : "";
    if (as_snippet)
        fprintf(out, "%s${%d:%.*s}%s", quote, number, APS_SPAN_ARGS(name), quote);
    else
        fprintf(out, "%s{%.*s}%s", quote, APS_SPAN_ARGS(name), quote);
    return name.start + name.length;
}

/* A step that a valid expression matches: with its optional text, and each first alternative. */
static const char *step_for_expression(struct aps_arena *arena, const char *at, bool as_snippet)
{
    struct aps_builder step;
    FILE *out = aps_builder_open(&step);
    bool is_optional = false, is_skipped = false;
    for (int parameters = 0; *at; at++) {
        if (*at == '{' || (*at == ' ' && !is_optional))
            is_skipped = false;
        if (*at == '{')
            at = put_parameter(out, at, ++parameters, as_snippet);
        else if (*at == '(' || *at == ')')
            is_optional = *at == '(';
        else if (*at == '/')
            is_skipped = true;
        else if (is_skipped)
            at += *at == '\\';
        else
            put_character(out, *(at += *at == '\\'), as_snippet);
    }
    return aps_builder_close(&step, arena);
}

/* No step can be made from a regular expression, so each is offered as some feature uses it. */
static const char **find_examples(const struct question *question)
{
    const struct workspace *workspace = question->workspace;
    const struct built_suite *suite = question->document->contents.suite;
    const char **by_id = APS_NEW(question->arena, const char *, suite->registry.by_id.count + 1);
    for (size_t d = 0; d < workspace->documents.count; d++) {
        const struct document *document = workspace->documents.items[d];
        if (document->suites_version != workspace->runs.suites_version ||
            document->contents.suite != suite)
            continue;
        for (size_t i = 0; i < document->contents.uses.count; i++) {
            struct use use = document->contents.uses.items[i];
            if (!by_id[use.handler->id] || strchr(by_id[use.handler->id], '<'))
                by_id[use.handler->id] = use.step->text;
        }
    }
    return by_id;
}

static void write_completion(const struct question *question, struct aps_span typed,
                             const struct aps_definition *handler, const char *label)
{
    struct aps_json *json = question->json;
    bool is_expression = handler->kind == APS_EXPR_;
    bool as_snippet = is_expression && question->takes_snippets;
    const char *plain = is_expression ? step_for_expression(question->arena, label, false) : label;
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "label", label);
    aps_json_string(json, "filterText", plain);
    aps_json_integer(json, "kind", KIND_FUNCTION);
    aps_json_string(json, "detail",
                    aps_format(question->arena, "%s:%d", handler->file, handler->line));
    aps_json_integer(json, "insertTextFormat", as_snippet ? FORMAT_SNIPPET : FORMAT_PLAIN);
    aps_json_open(json, "textEdit", '{');
    write_range(json, question->document->contents.lines, question->line, typed);
    aps_json_string(json, "newText",
                    as_snippet ? step_for_expression(question->arena, label, true) : plain);
    aps_json_close(json, '}');
    aps_json_close(json, '}');
}

void answer_completion(const struct question *question)
{
    const struct contents *contents = &question->document->contents;
    if (!contents->suite)
        return;
    const char *code = contents->feature->language;
    const struct language *language = language_named(aps_span_of(code ? code : "en"));
    if (!language)
        return;
    struct line line = line_read(language, line_numbered(contents->lines, question->line), 0);
    if (!line_is_step(line.kind))
        return;

    struct aps_span typed = aps_span_after(line.text, line.keyword.length);
    const char **examples = find_examples(question);
    const struct aps_definition *handler;
    aps_json_open(question->json, NULL, '[');
    for (size_t i = 0; (handler = handler_numbered(contents->suite, i)); i++) {
        const char *label = handler->kind == APS_REGEX_ ? examples[handler->id] : handler->text;
        if (label)
            write_completion(question, typed, handler, label);
    }
    aps_json_close(question->json, ']');
}

/* Not the ready-made steps, nor any other file from outside the project. */
static bool may_be_edited(const struct workspace *workspace, const char *path)
{
    return aps_path_below(path, workspace->root) && !strstr(path, "share/acceptance/steps/");
}

/* Where the handler of the nearest step is; failing that, where any is. */
static struct document *home_for_handler(const struct question *question, int line)
{
    const struct contents *contents = &question->document->contents;
    struct workspace *workspace = question->workspace;
    const char *home = NULL;
    int nearest = 0;
    for (size_t i = 0; i < contents->uses.count; i++) {
        const char *path = handler_path(contents->suite, contents->uses.items[i].handler);
        int other = contents->uses.items[i].step->at.line;
        int distance = other > line ? other - line : line - other;
        if (may_be_edited(workspace, path) && (!home || distance < nearest)) {
            home = path;
            nearest = distance;
        }
    }
    struct aps_strings all = contents->suite->handler_paths;
    for (size_t i = 0; !home && i < all.count; i++)
        if (may_be_edited(workspace, all.items[i]))
            home = all.items[i];
    return workspace_document(
        workspace, home ? home : canonical_path(question->arena, workspace->root, FIRST_HANDLERS));
}

/* What goes at the end of that file, in its own line endings. */
static const char *addition_to(struct aps_arena *arena, const char *existing, const char *handler)
{
    const char *start = aps_ends_with(existing, "\n") ? "\n" : "\n\n";
    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    bool has_crlf = strstr(existing, "\r\n");
    for (const char *at =
             aps_format(arena, "%s%s", *existing ? start : "#include <acceptance.h>\n\n", handler);
         *at; at++) {
        if (*at == '\n' && has_crlf)
            putc('\r', out);
        putc(*at, out);
    }
    return aps_builder_close(&text, arena);
}

static void write_append(const struct question *question, const struct document *home,
                         const char *handler)
{
    struct aps_json *json = question->json;
    struct text_lines lines = home->contents.lines;
    struct aps_span last = lines.items[lines.count - 1];
    aps_json_open(json, "edits", '[');
    aps_json_open(json, NULL, '{');
    write_range(json, lines, (int)lines.count, aps_span_after(last, last.length));
    aps_json_string(json, "newText", addition_to(question->arena, home->contents.text, handler));
    aps_json_close(json, '}');
    aps_json_close(json, ']');
}

static void write_changes(const struct question *question, const struct document *home,
                          const char *handler)
{
    struct aps_json *json = question->json;
    aps_json_open(json, "documentChanges", '[');
    if (!home->is_open && !home->stamp.inode) {
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "kind", "create");
        aps_json_string(json, "uri", home->uri);
        aps_json_close(json, '}');
    }
    aps_json_open(json, NULL, '{');
    aps_json_open(json, "textDocument", '{');
    aps_json_string(json, "uri", home->uri);
    aps_json_null(json, "version");
    aps_json_close(json, '}');
    write_append(question, home, handler);
    aps_json_close(json, '}');
    aps_json_close(json, ']');
}

/* A step stays undefined until the next build, but its handler must not be written twice. */
static void write_action(const struct question *question, const struct aps_binding *binding)
{
    struct document *home = home_for_handler(question, binding->step->at.line);
    const struct contents *source = workspace_update(question->workspace, home);
    const char *handler = aps_snippet_for(question->arena, binding);
    const char *heading =
        aps_copy(question->arena, (struct aps_span){handler, strcspn(handler, "\n")});
    if (source->is_unreadable || strstr(source->text, heading))
        return;

    struct aps_json *json = question->json;
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "title",
                    aps_format(question->arena, "Write a handler for \"%s\" in %s",
                               binding->step->text, aps_base_name(home->path)));
    aps_json_string(json, "kind", "quickfix");
    aps_json_open(json, "edit", '{');
    write_changes(question, home, handler);
    aps_json_close(json, '}');
    aps_json_close(json, '}');
}

void answer_code_action(const struct question *question)
{
    const struct contents *contents = &question->document->contents;
    aps_json_open(question->json, NULL, '[');
    for (size_t i = 0; i < contents->unbound.count; i++) {
        const struct aps_binding *binding = &contents->unbound.items[i];
        int line = binding->step->at.line;
        if (binding->status == APS_TEST_UNDEFINED && line >= question->line &&
            line <= question->last_line)
            write_action(question, binding);
    }
    aps_json_close(question->json, ']');
}
