/* doctest. An execution runs as one of its test cases, and a reporter hears each result. */
#ifndef APS_ACCEPTANCE_DOCTEST_H
#define APS_ACCEPTANCE_DOCTEST_H

#pragma GCC system_header

#include <string>

struct aps_doctest_ : doctest::IReporter {
    static inline void (*parts)(void);

    explicit aps_doctest_(const doctest::ContextOptions &)
    {
    }

    static void report(doctest::assertType::Enum kind, const char *file, int line,
                       const std::string &message)
    {
        if (!(kind & doctest::assertType::is_warn))
            aps_library_reports_("doctest", APS_CHECK_FAILED_, file, line, message.c_str());
    }

    void log_assert(const doctest::AssertData &check) override
    {
        if (!check.m_failed)
            return;
        std::string message = doctest::assertString(check.m_at);
        message = message + "(" + check.m_expr + ") failed";
        const doctest::String &detail = check.m_threw ? check.m_exception : check.m_decomp;
        if (detail.size())
            message = message + ": " + detail.c_str();
        report(check.m_at, check.m_file, check.m_line, message);
    }

    void log_message(const doctest::MessageData &said) override
    {
        report(said.m_severity, said.m_file, said.m_line, said.m_string.c_str());
    }

    // clang-format off
    void report_query(const doctest::QueryData &) override {}
    void test_run_start() override {}
    void test_run_end(const doctest::TestRunStats &) override {}
    void test_case_start(const doctest::TestCaseData &) override {}
    void test_case_reenter(const doctest::TestCaseData &) override {}
    void test_case_end(const doctest::CurrentTestCaseStats &) override {}
    void test_case_exception(const doctest::TestCaseException &) override {}
    void test_case_skipped(const doctest::TestCaseData &) override {}
    void subcase_start(const doctest::SubcaseSignature &) override {}
    void subcase_end() override {}
    // clang-format on

    static void prepare()
    {
        using namespace doctest::detail;
        doctest::registerReporter<aps_doctest_>("acceptance", 0, true);
        regTest(TestCase([] { parts(); }, "", 0, TestSuite() * "") * "acceptance execution");
    }

    static bool run(void (*given)(void), bool)
    {
        parts = given;
        const char *words[] = {"", "--dt-reporters=acceptance",
                               "--dt-test-case=acceptance execution", "--dt-no-breaks"};
        return doctest::Context(4, words).run() == 0;
    }
};

__attribute__((__constructor__)) static void aps_adopt_doctest_()
{
    static const aps_adapter_ adapter = {"doctest", aps_doctest_::prepare, aps_doctest_::run};
    aps_adopt_(&adapter);
}

#endif
