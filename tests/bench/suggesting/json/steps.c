/* Handlers for jsmn. */
#include <acceptance.h>

#include <stdio.h>
#include <string.h>

#define JSMN_HEADER
#include <jsmn.h>

enum { MOST_TOKENS = 16 };

struct parsed {
    jsmntok_t tokens[MOST_TOKENS];
    int count;
};

static void parse(aps_step *step, jsmntok_t *tokens, int room)
{
    const char *json = aps_str(step, "json");
    jsmn_parser parser;
    jsmn_init(&parser);
    APS_WORLD(step, struct parsed)->count =
        jsmn_parse(&parser, json, strlen(json), tokens, (unsigned)room);
}

APS_STEP("I parse <json> with room for <room> tokens")
{
    int room = aps_int(step, "room");
    if (room < 0 || room > MOST_TOKENS)
        aps_reject(step, "there is room for 0 to %d tokens", MOST_TOKENS);
    parse(step, APS_WORLD(step, struct parsed)->tokens, room);
}

APS_STEP("I count the tokens of <json>")
{
    parse(step, NULL, 0);
}

APS_STEP("there are <count>")
{
    ck_assert_int_eq(APS_WORLD(step, struct parsed)->count, aps_int(step, "count"));
}

APS_STEP("the tokens are <tokens>")
{
    static const char *const errors[] = {"none", "too many", "invalid", "unfinished"};
    static const char *const kinds[] = {[JSMN_UNDEFINED] = "undefined",
                                        [JSMN_OBJECT] = "object",
                                        [JSMN_ARRAY] = "array",
                                        [JSMN_STRING] = "string",
                                        [JSMN_PRIMITIVE] = "plain"};
    const struct parsed *parsed = APS_WORLD(step, struct parsed);
    char text[MOST_TOKENS * 64] = "", *end = text;
    ck_assert(parsed->count >= JSMN_ERROR_PART && parsed->count <= MOST_TOKENS);
    for (const jsmntok_t *token = parsed->tokens; token - parsed->tokens < parsed->count; token++)
        end += snprintf(end, 64, "%s%s:%d-%d/%d", end > text ? " " : "", kinds[token->type],
                        token->start, token->end, token->size);
    ck_assert_str_eq(parsed->count > 0 ? text : errors[-parsed->count], aps_str(step, "tokens"));
}
