/* Reads the shards' JSON reports back, and joins them into the results of the whole run. */
#include <limits.h>
#include <string.h>

#include "base/document.h"
#include "base/input.h"
#include "report/report.h"

enum { REPORT_LIMIT_MIB = 1024 };

struct part {
    const char *path;
    struct results results;
};

static size_t read_count(const struct aps_node *object, const char *key)
{
    return (size_t)aps_node_natural(aps_required(object, key), INT_MAX);
}

static const char *read_string(const struct aps_node *object, const char *key)
{
    return aps_node_string(aps_required(object, key));
}

static const struct mutation *read_mutation(struct aps_node node)
{
    struct mutation *mutation = APS_NEW(node.document->arena, struct mutation, 1);
    mutation->path = read_string(&node, "Path");
    mutation->original = read_string(&node, "Original");
    mutation->mutated = read_string(&node, "Mutated");
    mutation->source = read_string(&node, "Feature");
    mutation->at =
        (struct aps_position){(int)read_count(&node, "Line"), (int)read_count(&node, "Column")};
    if (!mutation_id_named(read_string(&node, "ID"), &mutation->id) ||
        !aps_site_parse(mutation->path, &mutation->site))
        aps_node_fault(&node, "has no valid ID or Path");
    mutation->column = mutation->site.key;
    return mutation;
}

static enum aps_status read_status(struct aps_node node)
{
    const char *name = aps_node_string(node);
    for (enum aps_status status = 0; status < APS_STATUS_COUNT; status++)
        if (strcmp(name, aps_status_name(status)) == 0)
            return status;
    aps_node_fault(&node, "must be killed, survived or error");
    return APS_ERROR;
}

static struct result read_result(const struct aps_node *node)
{
    struct result result = {.mutation = read_mutation(aps_required(node, "Mutation"))};
    result.status = read_status(aps_required(node, "Status"));
    result.reason = aps_reason_named(read_string(node, "Reason"), result.status);
    result.output = read_string(node, "Output");
    result.error = read_string(node, "Error");
    result.duration = aps_node_natural(aps_required(node, "Duration"), APS_NEVER);
    return result;
}

static void read_shard(const struct aps_node *root, struct results *results)
{
    struct aps_node node = aps_optional(root, "shard");
    if (!node.value)
        aps_node_fault(&node, "is missing; only the reports of --shard can be merged");
    struct shard *shard = &results->shard;
    shard->index = read_count(&node, "Index");
    shard->count = read_count(&node, "Count");
    shard->selected = read_count(&node, "Selected");
    shard->fingerprint = read_string(&node, "Fingerprint");
    if (shard->index < 1 || shard->index > shard->count)
        aps_node_fault(&node, "needs an Index from 1 to its Count");

    struct aps_strings paths = aps_node_strings(aps_required(&node, "Features"));
    for (size_t i = 0; i < paths.count; i++)
        APS_APPEND(root->document->arena, results->sources)->path = paths.items[i];
}

static void read_report(const struct aps_node *root, void *result)
{
    struct results *results = result;
    struct aps_node summary = aps_required(root, "summary"), list = aps_required(root, "results");
    read_shard(root, results);
    results->skipped = read_count(&summary, "Skipped");
    results->incomplete = aps_node_bool(aps_optional(&summary, "BaselineFailed"));
    APS_EACH (node, aps_elements(&list))
        *APS_APPEND(root->document->arena, *results) = read_result(&node);

    struct shard shard = results->shard;
    if (!root->document->faulty &&
        results->count != shard_start(shard, shard.index + 1) - shard_start(shard, shard.index))
        aps_node_fault(&list, "does not hold all of the shard's results");
}

static bool load_part(struct aps_arena *arena, struct part *part)
{
    struct aps_arena scratch = {0};
    struct aps_diagnostics diagnostics = {.path = part->path};
    const char *text = aps_read_text(&scratch, &diagnostics, REPORT_LIMIT_MIB);
    bool loaded = text && aps_document_read(arena, text, &diagnostics, read_report, &part->results);
    aps_arena_release(&scratch);
    return loaded;
}

static int by_index(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return aps_compare_sizes(a->results.shard.index, b->results.shard.index);
}

static bool are_one_run(const struct part *parts, size_t count)
{
    struct shard first = parts[0].results.shard;
    for (size_t i = 1; i < count; i++) {
        struct shard shard = parts[i].results.shard;
        if (shard.count != first.count || strcmp(shard.fingerprint, first.fingerprint) != 0)
            return aps_complain(
                parts[i].path,
                "this shard is from another run than %s: the features, the selection "
                "or the number of shards differ",
                parts[0].path);
        if (shard.index == parts[i - 1].results.shard.index)
            return aps_complain(parts[i].path, "shard %zu/%zu is repeated; %s has it too",
                                shard.index, shard.count, parts[i - 1].path);
    }
    for (size_t i = 0; i < first.count; i++)
        if (i == count || parts[i].results.shard.index != i + 1)
            return aps_complain(parts[0].path, "shard %zu/%zu of this run is missing", i + 1,
                                first.count);
    return true;
}

bool report_merge(struct aps_arena *arena, struct aps_strings paths, struct results *results)
{
    struct part *parts = APS_NEW(arena, struct part, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        parts[i].path = paths.items[i];
        if (!load_part(arena, &parts[i]))
            return false;
    }
    aps_sort(parts, paths.count, sizeof *parts, by_index);
    if (!are_one_run(parts, paths.count))
        return false;

    *results = (struct results){.sources = parts[0].results.sources};
    for (const struct part *part = parts; part < parts + paths.count; part++) {
        results->skipped += part->results.skipped;
        for (size_t i = 0; i < part->results.count; i++)
            *APS_APPEND(arena, *results) = part->results.items[i];
        if (part->results.incomplete) {
            results->incomplete = true;
            aps_complain(part->path, "an unmutated feature did not pass in this shard");
        }
    }
    return true;
}
