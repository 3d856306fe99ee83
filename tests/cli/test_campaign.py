"""gherkin-mutator on a whole suite: probing, ready-made programs, workers, and the guards on a kill."""

import json
import os
import signal
import time
from pathlib import Path

from harness import ENGINES, SUM_STEPS, SUMS, Project, outline, verdicts, without_durations, words

LOG = """
    static void log_line(const char *what, long number) {
        FILE *log = fopen("log", "a");
        fprintf(log, "%s %ld\\n", what, number);
        fclose(log);
    }
"""


class Suite(Project):
    def suite(self, *features, output="suite"):
        """A suite program, built by hand from features that are named by their absolute paths."""
        sources = []
        for number, feature in enumerate(features):
            self.call("gherkin-parser", "--dialect=full", self.root / feature, "ir.json")
            self.call("acceptance-generator", "ir.json", f"{number}_test.c")
            sources.append(f"{number}_test.c")
        return "--program=" + self.compile("-DAPS_SUITE", *sources, "step_handlers/steps.c", output=output)

    def program(self, feature, handlers):
        self.handlers(handlers)
        return self.suite(self.feature(feature))


class Probing(Suite):
    FEATURE = '''
        Feature: F
          Background:
            Given a stock of 10
          Scenario Outline: Strict
            When I take <n>
            Then exactly <left> remain
            Examples:
              | n | left |
              | 3 | 7    |
          Scenario: One-sided
            When I take 4
            Then at least 6 remain
          Scenario: Empty
            When I wait
            Then all is well
          Rule: Lists
            Background:
              Given a stock of 20
            Scenario: Table
              When I take these:
                | 1 |
                | 2 |
              Then exactly 17 remain
    '''
    STEPS = """
        #define STOCK (*APS_WORLD(step, int64_t))
        APS_STEP_EXPR("a stock of {int}") { STOCK = aps_int(step, "$1"); }
        APS_STEP_EXPR("I take {int}") { STOCK -= aps_int(step, "$1"); }
        APS_STEP("I take these:") {
            aps_exempt(step, "$table", "reordered");
            for (size_t row = 0; row < aps_table_rows(step); row++) STOCK -= atoi(aps_table_cell(step, row, 0));
        }
        APS_STEP_EXPR("exactly {int} remain") { ck_assert_int_eq(STOCK, aps_i64(step, "$1")); }
        APS_STEP_EXPR("at least {int} remain") { ck_assert_int_ge(STOCK, aps_i64(step, "$1")); }
        APS_STEP("I wait") {}
        APS_STEP("all is well") {}
    """

    def test_engines_shards_and_selections_agree(self):
        program = self.program(self.FEATURE, self.STEPS)
        whole = without_durations(self.mutate("--probe", "--feature=features", status=1))
        survivors = {each["Mutation"]["Path"]: each["Reason"] for each in whole["results"] if each["Status"] != "killed"}
        self.assertEqual(survivors, {"$.scenarios[1].steps[1].arguments[0]": "loose", "$.scenarios[2]": "vacuous"})

        options = "--probe", "--feature=features", program
        listed = self.mutate(*options, "--list")
        self.assertEqual([each["ID"] for each in listed], [each["Mutation"]["ID"] for each in whole["results"]])
        expected = [(each["Mutation"], each["Reason"], each["Probes"]) for each in whole["results"]]

        def outcome(report):
            return [(each["Mutation"], each["Reason"], each["Probes"]) for each in report["results"]]
        self.assertEqual(outcome(self.mutate(*options, "--workers=3", "--confirm=1", "--min-score=80", status=0)), expected)
        self.assertEqual(outcome(self.mutate(*options, "--only", listed[-1]["ID"])), expected[-1:])
        for index in (1, 2, 3):
            self.mutate(*options, f"--shard={index}/3", f"--report=json={index}.json")
        self.assertEqual(outcome(self.mutate("--merge", "1.json", "2.json", "3.json")), expected)

        chosen = [each for each in expected if each[0]["Path"] in (*survivors, "$.scenarios[3].steps[0].table", "$.rules[0].background[0].arguments[0]")]
        only = "--only=" + ",".join(each[0]["ID"] for each in chosen)
        self.assertEqual(outcome(self.mutate("--probe", "--feature=features", "--engine=compile", only)), chosen)

    def test_a_round_trip_is_probed_on_both_engines(self):
        self.feature("Feature: F\nScenario Outline: S\nWhen I store <v>\nThen I load <v>\nExamples:\n| v |\n| true |")
        self.handlers("""
            APS_STEP("I store <v>") { *APS_WORLD(step, bool) = aps_bool(step, "v"); }
            APS_STEP("I load <v>") { ck_assert(*APS_WORLD(step, bool) == aps_bool(step, "v")); }""")
        for engine in ENGINES:
            self.assertEqual(verdicts(self.mutate("--probe", "--engine", engine, status=0)), [("killed", "assertion")] * 2)

    def test_a_probe_that_fails_on_leftovers_proves_nothing(self):
        program = self.program("Feature: F\nScenario: S\nThen it is 5", """APS_STEP_EXPR("it is {int}") {
            int64_t value = aps_i64(step, "$1");
            ck_assert(access("junk", F_OK) != 0);
            if (value > 5) ck_abort_msg("%d", mkdir("junk", 0700));
        }""")
        self.assertEqual(verdicts(self.mutate("--probe", program, "--unconfined", status=1)), [("error", "control")] * 2)


