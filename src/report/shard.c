#include "report/shard.h"

#include <limits.h>
#include <string.h>

#include "base/number.h"
#include "os/digest.h"
#include "report/wording.h"

static const char *const SKIP_KEYS[SKIP_CAUSE_COUNT] = {
    [SKIPPED_AS_EQUIVALENT] = "Equivalent", [SKIPPED_AS_LABEL] = "Label",
    [SKIPPED_AS_EXEMPT] = "Exempt",         [SKIPPED_WITH_EXECUTION] = "Execution",
    [SKIPPED_AS_CONFINED] = "Confined",
};

static const char *const BREAKAGE_NAMES[BREAKAGE_KIND_COUNT] = {
    [BROKEN_BUILD] = "build",
    [BROKEN_FEATURE] = "feature",
    [BROKEN_BEFORE_ALL] = "before-all",
    [BROKEN_AFTER_ALL] = "after-all",
};

static void write_if_known(struct aps_json *json, const char *key, const char *text)
{
    if (text)
        aps_json_string(json, key, text);
}

static const char *read_if_known(const struct aps_node *object, const char *key)
{
    return aps_node_string_or_null(aps_optional(object, key));
}

static size_t read_count(struct aps_node node)
{
    return (size_t)aps_node_natural(node, INT_MAX);
}

static bool read_flag(const struct aps_node *object, const char *key)
{
    return aps_node_bool(aps_optional(object, key));
}

static void write_breakage(struct aps_json *json, const struct breakage *breakage)
{
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "Kind", BREAKAGE_NAMES[breakage->kind]);
    write_if_known(json, "Feature", breakage->source);
    aps_json_integer(json, "Line", breakage->line);
    aps_json_integer(json, "RowLine", breakage->row_line);
    write_if_known(json, "Step", breakage->step);
    write_if_known(json, "Message", breakage->message);
    write_if_known(json, "Output", breakage->output);
    aps_json_close(json, '}');
}

static struct breakage read_breakage(const struct aps_node *node)
{
    struct breakage breakage = {.kind = BROKEN_FEATURE};
    const char *name = aps_node_string(aps_required(node, "Kind"));
    for (enum breakage_kind kind = 0; kind < BREAKAGE_KIND_COUNT; kind++)
        if (strcmp(name, BREAKAGE_NAMES[kind]) == 0)
            breakage.kind = kind;
    breakage.source = read_if_known(node, "Feature");
    breakage.line = (int)read_count(aps_optional(node, "Line"));
    breakage.row_line = (int)read_count(aps_optional(node, "RowLine"));
    breakage.step = read_if_known(node, "Step");
    breakage.message = read_if_known(node, "Message");
    breakage.output = read_if_known(node, "Output");
    return breakage;
}

