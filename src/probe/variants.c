#include "probe/variants.h"

#include <string.h>

#include "probe/vary_number.h"
#include "probe/vary_parts.h"
#include "probe/vary_text.h"

/* 12:00 may be 12:00:00, and 1h30m may be 90m. The value's own probes move each field anyway. */
static bool is_other_notation(const struct variation *variation, const char *peer)
{
    struct shape own = variation->shape, other = read_shape(variation->arena, peer);
    if (own.kind == SHAPE_FIELDS && other.kind == SHAPE_FIELDS)
        return own.parts.count != other.parts.count ||
               !(own.formats == other.formats || own.formats & other.formats);
    return (own.kind == SHAPE_FIELDS && other.kind == SHAPE_NUMBER) ||
           (own.kind == SHAPE_NUMBER && other.kind == SHAPE_FIELDS);
}

/* Whoever accepts a part of the text, or more than it, has accepted such a peer too. */
static bool is_worth_trying(const struct variation *variation, const char *peer)
{
    const struct variant_request *request = variation->request;
    if (variation->shape.kind != SHAPE_NUMBER) {
        if ((request->exempt & PROBE_BIT(PROBE_SHORTER)) && strstr(request->text, peer))
            return false;
        if ((request->exempt & PROBE_BIT(PROBE_LONGER)) && strstr(peer, request->text))
            return false;
    }
    if (!request->is_input && is_other_notation(variation, peer))
        return false;
    if ((request->exempt & PROBE_BIT(PROBE_REORDERED)) &&
        may_mean_the_same_in_any_order(request->text, peer))
        return false;
    return is_new_variant(variation, peer) && !may_mean_the_same(request->text, peer);
}

static bool add_peer(struct variation *variation, const char *peer)
{
    bool is_added = is_worth_trying(variation, peer);
    if (is_added)
        add_variant(variation, (struct variant){.kind = PROBE_OTHER, .text = peer});
    return is_added;
}

static size_t count_up_to(struct aps_strings sorted, const char *text)
{
    size_t low = 0, high = sorted.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(sorted.items[middle], text) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/*
 * A loose check is likeliest to confuse an expectation with its two neighbours in byte order. An
 * input takes one of those, and the peer halfway round the list, which is likelier to matter.
 */
static void add_peers(struct variation *variation)
{
    enum { FURTHEST_NEIGHBOUR = 32 };
    struct aps_strings peers = variation->request->peers;
    size_t next = count_up_to(peers, variation->request->text);
    for (int direction = 1; direction >= -1; direction -= 2) {
        if (direction < 0 && variation->request->is_input)
            next += peers.count / 2;
        for (size_t i = 0; i < peers.count && i < FURTHEST_NEIGHBOUR; i++) {
            size_t index = direction > 0 ? next + i : next + peers.count - 1 - i;
            if (add_peer(variation, peers.items[index % peers.count]))
                break;
        }
    }
}

static void add_near_variants(struct variation *variation)
{
    switch (variation->shape.kind) {
    case SHAPE_NUMBER:
        add_number_variants(variation);
        break;
    case SHAPE_FIELDS:
        add_field_variants(variation);
        if (variation->shape.has_words)
            add_text_variants(variation);
        break;
    case SHAPE_TEXT:
        add_text_variants(variation);
        break;
    default:
        add_part_variants(variation);
    }
    if (variation->shape.bracket && !variation->request->is_input)
        add_cuts_through_brackets(variation);
    if (variation->request->is_doc_string && variation->shape.kind != SHAPE_LINES &&
        !variation->shape.is_json)
        add_line_to_single_line(variation);
}

static void add_emptied(struct variation *variation, struct aps_span content, bool is_malformed)
{
    add_in_place_of(variation, content,
                    (struct variant){PROBE_EMPTY, PROBE_BIT(PROBE_SHORTER), "", .is_extreme = true,
                                     .is_malformed = is_malformed});
}

/* With "Then it is valid JSON", all that matters about an input is that it is well formed. */
static void add_far_variants(struct variation *variation)
{
    const struct shape *shape = &variation->shape;
    if (shape->kind == SHAPE_NUMBER) {
        add_far_number_variants(variation);
    } else if (shape->kind == SHAPE_FIELDS) {
        add_far_field_variants(variation);
    } else {
        if (shape->bracket && shape->parts.count)
            add_emptied(variation, (struct aps_span){shape->core.start + 1, shape->core.length - 2},
                        false);
        add_emptied(variation, shape->core, shape->bracket != '\0');
    }
}

struct variants list_variants(struct aps_arena *arena, const struct variant_request *request)
{
    struct variation variation = {arena, request, .shape = read_shape(arena, request->text)};
    if (variation.shape.kind == SHAPE_TRUTH) {
        add_splice(&variation, PROBE_OTHER, variation.shape.core,
                   other_truth(arena, variation.shape.core));
        return variation.variants;
    }
    add_near_variants(&variation);
    add_peers(&variation);
    if (request->is_input)
        add_far_variants(&variation);
    for (size_t i = 0; i < request->last_resort.count; i++)
        add_peer(&variation, request->last_resort.items[i]);
    return variation.variants;
}
