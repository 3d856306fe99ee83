/* JSON-RPC messages on stdin and stdout, each behind its Content-Length header. */
#ifndef APS_LSP_RPC_H
#define APS_LSP_RPC_H

#include "base/json.h"

#define LSP_COMMAND "gherkin-lsp"

enum rpc_error {
    RPC_NOT_JSON = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_UNKNOWN_METHOD = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
};

void rpc_open(void);

/* Whether rpc_read() has something to read, within that time. */
bool rpc_wait(int milliseconds);

/* The next message, as UTF-8. NULL at the end of the input, or if the next cannot be found. */
const char *rpc_read(struct aps_arena *arena);

/* `result` and `params` are JSON text. An empty result stands for null, as does no `id`. */
void rpc_answer(const cJSON *id, const char *result);
void rpc_refuse(const cJSON *id, enum rpc_error code, const char *message);
void rpc_notify(const char *method, const char *params);

#endif
