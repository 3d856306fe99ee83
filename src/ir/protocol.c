#include "ir/protocol.h"

#include <string.h>

#include "base/document.h"
#include "base/utf8.h"
#include "ir/tags.h"

static const char *const OUTCOMES[APS_STATUS_COUNT] = {
    [APS_KILLED] = "test_failure",
    [APS_SURVIVED] = "test_success",
    [APS_ERROR] = "infrastructure_error",
};

static void write_if_set(struct aps_json *json, const char *key, const char *text)
{
    if (text)
        aps_json_string(json, key, text);
}

static void write_if_true(struct aps_json *json, const char *key, bool value)
{
    if (value)
        aps_json_bool(json, key, true);
}

static void write_site(struct aps_json *json, const char *key, const struct aps_site *site)
{
    struct aps_arena arena = {0};
    aps_json_open(json, key, '{');
    aps_json_string(json, "path", aps_site_path(&arena, site));
    if (site->kind == APS_SITE_ARGUMENT) {
        aps_json_integer(json, "start", (int64_t)site->start);
        aps_json_integer(json, "length", (int64_t)site->length);
    }
    aps_json_close(json, '}');
    aps_arena_release(&arena);
}

void aps_job_write(FILE *out, const struct aps_job *job)
{
    struct aps_arena arena = {0};
    struct aps_json json = {.out = out, .one_line = true};
    aps_json_open(&json, NULL, '{');
    aps_json_string(&json, "id", job->id);
    write_if_set(&json, "feature_json", job->feature_json);
    write_if_true(&json, "built_in", !job->feature_json);
    write_if_set(&json, "generated_dir", job->generated_dir);
    write_if_set(&json, "work_dir", job->work_dir);
    write_if_set(&json, "timeout", job->timeout ? aps_format_limit(&arena, job->timeout) : NULL);
    write_if_set(&json, "only", job->only);
    write_if_set(&json, "tags", job->tags);
    if (job->mutated)
        write_site(&json, "mutated", &job->site);
    write_if_set(&json, "patch", job->patch);
    write_if_true(&json, "baseline", job->is_baseline);
    write_if_true(&json, "survey", job->wants_survey);
    aps_json_close(&json, '}');
    aps_arena_release(&arena);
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
    write_if_set(&json, "reason", answer->reason ? aps_reason_name(answer->reason) : NULL);
    if (answer->durations.count) {
        aps_json_open(&json, "durations", '[');
        for (size_t i = 0; i < answer->durations.count; i++)
            aps_json_integer(&json, NULL, answer->durations.items[i]);
        aps_json_close(&json, ']');
    }
    if (answer->survey.sites.count) {
        aps_json_open(&json, "survey", '[');
        for (size_t i = 0; i < answer->survey.sites.count; i++)
            write_site(&json, NULL, &answer->survey.sites.items[i]);
        aps_json_close(&json, ']');
    }
    aps_json_close(&json, '}');
}

static const char *read_if_set(const struct aps_node *object, const char *key)
{
    struct aps_node node = aps_optional(object, key);
    const char *text = aps_node_string(node);
    return *text ? text : NULL;
}

static struct aps_site read_site(const struct aps_node *object)
{
    struct aps_site site;
    struct aps_node path = aps_required(object, "path");
    if (!aps_site_parse(aps_node_string(path), &site))
        aps_node_fault(&path, "is not the path of a value");
    site.start = (size_t)aps_node_natural(aps_optional(object, "start"), INT32_MAX);
    site.length = (size_t)aps_node_natural(aps_optional(object, "length"), INT32_MAX);
    return site;
}

static void read_job(const struct aps_node *root, void *message)
{
    struct aps_job *job = message;
    job->id = aps_node_string(aps_required(root, "id"));
    if (!aps_node_bool(aps_optional(root, "built_in")))
        job->feature_json = aps_node_string(aps_required(root, "feature_json"));
    job->only = read_if_set(root, "only");
    job->tags = read_if_set(root, "tags");
    job->is_baseline = aps_node_bool(aps_optional(root, "baseline"));
    job->wants_survey = aps_node_bool(aps_optional(root, "survey"));

    struct aps_node mutated = aps_optional(root, "mutated"), patch = aps_optional(root, "patch");
    job->mutated = mutated.value;
    if (job->mutated)
        job->site = read_site(&mutated);
    job->patch = patch.value ? aps_node_string(patch) : NULL;

    const char *timeout = read_if_set(root, "timeout");
    if (timeout && !aps_parse_limit(timeout, &job->timeout))
        aps_node_fault(root, "the timeout '%s' is not a duration", timeout);
    if (job->tags && aps_tags_fault(job->tags))
        aps_node_fault(root, "in the tags, %s", aps_tags_fault(job->tags));
    if (job->patch && !job->mutated)
        aps_node_fault(&patch, "needs \"mutated\" to say where");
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

    struct aps_node durations = aps_optional(root, "durations");
    APS_EACH (item, aps_elements(&durations))
        *APS_APPEND(arena, answer->durations) = aps_node_natural(item, APS_NEVER);
    struct aps_node survey = aps_optional(root, "survey");
    APS_EACH (item, aps_elements(&survey))
        *APS_APPEND(arena, answer->survey.sites) = read_site(&item);
}

/* A test may print NUL, which no C string can hold. */
static void replace_escaped_nul(char *text)
{
    for (char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (strncmp(at, "\\u0000", 6) == 0)
            memcpy(at + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
}

static const char *read_message(struct aps_arena *arena, struct aps_span line,
                                void (*read)(const struct aps_node *, void *), void *message)
{
    struct aps_diagnostics diagnostics = {.keeper = arena};
    char *text = aps_utf8_repair(arena, line);
    replace_escaped_nul(text);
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
