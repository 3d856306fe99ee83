"""Several features in one test program, run in parallel."""

import re
import xml.etree.ElementTree as xml

from harness import SUM_STEPS, SUMS, Project, outline

TWINS = """
    Feature: Twins
      Rule: first
        Scenario: same
          Given 1 and 2
      Rule: second
        Scenario: same
          Given 1 and 2
        Scenario: same
          Given 1 and 2
"""


class Suite(Project):
    def link(self, features, code):
        tests = []
        for name, text in features.items():
            self.call("gherkin-parser", "--dialect=full", self.feature(text, f"{name}.feature"), "ir.json")
            self.call("acceptance-generator", "ir.json", f"{name}_test.c")
            tests.append(f"{name}_test.c")
        return self.compile("-DAPS_SUITE", *tests, self.handlers(code))

    def listed(self, *options):
        return self.call("./program", "--list", *options).out.splitlines()


class Linking(Suite):
    def test_features_and_scenarios_in_c_share_a_program(self):
        self.link({"sums": SUMS, "twins": TWINS}, SUM_STEPS + """
            APS_STEP("1 and 2") {}
            APS_SCENARIO("In C", "", "") { APS_THEN(getpid()); }""")
        self.assertTrue(self.call("./program").out.endswith("\n6 passed, 0 failed\n"))
        picks = {"sums.feature:2": ["Add/example_1", "Add/example_2"], "sums.feature:8": ["Add/example_2"],
                 "./sums.feature:7": ["Add/example_1"], "twins.feature:8": ["same/example_1"],
                 "step_handlers/steps.c:5": ["In C/example_1"]}
        for place, expected in picks.items():
            self.assertEqual(self.listed("--only", place), expected, place)
        self.assertIn("sums.feature:99", self.call("./program", "--only=sums.feature:99", status=2).err)

        names = [case.get("name") for case in xml.fromstring(self.call("./program", "--format=junit").out).iter("testcase")]
        self.assertEqual(len(set(names)), 6, names)

    def test_two_features_with_one_undefined_step_give_one_snippet(self):
        feature = "Feature: F\nScenario: S\nGiven a missing step"
        out = self.call(self.link({"a": feature, "b": feature}, SUM_STEPS), status=1).out
        self.assertEqual(out.count("APS_STEP"), 1)

    def test_a_program_that_cannot_run_still_writes_a_whole_report(self):
        program = self.link({"a": SUMS}, SUM_STEPS + SUM_STEPS)
        report = xml.fromstring(self.call(program, "--format=junit", status=3).out)
        self.assertIn("<a> and <b>", report.find(".//error").get("message"))
        self.assertIn("Bail out!", self.call(program, "--format=tap", status=3).out)

    def test_a_title_shows_its_values_and_the_plain_name_still_selects(self):
        self.link({"a": "Feature: F" + outline(["a"], "kind", "small", "large", name="A <kind> order")}, 'APS_STEP("a") {}')
        self.assertEqual(self.listed(), ["A small order/example_1", "A large order/example_2"])
        for name in ("A <kind> order/example_2", "A large order"):
            self.assertEqual(self.listed("--only", name), ["A large order/example_2"])


class Jobs(Suite):
    def test_the_output_is_that_of_a_serial_run(self):
        rows = outline(["wait <n>"], "n", *map(str, range(6)))
        program = self.link({"a": "Feature: A" + rows, "b": "Feature: B" + rows}, """
            APS_STEP("wait <n>") {
                int n = aps_int(step, "n");
                printf("out %d\\n", n);
                usleep((5 - n) * 4000);
                fprintf(stderr, "err %d\\n", n);
                if (n == 4) abort();
                ck_assert_int_ne(n, 2);
            }""")
        for options in ([], ["--format=tap"], ["--shuffle=3"]):
            serial = self.call(program, *options, status=1)
            for jobs in ("--jobs=4", "--jobs=0"):
                parallel = self.call(program, jobs, *options, status=1)
                self.assertEqual(parallel.out, serial.out)
                self.assertEqual(parallel.err, serial.err)

    def test_executions_run_at_once_in_workers_with_numbers_of_their_own(self):
        program = self.link({"a": "Feature: A" + outline(["meet"], "n", "1", "2", "3")}, """
            APS_STEP("meet") {
                ck_assert_int_eq(atoi(getenv("APS_WORKER")), aps_worker(step));
                ck_assert_int_eq(mkdir(getenv("APS_WORKER"), 0700), 0);
                while (access("0", F_OK) || access("1", F_OK) || access("2", F_OK)) usleep(1000);
            }""")
        self.assertEqual(re.findall("PASS|FAIL", self.call(program, "--jobs=3").out), ["PASS"] * 3)
