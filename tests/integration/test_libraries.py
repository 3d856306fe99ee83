"""Handlers that assert with other libraries, and tools that watch a test run."""

import os
import re
from unittest import mock

from harness import Project, outline, verdicts

SUMS = "Feature: F" + outline(["<a> doubled is <b>"], "a | b", "2 | 4")

COMMON = """
    #include <signal.h>
    #include <stdio.h>
    #include <sys/wait.h>
    #include <unistd.h>
    #define IN_CHILD(check) do { if (fork() == 0) { check; _exit(0); } wait(NULL); } while (0)
    static volatile sig_atomic_t caught;
    static void note_signal(int number) { caught = number; }
    APS_BEFORE_ALL() { signal(SIGFPE, note_signal); }
    APS_AFTER("") { puts("=hook"); }
    APS_STEP("more") { puts("=more"); }
    APS_STEP("own signal") { raise(SIGFPE); ck_assert_int_eq(caught, SIGFPE); }
    APS_STEP("crash") { raise(SIGSEGV); }
"""

SKIPS = "skips"


class Libraries(Project):
    def compile_cases(self, includes, cases, *flags, suffix="cpp", helpers=""):
        """`cases` has each step's code, and a pattern for its failure, SKIPS, or None if it passes."""
        steps = "".join(f'APS_STEP("{step}") {{ {code} }}\n' for step, (code, _) in cases.items())
        source = self.write(f"steps.{suffix}", includes + COMMON + helpers + "\n" + steps)
        cflags = self.call("pkg-config", "--cflags", "acceptance").out.split()
        compiler = ["c++", "-std=c++17"] if suffix == "cpp" else ["cc"]
        self.call(*compiler, "-Wall", "-Wextra", "-Werror", *cflags, *[f for f in flags if f.startswith("-I")], "-c", source)
        feature = "Feature: F\n" + "".join(f"Scenario: {step}\nGiven {step}\nThen more\n" for step in [*cases, "own signal", "crash"])
        return self.compile(self.generate(feature), "steps.o", *flags, "-lstdc++", "-lm")

    def check(self, program, cases, late=()):
        """The steps in `late` fail only as the execution ends."""
        for step, (_, failure) in {**cases, "own signal": ("", None)}.items():
            with self.subTest(step):
                out = self.call(program, "--only", step, status=0 if failure in (None, SKIPS) else 1).out
                self.assertRegex(out, {None: "PASS  ", SKIPS: "SKIP  "}.get(failure, f"(?s)FAIL  .*{failure}"))
                self.assertEqual("=more" in out, not failure or step in late)
                self.assertEqual(out.count("=hook"), 1)
        self.assertIn("was ended by signal 11", self.call(program, "--only=crash", status=1).out)

    def check_all(self, includes, cases, *flags, late=(), **keywords):
        program = self.compile_cases(includes, cases, *flags, **keywords)
        self.check(program, cases, late)
        return program

    def check_without_forks(self, program, *steps):
        """A failure neither hides the next one, nor spills over into a later execution."""
        run = self.call(program, "--no-fork", *[f"--only={step}" for step in (*steps, "own signal")], status=1)
        self.assertIn(f"1 passed, {len(steps)} failed", run.out)


def including(*headers):
    return "".join(f"#include <{header}>\n" for header in headers)


