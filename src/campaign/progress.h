/* How far a run has come: a live line on a terminal, and elsewhere a plain line now and then. */
#ifndef APS_CAMPAIGN_PROGRESS_H
#define APS_CAMPAIGN_PROGRESS_H

#include "base/clock.h"
#include "ir/verdict.h"

struct progress {
    FILE *out;
    bool live;
    size_t total;
    size_t counts[APS_STATUS_COUNT];
    int64_t started; /* counting, which is when the first mutant starts */
    int64_t due;
    bool on_screen;
};

void progress_init(struct progress *progress, FILE *out, bool live, int64_t now);
void progress_count_from(struct progress *progress, size_t total, int64_t now);

/* Writes the line if it is due, and returns when the next one is. */
int64_t progress_show(struct progress *progress, int64_t now);

/* Takes the live line off the screen, before anything else is printed. */
void progress_clear(struct progress *progress);

#endif
