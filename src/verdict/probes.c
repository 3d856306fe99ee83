#include "verdict/probes.h"

#include <string.h>

const char *role_name(enum role role)
{
    static const char *const names[] = {
        [ROLE_INPUT] = "input", [ROLE_EXPECTATION] = "expectation", [ROLE_SCENARIO] = "scenario"};
    return names[role];
}

const char *probe_name(enum probe_kind kind)
{
    static const char *const names[PROBE_KIND_COUNT] = {
        [PROBE_HIGHER] = "higher",   [PROBE_LOWER] = "lower",
        [PROBE_NEGATED] = "negated", [PROBE_WRAPPED] = "wrapped",
        [PROBE_SHORTER] = "shorter", [PROBE_LONGER] = "longer",
        [PROBE_ALTERED] = "altered", [PROBE_REORDERED] = "reordered",
        [PROBE_CASE] = "case",       [PROBE_OTHER] = "other",
        [PROBE_ZERO] = "zero",       [PROBE_THOUSANDFOLD] = "thousandfold",
        [PROBE_EMPTY] = "empty",     [PROBE_FRACTION] = "fraction",
        [PROBE_OMITTED] = "omitted",
    };
    return names[kind];
}

bool probe_named(const char *name, enum probe_kind *kind)
{
    for (*kind = 0; *kind < PROBE_KIND_COUNT; ++*kind)
        if (strcmp(name, probe_name(*kind)) == 0)
            return true;
    return false;
}

bool is_true_kill(const struct probe_run *run)
{
    return run->status == APS_KILLED && !aps_is_refusal(run->reason);
}

/* With a step left out there is no value to refuse, so any failure of a Then step counts. */
bool proves_scenario(const struct probe_run *run)
{
    bool is_omission = run->kind == PROBE_OMITTED;
    return run->then_failed && (is_true_kill(run) || (is_omission && run->status == APS_KILLED));
}

bool is_breakdown(const struct probe_run *run)
{
    return run->status == APS_ERROR && run->reason != APS_TIMEOUT && run->reason != APS_SKIPPED &&
           run->reason != APS_CONFINED;
}

static bool is_confined(const struct probe_run *run)
{
    return run->reason == APS_CONFINED;
}

/* A sound handler may well go too far with an extreme value, so the others speak for it. */
static bool leaves_doubt(const struct probe_run *run)
{
    return is_confined(run) && !run->is_extreme;
}

static bool is_error(const struct probe_run *run)
{
    return run->status == APS_ERROR && !is_confined(run);
}

static bool is_kill(const struct probe_run *run)
{
    return run->status == APS_KILLED;
}

static bool is_pass(const struct probe_run *run)
{
    return run->status == APS_SURVIVED;
}

static bool was_read(const struct probe_run *run)
{
    return is_pass(run) && run->reason != APS_UNREAD && run->reason != APS_UNUSED_COLUMN;
}

/* aps_int() refuses 2^32 whether or not the handler goes on to compare anything. */
static bool shows_a_check(const struct probe_run *run)
{
    return is_true_kill(run) || (is_kill(run) && !run->is_extreme);
}

/* A handler that takes a name in any case has not been given another value by `case`. */
static bool shows_no_effect(const struct probe_run *run)
{
    return is_pass(run) && run->kind != PROBE_CASE;
}

static const struct probe_run *first(struct probe_runs runs, bool (*fits)(const struct probe_run *))
{
    for (size_t i = 0; i < runs.count; i++)
        if (fits(&runs.items[i]))
            return &runs.items[i];
    return NULL;
}

static struct decision by(const struct probe_run *run)
{
    if (!run)
        return (struct decision){APS_SURVIVED, APS_NO_EFFECT, NULL};
    return (struct decision){run->status, run->reason, run};
}

/* The first run that fits the first of the tests that any run fits. */
#define FIRST_OF(runs, ...) \
    first_of(runs, (bool (*const[])(const struct probe_run *)){__VA_ARGS__, NULL})

static const struct probe_run *first_of(struct probe_runs runs,
                                        bool (*const *tests)(const struct probe_run *))
{
    const struct probe_run *run = NULL;
    while (!run && *tests)
        run = first(runs, *tests++);
    return run;
}

/* One probe that passes is enough to survive, even if another timed out. */
static struct decision decide_expectation(struct probe_runs runs)
{
    struct decision decision = by(FIRST_OF(runs, was_read, is_pass, is_error, leaves_doubt,
                                           is_true_kill, is_kill, is_confined));
    if (decision.status != APS_SURVIVED || !decision.run)
        return decision;
    if (first(runs, is_true_kill) || (was_read(decision.run) && first(runs, shows_a_check)))
        decision.reason = APS_LOOSE;
    return decision;
}

/*
 * A refusal comes before the value can have an effect. So it kills only an input of which every
 * other value was refused too: once one is accepted and passes, the input does not matter.
 */
static struct decision decide_input(struct probe_runs runs)
{
    if (first(runs, shows_no_effect))
        return by(FIRST_OF(runs, is_true_kill, is_error, is_confined, was_read, is_pass));
    return by(FIRST_OF(runs, is_true_kill, is_confined, is_kill, is_error, is_pass));
}

static struct decision decide_scenario(struct probe_runs runs)
{
    const struct probe_run *run = FIRST_OF(runs, proves_scenario, is_error, is_confined);
    if (run)
        return by(run);
    return (struct decision){APS_SURVIVED, APS_VACUOUS, first(runs, is_pass)};
}

struct decision decide_probed(enum role role, struct probe_runs runs)
{
    const struct probe_run *breakdown = first(runs, is_breakdown);
    if (breakdown)
        return by(breakdown);
    if (role == ROLE_SCENARIO)
        return decide_scenario(runs);
    return role == ROLE_EXPECTATION ? decide_expectation(runs) : decide_input(runs);
}
