/*
 * Keeps a test that fails at random from killing a mutant. A kill is run again until chance is an
 * unlikely cause, and how often depends on the assertion that failed. One whose handler has passed
 * many times with nothing mutated is trusted, so a large and steady suite repeats next to nothing.
 */
#ifndef APS_VERDICT_CHANCE_H
#define APS_VERDICT_CHANCE_H

#include "base/map.h"
#include "protocol/protocol.h"

/* A place in the handlers at which a test has failed. */
struct assertion {
    const char *file; /* "" if the worker did not say */
    int line;
    size_t handler;
    const char *message; /* of its first failure */

    bool has_repeated; /* a kill here has stood a full second look */
    bool failed_unmutated;
    bool failed_in_control; /* where the baseline had passed */
    bool is_flaky;          /* it has both failed and passed, with nothing different */
    uint64_t mark;          /* one bit, which other assertions may share */
};

/* What a run has seen of its assertions. A zeroed struct has seen nothing. */
struct track_record {
    struct aps_arena arena;
    struct aps_passes passes;
    APS_LIST(struct assertion *) assertions;
    struct aps_map by_place;
    size_t failed_controls; /* assertions with `failed_in_control` that are not yet flaky */
    uint64_t flaky_marks;
};

void note_baseline(struct track_record *record, const struct aps_answer *answer);
void note_control(struct track_record *record, const struct aps_answer *answer);

/* The runs of one mutant so far. A zeroed struct is that of one which has not run. */
struct repeats {
    bool is_of_code; /* which may be undefined now, and fail at random under a sound assertion */
    size_t kills;
    struct assertion *assertion; /* of the last kill, and where it came */
    size_t scenario, row;
    uint64_t trusted; /* the mark of the assertion, unless it was known to be flaky */
};

/*
 * Takes a judged answer and its deciding failure, which may be NULL. Returns false if the mutant
 * must run again. One that does not fail as it did before becomes the error `flaky`.
 */
bool settle_run(struct track_record *record, struct repeats *repeats, size_t least_repeats,
                const struct aps_failed_run *failure, struct aps_answer *answer);

void track_record_release(struct track_record *record);

#endif
