/* How the mutator's options go together: what conflicts, and what each implies. */
#include <stdlib.h>

#include "base/escape.h"
#include "build/handover.h"
#include "cli/mutator_options.h"

static const char *conflict_with_foreign_worker(const struct settings *run)
{
    if (run->scope_all)
        return "--scope all needs our own runtime, so it cannot be used with --runner-worker";
    if (run->probe)
        return "--probe needs our own runtime, so it cannot be used with --runner-worker";
    if (run->kill_on_timeout)
        return "--kill-on-timeout needs our own runtime, so it cannot be used with --runner-worker";
    if (run->runner.engine || run->runner.run_under || run->runner.program || run->runner.device)
        return "--runner-worker takes the place of --engine, --program, --device and --run-under";
    return NULL;
}

const char *find_conflict(const struct mutator_options *options)
{
    const struct settings *run = &options->run;
    if (options->merge && options->run_option)
        return aps_format(options->arena, "--merge runs nothing, so it cannot take %s",
                          options->run_option);
    if (options->merge && options->shard_reports.count == 0)
        return "--merge needs the shards' JSON reports";
    if (!options->merge && options->shard_reports.count)
        return aps_format(options->arena, "unexpected argument '%s'; name a feature with --feature",
                          options->shard_reports.items[0]);
    if (run->list && options->reports.count)
        return "--list runs nothing, so it cannot take --report";
    if (run->probe && run->dialect_is_given && run->dialect != APS_FULL)
        return "--probe reads all of Gherkin, so it cannot take --dialect portable";
    if (run->runner.program && run->runner.engine == &compile_engine)
        return "--program compiles nothing, so it cannot take --engine compile";
    if (run->runner.unconfined && (run->runner.mutation_memory || run->runner.mutation_disk))
        return "--unconfined sets no limits, so it cannot take --mutation-memory or "
               "--mutation-disk";
    if (run->runner.generated_dir && !run->runner.worker)
        return "--generated-dir is for --runner-worker";
    return run->runner.worker ? conflict_with_foreign_worker(run) : NULL;
}

static const struct engine *default_engine(const struct settings *run)
{
    if (run->runner.worker)
        return &foreign_engine;
    if (run->probe || run->runner.program || run->runner.device)
        return &fork_engine;
    return &compile_engine;
}

/* A build system offers its suite program, which serves unless the options need other programs. */
static void take_built_program(struct mutator_options *options)
{
    struct settings *run = &options->run;
    bool is_portable = run->dialect_is_given && run->dialect == APS_PORTABLE;
    if (!options->built || run->runner.program || run->runner.worker ||
        run->runner.engine == &compile_engine || is_portable)
        return;
    run->runner.program = options->built;
    aps_strings_extend(options->arena, &options->replayed,
                       APS_STRINGS("--program", options->built));
}

void fill_in_defaults(struct mutator_options *options)
{
    struct aps_arena *arena = options->arena;
    struct settings *run = &options->run;
    take_built_program(options);
    struct runner_settings *runner = &run->runner;
    const char *inherited_device = getenv("ACCEPTANCE_DEVICE");
    if (!runner->device && !runner->worker && inherited_device && *inherited_device)
        runner->device = aps_copy_text(arena, inherited_device);
    if (runner->device)
        runner->handlers = (struct aps_strings){0}; /* they are in the device's image */
    else if (runner->handlers.count == 0)
        aps_strings_add(arena, &runner->handlers, "step_handlers");
    if (!runner->engine)
        runner->engine = default_engine(run);
    if (run->probe) {
        run->dialect = APS_FULL;
        run->dialect_is_given = true;
    }
    runner->execution_limit = aps_later(APS_DEFAULT_TIMEOUT, run->mutation_timeout);
}

static void put_words(FILE *out, struct aps_strings words)
{
    for (size_t i = 0; i < words.count; i++) {
        putc(' ', out);
        aps_put_shell_word(out, words.items[i]);
    }
}

const char *replay_command(const struct mutator_options *options)
{
    struct aps_builder command;
    FILE *out = aps_builder_open(&command);
    if (!options->run.runner.program)
        handover_put_settings(out);
    aps_put_shell_word(out, options->run.runner.argv0);
    put_words(out, options->replayed);
    if (!options->run.runner.program)
        put_words(out, options->replayed_to_build);
    return aps_builder_close(&command, options->arena);
}
