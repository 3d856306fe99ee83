/* Boost.Test. An execution runs as one of its test cases. It logs a failure, and then tells us. */
#ifndef APS_ACCEPTANCE_BOOST_H
#define APS_ACCEPTANCE_BOOST_H

#pragma GCC system_header

#include <boost/test/output/compiler_log_formatter.hpp>
#include <boost/test/results_reporter.hpp>
#include <sstream>

struct aps_boost_ : boost::unit_test::output::compiler_log_formatter,
                    boost::unit_test::test_observer {
    static inline void (*parts)(void);
    static inline boost::unit_test::test_case *test;

    std::ostringstream message;
    std::string file;
    int line = 0;

    void log_entry_start(std::ostream &, const boost::unit_test::log_entry_data &entry,
                         log_entry_types) override
    {
        message.str("");
        file = entry.m_file_name;
        line = static_cast<int>(entry.m_line_num);
    }

    void assertion_result(boost::unit_test::assertion_result result) override
    {
        if (result == boost::unit_test::AR_FAILED)
            aps_library_reports_("Boost.Test", APS_CHECK_FAILED_, file.c_str(), line,
                                 message.str().c_str());
    }

    /* Boost's own observers must start first, or its check of their start reads garbage. */
    int priority() override
    {
        return 10;
    }

    static void prepare()
    {
        using namespace boost::unit_test;
        static char name[] = "", *words[] = {name, nullptr};
#ifdef BOOST_TEST_ALTERNATIVE_INIT_API
        framework::init([] { return true; }, 1, words);
#else
        framework::init([](int, char **) -> test_suite * { return nullptr; }, 1, words);
#endif
        test = make_test_case([] { parts(); }, "acceptance execution", "", 0);
        framework::master_test_suite().add(test);
        framework::finalize_setup_phase();

        aps_boost_ *adapter = new aps_boost_;
        unit_test_log.set_formatter(adapter);
        unit_test_log.set_stream(adapter->message);
        results_reporter::set_level(NO_REPORT);
        framework::register_observer(*adapter);
    }

    static bool run(void (*given)(void), bool)
    {
        parts = given;
        boost::unit_test::framework::run(test);
        return true;
    }
};

__attribute__((__constructor__)) static void aps_adopt_boost_()
{
    static const aps_adapter_ adapter = {"Boost.Test", aps_boost_::prepare, aps_boost_::run};
    aps_adopt_(&adapter);
}

#endif
