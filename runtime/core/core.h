/* What the core offers to the port that runs it. */
#ifndef APS_RUNTIME_CORE_CORE_H
#define APS_RUNTIME_CORE_CORE_H

#include "runtime/core/port.h"

/* What belongs to one execution. A zeroed struct is a fresh one. */
struct aps_step {
    struct aps_cleanup *cleanups, *destructors; /* the newest first */
    struct aps_world *worlds;
};

/* All that the macros have registered, the newest first. */
const struct aps_entry_ *aps_entries(void);

bool aps_has_cleanups(const aps_step *step);

/* Runs the newest cleanup, or when none is left, destroys the newest world. Each runs only once. */
void aps_run_next_cleanup(aps_step *step);

#endif
