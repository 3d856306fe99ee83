/* The keys of stored answers. Positions, comments and other scenarios are no part of one. */
#ifndef APS_REUSE_KEY_H
#define APS_REUSE_KEY_H

#include "os/digest.h"
#include "protocol/protocol.h"

/*
 * All that a handler can learn from the executions in `scope` that match `tags`: their steps with
 * backgrounds, values, titles and tags. `scope` is a row, a scenario, a rule, or NULL for all.
 */
struct aps_digest digest_executions(const struct aps_feature *feature, const struct aps_site *scope,
                                    const char *tags);

/*
 * The key for the change that `job` makes in those executions. `options` is a text that stands for
 * whatever else decides the verdict.
 */
struct aps_digest key_of_change(const struct aps_digest *executions, const struct aps_site *scope,
                                const struct aps_job *job, const char *options);

#endif
