/* A condition is made false, or true. A loop's is only made false: true would just be endless. */
#include "source/operators/operators.h"

/* NULL if a macro has written the test, since it may also use the condition as a value. */
static const char *ending_of(const struct syntax *syntax, const struct node *test)
{
    if (test->kind == NODE_CHOICE)
        return "?";
    int keyword = test->edges.first;
    if (keyword == NO_TOKEN || syntax->tokens.items[keyword].macro == keyword)
        return NULL;
    return test->kind == NODE_FOR ? ";" : ")";
}

void find_condition(struct finder *finder, const struct node *node)
{
    const char *ending =
        node_is_condition(finder->syntax, node) ? ending_of(finder->syntax, node->parent) : NULL;
    if (!ending)
        return;
    int count = node->parent->kind == NODE_IF || node->parent->kind == NODE_CHOICE ? 2 : 1;
    const char *pattern = aps_format(
        finder->arena, "aps_mutant_condition($n,%d,%d,aps_mutant_is_forced($n,%d)?-1:!!($1))",
        count, node->has_effects, count);
    struct site *site = add_whole_site(finder, node, ending, pattern);
    for (int i = 0; site && i < count; i++)
        add_edit(finder, site, "condition", site->whole, i ? "1" : "0");
}
