#include "source/filter.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/diagnostics.h"
#include "base/number.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/pool.h"

static const struct line_range ALL_LINES = {1, INT_MAX};

static bool read_line(struct aps_span digits, int *line)
{
    uint64_t number;
    bool is_line = aps_to_natural(digits, &number) && number >= 1 && number <= INT_MAX;
    *line = is_line ? (int)number : 0;
    return is_line;
}

const char *filter_add_source(struct aps_arena *arena, struct filter *filter, const char *value)
{
    struct source_choice choice = {.path = value, .lines = ALL_LINES};
    const char *colon = strrchr(value, ':');
    if (colon && !aps_exists(value)) {
        struct aps_span rest = aps_span_of(colon + 1), first;
        aps_span_cut(&rest, '-', &first);
        if (!read_line(first, &choice.lines.first) ||
            !read_line(strchr(colon, '-') ? rest : first, &choice.lines.last) ||
            choice.lines.last < choice.lines.first)
            return "PATH, PATH:LINE or PATH:FIRST-LAST";
        choice.path = aps_copy(arena, aps_span_between(value, colon));
    }
    if (!aps_exists(choice.path))
        return "a file or a folder that exists";
    *APS_APPEND(arena, filter->choices) = choice;
    return NULL;
}

/* Adds the lines of its output that start with `prefix`. Returns NULL, or what git objects to. */
static const char *ask_git(struct aps_arena *arena, struct aps_strings command, const char *prefix,
                           struct aps_strings *lines)
{
    struct pool pool = {0};
    struct child *git = pool_spawn(&pool, command, NULL, CONVERSING);
    if (!git)
        return "git cannot be run";
    child_hang_up(git);
    for (bool has_ended = false; !has_ended;) {
        pool_wait(&pool, APS_NEVER);
        has_ended = git->ended;
        for (struct aps_span line; aps_lines_next(&git->lines, has_ended, &line);)
            if (aps_span_starts(line, prefix))
                aps_strings_add(arena, lines, aps_copy(arena, line));
    }
    char *objection = aps_copy(arena, aps_span_of(aps_capture_take(&git->output, arena)));
    objection[strcspn(objection, "\n")] = '\0';
    bool has_failed = git->status != 0;
    pool_release(&pool, git);
    return has_failed ? objection : NULL;
}

#define WORDS(array) ((struct aps_strings){array, APS_COUNT(array)})

bool filter_find_commit(struct aps_arena *arena, struct filter *filter, const char *command)
{
    if (!filter->changed_since)
        return true;
    const char *commit = aps_format(arena, "%s^{commit}", filter->changed_since);
    const char *words[] = {"git", "rev-parse", "--quiet", "--verify", "--end-of-options", commit};
    struct aps_strings lines = {0};
    const char *objection = ask_git(arena, WORDS(words), "", &lines);
    if (objection || lines.count != 1)
        return aps_complain(command, "--changed %s: %s", filter->changed_since,
                            objection && *objection ? objection : "git knows no such commit");
    filter->commit = lines.items[0];
    return true;
}

/* From "@@ -3,2 +4,5 @@". Where lines were only removed, the range is empty. */
static struct line_range lines_of_hunk(const char *header)
{
    char *end;
    const char *added = strchr(header, '+');
    int first = (int)strtol(added ? added : "", &end, 10);
    int count = *end == ',' ? (int)strtol(end + 1, NULL, 10) : 1;
    return (struct line_range){first, first + count - 1};
}

/* A file that git ignores, or that lies outside the repository, has none. */
static struct line_ranges changed_lines(struct aps_arena *arena, const char *commit,
                                        const char *path)
{
    const char *literal = aps_format(arena, ":(literal)%s", path);
    const char *list[] = {"git", "ls-files", "--others", "--exclude-standard", "--", literal};
    const char *diff[] = {"git",           "diff",   "--no-color",  "--no-ext-diff",
                          "--no-textconv", "--text", "--unified=0", "--inter-hunk-context=0",
                          commit,          "--",     literal};
    struct line_ranges changed = {0};
    struct aps_strings untracked = {0}, hunks = {0};
    ask_git(arena, WORDS(list), "", &untracked);
    if (untracked.count)
        *APS_APPEND(arena, changed) = ALL_LINES;
    else
        ask_git(arena, WORDS(diff), "@@ ", &hunks);
    for (size_t i = 0; i < hunks.count; i++)
        *APS_APPEND(arena, changed) = lines_of_hunk(hunks.items[i]);
    return changed;
}

/* `file` is a real path. */
static bool is_within(struct aps_arena *arena, const char *file, const char *path)
{
    const char *real = aps_real_path(arena, path);
    return real && (strcmp(file, real) == 0 ||
                    aps_span_starts(aps_span_of(file), aps_format(arena, "%s/", real)));
}

struct line_ranges filter_lines(struct aps_arena *arena, struct filter *filter, const char *path)
{
    const char *real = aps_real_path(arena, path);
    struct line_ranges chosen = {0}, both = {0};
    if (filter->choices.count == 0)
        *APS_APPEND(arena, chosen) = ALL_LINES;
    for (size_t i = 0; i < filter->choices.count && real; i++) {
        struct source_choice *choice = &filter->choices.items[i];
        if (is_within(arena, real, choice->path)) {
            choice->has_matched = true;
            *APS_APPEND(arena, chosen) = choice->lines;
        }
    }
    if (!filter->commit || chosen.count == 0)
        return chosen;

    struct line_ranges changed = changed_lines(arena, filter->commit, real ? real : path);
    for (size_t i = 0; i < chosen.count; i++) {
        for (size_t j = 0; j < changed.count; j++) {
            struct line_range a = chosen.items[i], b = changed.items[j];
            *APS_APPEND(arena, both) = (struct line_range){a.first > b.first ? a.first : b.first,
                                                           a.last < b.last ? a.last : b.last};
        }
    }
    return both;
}

bool line_ranges_hold(struct line_ranges ranges, int line)
{
    for (size_t i = 0; i < ranges.count; i++)
        if (ranges.items[i].first <= line && line <= ranges.items[i].last)
            return true;
    return false;
}

const char *filter_idle_choice(const struct filter *filter)
{
    for (size_t i = 0; i < filter->choices.count; i++)
        if (!filter->choices.items[i].has_matched)
            return filter->choices.items[i].path;
    return NULL;
}
