#include "campaign/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "base/events.h"
#include "base/platform.h"

/* The trials under way, in the order in which they should run. */
struct window {
    const struct schedule *schedule;
    struct trial **trials;
    size_t count, capacity;
    size_t most_building, most_running;
};

enum aps_reason reason_to_stop(int64_t deadline)
{
    return aps_stop_signal()       ? APS_INTERRUPTED
           : aps_now() >= deadline ? APS_TIMEOUT
                                   : APS_NO_REASON;
}

size_t compilers_at_once(size_t workers)
{
    return workers ? workers : aps_core_count();
}

static size_t count_in(const struct window *window, enum trial_state state)
{
    size_t count = 0;
    for (size_t i = 0; i < window->count; i++)
        count += window->trials[i]->state == state;
    return count;
}

static void remove_at(struct window *window, size_t index)
{
    aps_arena_release(&window->trials[index]->arena);
    free(window->trials[index]);
    window->count--;
    memmove(window->trials + index, window->trials + index + 1,
            (window->count - index) * sizeof *window->trials);
}

static void collect(struct window *window)
{
    const struct schedule *schedule = window->schedule;
    for (size_t i = 0; i < window->count;) {
        struct trial *trial = window->trials[i];
        if (trial->state == BUILDING)
            build_check(schedule->runner, trial);
        else if (trial->state == RUNNING)
            client_check(schedule->runner, trial);
        if (trial->state != DONE) {
            i++;
            continue;
        }
        schedule->done(schedule->context, trial);
        remove_at(window, i);
    }
}

/* A control goes first, so that it meets the state that its mutants left. */
static bool admit(struct window *window)
{
    const struct schedule *schedule = window->schedule;
    struct trial next = {0};
    if (window->count == window->capacity || !schedule->next(schedule->context, &next))
        return false;

    size_t place = next.kind == CONTROL ? 0 : window->count;
    memmove(window->trials + place + 1, window->trials + place,
            (window->count++ - place) * sizeof *window->trials);
    struct trial *trial = window->trials[place] = aps_allocated(malloc(sizeof next));
    *trial = next;
    schedule->runner->settings->engine->prepare(schedule->runner, trial);
    return true;
}

static bool start_one(struct window *window)
{
    bool may_build = count_in(window, BUILDING) < window->most_building;
    bool may_run = count_in(window, RUNNING) < window->most_running;
    for (size_t i = 0; i < window->count; i++) {
        struct trial *trial = window->trials[i];
        if (trial->state == TO_BUILD && may_build) {
            build_start(window->schedule->runner, trial);
            return true;
        }
        if (trial->state == TO_RUN && may_run) {
            client_start(window->schedule->runner, trial);
            return true;
        }
        may_run = may_run && window->most_running > 1;
    }
    return false;
}

/* Everything is told to stop before anything is waited for. */
static void abandon(struct window *window)
{
    struct runner *runner = window->schedule->runner;
    pool_stop_all(&runner->pool);
    client_dismiss_idle(runner);
    while (window->count > 0) {
        if (window->trials[0]->child)
            pool_release(&runner->pool, window->trials[0]->child);
        remove_at(window, 0);
    }
}

enum aps_reason schedule_run(const struct schedule *schedule)
{
    struct window window = {
        .schedule = schedule,
        .most_building = compilers_at_once(schedule->workers),
        .most_running = schedule->workers ? schedule->workers : 1,
    };
    window.capacity = schedule->workers ? schedule->workers : 2 * window.most_building + 1;
    window.trials = aps_allocated(calloc(window.capacity, sizeof *window.trials));

    enum aps_reason stop;
    for (;;) {
        collect(&window);
        stop = reason_to_stop(schedule->deadline);
        if (stop)
            break;
        /* A control that is due is admitted before the next mutant can start. */
        bool moved = admit(&window);
        moved = start_one(&window) || moved;
        if (!moved && window.count == 0)
            break;
        int64_t next_report = progress_show(schedule->progress, aps_now());
        if (!moved)
            pool_wait(&schedule->runner->pool, aps_earlier(schedule->deadline, next_report));
    }
    if (stop)
        abandon(&window);
    free(window.trials);
    return stop;
}
