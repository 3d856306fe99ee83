/*
 * What a shard's JSON report holds for --merge alone: the `shard` object, and the `Merge` object of
 * each result. Members that are absent read as zero, since earlier releases wrote fewer.
 */
#ifndef APS_REPORT_SHARD_H
#define APS_REPORT_SHARD_H

#include "campaign/results.h"

void shard_write(struct aps_json *json, const struct results *results);
void shard_write_result(struct aps_json *json, struct aps_arena *arena,
                        const struct result *result);

/* `results->skipped` must have been read already. */
void shard_read(const struct aps_node *root, struct results *results);
void shard_read_result(const struct aps_node *node, struct result *result,
                       struct mutation *mutation);

/* Reads what execution_in_words() wrote. NULL if the node is absent. */
const struct execution_name *read_execution(struct aps_node node);

/* read.c: a shard's whole report. Faults are reported on stderr. */
bool shard_load(struct aps_arena *arena, const char *path, struct results *results);

#endif
