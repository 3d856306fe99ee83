#include "suggest/suggest.h"

#include <string.h>
#include <sys/stat.h>

#include "base/utf8.h"
#include "os/events.h"
#include "os/files.h"
#include "os/output.h"
#include "os/usage.h"
#include "suggest/choose.h"
#include "suggest/patch.h"
#include "suggest/sanitize.h"
#include "suggest/search.h"
#include "suggest/summary.h"

static bool file_starts_with(const char *path, const char *start)
{
    char bytes[8] = "";
    FILE *file = fopen(path, "r");
    bool does = file && fread(bytes, 1, strlen(start), file) && strcmp(bytes, start) == 0;
    if (file)
        fclose(file);
    return does;
}

bool withdraw_patch(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    if (status.st_size && !file_starts_with(path, "--- "))
        return aps_complain(path, "this file is not a patch, and --suggest would replace it");
    aps_output_withdraw(path);
    return true;
}

/* As git names it from the current folder: a patch's path may not hold a link, or be absolute. */
static const char *path_in_patch(struct aps_arena *arena, const char *path)
{
    const char *real = aps_real_path(arena, path), *here = aps_real_path(arena, ".");
    const char *below = real && here ? aps_path_below(real, here) : NULL;
    return below ? below : path;
}

static void write_rows_of(FILE *out, const struct search *search, struct rows chosen,
                          size_t subject)
{
    struct aps_arena arena = {0};
    const struct subject *feature = &search->lab.campaign->features.items[subject];
    const char *path = feature->feature.source, *text = feature->text;
    APS_LIST(struct addition) additions = {0};
    for (size_t i = 0; i < chosen.count; i++)
        if (chosen.items[i]->outline->subject == subject)
            *APS_APPEND(&arena, additions) =
                (struct addition){chosen.items[i], row_comment(&arena, search, chosen.items[i])};
    if (additions.count && file_starts_with(path, APS_BYTE_ORDER_MARK))
        text = aps_format(&arena, APS_BYTE_ORDER_MARK "%s", text);
    if (additions.count)
        write_patch(out, path_in_patch(&arena, path), text, additions.items, additions.count);
    aps_arena_release(&arena);
}

static bool save_patch(const struct search *search, struct rows chosen, const char *path)
{
    struct aps_output output;
    if (!aps_output_open(&output, path))
        return false;
    for (size_t i = 0; i < search->lab.campaign->features.count; i++)
        write_rows_of(output.out, search, chosen, i);
    return aps_output_commit(&output);
}

/* Ctrl-C and --timeout end the search, but what it has found must still be checked. */
static void carry_on(struct campaign *campaign)
{
    if (campaign->results->stop)
        fputs("the search was cut short; checking the rows that it has found\n", stderr);
    aps_clear_stop_signal();
    campaign->results->stop = APS_NO_REASON;
    campaign->deadline = APS_NEVER;
}

static void find_rows(const struct suggest_settings *settings, struct search *search)
{
    int64_t half = settings->duration / 2;
    search_rows(search, aps_time_sum(aps_now(), settings->duration));
    complete_kills(search, aps_time_sum(aps_now(), aps_later(half, 5 * APS_SECOND)));
    simplify_killers(search, settings->rows,
                     aps_time_sum(aps_now(), aps_later(half, 10 * APS_SECOND)));
    carry_on(search->lab.campaign);
    if (search->models.count && !sanitize_rows(search, settings->sanitized_program))
        fputs(
            "warning: there is no build with sanitizers, so a row may rest on undefined behaviour; "
            "install their libraries or, with --program, give --sanitized-program\n",
            stderr);
    confirm_killers(search, settings->rows);
}

int suggest(const struct suggest_settings *settings, struct source_run *run)
{
    struct aps_arena arena = {0};
    struct search search = {&arena,
                            {&run->campaign, &run->code, run->tables.items},
                            {settings->seed},
                            .is_blind = settings->is_blind};
    search_open(&search);
    if (search.survivors.count)
        find_rows(settings, &search);
    struct rows chosen = choose_rows(&search, settings->rows);
    bool is_saved = save_patch(&search, chosen, settings->patch);
    if (is_saved)
        print_summary(&search, chosen, settings->patch);
    aps_arena_release(&arena);
    return is_saved && aps_flush_stdout(run->settings.command) ? APS_EXIT_SUCCESS
                                                               : APS_EXIT_FAILURE;
}
