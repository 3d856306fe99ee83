#include "source/instrument.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "generate/templates.h"
#include "os/digest.h"

#define MARKER "aps_marked_site_"

static bool is_instrumented(const struct site *site)
{
    return !site->obstacle && !site->is_left_alone;
}

static struct catalogue list_mutants(struct aps_arena *arena, const struct unit *unit)
{
    struct catalogue catalogue = unit->catalogue;
    struct exempt_lines exempt = find_exempt_lines(arena, &unit->syntax);
    for (size_t i = 0; i < unit->sites.count; i++) {
        const struct site *site = &unit->sites.items[i];
        if (site->obstacle && !site->is_left_alone && !site->is_loop)
            *APS_APPEND(arena, catalogue.obstacles) =
                (struct obstacle){site->obstacle, site->whole.start};
        for (size_t j = 0; j < site->edits.count && is_instrumented(site); j++) {
            const struct edit *edit = &site->edits.items[j];
            *APS_APPEND(arena, catalogue.mutants) = (struct catalogue_entry){
                .function = site->function,
                .kind = edit->kind,
                .mutated = edit->mutated,
                .start = edit->range.start,
                .end = edit->range.end,
                .is_exempt = is_exempt(exempt, edit->range.start),
            };
        }
    }
    return catalogue;
}

void write_preamble(FILE *out, const struct unit *unit)
{
    struct aps_arena arena = {0};
    struct catalogue catalogue = list_mutants(&arena, unit);
    struct aps_span bytes = catalogue_write(&arena, &catalogue);
    fprintf(out,
            "#define APS_MUTANT_UNIT ((aps_mutant_word)0x%.16s)\n"
            "#define APS_MUTANT_COUNT %zu\n"
            "#define APS_MUTANT_SITES %zu\n"
            "#define APS_MUTANT_CATALOGUE ",
            aps_digest_of(bytes).hex, catalogue.mutants.count, unit->sites.count);
    aps_put_c_literal(out, bytes);
    fprintf(out, "\n%s", template_mutants_h);
    aps_arena_release(&arena);
}

struct writer {
    FILE *out;
    const struct unit *unit;
    const size_t *first_mutants; /* of each site; NULL to write markers */
};

static void put_text(const struct writer *writer, size_t start, size_t end)
{
    fwrite(writer->unit->syntax.text.start + start, 1, end - start, writer->out);
}

/* Those that the pattern does not carry over with the operands. */
static void put_line_ends(const struct writer *writer, const struct site *site)
{
    for (size_t at = site->whole.start; at < site->whole.end; at++) {
        for (size_t i = 0; i < APS_COUNT(site->operands); i++)
            if (at == site->operands[i].start)
                at = site->operands[i].end;
        if (at < site->whole.end && writer->unit->syntax.text.start[at] == '\n')
            putc('\n', writer->out);
    }
}

static void put_range(const struct writer *writer, struct range range, size_t first_site);

static void put_site(const struct writer *writer, size_t index)
{
    const struct site *site = &writer->unit->sites.items[index];
    const char *last_operand = strstr(site->pattern, site->operands[1].end ? "$2" : "$1");
    putc(' ', writer->out);
    for (const char *at = site->pattern; *at; at++) {
        if (at == last_operand)
            put_line_ends(writer, site);
        if (*at != '$')
            putc(*at, writer->out);
        else if (*++at != 'n' && *at != 'i')
            put_range(writer, site->operands[*at - '1'], index + 1);
        else if (writer->first_mutants)
            fprintf(writer->out, "%zu", *at == 'n' ? writer->first_mutants[index] : index);
        else
            fprintf(writer->out, MARKER "%zu", index);
    }
}

static void put_range(const struct writer *writer, struct range range, size_t first_site)
{
    struct sites sites = writer->unit->sites;
    for (size_t i = first_site; i < sites.count && sites.items[i].whole.start < range.end; i++) {
        const struct site *site = &sites.items[i];
        if (site->whole.start < range.start || !is_instrumented(site))
            continue;
        put_text(writer, range.start, site->whole.start);
        put_site(writer, i);
        range.start = site->whole.end;
    }
    put_text(writer, range.start, range.end);
}

