#include "runtime/match/snippet.h"

#include <string.h>

#include "base/escape.h"
#include "base/spelling.h"

/* A step's text as a Cucumber Expression, and the accessor for each of its parameters. */
struct proposal {
    const char *text;
    struct aps_strings accessors;
};

static size_t number_length(const char *at)
{
    size_t sign = *at == '-', whole = strspn(at + sign, APS_DIGITS);
    size_t fraction = at[sign + whole] == '.' ? strspn(at + sign + whole + 1, APS_DIGITS) : 0;
    size_t length = sign + whole + (fraction ? fraction + 1 : 0);
    bool ends_word = !at[length] || at[length] == ' ' ||
                     (strchr(",.:;%)", at[length]) && strchr(" ", at[length + 1]));
    return whole && ends_word ? length : 0;
}

static size_t string_length(const char *at)
{
    size_t inside = *at == '"' ? strcspn(at + 1, "\"\\") : 0;
    return *at == '"' && at[1 + inside] == '"' ? inside + 2 : 0;
}

static struct proposal propose_expression(struct aps_arena *arena, const char *text,
                                          bool all_floats)
{
    struct proposal proposal = {0};
    struct aps_builder expression;
    FILE *out = aps_builder_open(&expression);

    for (const char *at = text; *at;) {
        size_t string = string_length(at),
               number = at == text || at[-1] == ' ' ? number_length(at) : 0;
        bool is_float = all_floats || memchr(at, '.', number);
        if (string || number) {
            const char *number_type = is_float ? "{float}" : "{int}";
            const char *number_accessor = is_float ? "aps_double" : "aps_int";
            fputs(string ? "{string}" : number_type, out);
            aps_strings_add(arena, &proposal.accessors, string ? "aps_str" : number_accessor);
            at += string + number;
            continue;
        }
        if (strchr("({/\\", *at))
            putc('\\', out);
        putc(*at++, out);
    }
    proposal.text = aps_builder_close(&expression, arena);
    return proposal;
}

const struct aps_definition *aps_nearest_handler(const struct aps_registry *registry,
                                                 const struct aps_binding *binding)
{
    struct aps_arena arena = {0};
    const char *text = binding->step->text;
    const char *as_expression = propose_expression(&arena, binding->expansion.text, false).text;
    const struct aps_definitions lists[] = {registry->exact, registry->patterns};
    const struct aps_definition *nearest = NULL;
    size_t length = strlen(text), best = 2 + (length >= 8) + (length >= 24);

    for (size_t list = 0; list < APS_COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            const struct aps_definition *handler = &lists[list].items[i];
            const char *written = handler->kind == APS_EXPR_ ? as_expression : text;
            size_t distance =
                aps_edit_distance(aps_span_of(written), aps_span_of(handler->text), best - 1);
            if (distance < best) {
                best = distance;
                nearest = handler;
            }
        }
    }
    aps_arena_release(&arena);
    return nearest;
}

static void put_read(FILE *out, const char *accessor, struct aps_span name)
{
    fprintf(out, "    (void)%s(step, ", accessor);
    aps_put_c_literal(out, name);
    fputs(");\n", out);
}

static void put_body(FILE *out, struct aps_arena *arena, const struct aps_binding *binding,
                     struct aps_strings accessors)
{
    fputs("{\n", out);
    for (size_t i = 0; i < accessors.count; i++)
        put_read(out, accessors.items[i], aps_span_of(aps_format(arena, "$%zu", i + 1)));
    for (size_t i = 0; i < binding->expansion.substitutions.count; i++) {
        struct aps_span placeholder = binding->expansion.substitutions.items[i].placeholder;
        put_read(out, "aps_str", (struct aps_span){placeholder.start + 1, placeholder.length - 2});
    }
    if (binding->step->table.count)
        fputs("    while (aps_next_row(step)) {\n    }\n", out);
    if (binding->step->doc_string.text)
        fputs("    (void)aps_doc_string(step);\n", out);
    fputs("    ck_abort_msg(\"this step is not written yet\");\n}\n", out);
}

