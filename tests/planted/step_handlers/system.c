#include "system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct system *the_system(aps_step *step)
{
    return APS_WORLD(step, struct system);
}

const char *answer(aps_step *step)
{
    return the_system(step)->answer;
}

int64_t integer_answer(aps_step *step)
{
    return strtoll(answer(step), NULL, 0);
}

double decimal_answer(aps_step *step)
{
    return strtod(answer(step), NULL);
}

const char *expected(aps_step *step)
{
    return aps_str(step, "$1");
}

size_t read_fields(const char *text, long *fields, size_t room)
{
    size_t count = 0;
    for (char *end; count < room && (text = strpbrk(text, "0123456789")); text = end)
        fields[count++] = strtol(text, &end, 10);
    return count;
}

int64_t cents_of(const char *price)
{
    int64_t cents = 0;
    for (const char *at = price; *at; at++)
        if (*at >= '0' && *at <= '9')
            cents = cents * 10 + *at - '0';
    return price[0] == '-' ? -cents : cents;
}

static void delete_json(void *json)
{
    cJSON_Delete(json);
}

const cJSON *json_of(aps_step *step, const char *text)
{
    cJSON *json = cJSON_Parse(text);
    ck_assert_ptr_nonnull(json);
    aps_defer(step, delete_json, json);
    return json;
}

int error_named(const char *name)
{
    static const char *const names[] = {"syntax", "overflow", "truncated"};
    for (int i = 0; i < (int)(sizeof names / sizeof *names); i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return -1;
}

bool is_this_row(aps_step *step, const struct person *person)
{
    const char *name = aps_str(step, "name");
    return aps_i64(step, "age") == person->age && strcmp(name, person->name) == 0;
}

APS_STEP_EXPR("the answer {string}")
{
    snprintf(the_system(step)->answer, LONGEST_ANSWER, "%s", aps_str(step, "$1"));
}

APS_STEP("the output:")
{
    snprintf(the_system(step)->answer, LONGEST_ANSWER, "%s", aps_doc_string(step));
}

APS_STEP("the people:")
{
    struct system *system = the_system(step);
    while (system->people_count < MOST_PEOPLE && aps_next_row(step)) {
        struct person *person = &system->people[system->people_count++];
        snprintf(person->name, sizeof person->name, "%s", aps_str(step, "name"));
        person->age = aps_i64(step, "age");
    }
}

APS_STEP("a cache")
{
    the_system(step)->has_cache = true;
}

APS_STEP("it is warmed")
{
    the_system(step)->is_warm = the_system(step)->has_cache;
}
