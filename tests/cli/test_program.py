"""The generated test program: its options, its output, and executions that end badly."""

import os
import pty
import re
import signal
import time
import xml.etree.ElementTree as xml

from harness import SUM_STEPS, SUMS, Project, is_running, outline

TAGGED = """
    @feature
    Feature: F
      Scenario: plain
        Given a
      @rule
      Rule: R
        @scenario
        Scenario Outline: twin
          Given a
          @one
          Examples:
            | x |
            | 1 |
          Examples:
            | x |
            | 2 |
        Scenario: twin
          Given a
"""


class Options(Project):
    def names(self, *options):
        return re.findall(r"^PASS  (.*)", self.call("./program", *options).out, flags=re.M)

    def test_selection(self):
        self.build(TAGGED, 'APS_STEP("a") {}')
        everything = ["plain/example_1", "twin/example_1", "twin/example_2", "twin/example_1"]
        self.assertEqual(self.call("./program", "--list").out.splitlines(), everything)
        cases = {"--only=twin": everything[1:], "--only=twin/example_2": ["twin/example_2"],
                 "--only=$.scenarios[2].examples[0]": ["twin/example_1"], "--only=$.scenarios[1]": everything[1:3],
                 "--tags=@feature": everything, "--tags=not @rule": everything[:1],
                 "--tags=@scenario and not @one": ["twin/example_2"], "--tags=": everything}
        for option, expected in cases.items():
            self.assertEqual(self.names(option), expected, option)
        for wrong in ("--only=twi", "--only=$.scenarios[1].examples[2]", "--tags=@none", "--tags=@a or", "--tags=not rule",
                      "--shard=0/2", "--shard=3/2", "--shard=1", "--timeout=soon",
                      "--format=xml", "--shuffle=x", "operand"):
            self.assertEqual(self.call("./program", wrong, status=2).out, "")
        self.assertIn("'typo'", self.call("./program", "--only=twin", "--only=typo", status=2).err)

    def test_a_shuffle_can_be_replayed_from_its_seed(self):
        self.build("Feature: F" + outline(["a"], "x", *map(str, range(20))), 'APS_STEP("a") {}')
        first = self.call("./program", "--shuffle").out
        self.assertEqual(self.call("./program", re.search(r"--shuffle=\d+", first)[0]).out, first)
        orders = [self.names(), self.names("--shuffle=1"), self.names("--shuffle=2")]
        self.assertEqual((len(set(map(tuple, orders))), sorted(orders[1])), (3, sorted(orders[0])))

    def test_no_fork_stays_in_one_process_and_still_fails(self):
        self.build("Feature: F" + outline(["a"], "x", "1", "2", "3", "4"), """APS_STEP("a") {
            printf("pid=%d\\n", getpid());
            ck_assert_int_ne(aps_int(step, "x"), 2);
            if (aps_int(step, "x") == 4) exit(0);
        }""")
        run = self.call("./program", "--no-fork", status=1)
        self.assertEqual(re.findall(r"pid=(\d+)", run.out), [str(run.pid)] * 4)
        self.assertEqual(re.findall("PASS|FAIL", run.out), ["PASS", "FAIL", "PASS"])
        self.assertIn("exit() was called", run.err)

    def test_a_dry_run_lists_each_problem_once_and_runs_nothing(self):
        self.build("Feature: F" + outline(["a", "missing <x>", "1", "gone"], "x", "1", "2"),
                   'APS_STEP("a") { abort(); } APS_BEFORE("") { abort(); }\nAPS_STEP_EXPR("{int}") {} APS_STEP_REGEX("1") {}')
        out = self.call("./program", "--dry-run", status=1).out
        self.assertEqual(re.findall(r"t.feature:(\d): error: (\w+)", out), [("4", "undefined"), ("5", "ambiguous"), ("6", "undefined")])
        self.build("Feature: F\nScenario: S\nGiven a", 'APS_STEP("a") { abort(); }')
        self.assertEqual(self.call("./program", "--dry-run").out, "dry run: 1 execution bound, 0 not\n")


