#include "../kit.h"

APS_BEFORE("@passing-hook")
{
}

APS_BEFORE("@fail-before")
{
    ck_abort_msg("it fails on purpose");
}

APS_AFTER("@fail-after")
{
    ck_abort_msg("it fails on purpose");
}

APS_AFTER("@passing-hook")
{
}
