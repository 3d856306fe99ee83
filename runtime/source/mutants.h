/*
 * The instrumented program's side of source mutation. source-mutator-cc pastes this file above the
 * user's code, so it includes no header, links with nothing, and is both C89 and C++.
 *
 * The driver names a table of shared memory in the environment. Through it, the driver switches a
 * mutant on, or has every site record what it sees. Without a table the code behaves as written.
 */
#ifndef APS_RUNTIME_SOURCE_MUTANTS_H
#define APS_RUNTIME_SOURCE_MUTANTS_H

#define APS_MUTANT_VARIABLE "APS_MUTANTS"

enum {
    APS_MUTANT_FORMAT = 0x61707302, /* changes with the table's layout, or the catalogue's */
    APS_MUTANT_TABLE_SIZE = 256 << 20,
    APS_MUTANT_SWITCHES = 16,

    APS_MUTANT_REACHED = 1,
    APS_MUTANT_MAY_DIFFER = 2, /* so only a run can tell what it does */
    APS_MUTANT_DIFFERS = 4,

    /* How two operands compare. A relation is the set of zones in which it holds. */
    APS_MUTANT_FAR_BELOW = 1,
    APS_MUTANT_JUST_BELOW = 2,
    APS_MUTANT_EQUAL = 4,
    APS_MUTANT_JUST_ABOVE = 8,
    APS_MUTANT_FAR_ABOVE = 16,
    APS_MUTANT_UNORDERED = 32
};

__extension__ typedef unsigned long long aps_mutant_word;
__extension__ typedef long long aps_mutant_signed;

/* A unit is one compiled file. Its mutants are numbered from 0. */
struct aps_mutant_switch {
    aps_mutant_word unit;
    unsigned mutant, marks;
};

/* What the recording saw of one mutant. */
struct aps_mutant_sighting {
    double left, right; /* of a comparison: the operands that came closest */
    unsigned char marks, has_operands;
    unsigned char passes; /* it stops at 255 */
    unsigned char unused[5];
};

/* It is followed by a sighting for each mutant, and then by the catalogue. */
struct aps_mutant_record {
    aps_mutant_word unit;
    unsigned older, mutants, catalogue_size, has_sightings;
};

/* Records follow it. They are named by their offsets, and 0 is none. */
struct aps_mutant_table {
    aps_mutant_word passes, pass_limit;
    aps_mutant_word round_limit; /* for one loop, from its entry */
    unsigned format, keeps_operands;
    unsigned recording;    /* the number of the job that is recorded, or 0 */
    unsigned has_resident; /* one process has run the code in two such jobs */
    unsigned ending;       /* APS_MUTANT_FORMAT once the limit has ended a process */
    unsigned used, newest;
    unsigned switch_count;
    struct aps_mutant_switch switches[APS_MUTANT_SWITCHES];
};

/* The launcher defines this, APS_MUTANT_COUNT, APS_MUTANT_SITES and APS_MUTANT_CATALOGUE. */
#ifdef APS_MUTANT_UNIT

#define APS_MUTANT_QUOTED(text) #text
#define APS_MUTANT_SYMBOL(prefix, name) __asm__(APS_MUTANT_QUOTED(prefix) name)
#define APS_MUTANT_FROM_LIBC(name) APS_MUTANT_SYMBOL(__USER_LABEL_PREFIX__, name)
#ifdef __clang__
#define APS_MUTANT_CALLED static __attribute__((__noinline__, __unused__))
#else /* an endless loop spends its time in these, so they are fast even under -O0 */
#define APS_MUTANT_CALLED static __attribute__((__noinline__, __unused__, __optimize__("O1")))
#endif
#define APS_MUTANT_INLINED static __inline__ __attribute__((__always_inline__, __unused__))
#define APS_MUTANT_LOAD(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define APS_MUTANT_STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)

extern char *aps_mutant_getenv(const char *) APS_MUTANT_FROM_LIBC("getenv");
extern void *aps_mutant_shmat(int, const void *, int) APS_MUTANT_FROM_LIBC("shmat");
extern int aps_mutant_getpid(void) APS_MUTANT_FROM_LIBC("getpid");
extern void aps_mutant_exit(int) APS_MUTANT_FROM_LIBC("_Exit");
#ifdef __ELF__
extern char aps_mutant_has_one_thread APS_MUTANT_FROM_LIBC("__libc_single_threaded")
    __attribute__((__weak__, __visibility__("default")));
