/* Chooses a value's next probe from the answers so far. verdict/probes.c sums them up. */
#include "probe/probing.h"

#include <stdlib.h>

#include "probe/edge.h"

enum stage {
    CHANGING,  /* the value's own changes */
    SEARCHING, /* an input that nothing has killed tries more of its peers */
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
    unsigned passed; /* a set of kinds */
    bool was_needed; /* the last run passed, and counts only if this one does too */

    bool is_waiting; /* for the answer to `probe`, which tries `variant` */
    struct probe probe;
    struct variant variant;
};

static void turn_to(struct probing *probing, const struct probed_value *value)
{
    aps_arena_release(&probing->variant_arena);
    probing->changed = value;
    probing->variants = variants_of(&probing->variant_arena, value, false);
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
    return text && prepare(probing, (struct variant){.text = text});
}

static bool prepare_borrowed(struct probing *probing)
{
    while (!prepare_variant(probing)) {
        if (probing->next_lender == probing->lenders.count)
            return false;
        turn_to(probing, probing->lenders.items[probing->next_lender++]);
    }
    if (probing->probe.change.site.section != APS_IN_SCENARIO)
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
    case SEARCHING:
        return prepare_variant(probing);
    case BISECTING:
        return prepare_bisection(probing);
    case BORROWING:
        return prepare_borrowed(probing);
    default:
        return prepare_omission(probing);
    }
}

static bool is_never_read(struct probe_runs runs)
{
    for (size_t i = 0; i < runs.count; i++)
        if (runs.items[i].reason != APS_UNREAD)
            return false;
    return true;
}

/* Which two peers `other` takes depends on the rest, and a new row must not hide a fault. */
static enum stage next_stage(struct probing *probing)
{
    if (probing->stage == BORROWING)
        return OMITTING;
    if (probing->stage != CHANGING || probing->value->role != ROLE_INPUT ||
        is_never_read(probing->runs))
        return DECIDED;
    probing->variants = variants_of(&probing->variant_arena, probing->value, true);
    return SEARCHING;
}

const struct probe *probing_next(struct probing *probing)
{
    while (!probing->is_waiting && probing->stage != DECIDED) {
        probing->is_waiting = prepare_next(probing);
        if (!probing->is_waiting)
            probing->stage = next_stage(probing);
    }
    return probing->is_waiting ? &probing->probe : NULL;
}

static const char *keep(struct aps_arena *arena, const char *text)
{
    return text && *text ? aps_copy_text(arena, text) : "";
}

static void keep_run(struct probing *probing, struct probe_run run)
{
    run.value = keep(&probing->arena, run.value);
    run.output = keep(&probing->arena, run.output);
    run.error = keep(&probing->arena, run.error);
    *APS_APPEND(&probing->arena, probing->runs) = run;
}

/* Each step toward a timeout could take the whole time limit, so that edge is not looked for. */
static void record_killed_input(struct probing *probing, const struct probe_run *kill)
{
    probing->stage = DECIDED;
    if (probing->variant.is_near || kill->reason == APS_TIMEOUT)
        return;
    probing->search =
        edge_search_start(&probing->arena, probing->value, probing->passed, kill->value);
    probing->stage = BISECTING;
}

/* Of the many peers of the last resort, only one that tells something is listed. */
static void record_variant(struct probing *probing, const struct probe_run *run)
{
    bool has_passed = run->status == APS_SURVIVED;
    if (probing->was_needed && !has_passed)
        probing->runs.count--;
    probing->was_needed = has_passed && probing->variant.needs_next;
    if (probing->stage == CHANGING || (!has_passed && !aps_is_refusal(run->reason)))
        keep_run(probing, *run);
    if (has_passed)
        probing->passed |= PROBE_BIT(run->kind);
    if (is_breakdown(run) || run->reason == APS_UNUSED_COLUMN)
        probing->stage = DECIDED;
    else if (probing->value->role == ROLE_INPUT && is_true_kill(run))
        record_killed_input(probing, run);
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
        .exempted_by = probing->variant.exempted_by,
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
    if (probing->stage == CHANGING || probing->stage == SEARCHING)
        record_variant(probing, &run);
    else if (probing->stage == BISECTING)
        record_bisection(probing, &run);
    else
        record_for_scenario(probing, &run);
}

/* A step that exempts the deciding probe never saw it, and so is not to blame. */
static void name_handler(struct probed_result *result, const struct probed_value *value,
                         const struct probe_run *deciding)
{
    result->handler = value->handler;
    result->handler_name = value->name;
    for (size_t i = 0; deciding && i < value->readers.count; i++) {
        const struct reader *reader = &value->readers.items[i];
        if (!(reader->exempt & deciding->exempted_by)) {
            result->handler = reader->handler;
            result->handler_name = reader->name;
            return;
        }
    }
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
        .output = keep(for_output, decision.run ? decision.run->output : NULL),
        .error = keep(arena, decision.run ? decision.run->error : NULL),
        .duration = probing->duration,
        .probes = {APS_NEW(arena, struct probe_outcome, probing->runs.count), probing->runs.count},
        .edge = probing->search.edge ? keep(arena, probing->search.edge) : NULL,
        .edge_is_tested =
            probing->search.edge && column_holds(probing->value, probing->search.edge),
    };
    name_handler(&result, probing->value, decision.run);
    for (size_t i = 0; i < probing->runs.count; i++) {
        const struct probe_run *run = &probing->runs.items[i];
        result.probes.items[i] =
            (struct probe_outcome){run->kind, keep(arena, run->value), run->status, run->reason};
        if (run == decision.run)
            result.mutated = result.probes.items[i].value;
    }
    aps_arena_release(&probing->variant_arena);
    aps_arena_release(&probing->arena);
    free(probing);
    return result;
}
