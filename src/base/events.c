#include "base/events.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"

static const int NOTED_SIGNALS[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};

static volatile sig_atomic_t stop_signal;
static int wake_up[2] = {-1, -1};

static void note_signal(int number)
{
    int saved = errno;
    if (number != SIGCHLD)
        stop_signal = number;
    ssize_t ignored = write(wake_up[1], "", 1);
    (void)ignored;
    errno = saved;
}

bool aps_events_init(void)
{
    if (!aps_open_pipe(wake_up, 0))
        return false;
    fcntl(wake_up[1], F_SETFL, O_NONBLOCK);

    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigset_t noted;
    sigemptyset(&noted);
    for (size_t i = 0; i < APS_COUNT(NOTED_SIGNALS); i++) {
        struct sigaction inherited;
        sigaction(NOTED_SIGNALS[i], &action, &inherited);
        if (NOTED_SIGNALS[i] == SIGHUP && inherited.sa_handler == SIG_IGN)
            signal(SIGHUP, SIG_IGN); /* under nohup */
        sigaddset(&noted, NOTED_SIGNALS[i]);
    }
    sigprocmask(SIG_UNBLOCK, &noted, NULL);
    signal(SIGPIPE, SIG_IGN);
    return true;
}

void aps_events_release(void)
{
    for (size_t i = 0; i < APS_COUNT(NOTED_SIGNALS); i++)
        signal(NOTED_SIGNALS[i], SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    aps_close(&wake_up[0]);
    aps_close(&wake_up[1]);
}

int aps_stop_signal(void)
{
    return stop_signal;
}

void aps_clear_stop_signal(void)
{
    stop_signal = 0;
}

void aps_obey_stop_signal(void)
{
    if (!stop_signal)
        return;
    fflush(NULL);
    signal(stop_signal, SIG_DFL);
    raise(stop_signal);
}

static int milliseconds_until(int64_t deadline)
{
    if (deadline == APS_NEVER)
        return -1;
    int64_t left = deadline - aps_now();
    return left <= 0 ? 0 : (int)aps_earlier(left / APS_MILLISECOND + 1, INT_MAX);
}

void aps_events_wait(struct pollfd *watched, size_t count, int64_t deadline)
{
    watched[count] = (struct pollfd){.fd = wake_up[0], .events = POLLIN};
    if (poll(watched, count + 1, milliseconds_until(deadline)) < 0 || watched[count].revents)
        aps_read_pipe(&wake_up[0]);
}

bool aps_open_pipe(int ends[2], int own_end)
{
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fcntl(ends[own_end], F_SETFL, O_NONBLOCK);
    return true;
}

struct aps_span aps_read_pipe(int *pipe)
{
    static char bytes[64 * 1024];
    ssize_t length = *pipe < 0 ? 0 : read(*pipe, bytes, sizeof bytes);
    if (length == 0 || (length < 0 && errno != EAGAIN && errno != EINTR))
        aps_close(pipe);
    return (struct aps_span){bytes, length > 0 ? (size_t)length : 0};
}

void aps_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void aps_guard_standard_streams(void)
{
    int fd;
    do
        fd = open("/dev/null", O_RDONLY);
    while (fd >= 0 && fd <= STDERR_FILENO);
    aps_close(&fd);
}
