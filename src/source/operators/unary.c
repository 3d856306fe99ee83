/* ++ and -- take each other's place, and ! and - are dropped. */
#include <string.h>

#include "source/operators/operators.h"

static void swap_step(struct finder *finder, const struct node *node, const char *original,
                      const char *mutated)
{
    const char *pattern =
        aps_format(finder->arena,
                   node->first_child->starts_parent ? "(aps_mutant_choose($n,1,0)?($1)%s:($1)%s)"
                                                    : "(aps_mutant_choose($n,1,0)?%s($1):%s($1))",
                   mutated, original);
    add_operator_edit(finder, add_operator_site(finder, node, pattern), "increment", node, mutated);
}

static bool is_only_tested(const struct syntax *syntax, const struct node *node)
{
    node = node_outside(node);
    return node_is_condition(syntax, node) || operator_is(syntax, node->parent, "&&") ||
           operator_is(syntax, node->parent, "||") || operator_is(syntax, node->parent, "!");
}

/* Where its value is used, a wider operand cannot stand in for the int, and so becomes `!!x`. */
static void drop_not(struct finder *finder, const struct node *node)
{
    const struct node *operand = node->first_child;
    bool is_int = operand->type_name && strcmp(operand->type_name, "int") == 0;
    const char *pattern = is_int ? "aps_mutant_not($n,($1))" : "aps_mutant_not($n,!!($1))";
    add_operator_edit(finder, add_operator_site(finder, node, pattern), "dropped-not", node,
                      is_int || is_only_tested(finder->syntax, node) ? "" : "!!");
}

static void drop_sign(struct finder *finder, const struct node *node)
{
    const char *statements =
        aps_format(finder->arena,
                   "__auto_type aps_a$n=+($1);aps_mutant_choose($n,aps_a$n!=0,%d)?aps_a$n:-aps_a$n",
                   node->type == TYPE_REAL);
    struct site *site = add_operator_site(finder, node, block_pattern(finder, statements));
    add_operator_edit(finder, site, "dropped-sign", node, "");
    if (node->type == TYPE_OTHER)
        site->obstacle = UNUSUAL_TYPE;
}

void find_unary(struct finder *finder, const struct node *node)
{
    const struct syntax *syntax = finder->syntax;
    if (node->kind != NODE_UNARY)
        return;
    if (operator_is(syntax, node, "++"))
        swap_step(finder, node, "++", "--");
    else if (operator_is(syntax, node, "--"))
        swap_step(finder, node, "--", "++");
    else if (operator_is(syntax, node, "!"))
        drop_not(finder, node);
    else if (operator_is(syntax, node, "-"))
        drop_sign(finder, node);
}
