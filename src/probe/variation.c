#include "probe/variation.h"

#include <string.h>

static bool is_the_same_double(const struct numeral *original, const char *text)
{
    struct numeral numeral;
    double before, after;
    return read_numeral(aps_span_of(text), &numeral) && numeral_to_double(original, &before) &&
           numeral_to_double(&numeral, &after) && before == after;
}

bool is_new_variant(const struct variation *variation, const char *text)
{
    if (variation->is_double && is_the_same_double(&variation->shape.numeral, text))
        return false;
    for (size_t i = 0; i < variation->variants.count; i++)
        if (strcmp(variation->variants.items[i].text, text) == 0)
            return false;
    return strcmp(variation->request->text, text) != 0;
}

void add_variant(struct variation *variation, struct variant variant)
{
    if (!variant.exempted_by)
        variant.exempted_by = PROBE_BIT(variant.kind);
    if (variant.text && !(variation->request->exempt & variant.exempted_by) &&
        is_new_variant(variation, variant.text))
        *APS_APPEND(variation->arena, variation->variants) = variant;
}

void add_in_place_of(struct variation *variation, struct aps_span part, struct variant variant)
{
    if (variant.text)
        variant.text = aps_splice(variation->arena, variation->shape.text, part, variant.text);
    add_variant(variation, variant);
}

void add_splice(struct variation *variation, enum probe_kind kind, struct aps_span part,
                const char *with)
{
    bool is_emptied = with && !*with && part.length == variation->shape.core.length;
    add_in_place_of(variation, part,
                    (struct variant){kind, .text = with, .is_extreme = is_emptied});
}
