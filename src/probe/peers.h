/* Groups the values that the suite gives one handler in one place. The probe `other` tries them. */
#ifndef APS_PROBE_PEERS_H
#define APS_PROBE_PEERS_H

#include "probe/observations.h"
#include "probe/value.h"

/* A zeroed struct is empty. */
struct peer_index {
    struct aps_arena arena;
    APS_LIST(struct peer) entries;
    struct aps_execution hashed;
    uint64_t hash;
};

/*
 * Offers the value at `index` to the handlers that use it. It will take its own peers from the
 * group of `main_use`; if that is NULL, from its column.
 */
void offer_as_peer(struct peer_index *peers, const struct probed_value *values, size_t index,
                   struct observed_uses uses, const struct observed_use *main_use);

/* Sets each value's `peers`, and frees the index. */
void assign_peers(struct peer_index *peers, struct aps_arena *arena, struct probed_value *values);

#endif
