#include "suggest/examine.h"

#include <stdlib.h>
#include <string.h>

#include "probe/variants.h"
#include "suggest/learn.h"
#include "suggest/simplify.h"

enum {
    ENOUGH_KILLERS = 2, /* the first may yet turn out to rest on undefined behaviour */
    SURE_TRIES = 8,     /* after so many, a mutant is run on ever fewer of the rows */
    NEW_ROWS_LUCK = 16,

    /* A fact about a mutant is its marks and passes, or else how far apart its operands were. */
    FACT_BELOW = 1 << 8,
    FACT_ABOVE = 1 << 9,
};

static void keep_findings(struct aps_arena *arena, struct row *to, const struct row *from)
{
    to->passes = from->passes;
    APS_APPEND_ALL(arena, to->compared, from->compared);
    APS_APPEND_ALL(arena, to->differing, from->differing);
    APS_APPEND_ALL(arena, to->kills, from->kills);
}

struct row *keep_row(struct search *search, const struct row *row)
{
    struct row *kept = row_like(search->arena, row);
    keep_findings(search->arena, kept, row);
    kept->strangeness = strangeness(kept);
    return kept;
}

void note_bug(struct search *search, struct bug bug)
{
    size_t i = 0;
    while (i < search->bugs.count && strcmp(search->bugs.items[i].place, bug.place) != 0)
        i++;
    if (i == search->bugs.count)
        APS_APPEND(search->arena, search->bugs)->place = aps_copy_text(search->arena, bug.place);
    else if (strangeness(bug.row) >= search->bugs.items[i].row->strangeness)
        return;
    search->bugs.items[i].row = keep_row(search, bug.row);
    search->bugs.items[i].message = aps_copy_text(search->arena, bug.message);
}

/* 0, 1, 2, 3, 4 to 7, 8 to 15, and so on. */
static uint64_t magnitude(uint64_t amount)
{
    uint64_t class = 0;
    for (; amount >= 4; amount /= 2)
        class ++;
    return class ? class + 3 : amount;
}

static bool is_new(struct search *search, const struct row *row, size_t mutant, uint64_t fact)
{
    struct aps_random mixer = {(uint64_t)row->outline->number << 44 ^ (uint64_t)mutant << 12 ^
                               fact};
    unsigned char *flag = &search->novelty[aps_random_below(&mixer, NOVELTY_FLAGS)];
    bool was_set = *flag;
    *flag = true;
    return !was_set;
}

static bool is_small_integer(double number)
{
    return number > -1e18 && number < 1e18 && (double)(int64_t)number == number;
}

static void take_operands(struct search *search, struct aps_arena *arena, struct row *row,
                          const struct sighting *sighting)
{
    double left = sighting->seen.left, right = sighting->seen.right;
    if (!sighting->seen.has_operands || search->is_blind || !is_small_integer(left) ||
        !is_small_integer(right))
        return;
    int64_t distance = (int64_t)right - (int64_t)left;
    uint64_t side = distance < 0 ? FACT_ABOVE : FACT_BELOW;
    row->is_new |=
        is_new(search, row, sighting->mutant, side | magnitude((uint64_t)llabs(distance)));
    *APS_APPEND(arena, row->compared) = (struct operands){(int64_t)left, (int64_t)right};
}

void take_record(struct search *search, struct aps_arena *arena, const struct test *test)
{
    struct row *row = test->row;
    row->passes = test->passes;
    row->compared = (struct comparisons){0};
    row->differing = (struct indexes){0};
    for (size_t i = 0; i < test->sightings.count; i++) {
        const struct sighting *sighting = &test->sightings.items[i];
        size_t survivor = search->survivor_of[sighting->mutant];
        if (test->ending != ENDED_IN_REFUSAL)
            search->marks[sighting->mutant] |= sighting->seen.marks;
        if (survivor && (sighting->seen.marks & (APS_MUTANT_MAY_DIFFER | APS_MUTANT_DIFFERS)))
            *APS_APPEND(arena, row->differing) = survivor - 1;
        if (test->ending == ENDED_IN_REFUSAL || search->is_blind)
            continue;
        row->is_new |= is_new(search, row, sighting->mutant,
                              sighting->seen.marks | magnitude(sighting->seen.passes) << 3);
        take_operands(search, arena, row, sighting);
    }
}

bool is_worth_running(const struct search *search, const struct row *row, size_t survivor)
{
    size_t luck = row->is_new ? row->luck * NEW_ROWS_LUCK : row->luck;
    return search->survivors.items[survivor].killers < ENOUGH_KILLERS &&
           row->outline->tries[survivor] / SURE_TRIES < luck;
}

static bool is_worth_learning(const struct search *search, const struct row *row)
{
    for (size_t i = 0; row->luck && i < row->differing.count; i++)
        if (is_worth_running(search, row, row->differing.items[i]))
            return true;
    return row->is_new || !row->luck;
}

/* Tells whether the row is to run again. */
static bool learn_from(struct search *search, struct aps_arena *arena, const struct test *test,
                       struct lesson *lesson)
{
    struct row *row = test->row;
    struct outline *outline = row->outline;
    if (test->ending == ENDED_IN_CRASH)
        note_bug(search, (struct bug){row, test->message,
                                      aps_format(arena, "%zu %s", outline->number, test->message)});
    if (test->ending == ENDED_IN_PASS && lesson->attempts)
        outline->has_learnt = true;
    if (test->ending != ENDED_IN_THEN || !is_worth_learning(search, row))
        return false;
    if (learn_from_failure(arena, row, lesson, test->step, test->operands))
        return true;
    outline->unlearnt_step = test->step;
    outline->had_operands = test->operands.type;
    return false;
}

