/* The message of aps_assert_text(). */
#ifndef APS_RUNTIME_EXECUTE_DIFF_H
#define APS_RUNTIME_EXECUTE_DIFF_H

#include "base/text.h"

/* Shows a few lines around the first difference. The texts must differ. */
const char *aps_diff(struct aps_arena *arena, const char *actual, const char *expected);

#endif
