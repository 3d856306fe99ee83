#include "suggest/summary.h"

#include <string.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "os/files.h"
#include "report/wording.h"
#include "suggest/patch.h"

enum { LONGEST_QUOTE = 24, MOST_FUNCTIONS_NAMED = 5 };

/* On one line, and cut short. */
static const char *quoted(struct aps_arena *arena, const char *code)
{
    size_t length = strcspn(code, "\r\n");
    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    if (length > LONGEST_QUOTE)
        length = aps_utf8_boundary(code, LONGEST_QUOTE);
    aps_put_visible(out,
                    aps_format(arena, "`%.*s%s`", (int)length, code, code[length] ? "..." : ""));
    return aps_builder_close(&text, arena);
}

static const char *bug_in_words(struct aps_arena *arena, const struct mutation *mutation)
{
    const char *original = quoted(arena, aps_utf8_repair(arena, aps_span_of(mutation->original)));
    if (!*mutation->mutated || removes_a_statement(mutation))
        return aps_format(arena, "a missing %s", original);
    if (fixes_a_condition(mutation))
        return aps_format(arena, "%s being always %s", original,
                          *mutation->mutated == '0' ? "false" : "true");
    return aps_format(arena, "%s becoming %s", original, quoted(arena, mutation->mutated));
}

const char *row_comment(struct aps_arena *arena, const struct search *search, const struct row *row)
{
    const struct mutation *mutation = search->survivors.items[row->own_kill].mutation;
    const char *more =
        row->kills.count > 1 ? aps_format(arena, ", and %zu more", row->kills.count - 1) : "";
    const char *file = aps_base_name(mutation->path);
    return aps_format(arena, "Catches %s at %.*s:%d%s. Check the expected values.",
                      bug_in_words(arena, mutation), (int)strcspn(file, "\r\n"), file,
                      mutation->at.line, more);
}

static void print_line(const char *path, int line, const char *kind, const char *text)
{
    aps_put_visible(stderr, path);
    fprintf(stderr, ":%d: %s: ", line, kind);
    aps_put_visible(stderr, text);
    fputc('\n', stderr);
}

static void print_bugs(struct aps_arena *arena, const struct search *search)
{
    for (size_t i = 0; i < search->bugs.count; i++) {
        const struct bug *bug = &search->bugs.items[i];
        print_line(bug->row->outline->feature->source, row_line(bug->row), "warning",
                   aps_format(arena, "a bug in the unmutated code: %s", bug->message));
        aps_put_lines(stderr, "    ", row_text(arena, bug->row));
    }
}

static const char *why_unlearnt(const struct outline *outline)
{
    bool has_column = false;
    for (size_t i = 0; i < outline->columns.count; i++)
        has_column |= outline->columns.items[i].then_step == outline->unlearnt_step &&
                      outline->columns.items[i].use == COLUMN_THEN;
    if (!has_column)
        return "this step has no column of its own for them";
    if (!outline->had_operands)
        return "this step does not fail in an equality assertion, such as ck_assert_int_eq or "
               "aps_assert_text";
    return "this step compares something other than its cell, or something that changes from run "
           "to run";
}

static void print_unlearnt(struct aps_arena *arena, const struct search *search)
{
    const struct aps_scenario *named = NULL;
    for (size_t i = 0; i < search->outlines.count; i++) {
        const struct outline *outline = search->outlines.items[i];
        struct aps_execution execution = aps_execution_at(outline->feature, outline->scenario, 0);
        const struct aps_feature_step *step =
            aps_execution_step(&execution, outline->unlearnt_step);
        if (outline->has_learnt || !step || execution.scenario == named)
            continue;
        named = execution.scenario;
        print_line(outline->feature->source, step->at.line, "note",
                   aps_format(arena, "the expected values of '%s' cannot be learnt: %s",
                              named->name, why_unlearnt(outline)));
    }
}

enum fate { CAUGHT, BEYOND_LIMIT, UNCALLED, UNFOUND, UNNOTICED, NEVER_DIFFERED, FATE_COUNT };

/* For each mutant: whether some row got into its function. */
static const bool *functions_entered(struct aps_arena *arena, const struct search *search)
{
    const struct code_mutant *mutants = search->lab.code->mutants.items;
    size_t count = search->lab.code->mutants.count;
    bool *entered = APS_NEW(arena, bool, count);
    for (size_t i = 0; i < count; i++)
        entered[i] = search->marks[i] ||
                     (i && entered[i - 1] && in_one_function(&mutants[i - 1], &mutants[i]));
    for (size_t i = count; i-- > 1;)
        entered[i - 1] |= entered[i] && in_one_function(&mutants[i - 1], &mutants[i]);
    return entered;
}

