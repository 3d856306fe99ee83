#include "runtime/execute/outcome.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/utf8.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/process.h"
#include "runtime/execute/libraries.h"
#include "runtime/execute/operands.h"

enum { MOST_BYTES_OF_A_FILE = 1 << 20, LONGEST_PRINTED_MESSAGE = 2000 };

struct folding {
    struct aps_arena *arena;
    const struct aps_registry *registry;
    struct aps_outcome outcome;
    size_t culprit; /* from 1 */
};

static const char *repaired(const struct folding *folding, struct aps_span text)
{
    return aps_utf8_valid_length(text) == text.length ? text.start
                                                      : aps_utf8_repair(folding->arena, text);
}

static struct aps_part *last_part(const struct folding *folding)
{
    const struct aps_outcome *outcome = &folding->outcome;
    return outcome->parts.count ? &outcome->parts.items[outcome->parts.count - 1] : NULL;
}

static void end_last_part(const struct folding *folding, int64_t time)
{
    struct aps_part *part = last_part(folding);
    if (part)
        part->duration = aps_later(time - part->started, 0);
}

static void begin_part(struct folding *folding, const struct aps_event *event)
{
    end_last_part(folding, event->time);
    struct aps_part part = {
        .kind = event->part.kind,
        .definition = aps_definition_with_id(folding->registry, event->part.definition),
        .step = event->part.step,
        .keyword = repaired(folding, event->name),
        .text = repaired(folding, event->text),
        .file = event->file.length ? repaired(folding, event->file) : NULL,
        .line = event->line,
        .started = event->time,
    };
    if (part.definition) {
        part.file = part.definition->file;
        part.line = part.definition->line;
    }
    *APS_APPEND(folding->arena, folding->outcome.parts) = part;
}

bool aps_outranks(enum aps_test_status later, enum aps_test_status earlier)
{
    if (earlier == APS_TEST_PASSED)
        return true;
    if (earlier == APS_TEST_SKIPPED)
        return aps_test_fails(later);
    return earlier == APS_TEST_PENDING && aps_test_fails(later) && later != APS_TEST_PENDING;
}

/* A stop that names no place has that of the part which was running. */
static void stop(struct folding *folding, enum aps_test_status status, const char *message,
                 struct aps_cause cause, size_t table_row)
{
    struct aps_part *part = last_part(folding);
    cause.step = part ? part->step : APS_NO_STEP;
    if (part && !cause.file) {
        cause.file = part->file;
        cause.line = part->line;
    }
    if (cause.file)
        message = aps_format(folding->arena, "%s:%d: %s", cause.file, cause.line, message);
    if (part && aps_outranks(status, part->status)) {
        part->status = status;
        part->message = message;
    }
    if (aps_outranks(status, folding->outcome.status)) {
        folding->outcome.status = status;
        folding->outcome.message = message;
        folding->outcome.cause = cause;
        folding->outcome.table_row = table_row;
        folding->culprit = folding->outcome.parts.count;
    }
}

/* The first message that the library printed, or NULL. */
static const char *printed_message(const struct folding *folding,
                                   const struct aps_adapter_ *library)
{
    const char *output = folding->outcome.output;
    const char *start =
        library->first_line_holds ? strstr(output, library->first_line_holds) : NULL;
    if (!start)
        return NULL;
    const char *end = strstr(start, library->message_ends_at);
    start = aps_line_at(output, start).start;
    struct aps_span message = aps_trim(end ? aps_span_between(start, end) : aps_span_of(start));
    if (message.length > LONGEST_PRINTED_MESSAGE)
        message.length = aps_utf8_boundary(message.start, LONGEST_PRINTED_MESSAGE);
    return aps_format(folding->arena, "%s: %.*s", library->name, APS_SPAN_ARGS(message));
}

static void fold_stop(struct folding *folding, const struct aps_event *event)
{
    const struct aps_adapter_ *library = aps_adapter(event->stop.printed_by - 1);
    const char *message = library ? printed_message(folding, library) : NULL;
    struct aps_cause cause = {
        .file = event->file.length ? repaired(folding, event->file) : NULL,
        .line = event->line,
        .operands =
            aps_spell_operands(folding->arena, event->stop.operands, event->name, event->detail),
    };
    stop(folding, event->stop.status < APS_TEST_STATUS_COUNT ? event->stop.status : APS_TEST_LOST,
         message ? message : repaired(folding, event->text), cause, event->stop.table_row);
}

static void add_use(struct folding *folding, const struct aps_event *event)
{
    struct aps_use use = {event->use.kind,
                          event->use.site,
                          event->use.step,
                          repaired(folding, event->name),
                          repaired(folding, event->text),
                          event->use.reading};
    use.site.key = use.site.kind == APS_SITE_CELL ? event->file.start : NULL;
    *APS_APPEND(folding->arena, folding->outcome.uses) = use;
}

static void fold(struct folding *folding, const struct aps_event *event)
{
    struct aps_arena *arena = folding->arena;
    struct aps_outcome *outcome = &folding->outcome;
    bool goes_on = outcome->status == APS_TEST_PASSED;
    switch (event->kind) {
    case APS_PART_BEGAN:
        begin_part(folding, event);
        break;
    case APS_STOPPED:
        fold_stop(folding, event);
        break;
    case APS_MUTANT_READ:
    case APS_MUTANT_MATCHED:
        outcome->reached_mutant |= goes_on;
        outcome->read_mutant |= goes_on && event->kind == APS_MUTANT_READ;
        break;
    case APS_VALUE_USED:
        add_use(folding, event);
        break;
    case APS_HEADER_USED:
        *APS_APPEND(arena, outcome->steps_with_header) = event->use.step;
        break;
    case APS_WORLD_MADE:
        *APS_APPEND(arena, outcome->worlds) =
            (struct aps_world_type){event->name.start, event->file.start, event->size, event->line};
        break;
    case APS_ATTACHED:
        *APS_APPEND(arena, outcome->attachments) = (struct aps_attachment){
            outcome->parts.count - 1, event->time, repaired(folding, event->name),
            repaired(folding, event->file), event->text};
        break;
    case APS_ATTACH_ON_FAILURE:
        aps_strings_add(arena, &outcome->files_for_failure, event->file.start);
        break;
    }
}

