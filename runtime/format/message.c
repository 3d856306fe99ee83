#include "runtime/format/message.h"

#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#include "config.h"
#include "os/clock.h"

#define PROTOCOL_VERSION "35.0.0"

static void write_product(struct aps_json *json, const char *key, const char *name,
                          const char *version)
{
    aps_json_open(json, key, '{');
    aps_json_string(json, "name", name);
    aps_json_any_string(json, "version", version);
    aps_json_close(json, '}');
}

static void write_meta(struct aps_messages *messages)
{
    struct utsname system = {0};
    uname(&system);
    struct aps_json *json = aps_open_envelope(messages, "meta");
    aps_json_string(json, "protocolVersion", PROTOCOL_VERSION);
    write_product(json, "implementation", "acceptance-pipeline", APS_VERSION);
    write_product(json, "runtime", "C", NULL);
    write_product(json, "os", system.sysname, system.release);
    write_product(json, "cpu", system.machine, NULL);
    aps_close_envelope(messages);
}

/* The steps of a scenario in C are not known until it runs, so one step stands for its body. */
static const struct aps_feature *with_one_step_each(struct aps_printer *printer)
{
    struct aps_arena *arena = &printer->arena;
    struct aps_feature *shown = APS_NEW(arena, struct aps_feature, 1);
    shown->name = printer->c_feature->name;
    for (size_t i = 0; i < printer->c_feature->scenarios.count; i++) {
        const struct aps_definition *body = &printer->registry->scenarios.items[i];
        struct aps_scenario *scenario = APS_APPEND(arena, shown->scenarios);
        *scenario = printer->c_feature->scenarios.items[i];
        *APS_APPEND(arena, scenario->steps) = (struct aps_feature_step){
            .keyword = APS_KEYWORD_AND,
            .written_keyword = "* ",
            .text = aps_format(arena, "the scenario at %s:%d", body->file, body->line),
        };
    }
    return shown;
}

/* Readers keep one document for each URI, and a portable IR does not know its file. */
static const char *distinct_uri(struct aps_printer *printer, const struct aps_feature *feature)
{
    const struct aps_messages *messages = printer->state;
    const char *uri = feature->source;
    if (!uri)
        uri = aps_format(&printer->arena, "%s.feature", feature->name);
    for (size_t i = 0; i < messages->features.count; i++)
        if (strcmp(messages->features.items[i].uri, uri) == 0)
            return aps_format(&printer->arena, "%s (%zu)", uri, messages->features.count + 1);
    return uri;
}

static const struct aps_message_feature *find_feature(const struct aps_messages *messages,
                                                      const struct aps_feature *original)
{
    for (size_t i = messages->features.count; i > 0; i--)
        if (messages->features.items[i - 1].original == original)
            return &messages->features.items[i - 1];
    return NULL;
}

static void add_feature(struct aps_printer *printer, const struct aps_feature *original)
{
    struct aps_messages *messages = printer->state;
    struct aps_message_feature feature = {
        .original = original,
        .shown = original == printer->c_feature ? with_one_step_each(printer) : original,
        .id = aps_format(&printer->arena, "f%zu", messages->features.count),
        .uri = distinct_uri(printer, original),
    };
    *APS_APPEND(&printer->arena, messages->features) = feature;
    aps_write_document(messages, &feature);
}

static struct aps_pickle pickle_of(struct aps_messages *messages,
                                   const struct aps_execution *execution)
{
    const struct aps_message_feature *feature = find_feature(messages, execution->feature);
    size_t index = (size_t)(execution - messages->printer->executions.items);
    return (struct aps_pickle){
        .feature = feature,
        .execution =
            aps_execution_at(feature->shown, execution->scenario_index, execution->example_index),
        .id = aps_part_id(messages, feature->id, "pickle", index),
    };
}

static void write_hook_type(struct aps_json *json, enum aps_kind_ kind)
{
    static const char *const types[] = {
        [APS_BEFORE_ALL_] = "BEFORE_TEST_RUN",   [APS_AFTER_ALL_] = "AFTER_TEST_RUN",
        [APS_BEFORE_] = "BEFORE_TEST_CASE",      [APS_AFTER_] = "AFTER_TEST_CASE",
        [APS_BEFORE_STEP_] = "BEFORE_TEST_STEP", [APS_AFTER_STEP_] = "AFTER_TEST_STEP",
    };
    aps_json_string(json, "type", types[kind]);
}

static void describe_hook(struct aps_json *json, const struct aps_definition *hook)
{
    write_hook_type(json, hook->kind);
    if (*hook->tags)
        aps_json_string(json, "tagExpression", hook->tags);
}

static void describe_handler(struct aps_json *json, const struct aps_definition *handler)
{
    aps_json_open(json, "pattern", '{');
    aps_json_string(json, "type",
                    handler->kind == APS_REGEX_ ? "REGULAR_EXPRESSION" : "CUCUMBER_EXPRESSION");
    aps_json_string(json, "source", handler->text);
    aps_json_close(json, '}');
}

