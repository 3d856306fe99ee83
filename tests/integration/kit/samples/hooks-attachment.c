#include "../kit.h"

APS_BEFORE("")
{
    attach_file(step, "cucumber.svg", "", "image/svg+xml");
}

APS_AFTER("")
{
    attach_file(step, "cucumber.svg", "", "image/svg+xml");
}
