#include "runtime/outcome.h"

#include <string.h>
#include <sys/wait.h>

#include "base/escape.h"
#include "base/process.h"
#include "base/utf8.h"

static enum aps_reason reason_for_signal(const struct aps_progress *progress, int number)
{
    if (number == SIGKILL || number == SIGHUP || progress->signalled_from_outside)
        return APS_INTERRUPTED;
    return number == SIGXFSZ ? APS_IO : number == SIGXCPU ? APS_TIMEOUT : APS_CRASH;
}

/* A pass needs both the record of an end and status 0, since sanitizers report last. */
static enum aps_reason classify(const struct aps_progress *progress, struct aps_ending ending)
{
    if (ending.cut)
        return ending.cut;
    if (progress->failure)
        return progress->failure < APS_REASON_COUNT ? progress->failure : APS_IO;
    if (progress->stage == APS_STARTING)
        return APS_START;
    if (WIFSIGNALED(ending.status))
        return reason_for_signal(progress, WTERMSIG(ending.status));
    if (progress->stage == APS_BACK_IN_CHECK)
        return APS_IO;
    return progress->stage == APS_FINISHED && WEXITSTATUS(ending.status) == 0 ? APS_NO_REASON
                                                                              : APS_EXIT;
}

/* The record was open to the test's stray writes, and its text may end mid-character. */
static const char *recorded_text(struct aps_arena *arena, const char *text, size_t room)
{
    return aps_utf8_repair(arena, (struct aps_span){text, strnlen(text, room)});
}

static const char *explain(struct aps_arena *arena, const struct aps_record *record,
                           struct aps_ending ending)
{
    static const char *const whens[] = {
        [APS_STARTING] = "before its first step",
        [APS_TESTING] = "before its end",
        [APS_BACK_IN_CHECK] = "inside Check; can its temporary file not grow?",
        [APS_FINISHED] = "after its last step, as it does when a sanitizer has something to report",
    };
    const struct aps_progress *progress = &record->progress;
    const char *message =
        progress->failure ? recorded_text(arena, record->message, sizeof record->message) : NULL;
    if (message)
        return ending.cut ? aps_format(arena, "%s\nthen %s", message, ending.cut_note) : message;

    message = ending.cut ? ending.cut_note
                         : aps_format(arena, "the execution %s %s",
                                      aps_describe_status(arena, ending.status),
                                      whens[progress->stage % APS_COUNT(whens)]);
    return progress->file ? aps_format(arena, "%s:%d: %s", progress->file, progress->line, message)
                          : message;
}

/* The patch was applied in the child alone. */
static const char *as_it_ran(const struct aps_task *task, const char *const *text)
{
    return task->patch && text == task->watch.text ? task->patch : *text;
}

static void put_step(FILE *out, const struct aps_task *task, const struct aps_progress *progress)
{
    const struct aps_feature *feature = task->execution.feature;
    if (feature->dialect == APS_FULL && feature->source && progress->step->at.line) {
        aps_put_visible(out, feature->source);
        fprintf(out, ":%d: ", progress->step->at.line);
    } else {
        fputs("step: ", out);
    }
    aps_put_visible(out, progress->step->written_keyword);
    aps_put_visible(out, as_it_ran(task, &progress->step->text));
    if (progress->table_row)
        fprintf(out, " (row %zu below the table's header)", progress->table_row);
    putc('\n', out);
}

static void put_values(FILE *out, const struct aps_task *task)
{
    const struct aps_example *example = task->execution.example;
    fputs("values", out);
    if (example->line)
        fprintf(out, " (line %d)", example->line);
    for (size_t i = 0; i < example->columns.count; i++) {
        fputs(i ? ", " : ": ", out);
        aps_put_visible(out, example->columns.items[i].text);
        fputs(" = ", out);
        aps_put_visible(out, as_it_ran(task, &example->values[i].text));
    }
    putc('\n', out);
}

static const char *details_of(struct aps_arena *arena, const struct aps_task *task,
                              const struct aps_progress *progress, const char *message)
{
    struct aps_builder details;
    FILE *out = aps_builder_open(&details);
    if (progress->step)
        put_step(out, task, progress);
    if (task->execution.example->columns.count)
        put_values(out, task);
    fputs(message, out);
    return aps_builder_close(&details, arena);
}

struct aps_outcome aps_judge(struct aps_arena *arena, const struct aps_task *task,
                             const struct aps_record *record, struct aps_ending ending)
{
    const struct aps_progress *progress = &record->progress;
    struct aps_outcome outcome = {
        .failure = classify(progress, ending),
        .read_mutant = progress->read_mutant,
        .reached_mutant = progress->read_mutant || progress->matched_mutant,
        .output = "",
    };
    for (size_t at = 0; at < progress->transcript_length && at < sizeof record->transcript;) {
        size_t room = sizeof record->transcript - at;
        aps_strings_add(arena, &outcome.steps, recorded_text(arena, record->transcript + at, room));
        at += strnlen(record->transcript + at, room) + 1;
    }
    if (outcome.failure) {
        outcome.last_step_failed = progress->in_step;
        outcome.message = explain(arena, record, ending);
        outcome.details = details_of(arena, task, progress, outcome.message);
    }
    return outcome;
}
