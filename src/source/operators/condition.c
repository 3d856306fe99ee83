/* A condition is made false, or true. A loop's is only made false: true would just be endless. */
#include "source/operators/operators.h"

void find_condition(struct finder *finder, const struct node *node)
{
    if (!node_is_condition(finder->syntax, node))
        return;
    int count = node->parent->kind == NODE_IF || node->parent->kind == NODE_CHOICE ? 2 : 1;
    const char *pattern = aps_format(
        finder->arena, "aps_mutant_condition($n,%d,%d,aps_mutant_is_forced($n,%d)?-1:!!($1))",
        count, node->has_effects, count);
    struct site *site = add_whole_site(finder, node, pattern);
    for (int i = 0; site && i < count; i++)
        add_edit(finder, site, "condition", site->whole, i ? "1" : "0");
}