class GoogleTest(Libraries):
    HELPERS = """
        #include <thread>
        struct Lamp { virtual ~Lamp() = default; int lit = 0; };
        struct Bell { virtual ~Bell() = default; MOCK_METHOD(void, ring, ()); };
        struct Panel : Lamp, Bell {};
        static testing::StrictMock<Bell> global;
        static std::vector<std::unique_ptr<Lamp>> lamps;
        static bool is_open;
        struct Store : testing::Environment {
            void SetUp() override { is_open = true; }
            void TearDown() override { puts("=closed"); }
        };
        static testing::Environment *const store = testing::AddGlobalTestEnvironment(new Store);
        TEST(Another, IsLeftOut) { FAIL(); }
    """
    LATE = {
        "mock in a world": ("EXPECT_CALL(*APS_WORLD(step, Bell), ring());", "never called"),
        "global mock": ("EXPECT_CALL(global, ring());", "never called"),
        "leaked mock": ("EXPECT_CALL(*new Bell, ring());", "never called"),
        "mock in a vector": ("auto *panel = new Panel; lamps.emplace_back(panel); EXPECT_CALL(*panel, ring());", "never called"),
    }
    CASES = {
        "pass": ("EXPECT_EQ(1, 1); EXPECT_TRUE(is_open); IN_CHILD(EXPECT_EQ(1, 1));", None),
        "expect": ('EXPECT_EQ(1 + 1, 3) << "bad sum";', r"steps.cpp:\d+: GoogleTest: Expected.*bad sum"),
        "assert": ('ASSERT_TRUE(false) << "fatal";', "fatal"),
        "thread": ('std::thread([] { ADD_FAILURE() << "on a thread"; }).join();', "on a thread"),
        "child": ('IN_CHILD(ADD_FAILURE() << "in a child");', "in a child"),
        "dies": ('EXPECT_DEATH(abort(), "");\nEXPECT_EXIT(exit(3), testing::ExitedWithCode(3), "");', None),
        "lives": ('EXPECT_DEATH(getpid(), "");', "failed to die"),
        "threadsafe": ('GTEST_FLAG_SET(death_test_style, "threadsafe"); EXPECT_DEATH(getpid(), "");', "style 'fast'"),
        "mock": ("Bell bell; EXPECT_CALL(bell, ring());", "never called"),
        "satisfied mock": ("EXPECT_CALL(global, ring()); global.ring();", None),
        "skip": ("EXPECT_CALL(global, ring()); GTEST_SKIP();", SKIPS),
        **LATE,
    }
    LIBS = ["-lgmock", "-lgtest"]

    def test_failures_and_unmet_expectations_fail_the_step(self):
        program = self.compile_cases(including("acceptance.h", "gmock/gmock.h"), self.CASES, *self.LIBS, helpers=self.HELPERS)
        self.check(program, self.CASES, self.LATE)
        self.check_without_forks(program, "expect", "assert")
        sharded = {"GTEST_TOTAL_SHARDS": "9", "GTEST_SHARD_INDEX": "5", "GTEST_FILTER": "Another.*"}
        self.assertIn("=more\n=hook\n=closed\n", self.call(program, "--only=pass", env=sharded).out)

    def test_they_kill_mutants_in_the_other_order_of_includes_too(self):
        cases = {"<a> doubled is <b>": ('EXPECT_EQ(2 * aps_int(step, "a"), aps_int(step, "b"));', None)}
        self.compile_cases(including("gtest/gtest.h", "acceptance.h"), cases, "-lgtest")
        self.feature(SUMS)
        report = self.mutate("--engine=fork", "--handlers=steps.o", env={"LDLIBS": "-lgtest -lstdc++ -lm"}, status=0)
        self.assertEqual(verdicts(report), [("killed", "assertion")] * 2)


class Cmocka(Libraries):
    def test_assertions_and_mocks_fail_the_step_in_either_order_of_includes(self):
        helpers = """static int sensor(void) { return (int)mock(); }
            static void motor(int speed) { check_expected(speed); }"""
        cases = {
            "pass": ("will_return(sensor, 3); assert_int_equal(sensor(), 3);", None),
            "assert": ('assert_string_equal("left", "right");', '"left" != "right"'),
            "fail": ("fail();", "Failure"),
            "child": ("IN_CHILD(assert_int_equal(1, 2));", "cmocka"),
            "no value": ("sensor();", "sensor"),
            "wrong argument": ("expect_value(motor, speed, 1); motor(2);", "speed"),
            "unused value": ("will_return(sensor, 3);", "non-returned values"),
            "skip": ("skip();", SKIPS),
        }
        for last in (["cmocka.h", "acceptance.h"], ["acceptance.h", "cmocka.h"]):
            includes = including("setjmp.h", "stdarg.h", "stddef.h", "stdint.h", *last)
            self.check_all(includes, cases, "-lcmocka", suffix="c", helpers=helpers, late=["unused value"])


