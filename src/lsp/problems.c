/* What is marked in a document: the faults that a run or the lint would report, and survivors. */
#include "lint/lint.h"
#include "lsp/answers.h"
#include "runtime/match/snippet.h"

/* A hint costs a look at every handler. */
enum { MOST_HINTS = 20 };

static void write_problem(const struct question *question, enum aps_severity severity, int line,
                          struct aps_span part, const char *message)
{
    static const int codes[] = {[APS_AS_ERROR] = 1, [APS_AS_WARNING] = 2, [APS_AS_NOTE] = 3};
    struct aps_json *json = question->json;
    aps_json_open(json, NULL, '{');
    write_range(json, question->document->contents.lines, line, part);
    aps_json_integer(json, "severity", codes[severity]);
    aps_json_string(json, "source", "gherkin");
    aps_json_string(json, "message", message);
    aps_json_close(json, '}');
}

static void write_diagnostic(const struct question *question, struct aps_diagnostic diagnostic)
{
    write_problem(question, diagnostic.severity, diagnostic.at.line,
                  text_from(question->document->contents.lines, diagnostic.at), diagnostic.message);
}

static void write_kept(const struct question *question, const struct aps_diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->kept.count; i++)
        write_diagnostic(question, diagnostics->kept.items[i]);
}

static void write_unbound(const struct question *question, const struct aps_binding *binding,
                          bool may_hint)
{
    const struct aps_registry *registry = &question->document->contents.suite->registry;
    const struct aps_definition *nearest =
        may_hint && !binding->rivals[0] ? aps_nearest_handler(registry, binding) : NULL;
    const char *message = binding->problem;
    if (nearest)
        message = aps_format(question->arena, "%s; did you mean \"%s\"?", message, nearest->text);
    write_diagnostic(question,
                     (struct aps_diagnostic){APS_AS_ERROR, binding->step->text_at, message});
}

static void write_faults(const struct question *question)
{
    const struct contents *contents = &question->document->contents;
    struct aps_diagnostics lint = {.keeper = question->arena};
    lint_feature(contents->feature, &lint);
    write_kept(question, &contents->diagnostics);
    write_kept(question, &lint);
    for (size_t i = 0; i < contents->unbound.count; i++)
        write_unbound(question, &contents->unbound.items[i], i < MOST_HINTS);
    if (!contents->suite)
        write_diagnostic(question, (struct aps_diagnostic){
                                       APS_AS_NOTE, contents->feature->at,
                                       "the handlers are not known until the suite has been built "
                                       "and run, as by 'make acceptance-check'"});
}

/* Each line's number by its text; 0 for a text that several have. */
static struct aps_map number_lines(struct aps_arena *arena, struct text_lines lines)
{
    struct aps_map numbers = {0};
    for (size_t i = 0; i < lines.count; i++) {
        size_t before = numbers.count;
        int *number = APS_MAP_ENTRY(arena, &numbers, aps_copy(arena, lines.items[i]), int);
        *number = numbers.count > before ? (int)i + 1 : 0;
    }
    return numbers;
}

/* A survivor follows its line if that has moved, and goes once the line has been edited. */
static void write_survivors(const struct question *question, struct survivors survivors)
{
    struct text_lines lines = question->document->contents.lines;
    struct aps_map numbers = number_lines(question->arena, lines);
    for (size_t i = 0; i < survivors.count; i++) {
        const struct survivor *survivor = &survivors.items[i];
        struct aps_position at = survivor->at;
        if (!aps_span_is(line_numbered(lines, at.line), survivor->line_text)) {
            const int *moved = aps_map_get(&numbers, aps_span_of(survivor->line_text));
            if (!moved || !*moved)
                continue;
            at.line = *moved;
        }
        struct aps_span part = text_from(lines, at);
        if (*survivor->original && aps_span_starts(part, survivor->original))
            part.length = aps_span_of(survivor->original).length;
        write_problem(question, APS_AS_WARNING, at.line, part, survivor->message);
    }
}

void write_problems(const struct question *question)
{
    const struct document *document = question->document;
    const struct runs *runs = &question->workspace->runs;
    aps_json_open(question->json, "diagnostics", '[');
    if (document->is_open && document->contents.feature)
        write_faults(question);
    for (size_t i = 0; document->is_open && i < runs->files.count; i++) {
        const struct survivors *survivors =
            aps_map_get(&runs->files.items[i].survivors, aps_span_of(document->path));
        if (survivors)
            write_survivors(question, *survivors);
    }
    aps_json_close(question->json, ']');
}
