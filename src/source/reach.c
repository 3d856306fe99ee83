#include "source/reach.h"

#include <limits.h>

enum { DEPTH_BITS = 2, DEPTHS_IN_PAGE = 1024 };

const struct execution_name GLOBAL_HOOKS = {.name = "the global hooks"};

struct recorder {
    struct aps_arena *arena;
    struct reach *reach;
    const struct code *code;
    struct tables tables;
    struct footprint **recorded; /* by each worker, just now */
    struct footprint *taken;
    size_t started;
    bool is_fresh; /* each job gets a worker of its own */
};

enum depth footprint_depth(const struct footprint *footprint, size_t mutant)
{
    const unsigned char *page = footprint->pages[mutant / DEPTHS_IN_PAGE];
    size_t bit = mutant % DEPTHS_IN_PAGE * DEPTH_BITS;
    return page ? page[bit / CHAR_BIT] >> bit % CHAR_BIT & DIFFERS : UNREACHED;
}

static void deepen(struct aps_arena *arena, struct footprint *footprint, size_t mutant,
                   enum depth depth)
{
    enum depth before = footprint_depth(footprint, mutant);
    unsigned char **page = &footprint->pages[mutant / DEPTHS_IN_PAGE];
    size_t bit = mutant % DEPTHS_IN_PAGE * DEPTH_BITS;
    if (!*page)
        *page = APS_NEW(arena, unsigned char, DEPTHS_IN_PAGE *DEPTH_BITS / CHAR_BIT);
    if (depth > before)
        (*page)[bit / CHAR_BIT] ^= (depth ^ before) << bit % CHAR_BIT;
}

static void take_sighting(void *context, size_t mutant, const struct aps_mutant_sighting *seen)
{
    const struct recorder *recorder = context;
    struct reach *reach = recorder->reach;
    enum depth depth = seen->marks & APS_MUTANT_MAY_DIFFER ? MAY_DIFFER : REACHED;
    if (seen->marks & APS_MUTANT_DIFFERS)
        depth = DIFFERS;
    deepen(recorder->arena, recorder->taken, mutant, depth);
    if (recorder->taken->name.name)
        deepen(recorder->arena, &reach->all_executions, mutant, depth);
}

static void take_record(struct recorder *recorder, size_t worker, struct footprint *footprint)
{
    struct table *table = &recorder->tables.items[worker];
    struct reading reading = table_disarm(table);
    footprint->passes += reading.passes;
    recorder->reach->has_resident |= reading.has_resident;
    recorder->taken = footprint;
    table_take_sightings(table, recorder->code, take_sighting, recorder);
}

static bool next_job(void *context, size_t worker, struct experiment *experiment)
{
    struct recorder *recorder = context;
    struct reach *reach = recorder->reach;
    if (recorder->started > reach->executions.count)
        return false;
    bool is_hooks = recorder->started == reach->executions.count;
    struct footprint *footprint =
        is_hooks ? &reach->hooks : &reach->executions.items[recorder->started];
    recorder->started++;
    recorder->recorded[worker] = footprint;
    experiment->scope = footprint->scope;
    experiment->needs_fresh_worker = is_hooks || recorder->is_fresh;
    return true;
}

static void start_recording(void *context, const struct trial *trial, size_t worker)
{
    (void)trial;
    struct recorder *recorder = context;
    table_arm(&recorder->tables.items[worker], (struct arming){.records = true});
}

static void job_done(void *context, size_t worker, const struct aps_answer *answer)
{
    (void)answer;
    struct recorder *recorder = context;
    take_record(recorder, worker, recorder->recorded[worker]);
}

static struct footprint new_footprint(struct aps_arena *arena, const struct code *code)
{
    return (struct footprint){
        .pages = APS_NEW(arena, unsigned char *, code->mutants.count / DEPTHS_IN_PAGE + 1)};
}

static void list_executions(struct reach *reach, const struct campaign *campaign,
                            const struct code *code)
{
    reach->all_executions = new_footprint(campaign->arena, code);
    reach->executions.count = 0;
    for (size_t i = 0; i < campaign->features.count; i++) {
        struct aps_execution execution = {.feature = &campaign->features.items[i].feature};
        while (aps_next_execution(&execution)) {
            size_t scenario = execution.scenario_index, row = execution.example_index;
            if (!campaign_passed(campaign, i, scenario, row))
                continue;
            struct footprint *footprint = APS_APPEND(campaign->arena, reach->executions);
            *footprint = new_footprint(campaign->arena, code);
            footprint->scope = scope_of_execution(i, scenario, row);
            footprint->name = (struct execution_name){
                .source = execution.feature->source,
                .line =
                    execution.example->line ? execution.example->line : execution.scenario->at.line,
                .name = aps_execution_name(campaign->arena, &execution),
            };
        }
    }
}

bool reach_record(struct reach *reach, struct campaign *campaign, const struct code *code,
                  struct tables tables)
{
    *reach = (struct reach){
        .hooks = new_footprint(campaign->arena, code),
        .baselines = new_footprint(campaign->arena, code),
    };
    reach->hooks.scope = scope_of_hooks(0);
    list_executions(reach, campaign, code);

    struct recorder recorder = {campaign->arena, reach, code, tables,
                                .recorded =
                                    APS_NEW(campaign->arena, struct footprint *, tables.count)};
    for (size_t i = 0; i < tables.count; i++)
        take_record(&recorder, i, &reach->baselines);
    if (campaign->results->narrowing.by_line) /* they ran more than was asked for */
        reach->baselines = new_footprint(campaign->arena, code);

    const struct exploration exploration = {next_job, job_done, &recorder};
    campaign->hooks = (struct trial_hooks){.before_send = start_recording, .context = &recorder};
    bool is_whole = campaign_explore(campaign, &exploration);
    if (is_whole && reach->has_resident) { /* it remembered the baselines, so it is asked afresh */
        list_executions(reach, campaign, code);
        recorder.started = 0;
        recorder.is_fresh = true;
        is_whole = campaign_explore(campaign, &exploration);
    }
    campaign->hooks = (struct trial_hooks){0};
    return is_whole;
}

enum depth reach_depth(const struct reach *reach, size_t mutant)
{
    const struct footprint *records[] = {&reach->all_executions, &reach->hooks, &reach->baselines};
    enum depth deepest = UNREACHED;
    for (size_t i = 0; i < APS_COUNT(records); i++)
        if (footprint_depth(records[i], mutant) > deepest)
            deepest = footprint_depth(records[i], mutant);
    return deepest;
}

bool reach_is_global(const struct reach *reach, size_t mutant)
{
    return footprint_depth(&reach->hooks, mutant) >= MAY_DIFFER ||
           (footprint_depth(&reach->baselines, mutant) >= MAY_DIFFER &&
            footprint_depth(&reach->all_executions, mutant) < MAY_DIFFER);
}
