/* Reads a shard's JSON report back; the reverse of json.c. */
#include <string.h>

#include "os/input.h"
#include "report/shard.h"

enum { REPORT_LIMIT_MIB = 1024 };

static const char *read_string(const struct aps_node *object, const char *key)
{
    return aps_node_string(aps_required(object, key));
}

static struct mutation *read_mutation(struct aps_node node, const struct results *results)
{
    struct mutation *mutation = APS_NEW(node.document->arena, struct mutation, 1);
    mutation->is_probed = results->probing;
    mutation->path = read_string(&node, "Path");
    mutation->original = read_string(&node, "Original");
    mutation->mutated = read_string(&node, "Mutated");
    mutation->source = read_string(&node, "Feature");
    mutation->at.line = aps_node_int(aps_required(&node, "Line"));
    mutation->at.column = aps_node_int(aps_required(&node, "Column"));
    char letter = results->probing ? 'p' : 'm';
    if (results->of_source) {
        letter = 's';
        mutation->function = read_string(&node, "Function");
        mutation->kind = read_string(&node, "Kind");
    }
    if (!id_named(letter, read_string(&node, "ID"), &mutation->id) ||
        !(results->of_source || aps_site_parse(mutation->path, &mutation->site)))
        aps_node_fault(&node, "has no valid ID or Path");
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

static enum role read_role(struct aps_node node)
{
    const char *name = aps_node_string(node);
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (strcmp(name, role_name(role)) == 0)
            return role;
    aps_node_fault(&node, "must be input, expectation or scenario");
    return ROLE_INPUT;
}

static struct probe_outcome read_probe(const struct aps_node *node)
{
    struct probe_outcome probe = {.value = read_string(node, "Value")};
    if (!probe_named(read_string(node, "Name"), &probe.kind))
        aps_node_fault(node, "has the name of no probe");
    probe.status = read_status(aps_required(node, "Status"));
    probe.reason = aps_reason_named(read_string(node, "Reason"), probe.status);
    return probe;
}

static const struct aps_handler_place *read_handler(struct aps_node node)
{
    if (!node.value)
        return NULL;
    struct aps_handler_place *handler = APS_NEW(node.document->arena, struct aps_handler_place, 1);
    handler->text = read_string(&node, "Text");
    handler->file = read_string(&node, "File");
    handler->line = aps_node_int(aps_required(&node, "Line"));
    return handler;
}

static void read_probing(const struct aps_node *node, struct result *result)
{
    result->role = read_role(aps_required(node, "Role"));
    struct aps_node probes = aps_required(node, "Probes"), edge = aps_optional(node, "Edge");
    APS_EACH (probe, probes)
        *APS_APPEND(node->document->arena, result->probes) = read_probe(&probe);
    result->edge = edge.value ? aps_node_string(edge) : NULL;
    result->handler = read_handler(aps_optional(node, "Handler"));
}

static void read_executions(const struct aps_node *node, struct result *result)
{
    struct aps_node reached_by = aps_optional(node, "ReachedBy");
    result->killed_by = read_execution(aps_optional(node, "KilledBy"));
    result->reached_count = (size_t)aps_node_int(aps_optional(node, "ReachedCount"));
    APS_EACH (each, reached_by)
        *APS_APPEND(node->document->arena, result->reached_by) = read_execution(each);
}

static struct result read_result(const struct aps_node *node, const struct results *results)
{
    struct mutation *mutation = read_mutation(aps_required(node, "Mutation"), results);
    struct result result = {.mutation = mutation};
    result.status = read_status(aps_required(node, "Status"));
    result.reason = aps_reason_named(read_string(node, "Reason"), result.status);
    result.output = read_string(node, "Output");
    result.error = read_string(node, "Error");
    result.duration = aps_node_natural(aps_required(node, "Duration"), APS_NEVER);
    result.reused = aps_node_bool(aps_optional(node, "Reused"));
    if (results->probing)
        read_probing(node, &result);
    read_executions(node, &result);
    shard_read_result(node, &result, mutation);
    return result;
}

static void read_report(const struct aps_node *root, void *context)
{
    struct results *results = context;
    struct aps_node summary = aps_required(root, "summary"), list = aps_required(root, "results");
    results->skipped = (size_t)aps_node_int(aps_required(&summary, "Skipped"));
    results->incomplete = aps_node_bool(aps_optional(&summary, "BaselineFailed"));
    results->may_reuse = aps_optional(&summary, "Reused").value != NULL;
    shard_read(root, results);
    APS_EACH (node, list)
        *APS_APPEND(root->document->arena, *results) = read_result(&node, results);

    struct shard shard = results->shard;
    if (root->document->faulty)
        return;
    size_t part = shard_start(shard, shard.index + 1) - shard_start(shard, shard.index);
    if (results->count + shard.left_out != part)
        aps_node_fault(&list, "does not hold all of the shard's results");
}

bool shard_load(struct aps_arena *arena, const char *path, struct results *results)
{
    struct aps_arena scratch = {0};
    struct aps_diagnostics diagnostics = {.path = path};
    const char *text = aps_read_text(&scratch, &diagnostics, REPORT_LIMIT_MIB);
    bool loaded = text && aps_document_read(arena, text, &diagnostics, read_report, results);
    aps_arena_release(&scratch);
    return loaded;
}
