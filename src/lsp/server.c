/*
 * The loop, and the protocol's life cycle. There is one thread. It answers messages first; between
 * them it publishes diagnostics, then reads the suite's features one by one, and then watches for
 * the files of a new run.
 */
#include "lsp/server.h"

#include <limits.h>
#include <string.h>

#include "base/document.h"
#include "config.h"
#include "lsp/answers.h"
#include "lsp/rpc.h"
#include "os/clock.h"

enum { WATCH_MILLISECONDS = 500, SEARCH_SECONDS = 5, SYNC_WHOLE_TEXT = 1 };

struct server {
    struct workspace workspace;
    const char *build_folder;
    bool is_initialized, is_shut_down, has_left;
    bool takes_snippets;
    size_t indexed;       /* documents that were brought up to date in idle moments */
    unsigned indexed_for; /* the version of the suites for which they were */
    int64_t next_search;  /* for new files of runs; APS_NEVER while the editor is silent */
};

struct message {
    struct server *server;
    struct aps_arena *arena;
    struct aps_json *result;
    const struct aps_node *params;
};

static void notice_runs(struct server *server)
{
    struct workspace *workspace = &server->workspace;
    bool changed = runs_refresh(&workspace->runs);
    for (size_t i = 0; changed && i < workspace->documents.count; i++)
        workspace->documents.items[i]->needs_publishing |= workspace->documents.items[i]->is_open;
    if (server->indexed_for != workspace->runs.suites_version) {
        server->indexed_for = workspace->runs.suites_version;
        server->indexed = 0;
        workspace_find_features(workspace);
    }
}

static void publish(struct workspace *workspace, struct document *document)
{
    struct aps_arena arena = {0};
    struct aps_builder params;
    struct aps_json json = {.out = aps_builder_open(&params), .one_line = true};
    workspace_update(workspace, document);
    aps_json_open(&json, NULL, '{');
    aps_json_string(&json, "uri", document->uri);
    write_problems(&(struct question){
        .arena = &arena, .json = &json, .workspace = workspace, .document = document});
    aps_json_close(&json, '}');
    rpc_notify("textDocument/publishDiagnostics", aps_builder_close(&params, &arena));
    aps_arena_release(&arena);
    document->needs_publishing = false;
}

static void publish_changes(struct server *server)
{
    notice_runs(server);
    for (size_t i = 0; i < server->workspace.documents.count; i++)
        if (server->workspace.documents.items[i]->needs_publishing)
            publish(&server->workspace, server->workspace.documents.items[i]);
}

/* A path such as "capabilities.textDocument". The value is absent if any part of it is. */
static const struct aps_node *member_at(const struct message *message, const char *path)
{
    const struct aps_node *node = message->params;
    for (struct aps_span rest = aps_span_of(path), key; aps_span_cut(&rest, '.', &key);) {
        struct aps_node *member = APS_NEW(message->arena, struct aps_node, 1);
        *member = aps_optional(node, aps_copy(message->arena, key));
        node = member;
    }
    return node;
}

static void write_capabilities(struct aps_json *json)
{
    static const char *const provided[] = {"definitionProvider", "referencesProvider",
                                           "codeActionProvider", "documentFormattingProvider"};
    aps_json_open(json, "capabilities", '{');
    aps_json_open(json, "textDocumentSync", '{');
    aps_json_bool(json, "openClose", true);
    aps_json_integer(json, "change", SYNC_WHOLE_TEXT);
    aps_json_close(json, '}');
    aps_json_open(json, "completionProvider", '{');
    aps_json_close(json, '}');
    for (size_t i = 0; i < APS_COUNT(provided); i++)
        aps_json_bool(json, provided[i], true);
    aps_json_close(json, '}');
}

