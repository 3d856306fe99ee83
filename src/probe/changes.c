#include "probe/changes.h"

#include <string.h>

#include "probe/changer.h"

static const struct {
    enum probe_kind kind;
    const char *name;
} KINDS[] = {
    {PROBE_HIGHER, "higher"},   {PROBE_LOWER, "lower"},
    {PROBE_NEGATED, "negated"}, {PROBE_WRAPPED, "wrapped"},
    {PROBE_SHORTER, "shorter"}, {PROBE_LONGER, "longer"},
    {PROBE_ALTERED, "altered"}, {PROBE_REORDERED, "reordered"},
    {PROBE_CASE, "case"},       {PROBE_OTHER, "other"},
    {ALL_PROBES, "all"},
};

const char *probe_kind_name(enum probe_kind kind)
{
    size_t i = 0;
    while (KINDS[i].kind != kind)
        i++;
    return KINDS[i].name;
}

unsigned probe_kinds_named(const char *names)
{
    unsigned kinds = 0;
    for (struct aps_span rest = aps_span_of(names), name; aps_span_cut(&rest, ',', &name);)
        for (size_t i = 0; i < APS_COUNT(KINDS); i++)
            if (aps_span_is(aps_trim(name), KINDS[i].name))
                kinds |= KINDS[i].kind;
    return kinds;
}

static bool is_new(const struct changer *changer, const char *text)
{
    for (size_t i = 0; i < changer->changes.count; i++)
        if (strcmp(changer->changes.items[i].text, text) == 0)
            return false;
    return strcmp(changer->request->text, text) != 0;
}

void add_change(struct changer *changer, struct change change)
{
    if (!change.name)
        change.name = probe_kind_name(change.kind);
    if (!(changer->request->exempt & change.kind) && is_new(changer, change.text))
        *APS_APPEND(changer->arena, changer->changes) = change;
}

void add_splice(struct changer *changer, enum probe_kind kind, struct aps_span part,
                const char *with)
{
    if (!with)
        return;
    add_change(changer, (struct change){
                            .kind = kind,
                            .text = aps_splice(changer->arena, changer->shape.text, part, with),
                            .is_extreme = !*with && part.length == changer->shape.core.length,
                        });
}

char *in_case_of(struct aps_arena *arena, struct aps_span word, const char *lower_case)
{
    char *other = aps_copy(arena, aps_span_of(lower_case));
    for (size_t i = 0; other[i]; i++) {
        char model = word.start[i ? 1 : 0];
        if (aps_lower(model) != model)
            other[i] ^= 'a' ^ 'A';
    }
    return other;
}

const char *other_truth(struct aps_arena *arena, struct aps_span word)
{
    return in_case_of(arena, word, opposite_truth(word));
}

/* 12:00 may be 12:00:00, and 1h30m may be 90m. The value's own probes move each field anyway. */
static bool is_other_notation(const struct changer *changer, const char *peer)
{
    struct shape own = changer->shape, other = read_shape(changer->arena, peer);
    if (own.kind == SHAPE_FIELDS && other.kind == SHAPE_FIELDS)
        return own.parts.count != other.parts.count ||
               !(own.formats == other.formats || own.formats & other.formats);
    return (own.kind == SHAPE_FIELDS && other.kind == SHAPE_NUMBER) ||
           (own.kind == SHAPE_NUMBER && other.kind == SHAPE_FIELDS);
}

/* Whoever accepts a part of the text, or more than it, has accepted such a peer too. */
static bool is_worth_trying(const struct changer *changer, const char *peer)
{
    const struct change_request *request = changer->request;
    if (changer->shape.kind != SHAPE_NUMBER) {
        if ((request->exempt & PROBE_SHORTER) && strstr(request->text, peer))
            return false;
        if ((request->exempt & PROBE_LONGER) && strstr(peer, request->text))
            return false;
    }
    if (!request->wants_far && is_other_notation(changer, peer))
        return false;
    if ((request->exempt & PROBE_REORDERED) && may_mean_the_same_in_any_order(request->text, peer))
        return false;
    return is_new(changer, peer) && !may_mean_the_same(request->text, peer);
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
static void add_peers(struct changer *changer)
{
    enum { FURTHEST_NEIGHBOUR = 32 };
    if (!changer->request->peers)
        return;
    struct aps_strings peers = *changer->request->peers;
    size_t next = count_up_to(peers, changer->request->text);
    for (int direction = 1; direction >= -1; direction -= 2) {
        if (direction < 0 && changer->request->wants_far)
            next += peers.count / 2;
        for (size_t i = 0; i < peers.count && i < FURTHEST_NEIGHBOUR; i++) {
            size_t index = direction > 0 ? next + i : next + peers.count - 1 - i;
            const char *peer = peers.items[index % peers.count];
            if (is_worth_trying(changer, peer)) {
                add_change(changer, (struct change){.kind = PROBE_OTHER, .text = peer});
                break;
            }
        }
    }
}

static void add_near_changes(struct changer *changer)
{
    switch (changer->shape.kind) {
    case SHAPE_NUMBER:
        add_number_changes(changer);
        break;
    case SHAPE_FIELDS:
        add_field_changes(changer);
        if (changer->shape.has_words)
            add_text_changes(changer);
        break;
    case SHAPE_TEXT:
        add_text_changes(changer);
        break;
    default:
        add_part_changes(changer);
    }
    if (changer->shape.bracket && !changer->request->wants_far)
        add_cuts_through_brackets(changer);
    if (changer->request->is_doc_string && changer->shape.kind != SHAPE_LINES &&
        !changer->shape.is_json)
        add_line_to_single_line(changer);
}

static void add_emptied(struct changer *changer, struct aps_span content, bool is_malformed)
{
    add_change(changer, (struct change){
                            .kind = PROBE_SHORTER,
                            .name = "empty",
                            .text = aps_splice(changer->arena, changer->shape.text, content, ""),
                            .is_extreme = true,
                            .is_malformed = is_malformed,
                        });
}

/* With "Then it is valid JSON", all that matters about an input is that it is well formed. */
static void add_far_changes(struct changer *changer)
{
    const struct shape *shape = &changer->shape;
    if (shape->kind == SHAPE_NUMBER) {
        add_far_number_changes(changer);
    } else if (shape->kind == SHAPE_FIELDS) {
        add_far_field_changes(changer);
    } else {
        if (shape->bracket && shape->parts.count)
            add_emptied(changer, (struct aps_span){shape->core.start + 1, shape->core.length - 2},
                        false);
        add_emptied(changer, shape->core, shape->bracket != '\0');
    }
}

struct changes list_changes(struct aps_arena *arena, const struct change_request *request)
{
    struct changer changer = {arena, request, read_shape(arena, request->text), {0}};
    if (changer.shape.kind == SHAPE_TRUTH) {
        add_splice(&changer, PROBE_OTHER, changer.shape.core,
                   other_truth(arena, changer.shape.core));
        return changer.changes;
    }
    add_near_changes(&changer);
    add_peers(&changer);
    if (request->wants_far)
        add_far_changes(&changer);
    return changer.changes;
}
