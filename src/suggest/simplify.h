/* How far a row is from its parent, and the steps that lead back. */
#ifndef APS_SUGGEST_SIMPLIFY_H
#define APS_SUGGEST_SIMPLIFY_H

#include "suggest/rows.h"

/* 0 for the parent's inputs. It grows with each edit, and faster for odd characters. */
size_t strangeness(const struct row *row);

/* Rows that are one step less strange, the plainest first. */
struct rows simpler_rows(struct aps_arena *arena, const struct row *row);

#endif