static void describe_type(struct aps_json *json, const struct aps_definition *type)
{
    aps_json_string(json, "name", type->text);
    aps_json_open(json, "regularExpressions", '[');
    aps_json_string(json, NULL, type->detail);
    aps_json_close(json, ']');
    aps_json_bool(json, "preferForRegularExpressionMatch", false);
    aps_json_bool(json, "useForSnippets", false);
}

static void write_definitions(struct aps_messages *messages, const char *kind,
                              struct aps_definitions definitions,
                              void (*describe)(struct aps_json *, const struct aps_definition *))
{
    for (size_t i = 0; i < definitions.count; i++) {
        const struct aps_definition *definition = &definitions.items[i];
        struct aps_json *json = aps_open_envelope(messages, kind);
        aps_json_string(json, "id", aps_definition_id(messages, definition));
        describe(json, definition);
        aps_json_open(json, "sourceReference", '{');
        aps_json_string(json, "uri", definition->file);
        aps_write_location(json, definition->line);
        aps_json_close(json, '}');
        aps_close_envelope(messages);
    }
}

static void write_cleanups_hook(struct aps_messages *messages, const char *id, enum aps_kind_ kind)
{
    struct aps_json *json = aps_open_envelope(messages, "hook");
    aps_json_string(json, "id", id);
    aps_json_string(json, "name", "Cleanups and exit");
    write_hook_type(json, kind);
    aps_json_open(json, "sourceReference", '{');
    aps_json_close(json, '}');
    aps_close_envelope(messages);
}

static void write_registry(struct aps_messages *messages, const struct aps_registry *registry)
{
    const struct aps_definitions hooks[] = {registry->before_all,  registry->before,
                                            registry->before_step, registry->after_step,
                                            registry->after,       registry->after_all};
    write_definitions(messages, "parameterType", registry->types, describe_type);
    write_definitions(messages, "stepDefinition", registry->exact, describe_handler);
    write_definitions(messages, "stepDefinition", registry->patterns, describe_handler);
    write_definitions(messages, "stepDefinition", registry->scenarios, describe_handler);
    for (size_t i = 0; i < APS_COUNT(hooks); i++)
        write_definitions(messages, "hook", hooks[i], describe_hook);
    write_cleanups_hook(messages, APS_CLEANUPS_ID, APS_AFTER_);
    write_cleanups_hook(messages, APS_LAST_CLEANUPS_ID, APS_AFTER_ALL_);
}

static void open_stream(struct aps_printer *printer)
{
    struct aps_messages *messages = printer->state =
        APS_NEW(&printer->arena, struct aps_messages, 1);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    messages->printer = printer;
    messages->clock_offset = now.tv_sec * APS_SECOND + now.tv_nsec - aps_now();

    write_meta(messages);
    for (size_t i = 0; i < printer->executions.count; i++) {
        const struct aps_execution *execution = &printer->executions.items[i];
        if (!find_feature(messages, execution->feature))
            add_feature(printer, execution->feature);
        struct aps_pickle pickle = pickle_of(messages, execution);
        aps_write_pickle(messages, &pickle);
        aps_arena_release(&messages->scratch);
    }
    write_registry(messages, printer->registry);
    aps_json_string(aps_open_envelope(messages, "testRunStarted"), "id", APS_RUN_ID);
    aps_write_timestamp(messages, aps_now());
    aps_close_envelope(messages);
    aps_arena_release(&messages->scratch);
}

static void hooks(struct aps_printer *printer, enum aps_global_hooks which,
                  const struct aps_outcome *outcome)
{
    (void)which;
    struct aps_messages *messages = printer->state;
    aps_write_global_hooks(messages, outcome);
    aps_arena_release(&messages->scratch);
}

static void result(struct aps_printer *printer, const struct aps_execution *execution,
                   const struct aps_outcome *outcome)
{
    struct aps_messages *messages = printer->state;
    struct aps_pickle pickle = pickle_of(messages, execution);
    aps_write_attempt(messages, &pickle, outcome);
    aps_arena_release(&messages->scratch);
}

static void close_stream(struct aps_printer *printer, const char *error)
{
    struct aps_messages *messages = printer->state;
    struct aps_json *json = aps_open_envelope(messages, "testRunFinished");
    aps_json_string(json, "testRunStartedId", APS_RUN_ID);
    aps_json_bool(json, "success", !error && printer->tally->failed == 0);
    if (error) {
        aps_json_string(json, "message", error);
        aps_json_open(json, "exception", '{');
        aps_json_string(json, "type", "start");
        aps_json_string(json, "message", error);
        aps_json_close(json, '}');
    }
    aps_write_timestamp(messages, aps_now());
    aps_close_envelope(messages);
}

const struct aps_format aps_message_format = {
    .name = "message",
    .open = open_stream,
    .hooks = hooks,
    .result = result,
    .close = close_stream,
};
