/*
 * Catch2, version 2. An execution runs as one of its test cases, and a reporter hears each result.
 * Only the file that holds Catch2's implementation declares what this needs.
 */
#ifndef APS_ACCEPTANCE_CATCH2_H
#define APS_ACCEPTANCE_CATCH2_H

#pragma GCC system_header

struct aps_catch2_ : Catch::TestEventListenerBase {
    static inline void (*parts)(void);
    static inline Catch::Session *session; /* a program may make only one */

    using TestEventListenerBase::TestEventListenerBase;

    static std::string getDescription()
    {
        return "";
    }

    bool assertionEnded(const Catch::AssertionStats &stats) override
    {
        const Catch::AssertionResult &result = stats.assertionResult;
        if (result.isOk())
            return true;
        std::string message = result.getExpressionInMacro() + " failed";
        if (result.hasExpandedExpression())
            message += ": " + result.getExpandedExpression();
        for (const Catch::MessageInfo &info : stats.infoMessages)
            message += "\n" + info.message;
        aps_library_reports_("Catch2", APS_CHECK_FAILED_, result.getSourceInfo().file,
                             static_cast<int>(result.getSourceInfo().line), message.c_str());
        return true;
    }

    static void prepare()
    {
        Catch::ReporterRegistrar<aps_catch2_> reporter("acceptance");
        Catch::AutoReg test(Catch::makeTestInvoker([] { parts(); }), CATCH_INTERNAL_LINEINFO, "",
                            {"acceptance execution", ""});
        session = new Catch::Session;
        session->configData().reporterName = "acceptance";
        session->configData().testsOrTags = {"acceptance execution"};
    }

    static bool run(void (*given)(void), bool)
    {
        parts = given;
        return session->run() == 0;
    }
};

__attribute__((__constructor__)) static void aps_adopt_catch2_()
{
    static const aps_adapter_ adapter = {"Catch2", aps_catch2_::prepare, aps_catch2_::run};
    aps_adopt_(&adapter);
}

#endif
