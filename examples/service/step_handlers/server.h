/* The redis-server of this worker. It is empty at the start of each execution. */
#ifndef SERVER_H
#define SERVER_H

#include <acceptance.h>
#include <hiredis/hiredis.h>

/* The format is that of redisCommand(). The reply is freed when the execution ends. */
const redisReply *server_ask(aps_step *step, const char *format, ...);

#endif
