/* Chooses a value's next probe from the answers so far. verdict/probes.c says what they add up to.
 */
#include "probe/probing.h"

#include <stdlib.h>

#include "probe/edge.h"

enum stage {
    CHANGING,  /* the value's own changes */
    BISECTING, /* an input that was killed from afar */
    BORROWING, /* a scenario runs the changes of its values */
    OMITTING,  /* and then leaves out its steps */
    DECIDED,
};

struct probing {
    const struct probed_value *value;
    enum stage stage;
    struct aps_arena arena;
    struct probe_runs runs;
    int64_t duration;

    /* The value whose changes are being run. A scenario goes through many. */
    const struct probed_value *changed;
    struct aps_arena variant_arena;
    struct variants variants;
    size_t next_variant;

    struct value_list lenders;
    struct probes omissions;
    size_t next_lender, next_omission;

    struct edge_search search;
    unsigned passed_nearby; /* a set of the sides on which the nearest number passed */
    const char *edge;

    bool is_waiting; /* for the answer to `probe`, which makes `change` */
    struct probe probe;
    struct variant variant;
};

static void turn_to(struct probing *probing, const struct probed_value *value)
{
    aps_arena_release(&probing->variant_arena);
    probing->changed = value;
    probing->variants = variants_of(&probing->variant_arena, value);
    probing->next_variant = 0;
}

struct probing *probing_start(const struct probed_value *value)
{
    struct probing *probing = aps_allocated(calloc(1, sizeof *probing));
    probing->value = value;
    probing->stage = value->role == ROLE_SCENARIO ? BORROWING : CHANGING;
    turn_to(probing, value);
    if (value->role == ROLE_SCENARIO) {
        probing->lenders = values_to_borrow(&probing->arena, value);
        probing->omissions = omissions_of(&probing->arena, value);
    }
    return probing;
}

static bool prepare(struct probing *probing, struct variant variant)
{
    probing->variant = variant;
    probing->probe = probe_for(&probing->variant_arena, probing->changed, &variant);
    return true;
}

static bool prepare_variant(struct probing *probing)
{
    return probing->next_variant < probing->variants.count &&
           prepare(probing, probing->variants.items[probing->next_variant++]);
}

static bool prepare_bisection(struct probing *probing)
{
    const char *text = edge_search_next(&probing->search, &probing->arena);
    if (text)
        return prepare(probing, (struct variant){.text = text});
    probing->edge = edge_found(&probing->search, &probing->arena);
    return false;
}

static bool prepare_borrowed(struct probing *probing)
{
    while (!prepare_variant(probing)) {
        if (probing->next_lender == probing->lenders.count)
            return false;
        turn_to(probing, probing->lenders.items[probing->next_lender++]);
    }
    if (probing->probe.site.section != APS_IN_SCENARIO)
        probing->probe.scope = &probing->value->mutation.site;
    return true;
}

static bool prepare_omission(struct probing *probing)
{
    if (probing->next_omission == probing->omissions.count)
        return false;
    probing->probe = probing->omissions.items[probing->next_omission++];
    probing->variant = (struct variant){.kind = PROBE_OMITTED, .text = probing->probe.value};
    return true;
}

static bool prepare_next(struct probing *probing)
{
    switch (probing->stage) {
    case CHANGING:
        return prepare_variant(probing);
    case BISECTING:
        return prepare_bisection(probing);
    case BORROWING:
        return prepare_borrowed(probing);
    default:
        return prepare_omission(probing);
    }
}

const struct probe *probing_next(struct probing *probing)
{
    while (!probing->is_waiting && probing->stage != DECIDED) {
        probing->is_waiting = prepare_next(probing);
        if (!probing->is_waiting)
            probing->stage = probing->stage == BORROWING ? OMITTING : DECIDED;
    }
    struct probe *probe = &probing->probe;
    probe->change = (struct aps_change){probe->site.kind == APS_SITE_STEP ? APS_CHANGE_OMISSION
                                                                          : APS_CHANGE_VALUE,
                                        probe->site,
                                        probe->patch,
                                        probe->table_patch,
                                        probe->then_only,
                                        .original = probe->original};
    return probing->is_waiting ? &probing->probe : NULL;
}

static const char *keep(struct aps_arena *arena, const char *text)
{
    return text && *text ? aps_copy(arena, aps_span_of(text)) : "";
}

static void keep_run(struct probing *probing, struct probe_run run)
{
    run.value = keep(&probing->arena, run.value);
    run.output = keep(&probing->arena, run.output);
    run.error = keep(&probing->arena, run.error);
    *APS_APPEND(&probing->arena, probing->runs) = run;
}

