#include "../kit.h"

APS_AFTER("")
{
    ck_abort_msg("it fails on purpose");
}
