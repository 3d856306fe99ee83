#include "campaign/values.h"
#include "cli/mutator_main.h"

static const char HELP[] =
    "Usage: gherkin-mutator [options]\n"
    "Change each example value in turn, and report those that the tests do not notice.\n"
    "\n"
    "What to mutate:\n"
    "  --feature PATH[:LINE...]     a file or a folder; repeatable (" DEFAULT_FEATURE ")\n"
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
    "  --confirm N                  run each kill at least N more times\n"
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
    "\n" MUTATOR_HELP_ON_REPORTS;

static int run(struct aps_arena *arena, const struct settings *settings, struct results *results,
               void *own)
{
    (void)own;
    return mutate_values(arena, settings, results);
}

int main(int argc, char **argv)
{
    return mutator_main(
        &(struct mutator_command){
            .name = "gherkin-mutator", .help = HELP, .id_letter = 'm', .run = run},
        argc, argv);
}
