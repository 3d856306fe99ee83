/* A call or an assignment that is a statement of its own is left out. */
#include "source/operators/operators.h"

static bool is_statement(const struct node *node)
{
    const struct node *parent = node->parent;
    switch (parent ? parent->kind : NODE_OTHER) {
    case NODE_BLOCK: /* the last statement of ({ ... }) is its value */
        return node->next || !parent->parent || parent->parent->kind != NODE_STATEMENT_EXPRESSION;
    case NODE_IF:
        return node->previous;
    case NODE_DO:
        return !node->previous;
    case NODE_WHILE:
    case NODE_FOR:
    case NODE_SWITCH:
        return !node->next;
    case NODE_LABEL:
        return !node->next && is_statement(parent);
    default:
        return false;
    }
}

void find_statement(struct finder *finder, const struct node *node)
{
    if (!is_statement(node))
        return;
    const struct node *action = node_inside(node->kind == NODE_CAST ? node->last_child : node);
    bool assigns =
        action->kind == NODE_COMPOUND_ASSIGNMENT || operator_is(finder->syntax, action, "=");
    if (!assigns && action->kind != NODE_CALL)
        return;
    struct site *site =
        add_whole_site(finder, node, ";", "(aps_mutant_choose($n,1,0)?(void)0:(void)($1))");
    if (site)
        add_edit(finder, site, assigns ? "removed-assignment" : "removed-call", site->whole,
                 "(void)0");
}
