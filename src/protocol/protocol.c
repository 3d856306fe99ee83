#include "protocol/protocol.h"

#include <inttypes.h>
#include <string.h>

#include "base/document.h"
#include "base/random.h"
#include "base/utf8.h"
#include "ir/ir.h"
#include "ir/tags.h"

/* Raise this when our own keys change, so that a program which lacks them is refused. */
#define PROTOCOL_VERSION "2"

enum { MOST_HANDLERS = 1 << 20 };

static const char *const OUTCOMES[APS_STATUS_COUNT] = {
    [APS_KILLED] = "test_failure",
    [APS_SURVIVED] = "test_success",
    [APS_ERROR] = "infrastructure_error",
};

static void write_sites(struct aps_json *json, const char *key, struct aps_sites sites)
{
    if (sites.count == 0)
        return;
    aps_json_open(json, key, '[');
    for (size_t i = 0; i < sites.count; i++)
        aps_site_write(json, NULL, &sites.items[i]);
    aps_json_close(json, ']');
}

const char *aps_feature_fingerprint(struct aps_arena *arena, const struct aps_feature *feature)
{
    struct aps_arena scratch = {0};
    struct aps_feature anywhere = *feature;
    anywhere.source = NULL;
    const char *text =
        aps_ir_text(&scratch, &anywhere, &(struct aps_diagnostics){.keeper = &scratch});
    uint64_t hash = aps_hash(aps_hash(APS_HASH_START, PROTOCOL_VERSION), text ? text : "");
    aps_arena_release(&scratch);
    return aps_format(arena, "%016" PRIx64, hash);
}

void aps_job_write(FILE *out, const struct aps_job *job)
{
    struct aps_arena arena = {0};
    struct aps_json json = {.out = out, .one_line = true};
    aps_json_open(&json, NULL, '{');
    aps_json_string(&json, "id", job->id);
    aps_json_any_string(&json, "feature_json", job->feature_json);
    aps_json_flag(&json, "built_in", !job->feature_json);
    aps_json_any_string(&json, "generated_dir", job->generated_dir);
    aps_json_any_string(&json, "work_dir", job->work_dir);
    aps_json_any_string(&json, "timeout",
                        job->timeout ? aps_format_limit(&arena, job->timeout) : NULL);
    aps_json_any_string(&json, "only", job->only);
    aps_json_any_string(&json, "tags", job->tags);
    write_sites(&json, "left_out", job->left_out);
    if (job->changes.count) {
        aps_json_open(&json, "changes", '[');
        for (size_t i = 0; i < job->changes.count; i++)
            aps_change_write(&json, &job->changes.items[i]);
        aps_json_close(&json, ']');
    }
    aps_json_flag(&json, "for_hooks", job->is_for_hooks);
    aps_json_flag(&json, "operands", job->wants_operands);
    aps_json_flag(&json, "baseline", job->is_baseline);
    aps_json_flag(&json, "survey", job->wants_survey);
    aps_json_flag(&json, "traces", job->wants_traces);
    aps_json_flag(&json, "features", job->wants_features);
    aps_json_any_integer(&json, "feature", (int64_t)job->feature);
    aps_json_flag(&json, "until_failure", job->until_failure);
    aps_json_close(&json, '}');
    aps_arena_release(&arena);
}

static void write_baseline_findings(struct aps_json *json, const struct aps_answer *answer)
{
    const struct aps_survey *survey = &answer->survey;
    if (answer->durations.count) {
        aps_json_open(json, "durations", '[');
        for (size_t i = 0; i < answer->durations.count; i++)
            aps_json_integer(json, NULL, answer->durations.items[i]);
        aps_json_close(json, ']');
    }
    write_sites(json, "survey", survey->sites);
    write_sites(json, "background_survey", survey->background_sites);
    write_sites(json, "skipped", answer->skipped);
    if (answer->traces.count) {
        aps_json_open(json, "traces", '[');
        for (size_t i = 0; i < answer->traces.count; i++)
            aps_trace_write(json, &answer->traces.items[i]);
        aps_json_close(json, ']');
    }
}

