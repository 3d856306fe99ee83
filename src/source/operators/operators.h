/* The families of mutation operators. Each is shown every node, and adds its sites. */
#ifndef APS_SOURCE_OPERATORS_OPERATORS_H
#define APS_SOURCE_OPERATORS_OPERATORS_H

#include "source/sites.h"

struct finder {
    struct aps_arena *arena;
    const struct syntax *syntax;
    struct sites sites;
};

void find_loop(struct finder *finder, const struct node *node);
void find_statement(struct finder *finder, const struct node *node);
void find_condition(struct finder *finder, const struct node *node);
void find_logical(struct finder *finder, const struct node *node);
void find_comparison(struct finder *finder, const struct node *node);
void find_arithmetic(struct finder *finder, const struct node *node);
void find_unary(struct finder *finder, const struct node *node);
void find_constant(struct finder *finder, const struct node *node);

/* comparison.c: whether the constant's mutants belong to the comparison whose operand it is. */
bool is_compared_constant(const struct syntax *syntax, const struct node *constant);

/* constant.c: adds the edit that moves it by `step`, which is 1 or -1, if there is such an edit. */
bool add_moved_constant(struct finder *finder, struct site *site, const struct node *constant,
                        int step);

/* site.c: the sites that these return are valid until the next is added. */

/* For a node whose operator is written in the file. Its children become the operands. */
struct site *add_operator_site(struct finder *finder, const struct node *node, const char *pattern);

/* The node itself becomes the operand. NULL if a macro has written it, or the token `ending`. */
struct site *add_whole_site(struct finder *finder, const struct node *node, const char *ending,
                            const char *pattern);

void add_edit(struct finder *finder, struct site *site, const char *kind, struct range range,
              const char *mutated);

/* It adds parentheses where the new operator would take other operands than the old. */
void add_operator_edit(struct finder *finder, struct site *site, const char *kind,
                       const struct node *node, const char *mutated);

/* A pattern that evaluates `statements` in order, and has the value of the last. */
const char *block_pattern(struct finder *finder, const char *statements);

#define UNUSUAL_TYPE "an operand has an unusual type"

#endif
