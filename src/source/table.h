/*
 * The driver's side of the table that runtime/source/mutants.h describes. Each worker has one, and
 * so do all the programs that it starts. The driver arms it before a job, and reads it afterwards.
 * The code under test can write all over it, so nothing that is read from it is trusted.
 */
#ifndef APS_SOURCE_TABLE_H
#define APS_SOURCE_TABLE_H

#include "runtime/source/mutants.h"
#include "source/code.h"

struct table {
    struct aps_mutant_table *shared;
    int id;
    const char *variable; /* NAME=value, for the worker's environment */
    unsigned recordings, switch_count;
};

struct tables {
    struct table *items; /* by worker number */
    size_t count;
};

/* On failure, errno says why. Close it either way. */
bool table_open(struct aps_arena *arena, struct table *table);
void table_close(struct table *table);

/* A job either records or has a mutant on, or neither. */
struct arming {
    bool records, keeps_operands;
    const struct code_mutant *mutant;
    uint64_t
        pass_limit; /* on the rounds of one loop; all the sites together get far more. 0: none */
};

struct reading {
    uint64_t passes;
    bool hit_limit;
    unsigned marks;    /* of the mutant that was on */
    bool has_resident; /* some process has run the code in two recorded jobs */
};

void table_arm(struct table *table, struct arming arming);
struct reading table_disarm(struct table *table);

/* A limit that only an endless loop exceeds, for a job that makes so many passes unmutated. */
uint64_t limit_for_passes(uint64_t unmutated);

/* Adds the units that have announced themselves in a recording. False if it is damaged. */
bool table_list_units(const struct table *table, struct aps_arena *arena, struct code *code);

/* Hands over what was recorded of each mutant that was reached, and clears that. */
typedef void sighting_taker(void *context, size_t mutant, const struct aps_mutant_sighting *);
void table_take_sightings(struct table *table, const struct code *code, sighting_taker *take,
                          void *context);

#endif
