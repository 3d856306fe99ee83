/* Tells a typing mistake from a different text. */
#ifndef APS_BASE_SPELLING_H
#define APS_BASE_SPELLING_H

#include "base/text.h"

/* The bytes to insert, delete or replace, ignoring ASCII case; above a small `most`, one more. */
size_t aps_edit_distance(struct aps_span left, struct aps_span right, size_t most);

#endif
