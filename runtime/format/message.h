/*
 * Cucumber Messages: one JSON object to a line, which Cucumber calls an envelope. The stream opens
 * with each feature as a document (message_document.c), each execution as a "pickle"
 * (message_pickle.c), and the handlers and hooks (message.c). Then come the results: an execution
 * is a "test case" there, and its hooks and steps are "test steps" (message_case.c).
 *
 * Envelopes refer to one another by IDs. An ID here spells out a place, such as "f0.s2.e1" for the
 * second row of the third scenario of the first feature, so nothing has to remember them.
 */
#ifndef APS_RUNTIME_FORMAT_MESSAGE_H
#define APS_RUNTIME_FORMAT_MESSAGE_H

#include "base/json.h"
#include "runtime/format/format.h"
#include "runtime/match/bind.h"

#define APS_RUN_ID "run"

/* For all that follows the last hook: the cleanups, and the end of the process. */
#define APS_CLEANUPS_ID "cleanups"
#define APS_LAST_CLEANUPS_ID "last-cleanups"

struct aps_message_feature {
    const struct aps_feature *original;
    const struct aps_feature *shown; /* the same, but that a scenario in C is given one step */
    const char *id, *uri;
};

struct aps_messages {
    const struct aps_printer *printer;
    struct aps_json json;
    struct aps_arena scratch; /* released after each call of the format */
    int64_t clock_offset;     /* from aps_now() to the time since 1970 */
    APS_LIST(struct aps_message_feature) features;
    size_t global_hooks_run;
    bool has_cleanups_step; /* the test case that is being retried */
};

/* An execution as it is shown. */
struct aps_pickle {
    const struct aps_message_feature *feature;
    struct aps_execution execution;
    const char *id;
};

/* message_envelope.c */

struct aps_json *aps_open_envelope(struct aps_messages *messages, const char *kind);
void aps_close_envelope(struct aps_messages *messages);
void aps_write_duration(struct aps_json *json, const char *key, int64_t duration);
void aps_write_timestamp(struct aps_messages *messages, int64_t time);
void aps_write_location(struct aps_json *json, int line);

/* The ID of its owner's part of that kind and number. */
const char *aps_part_id(struct aps_messages *messages, const char *owner, const char *kind,
                        size_t index);
const char *aps_definition_id(struct aps_messages *messages, const struct aps_definition *);

/* Cucumber's word for what the step's own keyword says; "Conjunction" for And and But. */
const char *aps_keyword_type(const struct aps_feature_step *step);

/* message_document.c */

void aps_write_document(struct aps_messages *messages, const struct aps_message_feature *feature);
const char *aps_feature_language(const struct aps_feature *feature);

/* message_pickle.c */

void aps_write_pickle(struct aps_messages *messages, const struct aps_pickle *pickle);

/* message_case.c */

/* One attempt. The test case itself is written before the first. */
void aps_write_attempt(struct aps_messages *messages, const struct aps_pickle *pickle,
                       const struct aps_outcome *outcome);

/* message_result.c */

struct aps_test_step {
    const char *id;
    const struct aps_definition *definition; /* of a hook or a scenario in C; else NULL */
    bool is_hook;
    size_t step; /* if it is no hook */
    struct aps_binding binding;

    bool has_run;
    size_t first_part, end_part; /* of the outcome */
    int64_t started, duration;
    enum aps_test_status status;
    const char *message;
};

/* Counts that part of the outcome towards the test step. Parts come in order. */
void aps_absorb_part(struct aps_messages *messages, struct aps_test_step *step,
                     const struct aps_outcome *outcome, size_t index);

/* Counts a status towards it, with a message or NULL. */
void aps_absorb_status(struct aps_messages *messages, struct aps_test_step *step,
                       enum aps_test_status status, const char *message);

/* Whether APS_GIVEN or its kin announced it. */
bool aps_is_step_in_c(const struct aps_part *part);

void aps_write_result(struct aps_json *json, const char *key, const struct aps_test_step *step);

/* What an attachment belongs to: a test step of an attempt, or else a run of a global hook. */
struct aps_attachment_owner {
    const char *attempt_id, *step_id, *hook_run_id;
};

/* Those of the step's parts. `takes_rest` adds those of no part, and what the tests printed. */
void aps_write_attachments(struct aps_messages *messages, struct aps_attachment_owner owner,
                           const struct aps_test_step *step, const struct aps_outcome *outcome,
                           bool takes_rest);

/* message_hooks.c */

void aps_write_global_hooks(struct aps_messages *messages, const struct aps_outcome *outcome);

#endif
