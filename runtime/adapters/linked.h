/* The adapters that need only a library's symbols. acceptance_adapter.h has the interface. */
#ifndef APS_RUNTIME_ADAPTERS_LINKED_H
#define APS_RUNTIME_ADAPTERS_LINKED_H

#include <acceptance.h>

#include "runtime/core/if_linked.h"

/* Each returns NULL if the program has no use for it. */
const struct aps_adapter_ *aps_cmocka_adapter(void);
const struct aps_adapter_ *aps_cpputest_adapter(void);
const struct aps_adapter_ *aps_gmock_adapter(void);
const struct aps_adapter_ *aps_lightweight_test_adapter(void);
const struct aps_adapter_ *aps_valgrind_adapter(void);

#endif
