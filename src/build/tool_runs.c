/* Runs compilers side by side. */
#include <errno.h>
#include <string.h>

#include "base/diagnostics.h"
#include "build/state.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/process.h"

static bool start(struct build *build, struct tool_run *run)
{
    struct toolchain *toolchain = build->toolchain;
    char **environment = run->keeps_environment ? NULL : toolchain->environment;
    run->child = pool_spawn(toolchain->pool, run->command, environment, CAPTURED);
    if (run->child)
        run->child->deadline = build->deadline;
    else
        run->failure = aps_copy_text(build->arena, strerror(errno));
    return run->child;
}

static void collect(struct build *build, struct tool_run *run)
{
    struct child *child = run->child;
    run->printed = aps_capture_take(&child->output, build->arena);
    run->succeeded = !child->stopping && child->status == 0;
    if (!run->succeeded && !child->stopping)
        run->failure = aps_describe_status(build->arena, child->status);
    pool_release(build->toolchain->pool, child);
    run->child = NULL;
}

bool run_tools(struct build *build, struct tool_runs runs)
{
    size_t started = 0, running = 0;
    bool ok = true;
    contents_begin_round(&build->record.contents, build->lock);
    for (;;) {
        ok = ok && !aps_stop_signal();
        for (; ok && started < runs.count && running < build->at_once; started++) {
            ok = start(build, &runs.items[started]);
            running += ok;
        }
        if (running == 0)
            return ok;
        if (aps_stop_signal())
            pool_stop_all(build->toolchain->pool);
        pool_wait(build->toolchain->pool, APS_NEVER);

        for (size_t n = 0; n < started; n++) {
            struct tool_run *run = &runs.items[n];
            if (run->child && run->child->ended) {
                collect(build, run);
                ok = ok && run->succeeded;
                running--;
            }
        }
    }
}

void report_tool_run(struct build *build, const struct tool_run *run)
{
    if (run->printed)
        fputs(run->printed, stderr);
    if (run->failure && !build->toolchain->first_errors)
        build->toolchain->first_errors = run->printed;
    if (run->failure && !run->printed)
        aps_complain(run->command.items[0], "cannot run the compiler: %s", run->failure);
    else if (run->failure)
        aps_complain(run->product->output, "not built: %s %s", run->command.items[0], run->failure);
}
