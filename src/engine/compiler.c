#include "engine/compiler.h"

#include <errno.h>
#include <string.h>

#include "os/process.h"

#define BASELINE_BUILD_LIMIT (600 * APS_SECOND)
#define SHORTEST_BUILD_LIMIT (10 * APS_SECOND)

static int64_t build_limit(const struct trial *trial)
{
    if (trial->kind == TRIAL_BASELINE)
        return BASELINE_BUILD_LIMIT;
    return aps_later(SHORTEST_BUILD_LIMIT, aps_time_times(trial->subject->build_time, 10));
}

static void spawn_compiler(struct runner *runner, struct trial *trial)
{
    trial->started = aps_now();
    trial->compiler =
        toolchain_spawn_link(&trial->arena, &runner->toolchain, trial->files.test_source,
                             runner->objects, trial->files.program, trial->subject->links_fast);
    if (!trial->compiler) {
        trial_fail(trial, APS_COMPILE, "cannot run the compiler %s: %s",
                   runner->toolchain.compiler.items[0], strerror(errno));
        return;
    }
    trial->compiler->deadline = trial->started + build_limit(trial);
    trial->state = BUILDING;
}

void compiler_start(struct runner *runner, struct trial *trial)
{
    if (trial->kind == TRIAL_BASELINE)
        trial->subject->links_fast = true;
    spawn_compiler(runner, trial);
}

void compiler_poll(struct runner *runner, struct trial *trial)
{
    struct child *compiler = trial->compiler;
    if (!compiler->ended)
        return;
    const char *output = aps_capture_take(&compiler->output, &trial->arena);
    bool timed_out = compiler->timed_out;
    int status = compiler->status;
    pool_release(&runner->pool, compiler);
    trial->compiler = NULL;

    if (trial->kind == TRIAL_BASELINE)
        trial->subject->build_time = aps_now() - trial->started;
    if (timed_out) {
        trial_fail(trial, APS_TIMEOUT, "the compiler timed out after %s",
                   aps_format_limit(&trial->arena, build_limit(trial)));
    } else if (status == 0) {
        trial->state = TO_RUN;
    } else if (trial->kind == TRIAL_BASELINE && trial->subject->links_fast) {
        trial->subject->links_fast = false;
        spawn_compiler(runner, trial);
    } else {
        trial_fail(trial, APS_COMPILE, "the compiler %s",
                   aps_describe_status(&trial->arena, status));
        trial->answer.output = output;
    }
}

void compiler_stop(struct runner *runner, struct trial *trial)
{
    pool_release(&runner->pool, trial->compiler);
    trial->compiler = NULL;
    trial->state = TO_BUILD;
}
