/* Writing in the record: where the execution is, what it has read, and its first failure. */
#include <string.h>

#include "runtime/step.h"

enum { LONGEST_NOTED_STEP = 1000 };

void aps_note_failure(aps_step *step, enum aps_reason reason, const char *file, int line,
                      const char *message)
{
    struct aps_record *record = step->record;
    if (record->progress.failure)
        return;
    if (!file) {
        file = record->progress.file;
        line = record->progress.line;
    }
    if (file)
        snprintf(record->message, sizeof record->message, "%s:%d: %s", file, line, message);
    else
        snprintf(record->message, sizeof record->message, "%s", message);
    record->progress.failure = reason;
}

void aps_fail(aps_step *step, enum aps_reason reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    aps_note_failure(step, reason, NULL, 0, aps_vformat(&step->arena, format, arguments));
    va_end(arguments);
    ck_abort();
}

void aps_reject(aps_step *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = aps_vformat(&step->arena, format, arguments);
    va_end(arguments);
    aps_fail(step, APS_INVALID_VALUE, "%s", message);
}

/* When it is full it starts again, since the last steps say most about a failure. */
static void add_to_transcript(struct aps_record *record, const char *keyword, const char *text)
{
    size_t *used = &record->progress.transcript_length;
    if (*used + LONGEST_NOTED_STEP >= sizeof record->transcript)
        *used = (size_t)snprintf(record->transcript, LONGEST_NOTED_STEP, "...") + 1;
    char *line = record->transcript + *used;
    if (snprintf(line, LONGEST_NOTED_STEP, "%s%s", keyword, text) >= LONGEST_NOTED_STEP)
        memset(line + LONGEST_NOTED_STEP - 4, '.', 3);
    *used += strlen(line) + 1;
}

void aps_note_place(aps_step *step, const char *file, int line, const char *keyword,
                    const char *text)
{
    struct aps_progress *progress = &step->record->progress;
    if (progress->failure)
        return;
    progress->in_step = keyword;
    progress->step = step->current.binding.step;
    progress->table_row = 0;
    progress->file = file;
    progress->line = line;
    if (keyword)
        add_to_transcript(step->record, keyword, text);
}

void aps_note_read(aps_step *step, bool is_mutant)
{
    if (is_mutant && !step->record->progress.failure)
        step->record->progress.read_mutant = true;
}