class ReadyMadePrograms(Suite):
    def test_features_are_found_by_content_and_a_stale_program_is_refused(self):
        self.handlers(SUM_STEPS)
        features = [self.feature(SUMS.replace("Sums", name), f"features/{name}.feature") for name in "ab"]
        program, no_compiler = self.suite(*features), {"CC": "false"}
        self.assertEqual(self.mutate(program, env=no_compiler, status=0)["summary"]["Killed"], 12)
        for paths, ids in ((["features/b.feature:8"], "m4 m5 m6"), (["features/b.feature:7:8"], "m1 m2 m3 m4 m5 m6"),
                           (["features/b.feature:3"], "m1 m2 m3 m4 m5 m6"), (["features/a.feature:7", "features/b.feature:2"], "m1 m2 m3 m7 m8 m9 m10 m11 m12"),
                           (["features/a.feature:7", "./features/a.feature"], "m1 m2 m3 m4 m5 m6")):
            report = self.mutate(program, *(f"--feature={path}" for path in paths), env=no_compiler, status=0)
            self.assertEqual([each["Mutation"]["ID"] for each in report["results"]], ids.split())
        self.assertIn("no examples row at line 99", self.call("gherkin-mutator", program, "--feature=features/a.feature:99", status=2).err)

        self.feature(SUMS.replace("Sums", "b").replace("| 1 | 2", "| 2 | 1"), features[1])
        for options, cause in (([program, "--feature=features"], "features/b.feature: error: ./suite does not hold"),
                               ([program, "--feature=features/a.feature", "--dialect=portable"], "parsed with --dialect full"),
                               (["--program=/bin/true"], "does not say which features"), (["--program=absent"], "cannot read")):
            run = self.call("gherkin-mutator", *options, status=1)
            self.assertEqual(run.out, "")
            self.assertIn(cause, run.err)

    def test_a_build_systems_program_serves_unless_the_options_need_another(self):
        built = self.program("Feature: F" + outline(["<a>"], "a", "1"), 'APS_STEP("<a>") {}').replace("--program", "--built")
        self.mutate(built, "--handlers=step_handlers", env={"CC": "false"}, status=1)
        self.assertIn("\n  gherkin-mutator --program ./suite --only m1\n", self.diagnostics)
        self.mutate(built, "--engine=compile", "--mutation-disk=1g", status=1)
        self.assertIn(" gherkin-mutator --mutation-disk 1g --only m1\n", self.diagnostics)
        self.assertTrue(self.exists("build/acceptance-mutation/m1"))

    def test_scenarios_in_c_leave_nothing_to_mutate(self):
        self.handlers('APS_SCENARIO("in C", "", "") {}')
        for option in (self.suite(), "--no-features"):
            self.assertRegex(self.call("gherkin-mutator", option).err, "^nothing to mutate: there are no features")


