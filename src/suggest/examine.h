/* What the search knows, and the runs by which it finds out more about a row. */
#ifndef APS_SUGGEST_EXAMINE_H
#define APS_SUGGEST_EXAMINE_H

#include "base/map.h"
#include "base/random.h"
#include "suggest/lab.h"

enum { NOVELTY_FLAGS = 1 << 20 };

struct survivor {
    const struct code_mutant *mutant;
    const struct mutation *mutation;
    bool was_run; /* on a row that passes without it */
    size_t killers;
};

/* A row on which the unmutated code goes wrong. */
struct bug {
    struct row *row;
    const char *message;
    const char *place; /* equal for rows that show the same bug */
};

struct search {
    struct aps_arena *arena;
    struct lab lab;
    struct aps_random random;
    bool is_blind; /* it varies only written rows, and knows nothing of the code */

    struct outlines outlines;
    APS_LIST(struct survivor) survivors; /* a row's `differing` and `kills` are indexes of these */
    size_t *survivor_of;                 /* for each mutant: its index plus 1, or 0 */
    unsigned char *marks;                /* for each mutant: of all the rows that were tried */
    struct aps_strings literals;

    struct rows models; /* to be varied */
    struct rows killers;
    APS_LIST(struct bug) bugs;
    size_t tried, caught;
    enum progress_style style;
    int64_t shown; /* when the progress last was */

    struct aps_map keys;    /* of the rows that were tried */
    unsigned char *novelty; /* a flag for each hash of something that a row has done */
};

/* Gives the row, and the search, what a run with no mutant has recorded. */
void take_record(struct search *search, struct aps_arena *arena, const struct test *test);

/* Marks the columns of a written row whose values can be learnt. */
void find_expectations(struct search *search, struct aps_arena *arena, const struct row *written);

/* A mutant that has come through many rows may be equivalent, and must not take all the time. */
bool is_worth_running(const struct search *search, const struct row *row, size_t survivor);

/* Returns those that pass once their expected values have been learnt, in order. */
struct rows learn_rows(struct search *search, struct aps_arena *arena, struct rows rows);

/* Whether a change to its expected values makes the row fail, and none passes by accident. */
bool is_checked(struct search *search, struct aps_arena *arena, const struct row *row);

/* Those of the survivors that make the row fail. */
struct indexes killed_by(struct search *search, struct aps_arena *arena, struct row *row,
                         struct indexes survivors);

/* A copy that lasts as long as the search. */
struct row *keep_row(struct search *search, const struct row *row);

/* Of the rows that show one bug, the plainest stays. */
void note_bug(struct search *search, struct bug bug);

#endif
