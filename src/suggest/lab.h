/* Runs rows that are in no feature, with or without a mutant, on the workers of a campaign. */
#ifndef APS_SUGGEST_LAB_H
#define APS_SUGGEST_LAB_H

#include "campaign/campaign.h"
#include "source/table.h"
#include "suggest/rows.h"

struct lab {
    struct campaign *campaign;
    const struct code *code;
    struct table *tables; /* one for each worker; NULL if the code is not instrumented */
};

enum test_ending {
    ENDED_IN_DOUBT, /* it was not run, or was skipped, confined or cut short */
    ENDED_IN_PASS,
    ENDED_IN_THEN,    /* an assertion of a Then step failed */
    ENDED_IN_REFUSAL, /* a handler took no such value, or another step failed */
    ENDED_IN_CRASH,
    ENDED_IN_LOOP,
};

struct sighting {
    size_t mutant;
    struct aps_mutant_sighting seen;
};

struct test {
    struct row *row;
    const struct code_mutant *mutant; /* NULL: it records what the code does */

    enum test_ending ending;
    size_t step; /* that failed */
    const char *message, *output;
    struct aps_operands operands;
    uint64_t passes;
    APS_LIST(struct sighting) sightings;
};

struct tests {
    struct test *items;
    size_t count;
};

/* Fills in the rest of each test, whichever worker is quickest. False if the run was cut short. */
bool run_tests(struct lab *lab, struct aps_arena *arena, struct tests tests);

/* Whether a suite with this row would fail. */
bool test_failed(const struct test *test);

#endif