class Guards(Suite):
    def test_a_kill_that_does_not_repeat_and_kill_on_timeout(self):
        program = self.program("Feature: F" + "".join(outline([f"{step} <v>"], "v", "100") for step in ("check", "once", "hang", "stall")), """
            APS_STEP("check <v>") { ck_assert_int_eq(aps_int(step, "v"), 100); }
            APS_STEP("once <v>") { ck_assert(aps_int(step, "v") == 100 || mkdir("failed", 0700) != 0); }
            APS_STEP("hang <v>") { if (aps_int(step, "v") != 100) pause(); }
            APS_STEP("stall <v>") { if (access("failed", F_OK) == 0 && mkdir("stalled", 0700) == 0) pause(); }""")
        report = self.mutate(program, "--unconfined", "--kill-on-timeout", "--mutation-timeout=700ms", status=1)
        self.assertEqual(verdicts(report), [("killed", "assertion"), ("error", "flaky"), ("killed", "timeout"), ("error", "timeout")])

    def test_a_confined_value_is_skipped_never_stored_and_adds_up_in_shards(self):
        program = self.program("Feature: F" + outline(["<a> <b>"], "a | b", "100 | 100", "100 | 100"), """APS_STEP("<a> <b>") {
            ck_assert_int_eq(aps_int(step, "a"), 100);
            ck_assert(aps_int(step, "b") == 100 || unlink("precious") == 0);
        }""")
        self.write("precious", "data")
        for index in (1, 2):
            self.mutate(program, f"--shard={index}/2", f"--report=json={index}.json", status=0)
        for options in ((program, "--level=soft"), ("--merge", "1.json", "2.json")):
            report = self.mutate(*options, status=0)
            self.assertEqual((verdicts(report), report["summary"]["Skipped"]), ([("killed", "assertion")] * 2, 2))
            self.assertRegex(self.diagnostics, r"a-feature.feature:6:9: .*m2 .*tried to remove precious")

    def test_a_control_meets_what_its_own_worker_holds(self):
        program = self.program("Feature: F" + outline(["<a> <b> <c> <d> <e> <f>"], "a | b | c | d | e | f", " | ".join("5" * 6)), """
            static int journal;
            __attribute__((constructor)) static void open_journal(void) { journal = fileno(tmpfile()); }
            APS_STEP("<a> <b> <c> <d> <e> <f>") {
                aps_text(step);
                ck_assert_int_eq(lseek(journal, 0, SEEK_CUR), 0);
                if (aps_int(step, "a") != 5) ck_abort_msg("%d", (int)write(journal, "x", 1));
                if (aps_int(step, "f") != 5) { kill(getppid(), SIGKILL); pause(); }
            }""")
        for workers in (1, 3):
            report = self.mutate(program, f"--workers={workers}", status=1)
            self.assertEqual([each["Mutation"]["ID"] for each in report["results"] if each["Status"] == "killed"], [])

    def test_every_program_runs_from_one_path_and_never_beside_a_compiler(self):
        self.feature("Feature: F" + outline(["<a>"], "a", *["1"] * 10))
        self.handlers(LOG + """APS_STEP("<a>") {
            char path[4096] = "";
            ck_assert(readlink("/proc/self/exe", path, sizeof path - 1) > 0);
            log_line(path, 0);
        }""")
        compiler = self.script("logging-cc", f'echo "cc 1" >>log; {" ".join(words("CC", "cc"))} "$@"; s=$?; echo "cc -1" >>log; exit $s')
        self.mutate(env={"CC": compiler})
        compiling, most, paths = 0, 0, set()
        for line in self.read("log").splitlines():
            name, change = line.rsplit(" ", 1)
            compiling += int(change)
            most = max(most, compiling)
            if name != "cc":
                paths.add(name)
                self.assertEqual(compiling, 0)
        self.assertEqual(len(paths), 1)
        self.assertGreaterEqual(most, min(2, len(os.sched_getaffinity(0))))


