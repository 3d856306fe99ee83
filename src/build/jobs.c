/* Runs compilers side by side. */
#include <errno.h>
#include <string.h>

#include "base/diagnostics.h"
#include "build/state.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/process.h"

static bool start(struct build *build, struct job *job)
{
    struct toolchain *toolchain = build->toolchain;
    char **environment = job->keeps_environment ? NULL : toolchain->environment;
    job->child = pool_spawn(toolchain->pool, job->command, environment, CAPTURED);
    if (job->child)
        job->child->deadline = build->deadline;
    else
        job->failure = aps_copy_text(build->arena, strerror(errno));
    return job->child;
}

static void collect(struct build *build, struct job *job)
{
    struct child *child = job->child;
    job->printed = aps_capture_take(&child->output, build->arena);
    job->succeeded = !child->stopping && child->status == 0;
    if (!job->succeeded && !child->stopping)
        job->failure = aps_describe_status(build->arena, child->status);
    pool_release(build->toolchain->pool, child);
    job->child = NULL;
}

bool jobs_run(struct build *build, struct jobs jobs)
{
    size_t started = 0, running = 0;
    bool ok = true;
    contents_begin_round(&build->record.contents, build->lock);
    for (;;) {
        ok = ok && !aps_stop_signal();
        for (; ok && started < jobs.count && running < build->at_once; started++) {
            ok = start(build, &jobs.items[started]);
            running += ok;
        }
        if (running == 0)
            return ok;
        if (aps_stop_signal())
            pool_stop_all(build->toolchain->pool);
        pool_wait(build->toolchain->pool, APS_NEVER);

        for (size_t n = 0; n < started; n++) {
            struct job *job = &jobs.items[n];
            if (job->child && job->child->ended) {
                collect(build, job);
                ok = ok && job->succeeded;
                running--;
            }
        }
    }
}

void job_report(struct build *build, const struct job *job)
{
    if (job->printed)
        fputs(job->printed, stderr);
    if (job->failure && !build->toolchain->first_errors)
        build->toolchain->first_errors = job->printed;
    if (job->failure && !job->printed)
        aps_complain(job->command.items[0], "cannot run the compiler: %s", job->failure);
    else if (job->failure)
        aps_complain(job->step->output, "not built: %s %s", job->command.items[0], job->failure);
}
