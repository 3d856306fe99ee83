#include "lsp/rpc.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "base/utf8.h"

enum { LONGEST_HEADER = 1024, LONGEST_MESSAGE_MIB = 256 };

/* poll() cannot see what stdio has read ahead. */
void rpc_open(void)
{
    setvbuf(stdin, NULL, _IONBF, 0);
}

bool rpc_wait(int milliseconds)
{
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) > 0;
}

static bool read_headers(uint64_t *length)
{
    bool has_length = false;
    for (char line[LONGEST_HEADER]; fgets(line, sizeof line, stdin);) {
        struct aps_span value = {line, strcspn(line, "\r\n")}, name;
        if (value.length == 0)
            return (has_length && *length >> 20 < LONGEST_MESSAGE_MIB) ||
                   aps_complain(LSP_COMMAND, "a message needs a Content-Length of under %d MiB",
                                LONGEST_MESSAGE_MIB);
        aps_span_cut(&value, ':', &name);
        if (value.start && aps_span_is_any_case(name, "Content-Length"))
            has_length = aps_to_natural(aps_span_after(value, strspn(value.start, " ")), length);
    }
    return false;
}

const char *rpc_read(struct aps_arena *arena)
{
    uint64_t length = 0;
    if (!read_headers(&length))
        return NULL;
    char *bytes = APS_NEW(arena, char, length + 1);
    if (fread(bytes, 1, length, stdin) != length)
        return NULL;
    char *text = aps_utf8_repair(arena, (struct aps_span){bytes, length});
    aps_json_repair(text);
    return text;
}

static void send_message(const char *head, const char *body)
{
    static const char start[] = "{\"jsonrpc\":\"2.0\",";
    printf("Content-Length: %zu\r\n\r\n%s%s%s}", strlen(start) + strlen(head) + strlen(body) + 1,
           start, head, body);
    fflush(stdout);
}

static void respond(const cJSON *id, const char *key, const char *body)
{
    struct aps_arena arena = {0};
    char *printed = id ? aps_allocated(cJSON_PrintUnformatted(id)) : NULL;
    send_message(aps_format(&arena, "\"id\":%s,\"%s\":", printed ? printed : "null", key), body);
    cJSON_free(printed);
    aps_arena_release(&arena);
}

void rpc_answer(const cJSON *id, const char *result)
{
    respond(id, "result", *result ? result : "null");
}

void rpc_refuse(const cJSON *id, enum rpc_error code, const char *message)
{
    struct aps_arena arena = {0};
    struct aps_builder error;
    struct aps_json json = {.out = aps_builder_open(&error), .one_line = true};
    aps_json_open(&json, NULL, '{');
    aps_json_integer(&json, "code", code);
    aps_json_string(&json, "message", message);
    aps_json_close(&json, '}');
    respond(id, "error", aps_builder_close(&error, &arena));
    aps_arena_release(&arena);
}

void rpc_notify(const char *method, const char *params)
{
    struct aps_arena arena = {0};
    send_message(aps_format(&arena, "\"method\":\"%s\",\"params\":", method), params);
    aps_arena_release(&arena);
}
