#include "../kit.h"

APS_BEFORE_ALL()
{
    attach_text(step, "text/plain", "Attachment from BeforeAll hook");
}

APS_AFTER_ALL()
{
    attach_text(step, "text/plain", "Attachment from AfterAll hook");
}
