#include "source/syntax.h"

#include <string.h>

int token_at(const struct syntax *syntax, size_t offset)
{
    size_t low = 0, high = syntax->tokens.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (syntax->tokens.items[middle].range.start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (int)low - 1;
}

struct aps_span range_text(const struct syntax *syntax, struct range range)
{
    return (struct aps_span){syntax->text.start + range.start, range.end - range.start};
}

struct aps_span token_text(const struct syntax *syntax, int token)
{
    if (token < 0 || (size_t)token >= syntax->tokens.count)
        return aps_span_of("");
    return range_text(syntax, syntax->tokens.items[token].range);
}

bool token_is(const struct syntax *syntax, int token, const char *text)
{
    return aps_span_is(token_text(syntax, token), text);
}

struct range extent_range(const struct syntax *syntax, struct extent extent)
{
    return (struct range){syntax->tokens.items[extent.first].range.start,
                          syntax->tokens.items[extent.last].range.end};
}

struct aps_span operator_text(const struct syntax *syntax, const struct node *node)
{
    return token_text(syntax, node->operator_token);
}

bool operator_is(const struct syntax *syntax, const struct node *node, const char *text)
{
    return token_is(syntax, node->operator_token, text);
}

static bool holds(struct extent extent, int token)
{
    return extent.first <= token && token <= extent.last;
}

static bool is_placed(const struct node *node)
{
    return node->edges.first != NO_TOKEN && node->edges.last != NO_TOKEN;
}

/* The token, or the outermost use of a macro that holds it but not `other`. */
static struct extent widen(const struct syntax *syntax, int token, int other)
{
    const struct token *tokens = syntax->tokens.items;
    struct extent widest = {token, token};
    for (int name = tokens[token].macro; name != NO_TOKEN; name = tokens[name].outer) {
        struct extent use = {name, tokens[name].macro_end};
        if (holds(use, other))
            break;
        widest = use;
    }
    return widest;
}

static int if_operator(const struct syntax *syntax, int token)
{
    struct aps_span text = token_text(syntax, token);
    return text.length && strchr("+-*/%&|^<>=!~,", *text.start) ? token : NO_TOKEN;
}

static int find_infix(const struct syntax *syntax, const struct node *left,
                      const struct node *right)
{
    int before = widen(syntax, left->edges.last, right->edges.first).last;
    int after = widen(syntax, right->edges.first, left->edges.last).first;
    bool parts_arguments =
        token_is(syntax, before + 1, ",") && syntax->tokens.items[before + 1].macro != NO_TOKEN;
    return after == before + 2 && !parts_arguments ? if_operator(syntax, before + 1) : NO_TOKEN;
}

/* libclang does not tell which operator a node has, so it is read from between the operands. */
int find_operator(const struct syntax *syntax, const struct node *node)
{
    const struct node *first = node->first_child, *last = node->last_child;
    if (!first || !is_placed(node) || !is_placed(first) || !is_placed(last))
        return NO_TOKEN;
    if (node->kind == NODE_UNARY)
        return if_operator(syntax, first->starts_parent ? node->edges.last : node->edges.first);
    bool is_infix = node->kind == NODE_BINARY || node->kind == NODE_COMPOUND_ASSIGNMENT;
    return is_infix && first != last ? find_infix(syntax, first, last) : NO_TOKEN;
}

/* Whether a use of a macro also yields what comes before the node, as SUM does in `SUM * 2`. */
static bool spills_before(const struct node *node, struct extent use)
{
    for (; node->parent; node = node->parent) {
        if (node->previous)
            return holds(use, node->previous->edges.last) || holds(use, node->parent->edges.first);
        if (!node->starts_parent)
            return holds(use, node->parent->edges.first);
    }
    return false;
}

/* A semicolon that is a statement of its own shows that the macro has brought another. */
static bool spills_after(const struct syntax *syntax, const struct node *node, struct extent use)
{
    use.last += token_is(syntax, use.last + 1, ";");
    for (; node; node = node->parent)
        if (node->next)
            return holds(use, node->next->edges.first);
    return false;
}

/* Brackets match, and there is no directive, and no comma that could part a macro's arguments. */
static bool can_be_wrapped(const struct syntax *syntax, struct extent extent)
{
    bool is_argument = widen(syntax, extent.first, NO_TOKEN).first < extent.first;
    int depth = 0;
    for (int i = extent.first; i <= extent.last && depth >= 0; i++) {
        char c = *token_text(syntax, i).start;
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (c == '#' || (depth == 0 && (c == ';' || (c == ',' && is_argument))))
            return false;
    }
    return depth == 0 && extent.first <= extent.last;
}

static bool is_macro_use(const struct syntax *syntax, struct extent extent)
{
    return syntax->tokens.items[extent.first].macro == extent.first;
}

bool node_extent(const struct syntax *syntax, const struct node *node, int beside,
                 struct extent *extent)
{
    if (!is_placed(node))
        return false;
    struct extent edges = node->edges;
    struct extent head = widen(syntax, edges.first, beside == NO_TOKEN ? edges.last : beside);
    struct extent tail = widen(syntax, edges.last, beside == NO_TOKEN ? edges.first : beside);
    if (is_macro_use(syntax, head))
        head.last = syntax->tokens.items[head.first].macro_end;
    int last_macro = syntax->tokens.items[tail.last].macro;
    if (last_macro != NO_TOKEN && syntax->tokens.items[last_macro].macro_end == tail.last)
        tail.first = last_macro;

    *extent = (struct extent){head.first, tail.last};
    return can_be_wrapped(syntax, *extent) && head.last <= tail.last && head.first <= tail.first &&
           !(is_macro_use(syntax, head) && spills_before(node, head)) &&
           !(is_macro_use(syntax, tail) && spills_after(syntax, node, tail));
}

static bool is_wrapper(const struct node *node)
{
    return node->kind == NODE_PARENTHESES || node->kind == NODE_CONVERSION;
}

const struct node *node_inside(const struct node *node)
{
    while (is_wrapper(node) && node->first_child)
        node = node->first_child;
    return node;
}

const struct node *node_outside(const struct node *node)
{
    while (node->parent && is_wrapper(node->parent))
        node = node->parent;
    return node;
}

bool node_is_condition(const struct syntax *syntax, const struct node *node)
{
    switch (node->parent ? node->parent->kind : NODE_OTHER) {
    case NODE_IF:
    case NODE_WHILE:
    case NODE_CHOICE:
        return !node->previous;
    case NODE_DO:
        return !node->next;
    case NODE_FOR: /* any of its clauses may be missing */
        return node->next && is_placed(node) && token_is(syntax, node->edges.first - 1, ";") &&
               token_is(syntax, node->edges.last + 1, ";");
    default:
        return false;
    }
}
