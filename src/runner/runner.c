#include "runner/runner.h"

#include "build/build.h"

bool runner_open(struct runner *runner, const struct runner_settings *settings)
{
    *runner = (struct runner){.settings = settings, .workdir.ledger = -1};
    if (settings->engine->set_up)
        settings->engine->set_up();
    return workdir_open(&runner->workdir, &runner->arena, settings->work_dir) &&
           toolchain_open(&runner->toolchain, &runner->arena, &runner->pool, settings->argv0);
}

static const char *place_object(void *context, const char *name)
{
    struct runner *runner = context;
    const char *error = NULL;
    const char *path =
        workdir_claim(&runner->workdir, aps_format(&runner->arena, "handlers/%s", name), &error);
    if (!path)
        aps_complain(runner->workdir.path, "%s", error);
    return path;
}

bool runner_compile_handlers(struct runner *runner, size_t at_once, int64_t deadline)
{
    return !runner->settings->engine->is_ours ||
           build_private_objects(&runner->toolchain, runner->settings->handlers, place_object,
                                 runner, at_once, deadline, &runner->objects);
}

void runner_close(struct runner *runner)
{
    client_dismiss_idle(runner);
    toolchain_close(&runner->toolchain);
    workdir_close(&runner->workdir);
    aps_arena_release(&runner->arena);
}

void trial_fail(struct trial *trial, enum aps_reason reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    trial->answer = (struct aps_answer){
        .status = APS_ERROR,
        .reason = reason,
        .output = "",
        .error = aps_vformat(&trial->arena, format, arguments),
    };
    va_end(arguments);
    trial->state = DONE;
}
