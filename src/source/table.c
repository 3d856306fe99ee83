#include "source/table.h"

#include <sys/shm.h>

/* A mutant may be slower and still right, and must then survive. A pass takes a few nanoseconds. */
enum { LEAST_ROUNDS = 300000, MOST_SLOWDOWN = 50, PASSES_BEYOND_ROUNDS = 200000000 };

bool table_open(struct aps_arena *arena, struct table *table)
{
    *table = (struct table){.id = shmget(IPC_PRIVATE, APS_MUTANT_TABLE_SIZE, IPC_CREAT | 0600)};
    void *memory = table->id < 0 ? NULL : shmat(table->id, NULL, 0);
    if (!memory || (intptr_t)memory == -1)
        return false;
#ifdef __linux__
    shmctl(table->id, IPC_RMID, NULL); /* it can still be attached, and goes with its last user */
#endif
    table->shared = memory;
    table->shared->used = sizeof *table->shared;
    table->variable = aps_format(arena, APS_MUTANT_VARIABLE "=%d", table->id);
    table_disarm(table);
    return true;
}

void table_close(struct table *table)
{
    if (table->id >= 0)
        shmctl(table->id, IPC_RMID, NULL);
    if (table->shared)
        shmdt(table->shared);
}

void table_arm(struct table *table, struct arming arming)
{
    struct aps_mutant_table *shared = table->shared;
    shared->format = APS_MUTANT_FORMAT;
    shared->passes = 0;
    shared->round_limit = arming.pass_limit ? arming.pass_limit : UINT64_MAX;
    shared->pass_limit = arming.pass_limit ? arming.pass_limit + PASSES_BEYOND_ROUNDS : UINT64_MAX;
    shared->ending = 0;
    shared->recording = arming.records ? ++table->recordings : 0;
    shared->keeps_operands = arming.keeps_operands;

    unsigned count = 0;
    for (const struct code_place *place = arming.mutant ? arming.mutant->places : NULL;
         place && count < APS_MUTANT_SWITCHES; place = place->next)
        shared->switches[count++] = (struct aps_mutant_switch){place->unit, place->number, 0};
    shared->switch_count = table->switch_count = count;
}

struct reading table_disarm(struct table *table)
{
    const struct aps_mutant_table *shared = table->shared;
    struct reading reading = {
        .passes = shared->passes,
        .hit_limit = shared->ending == APS_MUTANT_FORMAT,
        .has_resident = shared->has_resident,
    };
    for (unsigned i = 0; i < table->switch_count; i++)
        reading.marks |= shared->switches[i].marks;
    table_arm(table, (struct arming){0});
    return reading;
}

uint64_t limit_for_passes(uint64_t unmutated)
{
    return LEAST_ROUNDS + MOST_SLOWDOWN * unmutated;
}

struct records {
    const struct table *table;
    unsigned next;
    uint64_t bytes_seen; /* more than the table holds means that the list runs in a circle */
};

/* NULL at the end, and `next` is then 0 unless the list is damaged. */
static struct aps_mutant_record *next_record(struct records *records)
{
    struct aps_mutant_record *record;
    uint64_t at = records->next;
    if (at == 0 || at % sizeof(aps_mutant_word) || at + sizeof *record > APS_MUTANT_TABLE_SIZE)
        return NULL;
    record = (struct aps_mutant_record *)((char *)records->table->shared + at);
    uint64_t size = sizeof *record +
                    (uint64_t)record->mutants * sizeof(struct aps_mutant_sighting) +
                    record->catalogue_size;
    records->bytes_seen += size;
    if (at + size > APS_MUTANT_TABLE_SIZE || records->bytes_seen > APS_MUTANT_TABLE_SIZE)
        return NULL;
    records->next = record->older;
    return record;
}

static struct aps_mutant_sighting *sightings_of(struct aps_mutant_record *record)
{
    return (struct aps_mutant_sighting *)(record + 1);
}

bool table_list_units(const struct table *table, struct aps_arena *arena, struct code *code)
{
    struct records records = {table, table->shared->newest, 0};
    for (struct aps_mutant_record *record; (record = next_record(&records));) {
        const char *catalogue = (const char *)(sightings_of(record) + record->mutants);
        if (!code_add_unit(arena, code, record->unit,
                           (struct aps_span){catalogue, record->catalogue_size}))
            return false;
    }
    return records.next == 0 && table->shared->used <= APS_MUTANT_TABLE_SIZE;
}

void table_take_sightings(struct table *table, const struct code *code, sighting_taker *take,
                          void *context)
{
    struct records records = {table, table->shared->newest, 0};
    for (struct aps_mutant_record *record; (record = next_record(&records));) {
        const struct code_unit *unit =
            record->has_sightings ? code_find_unit(code, record->unit) : NULL;
        if (!unit || unit->catalogue.mutants.count != record->mutants)
            continue;
        record->has_sightings = 0;
        struct aps_mutant_sighting *sightings = sightings_of(record);
        for (size_t i = 0; i < unit->catalogue.mutants.count; i++) {
            if (!sightings[i].marks)
                continue;
            take(context, unit->mutants[i], &sightings[i]);
            sightings[i] = (struct aps_mutant_sighting){0};
        }
    }
}
