#include "server.h"

struct counter {
    const redisReply *last_reply;
};

APS_STEP_EXPR("the counter is set to {string}")
{
    ck_assert_pstr_eq(server_ask(step, "SET counter %s", aps_str(step, "$1"))->str, "OK");
}

APS_STEP_EXPR("I add {int}")
{
    APS_WORLD(step, struct counter)->last_reply =
        server_ask(step, "INCRBY counter %s", aps_str(step, "$1"));
}

APS_STEP_EXPR("the counter reads {string}")
{
    aps_assert_text(step, server_ask(step, "GET counter")->str, aps_str(step, "$1"));
}

APS_STEP_EXPR("it is refused with {string}")
{
    const redisReply *reply = APS_WORLD(step, struct counter)->last_reply;
    ck_assert_ptr_nonnull(reply);
    ck_assert_int_eq(reply->type, REDIS_REPLY_ERROR);
    aps_assert_text(step, reply->str, aps_str(step, "$1"));
}
