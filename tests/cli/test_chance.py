"""No kill comes from chance: from a flaky test, from another worker, or from a scenario that fails anyway."""

import json
import os

from harness import ENGINES, SUM_STEPS, SUMS, Project, outline, verdicts

COUNT = """
    static long count(const char *name) {
        FILE *file = fopen(name, "a");
        fputc('.', file);
        long calls = ftell(file);
        fclose(file);
        return calls;
    }
"""


def orders(rows):
    return "Feature: F" + outline(["<a> <b> <c> <d>", "the service answers"], "a | b | c | d", *["100 | 100 | 100 | 100"] * rows)


class FlakyTests(Project):
    def flaky(self, rows, fails, check=""):
        """`fails` is an expression in the number of this call."""
        self.feature(orders(rows))
        self.handlers(COUNT + f"""
            static unsigned scrambled(unsigned long long x) {{ x *= 0x9e3779b97f4a7c15; x = (x ^ x >> 31) * 0xbf58476d1ce4e5b9; return (unsigned)(x >> 33); }}
            APS_STEP("<a> <b> <c> <d>") {{ aps_text(step); count("runs"); {check} }}
            APS_STEP("the service answers") {{ long call = count("calls"); (void)scrambled(0); ck_assert_msg(!({fails}), "connection reset"); }}""")

    def test_one_that_fails_at_random_kills_nothing_and_is_named(self):
        self.flaky(100, "scrambled(call) % 10 == 0")
        report = self.mutate("--engine=fork", status=1)
        self.assertEqual((report["summary"]["Total"], report["summary"]["Killed"]), (400, 0))
        self.assertGreater(report["summary"]["Survived"], 300)
        self.assertRegex(self.diagnostics, r"steps.c:\d+: .*connection reset")

    def test_on_the_compile_engine(self):
        self.flaky(1, "call == 3")
        self.assertEqual(verdicts(self.mutate(status=1)), [("survived", "no-effect"), ("error", "flaky")] + [("survived", "no-effect")] * 2)

    def test_a_large_steady_suite_repeats_only_the_first_kill_of_an_assertion(self):
        self.flaky(100, "call < 0", 'ck_assert_str_eq(aps_text(step), "100 100 100 100");')
        self.mutate("--engine=fork", status=0)
        self.assertEqual(len(self.read("runs")), 100 + 400 + 100 + 2)

    def test_trusted_kills_are_run_again_once_their_assertion_proves_flaky(self):
        """After 100 passes, it truly kills m1, and then fails once with m3 and once with a control."""
        self.feature(orders(100))
        self.handlers(COUNT + """
            APS_STEP("<a> <b> <c> <d>") { aps_text(step); *APS_WORLD(step, bool) = aps_int(step, "a") != 100; }
            APS_STEP("the service answers") { long call = count("calls"); ck_assert(!*APS_WORLD(step, bool) && call != 105 && call != 117); }""")
        for level in ("full", "soft"):
            results = self.mutate("--engine=fork", "--level", level, status=1)["results"]
            self.assertEqual([each["Status"] for each in results[:4]], ["killed", "survived", "survived", "survived"])


class Workers(Project):
    def test_tests_that_share_a_file_kill_nothing(self):
        self.feature("Feature: F" + outline(["<a> <b>"], "a | b", *["100 | 100"] * 3))
        self.handlers("""APS_STEP("<a> <b>") {
            aps_text(step);
            ck_assert(symlink("held", "lock") == 0);
            usleep(30000);
            unlink("lock");
        }""")
        for options in (["--engine=compile"], ["--engine=fork"], ["--engine=fork", "--unconfined"]):
            self.assertEqual(verdicts(self.mutate("--workers=3", *options, status=1)), [("survived", "no-effect")] * 6)
            self.assertEqual("the workers share" in self.diagnostics, "--unconfined" not in options)

    def test_a_serial_execution_runs_while_no_other_does(self):
        rows = ["100"] * 4
        self.feature("Feature: A" + outline(["beside <v>"], "v", *rows) + "@serial" + outline(["alone <v>"], "v", *rows), "features/a.feature")
        self.feature("Feature: B" + outline(["beside <v>"], "v", *rows), "features/b.feature")
        self.handlers("""
            static void work(const char *marks) {
                int log = open("log", O_WRONLY | O_APPEND | O_CREAT, 0600);
                ck_assert(write(log, marks, 1) == 1 && usleep(20000) == 0 && write(log, marks + 1, 1) == 1);
            }
            APS_STEP("beside <v>") { work("()"); }
            APS_STEP("alone <v>") { work("[]"); }""")
        self.mutate("--dialect=full", "--feature=features", "--engine=fork", "--workers=3", status=1)
        log = self.read("log")
        self.assertGreaterEqual(log.count("["), 12)
        self.assertEqual(log.count("[]"), log.count("["))
        for before in (log[:at] for at, mark in enumerate(log) if mark == "["):
            self.assertEqual(before.count("("), before.count(")"))

    def test_a_worker_whose_hook_skips_hides_no_feature(self):
        self.handlers(SUM_STEPS + 'APS_BEFORE_ALL() { if (aps_worker(step) == 1) aps_skip(step, "no second board"); }')
        self.feature(SUMS, "features/a.feature")
        self.feature(SUMS.replace("11 ", "12 "), "features/b.feature")
        report = self.mutate("--feature=features", "--engine=fork", "--workers=2", status=1)
        self.assertEqual((report["summary"]["Skipped"], report["summary"]["BaselineFailed"]), (0, True))


