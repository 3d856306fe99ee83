/* && and || take each other's place. Both still evaluate their right operand only if need be. */
#include "source/operators/operators.h"

void find_logical(struct finder *finder, const struct node *node)
{
    bool is_and = operator_is(finder->syntax, node, "&&");
    if (node->kind != NODE_BINARY || (!is_and && !operator_is(finder->syntax, node, "||")))
        return;
    const char *pattern = aps_format(finder->arena,
                                     "(aps_mutant_left($n,%d,!!($1))"
                                     "?aps_mutant_right($n,%d,%d,!!($2))"
                                     ":aps_mutant_choose($n,0,0)==%d)",
                                     is_and, is_and, node->last_child->has_effects, is_and);
    struct site *site = add_operator_site(finder, node, pattern);
    add_operator_edit(finder, site, "logical", node, is_and ? "||" : "&&");
}
