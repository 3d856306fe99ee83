#include "base/diagnostics.h"
#include "base/number.h"
#include "cli/mutator_main.h"
#include "config.h"
#include "source/launcher.h"
#include "suggest/suggest.h"

static const char HELP[] =
    "Usage: source-mutator [options]\n"
    "Put small bugs into the C code, one at a time, and report those that the features miss.\n"
    "\n"
    "What to mutate:\n"
    "  --code PATH                  a source or a folder to compile with mutants; repeatable.\n"
    "                               Whatever source-mutator-cc has built is mutated too.\n"
    "  --source PATH[:LINE[-LINE]]  only this file, folder or these lines; repeatable\n"
    "  --changed REF                only the lines that differ from this git commit\n"
    "  --only ID[,ID...]            only these mutants\n"
    "  --shard K/N                  only part K of N, from 1\n"
    "  --list                       print the mutants, and run none\n"
    "\n"
    "How to run:\n"
    "  --feature PATH[:LINE...]     a file or a folder; repeatable (" DEFAULT_FEATURE ")\n"
    "  --tags EXPRESSION            only the executions that match\n"
    "  --handlers PATH              a source, an object or a folder; repeatable (step_handlers)\n"
    "  --program PATH               a suite program that is built already; compile nothing\n"
    "  --work-dir PATH              for generated files (build/acceptance-source)\n"
    "  --workers N                  mutants at once (1)\n"
    "  --run-under COMMAND          a prefix for test programs, such as valgrind\n"
    "  --timeout DURATION           for the whole run, as in 500ms, 30s, 5m or 1h\n"
    "  --mutation-timeout DURATION  for one test run (1s, and 10 times the unmutated)\n"
    "  --confirm N                  run each kill at least N more times\n"
    "  --mutation-memory SIZE       for one mutant (10 times the unmutated, at least 256M)\n"
    "  --mutation-disk SIZE         likewise, for the files that it writes\n"
    "  --unconfined                 let mutants do what the unmutated tests never did\n"
    "  --level full|hard|soft       reuse nothing (default); what cannot have changed; or all\n"
    "                               whose scenario and place are unchanged\n"
    "  --depends-on PATH            a file or a folder that the tests depend on unseen\n"
    "\n"
    "What to suggest, in place of a report:\n"
    "  --suggest FILE               search for rows that kill the survivors; write them as a "
    "patch\n"
    "  --search DURATION            how long to search (30s)\n"
    "  --rows N                     the most rows to suggest (20)\n"
    "  --seed N                     the same seed tries the same rows in the same order (1)\n"
    "  --sanitized-program PATH     with --program: the same suite, built with sanitizers\n"
    "\n" MUTATOR_HELP_ON_REPORTS;

#define NAME "source-mutator"

enum {
    CODE = FIRST_OWN_OPTION,
    SOURCE = FIRST_UNREPLAYED_OPTION,
    CHANGED,
    SUGGEST,
    SEARCH,
    ROWS,
    SEED,
    SANITIZED_PROGRAM,
    BLIND
};

static const struct option OPTIONS[] = {
    {"code", required_argument, NULL, CODE},
    {"source", required_argument, NULL, SOURCE},
    {"changed", required_argument, NULL, CHANGED},
    {"suggest", required_argument, NULL, SUGGEST},
    {"search", required_argument, NULL, SEARCH},
    {"rows", required_argument, NULL, ROWS},
    {"seed", required_argument, NULL, SEED},
    {"sanitized-program", required_argument, NULL, SANITIZED_PROGRAM},
    {"blind", no_argument, NULL, BLIND}, /* only for the benchmark, and so not in the help */
    {0},
};

struct own_options {
    struct aps_arena arena;
    struct aps_strings code;
    struct filter filter;
    struct suggest_settings suggest;
    bool tunes_search;
};

static const char *take_search_option(struct suggest_settings *settings, int option,
                                      const char *value)
{
    switch (option) {
    case SUGGEST:
        settings->patch = value;
        return *value ? NULL : "name a file for the patch";
    case SEARCH:
        return aps_parse_limit(value, &settings->duration) ? NULL : APS_LIMIT_EXAMPLES;
    case ROWS:
        return aps_to_natural(aps_span_of(value), &settings->rows) && settings->rows
                   ? NULL
                   : "use a whole number from 1";
    case SEED:
        return aps_to_natural(aps_span_of(value), &settings->seed) ? NULL : "use a whole number";
    case SANITIZED_PROGRAM:
        settings->sanitized_program = value;
        return NULL;
    default:
        settings->is_blind = true;
        return NULL;
    }
}

static const char *take_option(void *context, int option, const char *value)
{
    struct own_options *own = context;
    own->tunes_search |= option > SUGGEST;
    if (option >= SUGGEST)
        return take_search_option(&own->suggest, option, value);
    if (option == SOURCE)
        return filter_add_source(&own->arena, &own->filter, value);
    if (option == CHANGED)
        own->filter.changed_since = value;
    else
        aps_strings_add(&own->arena, &own->code, value);
    return NULL;
}

static const char *find_conflict(const struct settings *settings, const struct own_options *own)
{
    if (settings->runner.device)
        return "code on a device cannot be mutated, since it shares no memory with this machine; "
               "build the same code and handlers for the host, and mutate them there";
    if (settings->runner.program && own->code.count)
        return "--program compiles nothing, so build its code with " LAUNCHER ", and drop --code";
    if (own->tunes_search && !own->suggest.patch)
        return "--search, --rows, --seed and --sanitized-program need --suggest";
    if (own->suggest.patch && settings->list)
        return "--list runs no mutant, so --suggest would have no survivors to look at";
    return NULL;
}

static int run(struct aps_arena *arena, const struct settings *settings, struct results *results,
               void *context)
{
    struct own_options *own = context;
    const char *fault = find_conflict(settings, own);
    if (fault || !APS_HAVE_LIBCLANG) {
        aps_complain(NAME, "%s", fault ? fault : HOW_TO_GET_PARSER);
        return fault ? APS_EXIT_USAGE : APS_EXIT_FAILURE;
    }
    if (own->suggest.patch && !withdraw_patch(own->suggest.patch))
        return APS_EXIT_USAGE;
    struct source_run source;
    int status = source_run_open(&source, arena, settings, own->code, results);
    source.campaign.wants_traces = own->suggest.patch;
    if (status == APS_CARRY_ON)
        status = source_run_judge(&source, &own->filter);
    if (status == APS_CARRY_ON && own->suggest.patch && !results->incomplete && !results->stop)
        status = suggest(&own->suggest, &source);
    source_run_close(&source);
    return status;
}

int main(int argc, char **argv)
{
    struct own_options own = {.suggest = {.duration = 30 * APS_SECOND, .rows = 20, .seed = 1}};
    const struct mutator_command command = {
        .name = NAME,
        .help = HELP,
        .id_letter = 's',
        .own_options = OPTIONS,
        .take_own = take_option,
        .own = &own,
        .run = run,
    };
    int status = mutator_main(&command, argc, argv);
    aps_arena_release(&own.arena);
    return status;
}
