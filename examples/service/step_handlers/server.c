/* Starts a server for each worker, and gives each execution a connection to it. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif

#include "server.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

/* Set before all executions, which inherit them. */
static struct sockaddr_un address;
static pid_t server;

/* Returns 0 or an errno value. "--port 0" turns TCP off. */
static int start_server(const char *folder, const char *log)
{
    const char *argv[] = {"redis-server", "--port", "0",     "--unixsocket", address.sun_path,
                          "--save",       "",       "--dir", folder,         NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    int error = posix_spawnp(&server, argv[0], &files, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static bool is_listening(void)
{
    redisContext *connection = redisConnectUnix(address.sun_path);
    bool is_connected = connection && !connection->err;
    redisFree(connection);
    return is_connected;
}

/* It needs no deadline of its own: a hook that takes too long is timed out like an execution. */
static void await_server(void)
{
    while (!is_listening()) {
        if (waitpid(server, NULL, WNOHANG) == server) {
            server = 0;
            ck_abort_msg("redis-server ended before it listened");
        }
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
}

APS_BEFORE_ALL()
{
    const char *folder = aps_scratch_dir(step);
    char log[PATH_MAX];
    snprintf(log, sizeof log, "%s/redis.log", folder);
    int length = snprintf(address.sun_path, sizeof address.sun_path, "%s/redis.sock", folder);
    ck_assert_msg((size_t)length < sizeof address.sun_path, "TMPDIR is too long for a socket");

    int error = start_server(folder, log);
    if (error == ENOENT)
        aps_skip(step, "redis-server is not installed");
    ck_assert_msg(error == 0, "cannot start redis-server: %s", strerror(error));
    aps_attach_on_failure(step, log);
    await_server();
}

APS_AFTER_ALL()
{
    if (server <= 0)
        return;
    int status;
    ck_assert_int_eq(kill(server, SIGTERM), 0);
    ck_assert_int_eq(waitpid(server, &status, 0), server);
    ck_assert_msg(status == 0, "redis-server did not stop cleanly: wait status %d", status);
}

static void disconnect(void *connection)
{
    redisFree(connection);
}

/* Resetting comes before, because an execution that crashes runs no hook after it. */
APS_BEFORE("")
{
    redisContext *connection = redisConnectUnix(address.sun_path);
    ck_assert_ptr_nonnull(connection);
    aps_defer(step, disconnect, connection);
    ck_assert_msg(!connection->err, "cannot connect: %s", connection->errstr);
    *APS_WORLD(step, redisContext *) = connection;
    ck_assert_pstr_eq(server_ask(step, "FLUSHALL")->str, "OK");
}

const redisReply *server_ask(aps_step *step, const char *format, ...)
{
    redisContext *connection = *APS_WORLD(step, redisContext *);
    va_list arguments;
    va_start(arguments, format);
    redisReply *reply = redisvCommand(connection, format, arguments);
    va_end(arguments);
    ck_assert_msg(reply, "no reply: %s", connection->errstr);
    aps_defer(step, freeReplyObject, reply);
    return reply;
}
