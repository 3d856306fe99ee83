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

/* After its first objection, git is asked nothing more. */
struct git {
    struct aps_arena *arena;
    const char *top; /* of the repository */
    const char *objection;
};

/* The words end with NULL. In the output, a NUL ends a line too. */
static struct aps_span ask_git(struct git *git, const char *const *words)
{
    struct aps_strings command = {0};
    aps_strings_extend(git->arena, &command, APS_STRINGS("git", "-C", git->top));
    while (*words)
        aps_strings_add(git->arena, &command, *words++);
    struct pool pool = {0};
    struct child *child = git->objection ? NULL : pool_spawn(&pool, command, NULL, CONVERSING);
    if (!child && !git->objection)
        git->objection = "git cannot be run";
    if (!child)
        return aps_span_of("");

    struct aps_builder output;
    FILE *out = aps_builder_open(&output);
    child_hang_up(child);
    for (bool has_ended = false; !has_ended;) {
        pool_wait(&pool, APS_NEVER);
        has_ended = child->ended;
        for (struct aps_span line; aps_lines_next(&child->lines, has_ended, &line);)
            for (size_t i = 0; i <= line.length; i++)
                putc(i < line.length && line.start[i] ? line.start[i] : '\n', out);
    }
    const char *errors = aps_capture_take(&child->output, git->arena);
    if (child->status != 0)
        git->objection = aps_copy(git->arena, (struct aps_span){errors, strcspn(errors, "\n")});
    pool_release(&pool, child);
    const char *text = aps_builder_close(&output, git->arena);
    return aps_span_of(git->objection ? "" : text);
}

#define ASK_GIT(git, ...) ask_git(git, (const char *const[]){__VA_ARGS__, NULL})

static const char *first_line(struct aps_arena *arena, struct aps_span text)
{
    return aps_copy(arena, (struct aps_span){text.start, strcspn(text.start, "\n")});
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

/* Without a commit, the files are new. */
static void add_changed_files(struct git *git, struct filter *filter, struct aps_span names,
                              const char *commit)
{
    struct aps_arena *arena = git->arena;
    for (struct aps_span name; aps_span_cut(&names, '\n', &name);) {
        struct changed_file file = {.name = aps_copy(arena, name)};
        file.real_path = aps_real_path(arena, aps_format(arena, "%s/%s", git->top, file.name));
        if (!name.length || !file.real_path)
            continue;
        struct aps_span diff = aps_span_of(""), line;
        if (commit)
            diff = ASK_GIT(git, "--literal-pathspecs", "diff", "--no-color", "--no-ext-diff",
                           "--no-textconv", "--text", "--unified=0", "--inter-hunk-context=0",
                           commit, "--", file.name);
        else
            *APS_APPEND(arena, file.lines) = ALL_LINES;
        while (aps_span_cut(&diff, '\n', &line))
            if (aps_span_starts(line, "@@ "))
                *APS_APPEND(arena, file.lines) = lines_of_hunk(line.start);
        *APS_APPEND(arena, filter->changed) = file;
    }
}

bool filter_find_changes(struct aps_arena *arena, struct filter *filter, const char *command)
{
    if (!filter->changed_since)
        return true;
    struct git git = {arena, ".", NULL};
    const char *wanted = aps_format(arena, "%s^{commit}", filter->changed_since);
    const char *commit = first_line(
        arena, ASK_GIT(&git, "rev-parse", "--quiet", "--verify", "--end-of-options", wanted));
    git.top = first_line(arena, ASK_GIT(&git, "rev-parse", "--show-toplevel"));
    add_changed_files(&git, filter, ASK_GIT(&git, "diff", "--name-only", "-z", commit, "--", "*.c"),
                      commit);
    add_changed_files(
        &git, filter,
        ASK_GIT(&git, "ls-files", "--others", "--exclude-standard", "-z", "--", "*.c"), NULL);
    return !git.objection ||
           aps_complain(command, "--changed %s: %s", filter->changed_since,
                        *git.objection ? git.objection : "git knows no such commit");
}

/* A file that git ignores, or that lies outside the repository, has none. */
static struct line_ranges changed_lines(struct filter *filter, const char *real_path)
{
    for (size_t i = 0; i < filter->changed.count && real_path; i++) {
        struct changed_file *file = &filter->changed.items[i];
        if (strcmp(file->real_path, real_path) == 0) {
            file->has_matched = true;
            return file->lines;
        }
    }
    return (struct line_ranges){0};
}

void filter_note_unseen_changes(struct aps_arena *arena, const struct filter *filter)
{
    for (size_t i = 0; i < filter->changed.count && filter->choices.count == 0; i++) {
        const struct changed_file *file = &filter->changed.items[i];
        const char *text = file->has_matched ? NULL : aps_read_file(arena, file->real_path).start;
        if (text && !strstr(text, "acceptance.h") && !strstr(text, "APS_"))
            aps_warn(&(struct aps_diagnostics){.path = file->name}, APS_NOWHERE,
                     "it has changed, but the tests run no code from it that was built for source "
                     "mutation");
    }
}

static struct line_range common_lines(struct line_range a, struct line_range b)
{
    return (struct line_range){a.first > b.first ? a.first : b.first,
                               a.last < b.last ? a.last : b.last};
}

struct line_ranges filter_lines(struct aps_arena *arena, struct filter *filter, const char *path)
{
    const char *real = aps_real_path(arena, path);
    struct line_ranges chosen = {0}, both = {0};
    if (filter->choices.count == 0)
        *APS_APPEND(arena, chosen) = ALL_LINES;
    for (size_t i = 0; i < filter->choices.count && real; i++) {
        struct source_choice *choice = &filter->choices.items[i];
        const char *folder = aps_real_path(arena, choice->path);
        if (folder && aps_path_below(real, folder)) {
            choice->has_matched = true;
            *APS_APPEND(arena, chosen) = choice->lines;
        }
    }
    if (!filter->changed_since)
        return chosen;

    struct line_ranges changed = changed_lines(filter, real);
    for (size_t i = 0; i < chosen.count; i++)
        for (size_t j = 0; j < changed.count; j++)
            *APS_APPEND(arena, both) = common_lines(chosen.items[i], changed.items[j]);
    return both;
}

bool line_ranges_meet(struct line_ranges ranges, struct line_range lines)
{
    for (size_t i = 0; i < ranges.count; i++) {
        struct line_range both = common_lines(ranges.items[i], lines);
        if (both.first <= both.last)
            return true;
    }
    return false;
}

const char *filter_idle_choice(const struct filter *filter)
{
    for (size_t i = 0; i < filter->choices.count; i++)
        if (!filter->choices.items[i].has_matched)
            return filter->choices.items[i].path;
    return NULL;
}
