"""Handlers that assert with Unity (MIT licence), whose source is in the folder $SUITES/unity."""

import os
import re
from pathlib import Path

from harness import BUILD, Project, outline

UNITY = Path(os.environ["SUITES"]).resolve() / "unity"


class Unity(Project):
    def test_a_failure_has_its_message_and_hooks_still_run(self):
        steps = self.handlers("""
            #include "unity.h"
            void setUp(void) { puts("=setUp"); }
            void tearDown(void) { puts("=tearDown"); }
            APS_AFTER("") { puts("=hook"); }
            APS_STEP("<n>") {
                if (aps_int(step, "n") == 3) TEST_IGNORE();
                TEST_ASSERT_EQUAL_INT(1, aps_int(step, "n"));
            }
            APS_STEP("more") { puts("=more"); }""")
        feature = self.generate("Feature: F" + outline(["<n>", "more"], "n", "1", "2", "3"))
        out = self.call(self.compile(feature, steps, f"-I{UNITY}", UNITY / "unity.c"), status=1).out
        self.assertEqual(re.findall(r"^(PASS|FAIL|SKIP)  ", out, flags=re.M), ["PASS", "FAIL", "SKIP"])
        self.assertIn("Expected 1 Was 2", out.split("FAIL  ")[1])
        self.assertEqual(out.count("=more"), 1)
        self.assertEqual(re.findall("=(setUp|hook|tearDown)", out), ["setUp", "hook", "tearDown"] * 3)

    def test_passing_ends_only_the_step_and_ignoring_needs_no_jump(self):
        steps = self.write("steps.c", """
            #include "unity.h"
            #include <acceptance.h>
            void setUp(void) {}
            void tearDown(void) {}
            APS_STEP("pass") { TEST_PASS(); }
            APS_STEP("ignore") { TEST_IGNORE(); }
            APS_STEP("fail") { TEST_FAIL(); }""")
        feature = self.generate("Feature: F\n" + "".join(f"Scenario: S\nGiven {first}\nThen {second}\n" for first, second
                                                         in (("pass", "pass"), ("pass", "fail"), ("ignore", "fail"))))
        for flags in ([], ["-DUNITY_EXCLUDE_SETJMP_H"], ["-DUNITY_SKIP_DEFAULT_RUNNER", "-DUNITY_EXCLUDE_DETAILS"]):
            program = self.compile(feature, steps, *flags, "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{UNITY}", UNITY / "unity.c")
            out = self.call(program, status=1).out
            self.assertEqual(re.findall(r"^(PASS|FAIL|SKIP)  ", out, flags=re.M), ["PASS", "FAIL", "SKIP"])

    def test_a_device_that_links_it_is_refused(self):
        self.sums()
        self.write("board.c", """
            #include <acceptance.h>
            #include <stdio.h>
            void setUp(void) {}
            void tearDown(void) {}
            int main(void) { setbuf(stdout, NULL); return aps_device_run(getchar, putchar, (char[99]){0}, 99); }""")
        self.call("cc", "-DAPS_DEVICE", f"-I{BUILD}/include", "board.c", "step_handlers/steps.c", UNITY / "unity.c",
                  BUILD / "share/acceptance/acceptance_device.c", "-o", "device")
        self.assertIn("the device has Unity linked in", self.make("acceptance", "ACCEPTANCE_DEVICE=./device", status=2).err)
