#include "../kit.h"

APS_BEFORE("")
{
}

APS_AFTER("")
{
}
