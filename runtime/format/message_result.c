/* What became of one test step: its status, and what was attached while it ran. */
#include <string.h>

#include "base/utf8.h"
#include "runtime/format/message.h"

/* Cucumber's reports show this type as a step's own output. */
#define LOG_TYPE "text/x.cucumber.log+plain"

void aps_absorb_status(struct aps_messages *messages, struct aps_test_step *step,
                       enum aps_test_status status, const char *message)
{
    if (aps_outranks(status, step->status))
        step->status = status;
    if (message && step->message)
        step->message = aps_format(&messages->scratch, "%s\n%s", step->message, message);
    else if (message)
        step->message = message;
}

void aps_absorb_part(struct aps_messages *messages, struct aps_test_step *step,
                     const struct aps_outcome *outcome, size_t index)
{
    const struct aps_part *part = &outcome->parts.items[index];
    if (!step->has_run) {
        step->has_run = true;
        step->first_part = index;
        step->started = part->started;
    }
    step->end_part = index + 1;
    step->duration += part->duration;
    if (part == outcome->culprit)
        aps_absorb_status(messages, step, outcome->status, outcome->message);
    else
        aps_absorb_status(messages, step, part->status, part->message);
}

static const char *status_word(enum aps_test_status status)
{
    switch (status) {
    case APS_TEST_PASSED:
        return "PASSED";
    case APS_TEST_SKIPPED:
        return "SKIPPED";
    case APS_TEST_PENDING:
        return "PENDING";
    case APS_TEST_UNDEFINED:
        return "UNDEFINED";
    case APS_TEST_AMBIGUOUS:
        return "AMBIGUOUS";
    default:
        return "FAILED";
    }
}

void aps_write_result(struct aps_json *json, const char *key, const struct aps_test_step *step)
{
    const char *word = status_word(step->status);
    aps_json_open(json, key, '{');
    aps_json_string(json, "status", word);
    aps_write_duration(json, "duration", step->duration);
    aps_json_any_string(json, "message", step->message);
    if (step->message && strcmp(word, "FAILED") == 0) {
        aps_json_open(json, "exception", '{');
        aps_json_string(json, "type", aps_reason_name(aps_test_reason(step->status)));
        aps_json_string(json, "message", step->message);
        aps_json_close(json, '}');
    }
    aps_json_close(json, '}');
}

/* Cucumber's HTML report shows an image only if it is in base64, even one that is text. */
static void write_body(struct aps_messages *messages, const struct aps_attachment *attachment)
{
    struct aps_span data = attachment->data;
    bool is_text = aps_attachment_is_text(attachment) &&
                   !aps_starts_with(attachment->media_type, "image/") &&
                   aps_utf8_valid_length(data) == data.length;
    struct aps_builder body;
    FILE *out = aps_builder_open(&body);
    if (is_text)
        fwrite(data.start, 1, data.length, out);
    else
        aps_put_base64(out, data);
    aps_json_string(&messages->json, "body", aps_builder_close(&body, &messages->scratch));
    aps_json_string(&messages->json, "contentEncoding", is_text ? "IDENTITY" : "BASE64");
}

static void write_attachment(struct aps_messages *messages, struct aps_attachment_owner owner,
                             const struct aps_attachment *attachment)
{
    struct aps_json *json = aps_open_envelope(messages, "attachment");
    if (owner.hook_run_id) {
        aps_json_string(json, "testRunHookStartedId", owner.hook_run_id);
    } else {
        aps_json_string(json, "testCaseStartedId", owner.attempt_id);
        aps_json_string(json, "testStepId", owner.step_id);
    }
    write_body(messages, attachment);
    aps_json_string(json, "mediaType", attachment->media_type);
    if (*attachment->name)
        aps_json_string(json, "fileName", attachment->name);
    aps_write_timestamp(messages, attachment->time);
    aps_close_envelope(messages);
}

static void write_log(struct aps_messages *messages, struct aps_attachment_owner owner,
                      const struct aps_test_step *step, const char *text)
{
    if (*text)
        write_attachment(messages, owner,
                         &(struct aps_attachment){.time = step->started + step->duration,
                                                  .name = "",
                                                  .media_type = LOG_TYPE,
                                                  .data = aps_span_of(text)});
}

/* The steps that APS_GIVEN and its kin announced. They are not known until they run. */
static const char *steps_in_c(struct aps_messages *messages, const struct aps_test_step *step,
                              const struct aps_outcome *outcome)
{
    struct aps_builder lines;
    FILE *out = aps_builder_open(&lines);
    for (size_t i = step->first_part; i < step->end_part; i++) {
        const struct aps_part *part = &outcome->parts.items[i];
        if (aps_is_step_in_c(part))
            fprintf(out, "%s%s\n", part->keyword, part->text);
    }
    return aps_builder_close(&lines, &messages->scratch);
}

void aps_write_attachments(struct aps_messages *messages, struct aps_attachment_owner owner,
                           const struct aps_test_step *step, const struct aps_outcome *outcome,
                           bool takes_rest)
{
    write_log(messages, owner, step, steps_in_c(messages, step, outcome));
    for (size_t i = 0; i < outcome->attachments.count; i++) {
        size_t part = outcome->attachments.items[i].part;
        bool is_its_own = step->first_part <= part && part < step->end_part;
        if (is_its_own || (takes_rest && part >= outcome->parts.count))
            write_attachment(messages, owner, &outcome->attachments.items[i]);
    }
    if (takes_rest)
        write_log(messages, owner, step, outcome->output);
}

bool aps_is_step_in_c(const struct aps_part *part)
{
    return part->kind == APS_PART_STEP && !part->definition && part->file;
}
