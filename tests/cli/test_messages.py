"""--format message. tests/integration puts the same streams to Cucumber's own tools."""

import json
import signal
import time

from harness import SUM_STEPS, SUMS, Project, outline
from stream import Stream, content

EVERY_ENDING = """
    Feature: Every ending
      Scenario: Passes
        Given 😀 <b>3</b> is shown
        And it prints and attaches
      Scenario: Crashes
        Given it crashes
        And it passes
        And nobody wrote this
      Scenario: A cleanup fails
        Given it leaves a broken cleanup
      @before-step
      Scenario: A step's hook fails
        Given it passes
        And it passes
      @after-step
      Scenario: A step's hook fails late
        Given it passes
      Scenario: Skips
        Given it skips
        And nobody wrote this
"""

EVERY_ENDING_STEPS = r"""
    static void break_down(void *unused) { (void)unused; ck_abort_msg("the cleanup broke"); }
    APS_STEP("it passes") {}
    APS_STEP("it skips") { aps_skip(step, "not today"); }
    APS_STEP_REGEX("😀 <b>((\\d))</b> is shown( twice)?") {}
    APS_STEP("it leaves a broken cleanup") { aps_defer(step, break_down, NULL); }
    APS_STEP("it prints and attaches") {
        puts("printed <i>this</i>");
        aps_attach(step, "bytes", "text/plain", "a\0\xff", 3);
    }
    APS_STEP("it crashes") {
        ck_assert_int_eq(system("echo last words >server.log"), 0);
        aps_attach_on_failure(step, "server.log");
        abort();
    }
    APS_BEFORE_STEP("@before-step") { ck_abort_msg("too early"); }
    APS_AFTER_STEP("@after-step") { ck_abort_msg("too late"); }
    APS_AFTER("") {}
"""

IN_C = """
    static void a_sum_of(int sum) { ck_assert_int_eq(1 + 1, sum); }
    APS_SCENARIO("In C", "", "@c") { APS_GIVEN(a_sum_of(2)); APS_THEN(a_sum_of(3)); APS_AND(a_sum_of(4)); }
"""


class Messages(Project):
    def stream(self, program, *options, status=1, **keywords):
        stream = Stream(self.call(program, "--format", "message", *options, status=status, **keywords).out)
        self.assertEqual(stream.succeeded(), status == 0)
        return stream


