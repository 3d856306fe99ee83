"""Handlers that assert with GoogleTest, gmock or cmocka, and tools that watch a test run."""

import re

from harness import Project, outline, verdicts

SUMS = "Feature: F" + outline(["<a> doubled is <b>"], "a | b", "2 | 4")


def scenarios(steps):
    return "Feature: F\n" + "".join(f"Scenario: {step}\nGiven {step}\nThen more\n" for step in steps)


class Libraries(Project):
    def check(self, program, cases):
        """`cases` gives each step's message, or None if it passes."""
        for step, message in cases.items():
            with self.subTest(step):
                out = self.call(program, "--only", step, status=1 if message else 0).out
                self.assertIn(message or "PASS", out[re.search("PASS|FAIL  ", out).start():])
                self.assertEqual("=more" in out, not message)
                self.assertEqual(out.count("=hook"), 1)


class GoogleTest(Libraries):
    STEPS = """
        #include <thread>
        struct Bell { MOCK_METHOD(void, ring, ()); };
        APS_AFTER("") { puts("=hook"); }
        APS_STEP("more") { puts("=more"); }
        APS_STEP("pass") { EXPECT_EQ(1, 1); }
        APS_STEP("expect") { EXPECT_EQ(1 + 1, 3) << "bad sum"; }
        APS_STEP("assert") { ASSERT_TRUE(false) << "fatal"; }
        APS_STEP("thread") { std::thread([] { ADD_FAILURE() << "on a thread"; }).join(); }
        APS_STEP("mock") { Bell bell; EXPECT_CALL(bell, ring()); }
        APS_STEP("mock in a world") { EXPECT_CALL(*APS_WORLD(step, Bell), ring()); }
        static testing::StrictMock<Bell> global;
        static Bell *leaked;
        APS_STEP("global mock") { EXPECT_CALL(global, ring()); }
        APS_STEP("leaked mock") { leaked = new Bell; EXPECT_CALL(*leaked, ring()); }
        APS_STEP("satisfied mock") { EXPECT_CALL(global, ring()); global.ring(); }
        APS_STEP("skip") { GTEST_SKIP(); }
        APS_STEP("<a> doubled is <b>") { EXPECT_EQ(2 * aps_int(step, "a"), aps_int(step, "b")); }
    """
    CASES = {"pass": None, "satisfied mock": None, "expect": "bad sum", "assert": "fatal", "thread": "on a thread", "mock": "never called"}
    LIBS = ["-lgmock", "-lgtest", "-lstdc++", "-lm"]

    def compile_steps(self, *headers):
        flags = self.call("pkg-config", "--cflags", "acceptance").out.split()
        source = self.write("steps.cpp", "".join(f"#include <{header}>\n" for header in headers) + self.STEPS)
        self.call("c++", "-std=c++17", *flags, "-c", source)

    def test_failures_and_unmet_expectations_fail_the_step(self):
        self.compile_steps("acceptance.h", "gmock/gmock.h")
        lasting_mocks = ["mock in a world", "global mock", "leaked mock"]
        program = self.compile(self.generate(scenarios([*self.CASES, *lasting_mocks, "skip"])), "steps.o", *self.LIBS)
        self.check(program, self.CASES)
        for step in lasting_mocks:
            with self.subTest(step):
                self.assertRegex(self.call(program, "--only", step, status=1).out, "(?s)FAIL  .*never called")
        self.assertIn("0 passed, 0 failed, 1 skipped", self.call(program, "--only=skip").out)

    def test_they_kill_mutants_in_the_other_order_of_includes_too(self):
        self.compile_steps("gmock/gmock.h", "acceptance.h")
        self.feature(SUMS)
        report = self.mutate("--engine=fork", "--handlers=steps.o", env={"LDLIBS": " ".join(self.LIBS)}, status=0)
        self.assertEqual(verdicts(report), [("killed", "assertion")] * 2)


class Cmocka(Libraries):
    def test_assertions_and_mocks_fail_the_step(self):
        steps = self.handlers("""
            #include <setjmp.h>
            #include <stdarg.h>
            #include <cmocka.h>
            static int sensor(void) { return (int)mock(); }
            static void motor(int speed) { check_expected(speed); }
            APS_AFTER("") { puts("=hook"); }
            APS_STEP("more") { puts("=more"); }
            APS_STEP("pass") { will_return(sensor, 3); assert_int_equal(sensor(), 3); }
            APS_STEP("assert") { assert_string_equal("left", "right"); }
            APS_STEP("no value") { sensor(); }
            APS_STEP("wrong argument") { expect_value(motor, speed, 1); motor(2); }
            APS_STEP("unused value") { will_return(sensor, 3); }
            APS_STEP("crash") { raise(SIGSEGV); }""")
        cases = {"pass": None, "assert": '"left" != "right"', "no value": "sensor", "wrong argument": "speed", "crash": "Segmentation"}
        program = self.compile(self.generate(scenarios([*cases, "unused value"])), steps, "-lcmocka")
        self.check(program, cases)
        self.assertIn("non-returned values", self.call(program, "--only=unused value", status=1).out)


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
