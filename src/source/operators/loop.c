/*
 * A loop's own keyword has no mutants, but its rounds are counted from each entry. That tells an
 * endless loop, early, from a mutant that only does more work, such as one that loses a cache.
 */
#include "source/operators/operators.h"

/* NO_TOKEN if a directive comes in between. */
static int end_of_head(const struct syntax *syntax, int keyword)
{
    int depth = 0;
    for (int token = keyword + 1; token_text(syntax, token).length; token++) {
        depth += token_is(syntax, token, "(") - token_is(syntax, token, ")");
        if (depth == 0 || token_is(syntax, token, "#"))
            return token_is(syntax, token, ")") ? token : NO_TOKEN;
    }
    return NO_TOKEN;
}

void find_loop(struct finder *finder, const struct node *node)
{
    const struct syntax *syntax = finder->syntax;
    struct extent head = {node->edges.first, NO_TOKEN};
    if (node->kind == NODE_DO && token_is(syntax, head.first, "do"))
        head.last = head.first;
    if ((node->kind == NODE_FOR && token_is(syntax, head.first, "for")) ||
        (node->kind == NODE_WHILE && token_is(syntax, head.first, "while")))
        head.last = end_of_head(syntax, head.first);
    if (head.last == NO_TOKEN)
        return;
    struct range range = extent_range(syntax, head);
    *APS_APPEND(finder->arena, finder->sites) = (struct site){
        .whole = range,
        .operands = {range},
        .pattern = "if(aps_mutant_enter_loop($i)){}else $1 if(aps_mutant_go_round($i)){}else ",
        .is_loop = true,
    };
}
