/* How the mutator's options go together: its help, what conflicts, and what each implies. */
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "cli/mutator_options.h"

const char MUTATOR_HELP[] =
    "Usage: gherkin-mutator [options]\n"
    "Change each example value in turn, and report those that the tests do not notice.\n"
    "\n"
    "What to mutate:\n"
    "  --feature PATH[:LINE]        a file or a folder; repeatable (" DEFAULT_FEATURE ")\n"
    "  --dialect portable|full      the portable subset (default), or all of Gherkin\n"
    "  --strict                     make the parser's warnings errors\n"
    "  --scope examples|all         'all' adds step arguments, data tables and doc strings\n"
    "  --probe                      try several directed changes on every value\n"
    "  --tags EXPRESSION            only the executions that match\n"
    "  --only ID[,ID...]            only these mutations\n"
    "  --shard K/N                  only part K of N, from 1\n"
    "  --list                       print the mutations, and run none\n"
    "  --do-not-infer               accepted for other tools' scripts; it changes nothing\n"
    "\n"
    "How to run:\n"
    "  --handlers PATH              a source, an object or a folder; repeatable (step_handlers)\n"
    "  --program PATH               a suite program that is built already; compile nothing\n"
    "  --work-dir PATH              for generated files (build/acceptance-mutation)\n"
    "  --engine compile|fork        a program for each mutation (default), or one for all\n"
    "  --workers N                  mutations at once (one, and compilers on every core)\n"
    "  --whole-feature              run every execution for each mutation\n"
    "  --run-under COMMAND          a prefix for test programs, such as valgrind\n"
    "  --device COMMAND             run the handlers on the device that this starts\n"
    "  --timeout DURATION           for the whole run, as in 500ms, 30s, 5m or 1h\n"
    "  --mutation-timeout DURATION  for one test run (10 times the unmutated, at least 10s)\n"
    "  --kill-on-timeout            count a mutant that runs out of that time as killed\n"
    "  --confirm N                  run each kill N more times, to catch flaky tests (0)\n"
    "  --mutation-memory SIZE       for one mutant (10 times the unmutated, at least 256M)\n"
    "  --mutation-disk SIZE         likewise, for the files that it writes\n"
    "  --unconfined                 let mutants do what the unmutated tests never did\n"
    "  --runner-worker COMMAND      use another implementation's worker\n"
    "  --generated-dir PATH         where that worker's generated tests are\n"
    "\n"
    "What to reuse:\n"
    "  --level full|hard|soft       nothing (default); what cannot have changed; or all\n"
    "                               whose scenario is unchanged, whatever became of the code\n"
    "  --depends-on PATH            a file or a folder that tests read or run; repeatable\n"
    "  --implementation-hash HASH   stands for the code under test\n"
    "\n"
    "What to report:\n"
    "  --json                       JSON on stdout, in place of text\n"
    "  --report KIND=FILE           also write json, html, junit or elements; repeatable\n"
    "  --min-score PERCENT          tolerate survivors from this kill rate up (100)\n"
    "  --status-interval DURATION   a status line on stderr this often; 0 for none\n"
    "  --merge REPORT...            combine the JSON reports of a run's shards\n"
    "  --help, --version\n"
    "\n"
    "Compiles with CC, CXX, CPPFLAGS, CFLAGS, CXXFLAGS, LDFLAGS and LDLIBS from the environment.\n"
    "Exit status: 0 all killed, 1 a survivor or an error, 2 wrong usage.\n";

static const char *conflict_with_foreign_worker(const struct settings *run)
{
    if (run->scope_all)
        return "--scope all needs our own runtime, so it cannot be used with --runner-worker";
    if (run->probe)
        return "--probe needs our own runtime, so it cannot be used with --runner-worker";
    if (run->kill_rules.kill_on_timeout)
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

void fill_in_defaults(struct aps_arena *arena, struct settings *run)
{
    struct runner_settings *runner = &run->runner;
    const char *inherited_device = getenv("ACCEPTANCE_DEVICE");
    if (!runner->device && !runner->worker && inherited_device && *inherited_device)
        runner->device = aps_copy(arena, aps_span_of(inherited_device));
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

const char *replay_command(const struct mutator_options *options)
{
    static const char *const variables[] = {"CC",       "CXX",     "CPPFLAGS", "CFLAGS",
                                            "CXXFLAGS", "LDFLAGS", "LDLIBS"};
    struct aps_builder command;
    FILE *out = aps_builder_open(&command);
    for (size_t i = 0; i < APS_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && value[strspn(value, " ")]) {
            fprintf(out, "%s=", variables[i]);
            aps_put_shell_word(out, value);
            putc(' ', out);
        }
    }
    aps_put_shell_word(out, options->run.runner.argv0);
    for (size_t i = 0; i < options->replayed.count; i++) {
        putc(' ', out);
        aps_put_shell_word(out, options->replayed.items[i]);
    }
    return aps_builder_close(&command, options->arena);
}
