/* Moves an integer or a character constant up and down by one. It keeps its type and base. */
#include <inttypes.h>
#include <string.h>

#include "source/operators/operators.h"

/* At these a constant may take another type. */
static bool starts_wider_type(uint64_t value)
{
    return value == 0 || value == UINT64_C(1) << 31 || value == UINT64_C(1) << 32 ||
           value == UINT64_C(1) << 63;
}

static const char *spell_character(struct aps_arena *arena, uint64_t value)
{
    if (value == '\'' || value == '\\')
        return aps_format(arena, "'\\%c'", (int)value);
    return aps_format(arena, value >= ' ' && value <= '~' ? "'%c'" : "'\\%o'", (int)value);
}

static const char *spell_integer(struct aps_arena *arena, const char *original, uint64_t value)
{
    size_t length = strlen(original);
    while (strchr("uUlL", original[length - 1]))
        length--;
    const char *suffix = original + length;
    if (original[0] != '0' || length == 1)
        return aps_format(arena, "%" PRIu64 "%s", value, suffix);
    if (!aps_is_letter(original[1]))
        return aps_format(arena, "0%" PRIo64 "%s", value, suffix);
    int width = aps_lower(original[1]) == 'x' ? (int)length - 2 : 1;
    return aps_format(arena,
                      strpbrk(original, "ABCDEF") ? "0x%0*" PRIX64 "%s" : "0x%0*" PRIx64 "%s",
                      width, value, suffix);
}

static bool is_divisor(const struct syntax *syntax, const struct node *constant)
{
    const struct node *operand = node_outside(constant);
    struct aps_span symbol = operator_text(syntax, operand->parent);
    return operand->previous && symbol.length && strchr("/%", *symbol.start);
}

/* NULL unless the constant is written in the file, and can be moved that way. */
static const char *spell_moved(struct finder *finder, const struct node *constant, int step)
{
    struct aps_span text = token_text(finder->syntax, constant->edges.first);
    uint64_t value = constant->value, moved = value + (uint64_t)step;
    if (!text.length || starts_wider_type(step > 0 ? moved : value) ||
        (moved == 0 && is_divisor(finder->syntax, constant)))
        return NULL;
    if (constant->kind == NODE_CHARACTER && *text.start == '\'' && value < 128 && moved < 128)
        return spell_character(finder->arena, moved);
    if (constant->kind == NODE_INTEGER && aps_is_digit(*text.start))
        return spell_integer(finder->arena, aps_copy(finder->arena, text), moved);
    return NULL;
}

bool add_moved_constant(struct finder *finder, struct site *site, const struct node *constant,
                        int step)
{
    const char *moved = spell_moved(finder, constant, step);
    if (moved)
        add_edit(finder, site, "constant",
                 finder->syntax->tokens.items[constant->edges.first].range, moved);
    return moved;
}

/* Neither a null pointer nor the 0 of `= {0}` is a number. */
static bool is_number(const struct node *constant)
{
    const struct node *operand = node_outside(constant), *parent = operand->parent;
    bool is_alone = parent->kind == NODE_INITIALIZER_LIST && !operand->previous && !operand->next;
    return operand->type != TYPE_POINTER && !(is_alone && constant->value == 0) &&
           !(parent->kind == NODE_CAST && parent->type == TYPE_POINTER);
}

void find_constant(struct finder *finder, const struct node *node)
{
    if ((node->kind != NODE_INTEGER && node->kind != NODE_CHARACTER) ||
        is_compared_constant(finder->syntax, node) || !is_number(node))
        return;
    bool up = spell_moved(finder, node, 1), down = spell_moved(finder, node, -1);
    if (!up && !down)
        return;
    const char *pattern = aps_format(finder->arena, "($1 +aps_mutant_step($n,%d,%d))", up, down);
    struct site *site = add_whole_site(finder, node, NULL, pattern);
    for (int step = 1; site && step >= -1; step -= 2)
        add_moved_constant(finder, site, node, step);
}