static void initialize(const struct message *message)
{
    struct server *server = message->server;
    struct workspace *workspace = &server->workspace;
    struct runs *runs = &workspace->runs;
    const char *root = aps_node_string_or_null(*member_at(message, "rootUri"));
    server->takes_snippets = aps_node_bool(
        *member_at(message, "capabilities.textDocument.completion.completionItem.snippetSupport"));
    if (message->params->document->faulty)
        return;
    server->is_initialized = true;
    workspace->root =
        root ? path_of_uri(&workspace->arena, root) : canonical_path(&workspace->arena, ".", ".");
    aps_strings_add(&runs->arena, &runs->folders, workspace->root);
    if (server->build_folder)
        aps_strings_add(&runs->arena, &runs->folders,
                        canonical_path(&runs->arena, workspace->root, server->build_folder));
    runs_search(runs, NULL);
    notice_runs(server);

    aps_json_open(message->result, NULL, '{');
    write_capabilities(message->result);
    aps_json_open(message->result, "serverInfo", '{');
    aps_json_string(message->result, "name", LSP_COMMAND);
    aps_json_string(message->result, "version", APS_VERSION);
    aps_json_close(message->result, '}');
    aps_json_close(message->result, '}');
}

static void shut_down(const struct message *message)
{
    message->server->is_shut_down = true;
}

/* NULL if anything that was read from the message is faulty. */
static struct document *named_document(const struct message *message)
{
    struct aps_node named = aps_required(message->params, "textDocument");
    const char *uri = aps_node_string(aps_required(&named, "uri"));
    if (named.document->faulty)
        return NULL;
    struct workspace *workspace = &message->server->workspace;
    struct document *document = workspace_document(workspace, path_of_uri(message->arena, uri));
    if (strcmp(document->uri, uri) != 0)
        document->uri = aps_copy_text(&workspace->arena, uri);
    return document;
}

static void open_document(const struct message *message)
{
    const char *language = aps_node_string(*member_at(message, "textDocument.languageId"));
    const char *text = aps_node_string(aps_required(member_at(message, "textDocument"), "text"));
    struct document *document = named_document(message);
    if (!document)
        return;
    document->is_feature |= strcmp(language, "cucumber") == 0 || strcmp(language, "gherkin") == 0;
    workspace_edit(&message->server->workspace, document, text);
}

static void change_document(const struct message *message)
{
    const char *text = NULL;
    APS_EACH (change, *member_at(message, "contentChanges")) {
        text = aps_node_string(aps_required(&change, "text"));
        if (aps_optional(&change, "range").value)
            aps_node_fault(&change, "must hold the whole text, and no range");
    }
    struct document *document = named_document(message);
    if (document && text)
        workspace_edit(&message->server->workspace, document, text);
}

static void close_document(const struct message *message)
{
    struct document *document = named_document(message);
    if (document)
        workspace_edit(&message->server->workspace, document, NULL);
}

static int line_at(const struct message *message, const char *path)
{
    return (int)aps_node_natural(*member_at(message, path), INT_MAX - 1) + 1;
}

static void ask(const struct message *message, void (*answer)(const struct question *))
{
    bool has_range = member_at(message, "range")->value;
    struct question question = {
        .arena = message->arena,
        .json = message->result,
        .workspace = &message->server->workspace,
        .line = line_at(message, has_range ? "range.start.line" : "position.line"),
        .last_line = line_at(message, "range.end.line"),
        .takes_snippets = message->server->takes_snippets,
    };
    struct document *document = named_document(message);
    if (!document)
        return;
    workspace_update(question.workspace, document);
    question.document = document;
    answer(&question);
}

/* Each has one of the two functions. */
static const struct method {
    const char *name;
    void (*handle)(const struct message *);
    void (*answer)(const struct question *);
} METHODS[] = {
    {"initialize", initialize, NULL},
    {"shutdown", shut_down, NULL},
    {"textDocument/didOpen", open_document, NULL},
    {"textDocument/didChange", change_document, NULL},
    {"textDocument/didClose", close_document, NULL},
    {"textDocument/definition", NULL, answer_definition},
    {"textDocument/references", NULL, answer_references},
    {"textDocument/completion", NULL, answer_completion},
    {"textDocument/codeAction", NULL, answer_code_action},
    {"textDocument/formatting", NULL, answer_formatting},
};

