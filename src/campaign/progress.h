/* How far a run has come, on stderr. */
#ifndef APS_CAMPAIGN_PROGRESS_H
#define APS_CAMPAIGN_PROGRESS_H

#include "os/clock.h"
#include "protocol/reason.h"

enum progress_style {
    PROGRESS_PLAIN,  /* a line now and then, for a log */
    PROGRESS_LIVE,   /* one line that a terminal redraws */
    PROGRESS_STATUS, /* the lines of --status-interval, for scripts */
    PROGRESS_SILENT,
};

struct progress {
    FILE *out;
    enum progress_style style;
    int64_t interval;

    size_t total, running;
    size_t counts[APS_STATUS_COUNT];
    size_t reused, reused_scenarios;

    int64_t run_started;
    int64_t counting_started; /* which is when the first mutant starts; 0 before that */
    int64_t due;
    bool has_begun, on_screen;
};

/* `status_interval` is as in struct settings. */
void progress_init(struct progress *progress, FILE *out, bool is_terminal, int64_t status_interval,
                   int64_t now);

/* Once the total is known, and at the end of the run. These write the first and last status. */
void progress_begin(struct progress *progress, size_t total, int64_t now);
void progress_end(struct progress *progress, int64_t now);

/* For good, once it has ended. */
void progress_silence(struct progress *progress);

/* The baselines are over, and may have lowered the total. This begins, if nothing has. */
void progress_count_from(struct progress *progress, size_t total, int64_t now);

/* Writes the line if it is due, and returns when the next one is. */
int64_t progress_show(struct progress *progress, int64_t now);

/* Takes the live line off the screen, before anything else is printed. */
void progress_clear(struct progress *progress);

#endif