class Output(Project):
    NASTY = "Feature: <F> & \"G\"" + outline(["<v>"], "v", "fine", "]]></x>\x01\uffff", name="a # SKIP \\ b").replace(
        "Given", "proves: case/<x>\nGiven")
    NOISY = """APS_STEP("<v>") {
        fwrite("ok 9\\n\\0\\377<", 1, 8, stdout);
        ck_assert_str_eq(aps_str(step, "v"), "fine");
    }"""

    def test_a_failure_shows_all_that_is_needed(self):
        program = self.build(SUMS, 'APS_STEP("<a> and <b>") { *APS_WORLD(step, int) = 3; }\n'
                                   'APS_STEP("the sum is <sum>") { ck_assert_int_eq(*APS_WORLD(step, int), aps_int(step, "sum")); }')
        self.assertEqual(self.call(program, status=1).out, """\
Feature: Sums

PASS  Add/example_1
      Given 1 and 2
      Then the sum is 3

FAIL  Add/example_2
      Given 5 and 6
    > Then the sum is 11
        t.feature:4: Then the sum is <sum>
        values (line 8): a = 5, b = 6, sum = 11
        h1.c:2: Assertion '*APS_WORLD(step, int) == aps_int(step, "sum")' failed: *APS_WORLD(step, int) == 3, aps_int(step, "sum") == 11

Failures, each with the command that runs it again:
  Add/example_2
    ./program --only t.feature:8

1 passed, 1 failed
""")

    def test_tap(self):
        lines = self.call(self.build(self.NASTY, self.NOISY), "--format=tap", status=1).out.splitlines()
        self.assertEqual([line for line in lines if not line.startswith("#")],
                         ["TAP version 13", "ok 1 - a \uff03 SKIP \\ b/example_1", "not ok 2 - a \uff03 SKIP \\ b/example_2", "1..2"])
        self.assertIn("# proves: case/<x>", lines)

    def test_junit(self):
        suite = xml.fromstring(self.call(self.build(self.NASTY, self.NOISY), "--format=junit", status=1).out)[0]
        self.assertEqual([suite.get(key) for key in ("name", "tests", "failures")], ['<F> & "G"', "2", "1"])
        self.assertEqual(suite[0].find("properties/property").attrib, {"name": "proves", "value": "case/<x>"})
        self.assertEqual(suite[0].findtext("system-out"), "ok 9\n\ufffd\ufffd<")
        self.assertIn("]]></x>\\x01\\uffff", suite[1].find("failure").get("message"))

    def test_one_title_under_two_rules_has_two_names_in_junit(self):
        program = self.build("Feature: F\nRule: A\nScenario: S\nGiven a\nRule: B\nScenario: S\nGiven a\n", 'APS_STEP("a") {}')
        cases = xml.fromstring(self.call(program, "--format=junit").out).findall(".//testcase")
        self.assertEqual(len({(case.get("classname"), case.get("name")) for case in cases}), 2)

    def test_colour_only_on_a_terminal_that_wants_it(self):
        program = self.build(SUMS, SUM_STEPS)
        for env, coloured in (({"TERM": "xterm"}, True), ({"TERM": "xterm", "NO_COLOR": "1"}, False)):
            screen, terminal = pty.openpty()
            self.call(program, stdout=terminal, env=env)
            self.assertEqual(b"\033[32m" in os.read(screen, 4096), coloured)
            os.close(screen)
            os.close(terminal)

    def test_snippets_compile_and_fail_until_they_are_filled_in(self):
        feature = ('Feature: F\nScenario: S\nGiven 3 "x" (a/b) {c} at 1.5, v2 ??/ \\\nAnd 4 "" (a/b) {c} at 2, v2 ??/ \\\n'
                   'Scenario: T\nGiven é */\n| a |\n"""\n"""' + outline(["the sun is <sum>"], "sum", "1", "2"))
        out = self.call(self.build(feature, SUM_STEPS), status=1).out
        self.assertIn('For "the sun is <sum>", did you mean "the sum is <sum>" (h1.c:2)?', out)
        snippets = re.findall(r"^APS_STEP.*?^}\n", out, flags=re.M | re.S)
        self.assertEqual(len(snippets), 3)
        self.assertIn('{float} {string}', snippets[0])
        program = self.compile("-std=c11", "-Wall", "-Wextra", "-Werror", "t_test.c", self.handlers("".join(snippets)))
        self.call(program, "--dry-run")
        self.assertEqual(self.call(program, status=1).out.count("this step is not written yet"), 4)


