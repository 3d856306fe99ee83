/* The value rules, for value.c. Each returns NULL if the trimmed value is not of its kind. */
#ifndef APS_MUTATE_RULES_H
#define APS_MUTATE_RULES_H

#include "base/random.h"
#include "ir/feature.h"

struct mutator {
    struct aps_arena *arena;
    struct aps_random random;
    enum aps_dialect dialect;
};

/* Fits every value, and takes it untrimmed. */
const char *apply_first_rule(struct mutator *mutator, const char *value);

const char *mutate_integer(struct mutator *mutator, const char *value);
const char *mutate_float(struct mutator *mutator, const char *value);
const char *mutate_moment(struct mutator *mutator, const char *value);
const char *mutate_duration(struct mutator *mutator, const char *value);

/* Only in the `full` dialect. */
const char *mutate_quoted(struct mutator *mutator, const char *value);
const char *mutate_list_in_place(struct mutator *mutator, const char *value);
const char *mutate_truth(struct mutator *mutator, const char *value);
const char *mutate_digit(struct mutator *mutator, const char *value);

/* Fits every value, and takes it untrimmed. */
const char *mutate_string(struct mutator *mutator, const char *value);

/* From -9 to 9, and never 0. */
int mutator_delta(struct mutator *mutator);

/* Adds to the digits in place, and returns what carries out of the first: -1, 0 or more. */
int add_to_digits(char *digits, size_t count, int delta);

/* What the rules for moments and durations take. */
bool is_moment(const char *value);
bool is_duration(struct aps_arena *arena, const char *value);

/* `month` is from 1 to 12. */
int days_in_month(int year, int month);

#endif
