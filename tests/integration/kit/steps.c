/* The steps that mean the same in every sample. */
#include <stdio.h>
#include <string.h>

#include "kit.h"

#define PASSES(expression)    \
    APS_STEP_EXPR(expression) \
    {                         \
    }

PASSES("a step( passes)")
PASSES("a normal step")
PASSES("a step that always passes")
PASSES("a step that does not skip")
PASSES("a step that is skipped/used")
PASSES("a step that is not used")
PASSES("a step that will be skipped")
PASSES("an action/outcome")
PASSES("an implemented( non-pending) step")
PASSES("an implemented step that is skipped")
PASSES("an order for {string}")
PASSES("I have {int} cukes/<![CDATA[cukes]]> in my belly")

/* Both match "an ambiguous step". */
PASSES("an ambiguous {word}")
PASSES("{word} ambiguous step")

APS_STEP_REGEX("a failing step|a step (fails|that always fails|throws an exception)")
{
    ck_abort_msg("it fails on purpose");
}

APS_STEP_REGEX("(a|an unimplemented) pending step")
{
    aps_pending(step, "it is not written yet");
}

APS_STEP_REGEX("a skipped step|a step that skips|I skip a step")
{
    aps_skip(step, "it skips on purpose");
}

/* Each attempt has a process of its own, so a file counts them. */
APS_STEP_REGEX("a step that passes the (second|third) time")
{
    const char *which = aps_str(step, "$1");
    FILE *tally = fopen(which, "a");
    ck_assert_ptr_nonnull(tally);
    putc('x', tally);
    long attempts = ftell(tally);
    fclose(tally);
    ck_assert_int_ge(attempts, strcmp(which, "second") == 0 ? 2 : 3);
}

APS_PARAMETER_TYPE("flight", "([A-Z]{3})-([A-Z]{3})");

APS_STEP_EXPR("{flight} has been delayed")
{
    ck_assert_str_eq(aps_str(step, "$1.1"), "LHR");
    ck_assert_str_eq(aps_str(step, "$1.2"), "CDG");
}

struct meal {
    int cucumbers, friends;
};

APS_STEP_EXPR("there are {int} cucumbers")
{
    APS_WORLD(step, struct meal)->cucumbers = aps_int(step, "$1");
}

APS_STEP_EXPR("there are {int} friends")
{
    APS_WORLD(step, struct meal)->friends = aps_int(step, "$1");
}

APS_STEP_EXPR("I eat {int} cucumbers")
{
    APS_WORLD(step, struct meal)->cucumbers -= aps_int(step, "$1");
}

APS_STEP_EXPR("I should have {int} cucumbers")
{
    ck_assert_int_eq(APS_WORLD(step, struct meal)->cucumbers, aps_int(step, "$1"));
}

APS_STEP_EXPR("each person can eat {int} cucumbers")
{
    const struct meal *meal = APS_WORLD(step, struct meal);
    ck_assert_int_eq(meal->cucumbers / (meal->friends + 1), aps_int(step, "$1"));
}

struct shop {
    int cents;
    bool has_stock, has_sold;
};

APS_STEP_EXPR("the customer has {int} cents")
{
    APS_WORLD(step, struct shop)->cents = aps_int(step, "$1");
}

APS_STEP_REGEX("there are (no )?chocolate bars in stock")
{
    APS_WORLD(step, struct shop)->has_stock = !aps_has(step, "$1");
}

APS_STEP_EXPR("the customer tries to buy a {int} cent chocolate bar")
{
    struct shop *shop = APS_WORLD(step, struct shop);
    shop->has_sold = shop->has_stock && shop->cents >= aps_int(step, "$1");
}

APS_STEP_REGEX("the sale should (not )?happen")
{
    ck_assert(APS_WORLD(step, struct shop)->has_sold == !aps_has(step, "$1"));
}