class Reports(Project):
    def test_two_cannot_share_a_file_however_it_is_spelt(self):
        program = self.build(SUMS, SUM_STEPS)
        (self.root / "link").symlink_to("new/r")
        for twin in ("new/r", "./new/../new//r", "link", self.root / "new/r"):
            self.assertIn(str(twin), self.call(program, "--report=tap=new/r", f"--report=junit={twin}", status=2).err)
        self.call("sh", "-c", "./program --report=tap=log >log", status=2)
        for source, content in (("t.feature", "Feature"), ("h1.c", "APS_STEP")):
            self.call(program, f"--report=tap={source}", status=2)
            self.assertIn(content, self.read(source))
        self.call(program, "--report=tap=/dev/null", "--report=junit=/dev/null", "--report=tap=link")
        self.assertIn("ok 1", self.read("new/r"))

    def test_they_need_a_run(self):
        program = self.build(SUMS, SUM_STEPS)
        for options in (["--dry-run", "--format=tap"], ["--list", "--report=tap=r"]):
            self.assertEqual(self.call(program, *options, status=2).out, "")

    def test_the_last_pass_does_not_outlive_wrong_usage(self):
        program = self.build(SUMS, SUM_STEPS)
        for wrong in ("--tags=(", "--no-such-option", "operand", "--only=nothing"):
            self.call(program, "--report=tap=r")
            self.call(program, wrong, "--report=tap=r", status=2)
            self.assertFalse(self.exists("r") and "ok 1" in self.read("r"), wrong)

    def test_nor_a_crash_before_main(self):
        program = self.build(SUMS, SUM_STEPS + '__attribute__((constructor)) static void c(void) { if (getenv("DIE")) _exit(9); }')
        self.call(program, "--report=tap=r")
        self.call(program, "--report=tap=r", "--help")
        self.assertTrue(self.exists("r"))
        self.call(program, "--report=tap=r", env={"DIE": "1"}, status=9)
        self.assertFalse(self.exists("r"))

    def test_a_killed_run_leaves_no_old_report_and_the_next_clears_its_draft(self):
        program = self.build("Feature: F\nScenario: S\nGiven a",
                             'APS_STEP("a") { if (getenv("HANG") && dprintf(creat("hanging", 0600), "%d", getppid())) pause(); }')
        self.call(program, "--report=tap=out/r")
        process = self.start(program, "--report=tap=out/r", env={"HANG": "1"})
        forker = int(self.wait_for("hanging"))
        self.assertFalse(self.exists("out/r"))
        self.call(program, "--report=tap=out/r")
        self.assertEqual(len(os.listdir(self.root / "out")), 2, "the draft of a live run must stay")
        process.kill()
        process.wait()
        while is_running(forker):
            time.sleep(0.01)
        self.call(program, "--report=tap=out/r")
        self.assertEqual(os.listdir(self.root / "out"), ["r"])


class BadEndings(Project):
    def test_only_reaching_the_end_passes_and_the_rest_still_run(self):
        endings = {"exit(0)": "exited with status 0", "_exit(0)": "exited with status 0", "abort()": "SIGABRT",
                   "raise(SIGTERM)": "SIGTERM", "raise(SIGALRM)": "SIGALRM", "for (;;) pause()": "timed out after 1s",
                   'if (!fork()) ck_abort_msg("in a child"); wait(NULL)': "in a child"}
        feature = "Feature: F\n" + "".join(f"Scenario: S\nGiven {number}\n" for number in range(len(endings) + 1))
        code = "\n".join(f'APS_STEP("{number}") {{ {code}; }}' for number, code in enumerate([*endings, "if (fork()) wait(NULL)"]))
        out = self.call(self.build(feature, code), "--timeout=1", status=1).out
        for report, cause in zip(out.split("FAIL")[1:], endings.values(), strict=True):
            self.assertIn(cause, report)
        self.assertEqual(re.findall(r"\d+ passed.*", out), [f"1 passed, {len(endings)} failed"])

    def test_checks_variables_and_a_bad_temp_change_nothing(self):
        program = self.build(SUMS.replace("11 ", "12 "), SUM_STEPS)
        for env in ({"CK_RUN_CASE": "", "CK_RUN_SUITE": "x", "CK_INCLUDE_TAGS": "", "CK_FORK": "yes", "CK_LOG_FILE_NAME": "log"},
                    {"TEMP": "/no/such/folder"}, {"TEMP": "/proc"}, {"TEMP": "relative"}):
            self.assertTrue(self.call(program, status=1, env=env).out.endswith("\n1 passed, 1 failed\n"))
        self.assertFalse(self.exists("log"))

    def test_an_inherited_ignored_sigchld_changes_nothing(self):
        self.call(self.build(SUMS, SUM_STEPS), preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))

    def test_it_exits_3_when_it_cannot_run_or_report(self):
        program = self.build(SUMS, SUM_STEPS)
        with open("/dev/full", "w") as full:
            self.call(program, stdout=full, status=3)
        self.call("sh", "-c", "./program >&-", status=3)
        self.call(program, env={"TMPDIR": "/no/such/folder"}, status=3)
        self.call(program, "--report=junit=/dev/full", status=3)

    def test_a_signal_ends_the_execution_too(self):
        program = self.build("Feature: F\nScenario: S\nGiven a", """APS_STEP("a") {
            aps_scratch_dir(step);
            if (system("echo $$ >pid; exec sleep 100")) abort();
        }""")
        process = self.start(program)
        sleeper = int(self.wait_for("pid"))
        process.terminate()
        self.assertEqual(process.wait(30), -signal.SIGTERM)
        self.assertEqual((is_running(sleeper), list(self.temporary.iterdir())), (False, []))
