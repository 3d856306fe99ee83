#include "report/shard.h"

#include <limits.h>
#include <string.h>

#include "base/number.h"
#include "os/digest.h"
#include "report/wording.h"

/* A member of a struct, and its key. One list of them serves for writing and for reading. */
struct field {
    const char *key; /* NULL ends the list */
    enum { TEXT, FLAG, LINE, COUNT } type;
    size_t offset;
    struct aps_node (*find)(const struct aps_node *, const char *);
};

/* clang-format off */
#define FIELD(find, owner, key, member) \
    {key, _Generic(((struct owner *)0)->member, const char *: TEXT, bool: FLAG, int: LINE, \
                   size_t: COUNT), offsetof(struct owner, member), find}
/* clang-format on */
#define REQUIRED(owner, key, member) FIELD(aps_required, owner, key, member)
#define OPTIONAL(owner, key, member) FIELD(aps_optional, owner, key, member)

static const struct field RUN[] = {
    REQUIRED(results, "Index", shard.index),
    REQUIRED(results, "Count", shard.count),
    REQUIRED(results, "Selected", shard.selected),
    REQUIRED(results, "Fingerprint", shard.fingerprint),
    OPTIONAL(results, "LeftOut", shard.left_out),
    OPTIONAL(results, "Code", shard.code),
    OPTIONAL(results, "Probing", probing),
    OPTIONAL(results, "OfSource", of_source),
    OPTIONAL(results, "Tags", narrowing.tags),
    OPTIONAL(results, "ByID", narrowing.by_id),
    OPTIONAL(results, "ByLine", narrowing.by_line),
    OPTIONAL(results, "BySource", narrowing.by_source),
    OPTIONAL(results, "ChangedSince", narrowing.changed_since),
    OPTIONAL(results, "Replay", replay),
    {0},
};

static const struct field SKIPPED[] = {
    OPTIONAL(results, "Equivalent", skipped_for[SKIPPED_AS_EQUIVALENT]),
    OPTIONAL(results, "Label", skipped_for[SKIPPED_AS_LABEL]),
    OPTIONAL(results, "Exempt", skipped_for[SKIPPED_AS_EXEMPT]),
    OPTIONAL(results, "Execution", skipped_for[SKIPPED_WITH_EXECUTION]),
    OPTIONAL(results, "Confined", skipped_for[SKIPPED_AS_CONFINED]),
    {0},
};

static const struct field BREAKAGE[] = {
    OPTIONAL(breakage, "Feature", source),
    OPTIONAL(breakage, "Line", line),
    OPTIONAL(breakage, "RowLine", row_line),
    OPTIONAL(breakage, "Step", step),
    OPTIONAL(breakage, "Message", message),
    OPTIONAL(breakage, "Output", output),
    {0},
};

static const struct field NOTICE[] = {
    REQUIRED(notice, "File", source),      REQUIRED(notice, "Line", at.line),
    REQUIRED(notice, "Column", at.column), OPTIONAL(notice, "ID", id),
    REQUIRED(notice, "Text", text),        {0},
};

static const struct field RESULT[] = {
    OPTIONAL(result, "HandlerName", handler_name),
    OPTIONAL(result, "EdgeIsTested", edge_is_tested),
    OPTIONAL(result, "FunctionIsReached", function_is_reached),
    {0},
};

static const struct field MUTATION[] = {
    OPTIONAL(mutation, "ColumnName", column),
    OPTIONAL(mutation, "RoundTrip", is_round_trip),
    {0},
};

static const char *const BREAKAGE_NAMES[BREAKAGE_KIND_COUNT] = {
    [BROKEN_BUILD] = "build",
    [BROKEN_FEATURE] = "feature",
    [BROKEN_BEFORE_ALL] = "before-all",
    [BROKEN_AFTER_ALL] = "after-all",
};

static void write_fields(struct aps_json *json, const struct field *field, const void *owner)
{
    for (; field->key; field++) {
        const void *member = (const char *)owner + field->offset;
        if (field->type == TEXT && *(const char *const *)member)
            aps_json_string(json, field->key, *(const char *const *)member);
        else if (field->type == FLAG && *(const bool *)member)
            aps_json_bool(json, field->key, true);
        else if (field->type == LINE)
            aps_json_integer(json, field->key, *(const int *)member);
        else if (field->type == COUNT)
            aps_json_integer(json, field->key, (int64_t)(*(const size_t *)member));
    }
}

/* A member whose key is absent is left as it is. */
static void read_fields(const struct aps_node *object, const struct field *field, void *owner)
{
    for (; field->key; field++) {
        void *member = (char *)owner + field->offset;
        struct aps_node node = field->find(object, field->key);
        if (node.value && field->type == TEXT)
            *(const char **)member = aps_node_string(node);
        else if (node.value && field->type == FLAG)
            *(bool *)member = aps_node_bool(node);
        else if (node.value && field->type == LINE)
            *(int *)member = aps_node_int(node);
        else if (node.value)
            *(size_t *)member = (size_t)aps_node_int(node);
    }
}

