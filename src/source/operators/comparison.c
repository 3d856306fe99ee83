/*
 * A comparison has its boundary moved, and is negated. It also holds the mutants of a constant that
 * it compares with, so that `n < 11` for `n < 10` differs only where n is 10.
 */
#include "runtime/source/mutants.h"
#include "source/operators/operators.h"

enum {
    BELOW = APS_MUTANT_FAR_BELOW | APS_MUTANT_JUST_BELOW,
    ABOVE = APS_MUTANT_FAR_ABOVE | APS_MUTANT_JUST_ABOVE,
};

static const struct relation {
    const char *text, *boundary, *negation;
    unsigned zones;
} RELATIONS[] = {
    {"<", "<=", ">=", BELOW},
    {"<=", "<", ">", BELOW | APS_MUTANT_EQUAL},
    {">", ">=", "<=", ABOVE},
    {">=", ">", "<", ABOVE | APS_MUTANT_EQUAL},
    {"==", NULL, "!=", APS_MUTANT_EQUAL},
    {"!=", NULL, "==", BELOW | ABOVE | APS_MUTANT_UNORDERED},
};

static const struct relation *relation_named(struct aps_span text)
{
    for (size_t i = 0; i < APS_COUNT(RELATIONS); i++)
        if (aps_span_is(text, RELATIONS[i].text))
            return &RELATIONS[i];
    return NULL;
}

/* The zones in which the relation holds once its left operand has grown by `step`. */
static unsigned shifted(unsigned zones, int step)
{
    zones &= BELOW | APS_MUTANT_EQUAL | ABOVE;
    if (step > 0)
        return zones >> 1 | (zones & APS_MUTANT_FAR_ABOVE);
    return zones << 1 | (zones & APS_MUTANT_FAR_BELOW);
}

bool is_compared_constant(const struct syntax *syntax, const struct node *constant)
{
    const struct node *operand = node_outside(constant);
    return (constant->kind == NODE_INTEGER || constant->kind == NODE_CHARACTER) &&
           relation_named(operator_text(syntax, operand->parent)) && operand->type_name &&
           (operand->type == TYPE_SIGNED || operand->type == TYPE_UNSIGNED);
}

static void put_zones(FILE *out, unsigned zones)
{
    fprintf(out, "\\%o", zones);
}

/* Returns the relations, as the content of a string literal. */
static const char *add_edits(struct finder *finder, struct site *site, const struct node *node,
                             const struct relation *relation)
{
    struct aps_builder relations;
    FILE *out = aps_builder_open(&relations);
    put_zones(out, relation->zones);
    if (relation->boundary) {
        add_operator_edit(finder, site, "boundary", node, relation->boundary);
        put_zones(out, relation_named(aps_span_of(relation->boundary))->zones);
    }
    add_operator_edit(finder, site, "negation", node, relation->negation);
    put_zones(out, relation_named(aps_span_of(relation->negation))->zones);

    for (const struct node *operand = node->first_child; operand; operand = operand->next) {
        const struct node *constant = node_inside(operand);
        for (int step = 1; step >= -1 && is_compared_constant(finder->syntax, constant); step -= 2)
            if (add_moved_constant(finder, site, constant, step))
                put_zones(out, shifted(relation->zones, operand->next ? step : -step));
    }
    return aps_builder_close(&relations, finder->arena);
}

static bool is_literal(const struct node *operand)
{
    enum node_kind kind = node_inside(operand)->kind;
    return kind == NODE_INTEGER || kind == NODE_CHARACTER;
}

/* A call may evaluate its arguments in any order, so a block keeps the order where it matters. */
static const char *pattern_of(struct finder *finder, const struct node *node, size_t count,
                              const char *relations)
{
    const struct node *left = node->first_child, *right = node->last_child;
    const char *type = left->type_name;
    const char *call =
        left->type == TYPE_REAL
            ? aps_format(finder->arena, "aps_mutant_compare_reals($n,%zu,\"%s\"", count, relations)
            : aps_format(finder->arena, "aps_mutant_compare($n,%zu,\"%s\",%d", count, relations,
                         left->type == TYPE_SIGNED);
    if (!node->has_effects || is_literal(left) || is_literal(right) || node->has_compound_literal)
        return aps_format(finder->arena, "%s,(%s)($1),(%s)($2))", call, type, type);
    return block_pattern(finder,
                         aps_format(finder->arena, "%s aps_a$n=(%s)($1);%s,aps_a$n,(%s)($2))", type,
                                    type, call, type));
}

void find_comparison(struct finder *finder, const struct node *node)
{
    const struct relation *relation = relation_named(operator_text(finder->syntax, node));
    if (!relation)
        return;
    struct site *site = add_operator_site(finder, node, "");
    const char *relations = add_edits(finder, site, node, relation);
    if (node->first_child->type_name && node->first_child->type == node->last_child->type)
        site->pattern = pattern_of(finder, node, site->edits.count, relations);
    else
        site->obstacle = UNUSUAL_TYPE;
}
