#include "../kit.h"

APS_BEFORE("")
{
}

APS_BEFORE("@skip-before")
{
    aps_skip(step, "it skips on purpose");
}

APS_BEFORE("")
{
}

APS_AFTER("")
{
}

APS_AFTER("@skip-after")
{
    aps_skip(step, "it skips on purpose");
}

APS_AFTER("")
{
}