class FailingScenarios(Project):
    def test_one_costs_only_its_own_values_and_is_reported_once(self):
        self.feature("""
            Feature: F
              Background:
                Given I add 1
              Scenario Outline: Wrong
                When I add <n>
                Then the sum is 0
                Examples:
                  | n |
                  | 2 |
                  | 3 |
              Scenario: Unwritten
                Then it is pending
              Scenario: Right
                When I add 4
                Then the sum is 5
        """)
        self.handlers("""
            APS_STEP_EXPR("I add {int}") { *APS_WORLD(step, int64_t) += aps_int(step, "$1"); }
            APS_STEP_EXPR("the sum is {int}") { ck_assert_int_eq(*APS_WORLD(step, int64_t), aps_int(step, "$1")); }
            APS_STEP("it is pending") { aps_pending(step, "later"); }""")
        for engine in ENGINES:
            results = self.mutate("--probe", "--engine", engine, "--shard=1/1", "--report=json=r.json", status=1)["results"]
            for each in results:
                is_sound = each["Mutation"]["Path"].startswith(("$.background", "$.scenarios[2]"))
                self.assertEqual(each["Reason"], "assertion" if is_sound else "baseline", each)
            self.assertEqual(sum(each["Status"] == "killed" for each in results), 4)
            self.assertEqual([each["Line"] for each in json.loads(self.read("r.json"))["shard"]["Failures"]], [6, 12])

    def test_many_rows_with_long_messages_spare_the_others(self):
        self.feature("Feature: F" + outline(["wrong <v>"], "v", *["1"] * 600) + outline(["right <v>"], "v", "1"))
        self.handlers("""
            APS_STEP("wrong <v>") { static char text[8000]; ck_abort_msg("%s", (char *)memset(text, aps_int(step, "v"), sizeof text - 1)); }
            APS_STEP("right <v>") { ck_assert_int_eq(aps_int(step, "v"), 1); }""")
        self.assertEqual(verdicts(self.mutate("--engine=fork", "--only=m600,m601", status=1)), [("error", "baseline"), ("killed", "assertion")])


class Reports(Project):
    def test_a_run_that_fails_early_leaves_no_earlier_report(self):
        self.sums()
        reports = [f"--report={kind}={kind}" for kind in ("json", "junit", "html", "elements")]
        self.mutate("--engine=fork", "--shard=1/1", *reports, status=0)
        green = {name: self.read(name) for name in ("json", "junit", "html", "elements")}
        for slip, status in (("--feature=absent", 1), ("--only=m99", 2), ("--no-such-option", 2), ("--discard-reports", 0)):
            for name, text in green.items():
                self.write(name, text)
            self.call("gherkin-mutator", *reports, slip, status=status)
            self.assertEqual([name for name in green if self.exists(name)], [])

        self.write("json", green["json"])
        self.call("gherkin-mutator", "--merge", "json", "absent", "--report=json=json", status=1)
        self.call("gherkin-mutator", "--report=json=features/a-feature.feature", "--only=m99", status=2)
        self.assertTrue(self.exists("json") and self.exists("features/a-feature.feature"))

    def test_two_reports_cannot_share_a_file(self):
        self.sums()
        os.symlink("out", self.root / "link")
        for other in ("out", "./out", "link"):
            self.assertIn(other, self.call("gherkin-mutator", "--report=json=out", f"--report=junit={other}", status=2).err)