class Lifecycle(Suite):
    STEPS = LOG + """
        APS_BEFORE_ALL() {
            log_line("start", aps_worker(step));
            ck_assert_msg(!getenv("NO_START"), "no server");
            if (getenv("ABSENT")) aps_skip(step, "absent");
            if (getenv("SLOW")) usleep(150000);
        }
        APS_AFTER_ALL() { log_line("stop", aps_worker(step)); ck_assert_msg(!getenv("NO_STOP"), "still running"); }
        APS_STEP("<a> <path>") {
            aps_exempt(step, "path", "all");
            if (aps_int(step, "a") == 300) aps_skip(step, "not here");
            ck_assert_int_eq(aps_int(step, "a") % 100, 0);
        }
    """

    def project(self):
        self.handlers(self.STEPS)
        text = outline(["<a> <path>"], "a | label | path", "100 | x | p", "200 | y | p", "300 | z | p", name="About <label>")
        return [self.feature(f"Feature: {name}{text}", f"features/{name}.feature") for name in "ab"]

    def test_workers_live_for_the_whole_run_and_skips_are_not_scored(self):
        program = self.suite(*self.project())
        whole = self.mutate(program, "--workers=2", status=0)
        self.assertEqual(sorted(self.read("log").splitlines()), ["start 0", "start 1", "stop 0", "stop 1"])
        self.assertEqual([each["Mutation"]["ID"] for each in whole["results"]], ["m1", "m4", "m10", "m13"])
        self.assertEqual(whole["summary"]["Skipped"], 14)
        for index in (1, 2):
            self.mutate(program, f"--shard={index}/2", f"--report=json={index}.json")
        self.assertEqual(without_durations(self.mutate("--merge", "1.json", "2.json")), without_durations(whole))

        self.assertEqual(self.mutate(program, env={"ABSENT": "1"}, status=0)["summary"]["Total"], 0)
        self.assertIn("every execution was skipped", self.diagnostics)
        self.assertEqual(set(verdicts(self.mutate(program, env={"NO_START": "1"}, status=1))), {("error", "baseline")})
        self.assertEqual(self.diagnostics.count("gherkin-mutator: error: "), 1)
        self.assertIn("no server", self.diagnostics)
        self.mutate(program, env={"NO_STOP": "1"}, status=1)
        self.assertIn("still running", self.diagnostics)

    def test_on_the_compile_engine(self):
        options = "--dialect=full", "--feature", self.project()[0], "--only=m1"
        self.mutate(*options, env={"SLOW": "1"}, status=0)
        self.assertEqual(self.read("log"), "start 0\nstop 0\n" * 5)
        self.assertIn("--engine fork", self.diagnostics)
        self.assertEqual(verdicts(self.mutate(*options, env={"NO_STOP": "1"}, status=1)), [("error", "baseline")])

    def test_ctrl_z_pauses_the_tests(self):
        program = self.program("Feature: F" + outline(["<a>"], "a", "1"), LOG + """APS_STEP("<a>") {
            if (aps_int(step, "a") == 1) return;
            log_line("", getpid());
            while (access("go", F_OK) != 0) usleep(10000);
        }""")
        process = self.start("gherkin-mutator", "--json", program, "--mutation-timeout=100s", preexec_fn=os.setpgrp)
        status = Path(f"/proc/{int(self.wait_for('log'))}/stat")
        process.send_signal(signal.SIGTSTP)
        os.waitpid(process.pid, os.WUNTRACED)
        deadline = time.monotonic() + 60
        while status.read_text().rsplit(") ", 1)[1][0] != "T":
            self.assertLess(time.monotonic(), deadline, "the test was never paused")
            time.sleep(0.02)
        self.write("go", "")
        process.send_signal(signal.SIGCONT)
        self.assertEqual(verdicts(json.loads(process.communicate(timeout=60)[0])), [("survived", "no-effect")])
