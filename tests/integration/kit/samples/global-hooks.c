#include "../kit.h"

APS_BEFORE_ALL()
{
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
