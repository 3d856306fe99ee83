#include "probe/peers.h"

#include <string.h>

#include "base/random.h"
#include "probe/probes.h"

enum { MOST_VARIED_PEERS = 32 };

struct peer {
    /* The group: a handler's text and its name for the value, or else a file and a scenario. */
    const char *owner, *name;
    size_t scenario; /* from 1; 0 with a handler */
    const char *key; /* for a name that covers many values: an examples column, or "" */
    size_t column;   /* for the same: a table's column or an argument's number, from 1 */

    const char *text;
    uint64_t expected; /* a hash of the Then steps of its row */
    size_t value;
    bool takes_from_group;
};

static int compare_groups(const struct peer *a, const struct peer *b)
{
    int order = aps_compare_sizes(a->scenario, b->scenario);
    if (!order)
        order = aps_compare_sizes(a->column, b->column);
    if (!order)
        order = strcmp(a->name, b->name);
    if (!order)
        order = strcmp(a->owner, b->owner);
    return order ? order : strcmp(a->key, b->key);
}

static int compare_peers(const void *left, const void *right)
{
    const struct peer *a = left, *b = right;
    int order = compare_groups(a, b);
    if (!order)
        order = strcmp(a->text, b->text);
    return order ? order : aps_compare_sizes(a->value, b->value);
}

static struct peer group_of(const struct observed_use *observed)
{
    const struct aps_use *use = observed->use;
    struct peer peer = {.owner = observed->handler->text, .name = use->name, .key = ""};
    bool covers_many = strcmp(use->name, "$table") == 0 || strcmp(use->name, "$text") == 0 ||
                       strcmp(use->name, "$doc") == 0;
    if (covers_many && use->site.kind == APS_SITE_CELL)
        peer.key = use->site.key;
    else if (covers_many)
        peer.column = use->site.column + 1;
    return peer;
}

static void offer(struct peer_index *peers, size_t first_offer, struct peer peer)
{
    for (size_t i = first_offer; i < peers->entries.count; i++)
        if (compare_groups(&peers->entries.items[i], &peer) == 0)
            return;
    *APS_APPEND(&peers->arena, peers->entries) = peer;
}

/* Neighbouring values are mostly of one execution, so the last hash is kept. */
static uint64_t hash_then_steps(struct peer_index *peers, const struct mutation *value)
{
    struct aps_execution execution = first_execution_of(value->feature, &value->site);
    if (!execution.scenario || (execution.scenario == peers->hashed.scenario &&
                                execution.example == peers->hashed.example))
        return peers->hash;
    struct aps_arena scratch = {0};
    struct aps_steps steps = execution.scenario->steps;
    bool is_then = false;
    peers->hashed = execution;
    peers->hash = APS_HASH_START;
    for (size_t i = 0; i < steps.count; i++) {
        if (steps.items[i].keyword != APS_KEYWORD_AND)
            is_then = steps.items[i].keyword == APS_KEYWORD_THEN;
        if (is_then)
            peers->hash = aps_hash(peers->hash,
                                   with_row_filled_in(&scratch, &execution, steps.items[i].text));
    }
    aps_arena_release(&scratch);
    return peers->hash;
}

void offer_as_peer(struct peer_index *peers, const struct probed_value *values, size_t index,
                   struct observed_uses uses, const struct observed_use *main_use)
{
    const struct mutation *value = &values[index].mutation;
    size_t first = peers->entries.count;
    if (main_use && main_use->handler) {
        offer(peers, first, group_of(main_use));
    } else if (value->site.kind == APS_SITE_CELL) {
        /* No handler was given it. It may still choose between handlers, as in "it is <state>". */
        offer(peers, first,
              (struct peer){.owner = value->source ? value->source : "",
                            .name = value->site.key,
                            .scenario = value->site.scenario + 1,
                            .key = ""});
    }
    if (peers->entries.count > first)
        peers->entries.items[first].takes_from_group = true;

    for (size_t i = 0; i < uses.count; i++)
        if (uses.items[i].handler && uses.items[i].use->kind != APS_USE_EXEMPTED)
            offer(peers, first, group_of(&uses.items[i]));
    for (size_t i = first; i < peers->entries.count; i++) {
        peers->entries.items[i].text = value->original;
        peers->entries.items[i].value = index;
        peers->entries.items[i].expected = hash_then_steps(peers, value);
    }
}

/* One peer for each thing that is expected, so that a rare case is among them, and then any. */
static struct peers *group_peers(struct aps_arena *arena, const struct peer *entries, size_t count)
{
    struct peers *group = APS_NEW(arena, struct peers, 1);
    uint64_t expected[MOST_VARIED_PEERS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(entries[i - 1].text, entries[i].text) != 0)
            aps_strings_add(arena, &group->all, entries[i].text);
        size_t known = 0;
        while (known < group->varied.count && expected[known] != entries[i].expected)
            known++;
        if (known == group->varied.count && known < MOST_VARIED_PEERS) {
            expected[known] = entries[i].expected;
            aps_strings_add(arena, &group->varied, entries[i].text);
        }
    }
    for (size_t i = 0; i < group->all.count && group->varied.count < MOST_VARIED_PEERS; i++)
        if (!aps_strings_have(group->varied, group->all.items[i]))
            aps_strings_add(arena, &group->varied, group->all.items[i]);
    return group;
}

void assign_peers(struct peer_index *peers, struct aps_arena *arena, struct probed_value *values)
{
    struct peer *entries = peers->entries.items;
    aps_sort(entries, peers->entries.count, sizeof *entries, compare_peers);
    for (size_t first = 0, end = 0; first < peers->entries.count;) {
        while (end < peers->entries.count && compare_groups(&entries[first], &entries[end]) == 0)
            end++;
        const struct peers *group = group_peers(arena, &entries[first], end - first);
        for (; first < end; first++)
            if (entries[first].takes_from_group)
                values[entries[first].value].peers = group;
    }
    aps_arena_release(&peers->arena);
}
