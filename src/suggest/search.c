#include "suggest/search.h"

#include <inttypes.h>

#include "suggest/simplify.h"
#include "suggest/vary.h"

enum {
    GENERATION = 48,
    STRANGEST_MODEL = 48, /* about a dozen edits */
    ROWS_TO_LEARN_FROM = 6,
    BARREN_GENERATIONS = 20,
};

static bool passed_unmutated(const void *campaign, size_t subject, size_t scenario, size_t row)
{
    return campaign_passed(campaign, subject, scenario, row);
}

void search_open(struct search *search)
{
    const struct campaign *campaign = search->lab.campaign;
    const struct code *code = search->lab.code;
    search->novelty = APS_NEW(search->arena, unsigned char, NOVELTY_FLAGS);
    search->survivor_of = APS_NEW(search->arena, size_t, code->mutants.count);
    search->marks = APS_NEW(search->arena, unsigned char, code->mutants.count);
    const struct code_file *last = NULL;
    for (size_t i = 0; i < campaign->results->count; i++) {
        const struct result *result = &campaign->results->items[i];
        const struct code_mutant *mutant = &code->mutants.items[result->mutation->id - 1];
        if (result->status != APS_SURVIVED)
            continue;
        *APS_APPEND(search->arena, search->survivors) =
            (struct survivor){mutant, .mutation = result->mutation};
        search->survivor_of[result->mutation->id - 1] = search->survivors.count;
        if (mutant->file != last && !search->is_blind)
            collect_literals(search->arena, mutant->file->text, &search->literals);
        last = mutant->file;
    }
    for (size_t i = 0; i < campaign->features.count; i++)
        if (campaign->observed[i].feature)
            find_outlines(search->arena, &campaign->observed[i], i, passed_unmutated, campaign,
                          &search->outlines);
    for (size_t i = 0; i < search->outlines.count; i++) {
        struct outline *outline = search->outlines.items[i];
        for (size_t c = 0; campaign->settings->runner.unconfined && c < outline->columns.count; c++)
            if (outline->columns.items[c].use == COLUMN_COMMAND)
                outline->columns.items[c].use = COLUMN_FIXED;
        outline->number = i;
        outline->tries = APS_NEW(search->arena, unsigned, search->survivors.count);
        outline->unlearnt_step = APS_NO_STEP;
    }
}

/* Of a few, the one that has been varied least and is least strange. */
static struct row *choose_model(struct search *search)
{
    enum { CONTESTANTS = 3 };
    struct row *best = NULL;
    for (int i = 0; i < CONTESTANTS; i++) {
        struct row *row =
            search->models.items[aps_random_below(&search->random, search->models.count)];
        if (!best || row->uses + row->strangeness < best->uses + best->strangeness)
            best = row;
    }
    best->uses++;
    return best;
}

static bool is_untried(struct search *search, struct aps_arena *arena, const struct row *row)
{
    return aps_map_add(search->arena, &search->keys, row_key(arena, row));
}

/* The parent's label would say what the row is not about. */
static void relabel(struct row *row)
{
    for (size_t i = 0; i < row->outline->columns.count; i++)
        if (row->outline->columns.items[i].use == COLUMN_LABEL && *row->cells[i])
            row->cells[i] = "suggested";
}

/* One row in n has a luck of n or more. */
static struct rows next_generation(struct search *search, struct aps_arena *arena)
{
    enum { MOST_LUCK = 4096 };
    struct rows rows = {0};
    for (int attempt = 0; attempt < 4 * GENERATION && rows.count < GENERATION; attempt++) {
        struct row *row =
            varied_row(arena, &search->random, choose_model(search), search->literals);
        if (!row || !is_untried(search, arena, row))
            continue;
        relabel(row);
        row->luck = MOST_LUCK / (1 + aps_random_below(&search->random, MOST_LUCK));
        *APS_APPEND(arena, rows) = row;
    }
    return rows;
}

static void run_survivors(struct search *search, struct aps_arena *arena, struct row *row)
{
    struct indexes tried = {0};
    for (size_t i = 0; i < row->differing.count; i++) {
        size_t survivor = row->differing.items[i];
        if (!is_worth_running(search, row, survivor))
            continue;
        row->outline->tries[survivor]++;
        search->survivors.items[survivor].was_run = true;
        *APS_APPEND(arena, tried) = survivor;
    }
    row->kills = killed_by(search, arena, row, tried);
    if (row->kills.count == 0 || !is_checked(search, arena, row))
        return;
    row->is_new = true;
    *APS_APPEND(search->arena, search->killers) = keep_row(search, row);
    for (size_t i = 0; i < row->kills.count; i++)
        search->caught += search->survivors.items[row->kills.items[i]].killers++ == 0;
}

static void run_written_rows(struct search *search)
{
    for (size_t i = 0; i < search->outlines.count && !search->lab.campaign->results->stop; i++) {
        struct outline *outline = search->outlines.items[i];
        for (size_t r = 0; r < outline->written.count; r++) {
            struct aps_arena scratch = {0};
            struct row *row = outline->written.items[r];
            struct test test = {.row = row};
            run_tests(&search->lab, &scratch, (struct tests){&test, 1});
            take_record(search, search->arena, &test);
            if (r < ROWS_TO_LEARN_FROM)
                find_expectations(search, &scratch, row);
            if (test.ending == ENDED_IN_PASS)
                *APS_APPEND(search->arena, search->models) = row;
            aps_arena_release(&scratch);
        }
        for (size_t r = 0; r < outline->written.count; r++)
            is_untried(search, search->arena, outline->written.items[r]);
    }
}

/* One line that a terminal redraws, or else a line now and then. */
static void show_progress(struct search *search, int64_t deadline)
{
    bool is_live = search->style == PROGRESS_LIVE;
    int64_t now = aps_now(), interval = is_live ? APS_SECOND / 4 : 5 * APS_SECOND;
    if (now - search->shown < interval || search->style == PROGRESS_SILENT)
        return;
    search->shown = now;
    fprintf(stderr, "%ssearching: %zu rows tried, %zu of %zu caught, %" PRId64 "s left%s",
            is_live ? "\r\033[K" : "", search->tried, search->caught, search->survivors.count,
            aps_later(0, deadline - now) / APS_SECOND, is_live ? "" : "\n");
}

void search_rows(struct search *search, int64_t deadline)
{
    struct campaign *campaign = search->lab.campaign;
    search->shown = aps_now();
    search->style = campaign->progress.style;
    progress_end(&campaign->progress, search->shown);
    progress_silence(&campaign->progress);
    run_written_rows(search);
    for (int barren = 0; search->models.count && barren < BARREN_GENERATIONS &&
                         search->caught < search->survivors.count && aps_now() < deadline &&
                         !campaign->results->stop;) {
        struct aps_arena arena = {0};
        struct rows rows = next_generation(search, &arena);
        barren = rows.count ? 0 : barren + 1;
        search->tried += rows.count;
        rows = learn_rows(search, &arena, rows);
        for (size_t i = 0; i < rows.count && aps_now() < deadline; i++) {
            run_survivors(search, &arena, rows.items[i]);
            if (rows.items[i]->is_new && !search->is_blind &&
                strangeness(rows.items[i]) <= STRANGEST_MODEL)
                *APS_APPEND(search->arena, search->models) = keep_row(search, rows.items[i]);
        }
        aps_arena_release(&arena);
        show_progress(search, deadline);
    }
    if (search->style == PROGRESS_LIVE)
        fputs("\r\033[K", stderr);
}
