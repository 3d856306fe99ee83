#include "driver.h"

APS_STEP_EXPR("{long} cent(s) go/goes from {string} to {string}")
{
    a_transfer_is_made(step, aps_str(step, "$2"), aps_str(step, "$3"), aps_i64(step, "$1"));
}

APS_STEP_EXPR("the request is refused as an overdraft of {long} cent(s)")
{
    the_request_ends_in(step, LEDGER_OVERDRAFT);
    the_shortfall_is(step, aps_i64(step, "$1"));
}

APS_STEP("the request is refused as a bad amount")
{
    the_request_ends_in(step, LEDGER_BAD_AMOUNT);
}

APS_STEP("the request is refused for an unknown account")
{
    the_request_ends_in(step, LEDGER_NO_SUCH_ACCOUNT);
}

APS_STEP_EXPR("the statement of {string} is:")
{
    struct ledger_entry entries[64];
    size_t count =
        statement_of(step, aps_str(step, "$1"), entries, sizeof entries / sizeof *entries);
    ck_assert_uint_eq(count, aps_table_rows(step) - 1);
    for (const struct ledger_entry *entry = entries; aps_next_row(step); entry++) {
        ck_assert_int_eq(entry->amount, aps_i64(step, "amount"));
        ck_assert_int_eq(entry->balance, aps_i64(step, "balance"));
    }
}
