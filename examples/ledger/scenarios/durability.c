#include "driver.h"

APS_SCENARIO("A transfer is still there after reopening", "case/transfer.moves-the-amount",
             "@storage")
{
    APS_GIVEN(an_account(step, "wages", 1000));
    APS_AND(an_account(step, "rent", 0));
    APS_WHEN(a_transfer_is_made(step, "wages", "rent", 400));
    APS_AND(the_ledger_is_reopened(step));
    APS_THEN(the_balance_is(step, "wages", 600));
    APS_AND(the_balance_is(step, "rent", 400));
}
