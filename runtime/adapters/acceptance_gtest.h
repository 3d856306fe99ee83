/*
 * GoogleTest. An execution runs as one of its tests, which death tests and environments need, and
 * a listener hears each result. This is a template over its types, which may not be declared yet.
 */
#ifndef APS_ACCEPTANCE_GTEST_H
#define APS_ACCEPTANCE_GTEST_H

#pragma GCC system_header

#ifdef __cplusplus
#include <stdlib.h>

template <typename UnitTest, typename Test, typename EmptyListener, typename Result, typename Flag,
          Flag &filter, Flag &death_test_style, void (&initialize)(int *, char **)>
struct aps_gtest_ {
    static inline void (*parts)(void);

    struct Execution : Test {
        void TestBody() override
        {
            parts();
        }
    };

    /* Its argument leads the compiler to RegisterTest(), which cannot be named here. */
    template <typename> struct Factory {
        Execution *operator()() const
        {
            return new Execution;
        }
    };

    struct Listener : EmptyListener {
        void OnTestPartResult(const Result &result) override
        {
            if (!result.passed())
                aps_library_reports_("GoogleTest",
                                     result.skipped() ? APS_TEST_SKIPS_ : APS_CHECK_FAILED_,
                                     result.file_name(), result.line_number(), result.message());
        }
    };

    static void prepare()
    {
        static char name[] = "";
        static char *words[] = {name, nullptr};
        int count = 1;
        initialize(&count, words);
        death_test_style = "fast";

        auto &listeners = UnitTest::GetInstance()->listeners();
        delete listeners.Release(listeners.default_result_printer());
        delete listeners.Release(listeners.default_xml_generator());
        listeners.Append(new Listener);
        RegisterTest("acceptance", "execution", nullptr, nullptr, "", 0, Factory<Test>());
    }

    static bool run(void (*given)(void), bool are_global_hooks)
    {
        parts = given;
        if (are_global_hooks) {
            parts();
            return true;
        }
        filter = "acceptance.execution";
        unsetenv("GTEST_TOTAL_SHARDS");
        unsetenv("GTEST_SHARD_INDEX");
        return UnitTest::GetInstance()->Run() == 0;
    }

    /* The other style starts the program anew, and would take its failure to start for a death. */
    static void poll()
    {
        if (death_test_style == "fast")
            return;
        death_test_style = "fast";
        aps_library_reports_("GoogleTest", APS_CHECK_FAILED_, nullptr, 0,
                             "a death test in a step must have the style 'fast'");
    }

    static void adopt()
    {
        static const aps_adapter_ adapter = {"GoogleTest", prepare, run, nullptr, poll};
        aps_adopt_(&adapter);
    }
};

#define APS_ADOPT_GTEST_(number)                                                                 \
    __attribute__((__constructor__)) static void APS_NAME_(aps_gtest_adopt_, number)()           \
    {                                                                                            \
        aps_gtest_<::testing::UnitTest, ::testing::Test, ::testing::EmptyTestEventListener,      \
                   ::testing::TestPartResult, std::string, ::testing::GTEST_FLAG(filter),        \
                   ::testing::GTEST_FLAG(death_test_style), ::testing::InitGoogleTest>::adopt(); \
    }
#endif

#endif