static void put_file(const struct writer *writer)
{
    struct aps_span text = writer->unit->syntax.text;
    fputs("#line 1 ", writer->out);
    aps_put_c_literal(writer->out, aps_span_of(writer->unit->catalogue.path));
    putc('\n', writer->out);
    put_range(writer, (struct range){aps_byte_order_mark_length(text), text.length}, 0);
}

void write_instrumented(FILE *out, const struct unit *unit)
{
    struct aps_arena arena = {0};
    size_t *first_mutants = APS_NEW(&arena, size_t, unit->sites.count + 1);
    for (size_t i = 0; i < unit->sites.count; i++) {
        const struct site *site = &unit->sites.items[i];
        first_mutants[i + 1] = first_mutants[i] + (is_instrumented(site) ? site->edits.count : 0);
    }
    put_file(&(struct writer){out, unit, first_mutants});
    aps_arena_release(&arena);
}

void write_marked(FILE *out, const struct unit *unit)
{
    put_file(&(struct writer){out, unit, NULL});
}

void keep_sites_in_code(struct unit *unit, const char *preprocessed)
{
    struct aps_arena arena = {0};
    bool *is_seen = APS_NEW(&arena, bool, unit->sites.count + 1);
    char quote = '\0';
    for (const char *at = preprocessed; *at; at++) {
        if (*at == '\n' || *at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else if (*at == '\\' && at[1]) {
            at++;
        } else if (*at == *MARKER && strncmp(at, MARKER, strlen(MARKER)) == 0) {
            size_t index = strtoul(at + strlen(MARKER), NULL, 10);
            if (index < unit->sites.count)
                is_seen[index] = true;
            if (index < unit->sites.count && quote)
                unit->sites.items[index].obstacle = "a macro, such as assert, makes a string of it";
        }
    }
    for (size_t i = 0; i < unit->sites.count; i++) {
        struct site *site = &unit->sites.items[i];
        site->is_left_alone |= !is_seen[i] && is_instrumented(site);
        if (site->edits.count == 0 && !site->is_loop)
            site->obstacle = "a conditional directive hides it from libclang";
    }
    aps_arena_release(&arena);
}

static struct range range_of_line(struct aps_span text, unsigned long number)
{
    struct aps_span rest = text, line = {text.start, 0};
    while (number && aps_span_cut(&rest, '\n', &line))
        number--;
    size_t start = (size_t)(line.start - text.start);
    return (struct range){start, start + line.length};
}

static bool overlap(struct range left, struct range right)
{
    return left.start < right.end && right.start < left.end;
}

static struct range function_around(const struct syntax *syntax, struct range line)
{
    for (size_t i = 0; i < syntax->functions.count; i++) {
        struct extent edges = syntax->functions.items[i].body->edges;
        if (edges.first != NO_TOKEN && edges.last != NO_TOKEN &&
            overlap(extent_range(syntax, edges), line))
            return extent_range(syntax, edges);
    }
    return line;
}

bool give_up_rejected_sites(struct unit *unit, const char *errors, bool whole_functions)
{
    bool any = false;
    const char *path = unit->catalogue.path;
    for (const char *at = errors; (at = strstr(at, path));) {
        at += strlen(path);
        if (*at != ':')
            continue;
        struct range blamed = range_of_line(unit->syntax.text, strtoul(at + 1, NULL, 10));
        if (whole_functions && blamed.end)
            blamed = function_around(&unit->syntax, blamed);
        for (size_t i = 0; i < unit->sites.count; i++) {
            struct site *site = &unit->sites.items[i];
            if (is_instrumented(site) && overlap(site->whole, blamed)) {
                site->obstacle = "the compiler rejects its instrumented form";
                any = true;
            }
        }
    }
    return any;
}
