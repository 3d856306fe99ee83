/*
 * Arithmetic, bitwise and shift operators, and their compound assignments. Both operators are
 * written out, so that each traps, wraps and meets a sanitizer as it would in ordinary C.
 */
#include <string.h>

#include "source/operators/operators.h"

#define A "aps_a$n"
#define B "aps_b$n"

static const struct swap {
    const char *original, *mutated, *kind;
    const char *differs; /* never false where the two results differ */
} SWAPS[] = {
    {"+", "-", "arithmetic", B "!=0"},
    {"-", "+", "arithmetic", B "!=0"},
    {"*", "/", "arithmetic", "(" B "!=1)&((" B ">0)|(" B "!=-1))&((" A "!=0)|(" B "==0))"},
    {"/", "*", "arithmetic", "(" B "!=1)&((" B ">0)|(" B "!=-1))&((" A "!=0)|(" B "==0))"},
    {"%", "/", "arithmetic", "!" B "||" A "%" B "!=" A "/" B},
    {"&", "|", "bitwise", A "!=" B},
    {"|", "&", "bitwise", A "!=" B},
    {"^", "|", "bitwise", "(" A "&" B ")!=0"},
    {"<<", ">>", "bitwise", "(" A "!=0)&(" B "!=0)"},
    {">>", "<<", "bitwise", "(" A "!=0)&(" B "!=0)"},
};

static const struct swap *swap_of(struct aps_span symbol)
{
    for (size_t i = 0; i < APS_COUNT(SWAPS); i++)
        if (aps_span_is(symbol, SWAPS[i].original))
            return &SWAPS[i];
    return NULL;
}

/* Neither `p - q` nor `n + p` has a counterpart, and a compiler rejects `n / 0`. */
static bool has_mutant(const struct node *node, const struct swap *swap)
{
    const struct node *right = node_inside(node->last_child);
    bool divides_by_zero = *swap->mutated == '/' && right->kind == NODE_INTEGER && !right->value;
    return node->last_child->type != TYPE_POINTER && !divides_by_zero;
}

/* Results that compare equal may still be zeros of two signs. */
static bool may_always_differ(const struct node *node)
{
    return node->first_child->type == TYPE_REAL || node->last_child->type == TYPE_REAL;
}

/* The + is for bit-fields, which __auto_type refuses. */
static const char *binary_pattern(struct finder *finder, const struct node *node,
                                  const struct swap *swap)
{
    return aps_format(finder->arena,
                      "__auto_type " A "=%s($1);__auto_type " B "=+($2);"
                      "aps_mutant_choose($n,%s,%d)?" A "%s" B ":" A "%s" B,
                      node->first_child->type == TYPE_POINTER ? "" : "+", swap->differs,
                      may_always_differ(node), swap->mutated, swap->original);
}

/* The right side comes first, as in gcc and clang. The left is read ahead only if that is safe. */
static const char *assignment_pattern(struct finder *finder, const struct node *node,
                                      const struct swap *swap)
{
    bool needs_left = strstr(swap->differs, A), can_read_left = !node->first_child->has_effects;
    return aps_format(finder->arena,
                      "__auto_type " B "=+($2);%s"
                      "aps_mutant_choose($n,%s,%d)?(($1)%s=" B "):(($1)%s=" B ")",
                      needs_left && can_read_left ? "__auto_type " A "=+($1);" : "",
                      needs_left && !can_read_left ? "1" : swap->differs, may_always_differ(node),
                      swap->mutated, swap->original);
}

void find_arithmetic(struct finder *finder, const struct node *node)
{
    bool assigns = node->kind == NODE_COMPOUND_ASSIGNMENT;
    struct aps_span symbol = operator_text(finder->syntax, node);
    symbol.length -= assigns && symbol.length;
    const struct swap *swap = assigns || node->kind == NODE_BINARY ? swap_of(symbol) : NULL;
    if (!swap || !has_mutant(node, swap))
        return;
    const char *statements =
        assigns ? assignment_pattern(finder, node, swap) : binary_pattern(finder, node, swap);
    struct site *site = add_operator_site(finder, node, block_pattern(finder, statements));
    add_operator_edit(finder, site, swap->kind, node,
                      aps_format(finder->arena, "%s%s", swap->mutated, assigns ? "=" : ""));
    if (node->first_child->type == TYPE_OTHER || node->last_child->type == TYPE_OTHER)
        site->obstacle = UNUSUAL_TYPE;
}
