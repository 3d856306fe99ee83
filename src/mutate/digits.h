/*
 * The value rules that change digits. They work on the written digits, so length and notation stay.
 * Each returns NULL if the trimmed value is not of its kind.
 */
#ifndef APS_MUTATE_DIGITS_H
#define APS_MUTATE_DIGITS_H

#include "base/random.h"
#include "ir/feature.h"

struct mutator {
    struct aps_arena *arena;
    struct aps_random random;
    enum aps_dialect dialect;
};

const char *mutate_integer(struct mutator *mutator, const char *value);
const char *mutate_float(struct mutator *mutator, const char *value);
const char *mutate_moment(struct mutator *mutator, const char *value);
const char *mutate_duration(struct mutator *mutator, const char *value);

/* Only in the `full` dialect: any other value with a digit. */
const char *mutate_digit(struct mutator *mutator, const char *value);

#endif