class Cunit(Libraries):
    def test_a_failure_has_its_place_and_a_fatal_one_leaves(self):
        self.check_all(including("acceptance.h", "CUnit/CUnit.h"), {
            "pass": ('CU_ASSERT_EQUAL(1, 1); CU_PASS("fine");', None),
            "equal": ("CU_ASSERT_EQUAL(1, 2);", r"steps.c:\d+: CUnit: CU_ASSERT_EQUAL\(1,2\)"),
            "fatal": ('CU_ASSERT_FATAL(0); puts("=more");', "CUnit"),
            "child": ('IN_CHILD(CU_FAIL("in a child"));', "in a child"),
        }, "-lcunit", suffix="c")


class Glib(Libraries):
    def test_what_would_only_mark_a_test_ends_the_execution(self):
        helpers = """static void go_easy(void) {
            g_test_init(&(int){1}, &(char **){(char *[]){"steps", NULL}}, NULL);
            g_test_set_nonfatal_assertions();
        }"""
        self.check_all(including("acceptance.h", "glib.h"), {
            "pass": ('go_easy(); g_assert_cmpint(1, ==, 1); g_printerr("fine"); ck_assert(!g_test_failed());', None),
            "nonfatal": ("go_easy(); g_assert_cmpint(1, ==, 2);", r"GLib: .*\(1 == 2\)"),
            "fail": ("g_test_fail();", "g_test_fail"),
            "printf": ('IN_CHILD(g_test_fail_printf("not %d", 4));', "not 4"),
            "skip": ('g_test_skip("no network");', SKIPS),
        }, *self.call("pkg-config", "--cflags", "--libs", "glib-2.0").out.split(), suffix="c", helpers=helpers)


class CppUTest(Libraries):
    LIBS = ["-lCppUTestExt", "-lCppUTest"]

    def test_checks_and_mocks_in_cxx(self):
        cases = {
            "pass": ('LONGS_EQUAL(1, 1); mock().expectOneCall("ring"); mock().actualCall("ring");', None),
            "check": ("LONGS_EQUAL(1, 2);", "CppUTest: .*expected <1"),
            "swallowed": ("try { CHECK(false); } catch (...) {}", r"CHECK\(false\)"),
            "child": ("IN_CHILD(CHECK(false));", "CppUTest"),
            "unexpected": ('mock().actualCall("ring");', "Unexpected call"),
            "unmet": ('mock("door").expectOneCall("ring");', "Expected call WAS NOT fulfilled"),
        }
        includes = including("acceptance.h", "CppUTest/TestHarness.h", "CppUTestExt/MockSupport.h")
        program = self.check_all(includes, cases, *self.LIBS, late=["unmet"])
        self.check_without_forks(program, "check", "unmet")

    def test_checks_and_mocks_in_c(self):
        self.check_all(including("acceptance.h", "CppUTest/TestHarness_c.h", "CppUTestExt/MockSupport_c.h"), {
            "pass": ("CHECK_EQUAL_C_INT(1, 1);", None),
            "check": ("CHECK_EQUAL_C_INT(1, 2);", "expected <1"),
            "unmet": ('mock_c()->expectOneCall("ring");', "Expected call WAS NOT fulfilled"),
        }, *self.LIBS, suffix="c", late=["unmet"])


class Boost(Libraries):
    def test_boost_test_and_lightweight_test(self):
        cases = {
            "pass": ("BOOST_CHECK(true); BOOST_TEST(1 == 1); BOOST_REQUIRE(true); BOOST_WARN(false);", None),
            "check": ("BOOST_CHECK_EQUAL(1 + 1, 3);", r"steps.cpp:\d+: Boost.Test: .*\[2 != 3\]"),
            "require": ('BOOST_REQUIRE(1 == 2); puts("=more");', "1 == 2"),
            "throw": ("BOOST_CHECK_THROW(getpid(), int);", "expected but not raised"),
            "child": ('IN_CHILD(BOOST_ERROR("in a child"));', "in a child"),
        }
        includes = "#define BOOST_TEST_DYN_LINK\n" + including("boost/test/unit_test.hpp", "acceptance.h")
        program = self.check_all(includes, cases, "-lboost_unit_test_framework", helpers="BOOST_AUTO_TEST_CASE(left_out) { BOOST_CHECK(false); }")
        self.check_without_forks(program, "check", "require")
        cases = {"pass": ("BOOST_TEST_EQ(1, 1);", None), "equal": ("BOOST_TEST_EQ(1 + 1, 3);", r"lightweight_test: .*'2' == '3'"),
                 "error": ('BOOST_ERROR("wrong");', "wrong")}
        program = self.check_all(including("acceptance.h", "boost/core/lightweight_test.hpp"), cases)
        self.check_without_forks(program, "equal", "error")

    def test_a_library_that_could_not_be_heard_is_refused(self):
        self.sums()
        program = self.compile(self.generate(SUMS), "step_handlers/steps.c", "-Wl,--no-as-needed", "-lboost_unit_test_framework")
        self.assertIn("Boost.Test is linked in, but its failures could not be seen", self.call(program, status=3).err)


