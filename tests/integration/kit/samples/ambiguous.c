#include "../kit.h"

APS_STEP_REGEX("a step with (.*)")
{
}

APS_STEP_REGEX("a (.*) with (.*)")
{
}
