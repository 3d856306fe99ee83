#include "verdict/chance.h"

#include <string.h>

/*
 * A test that fails one time in ten passes 20 times in a row in one run of 8, and 60 times in one
 * of 550. So each step below leaves about one false kill in a thousand values, or fewer.
 */
enum { PASSES_FOR_ONE_REPEAT = 20, PASSES_FOR_NO_REPEAT = 60 };
enum { SECOND_LOOK = 2, REPEATS_IF_FLAKY = 5 };

static struct aps_span without_place(struct aps_arena *arena, const struct aps_failed_run *failure)
{
    struct aps_span message = aps_span_of(failure->message);
    const char *place = aps_format(arena, "%s:%d: ", failure->cause.file, failure->cause.line);
    return aps_span_starts(message, place) ? aps_span_after(message, strlen(place)) : message;
}

static struct assertion *assertion_of(struct track_record *record,
                                      const struct aps_failed_run *failure)
{
    static const struct aps_failed_run unknown = {.cause.file = "", .message = ""};
    failure = failure ? failure : &unknown;
    char place[256]; /* a long path is told apart well enough by its handler */
    snprintf(place, sizeof place, "%zu %d %s", failure->handler, failure->cause.line,
             failure->cause.file);
    struct assertion *assertion = aps_map_get(&record->by_place, aps_span_of(place));
    if (assertion)
        return assertion;

    struct aps_arena *arena = &record->arena;
    assertion = APS_NEW(arena, struct assertion, 1);
    *assertion = (struct assertion){
        .file = aps_copy_text(arena, failure->cause.file),
        .line = failure->cause.line,
        .handler = failure->handler,
        .message = aps_copy(arena, without_place(arena, failure)),
        .mark = UINT64_C(1) << (record->assertions.count % 64),
    };
    *APS_APPEND(arena, record->assertions) = assertion;
    aps_map_put(arena, &record->by_place, aps_copy_text(arena, place), assertion);
    return assertion;
}

static size_t passes_of(struct aps_passes passes, size_t handler)
{
    return handler < passes.count ? passes.items[handler] : 0;
}

static void find_flaky(struct track_record *record, struct assertion *assertion)
{
    record->failed_controls -= assertion->failed_in_control && !assertion->is_flaky;
    record->flaky_marks |= assertion->mark;
    assertion->is_flaky = true;
}

/* Another implementation's worker counts nothing, so each of its passes stands for one. */
static void add_passes(struct track_record *record, const struct aps_answer *answer)
{
    for (size_t handler = 0; handler < answer->passes.count; handler++)
        aps_count_passes(&record->arena, &record->passes, handler, answer->passes.items[handler]);
    if (answer->status == APS_SURVIVED && answer->passes.count == 0 && answer->skipped.count == 0)
        aps_count_passes(&record->arena, &record->passes, 0, 1);
}

/* A row that fails in the baseline may just be wrong, so its assertion is only distrusted. */
void note_baseline(struct track_record *record, const struct aps_answer *answer)
{
    add_passes(record, answer);
    for (size_t i = 0; i < answer->failures.count; i++)
        assertion_of(record, &answer->failures.items[i])->failed_unmutated = true;
}

/* A control may also fail on what a mutant left behind. Only a later pass proves chance. */
void note_control(struct track_record *record, const struct aps_answer *answer)
{
    add_passes(record, answer);
    if (answer->status == APS_KILLED) {
        struct assertion *assertion = assertion_of(record, answer->failures.items);
        record->failed_controls += !assertion->failed_in_control && !assertion->is_flaky;
        assertion->failed_unmutated = assertion->failed_in_control = true;
        return;
    }
    for (size_t i = 0; record->failed_controls && i < record->assertions.count; i++) {
        struct assertion *assertion = record->assertions.items[i];
        if (assertion->failed_in_control && passes_of(answer->passes, assertion->handler))
            find_flaky(record, assertion);
    }
}

/*
 * Passes are counted by handler, and an assertion may sit in a branch that few of them took. So the
 * first kill at each assertion gets a second look, whatever the count.
 */
static size_t repeats_for(const struct track_record *record, const struct assertion *assertion)
{
    size_t passes = passes_of(record->passes, assertion->handler);
    if (assertion->is_flaky)
        return REPEATS_IF_FLAKY;
    if (assertion->failed_unmutated || !assertion->has_repeated || passes < PASSES_FOR_ONE_REPEAT)
        return SECOND_LOOK;
    return passes < PASSES_FOR_NO_REPEAT;
}

/* A refusal owes nothing to chance. A hang is dear to repeat, and its control has its limit. */
static size_t repeats_needed(const struct track_record *record, struct repeats *repeats,
                             enum aps_reason reason)
{
    if (aps_is_refusal(reason) || reason == APS_TIMEOUT)
        return 0;
    size_t needed = repeats_for(record, repeats->assertion);
    repeats->trusted = repeats->assertion->is_flaky ? 0 : repeats->assertion->mark;
    repeats->assertion->has_repeated |= repeats->kills > SECOND_LOOK;
    return needed;
}

/*
 * The assertion that failed by chance, if this run does not bear out the last. Among many
 * executions some may fail by chance each time, so the same one has to fail first.
 */
static struct assertion *contradicted(struct track_record *record, const struct repeats *repeats,
                                      const struct aps_failed_run *failure, enum aps_status status)
{
    if (repeats->kills == 0 || status != APS_KILLED || !failure)
        return status == APS_SURVIVED ? repeats->assertion : NULL;
    int order = aps_compare_sizes(failure->scenario, repeats->scenario);
    if (order == 0)
        order = aps_compare_sizes(failure->row, repeats->row);
    if (order == 0)
        return NULL;
    return order < 0 ? assertion_of(record, failure) : repeats->assertion;
}

bool settle_run(struct track_record *record, struct repeats *repeats, size_t least_repeats,
                const struct aps_failed_run *failure, struct aps_answer *answer)
{
    struct assertion *by_chance = contradicted(record, repeats, failure, answer->status);
    bool is_to_blame = by_chance && (!repeats->is_of_code || by_chance->failed_unmutated);
    if (is_to_blame)
        find_flaky(record, by_chance);
    if (is_to_blame || (by_chance && answer->status == APS_SURVIVED)) {
        answer->error = failure ? "the test failed, but in another place each time that it ran"
                                : "the test failed, and then passed with the same mutation";
        answer->status = APS_ERROR;
        answer->reason = APS_FLAKY;
    }
    repeats->trusted = 0;
    if (answer->status != APS_KILLED)
        return true;

    repeats->kills++;
    repeats->assertion = assertion_of(record, failure);
    repeats->scenario = failure ? failure->scenario : 0;
    repeats->row = failure ? failure->row : 0;
    return repeats->kills > repeats_needed(record, repeats, answer->reason) &&
           repeats->kills > least_repeats;
}

void track_record_release(struct track_record *record)
{
    aps_arena_release(&record->arena);
}
