/*
 * Finds the libraries that a program links. Every handler calls this file, and so brings in the
 * whole folder, with the functions that cunit.c, glib.c and ubsan.c define for other libraries.
 */
#include "runtime/adapters/linked.h"

#include "runtime/execute/libraries.h"

APS_IF_LINKED(void aps_in_boost_test(void),
              "_ZN5boost9unit_test9framework16assertion_resultENS0_16assertion_resultE");
APS_IF_LINKED(void aps_in_catch2(void), "_ZN5Catch16AssertionHandler8completeEv");
APS_IF_LINKED(void aps_in_doctest(void), "_ZN7doctest7Context3runEv");
APS_IF_LINKED(void aps_in_gtest(void), "_ZN7testing8internal12AssertHelperD1Ev");
APS_IF_LINKED(void aps_in_unity(void), "UnityFail");

/* A library whose adapter is a header must not go unheard because no file has included that. */
static const struct {
    void (*symbol)(void);
    struct aps_adapter_ unheard;
} in_need_of_header[] = {
    {aps_in_boost_test, {"Boost.Test", .fault = "include its unit_test.hpp before <acceptance.h>"}},
    {aps_in_catch2,
     {"Catch2", .fault = "use its version 2, and include <acceptance.h> last in the file that "
                         "defines CATCH_CONFIG_RUNNER"}},
    {aps_in_doctest, {"doctest", .fault = "include its doctest.h before <acceptance.h>"}},
    {aps_in_gtest,
     {"GoogleTest",
      .fault = "include its gtest.h, of version 1.11 or later, in a file of handlers"}},
    {aps_in_unity, {"Unity", .fault = "include its unity.h in a file of handlers"}},
};

/* cmocka is first, and so runs innermost, since its failures jump out of all that it runs. */
static void adopt_linked(void)
{
    aps_add_adapter(aps_cmocka_adapter());
    aps_add_adapter(aps_cpputest_adapter());
    aps_add_adapter(aps_gmock_adapter());
    aps_add_adapter(aps_lightweight_test_adapter());
    aps_add_adapter(aps_valgrind_adapter());
    for (size_t i = 0; i < APS_COUNT(in_need_of_header); i++)
        if (in_need_of_header[i].symbol)
            aps_add_adapter(&in_need_of_header[i].unheard);
}

void aps_adopt_(const struct aps_adapter_ *adapter)
{
    static bool has_looked;
    if (!has_looked)
        adopt_linked();
    has_looked = true;
    aps_add_adapter(adapter);
}
