#include "campaign/plan.h"

#include "gherkin/gherkin.h"
#include "ir/ir.h"
#include "os/files.h"
#include "os/search.h"
#include "os/usage.h"

struct line_pick {
    const char *path;
    int line;
};

struct named_paths {
    struct aps_strings all, whole; /* less their lines; those that had none */
    APS_LIST(struct line_pick) lines;
};

static struct named_paths split_lines(struct aps_arena *arena, struct aps_strings paths)
{
    struct named_paths named = {0};
    for (size_t i = 0; i < paths.count; i++) {
        struct line_pick pick;
        pick.path = aps_split_line(arena, paths.items[i], &pick.line);
        if (pick.line)
            *APS_APPEND(arena, named.lines) = pick;
        else
            aps_strings_add(arena, &named.whole, pick.path);
        aps_strings_add(arena, &named.all, pick.path);
    }
    return named;
}

static bool has_execution_at(const struct aps_feature *feature, int line)
{
    for (struct aps_execution execution = {.feature = feature}; aps_next_execution(&execution);)
        if (aps_execution_is_at(&execution, line))
            return true;
    return false;
}

static bool pick_line(struct plan *plan, struct line_pick pick, struct aps_strings whole_files)
{
    for (size_t i = 0; i < plan->subjects.count; i++) {
        const struct aps_feature *feature = &plan->subjects.items[i].feature;
        if (!aps_same_file(pick.path, feature->source) || !has_execution_at(feature, pick.line))
            continue;
        for (size_t j = 0; j < whole_files.count; j++)
            if (aps_same_file(pick.path, whole_files.items[j]))
                return true;
        *APS_APPEND(plan->arena, plan->picks[i]) = pick.line;
        return true;
    }
    return aps_complain(pick.path, "there is no scenario and no examples row at line %d",
                        pick.line);
}

static bool pick_lines(struct plan *plan, const struct named_paths *named)
{
    struct aps_strings whole_files = {0};
    bool ok = !named->lines.count || !named->whole.count ||
              gherkin_find(plan->arena, named->whole, &whole_files);
    for (size_t i = 0; i < named->lines.count; i++)
        ok = pick_line(plan, named->lines.items[i], whole_files) && ok;
    return ok;
}

static bool load_subject(struct plan *plan, const char *path, enum aps_dialect dialect)
{
    struct aps_diagnostics diagnostics = {.path = path, .strict = plan->settings->strict};
    const char *text = gherkin_read(plan->arena, &diagnostics);
    const struct aps_feature *feature =
        text ? gherkin_parse(plan->arena, text, dialect, &diagnostics) : NULL;
    const char *ir_text = feature ? aps_ir_text(plan->arena, feature, &diagnostics) : NULL;
    if (!ir_text)
        return false;

    struct subject *subject = &plan->subjects.items[plan->subjects.count++];
    *subject = (struct subject){
        .feature = *feature, .text = text, .ir_text = ir_text, .number = plan->subjects.count};
    if (!plan->settings->probe)
        list_example_mutations(plan->arena, &subject->feature, &plan->mutations);
    return true;
}

int plan_load(struct plan *plan, struct aps_arena *arena, const struct settings *settings,
              struct aps_strings paths, enum aps_dialect dialect)
{
    *plan = (struct plan){.arena = arena, .settings = settings};
    struct named_paths named = split_lines(arena, paths);
    struct aps_strings files = {0};
    bool ok = paths.count == 0 || gherkin_find(arena, named.all, &files);
    plan->subjects.items = APS_NEW(arena, struct subject, files.count);
    plan->picks = APS_NEW(arena, struct picks, files.count);
    plan->is_mutated = APS_NEW(arena, bool, files.count);
    for (size_t i = 0; i < files.count; i++)
        ok = load_subject(plan, files.items[i], dialect) && ok;
    if (!ok)
        return APS_EXIT_FAILURE;
    return pick_lines(plan, &named) ? APS_CARRY_ON : APS_EXIT_USAGE;
}

void plan_list_steps(const struct plan *plan, const struct observed_feature *observed,
                     struct mutations *mutations)
{
    const enum step_part parts[] = {ALL_BUT_FIRST_ROWS, FIRST_ROWS};
    for (size_t part = 0; part < APS_COUNT(parts); part++)
        for (size_t i = 0; i < plan->subjects.count; i++)
            if (observed[i].feature)
                list_step_mutations(plan->arena, observed[i].feature, &observed[i].survey,
                                    parts[part], mutations);
}

void plan_list_probed(struct plan *plan, const struct observed_feature *observed)
{
    struct observed_feature *all =
        APS_NEW(plan->arena, struct observed_feature, plan->subjects.count);
    for (size_t i = 0; i < plan->subjects.count; i++) {
        all[i] = observed[i];
        all[i].feature = &plan->subjects.items[i].feature;
    }
    plan->values = list_probed_values(plan->arena, all, plan->subjects.count, plan->settings->tags);
    for (size_t i = 0; i < plan->values.count; i++)
        *APS_APPEND(plan->arena, plan->mutations) = plan->values.items[i].mutation;
}

/* Each feature is shown only its own stretches of the list, or the work would be quadratic. */
void plan_observe(struct plan *plan, const struct observed_feature *observed)
{
    for (size_t first = 0, end = 0; first < plan->mutations.count; first = end) {
        struct mutation *items = plan->mutations.items;
        while (end < plan->mutations.count && items[end].feature == items[first].feature)
            end++;
        const struct observed_feature *own = &observed[plan_subject_index(plan, &items[first])];
        if (own->feature)
            apply_observations(own, plan->settings->tags,
                               &(struct mutations){items + first, end - first});
    }
}

size_t plan_subject_index(const struct plan *plan, const struct mutation *mutation)
{
    _Static_assert(offsetof(struct subject, feature) == 0, "a feature leads to its subject");
    return (size_t)((const struct subject *)mutation->feature - plan->subjects.items);
}
