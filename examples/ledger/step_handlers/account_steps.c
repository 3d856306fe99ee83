#include "driver.h"

APS_STEP_EXPR("{string} has {long} cent(s)")
{
    an_account(step, aps_str(step, "$1"), aps_i64(step, "$2"));
}

APS_STEP_EXPR("{string} is opened with {long} cent(s)")
{
    an_account_is_opened(step, aps_str(step, "$1"), aps_i64(step, "$2"));
}

APS_STEP_EXPR("{string} holds {long} cent(s)")
{
    the_balance_is(step, aps_str(step, "$1"), aps_i64(step, "$2"));
}

APS_STEP("the request is accepted")
{
    the_request_ends_in(step, LEDGER_OK);
}

APS_STEP("the request is refused as a duplicate")
{
    the_request_ends_in(step, LEDGER_DUPLICATE);
}
