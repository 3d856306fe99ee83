/* The small pieces that envelopes of every kind are made of. */
#include <string.h>

#include "os/clock.h"
#include "runtime/format/message.h"

struct aps_json *aps_open_envelope(struct aps_messages *messages, const char *kind)
{
    messages->json = (struct aps_json){.out = messages->printer->out, .one_line = true};
    aps_json_open(&messages->json, NULL, '{');
    aps_json_open(&messages->json, kind, '{');
    return &messages->json;
}

void aps_close_envelope(struct aps_messages *messages)
{
    aps_json_close(&messages->json, '}');
    aps_json_close(&messages->json, '}');
}

void aps_write_duration(struct aps_json *json, const char *key, int64_t duration)
{
    aps_json_open(json, key, '{');
    aps_json_integer(json, "seconds", duration / APS_SECOND);
    aps_json_integer(json, "nanos", duration % APS_SECOND);
    aps_json_close(json, '}');
}

void aps_write_timestamp(struct aps_messages *messages, int64_t time)
{
    aps_write_duration(&messages->json, "timestamp", time + messages->clock_offset);
}

void aps_write_location(struct aps_json *json, int line)
{
    aps_json_open(json, "location", '{');
    aps_json_integer(json, "line", aps_later(line, 1));
    aps_json_close(json, '}');
}

const char *aps_part_id(struct aps_messages *messages, const char *owner, const char *kind,
                        size_t index)
{
    return aps_format(&messages->scratch, "%s.%s%zu", owner, kind, index);
}

const char *aps_definition_id(struct aps_messages *messages,
                              const struct aps_definition *definition)
{
    return aps_format(&messages->scratch, "d%zu", definition->id);
}

const char *aps_keyword_type(const struct aps_feature_step *step)
{
    static const char *const types[] = {
        [APS_KEYWORD_GIVEN] = "Context",
        [APS_KEYWORD_WHEN] = "Action",
        [APS_KEYWORD_THEN] = "Outcome",
        [APS_KEYWORD_AND] = "Conjunction",
    };
    return strcmp(step->written_keyword, "* ") == 0 ? "Unknown" : types[step->keyword];
}
