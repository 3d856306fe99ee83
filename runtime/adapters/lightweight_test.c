/* Boost's lightweight_test prints each failure, and counts it in one object. */
#include "runtime/adapters/linked.h"

struct results {
    bool were_reported; /* or else its destructor aborts */
    int errors;
};
APS_IF_LINKED(struct results aps_lightweight_results,
              "_ZZN5boost6detail12test_resultsEvE8instance");

static void poll(void)
{
    if (aps_lightweight_results.errors)
        aps_library_reports_("lightweight_test", APS_CHECK_FAILED_, NULL, 0, NULL);
    aps_lightweight_results = (struct results){.were_reported = true};
}

const struct aps_adapter_ *aps_lightweight_test_adapter(void)
{
    static const struct aps_adapter_ adapter = {"lightweight_test", .poll = poll,
                                                .first_line_holds = " in function '",
                                                .message_ends_at = "\n"};
    return &aps_lightweight_results ? &adapter : NULL;
}