static void write_features(struct aps_json *json, const struct aps_answer *answer)
{
    if (answer->features.count == 0)
        return;
    aps_json_open(json, "features", '[');
    for (size_t i = 0; i < answer->features.count; i++) {
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "source", answer->features.items[i].source);
        aps_json_string(json, "fingerprint", answer->features.items[i].fingerprint);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void write_failure(struct aps_json *json, const struct aps_failed_run *failure)
{
    const struct aps_cause *cause = &failure->cause;
    aps_json_open(json, NULL, '{');
    aps_json_integer(json, "status", failure->status);
    aps_json_any_integer(json, "scenario", (int64_t)failure->scenario);
    aps_json_any_integer(json, "row", (int64_t)failure->row);
    aps_json_string(json, "message", failure->message);
    aps_json_string(json, "file", cause->file);
    aps_json_any_integer(json, "line", cause->line);
    aps_json_any_integer(json, "index", (int64_t)cause->step);
    if (cause->operands.type) {
        aps_json_integer(json, "type", cause->operands.type);
        aps_json_string(json, "left", cause->operands.left);
        aps_json_string(json, "right", cause->operands.right);
    }
    aps_json_any_integer(json, "handler", (int64_t)failure->handler);
    aps_json_flag(json, "in_then", failure->in_then);
    aps_json_any_string(json, "step", *failure->step ? failure->step : NULL);
    aps_json_any_integer(json, "step_line", failure->step_line);
    aps_json_flag(json, "reached", failure->reached);
    aps_json_flag(json, "follows_change", failure->follows_change);
    aps_json_close(json, '}');
}

static void write_failures(struct aps_json *json, const struct aps_answer *answer)
{
    if (answer->failures.count == 0)
        return;
    aps_json_open(json, "failures", '[');
    for (size_t i = 0; i < answer->failures.count; i++)
        write_failure(json, &answer->failures.items[i]);
    aps_json_close(json, ']');
}

/* An ID and a count, for each handler that passed. */
static void write_passes(struct aps_json *json, const struct aps_answer *answer)
{
    if (answer->passes.count == 0)
        return;
    aps_json_open(json, "passes", '[');
    for (size_t id = 0; id < answer->passes.count; id++) {
        if (answer->passes.items[id]) {
            aps_json_integer(json, NULL, (int64_t)id);
            aps_json_integer(json, NULL, (int64_t)answer->passes.items[id]);
        }
    }
    aps_json_close(json, ']');
}

void aps_answer_write(FILE *out, const struct aps_answer *answer)
{
    struct aps_json json = {.out = out, .one_line = true};
    aps_json_open(&json, NULL, '{');
    aps_json_string(&json, "id", answer->id);
    aps_json_string(&json, "outcome", OUTCOMES[answer->status]);
    aps_json_string(&json, "output", answer->output);
    aps_json_string(&json, "error", answer->error);
    aps_json_integer(&json, "duration", answer->duration);
    aps_json_any_string(&json, "reason", answer->reason ? aps_reason_name(answer->reason) : NULL);
    aps_json_flag(&json, "reached", answer->reached_mutant);
    aps_json_flag(&json, "read", answer->read_mutant);
    aps_json_flag(&json, "then_failed", answer->then_failed);
    aps_json_any_integer(&json, "set_up_time", answer->set_up_time);
    aps_json_flag(&json, "set_up_failed", answer->set_up_failed);
    aps_json_flag(&json, "ran_all", answer->ran_all);
    write_failures(&json, answer);
    write_passes(&json, answer);
    write_baseline_findings(&json, answer);
    write_features(&json, answer);
    aps_json_close(&json, '}');
}

static const char *read_if_set(const struct aps_node *object, const char *key)
{
    struct aps_node node = aps_optional(object, key);
    const char *text = aps_node_string(node);
    return *text ? text : NULL;
}

static struct aps_sites read_sites(const struct aps_node *object, const char *key)
{
    struct aps_sites sites = {0};
    APS_EACH (item, aps_optional(object, key))
        *APS_APPEND(object->document->arena, sites) = aps_site_read(&item);
    return sites;
}

static size_t read_number(const struct aps_node *object, const char *key)
{
    return (size_t)aps_node_int(aps_optional(object, key));
}

static bool read_flag(const struct aps_node *object, const char *key)
{
    return aps_node_bool(aps_optional(object, key));
}

static void read_job(const struct aps_node *root, void *message)
{
    struct aps_job *job = message;
    job->id = aps_node_string(aps_required(root, "id"));
    if (!read_flag(root, "built_in"))
        job->feature_json = aps_node_string(aps_required(root, "feature_json"));
    job->only = read_if_set(root, "only");
    job->tags = read_if_set(root, "tags");
    job->is_for_hooks = read_flag(root, "for_hooks");
    job->wants_operands = read_flag(root, "operands");
    job->is_baseline = read_flag(root, "baseline");
    job->wants_survey = read_flag(root, "survey");
    job->wants_traces = read_flag(root, "traces");
    job->wants_features = read_flag(root, "features");
    job->feature = read_number(root, "feature");
    job->left_out = read_sites(root, "left_out");
    job->until_failure = read_flag(root, "until_failure");
    APS_EACH (item, aps_optional(root, "changes"))
        *APS_APPEND(root->document->arena, job->changes) = aps_change_read(&item);

    const char *timeout = read_if_set(root, "timeout");
    if (timeout && !aps_parse_limit(timeout, &job->timeout))
        aps_node_fault(root, "the timeout '%s' is not a duration", timeout);
    if (job->tags && aps_tags_fault(job->tags))
        aps_node_fault(root, "in the tags, %s", aps_tags_fault(job->tags));
}

static enum aps_status read_outcome(struct aps_node node)
{
    const char *name = aps_node_string(node);
    for (enum aps_status status = 0; status < APS_STATUS_COUNT; status++)
        if (strcmp(name, OUTCOMES[status]) == 0)
            return status;
    aps_node_fault(&node, "is not an outcome");
    return APS_ERROR;
}

static void read_baseline_findings(const struct aps_node *root, struct aps_answer *answer)
{
    struct aps_arena *arena = root->document->arena;
    APS_EACH (item, aps_optional(root, "durations"))
        *APS_APPEND(arena, answer->durations) = aps_node_natural(item, APS_NEVER);
    answer->survey.sites = read_sites(root, "survey");
    answer->survey.background_sites = read_sites(root, "background_survey");
    answer->skipped = read_sites(root, "skipped");
    APS_EACH (item, aps_optional(root, "traces"))
        *APS_APPEND(arena, answer->traces) = aps_trace_read(&item);
}

static struct aps_cause read_cause(const struct aps_node *object)
{
    struct aps_cause cause = {
        .file = aps_node_string(aps_required(object, "file")),
        .line = (int)read_number(object, "line"),
        .step = read_number(object, "index"),
        .operands.type = (enum aps_operand_type)aps_node_natural(aps_optional(object, "type"),
                                                                 APS_TEXT_OPERANDS),
    };
    if (cause.operands.type) {
        cause.operands.left = aps_node_string(aps_required(object, "left"));
        cause.operands.right = aps_node_string(aps_required(object, "right"));
    }
    return cause;
}

static struct aps_failed_run read_failure(const struct aps_node *object)
{
    return (struct aps_failed_run){
        .status = (enum aps_test_status)aps_node_natural(aps_required(object, "status"),
                                                         APS_TEST_STATUS_COUNT - 1),
        .scenario = read_number(object, "scenario"),
        .row = read_number(object, "row"),
        .message = aps_node_string(aps_required(object, "message")),
        .cause = read_cause(object),
        .handler = read_number(object, "handler"),
        .in_then = read_flag(object, "in_then"),
        .step = aps_node_string(aps_optional(object, "step")),
        .step_line = (int)read_number(object, "step_line"),
        .reached = read_flag(object, "reached"),
        .follows_change = read_flag(object, "follows_change"),
    };
}

void aps_count_passes(struct aps_arena *arena, struct aps_passes *passes, size_t handler,
                      size_t count)
{
    while (passes->count <= handler)
        APS_APPEND(arena, *passes);
    passes->items[handler] += count;
}

static void read_passes(const struct aps_node *root, struct aps_answer *answer)
{
    APS_EACH (item, aps_optional(root, "passes")) {
        size_t handler = (size_t)aps_node_natural(item, MOST_HANDLERS);
        aps_node_advance(&item);
        if (!item.value)
            return;
        aps_count_passes(root->document->arena, &answer->passes, handler,
                         (size_t)aps_node_int(item));
    }
}

static void read_answer(const struct aps_node *root, void *message)
{
    struct aps_answer *answer = message;
    struct aps_arena *arena = root->document->arena;
    answer->id = aps_node_string(aps_required(root, "id"));
    answer->status = read_outcome(aps_required(root, "outcome"));
    answer->reason =
        aps_reason_named(aps_node_string(aps_optional(root, "reason")), answer->status);
    answer->output = aps_node_string(aps_optional(root, "output"));
    answer->error = aps_node_string(aps_optional(root, "error"));
    answer->duration = aps_json_natural(aps_optional(root, "duration").value);
    answer->reached_mutant = read_flag(root, "reached");
    answer->then_failed = read_flag(root, "then_failed");
    answer->set_up_time = aps_node_natural(aps_optional(root, "set_up_time"), APS_NEVER);
    read_baseline_findings(root, answer);

    answer->read_mutant = read_flag(root, "read");
    answer->set_up_failed = read_flag(root, "set_up_failed");
    answer->ran_all = read_flag(root, "ran_all");
    read_passes(root, answer);
    APS_EACH (item, aps_optional(root, "failures"))
        *APS_APPEND(arena, answer->failures) = read_failure(&item);

    APS_EACH (item, aps_optional(root, "features"))
        *APS_APPEND(arena, answer->features) = (struct aps_built_in_feature){
            aps_node_string(aps_required(&item, "source")),
            aps_node_string(aps_required(&item, "fingerprint")),
        };
}

static const char *read_message(struct aps_arena *arena, struct aps_span line,
                                void (*read)(const struct aps_node *, void *), void *message)
{
    struct aps_diagnostics diagnostics = {.keeper = arena};
    char *text = aps_utf8_repair(arena, line);
    aps_json_repair(text);
    aps_document_read(arena, text, &diagnostics, read, message);
    return diagnostics.cause;
}

const char *aps_job_read(struct aps_arena *arena, struct aps_span line, struct aps_job *job)
{
    *job = (struct aps_job){.id = ""};
    return read_message(arena, line, read_job, job);
}

const char *aps_answer_read(struct aps_arena *arena, struct aps_span line,
                            struct aps_answer *answer)
{
    *answer = (struct aps_answer){.id = "", .status = APS_ERROR, .output = "", .error = ""};
    return read_message(arena, line, read_answer, answer);
}