static enum aps_test_status status_for_signal(const struct aps_log *log, int number)
{
    if (number == SIGKILL || number == SIGHUP || log->signalled_from_outside)
        return APS_TEST_INTERRUPTED;
    if (number == SIGXFSZ)
        return APS_TEST_IO_ERROR;
    return number == SIGXCPU ? APS_TEST_TIMED_OUT : APS_TEST_CRASHED;
}

/* A pass needs both the record of an end and status 0, since sanitizers report last. */
static enum aps_test_status status_of_process(const struct aps_log *log, int wait_status)
{
    if (log->stage == APS_STARTING)
        return APS_TEST_NOT_STARTED;
    if (WIFSIGNALED(wait_status))
        return status_for_signal(log, WTERMSIG(wait_status));
    bool ended_well = log->stage == APS_FINISHED && WEXITSTATUS(wait_status) == 0;
    return ended_well ? APS_TEST_PASSED : APS_TEST_EXITED;
}

static const char *when_it_ended(const struct aps_log *log)
{
    if (log->stage == APS_STARTING)
        return "before its first step";
    if (log->stage == APS_RUNNING)
        return "before its end";
    return "after its last step, as it does when a sanitizer has something to report";
}

static void fold_ending(struct folding *folding, const struct aps_log *log,
                        const struct aps_ending *ending)
{
    struct aps_outcome *outcome = &folding->outcome;
    if (ending->cut == APS_TEST_TIMED_OUT && log->link_overdue && aps_now() > log->link_overdue) {
        const char *message =
            aps_format(folding->arena, "the device did not answer: %s", ending->cut_note);
        stop(folding, APS_TEST_LOST, message, (struct aps_cause){0}, log->table_row);
        return;
    }
    if (ending->cut != APS_TEST_PASSED) {
        const char *failure = aps_test_fails(outcome->status) ? outcome->message : NULL;
        stop(folding, ending->cut, ending->cut_note, (struct aps_cause){0}, log->table_row);
        outcome->status = ending->cut;
        if (failure)
            outcome->message = aps_format(folding->arena, "%s\nthen %s", failure, ending->cut_note);
        return;
    }
    enum aps_test_status status = status_of_process(log, ending->wait_status);
    if (status == APS_TEST_PASSED)
        return;
    const char *message =
        aps_format(folding->arena, "the execution %s %s",
                   aps_describe_status(folding->arena, ending->wait_status), when_it_ended(log));
    stop(folding, status, message, (struct aps_cause){0}, log->table_row);
}

struct aps_outcome aps_fold_events(struct aps_arena *arena, const struct aps_registry *registry,
                                   const struct aps_log *log, const struct aps_ending *ending)
{
    struct folding folding = {.arena = arena, .registry = registry};
    struct aps_outcome *outcome = &folding.outcome;
    outcome->output = ending->output;
    outcome->started = ending->started;
    outcome->duration = aps_now() - ending->started;
    outcome->is_incomplete = log->overflowed;

    struct aps_event event;
    for (size_t position = 0; aps_log_next(log, &position, arena, &event);)
        fold(&folding, &event);
    if (log->has_failed && !aps_test_fails(outcome->status))
        stop(&folding, APS_TEST_LOST, "the execution failed, and its message was lost",
             (struct aps_cause){0}, 0);
    fold_ending(&folding, log, ending);
    end_last_part(&folding, outcome->started + outcome->duration);
    outcome->culprit = folding.culprit ? &outcome->parts.items[folding.culprit - 1] : NULL;
    return *outcome;
}

/* The end of a log says most about a failure. A pipe or a device is not waited for. */
static bool read_end_of_file(struct aps_arena *arena, const char *path, struct aps_span *data,
                             bool *is_cut)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat status;
    ssize_t length = -1;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        *is_cut = status.st_size > MOST_BYTES_OF_A_FILE;
        size_t size = *is_cut ? MOST_BYTES_OF_A_FILE : (size_t)status.st_size;
        char *bytes = APS_NEW(arena, char, size + 1);
        length = pread(file, bytes, size, status.st_size - (off_t)size);
        *data = (struct aps_span){bytes, length > 0 ? (size_t)length : 0};
    }
    close(file);
    return length >= 0;
}

void aps_attach_files(struct aps_arena *arena, struct aps_outcome *outcome,
                      struct aps_strings paths)
{
    size_t part =
        outcome->culprit ? (size_t)(outcome->culprit - outcome->parts.items) : outcome->parts.count;
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = aps_utf8_repair(arena, aps_span_of(aps_base_name(paths.items[i])));
        struct aps_span data;
        bool is_cut = false;
        if (!read_end_of_file(arena, paths.items[i], &data, &is_cut))
            data = aps_span_of("(the file could not be read)");
        bool is_text = !memchr(data.start, '\0', data.length);
        *APS_APPEND(arena, outcome->attachments) = (struct aps_attachment){
            .part = part,
            .time = aps_now(),
            .name = is_cut ? aps_format(arena, "%s (its last MiB)", name) : name,
            .media_type = is_text ? "text/plain" : "application/octet-stream",
            .data = data,
        };
    }
}