class CatchAndItsKin(Libraries):
    def check_library(self, name, includes, section):
        program = self.check_all(includes, {
            "pass": ("CHECK(1 == 1); REQUIRE(true); CHECK_THROWS(throw 1);", None),
            "check": ("int two = 2; CHECK(two == 3);", rf"steps.cpp:\d+: {name}: .*2 == 3"),
            "require": ('REQUIRE(1 == 2); puts("=more");', "1 == 2"),
            "throw": ("CHECK_THROWS(getpid());", "CHECK_THROWS"),
            "message": ('FAIL_CHECK("gone wrong");', "gone wrong"),
            "child": ("IN_CHILD(CHECK(4 == 5));", "4 == 5"),
            "sections": (f'{section}("a") {{}} {section}("b") {{ CHECK(false); }}', "several sections"),
        }, helpers='TEST_CASE("left out") { CHECK(false); }', late=["sections"])
        self.check_without_forks(program, "check", "require")


class Doctest(CatchAndItsKin):
    def test_each_kind_of_check(self):
        self.check_library("doctest", "#define DOCTEST_CONFIG_IMPLEMENT\n" + including("doctest/doctest.h", "acceptance.h"), "SUBCASE")


class Catch2(CatchAndItsKin):
    def test_each_kind_of_check(self):
        self.check_library("Catch2", "#define CATCH_CONFIG_RUNNER\n" + including("catch2/catch.hpp", "acceptance.h"), "SECTION")


class Watchers(Project):
    FEATURE = "Feature: F" + outline(["<n>"], "n", "3", "4", "3")

    def test_a_report_of_undefined_behaviour_fails_its_execution(self):
        steps = self.handlers('APS_STEP("<n>") { volatile int sum = INT32_MAX - 3; sum = sum + aps_int(step, "n"); }')
        for compiler in ("gcc", "clang"):
            with self.subTest(compiler), mock.patch.dict(os.environ, CC=compiler):
                out = self.call(self.compile("-fsanitize=undefined", self.generate(self.FEATURE), steps), status=1).out
                self.assertRegex(out, r"(?si)steps.c:1: UndefinedBehaviorSanitizer: signed integer overflow.*2 passed, 1 failed")

    def test_an_error_that_valgrind_finds_fails_its_execution(self):
        steps = self.handlers('APS_STEP("<n>") { volatile char *four = malloc(4); four[aps_int(step, "n")] = 1; free((void *)four); }')
        run = self.call("valgrind", "-q", self.compile(self.generate(self.FEATURE), steps), status=1)
        self.assertRegex(run.out, r"(?s)> Given 4\n.*valgrind: it found an error.*2 passed, 1 failed")


class Coverage(Project):
    CODE = "int sign(int n)\n{\n    if (n < 0)\n        return -1;\n    return 1;\n}\n"

    def counts(self, *link):
        steps = self.handlers('int sign(int); APS_STEP("<n>") { ck_assert_int_ne(sign(aps_int(step, "n")), 0); }')
        self.call(self.compile(self.generate("Feature: F" + outline(["<n>"], "n", "-1", "2", "3")), steps, *link), "--jobs=2")
        return re.findall(r"^ *(\d+): +[345]:", self.call("gcov", "--stdout", "sign.o").out, flags=re.M)

    def test_each_execution_counts_once(self):
        self.call("gcc", "--coverage", "-fPIC", "-c", self.write("sign.c", self.CODE))
        self.assertEqual(self.counts("sign.o", "--coverage"), ["3", "1", "2"])
        (self.root / "sign.gcda").unlink()
        self.call("gcc", "--coverage", "-shared", "sign.o", "-o", "libsign.so")
        self.assertEqual(self.counts("./libsign.so"), ["3", "1", "2"])
