#include "server.h"

APS_STEP("these scores:")
{
    while (aps_next_row(step)) {
        const redisReply *reply = server_ask(step, "ZINCRBY ranking %d %s", aps_int(step, "points"),
                                             aps_str(step, "team"));
        ck_assert_int_eq(reply->type, REDIS_REPLY_STRING);
    }
}

APS_STEP("the ranking is:")
{
    const redisReply *ranking = server_ask(step, "ZREVRANGE ranking 0 -1 WITHSCORES");
    ck_assert_int_eq(ranking->type, REDIS_REPLY_ARRAY);
    ck_assert_uint_eq(ranking->elements, 2 * (aps_table_rows(step) - 1));
    for (redisReply **pair = ranking->element; aps_next_row(step); pair += 2) {
        ck_assert_str_eq(pair[0]->str, aps_str(step, "team"));
        ck_assert_str_eq(pair[1]->str, aps_str(step, "points"));
    }
}
