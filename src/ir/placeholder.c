#include "ir/placeholder.h"

#include <string.h>

bool aps_is_portable_name(struct aps_span name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!aps_is_in_name(name.start[i]))
            return false;
    return name.length > 0;
}

/* Takes `<first name>`, but not `a < b and c > d` or `<a href="x">`. */
static bool looks_like_name(struct aps_span name)
{
    for (size_t i = 0; i < name.length; i++) {
        char c = name.start[i];
        if (!aps_is_in_name(c) && !strchr(" -.", c) && (unsigned char)c < 0x80)
            return false;
    }
    return name.length > 0 && aps_trim(name).length == name.length;
}

/* strcspn() would cost each execution two page faults, for its code and for its table. */
static size_t length_to_bracket(const char *text)
{
    size_t length = 0;
    while (text[length] && text[length] != '<' && text[length] != '>')
        length++;
    return length;
}

static int compare_prefix(const void *key, const void *item)
{
    const struct aps_span *prefix = key;
    return strncmp(prefix->start, ((const struct aps_cell *)item)->text, prefix->length);
}

/* A column's own name may hold an angle bracket, so the name grows while some column starts so. */
static const struct aps_cell *match_longer_name(const struct aps_example *example,
                                                struct aps_span *name)
{
    struct aps_cells columns = example->columns;
    for (struct aps_span longer = *name; longer.start[longer.length++];) {
        if (!aps_search(&longer, columns.items, columns.count, sizeof *columns.items,
                        compare_prefix))
            break;
        longer.length += length_to_bracket(longer.start + longer.length);
        const struct aps_cell *value =
            longer.start[longer.length] == '>' ? aps_example_value(example, longer) : NULL;
        if (value) {
            *name = longer;
            return value;
        }
    }
    return NULL;
}

bool aps_next_placeholder(const char **rest, enum aps_dialect dialect,
                          const struct aps_example *example, struct aps_placeholder *found)
{
    for (const char *open = *rest; (open = strchr(open, '<')); open++) {
        struct aps_span name = {open + 1, length_to_bracket(open + 1)};
        bool closed = name.start[name.length] == '>';
        if (dialect == APS_PORTABLE && !(closed && aps_is_portable_name(name)))
            continue;

        const struct aps_cell *value = closed ? aps_example_value(example, name) : NULL;
        if (!value && dialect == APS_FULL)
            value = match_longer_name(example, &name);
        if (value || (closed && looks_like_name(name))) {
            *found = (struct aps_placeholder){{open, name.length + 2}, name, value};
            *rest = open + found->whole.length;
            return true;
        }
    }
    return false;
}

bool aps_text_names(const struct aps_execution *execution, const char *text,
                    const struct aps_cell *value)
{
    struct aps_placeholder found;
    while (aps_next_placeholder(&text, execution->feature->dialect, execution->example, &found))
        if (found.value && (!value || found.value == value))
            return true;
    return false;
}

bool aps_step_names(const struct aps_execution *execution, const struct aps_feature_step *step,
                    const struct aps_cell *value)
{
    for (size_t r = 0; r < step->table.count; r++)
        for (size_t c = 0; c < step->table.items[r].count; c++)
            if (aps_text_names(execution, step->table.items[r].items[c].text, value))
                return true;
    return aps_text_names(execution, step->text, value) ||
           (step->doc_string.text && aps_text_names(execution, step->doc_string.text, value));
}

bool aps_steps_name(const struct aps_execution *execution, const struct aps_cell *value)
{
    const struct aps_feature_step *step;
    for (size_t i = 0; (step = aps_execution_step(execution, i)); i++)
        if (aps_step_names(execution, step, value))
            return true;
    return false;
}

bool aps_next_missing_value(const char **rest, const struct aps_execution *execution, size_t index,
                            struct aps_placeholder *found)
{
    enum aps_dialect dialect = execution->feature->dialect;
    if (dialect == APS_FULL &&
        (!execution->scenario->is_outline || index < aps_background_length(execution)))
        return false;
    while (aps_next_placeholder(rest, dialect, execution->example, found))
        if (!found->value)
            return true;
    return false;
}
