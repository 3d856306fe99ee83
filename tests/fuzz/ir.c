/* The IR reader, and the worker protocol's. */
#include "fuzz.h"
#include "protocol/protocol.h"
#include "runtime/match/expand.h"

static void expand_every_step(struct aps_arena *arena, const struct aps_feature *feature)
{
    for (struct aps_execution execution = {.feature = feature}; aps_next_execution(&execution);) {
        const struct aps_feature_step *step;
        aps_execution_matches(&execution, "@a or not @b");
        for (size_t i = 0; (step = aps_execution_step(&execution, i)); i++)
            require(aps_expand(arena, &execution, &step->text).text);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct aps_arena arena = {0};
    const char *text = as_text(&arena, data, size);
    const struct aps_feature *feature =
        text ? aps_ir_read(&arena, text, &(struct aps_diagnostics){.keeper = &arena}) : NULL;
    if (feature) {
        require_round_trip(&arena, feature);
        expand_every_step(&arena, feature);
    }
    aps_job_read(&arena, (struct aps_span){(const char *)data, size}, &(struct aps_job){0});
    aps_answer_read(&arena, (struct aps_span){(const char *)data, size}, &(struct aps_answer){0});
    aps_arena_release(&arena);
    return 0;
}
