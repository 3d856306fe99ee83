#include "../kit.h"

APS_BEFORE_ALL()
{
}

APS_BEFORE_ALL()
{
    ck_abort_msg("it fails on purpose");
}

APS_BEFORE_ALL()
{
}

APS_AFTER_ALL()
{
}

APS_AFTER_ALL()
{
}