/* Each step toward a timeout could take the whole time limit, so that edge is not looked for. */
static bool start_bisection(struct probing *probing, const struct probe_run *kill)
{
    return !probing->variant.is_near && kill->reason != APS_TIMEOUT &&
           edge_search_start(&probing->search, &probing->arena, probing->value->mutation.original,
                             kill->value) &&
           (probing->passed_nearby &
            PROBE_BIT(probing->search.fails > 0 ? PROBE_HIGHER : PROBE_LOWER));
}

static void record_variant(struct probing *probing, const struct probe_run *run)
{
    keep_run(probing, *run);
    if (probing->variant.is_near && run->status == APS_SURVIVED)
        probing->passed_nearby |= PROBE_BIT(run->kind);
    if (is_breakdown(run) || run->reason == APS_UNUSED_COLUMN)
        probing->stage = DECIDED;
    else if (probing->value->role == ROLE_INPUT && is_true_kill(run))
        probing->stage = start_bisection(probing, run) ? BISECTING : DECIDED;
}

/* An error costs the edge, but not the kill that came before it. */
static void record_bisection(struct probing *probing, const struct probe_run *run)
{
    if (run->status == APS_ERROR || run->reason == APS_TIMEOUT)
        probing->stage = DECIDED;
    else
        edge_search_record(&probing->search, run->status == APS_SURVIVED);
}

/* A borrowed probe that tells nothing about the scenario is listed under its value alone. */
static void record_for_scenario(struct probing *probing, const struct probe_run *run)
{
    if (probing->stage == OMITTING || proves_scenario(run) || run->status == APS_ERROR)
        keep_run(probing, *run);
    if (proves_scenario(run) || is_breakdown(run))
        probing->stage = DECIDED;
    else if (run->reason == APS_UNUSED_COLUMN ||
             (probing->changed->role == ROLE_INPUT && is_true_kill(run)))
        probing->next_variant = probing->variants.count;
}

void probing_record(struct probing *probing, const struct aps_answer *answer)
{
    struct probe_run run = {
        .kind = probing->variant.kind,
        .is_extreme = probing->variant.is_extreme,
        .value = probing->variant.text,
        .status = answer->status,
        .reason = answer->reason,
        .output = answer->output,
        .error = answer->error,
        .then_failed = answer->then_failed,
    };
    if (probing->variant.is_malformed && is_true_kill(&run) && !run.then_failed)
        run.reason = APS_INVALID_VALUE;
    probing->is_waiting = false;
    probing->duration = aps_time_sum(probing->duration, answer->duration);
    if (probing->stage == CHANGING)
        record_variant(probing, &run);
    else if (probing->stage == BISECTING)
        record_bisection(probing, &run);
    else
        record_for_scenario(probing, &run);
}

struct probed_result probing_finish(struct probing *probing, struct aps_arena *arena)
{
    return probing_conclude(probing, arena, arena);
}

struct probed_result probing_conclude(struct probing *probing, struct aps_arena *arena,
                                      struct aps_arena *for_output)
{
    bool is_decided = !probing_next(probing) || probing->stage == BISECTING;
    struct decision decision = {APS_ERROR, APS_INTERRUPTED, NULL};
    if (is_decided)
        decision = decide_probed(probing->value->role, probing->runs);
    struct probed_result result = {
        .status = decision.status,
        .reason = decision.reason,
        .mutated = "",
        .handler = probing->value->handler,
        .handler_name = probing->value->name,
        .output = keep(for_output, decision.run ? decision.run->output : NULL),
        .error = keep(arena, decision.run ? decision.run->error : NULL),
        .duration = probing->duration,
        .probes = {APS_NEW(arena, struct probe_outcome, probing->runs.count), probing->runs.count},
        .edge = probing->edge ? keep(arena, probing->edge) : NULL,
        .edge_is_tested = probing->edge && column_holds(probing->value, probing->edge),
    };
    for (size_t i = 0; i < probing->runs.count; i++) {
        const struct probe_run *run = &probing->runs.items[i];
        result.probes.items[i] = (struct probe_outcome){
            probe_name(run->kind), keep(arena, run->value), run->status, run->reason, run->kind};
        if (run == decision.run)
            result.mutated = result.probes.items[i].value;
    }
    aps_arena_release(&probing->variant_arena);
    aps_arena_release(&probing->arena);
    free(probing);
    return result;
}