static enum fate *fates_of(struct aps_arena *arena, const struct search *search, struct rows chosen)
{
    enum fate *fates = APS_NEW(arena, enum fate, search->survivors.count);
    const bool *entered = functions_entered(arena, search);
    for (size_t i = 0; i < search->survivors.count; i++) {
        const struct survivor *survivor = &search->survivors.items[i];
        size_t mutant = survivor->mutation->id - 1;
        if (survivor->was_run)
            fates[i] = UNNOTICED;
        else if (search->marks[mutant] == APS_MUTANT_REACHED)
            fates[i] = NEVER_DIFFERED;
        else
            fates[i] = entered[mutant] ? UNFOUND : UNCALLED;
    }
    for (size_t i = 0; i < search->killers.count; i++)
        for (size_t k = 0; k < search->killers.items[i]->kills.count; k++)
            fates[search->killers.items[i]->kills.items[k]] = BEYOND_LIMIT;
    for (size_t i = 0; i < chosen.count; i++)
        for (size_t k = 0; k < chosen.items[i]->kills.count; k++)
            fates[chosen.items[i]->kills.items[k]] = CAUGHT;
    return fates;
}

/* The survivors of one fate in one function. */
struct group {
    const struct code_mutant *first;
    size_t count;
};

static int by_size(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    if (a->count != b->count)
        return aps_compare_sizes(b->count, a->count);
    return (a->first > b->first) - (a->first < b->first);
}

/* Returns how many survivors have the fate. */
static size_t print_fate(struct aps_arena *arena, const struct search *search,
                         const enum fate *fates, enum fate fate)
{
    static const char *const verdicts[FATE_COUNT] = {
        [BEYOND_LIMIT] = "would be caught by more rows; raise --rows",
        [UNCALLED] = "would need a new step or outline, since no row calls the function",
        [UNFOUND] = "would need a row that the search did not find, or a new step",
        [UNNOTICED] = "would need a new check, or may do no harm: no step noticed the difference",
        [NEVER_DIFFERED] = "may be equivalent, since no row that was tried made a difference",
    };
    APS_LIST(struct group) groups = {0};
    size_t total = 0;
    for (size_t i = 0; i < search->survivors.count; i++) {
        const struct code_mutant *mutant = search->survivors.items[i].mutant;
        const struct code_mutant *last = groups.count ? groups.items[groups.count - 1].first : NULL;
        if (fates[i] != fate)
            continue;
        if (!last || !in_one_function(last, mutant))
            APS_APPEND(arena, groups)->first = mutant;
        groups.items[groups.count - 1].count++;
        total++;
    }
    if (total == 0 || fate == CAUGHT)
        return total;
    fprintf(stderr, "%zu survivor%s %s:\n", total, aps_plural(total), verdicts[fate]);
    aps_sort(groups.items, groups.count, sizeof *groups.items, by_size);
    for (size_t i = 0; i < groups.count && i < MOST_FUNCTIONS_NAMED; i++) {
        const struct code_mutant *first = groups.items[i].first;
        print_line(first->file->path, first->at.line, "note",
                   aps_format(arena, "%zu in %s()", groups.items[i].count, first->entry->function));
    }
    if (groups.count > MOST_FUNCTIONS_NAMED)
        fprintf(stderr, "and in %zu more function%s\n", groups.count - MOST_FUNCTIONS_NAMED,
                aps_plural(groups.count - MOST_FUNCTIONS_NAMED));
    return total;
}

void print_summary(const struct search *search, struct rows chosen, const char *patch)
{
    struct aps_arena arena = {0};
    const enum fate *fates = fates_of(&arena, search, chosen);
    size_t total = search->survivors.count, caught = print_fate(&arena, search, fates, CAUGHT);
    print_bugs(&arena, search);
    print_unlearnt(&arena, search);
    for (enum fate fate = BEYOND_LIMIT; fate < FATE_COUNT; fate++)
        print_fate(&arena, search, fates, fate);
    if (total == 0) {
        puts("No bug survives, so no row is missing.");
    } else if (chosen.count == 0) {
        printf("Of %zu rows that were tried, none catches a surviving bug.\n", search->tried);
    } else {
        printf("%zu row%s would catch %zu of the %zu surviving bug%s. Read them, then: git apply ",
               chosen.count, aps_plural(chosen.count), caught, total, aps_plural(total));
        aps_put_shell_word(stdout, patch);
        puts("\nA row records what the code does today, which may be wrong. Check each expected "
             "value.");
    }
    aps_arena_release(&arena);
}