#define APS_MUTANT_HAS_THREADS (&aps_mutant_has_one_thread && !aps_mutant_has_one_thread)
#else
#define APS_MUTANT_HAS_THREADS 0
#endif

/* All the units of a program or a library share these. */
__attribute__((__weak__, __visibility__("hidden"))) struct aps_mutant_table *aps_mutant_shared;
__attribute__((__weak__, __visibility__("hidden"))) int aps_mutant_has_looked;

APS_MUTANT_CALLED struct aps_mutant_table *aps_mutant_attach(void)
{
    const char *digits;
    struct aps_mutant_table *table;
    int id = 0;
    if (aps_mutant_has_looked)
        return aps_mutant_shared;
    aps_mutant_has_looked = 1;
    digits = aps_mutant_getenv(APS_MUTANT_VARIABLE);
    if (!digits || !*digits)
        return 0;
    while (*digits)
        id = id * 10 + (*digits++ - '0');
    table = (struct aps_mutant_table *)aps_mutant_shmat(id, 0, 0);
    if (table != (void *)-1 && table->format == APS_MUTANT_FORMAT)
        aps_mutant_shared = table;
    return aps_mutant_shared;
}

/* Processes that race may each add a record of this unit, and the driver reads them all. */
APS_MUTANT_CALLED unsigned aps_mutant_enter_unit(struct aps_mutant_table *table)
{
    static const char catalogue[] = APS_MUTANT_CATALOGUE;
    struct aps_mutant_record *record;
    unsigned head = sizeof *record + APS_MUTANT_COUNT * sizeof(struct aps_mutant_sighting);
    unsigned size = (head + sizeof catalogue + 7) / 8 * 8, at;
    for (at = __atomic_load_n(&table->newest, __ATOMIC_ACQUIRE); at; at = record->older) {
        record = (struct aps_mutant_record *)((char *)table + at);
        if (record->unit == APS_MUTANT_UNIT)
            return at;
    }
    at = __atomic_fetch_add(&table->used, size, __ATOMIC_RELAXED);
    if (at > APS_MUTANT_TABLE_SIZE - size)
        return 0;
    record = (struct aps_mutant_record *)((char *)table + at);
    record->unit = APS_MUTANT_UNIT;
    record->mutants = APS_MUTANT_COUNT;
    record->catalogue_size = sizeof catalogue - 1;
    __builtin_memcpy((char *)record + head, catalogue, sizeof catalogue);
    while (!__atomic_compare_exchange_n(&table->newest, &record->older, at, 0, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return at;
}

/* A server, unlike a forked execution, carries what a mutant did to it into the next job. */
APS_MUTANT_CALLED void aps_mutant_note_job(struct aps_mutant_table *table)
{
    static unsigned job;
    static int process;
    if (APS_MUTANT_LOAD(job) == table->recording)
        return;
    if (__atomic_exchange_n(&job, table->recording, __ATOMIC_RELAXED) != table->recording &&
        __atomic_exchange_n(&process, aps_mutant_getpid(), __ATOMIC_RELAXED) == aps_mutant_getpid())
        APS_MUTANT_STORE(table->has_resident, 1);
}

APS_MUTANT_CALLED struct aps_mutant_sighting *aps_mutant_sighting_of(unsigned mutant)
{
    static struct aps_mutant_sighting lost;
    static unsigned own_record;
    unsigned at = APS_MUTANT_LOAD(own_record);
    struct aps_mutant_record *record;
    if (!at)
        APS_MUTANT_STORE(own_record, at = aps_mutant_enter_unit(aps_mutant_shared));
    if (!at)
        return &lost;
    record = (struct aps_mutant_record *)((char *)aps_mutant_shared + at);
    APS_MUTANT_STORE(record->has_sightings, 1);
    aps_mutant_note_job(aps_mutant_shared);
    return (struct aps_mutant_sighting *)(record + 1) + mutant;
}

/* So that the driver also learns of code that never runs. */
static __attribute__((__constructor__)) void aps_mutant_announce(void)
{
    if (aps_mutant_attach() && aps_mutant_shared->recording)
        aps_mutant_enter_unit(aps_mutant_shared);
}

/* A thread that waits for another by spinning makes any number of passes, so threads get more. */
APS_MUTANT_CALLED void aps_mutant_end_loop(aps_mutant_word count, aps_mutant_word limit)
{
    if (APS_MUTANT_HAS_THREADS && count / 400 < limit)
        return;
    APS_MUTANT_STORE(aps_mutant_shared->ending, APS_MUTANT_FORMAT);
    aps_mutant_exit(124);
}

/* Counts a pass through a site, and tells whether one of its mutants is on or all are recorded. */
APS_MUTANT_INLINED int aps_mutant_pass(unsigned first, unsigned count)
{
    struct aps_mutant_table *table = aps_mutant_shared;
    aps_mutant_word passes;
    unsigned i;
    if (!table && (aps_mutant_has_looked || !(table = aps_mutant_attach())))
        return 0;
    passes = APS_MUTANT_LOAD(table->passes) + 1;
    APS_MUTANT_STORE(table->passes, passes);
    if (passes > table->pass_limit)
        aps_mutant_end_loop(passes, table->pass_limit);
    for (i = 0; i < table->switch_count; i++)
        if (table->switches[i].mutant - first < count && table->switches[i].unit == APS_MUTANT_UNIT)
            return 1;
    return table->recording != 0;
}

/* Notes what a mutant does here, and tells whether it is on. */
APS_MUTANT_CALLED int aps_mutant_mark(unsigned mutant, int differs, int may_differ)
{
    struct aps_mutant_table *table = aps_mutant_shared;
    unsigned i, marks = APS_MUTANT_REACHED;
    if (differs || may_differ)
        marks |= differs ? APS_MUTANT_MAY_DIFFER | APS_MUTANT_DIFFERS : APS_MUTANT_MAY_DIFFER;
    if (table->recording) {
        struct aps_mutant_sighting *sighting = aps_mutant_sighting_of(mutant);
        unsigned char passes = APS_MUTANT_LOAD(sighting->passes);
        APS_MUTANT_STORE(sighting->passes, passes + (passes < 255));
        if (marks & ~APS_MUTANT_LOAD(sighting->marks))
            __atomic_fetch_or(&sighting->marks, marks, __ATOMIC_RELAXED);
    }
    for (i = 0; i < table->switch_count; i++) {
        struct aps_mutant_switch *on = &table->switches[i];
        if (on->mutant != mutant || on->unit != APS_MUTANT_UNIT)
            continue;
        if (marks & ~APS_MUTANT_LOAD(on->marks))
            __atomic_fetch_or(&on->marks, marks, __ATOMIC_RELAXED);
        return 1;
    }
    return 0;
}

/* The sites call what follows. The files of src/source/operators show how. */

static aps_mutant_word aps_mutant_rounds[APS_MUTANT_SITES + 1];

APS_MUTANT_CALLED int aps_mutant_enter_loop(unsigned site)
{
    APS_MUTANT_STORE(aps_mutant_rounds[site], 0);
    return 0;
}

APS_MUTANT_CALLED int aps_mutant_go_round(unsigned site)
{
    aps_mutant_word rounds = APS_MUTANT_LOAD(aps_mutant_rounds[site]) + 1;
    APS_MUTANT_STORE(aps_mutant_rounds[site], rounds);
    aps_mutant_pass(0, 0);
    if (aps_mutant_shared && rounds > aps_mutant_shared->round_limit)
        aps_mutant_end_loop(rounds, aps_mutant_shared->round_limit);
    return 0;
}

APS_MUTANT_CALLED int aps_mutant_choose(unsigned mutant, int differs, int may_differ)
{
    return aps_mutant_pass(mutant, 1) && aps_mutant_mark(mutant, differs, may_differ);
}

APS_MUTANT_CALLED int aps_mutant_not(unsigned mutant, int operand)
{
    return aps_mutant_pass(mutant, 1) && aps_mutant_mark(mutant, 1, 0) ? operand : !operand;
}

/* What to add to a constant, which has a mutant above it, or below it, or both. */
APS_MUTANT_CALLED int aps_mutant_step(unsigned first, unsigned up, unsigned down)
{
    if (!aps_mutant_pass(first, up + down))
        return 0;
    return (up && aps_mutant_mark(first, 1, 0)) - (down && aps_mutant_mark(first + up, 1, 0));
}

APS_MUTANT_CALLED int aps_mutant_is_forced(unsigned first, unsigned count)
{
    return aps_mutant_pass(first, count) && !aps_mutant_shared->recording;
}

/* Its mutants make it false, and true. `holds` is -1 if one is on, as it is then not evaluated. */
APS_MUTANT_CALLED int aps_mutant_condition(unsigned first, unsigned count, int has_effects,
                                           int holds)
{
    unsigned i;
    if (holds < 0 || (aps_mutant_shared && aps_mutant_shared->recording))
        for (i = 0; i < count; i++)
            if (aps_mutant_mark(first + i, holds == !i, has_effects))
                return (int)i;
    return holds > 0;
}

/* Tells whether the right operand of && or || is needed. */
APS_MUTANT_CALLED int aps_mutant_left(unsigned mutant, int is_and, int left)
{
    if (!aps_mutant_pass(mutant, 1))
        return left == is_and;
    return (left == is_and) != aps_mutant_mark(mutant, 0, left != is_and);
}

/* The other operator would have stopped at the left operand. */
APS_MUTANT_CALLED int aps_mutant_right(unsigned mutant, int is_and, int has_effects, int right)
{
    if (aps_mutant_pass(mutant, 1))
        aps_mutant_mark(mutant, right != (is_and != aps_mutant_mark(mutant, 0, 0)), has_effects);
    return right;
}

/* `relations` holds the original, and then one for each mutant. */
APS_MUTANT_CALLED int aps_mutant_relate(unsigned first, unsigned count, const char *relations,
                                        int zone)
{
    unsigned i;
    for (i = 0; i < count; i++)
        if (aps_mutant_mark(first + i, (relations[0] ^ relations[i + 1]) & zone, 0))
            return (relations[i + 1] & zone) != 0;
    return (relations[0] & zone) != 0;
}

APS_MUTANT_CALLED void aps_mutant_keep_operands(unsigned mutant, double left, double right)
{
    struct aps_mutant_sighting *kept = aps_mutant_sighting_of(mutant);
    if (kept->has_operands &&
        !(__builtin_fabs(left - right) < __builtin_fabs(kept->left - kept->right)))
        return;
    kept->left = left;
    kept->right = right;
    kept->has_operands = 1;
}

APS_MUTANT_CALLED int aps_mutant_compare(unsigned first, unsigned count, const char *relations,
                                         int is_signed, aps_mutant_word left, aps_mutant_word right)
{
    aps_mutant_word sign = (aps_mutant_word)is_signed << 63;
    int zone = APS_MUTANT_EQUAL;
    if ((left ^ sign) < (right ^ sign))
        zone = right - left == 1 ? APS_MUTANT_JUST_BELOW : APS_MUTANT_FAR_BELOW;
    else if (left != right)
        zone = left - right == 1 ? APS_MUTANT_JUST_ABOVE : APS_MUTANT_FAR_ABOVE;
    if (!aps_mutant_pass(first, count))
        return (relations[0] & zone) != 0;
    if (aps_mutant_shared->keeps_operands && is_signed)
        aps_mutant_keep_operands(first, (aps_mutant_signed)left, (aps_mutant_signed)right);
    else if (aps_mutant_shared->keeps_operands)
        aps_mutant_keep_operands(first, left, right);
    return aps_mutant_relate(first, count, relations, zone);
}

APS_MUTANT_CALLED int aps_mutant_compare_reals(unsigned first, unsigned count,
                                               const char *relations, long double left,
                                               long double right)
{
    int zone = left == right ? APS_MUTANT_EQUAL : APS_MUTANT_UNORDERED;
    if (__builtin_isless(left, right))
        zone = APS_MUTANT_FAR_BELOW;
    if (__builtin_isgreater(left, right))
        zone = APS_MUTANT_FAR_ABOVE;
    if (!aps_mutant_pass(first, count))
        return (relations[0] & zone) != 0;
    if (aps_mutant_shared->keeps_operands && zone != APS_MUTANT_UNORDERED)
        aps_mutant_keep_operands(first, left, right);
    return aps_mutant_relate(first, count, relations, zone);
}

#endif
#endif
