/* What an execution did, folded together from its events and from how its process ended. */
#ifndef APS_RUNTIME_EXECUTE_OUTCOME_H
#define APS_RUNTIME_EXECUTE_OUTCOME_H

#include <sys/types.h>

#include "protocol/failure.h"
#include "runtime/execute/log.h"
#include "runtime/execute/task.h"

/* A hook, a step or the cleanups. The body of a scenario in C counts as a hook up to its steps. */
struct aps_part {
    enum aps_part_kind kind;
    const struct aps_definition *definition; /* NULL if it has none */
    size_t step;                             /* that it is or is a hook of; else APS_NO_STEP */
    const char *keyword, *text;              /* of a step, with its values filled in */
    const char *file;                        /* of its code, or NULL */
    int line;
    int64_t started, duration;
    enum aps_test_status status;
    const char *message; /* NULL if it passed */
};

struct aps_attachment {
    size_t part; /* an index; the number of parts if it has none */
    int64_t time;
    const char *name, *media_type;
    struct aps_span data;
};

struct aps_world_type {
    const char *spelling, *file;
    size_t size;
    int line;
};

/* All its texts are valid UTF-8, but for the data of attachments. */
struct aps_outcome {
    enum aps_test_status status;
    const char *message;            /* for people, with its line of C; NULL after a pass */
    struct aps_cause cause;         /* the same for programs */
    const struct aps_part *culprit; /* the part that the status comes from, or NULL */
    size_t table_row;               /* under the cursor at that time, or 0 */

    APS_LIST(struct aps_part) parts; /* those that began */
    APS_LIST(struct aps_attachment) attachments;
    struct aps_strings files_for_failure;
    const char *output; /* "" unless it was captured */
    int64_t started, duration;
    int worker;
    size_t attempt; /* from 0 */
    bool will_retry;

    bool read_mutant, reached_mutant; /* before it stopped; reached: read, or matched */
    bool is_incomplete;               /* it had more events than the log holds */
    APS_LIST(struct aps_use) uses;
    APS_LIST(size_t) steps_with_header;
    APS_LIST(struct aps_world_type) worlds;
};

struct aps_ending {
    int wait_status;
    enum aps_test_status cut; /* why we ended it or could not start it; else APS_TEST_PASSED */
    const char *cut_note;     /* the same in words */
    const char *output;
    int64_t started;
};

struct aps_outcome aps_fold_events(struct aps_arena *arena, const struct aps_registry *registry,
                                   const struct aps_log *log, const struct aps_ending *ending);

/* A failure outranks a pending step, which outranks a skip. Among equals the first one stays. */
bool aps_outranks(enum aps_test_status later, enum aps_test_status earlier);

/* Adds the ends of those of the files that can be read. */
void aps_attach_files(struct aps_arena *arena, struct aps_outcome *outcome,
                      struct aps_strings paths);

#endif
