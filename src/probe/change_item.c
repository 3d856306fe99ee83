/* Alters one item of a list, or one line, by its own shape. JSON stays well formed. */
#include <string.h>

#include "probe/changer.h"

enum { DEEPEST_NESTING = 16 };

struct alteration {
    struct aps_arena *arena;
    enum place place;
    bool is_in_json;
    int depth;
};

static const char *altered(struct alteration how, const char *text);

static bool is_member(const struct shape *shape)
{
    return (shape->kind == SHAPE_TEXT || shape->kind == SHAPE_LINES) &&
           value_of_member(shape->core).length > 0;
}

size_t index_at(enum place place, size_t count)
{
    const size_t indexes[] = {[AT_FIRST] = 0, [AT_MIDDLE] = count / 2, [AT_LAST] = count - 1};
    return indexes[place];
}

/* Numbers go up at the first place and down elsewhere, so a one-sided check meets both. */
static int direction_of(struct alteration how)
{
    return how.place == AT_FIRST ? 1 : -1;
}

static const char *altered_number(struct alteration how, const struct shape *shape)
{
    int direction = numeral_is_zero(&shape->numeral) ? 1 : direction_of(how);
    const char *next = numeral_next(how.arena, &shape->numeral, direction);
    return next ? aps_splice(how.arena, shape->text, shape->core, next) : NULL;
}

static const char *altered_fields(struct alteration how, const struct shape *shape)
{
    size_t last = shape->parts.count - 1;
    const char *moved = with_field_moved(how.arena, shape, last, direction_of(how));
    return moved ? moved : with_field_moved(how.arena, shape, last, -direction_of(how));
}

static const char *altered_inside(struct alteration how, const char *text, struct aps_span inner)
{
    if (inner.length == 0 || how.depth++ == DEEPEST_NESTING)
        return NULL;
    return aps_splice(how.arena, text, inner, altered(how, aps_copy(how.arena, inner)));
}

const char *with_first_item(struct aps_arena *arena, const struct shape *empty)
{
    return aps_splice(arena, empty->text, empty->core,
                      empty->bracket == '{' ? "{\"x\": 1}" : "[1]");
}

static const char *altered_json(struct alteration how, const struct shape *shape)
{
    if (shape->parts.count == 0)
        return with_first_item(how.arena, shape);
    how.is_in_json = true;
    return altered_inside(how, shape->text,
                          shape->parts.items[index_at(how.place, shape->parts.count)]);
}

/* NULL if the shape has no rule of its own. */
static const char *altered_by_shape(struct alteration how, const struct shape *shape)
{
    if (shape->kind == SHAPE_TRUTH)
        return aps_splice(how.arena, shape->text, shape->core, other_truth(how.arena, shape->core));
    if (shape->kind == SHAPE_NUMBER)
        return altered_number(how, shape);
    if (shape->kind == SHAPE_FIELDS)
        return altered_fields(how, shape);
    if (shape->is_json)
        return altered_json(how, shape);
    if (how.is_in_json && strcmp(shape->text, "null") == 0)
        return "0";
    if (is_member(shape))
        return altered_inside(how, shape->text, value_of_member(shape->core));
    return NULL;
}

static const char *altered(struct alteration how, const char *text)
{
    struct shape shape = read_shape(how.arena, text);
    const char *result = altered_by_shape(how, &shape);
    if (!result)
        result = with_character_altered(how.arena, text, shape.core, how.place);
    return result ? result : aps_splice(how.arena, text, shape.core, "x");
}

const char *altered_part(const struct changer *changer, const char *part, enum place place)
{
    if (changer->shape.kind == SHAPE_BYTES)
        return with_character_altered(changer->arena, part, aps_span_of(part), AT_LAST);
    return altered((struct alteration){changer->arena, place, changer->shape.is_json, 0}, part);
}

const char *renamed_part(const struct changer *changer, const char *part)
{
    struct shape shape = read_shape(changer->arena, part);
    if (!is_member(&shape))
        return altered_part(changer, part, AT_FIRST);
    return with_character_altered(changer->arena, part, shape.core, AT_FIRST);
}
