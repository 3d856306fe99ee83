#include "probe/peers.h"

#include <string.h>

struct peer {
    /* The group: a handler's text and its name for the value, or else a file and a scenario. */
    const char *owner, *name;
    size_t scenario; /* from 1; 0 with a handler */
    const char *key; /* for a name that covers many values: an examples column, or "" */
    size_t column;   /* for the same: a table's column or an argument's number, from 1 */

    const char *text;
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
    return order ? order : strcmp(a->text, b->text);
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
    }
}

void assign_peers(struct peer_index *peers, struct aps_arena *arena, struct probed_value *values)
{
    struct peer *entries = peers->entries.items;
    aps_sort(entries, peers->entries.count, sizeof *entries, compare_peers);
    struct aps_strings *group = NULL;
    for (size_t i = 0; i < peers->entries.count; i++) {
        if (!group || compare_groups(&entries[i - 1], &entries[i]) != 0)
            group = APS_NEW(arena, struct aps_strings, 1);
        if (group->count == 0 || strcmp(group->items[group->count - 1], entries[i].text) != 0)
            aps_strings_add(arena, group, entries[i].text);
        if (entries[i].takes_from_group)
            values[entries[i].value].peers = group;
    }
    aps_arena_release(&peers->arena);
}
