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
                 "sums.feature:3": ["Add/example_1", "Add/example_2"], "twins.feature:3:8": ["same/example_1"] * 2,
                
                 "step_handlers/steps.c:5": ["In C/example_1"]}
        for place, expected in picks.items():
            self.assertEqual(self.listed("--only", place), expected, place)
        self.assertIn("sums.feature:99", self.call("./program", "--only=sums.feature:99:7", status=2).err)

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

    def test_a_serial_execution_runs_alone(self):
        rows = outline(["mingle"], "n", *"1234")
        program = self.link({"a": "Feature: A" + rows + "@serial" + outline(["be alone"], "n", *"12") + rows}, """
            static void stay(void) {
                char path[32];
                snprintf(path, sizeof path, "room/%d", getpid());
                mkdir("room", 0700);
                ck_assert_int_eq(mkdir(path, 0700), 0);
                usleep(30000);
                ck_assert_int_ne(access("alone", F_OK), 0);
                rmdir(path);
            }
            APS_STEP("mingle") { stay(); }
            APS_STEP("be alone") {
                ck_assert_int_eq(mkdir("alone", 0700), 0);
                usleep(60000);
                ck_assert(rmdir("room") == 0 || access("room", F_OK) != 0);
                rmdir("alone");
            }""")
        self.assertTrue(self.call(program, "--jobs=3").out.endswith("10 passed, 0 failed\n"))


class WorkingDay(Suite):
    STEPS = 'APS_STEP("<n>") { ck_assert(access(aps_str(step, "n"), F_OK) != 0); }'

    def rows(self, *values):
        return self.link({"a": "Feature: A" + outline(["<n>"], "n", *values)}, self.STEPS)

    def numbers(self, *options):
        return "".join(name[-1] for name in self.listed(*options))

    def test_fail_fast_starts_nothing_more_and_junit_lists_the_rest(self):
        program = self.rows(*"abcd")
        self.write("b", "")
        out = self.call(program, "--fail-fast", "--retry=1", "--report=junit=j.xml", status=1).out
        self.assertTrue(out.endswith("\n1 passed, 1 failed, 2 not run\n"), out)
        self.assertEqual([[child.tag for child in case] for case in xml.fromstring(self.read("j.xml")).iter("testcase")],
                         [[], ["failure", "rerunFailure"], ["skipped"], ["skipped"]])

    def test_failed_remembers_each_execution_until_it_passes(self):
        program = self.rows(*"abcd")
        self.assertEqual(self.numbers("--failed"), "1234")
        self.write("b", "")
        self.write("d", "")
        self.call(program, status=1)
        self.call(program, "--only=S/example_1")
        self.assertEqual(self.numbers("--failed"), "24")
        (self.root / "b").unlink()
        self.assertIn("1 passed, 1 failed", self.call(program, "--failed", status=1).out)
        self.assertEqual(self.numbers("--failed"), "4")
        self.rows(*"xabcd")
        self.assertIn("5", self.numbers("--failed"), "the row has moved down")
        (self.root / "d").unlink()
        self.call(program, "--failed")
        self.assertEqual(self.numbers("--failed"), "12345")

    def test_shards_hold_each_execution_once_whatever_their_seeds(self):
        program = self.rows(*"abcdefg")
        shards = [self.numbers(f"--shard={k}/3", f"--shuffle={k}") for k in (1, 2, 3)]
        self.assertEqual((sorted("".join(shards)), [len(shard) for shard in shards]), (list("1234567"), [3, 2, 2]))
        self.assertEqual(self.call(program, "--shard=9/9").out, "0 passed, 0 failed\n")

    def test_each_printed_command_reruns_its_failure_alone(self):
        self.feature("Feature: A" + outline(["<n>"], "n", "a", "Makefile"), "features/a.feature")
        self.feature("Feature: B" + outline(["<n>"], "n", "features", "b"), "features/it's $5.feature")
        self.handlers(self.STEPS)
        self.handlers('APS_SCENARIO("In C", "", "") { ck_abort(); }', "scenarios/c.c")
        listing = self.make("acceptance", status=2).out.split("runs it again:\n")[1]
        failures = re.findall(r"^  (\S.*)\n    (.*)", listing, flags=re.M)
        self.assertEqual([name for name, _ in failures], ["S/example_2", "S/example_1", "In C/example_1"])
        for name, command in failures:
            out = self.call("sh", "-c", command, status=None).out
            self.assertIn(f"FAIL  {name}", out)
            self.assertIn("0 passed, 1 failed", out)

    def test_a_long_list_of_failures_is_cut(self):
        out = self.call(self.rows(*["program"] * 23), status=1).out
        self.assertEqual(out.count("--only"), 20)
        self.assertIn("and 3 more", out)