/* Returns NULL, or why the method is refused. */
static const char *perform(const struct message *message, const char *name, enum rpc_error *code)
{
    const struct server *server = message->server;
    *code = server->is_initialized ? RPC_INVALID_REQUEST : RPC_NOT_INITIALIZED;
    if (server->is_shut_down || server->is_initialized == (strcmp(name, "initialize") == 0))
        return "a session starts with one 'initialize', and ends with 'shutdown'";
    for (const struct method *method = METHODS; method < METHODS + APS_COUNT(METHODS); method++) {
        if (strcmp(method->name, name) != 0)
            continue;
        if (method->answer)
            ask(message, method->answer);
        else
            method->handle(message);
        *code = RPC_INVALID_PARAMS;
        return message->params->document->diagnostics->cause;
    }
    *code = RPC_UNKNOWN_METHOD;
    return "there is no such method";
}

/* One without an ID is a notification, and gets no answer. One without a method is an answer. */
static void dispatch(const struct aps_node *root, struct server *server)
{
    struct aps_arena *arena = root->document->arena;
    const cJSON *id = aps_optional(root, "id").value;
    const char *name = aps_node_string_or_null(aps_optional(root, "method"));
    struct aps_node params = aps_optional(root, "params");
    if (root->document->faulty) {
        rpc_refuse(id, RPC_INVALID_REQUEST, root->document->diagnostics->cause);
        return;
    }
    server->has_left = name && strcmp(name, "exit") == 0;
    if (!name || server->has_left)
        return;
    static const cJSON no_params = {.type = cJSON_Object};
    if (!params.value)
        params.value = &no_params;
    if (id)
        publish_changes(server);

    struct aps_builder result;
    struct aps_json json = {.out = aps_builder_open(&result), .one_line = true};
    enum rpc_error code;
    const char *fault = perform(&(struct message){server, arena, &json, &params}, name, &code);
    const char *text = aps_builder_close(&result, arena);
    if (id && fault)
        rpc_refuse(id, code, fault);
    else if (id)
        rpc_answer(id, text);
    else if (fault && code == RPC_INVALID_PARAMS)
        aps_complain(LSP_COMMAND, "%s: %s", name, fault);
}

static void take_message(struct server *server)
{
    struct aps_arena arena = {0};
    struct aps_diagnostics diagnostics = {.keeper = &arena};
    const char *text = rpc_read(&arena);
    cJSON *tree = text ? aps_json_parse(text, &diagnostics) : NULL;
    struct aps_document document = {.arena = &arena, .diagnostics = &diagnostics};
    if (tree)
        dispatch(&(struct aps_node){.document = &document, .value = tree}, server);
    else if (text)
        rpc_refuse(NULL, RPC_NOT_JSON, diagnostics.cause);
    else
        server->has_left = true;
    server->next_search = aps_earlier(server->next_search, aps_now() + SEARCH_SECONDS * APS_SECOND);
    cJSON_Delete(tree);
    aps_arena_release(&arena);
}

static bool has_message(void)
{
    return rpc_wait(0);
}

/* Returns once a message waits. */
static void idle(struct server *server)
{
    struct workspace *workspace = &server->workspace;
    for (;;) {
        publish_changes(server);
        while (server->indexed < workspace->documents.count && !has_message())
            workspace_update(workspace, workspace->documents.items[server->indexed++]);
        if (rpc_wait(WATCH_MILLISECONDS))
            return;
        if (aps_now() >= server->next_search) {
            runs_search(&workspace->runs, has_message);
            server->next_search = APS_NEVER;
        }
    }
}

bool lsp_serve(const char *build_folder)
{
    struct server server = {.build_folder = build_folder, .next_search = APS_NEVER};
    rpc_open();
    while (!server.has_left) {
        if (!has_message())
            idle(&server);
        take_message(&server);
    }
    workspace_release(&server.workspace);
    return server.is_shut_down;
}
