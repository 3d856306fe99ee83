#include "engine/trial.h"

#include <stdlib.h>

struct trial *trial_new(enum trial_kind kind, struct subject *subject)
{
    struct trial *trial = aps_allocated(malloc(sizeof *trial));
    *trial = (struct trial){.kind = kind, .subject = subject};
    return trial;
}

void trial_free(struct trial *trial)
{
    if (trial)
        aps_arena_release(&trial->arena);
    free(trial);
}

void trial_fail(struct trial *trial, enum aps_reason reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    trial->answer = (struct aps_answer){
        .status = APS_ERROR,
        .reason = reason,
        .output = "",
        .error = aps_vformat(&trial->arena, format, arguments),
    };
    va_end(arguments);
    trial->state = DONE;
}

void trial_rewind(struct trial *trial)
{
    trial->answered = false;
    trial->state = TO_RUN;
}