/* An outline's step gets an exact handler; a plain step with values in it gets an expression. */
static struct aps_snippet draft(struct aps_arena *arena, const struct aps_binding *binding,
                                bool all_floats)
{
    struct proposal proposal = {0};
    if (binding->expansion.substitutions.count == 0)
        proposal = propose_expression(arena, binding->step->text, all_floats);

    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    fputs(proposal.accessors.count ? "APS_STEP_EXPR(" : "APS_STEP(", out);
    aps_put_c_literal(out,
                      aps_span_of(proposal.accessors.count ? proposal.text : binding->step->text));
    fputs(")\n", out);
    struct aps_snippet snippet = {.heading = aps_builder_close(&text, arena)};
    put_body(aps_builder_open(&text), arena, binding, proposal.accessors);
    snippet.body = aps_builder_close(&text, arena);
    return snippet;
}

const char *aps_snippet_for(struct aps_arena *arena, const struct aps_binding *binding)
{
    struct aps_snippet snippet = draft(arena, binding, false);
    return aps_format(arena, "%s%s", snippet.heading, snippet.body);
}

/* {float} matches an integer too, so steps that differ only there must share one handler. */
static void add_snippet(struct aps_snippets *snippets, const struct aps_binding *binding)
{
    struct aps_snippet snippet = draft(&snippets->arena, binding, false);
    struct aps_snippet widest = draft(&snippets->arena, binding, true);
    struct aps_snippet *kept = APS_MAP_ENTRY(&snippets->arena, &snippets->by_widest_heading,
                                             widest.heading, struct aps_snippet);
    if (!kept->heading) {
        *kept = snippet;
        *APS_APPEND(&snippets->arena, snippets->drafts) = kept;
    } else if (strcmp(kept->heading, snippet.heading) != 0) {
        *kept = widest;
    }
}

/* Each search goes through all the handlers, and nobody reads hints by the hundred. */
static void add_hint(struct aps_snippets *snippets, const struct aps_registry *registry,
                     const struct aps_binding *binding)
{
    enum { MOST_SEARCHES = 100 };
    struct aps_arena *arena = &snippets->arena;
    const char *text = binding->step->text;
    if (snippets->looked_up.count == MOST_SEARCHES ||
        !aps_map_add(arena, &snippets->looked_up, text))
        return;
    const struct aps_definition *nearest = aps_nearest_handler(registry, binding);
    if (nearest)
        aps_strings_add(arena, &snippets->hints,
                        aps_format(arena, "For \"%s\", did you mean \"%s\" (%s:%d)?", text,
                                   nearest->text, nearest->file, nearest->line));
}

void aps_snippets_collect(struct aps_snippets *snippets, const struct aps_registry *registry,
                          const struct aps_execution *execution)
{
    struct aps_arena scratch = {0};
    for (size_t i = 0; aps_execution_step(execution, i); i++) {
        struct aps_binding binding = aps_bind(&scratch, registry, execution, i);
        if (binding.status == APS_TEST_UNDEFINED) {
            add_snippet(snippets, &binding);
            add_hint(snippets, registry, &binding);
        }
    }
    aps_arena_release(&scratch);
}

void aps_snippets_write(const struct aps_snippets *snippets, const struct aps_registry *registry,
                        FILE *out)
{
    if (snippets->drafts.count == 0)
        return;
    if (registry->exact.count + registry->patterns.count == 0)
        fputs("No step handlers are registered. If you have written some, link their object files\n"
              "directly, since a linker leaves them out of a library.\n",
              out);
    for (size_t i = 0; i < snippets->hints.count; i++)
        aps_put_lines(out, "", snippets->hints.items[i]);
    fputs("Start a handler for each undefined step from this:\n\n", out);
    for (size_t i = 0; i < snippets->drafts.count; i++)
        fprintf(out, "%s%s\n", snippets->drafts.items[i]->heading, snippets->drafts.items[i]->body);
}

void aps_snippets_release(struct aps_snippets *snippets)
{
    aps_arena_release(&snippets->arena);
}