class Endings(Messages):
    def test_each_ending_lands_on_a_test_step(self):
        program = self.compile("-DAPS_SUITE", self.generate(EVERY_ENDING), self.handlers(EVERY_ENDING_STEPS + IN_C))
        stream = self.stream(program)
        self.assertEqual(stream.statuses(), [
            "PASSED PASSED PASSED", "FAILED SKIPPED UNDEFINED SKIPPED", "PASSED PASSED FAILED", "FAILED SKIPPED PASSED",
            "FAILED PASSED", "SKIPPED SKIPPED PASSED", "FAILED PASSED"])
        results = stream.results()
        self.assertEqual(results[1][0]["exception"]["type"], "crash")
        self.assertIn("the cleanup broke", results[2][2]["message"])
        self.assertIn("too early", results[3][0]["message"])
        self.assertIn("too late", results[4][0]["message"])
        self.assertIn("not today", results[5][0]["message"])
        self.assertEqual([(each.get("fileName"), content(each)) for each in stream.all("attachment")], [
            ("bytes", b"a\0\xff"), (None, b"printed <i>this</i>\n"), ("server.log", b"last words\n"),
            (None, b"Given a sum of 2\nThen a sum of 3\n")])
        self.assertIn('APS_STEP("nobody wrote this")', stream.all("suggestion")[0]["snippets"][0]["code"])

        (arguments,) = stream.all("testCase")[0]["testSteps"][0]["stepMatchArgumentsLists"]
        self.assertEqual(arguments["stepMatchArguments"], [{"group": {"start": 6, "value": "3"}}])
        self.assertAlmostEqual(stream.all("testCaseStarted")[0]["timestamp"]["seconds"], time.time(), delta=300)

        pretty = self.call(program, "--jobs", "3", "--report", "message=run.ndjson", status=1).out
        self.assertIn("1 passed, 5 failed, 1 skipped", pretty)
        self.assertEqual(Stream(self.read("run.ndjson")).statuses(), stream.statuses())
        self.assertEqual([pickle["name"] for pickle in self.stream(program, "--tags", "@c").all("pickle")], ["In C"])

    def test_a_failure_outside_the_steps_is_not_lost(self):
        program = self.build("Feature: F\nScenario: Empty\nScenario: S\nGiven a", """
            static bool told_to(const char *what) { return !strcmp(getenv("DO"), what); }
            static void break_down(void *unused) { (void)unused; ck_abort_msg("the cleanup broke"); }
            APS_BEFORE_ALL() {
                if (told_to("skip")) aps_skip(step, "no server");
                if (told_to("clean up")) aps_defer(step, break_down, NULL);
            }
            APS_STEP("a") {
                if (told_to("hang") && system("echo >hanging") == 0) pause();
                if (told_to("retry")) {
                    ck_assert_int_ne(mkdir("once", 0777), 0);
                    aps_defer(step, break_down, NULL);
                }
            }""")
        skipped = self.stream(program, env={"DO": "skip"}, status=0)
        self.assertEqual(skipped.statuses(), ["SKIPPED", "SKIPPED"])
        self.assertIn("no server", skipped.results()[1][0]["message"])

        last_hook = self.stream(program, env={"DO": "clean up"}).all("testRunHookFinished")[-1]["result"]
        self.assertEqual(last_hook["status"], "FAILED")
        self.assertIn("the cleanup broke", last_hook["message"])

        retried = self.stream(program, "--retry", "1", env={"DO": "retry"})
        self.assertEqual(retried.statuses(), ["", "FAILED", "FAILED"])
        self.assertIn("the cleanup broke", retried.results()[2][0]["message"])

        process = self.start(program, "--format", "message", env={"DO": "hang"})
        self.wait_for("hanging")
        process.send_signal(signal.SIGTERM)
        self.assertFalse(Stream(process.communicate()[0]).succeeded())

        refused = self.stream(program, "--only", "No such", status=2)
        self.assertIn("No such", refused.all("testRunFinished")[0]["message"])


class Features(Messages):
    def test_a_portable_feature_is_laid_out_afresh(self):
        stream = self.stream(self.build(SUMS, SUM_STEPS, dialect="portable"), status=0)
        self.assertEqual(stream.all("source")[0]["data"].split("\n"), [
            "Feature: Sums", "  Scenario Outline: Add", "    Given <a> and <b>", "    Then the sum is <sum>", "    Examples:",
            "      | a | b | sum |", "      | 1 | 2 | 3 |", "      | 5 | 6 | 11 |", ""])
        self.assertEqual([step["text"] for step in stream.all("pickle")[1]["steps"]], ["5 and 6", "the sum is 11"])
        self.assertEqual(stream.statuses(), ["PASSED PASSED"] * 2)

    def test_an_ir_whose_layout_makes_no_sense_still_runs(self):
        ir = self.parse("@a @b\nFeature: F" + outline(["<a> and <b>"], "b | a", "1 | 2"), "--dialect=full")
        ir["layout"] = {"tagsPerLine": [0, 2**31 - 1, 5], "blankLines": [9, 0, 2**31 - 1], "comments": [{"line": 0, "text": "#"}]}
        ir["scenarios"][0]["line"] = 2**31 - 1
        ir["scenarios"][0]["exampleBlocks"][0]["layout"] = {"header": ["other"]}
        self.call("acceptance-generator", self.write("odd.json", json.dumps(ir)), "odd_test.c")
        self.write("twin_test.c", self.read("odd_test.c"))
        stream = self.stream(self.compile("-DAPS_SUITE", "odd_test.c", "twin_test.c", self.handlers(SUM_STEPS)), status=0)
        self.assertEqual(stream.statuses(), ["PASSED", "PASSED"])
        self.assertEqual([source["uri"] for source in stream.all("source")], ["t.feature", "t.feature (2)"])
        self.assertLess(len(stream.all("source")[0]["data"]), 10000)
