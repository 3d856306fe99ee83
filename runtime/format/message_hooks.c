/* The before-all or after-all hooks of one worker. */
#include "runtime/format/message.h"

static void write_hook_run(struct aps_messages *messages, const struct aps_test_step *hook,
                           const struct aps_outcome *outcome, bool is_last)
{
    const char *id = aps_part_id(messages, APS_RUN_ID, "hook", messages->global_hooks_run++);
    struct aps_json *json = aps_open_envelope(messages, "testRunHookStarted");
    aps_json_string(json, "id", id);
    aps_json_string(json, "testRunStartedId", APS_RUN_ID);
    aps_json_string(json, "hookId",
                    hook->definition ? aps_definition_id(messages, hook->definition)
                                     : APS_LAST_CLEANUPS_ID);
    aps_json_string(json, "workerId", aps_format(&messages->scratch, "%d", outcome->worker));
    aps_write_timestamp(messages, hook->started);
    aps_close_envelope(messages);

    aps_write_attachments(messages, (struct aps_attachment_owner){.hook_run_id = id}, hook, outcome,
                          is_last);

    json = aps_open_envelope(messages, "testRunHookFinished");
    aps_json_string(json, "testRunHookStartedId", id);
    aps_write_result(json, "result", hook);
    aps_write_timestamp(messages, hook->started + hook->duration);
    aps_close_envelope(messages);
}

/* The cleanups count as a hook of their own if they failed, and else as part of the last one. */
void aps_write_global_hooks(struct aps_messages *messages, const struct aps_outcome *outcome)
{
    APS_LIST(struct aps_test_step) hooks = {0};
    for (size_t i = 0; i < outcome->parts.count; i++) {
        const struct aps_part *part = &outcome->parts.items[i];
        bool failed_to_clean_up = part->kind == APS_PART_CLEANUPS && aps_test_fails(part->status);
        if (part->definition || failed_to_clean_up || hooks.count == 0)
            APS_APPEND(&messages->scratch, hooks)->definition = part->definition;
        aps_absorb_part(messages, &hooks.items[hooks.count - 1], outcome, i);
    }
    if (aps_test_fails(outcome->status) && !outcome->culprit)
        *APS_APPEND(&messages->scratch, hooks) = (struct aps_test_step){
            .started = outcome->started + outcome->duration,
            .status = outcome->status,
            .message = outcome->message,
        };
    for (size_t i = 0; i < hooks.count; i++)
        write_hook_run(messages, &hooks.items[i], outcome, i + 1 == hooks.count);
}