struct rows learn_rows(struct search *search, struct aps_arena *arena, struct rows rows)
{
    struct lesson *lessons = APS_NEW(arena, struct lesson, rows.count);
    bool *has_passed = APS_NEW(arena, bool, rows.count);
    struct indexes pending = {0};
    for (size_t i = 0; i < rows.count; i++)
        *APS_APPEND(arena, pending) = i;
    while (pending.count) {
        struct tests tests = {APS_NEW(arena, struct test, pending.count), pending.count};
        for (size_t i = 0; i < tests.count; i++)
            tests.items[i].row = rows.items[pending.items[i]];
        run_tests(&search->lab, arena, tests);
        pending.count = 0;
        for (size_t i = 0; i < tests.count; i++) {
            size_t index = pending.items[i];
            take_record(search, arena, &tests.items[i]);
            has_passed[index] = tests.items[i].ending == ENDED_IN_PASS;
            if (learn_from(search, arena, &tests.items[i], &lessons[index]))
                pending.items[pending.count++] = index;
        }
    }
    struct rows passed = {0};
    for (size_t i = 0; i < rows.count; i++)
        if (has_passed[i])
            *APS_APPEND(arena, passed) = rows.items[i];
    return passed;
}

static struct test run_with_cell(struct search *search, struct aps_arena *arena,
                                 const struct row *row, size_t column, const char *text)
{
    struct test test = {.row = row_like(arena, row)};
    test.row->cells[column] = text;
    run_tests(&search->lab, arena, (struct tests){&test, 1});
    return test;
}

static struct test run_probed(struct search *search, struct aps_arena *arena, const struct row *row,
                              size_t column)
{
    const char *text = row->cells[column];
    struct variants variants = list_variants(arena, &(struct variant_request){.text = text});
    return run_with_cell(search, arena, row, column,
                         variants.count ? variants.items[0].text : text);
}

/* A check that searches finds "7" in "37", and "valid" in "invalid". */
static bool passes_by_accident(struct search *search, struct aps_arena *arena,
                               const struct row *row, size_t column, const struct test *probed)
{
    const char *cell = row->cells[column];
    if (probed->operands.type == APS_TEXT_OPERANDS)
        return is_only_part_of_a_word(arena, cell, probed->row->cells[column], probed->operands);
    struct aps_strings values = row->outline->columns.items[column].values;
    for (size_t i = 0; !probed->operands.type && i < values.count; i++)
        if (strcmp(values.items[i], cell) != 0 && strstr(values.items[i], cell) &&
            run_with_cell(search, arena, row, column, values.items[i]).ending == ENDED_IN_PASS)
            return true;
    return false;
}

/* A value that only the parent checks would be left as the parent had it, and be wrong. */
bool is_checked(struct search *search, struct aps_arena *arena, const struct row *row)
{
    bool has_any = false, checks_any = false;
    for (size_t i = 0; i < row->outline->columns.count; i++) {
        const struct column *column = &row->outline->columns.items[i];
        if (column->use != COLUMN_THEN)
            continue;
        has_any = true;
        struct test probed = run_probed(search, arena, row, i);
        if (test_failed(&probed) && passes_by_accident(search, arena, row, i, &probed))
            return false;
        checks_any |= test_failed(&probed);
        if (test_failed(&probed) || !column->is_learnt)
            continue;
        probed = run_probed(search, arena, row->parent, i);
        if (test_failed(&probed))
            return false;
    }
    return checks_any || !has_any;
}

struct indexes killed_by(struct search *search, struct aps_arena *arena, struct row *row,
                         struct indexes survivors)
{
    struct aps_arena scratch = {0};
    struct tests tests = {APS_NEW(&scratch, struct test, survivors.count), survivors.count};
    struct indexes killed = {0};
    for (size_t i = 0; i < tests.count; i++)
        tests.items[i] =
            (struct test){row, .mutant = search->survivors.items[survivors.items[i]].mutant};
    run_tests(&search->lab, &scratch, tests);
    for (size_t i = 0; i < tests.count; i++)
        if (test_failed(&tests.items[i]))
            *APS_APPEND(arena, killed) = survivors.items[i];
    aps_arena_release(&scratch);
    return killed;
}

/* A wrong expectation shows in an assertion, whose other operand makes it right again. */
static bool shows_in_an_assertion(struct search *search, struct aps_arena *arena,
                                  const struct row *written, size_t column)
{
    enum { MOST_VARIANTS = 4 };
    struct variants variants =
        list_variants(arena, &(struct variant_request){.text = written->cells[column]});
    for (size_t i = 0; i < variants.count && i < MOST_VARIANTS; i++) {
        struct row *row = row_like(arena, written);
        struct test wrong = {.row = row}, mended = {.row = row};
        row->cells[column] = variants.items[i].text;
        run_tests(&search->lab, arena, (struct tests){&wrong, 1});
        if (wrong.ending != ENDED_IN_THEN ||
            !learn_cell(arena, &row->cells[column], wrong.operands))
            continue;
        run_tests(&search->lab, arena, (struct tests){&mended, 1});
        if (mended.ending == ENDED_IN_PASS) {
            row->outline->columns.items[column].then_step = wrong.step;
            return true;
        }
    }
    return false;
}

/* Some rows may skip a check, as one that expects an error skips that of the result. */
void find_expectations(struct search *search, struct aps_arena *arena, const struct row *written)
{
    for (size_t i = 0; i < written->outline->columns.count; i++) {
        struct column *column = &written->outline->columns.items[i];
        if (column->use == COLUMN_THEN && !column->is_learnt)
            column->is_learnt = shows_in_an_assertion(search, arena, written, i);
    }
}
