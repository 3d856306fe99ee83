/* The system under test of the planted checks. It answers whatever a Given step told it to. */
#ifndef PLANTED_SYSTEM_H
#define PLANTED_SYSTEM_H

#include <acceptance.h>
#include <cjson/cJSON.h>

enum { LONGEST_ANSWER = 256, MOST_PEOPLE = 8 };

struct person {
    char name[LONGEST_ANSWER];
    int64_t age;
};

struct system {
    char answer[LONGEST_ANSWER];
    struct person people[MOST_PEOPLE];
    size_t people_count;
    bool has_cache, is_warm;
};

struct system *the_system(aps_step *step);

/* The answer as text, as an integer, and as a decimal number. */
const char *answer(aps_step *step);
int64_t integer_answer(aps_step *step);
double decimal_answer(aps_step *step);

/* The step's first argument. */
const char *expected(aps_step *step);

/* Reads up to `room` decimal numbers that stand between any other characters. */
size_t read_fields(const char *text, long *fields, size_t room);

/* From "$1,299.50". */
int64_t cents_of(const char *price);

/* Fails unless the text starts with JSON. The result lives until the cleanups. */
const cJSON *json_of(aps_step *step, const char *text);

/* -1 for a name that no error has. */
int error_named(const char *name);

/* Whether the person is the one in the table's current row. */
bool is_this_row(aps_step *step, const struct person *person);

#endif
