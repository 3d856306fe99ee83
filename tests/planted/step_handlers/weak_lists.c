/* Checks of lists and tables, each with a fault on purpose. */
#include <string.h>

#include "system.h"

enum { MOST_ITEMS = 8 };

static size_t count_items(const char *list)
{
    size_t count = 1;
    for (; (list = strchr(list, ',')); list++)
        count++;
    return count;
}

static bool holds_item(const char *list, const char *item)
{
    for (; *list; list += strspn(list, ", ")) {
        size_t length = strcspn(list, ",");
        if (length == strlen(item) && strncmp(list, item, length) == 0)
            return true;
        list += length;
    }
    return false;
}

static size_t find_each_item(aps_step *step)
{
    const char *const *items;
    size_t count = aps_list(step, "$1", &items);
    for (size_t i = 0; i < count; i++)
        ck_assert(holds_item(answer(step), items[i]));
    return count;
}

static long sum_of(const char *list)
{
    long items[MOST_ITEMS], sum = 0;
    for (size_t i = read_fields(list, items, MOST_ITEMS); i > 0; i--)
        sum += items[i - 1];
    return sum;
}

static void find_each_row(aps_step *step)
{
    const struct system *system = the_system(step);
    while (aps_next_row(step)) {
        size_t i = 0;
        while (i < system->people_count && !is_this_row(step, &system->people[i]))
            i++;
        ck_assert_uint_lt(i, system->people_count);
    }
}

APS_STEP_EXPR("the check for order ignored takes {string}")
{
    size_t count = find_each_item(step);
    ck_assert_uint_eq(count, count_items(answer(step)));
}

APS_STEP_EXPR("the check for subset of items takes {string}")
{
    find_each_item(step);
}

APS_STEP_EXPR("the check for count of items takes {string}")
{
    ck_assert_uint_eq(count_items(answer(step)), aps_list(step, "$1", NULL));
}

APS_STEP_EXPR("the check for sum of items takes {string}")
{
    ck_assert_int_eq(sum_of(answer(step)), sum_of(expected(step)));
}

APS_STEP_EXPR("the check for items at most takes {string}")
{
    long actual[MOST_ITEMS], wanted[MOST_ITEMS];
    size_t count = read_fields(answer(step), actual, MOST_ITEMS);
    ck_assert_uint_eq(read_fields(expected(step), wanted, MOST_ITEMS), count);
    for (size_t i = 0; i < count; i++)
        ck_assert_int_le(actual[i], wanted[i]);
}

APS_STEP_EXPR("the check for subset of rows takes:")
{
    find_each_row(step);
}

APS_STEP_EXPR("the check for leading rows takes:")
{
    const struct system *system = the_system(step);
    for (size_t i = 0; aps_next_row(step); i++)
        ck_assert(i < system->people_count && is_this_row(step, &system->people[i]));
}

APS_STEP_EXPR("the check for rows in any order takes:")
{
    ck_assert_uint_eq(the_system(step)->people_count, aps_table_rows(step) - 1);
    find_each_row(step);
}

APS_STEP_EXPR("the check for one column takes:")
{
    const struct system *system = the_system(step);
    ck_assert_uint_eq(system->people_count, aps_table_rows(step) - 1);
    for (size_t i = 0; aps_next_row(step); i++)
        ck_assert_str_eq(system->people[i].name, aps_str(step, "name"));
}
