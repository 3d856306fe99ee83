#include "source/sites.h"

#include <string.h>

#include "source/operators/operators.h"

/* Those whose sites wrap a whole node come first, since they enclose that node's own site. */
static void (*const FAMILIES[])(struct finder *, const struct node *) = {
    find_loop,       find_statement,  find_condition, find_logical,
    find_comparison, find_arithmetic, find_unary,     find_constant,
};

static void visit(struct finder *finder, const struct function *function, const struct node *node,
                  bool is_fixed)
{
    if (node->evaluation == NEVER_EVALUATED)
        return;
    is_fixed |= node->evaluation == AT_COMPILE_TIME;
    for (size_t i = 0; i < APS_COUNT(FAMILIES); i++) {
        size_t before = finder->sites.count;
        FAMILIES[i](finder, node);
        if (finder->sites.count == before)
            continue;
        struct site *site = &finder->sites.items[before];
        site->function = function->name;
        site->family = i;
        site->is_left_alone = is_fixed;
        if (function->error)
            site->obstacle = function->error;
    }
    for (const struct node *child = node->first_child; child; child = child->next)
        visit(finder, function, child, is_fixed);
}

/* For a token that follows an `#if`. A backslash joins two lines. */
static bool starts_line(const struct syntax *syntax, int token)
{
    const char *at = token_text(syntax, token).start;
    while (at[-1] == ' ' || at[-1] == '\t')
        at--;
    return at[-1] == '\n' && at[at[-2] == '\r' ? -3 : -2] != '\\';
}

/* They have no mutants. But if the compiler does see them, the user is told. */
static void add_skipped_statements(struct finder *finder, struct extent skipped)
{
    bool is_directive = true;
    for (int token = skipped.first + 1; token <= skipped.last; token++) {
        if (starts_line(finder->syntax, token))
            is_directive = token_is(finder->syntax, token, "#");
        if (is_directive || !token_is(finder->syntax, token, ";"))
            continue;
        struct range range = finder->syntax->tokens.items[token].range;
        *APS_APPEND(finder->arena, finder->sites) =
            (struct site){.whole = range, .operands = {range}, .pattern = "$i$1"};
    }
}

static int compare_sites(const void *left, const void *right)
{
    const struct site *a = left, *b = right;
    if (a->whole.start != b->whole.start)
        return aps_compare_sizes(a->whole.start, b->whole.start);
    if (a->whole.end != b->whole.end)
        return aps_compare_sizes(b->whole.end, a->whole.end);
    return aps_compare_sizes(a->family, b->family);
}

/* A macro may use an argument several times, and then one piece of text must serve them all. */
static void merge(struct site *kept, const struct site *other)
{
    kept->is_left_alone |= other->is_left_alone;
    if (!kept->obstacle)
        kept->obstacle = other->obstacle;
    if (!kept->obstacle && (strcmp(kept->pattern, other->pattern) != 0 ||
                            kept->operands[0].end != other->operands[0].end))
        kept->obstacle = "a macro uses its argument in several ways";
}

static bool is_inside(struct range inner, struct range outer)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

/* Sites must nest. They do not where two uses of an argument group its operators differently. */
static size_t check_nesting(struct sites sites, size_t at)
{
    struct site *outer = &sites.items[at++];
    while (at < sites.count && sites.items[at].whole.start < outer->whole.end) {
        struct site *inner = &sites.items[at];
        bool nests = outer->obstacle || is_inside(inner->whole, outer->operands[0]) ||
                     is_inside(inner->whole, outer->operands[1]);
        if (!nests)
            outer->obstacle = inner->obstacle = "a macro uses its argument in several ways";
        at = inner->obstacle ? at + 1 : check_nesting(sites, at);
    }
    return at;
}

struct sites find_sites(struct aps_arena *arena, const struct syntax *syntax)
{
    struct finder finder = {.arena = arena, .syntax = syntax};
    for (size_t i = 0; i < syntax->functions.count; i++)
        visit(&finder, &syntax->functions.items[i], syntax->functions.items[i].body, false);
    for (size_t i = 0; i < syntax->skipped.count; i++)
        add_skipped_statements(&finder, syntax->skipped.items[i]);

    struct sites all = finder.sites, sites = {all.items, 0};
    aps_sort(all.items, all.count, sizeof *all.items, compare_sites);
    for (size_t i = 0; i < all.count; i++) {
        if (sites.count && compare_sites(&sites.items[sites.count - 1], &all.items[i]) == 0)
            merge(&sites.items[sites.count - 1], &all.items[i]);
        else
            sites.items[sites.count++] = all.items[i];
    }
    for (size_t i = 0; i < sites.count;)
        i = check_nesting(sites, i);
    return sites;
}

static struct range line_around(struct aps_span text, size_t offset)
{
    struct range line = {offset, offset};
    while (line.start && text.start[line.start - 1] != '\n')
        line.start--;
    while (line.end < text.length && text.start[line.end] != '\n')
        line.end++;
    return line;
}

static bool has_code(const struct syntax *syntax, struct range line)
{
    int last = token_at(syntax, line.end);
    return last != NO_TOKEN && syntax->tokens.items[last].range.end > line.start;
}

struct exempt_lines find_exempt_lines(struct aps_arena *arena, const struct syntax *syntax)
{
    struct exempt_lines lines = {0};
    for (size_t i = 0; i < syntax->comments.count; i++) {
        struct range comment = syntax->comments.items[i];
        struct aps_span words = aps_span_after(syntax->text, comment.start);
        if (!aps_span_starts(aps_span_after(words, strspn(words.start, "/* \t\r\n")),
                             "equivalent:"))
            continue;
        struct range line = line_around(syntax->text, comment.start);
        if (!has_code(syntax, line))
            line = line_around(syntax->text, comment.end);
        if (!has_code(syntax, line) && line.end < syntax->text.length)
            line = line_around(syntax->text, line.end + 1);
        *APS_APPEND(arena, lines) = line;
    }
    return lines;
}

bool is_exempt(struct exempt_lines lines, size_t offset)
{
    for (size_t i = 0; i < lines.count; i++)
        if (is_inside((struct range){offset, offset}, lines.items[i]))
            return true;
    return false;
}
