#include "os/events.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/platform.h"

static const int TAKEN_SIGNALS[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static volatile sig_atomic_t stop_signal, pause_is_due;
static int wake_up[2] = {-1, -1};
static struct sigaction earlier_actions[APS_COUNT(TAKEN_SIGNALS)];
static sigset_t earlier_mask;

static struct {
    void (*forward)(int signal, void *context);
    void *context;
    struct sigaction earlier_action;
} pausing;

static void note_signal(int number)
{
    int saved = errno;
    if (number == SIGTSTP)
        pause_is_due = true;
    else if (number != SIGCHLD)
        stop_signal = number;
    ssize_t ignored = write(wake_up[1], "", 1);
    (void)ignored;
    errno = saved;
}

static void take_signal(int number, struct sigaction *earlier)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigaction(number, &action, earlier);
    bool is_under_nohup = number == SIGHUP && earlier->sa_handler == SIG_IGN;
    if (number == SIGPIPE || is_under_nohup)
        signal(number, SIG_IGN);
}

bool aps_events_init(void)
{
    if (!aps_open_pipe(wake_up, 0))
        return false;
    fcntl(wake_up[1], F_SETFL, O_NONBLOCK);

    sigset_t taken;
    sigemptyset(&taken);
    for (size_t i = 0; i < APS_COUNT(TAKEN_SIGNALS); i++) {
        take_signal(TAKEN_SIGNALS[i], &earlier_actions[i]);
        sigaddset(&taken, TAKEN_SIGNALS[i]);
    }
    sigprocmask(SIG_UNBLOCK, &taken, &earlier_mask);
    return true;
}

void aps_events_release(void)
{
    for (size_t i = 0; i < APS_COUNT(TAKEN_SIGNALS); i++)
        if (earlier_actions[i].sa_handler == SIG_DFL &&
            !(earlier_actions[i].sa_flags & SA_NOCLDWAIT))
            aps_reset_signal(TAKEN_SIGNALS[i]);
        else
            sigaction(TAKEN_SIGNALS[i], &earlier_actions[i], NULL);
    if (pausing.forward) {
        sigaction(SIGTSTP, &pausing.earlier_action, NULL);
        pausing.forward = NULL;
    }
    sigprocmask(SIG_SETMASK, &earlier_mask, NULL);
    close(wake_up[0]);
    close(wake_up[1]);
}

void aps_events_on_pause(void (*forward)(int signal, void *context), void *context)
{
    if (!pausing.forward)
        take_signal(SIGTSTP, &pausing.earlier_action);
    pausing.forward = forward;
    pausing.context = context;
}

/* By SIGTSTP itself, which is dropped where there is no shell that could continue the process. */
static void take_pause(void)
{
    int64_t start = aps_now();
    struct sigaction ours, stopping = {.sa_handler = SIG_DFL};
    pause_is_due = false;
    pausing.forward(SIGTSTP, pausing.context);
    sigaction(SIGTSTP, &stopping, &ours);
    aps_signal_own(getpid(), SIGTSTP); /* a mutator that has paused would hold up raise() */
    sigaction(SIGTSTP, &ours, NULL);
    aps_leave_out_time(aps_now() - start);
    pausing.forward(SIGCONT, pausing.context);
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
    if (poll(watched, count + 1, milliseconds_until(deadline)) < 0 || watched[count].revents) {
        char notes[64]; /* on the stack, whose page a process that forks has to copy anyway */
        ssize_t ignored = read(wake_up[0], notes, sizeof notes);
        (void)ignored;
    }
    if (pause_is_due && pausing.forward)
        take_pause();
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
