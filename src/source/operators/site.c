/* What the families share: making a site of a node, and edits that are valid C where they stand. */
#include <string.h>

#include "source/operators/operators.h"

#define BLOCK_START "(__extension__({"

const char *block_pattern(struct finder *finder, const char *statements)
{
    return aps_format(finder->arena, BLOCK_START "%s;}))", statements);
}

static struct site *add_site(struct finder *finder, struct range whole, const char *pattern)
{
    struct site *site = APS_APPEND(finder->arena, finder->sites);
    *site = (struct site){.whole = whole, .pattern = pattern};
    return site;
}

static const char *obstacle_in_pattern(const struct syntax *syntax, const struct site *site,
                                       const struct node *node)
{
    if (node->has_compound_literal && aps_starts_with(site->pattern, BLOCK_START))
        return "an operand holds a compound literal, whose lifetime would change";
    const char *use = strstr(site->pattern, "$1");
    struct aps_span operand = range_text(syntax, site->operands[0]);
    if (use && strstr(use + 1, "$1") && memchr(operand.start, '\n', operand.length))
        return "what is assigned to is written on several lines";
    return NULL;
}

struct site *add_operator_site(struct finder *finder, const struct node *node, const char *pattern)
{
    const struct syntax *syntax = finder->syntax;
    int token = node->operator_token;
    struct site *site = add_site(finder, syntax->tokens.items[token].range, pattern);
    struct extent whole = {token, token};
    struct range *operand = site->operands;
    for (const struct node *child = node->first_child; child; child = child->next) {
        struct extent extent;
        if (!node_extent(syntax, child, token, &extent) ||
            (extent.last != token - 1 && extent.first != token + 1)) {
            site->obstacle = "a macro or a directive hides where an operand ends";
            return site;
        }
        *operand++ = extent_range(syntax, extent);
        if (extent.first < token)
            whole.first = extent.first;
        else
            whole.last = extent.last;
    }
    site->whole = extent_range(syntax, whole);
    site->obstacle = obstacle_in_pattern(syntax, site, node);
    return site;
}

struct site *add_whole_site(struct finder *finder, const struct node *node, const char *ending,
                            const char *pattern)
{
    struct extent extent;
    if (!node_extent(finder->syntax, node, NO_TOKEN, &extent) ||
        (ending && !token_is(finder->syntax, extent.last + 1, ending)))
        return NULL;
    struct site *site = add_site(finder, extent_range(finder->syntax, extent), pattern);
    site->operands[0] = site->whole;
    return site;
}

/* Whether these would be read as one token, or as the start of a comment. */
static bool would_join(char left, char right)
{
    return (aps_is_in_name(left) && aps_is_in_name(right)) || (left == '/' && right == '*') ||
           (left && left == right && strchr("+-&|<>/", left));
}

void add_edit(struct finder *finder, struct site *site, const char *kind, struct range range,
              const char *mutated)
{
    const char *text = finder->syntax->text.start;
    char before = text[range.start - 1], after = text[range.end];
    size_t length = strlen(mutated);
    bool spaces_start = would_join(before, *(length ? mutated : &after));
    bool reads_as_exponent = length && *mutated == '0' && aps_lower(mutated[length - 1]) == 'e' &&
                             (after == '+' || after == '-');
    bool spaces_end = reads_as_exponent || (length && would_join(mutated[length - 1], after));
    if (spaces_start || spaces_end)
        mutated = aps_format(finder->arena, "%s%s%s", spaces_start ? " " : "", mutated,
                             spaces_end ? " " : "");
    *APS_APPEND(finder->arena, site->edits) = (struct edit){kind, range, mutated};
}

/* Only these have mutants of another precedence. The later binds tighter; 0 is none of them. */
static int precedence(struct aps_span symbol)
{
    static const char *const ORDER[] = {"||", "&&", "|", "^", "&"};
    for (size_t i = 0; i < APS_COUNT(ORDER); i++)
        if (aps_span_is(symbol, ORDER[i]))
            return (int)i + 1;
    return 0;
}

static bool is_hidden_operator(const struct node *node)
{
    return node->kind == NODE_BINARY && node->operator_token == NO_TOKEN;
}

/* Those operators are associative, so an equal precedence needs no parentheses. */
static bool binds_looser(const struct syntax *syntax, const struct node *operand, int level)
{
    while (operand->kind == NODE_CONVERSION)
        operand = operand->first_child;
    int own = operand->kind == NODE_BINARY ? precedence(operator_text(syntax, operand)) : 0;
    return is_hidden_operator(operand) || (own && own < level);
}

static bool parent_binds_tighter(const struct syntax *syntax, const struct node *node, int level)
{
    const struct node *parent = node->parent;
    while (parent->kind == NODE_CONVERSION)
        parent = parent->parent;
    return is_hidden_operator(parent) ||
           (parent->kind == NODE_BINARY && precedence(operator_text(syntax, parent)) > level);
}

static const char *enclosed(struct finder *finder, struct aps_span text, bool is_needed)
{
    return aps_format(finder->arena, is_needed ? "(%.*s)" : "%.*s", APS_SPAN_ARGS(text));
}

void add_operator_edit(struct finder *finder, struct site *site, const char *kind,
                       const struct node *node, const char *mutated)
{
    const struct syntax *syntax = finder->syntax;
    struct range token = syntax->tokens.items[node->operator_token].range;
    int level = site->obstacle ? 0 : precedence(aps_span_of(mutated));
    bool left = level && binds_looser(syntax, node->first_child, level);
    bool right = level && binds_looser(syntax, node->last_child, level);
    bool whole = level && parent_binds_tighter(syntax, node, level);
    if (!left && !right && !whole) {
        add_edit(finder, site, kind, token, mutated);
        return;
    }
    struct aps_span before = range_text(syntax, (struct range){site->operands[0].end, token.start});
    struct aps_span after = range_text(syntax, (struct range){token.end, site->operands[1].start});
    const char *text = aps_format(finder->arena, "%s%.*s%s%.*s%s",
                                  enclosed(finder, range_text(syntax, site->operands[0]), left),
                                  APS_SPAN_ARGS(before), mutated, APS_SPAN_ARGS(after),
                                  enclosed(finder, range_text(syntax, site->operands[1]), right));
    add_edit(finder, site, kind, site->whole, enclosed(finder, aps_span_of(text), whole));
}