static void write_notices(struct aps_json *json, const char *key, struct notices notices)
{
    aps_json_open(json, key, '[');
    for (size_t i = 0; i < notices.count; i++) {
        aps_json_open(json, NULL, '{');
        write_fields(json, NOTICE, &notices.items[i]);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void read_notices(struct aps_node list, struct notices *notices)
{
    APS_EACH (node, list)
        read_fields(&node, NOTICE, APS_APPEND(list.document->arena, *notices));
}

static void write_breakages(struct aps_json *json, const struct results *results)
{
    aps_json_open(json, "Failures", '[');
    for (size_t i = 0; i < results->breakages.count; i++) {
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "Kind", BREAKAGE_NAMES[results->breakages.items[i].kind]);
        write_fields(json, BREAKAGE, &results->breakages.items[i]);
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
}

static void read_breakages(struct aps_node list, struct results *results)
{
    APS_EACH (node, list) {
        struct breakage *breakage = APS_APPEND(list.document->arena, results->breakages);
        const char *name = aps_node_string(aps_required(&node, "Kind"));
        for (enum breakage_kind kind = 0; kind < BREAKAGE_KIND_COUNT; kind++)
            if (strcmp(name, BREAKAGE_NAMES[kind]) == 0)
                breakage->kind = kind;
        read_fields(&node, BREAKAGE, breakage);
    }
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
    size_t code_files = (size_t)aps_node_int(aps_optional(shard, "CodeFiles"));
    if (digests.count && digests.count != paths.count)
        aps_node_fault(shard, "needs as many Digests as Features");
    for (size_t i = 0; i < paths.count; i++)
        *APS_APPEND(shard->document->arena, results->sources) =
            (struct source){.path = paths.items[i],
                            .digest = i < digests.count ? digests.items[i] : NULL,
                            .is_code = i < code_files};
}

void shard_write(struct aps_json *json, const struct results *results)
{
    aps_json_open(json, "shard", '{');
    write_fields(json, RUN, results);
    aps_json_bool(json, "FullDialect", results->dialect == APS_FULL);
    aps_json_string(json, "Stop", aps_reason_name(results->stop));
    write_sources(json, results);
    write_breakages(json, results);
    write_notices(json, "Confined", results->confined);
    write_notices(json, "Flaky", results->flaky);
    aps_json_open(json, "Skipped", '{');
    write_fields(json, SKIPPED, results);
    aps_json_close(json, '}');
    aps_json_close(json, '}');
}

void shard_read(const struct aps_node *root, struct results *results)
{
    struct aps_node node = aps_optional(root, "shard");
    if (!node.value)
        aps_node_fault(&node, "is missing; only the reports of --shard can be merged");
    read_fields(&node, RUN, results);
    if (results->shard.index < 1 || results->shard.index > results->shard.count)
        aps_node_fault(&node, "needs an Index from 1 to its Count");
    results->dialect = aps_node_bool(aps_optional(&node, "FullDialect")) ? APS_FULL : APS_PORTABLE;
    results->stop = aps_reason_named(aps_node_string(aps_optional(&node, "Stop")), APS_ERROR);
    read_sources(&node, results);
    read_breakages(aps_optional(&node, "Failures"), results);
    read_notices(aps_optional(&node, "Confined"), &results->confined);
    read_notices(aps_optional(&node, "Flaky"), &results->flaky);

    /* The first release had only one cause, and did not name it. */
    struct aps_node causes = aps_optional(&node, "Skipped");
    results->skipped_for[SKIPPED_AS_EQUIVALENT] = results->skipped;
    read_fields(&causes, SKIPPED, results);
}

void shard_write_result(struct aps_json *json, struct aps_arena *arena, const struct result *result)
{
    aps_json_open(json, "Merge", '{');
    write_fields(json, RESULT, result);
    write_fields(json, MUTATION, result->mutation);
    if (result->reached_by.count && result->reached_count == 0)
        aps_json_string(json, "Nearest", execution_in_words(arena, result->reached_by.items[0]));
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
        if (aps_starts_with(rest, ": ") && aps_to_natural(digits, &line) && line <= INT_MAX)
            *execution = (struct execution_name){
                aps_copy(node.document->arena, aps_span_between(text, colon)), (int)line, rest + 2};
    }
    return execution;
}

void shard_read_result(const struct aps_node *node, struct result *result,
                       struct mutation *mutation)
{
    struct aps_node merge = aps_optional(node, "Merge");
    mutation->column = mutation->site.key;
    read_fields(&merge, RESULT, result);
    read_fields(&merge, MUTATION, mutation);
    const struct execution_name *nearest = read_execution(aps_optional(&merge, "Nearest"));
    if (nearest)
        *APS_APPEND(node->document->arena, result->reached_by) = nearest;
}
