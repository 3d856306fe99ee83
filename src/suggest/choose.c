#include "suggest/choose.h"

#include <string.h>

#include "suggest/simplify.h"

enum { CANDIDATES_AT_ONCE = 8, REPEATED_PASSES = 10, REPEATED_KILLS = 3 };

static bool has_time(const struct search *search, int64_t deadline)
{
    return aps_now() < deadline && !search->lab.campaign->results->stop;
}

static void complete_kills_of(struct search *search, struct row *row)
{
    struct aps_arena arena = {0};
    struct indexes untried = {0};
    for (size_t i = 0; i < row->differing.count; i++) {
        size_t survivor = row->differing.items[i];
        if (search->survivors.items[survivor].killers && !indexes_have(row->kills, survivor))
            *APS_APPEND(&arena, untried) = survivor;
    }
    struct indexes killed = killed_by(search, &arena, row, untried);
    APS_APPEND_ALL(search->arena, row->kills, killed);
    aps_arena_release(&arena);
}

void complete_kills(struct search *search, int64_t deadline)
{
    for (size_t i = 0; i < search->killers.count && has_time(search, deadline); i++)
        complete_kills_of(search, search->killers.items[i]);
}

/* Those of its kills that `counts` has so many times. */
static struct indexes kills_counted(struct aps_arena *arena, const struct row *row,
                                    const size_t *counts, size_t times)
{
    struct indexes kills = {0};
    for (size_t i = 0; i < row->kills.count; i++)
        if (counts[row->kills.items[i]] == times)
            *APS_APPEND(arena, kills) = row->kills.items[i];
    return kills;
}

static void count_kills(const struct row *row, size_t *counts, int sign)
{
    for (size_t i = 0; i < row->kills.count; i++)
        counts[row->kills.items[i]] += (size_t)sign;
}

/* A row that has been simplified goes before any that has not. NULL if none kills anything new. */
static struct row *best_row(struct rows rows, const size_t *counts)
{
    struct row *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < rows.count; i++) {
        struct row *row = rows.items[i];
        size_t gain = 0;
        for (size_t k = 0; k < row->kills.count; k++)
            gain += counts[row->kills.items[k]] == 0;
        if (gain && row->is_simplified)
            gain += SIZE_MAX / 2;
        if (gain > most || (best && gain == most && row->strangeness < best->strangeness)) {
            best = row;
            most = gain;
        }
    }
    return best;
}

/* Later rows may between them kill all that an earlier one does. */
static void drop_needless(struct aps_arena *arena, struct rows *chosen, size_t *counts)
{
    size_t kept = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        if (kills_counted(arena, chosen->items[i], counts, 1).count)
            chosen->items[kept++] = chosen->items[i];
        else
            count_kills(chosen->items[i], counts, -1);
    }
    chosen->count = kept;
}

/* The one that takes the fewest words to name. */
static size_t briefest(const struct search *search, struct indexes survivors)
{
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < survivors.count; i++) {
        const struct code_mutant *mutant = search->survivors.items[survivors.items[i]].mutant;
        size_t length = strlen(mutant->original) + strlen(mutant->entry->mutated);
        if (length < least) {
            best = survivors.items[i];
            least = length;
        }
    }
    return best;
}

struct rows choose_rows(struct search *search, size_t most)
{
    struct aps_arena scratch = {0};
    struct rows chosen = {APS_NEW(search->arena, struct row *, search->killers.count), 0};
    size_t *counts = APS_NEW(&scratch, size_t, search->survivors.count);
    for (struct row *row; chosen.count < most && (row = best_row(search->killers, counts));) {
        chosen.items[chosen.count++] = row;
        count_kills(row, counts, 1);
        drop_needless(&scratch, &chosen, counts);
    }
    for (size_t i = 0; i < chosen.count; i++)
        chosen.items[i]->own_kill =
            briefest(search, kills_counted(&scratch, chosen.items[i], counts, 1));
    aps_arena_release(&scratch);
    return chosen;
}

static bool kills_all(struct search *search, struct aps_arena *arena, struct row *row,
                      struct indexes needed)
{
    for (size_t i = 0; i < needed.count; i++)
        if (!indexes_have(row->differing, needed.items[i]))
            return false;
    for (size_t i = 0; i < needed.count; i++)
        if (killed_by(search, arena, row, (struct indexes){&needed.items[i], 1}).count == 0)
            return false;
    row->kills = needed;
    return true;
}

/* NULL if no step toward the parent keeps the kills that are needed. */
static struct row *simplified_once(struct search *search, const struct row *row,
                                   struct indexes needed, int64_t deadline)
{
    struct aps_arena arena = {0};
    struct rows simpler = simpler_rows(&arena, row);
    struct row *found = NULL;
    for (size_t first = 0; first < simpler.count && !found && has_time(search, deadline);
         first += CANDIDATES_AT_ONCE) {
        size_t left = simpler.count - first;
        struct rows some = {simpler.items + first,
                            left < CANDIDATES_AT_ONCE ? left : CANDIDATES_AT_ONCE};
        some = learn_rows(search, &arena, some);
        for (size_t i = 0; i < some.count && !found; i++)
            if (kills_all(search, &arena, some.items[i], needed) &&
                is_checked(search, &arena, some.items[i]))
                found = keep_row(search, some.items[i]);
    }
    aps_arena_release(&arena);
    return found;
}

/* The row that it came from stays among the killers, in case a sanitizer objects to the twin. */
void simplify_killers(struct search *search, size_t most, int64_t deadline)
{
    struct rows chosen = choose_rows(search, most);
    size_t *counts = APS_NEW(search->arena, size_t, search->survivors.count);
    for (size_t i = 0; i < chosen.count; i++)
        count_kills(chosen.items[i], counts, 1);
    for (size_t i = 0; i < chosen.count; i++) {
        struct indexes needed = kills_counted(search->arena, chosen.items[i], counts, 1);
        struct row *row = chosen.items[i];
        count_kills(row, counts, -1);
        for (struct row *simpler;
             needed.count && (simpler = simplified_once(search, row, needed, deadline));)
            row = simpler;
        if (row != chosen.items[i]) {
            complete_kills_of(search, row);
            *APS_APPEND(search->arena, search->killers) = row;
        }
        row->is_simplified = true;
        count_kills(row, counts, 1);
    }
}

static void confirm(struct search *search, struct row *row)
{
    struct aps_arena arena = {0};
    struct tests tests = {APS_NEW(&arena, struct test, REPEATED_PASSES), REPEATED_PASSES};
    for (size_t i = 0; i < tests.count; i++)
        tests.items[i].row = row;
    run_tests(&search->lab, &arena, tests);
    for (size_t i = 0; i < tests.count; i++)
        if (tests.items[i].ending != ENDED_IN_PASS)
            row->kills.count = 0;
    for (int i = 0; i < REPEATED_KILLS; i++)
        row->kills = killed_by(search, search->arena, row, row->kills);
    row->is_confirmed = true;
    aps_arena_release(&arena);
}

void confirm_killers(struct search *search, size_t most)
{
    for (bool is_settled = false; !is_settled;) {
        struct rows chosen = choose_rows(search, most);
        is_settled = true;
        for (size_t i = 0; i < chosen.count; i++) {
            is_settled &= chosen.items[i]->is_confirmed;
            if (!chosen.items[i]->is_confirmed)
                confirm(search, chosen.items[i]);
        }
    }
}