static void write_notices(struct aps_json *json, const char *key, struct notices notices)
{
    aps_json_open(json, key, '[');
    for (size_t i = 0; i < notices.count; i++) {
        const struct notice *notice = &notices.items[i];
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "File", notice->source);
        aps_json_integer(json, "Line", notice->at.line);
        aps_json_integer(json, "Column", notice->at.column);
        write_if_known(json, "ID", notice->id);
        aps_json_string(json, "Text", notice->text);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static struct notices read_notices(struct aps_node list)
{
    struct notices notices = {0};
    APS_EACH (node, aps_elements(&list))
        *APS_APPEND(list.document->arena, notices) = (struct notice){
            .source = aps_node_string(aps_required(&node, "File")),
            .at = {(int)read_count(aps_required(&node, "Line")),
                   (int)read_count(aps_required(&node, "Column"))},
            .id = read_if_known(&node, "ID"),
            .text = aps_node_string(aps_required(&node, "Text")),
        };
    return notices;
}

static void write_sources(struct aps_json *json, const struct results *results)
{
    aps_json_open(json, "Features", '[');
    for (size_t i = 0; i < results->sources.count; i++)
        aps_json_string(json, NULL, results->sources.items[i].path);
    aps_json_close(json, ']');
    aps_json_open(json, "Digests", '[');
    size_t code_files = 0;
    for (size_t i = 0; i < results->sources.count; i++) {
        code_files += results->sources.items[i].is_code;
        struct aps_digest digest = aps_digest_of(aps_span_of(results->sources.items[i].text));
        aps_json_string(json, NULL, digest.hex);
    }
    aps_json_close(json, ']');
    aps_json_integer(json, "CodeFiles", (int64_t)code_files);
}

static void read_sources(const struct aps_node *shard, struct results *results)
{
    struct aps_strings paths = aps_node_strings(aps_required(shard, "Features"));
    struct aps_strings digests = aps_node_strings(aps_optional(shard, "Digests"));
    size_t code_files = read_count(aps_optional(shard, "CodeFiles"));
    if (digests.count && digests.count != paths.count)
        aps_node_fault(shard, "needs as many Digests as Features");
    for (size_t i = 0; i < paths.count; i++)
        *APS_APPEND(shard->document->arena, results->sources) =
            (struct source){.path = paths.items[i],
                            .digest = i < digests.count ? digests.items[i] : NULL,
                            .is_code = i < code_files};
}

static void write_run(struct aps_json *json, const struct results *results)
{
    aps_json_bool(json, "FullDialect", results->dialect == APS_FULL);
    aps_json_bool(json, "Probing", results->probing);
    aps_json_bool(json, "OfSource", results->of_source);
    aps_json_bool(json, "BySource", results->narrowing.by_source);
    write_if_known(json, "ChangedSince", results->narrowing.changed_since);
    write_if_known(json, "Tags", results->narrowing.tags);
    aps_json_bool(json, "ByID", results->narrowing.by_id);
    aps_json_bool(json, "ByLine", results->narrowing.by_line);
    write_if_known(json, "Replay", results->replay);
    aps_json_string(json, "Stop", aps_reason_name(results->stop));
    aps_json_open(json, "Failures", '[');
    for (size_t i = 0; i < results->breakages.count; i++)
        write_breakage(json, &results->breakages.items[i]);
    aps_json_close(json, ']');
}

static void read_run(const struct aps_node *shard, struct results *results)
{
    results->dialect = read_flag(shard, "FullDialect") ? APS_FULL : APS_PORTABLE;
    results->probing = read_flag(shard, "Probing");
    results->of_source = read_flag(shard, "OfSource");
    results->narrowing.by_source = read_flag(shard, "BySource");
    results->narrowing.changed_since = read_if_known(shard, "ChangedSince");
    results->narrowing.tags = read_if_known(shard, "Tags");
    results->narrowing.by_id = read_flag(shard, "ByID");
    results->narrowing.by_line = read_flag(shard, "ByLine");
    results->replay = read_if_known(shard, "Replay");
    results->stop = aps_reason_named(aps_node_string(aps_optional(shard, "Stop")), APS_ERROR);
    struct aps_node failures = aps_optional(shard, "Failures");
    APS_EACH (node, aps_elements(&failures))
        *APS_APPEND(shard->document->arena, results->breakages) = read_breakage(&node);
}

static void write_skipped(struct aps_json *json, const struct results *results)
{
    aps_json_open(json, "Skipped", '{');
    for (size_t cause = 0; cause < SKIP_CAUSE_COUNT; cause++)
        if (SKIP_KEYS[cause])
            aps_json_integer(json, SKIP_KEYS[cause], (int64_t)results->skipped_for[cause]);
    aps_json_close(json, '}');
}

/* The first release had only one cause, and did not name it. */
static void read_skipped(const struct aps_node *shard, struct results *results)
{
    struct aps_node causes = aps_optional(shard, "Skipped");
    results->skipped_for[SKIPPED_AS_EQUIVALENT] = results->skipped;
    for (size_t cause = 0; causes.value && cause < SKIP_CAUSE_COUNT; cause++)
        if (SKIP_KEYS[cause])
            results->skipped_for[cause] = read_count(aps_optional(&causes, SKIP_KEYS[cause]));
}

void shard_write(struct aps_json *json, const struct results *results)
{
    aps_json_open(json, "shard", '{');
    aps_json_integer(json, "Index", (int64_t)results->shard.index);
    aps_json_integer(json, "Count", (int64_t)results->shard.count);
    aps_json_integer(json, "Selected", (int64_t)results->shard.selected);
    aps_json_integer(json, "LeftOut", (int64_t)results->shard.left_out);
    aps_json_string(json, "Fingerprint", results->shard.fingerprint);
    write_if_known(json, "Code", results->shard.code);
    write_notices(json, "Confined", results->confined);
    write_notices(json, "Flaky", results->flaky);
    write_sources(json, results);
    write_run(json, results);
    write_skipped(json, results);
    aps_json_close(json, '}');
}

void shard_read(const struct aps_node *root, struct results *results)
{
    struct aps_node node = aps_optional(root, "shard");
    if (!node.value)
        aps_node_fault(&node, "is missing; only the reports of --shard can be merged");
    struct shard *shard = &results->shard;
    shard->index = read_count(aps_required(&node, "Index"));
    shard->count = read_count(aps_required(&node, "Count"));
    shard->selected = read_count(aps_required(&node, "Selected"));
    shard->left_out = read_count(aps_optional(&node, "LeftOut"));
    shard->fingerprint = aps_node_string(aps_required(&node, "Fingerprint"));
    shard->code = read_if_known(&node, "Code");
    results->confined = read_notices(aps_optional(&node, "Confined"));
    results->flaky = read_notices(aps_optional(&node, "Flaky"));
    if (shard->index < 1 || shard->index > shard->count)
        aps_node_fault(&node, "needs an Index from 1 to its Count");
    read_sources(&node, results);
    read_run(&node, results);
    read_skipped(&node, results);
}

void shard_write_result(struct aps_json *json, struct aps_arena *arena, const struct result *result)
{
    const struct mutation *mutation = result->mutation;
    const char *table_column = mutation->site.kind == APS_SITE_CELL ? NULL : mutation->column;
    if (mutation->function && result->reason == APS_UNREACHED) {
        aps_json_open(json, "Merge", '{');
        aps_json_bool(json, "FunctionIsReached", result->function_is_reached);
        if (result->reached_by.count)
            aps_json_string(json, "Nearest",
                            execution_in_words(arena, result->reached_by.items[0]));
        aps_json_close(json, '}');
    }
    if (!table_column && !mutation->is_round_trip && !result->edge_is_tested && !result->handler)
        return;
    aps_json_open(json, "Merge", '{');
    write_if_known(json, "ColumnName", table_column);
    write_if_known(json, "HandlerName", result->handler_name);
    aps_json_bool(json, "RoundTrip", mutation->is_round_trip);
    aps_json_bool(json, "EdgeIsTested", result->edge_is_tested);
    aps_json_close(json, '}');
}

const struct execution_name *read_execution(struct aps_node node)
{
    if (!node.value)
        return NULL;
    struct execution_name *execution = APS_NEW(node.document->arena, struct execution_name, 1);
    const char *text = execution->name = aps_node_string(node);
    for (const char *colon = text; !execution->source && (colon = strchr(colon, ':')); colon++) {
        struct aps_span digits = {colon + 1, strspn(colon + 1, APS_DIGITS)};
        const char *rest = digits.start + digits.length;
        uint64_t line;
        if (strncmp(rest, ": ", 2) == 0 && aps_to_natural(digits, &line) && line <= INT_MAX)
            *execution = (struct execution_name){
                aps_copy(node.document->arena, aps_span_between(text, colon)), (int)line, rest + 2};
    }
    return execution;
}

void shard_read_result(const struct aps_node *node, struct result *result,
                       struct mutation *mutation)
{
    struct aps_node merge = aps_optional(node, "Merge");
    mutation->column =
        mutation->site.key ? mutation->site.key : read_if_known(&merge, "ColumnName");
    mutation->is_round_trip = read_flag(&merge, "RoundTrip");
    result->handler_name = read_if_known(&merge, "HandlerName");
    result->edge_is_tested = read_flag(&merge, "EdgeIsTested");
    result->function_is_reached = read_flag(&merge, "FunctionIsReached");
    const struct execution_name *nearest = read_execution(aps_optional(&merge, "Nearest"));
    if (nearest)
        *APS_APPEND(node->document->arena, result->reached_by) = nearest;
}
