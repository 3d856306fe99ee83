"""gherkin-mutator: selection, reasons, advice and the way it builds."""

import itertools
import json
import os
import pty
import random
import re
import xml.etree.ElementTree as xml

from harness import ENGINES, SANITIZED, SUM_STEPS, SUMS, Project, outline, verdicts, without_durations, words


class Selection(Project):
    def two_features(self):
        self.handlers(SUM_STEPS)
        self.feature(SUMS.replace("Examples", "@second\nExamples"), "features/b/sums.feature")
        self.feature(SUMS, "features/a/sums.feature")
        self.write("features/a/.#sums.feature", "an editor's file")

    def test_ids_run_on_across_features_and_outlast_any_selection(self):
        self.two_features()
        listed = self.mutate("--feature=features", "--list")
        self.assertEqual([(each["ID"], each["Feature"][9], each["Line"], each["Column"]) for each in listed[4:7]],
                         [("m5", "a", 8, 13), ("m6", "a", 8, 17), ("m7", "b", 8, 13)])
        self.assertFalse(self.exists("build"))
        for option, expected in (("--only=m8,m2", [1, 7]), ("--tags=@second", range(6, 12)), ("--shard=2/3", range(4, 8))):
            report = self.mutate("--feature=features", "--dialect=full", "--engine=fork", option, status=0)
            self.assertEqual([result["Mutation"] for result in report["results"]], [listed[i] for i in expected])
            self.assertEqual(report["summary"]["Total"], len(expected))

    def test_the_text_report_names_each_of_several_features(self):
        self.two_features()
        lines = self.call("gherkin-mutator", "--feature=features", "--only=m1,m2,m7").out.splitlines()
        self.assertEqual([lines[1], lines[4]], ["feature features/a/sums.feature", "feature features/b/sums.feature"])

    def test_wrong_usage(self):
        self.sums()
        for options in ("--only=m7", "--only=7", "--tags=@none", "--tags=(", "--workers=x", "--timeout=1x", "--timeout=-1",
                        "--mutation-timeout=", "--engine=x", "--scope=x", "--shard=0/2", "--shard=3/2", "--shard=1",
                        "--min-score=101", "--report=pdf=x", "--report=html", "--merge", "--merge a --only=m1", "stray",
                        "--runner-worker=x --scope=all", "--generated-dir=x", "--work-dir=", "--only=p1", "--confirm=-1",
                        "--level=x", "--mutation-memory=0", "--mutation-disk=1X", "--mutation-disk=9999999T", "--unconfined --mutation-memory=1.5GiB",
                        "--status-interval=x", "--probe --dialect=portable", "--probe --runner-worker=x",
                        "--program=x --engine=compile", "--kill-on-timeout --runner-worker=x", "--merge a --level=hard"):
            with self.subTest(options):
                self.assertEqual(self.call("gherkin-mutator", *options.split(), status=2).out, "")

    def test_an_unreadable_feature(self):
        self.assertIn("cannot read", self.call("gherkin-mutator", status=1).err)
        self.feature("Feature: F\nScenario: S\nGiven a\nBut b")
        self.assertEqual(self.call("gherkin-mutator", "--strict", status=1).out, "")

    def test_nothing_to_mutate_still_needs_a_passing_feature(self):
        self.feature("Feature: F\nScenario: S\nGiven a")
        self.handlers('APS_STEP("a") {}')
        run = self.call("gherkin-mutator")
        self.assertEqual((run.out, run.err), ("total=0 killed=0 survived=0 errors=0\n", "nothing to mutate\n"))
        self.handlers('APS_STEP("a") { ck_abort(); }')
        self.call("gherkin-mutator", status=1)

    def test_equivalent_columns_are_left_out_and_counted(self):
        self.feature(SUMS.replace("Given", "equivalent: a, sum -- a reason\nGiven"))
        self.handlers(SUM_STEPS)
        report = self.mutate("--dialect=full", status=0)
        self.assertEqual([result["Mutation"]["ID"] for result in report["results"]], ["m2", "m5"])
        self.assertEqual((report["summary"]["Skipped"], self.diagnostics), (4, "4 mutations skipped by 'equivalent:' lines\n"))


class Explanations(Project):
    def weak_project(self):
        self.feature("Feature: F" + outline(["<checked> <ignored> <loose> <word>", "pick <choice>"],
                                            "checked | choice | ignored | loose | spare | word",
                                            "1 | tea | 2 | 3 | 4 | yes", "1 | tea | 2 | 3 | 4 | yes"))
        self.handlers("""
            APS_STEP("<checked> <ignored> <loose> <word>") {
                ck_assert_int_eq(aps_int(step, "checked"), ONE);
                ck_assert(aps_int(step, "loose") >= 0 && aps_has(step, "ignored"));
                if (strcmp(aps_str(step, "word"), "yes")) aps_reject(step, "unknown word");
            }
            APS_STEP_EXPR("pick tea/jam") {}""")
        self.env["CPPFLAGS"] = "'-DONE=(0 + 1)'"

    def test_every_result_has_its_reason(self):
        self.weak_project()
        for engine in ENGINES:
            self.assertEqual(verdicts(self.mutate("--engine", engine, status=1)), 2 * [
                ("killed", "assertion"), ("killed", "undefined-step"), ("survived", "unread"),
                ("survived", "no-effect"), ("survived", "unused-column"), ("killed", "invalid-value")])

    def test_stderr_explains_each_column_once_and_its_replay_command_works(self):
        self.weak_project()
        self.mutate("--engine=fork", "--work-dir=it's here")
        lines = self.diagnostics.splitlines()
        self.assertEqual([line.split("): ")[0] for line in lines[:3]], [
            "features/a-feature.feature:7:13: warning: column 'ignored' survived in 2 of 2 rows (m3, unread",
            "features/a-feature.feature:7:17: warning: column 'loose' survived in 2 of 2 rows (m4, no-effect",
            "features/a-feature.feature:7:21: warning: column 'spare' survived in 2 of 2 rows (m5, unused-column"])
        self.assertRegex(lines[3], "^4 of 6 kills prove less.*2 invalid-value, 2 undefined-step$")
        del self.env["CPPFLAGS"]
        self.assertIn("total=1 killed=0 survived=1", self.call("sh", "-c", lines[-1], status=1).out)
        self.call("./it's here/m3/a-feature_test", "--no-fork")

    def test_a_score_tolerates_survivors_and_never_errors(self):
        self.weak_project()
        self.mutate("--engine=fork", "--min-score=50", status=0)
        self.mutate("--engine=fork", "--min-score=50.1", status=1)
        self.mutate("--engine=fork", "--min-score=0", "--run-under=false", status=1)

    def test_control_characters_are_escaped_in_the_text_report(self):
        self.feature("Feature: F" + outline(["a"], "v", "one\\ntwo\x1b[0m"))
        listing = self.call("gherkin-mutator", "--dialect=full", "--list").out
        self.assertIn(r".v: one\ntwo\x1b[0m -> ", listing)
        self.assertEqual(listing.count("\n"), 1)

    def test_a_terminal_gets_a_live_progress_line(self):
        self.sums()
        screen, terminal = pty.openpty()
        self.call("gherkin-mutator", stderr=terminal)
        shown = os.read(screen, 65536)
        os.close(screen)
        os.close(terminal)
        self.assertRegex(shown, rb"\d/6: \d killed, 0 survived, 0 errors")
        self.assertTrue(shown.endswith(b"\r\033[K"))


class WhatRuns(Project):
    def logged_runs(self, *options):
        self.feature("Feature: F" + outline(["<a>"], "a", "100", "200"))
        self.handlers("""APS_STEP("<a>") {
            FILE *log = fopen("log", "a");
            int a = aps_int(step, "a");
            fprintf(log, "%s%d ", a % 100 ? "mutant" : "", (a + 50) / 100);
            fclose(log);
            ck_assert_int_eq(a % 100, 0);
        }""")
        self.write("log", "")
        self.mutate(*options, status=0)
        return self.read("log").strip()

    def test_a_baseline_then_each_rows_mutants_and_its_control(self):
        for engine in ENGINES:
            self.assertEqual(self.logged_runs("--engine", engine), "1 2 " + "mutant1 " * 3 + "1 " + "mutant2 " * 3 + "2")
            self.assertEqual(self.logged_runs("--engine", engine, "--whole-feature", "--workers=0"),
                             "1 2 " + "mutant1 2 " * 3 + "1 2 " + "1 mutant2 " * 3 + "1 2")

    def test_handlers_compile_once_and_only_the_compile_engine_builds_mutants(self):
        self.sums()
        compiler = self.script("logging-cc", f'echo "$*" >>log; exec {" ".join(words("CC", "cc"))} "$@"')
        for engine, links in (("fork", 0), ("compile", 6)):
            self.write("log", "")
            self.mutate("--engine", engine, env={"CC": compiler}, status=0)
            log = self.read("log")
            self.assertEqual((log.count("-c step_handlers"), len(re.findall(r"/m\d/generated", log))), (1, links))
            self.assertEqual(self.exists("build/acceptance-mutation/m1"), links > 0)

    def test_a_missing_fast_linker_is_done_without(self):
        self.sums()
        compiler = self.script("plain-cc", f'case "$*" in *fuse-ld*) exit 1;; esac; exec {" ".join(words("CC", "cc"))} "$@"')
        self.assertEqual(self.mutate("--only=m1", env={"CC": compiler})["summary"]["Killed"], 1)

    def test_a_mutant_is_linked_with_libm_only_if_the_code_uses_it(self):
        self.feature("Feature: F" + outline(["<a>"], "a", "8"))
        compiler = self.script("logging-cc", f'echo "$*" >>log; exec {" ".join(words("CC", "cc"))} "$@"')
        for check, uses_libm in ('cbrt(aps_int(step, "a")) == 2', True), ('aps_int(step, "a") == 8', SANITIZED):
            with self.subTest(check):
                self.handlers('#include <math.h>\nAPS_STEP("<a>") { ck_assert(%s); }' % check)
                self.write("log", "")
                self.mutate(env={"CC": compiler, "LDFLAGS": os.environ.get("LDFLAGS", "") + " -Wl,--as-needed"}, status=0)
                link, = [line.split() for line in self.read("log").splitlines() if "/m1/" in line]
                self.assertEqual("-lm" in link, uses_libm)

    def test_tests_run_one_at_a_time_unless_workers_are_asked_for(self):
        self.feature("Feature: F" + outline(["<a>"], "a", *["1"] * 4))
        self.handlers("""APS_STEP("<a>") {
            if (aps_int(step, "a") == 1) return;
            if (symlink("held", "lock") != 0) mkdir("overlap", 0700);
            for (int i = 0; i < (getenv("PATIENT") ? 3000 : 10) && access("overlap", F_OK) != 0; i++) usleep(10000);
            unlink("lock");
        }""")
        self.mutate("--unconfined")
        self.assertFalse(self.exists("overlap"))
        self.mutate("--unconfined", "--engine=fork", "--workers=4", env={"PATIENT": "1"})
        self.assertTrue(self.exists("overlap"))

    def test_objects_libraries_and_a_wrapper(self):
        self.feature(SUMS)
        self.call("cc", "-c", self.write("add.c", "int add(int a, int b) { return a + b; }"))
        self.call("ar", "rc", "libadd.a", "add.o")
        self.compile("-c", self.handlers("int add(int, int);" + SUM_STEPS.replace('aps_int(step, "a") +', 'add(aps_int(step, "a"), 0) +')),
                     output="steps.o")
        wrapper = self.script("wrap", 'printf chatter; echo "$1" >>log; shift; exec "$@"')
        self.mutate("--handlers=steps.o", "--only=m1", "--run-under", f"{wrapper} 'two words'",
                    env={"LDFLAGS": "-L.", "LDLIBS": "-ladd"}, status=0)
        self.assertEqual(self.read("log"), "two words\n" * 5)


class EnginesAgree(Project):
    def test_on_generated_features(self):
        generator = random.Random(4)
        values = ["1", "-7", "2.5", "true", "tea", "", "a, b", "2026-01-01", "é"]
        verbs = itertools.cycle(["checks", "reads", "ignores", "parses", "reads", "crashes on", "exits on"])
        self.handlers("""
            static bool changed(aps_step *step) { return strcmp(aps_str(step, "$1"), aps_str(step, "$2")) != 0; }
            APS_STEP_EXPR("it checks [{}] as [{}]") { ck_assert(!changed(step)); }
            APS_STEP_EXPR("it reads [{}] as [{}]") { changed(step); }
            APS_STEP_EXPR("it ignores [{}] as [{}]") {}
            APS_STEP_EXPR("it parses [{}] as [{}]") { if (changed(step)) aps_bool(step, "$1"); }
            APS_STEP_EXPR("it crashes on [{}] as [{}]") { if (changed(step)) abort(); }
            APS_STEP_EXPR("it exits on [{}] as [{}]") { if (changed(step)) exit(0); }""")
        scenarios = []
        for _ in range(8):
            row = generator.choices(values, k=3)
            steps = [f"it {next(verbs)} [<{name}>] as [{value}]" for name, value in zip("ab", row)]
            scenarios.append(outline(steps, "a | b | c", " | ".join(row)))
        self.feature("Feature: F" + "".join(scenarios))
        compiled, forked = (without_durations(self.mutate("--scope=all", "--engine", engine)) for engine in ENGINES)
        self.assertEqual(compiled, forked)
        self.assertGreaterEqual(len(set(verdicts(forked))), 7)


class ScopeAll(Project):
    FEATURE = '''
        Feature: F
          Background:
            Given 9 items named "setup"
          Scenario: No examples
            Given 3 items named "é tea"
            And prices:
              | item | price |
              | tea  | 2     |
              | jam  | 4     |
            And a grid:
              | x |
            And a note:
              """

                  indented
              """
    '''
    STEPS = """
        APS_STEP_EXPR("{int} items named {string}") {
            int count = aps_int(step, "$1");
            ck_assert(count == 9 || (count == 3 && !strcmp(aps_str(step, "$2"), "é tea")));
        }
        APS_STEP("prices:") { for (int price = 2; aps_next_row(step); price += 2) ck_assert_int_eq(aps_int(step, "price"), price); }
        APS_STEP("a grid:") { ck_assert_str_eq(aps_table_cell(step, 0, 0), "x"); }
        APS_STEP("a note:") { ck_assert_str_eq(aps_doc_string(step), "\\n    indented"); }
    """

    def test_only_the_ignored_table_column_survives(self):
        self.feature(self.FEATURE)
        self.handlers(self.STEPS)
        for engine in ENGINES:
            results = self.mutate("--dialect=full", "--scope=all", "--engine", engine, status=1)["results"]
            self.assertEqual([("{Path} {Original} {Line}:{Column}".format(**each["Mutation"])[15:], each["Reason"]) for each in results], [
                ("steps[0].arguments[0] 3 5:11", "assertion"), ("steps[0].arguments[1] é tea 5:26", "assertion"),
                ("steps[1].table[1][0] tea 8:9", "unread"), ("steps[1].table[1][1] 2 8:16", "assertion"),
                ("steps[1].table[2][0] jam 9:9", "unread"), ("steps[1].table[2][1] 4 9:16", "assertion"),
                ("steps[3].docString indented 15:11", "assertion"), ("steps[2].table[0][0] x 11:9", "assertion")])
            self.assertIn(":8:9: warning: column 'item' survived in 2 of 2 rows", self.diagnostics)

    def test_it_is_suggested_when_the_examples_hold_nothing(self):
        self.feature(self.FEATURE)
        self.handlers(self.STEPS)
        self.mutate("--dialect=full", status=0)
        self.assertRegex(self.diagnostics, "^nothing to mutate.*--scope all would mutate 8 values")

    def test_additions_come_last_skip_placeholders_and_keep_their_ids_under_tags(self):
        self.feature(self.FEATURE, "features/a.feature")
        self.feature("Feature: G\n@b" + outline(['<count> items named "é tea"', 'a grid:\n| <x> |', 'a note:\n"""\n\n    <note>\n"""'],
                                               "count | note | x", "00003 | indented | x"), "features/b.feature")
        self.handlers(self.STEPS)
        options = ("--feature=features", "--dialect=full", "--scope=all", "--engine=fork")
        listed = self.mutate(*options, "--list")
        self.assertEqual("".join(each["Feature"][9] for each in listed), "bbb" + "a" * 7 + "ba")
        report = self.mutate(*options, "--tags=@b", status=0)
        self.assertEqual([each["Mutation"] for each in report["results"]], listed[:3] + listed[-2:-1])

    def test_a_scenario_that_the_tags_exclude_never_runs(self):
        self.feature("Feature: F\n@live\nScenario: A\nGiven wipe:\n| a |\n| 1 |\nScenario: B\nGiven a grid:\n| x |")
        self.handlers(self.STEPS + 'APS_STEP("wipe:") { aps_next_row(step); mkdir("wiped", 0700); }')
        options = ("--dialect=full", "--scope=all", "--list")
        narrowed = self.mutate(*options, "--tags=not @live")
        self.assertFalse(self.exists("wiped"))
        listed = self.mutate(*options)
        self.assertEqual(([each["ID"] for each in listed], listed[1:]), (["m1", "m3"], narrowed))
        self.assertIn("no mutation m2", self.call("gherkin-mutator", *options, "--only=m2", status=2).err)

    def test_equivalent_names_a_column_of_a_raw_grid_too(self):
        self.feature("Feature: F\nScenario: S\nequivalent: note -- free text\nGiven a grid:\n| x | note |")
        self.handlers(self.STEPS)
        summary = self.mutate("--dialect=full", "--scope=all", status=0)["summary"]
        self.assertEqual((summary["Killed"], summary["Skipped"]), (1, 1))


class Shards(Project):
    def shard(self, spec, *options):
        name = f"shard-{spec.replace('/', '-')}{len(options)}.json"
        self.mutate("--engine=fork", "--shard", spec, f"--report=json={name}", *options)
        return name

    def test_the_merged_report_equals_the_whole_runs(self):
        self.feature(SUMS.replace("| sum |", "| sum | x | y |").replace("3   |", "3 | 1 | 1 |").replace("11  |", "11 | 1 | 1 |")
                     .replace("Given", "equivalent: y -- a reason\nGiven"))
        self.handlers(SUM_STEPS)
        whole = self.mutate("--dialect=full", status=1)
        text = self.call("gherkin-mutator", "--dialect=full", status=1).out
        for count in (3, 9):
            names = [self.shard(f"{index}/{count}", "--dialect=full") for index in range(count, 0, -1)]
            self.assertEqual(without_durations(self.mutate("--merge", *names, status=1)), without_durations(whole))
        self.assertEqual(self.call("gherkin-mutator", "--merge", *names, "--min-score=75", "--report=html=page.html").out, text)
        self.assertIn("75.0%", self.read("page.html"))

    def test_a_failing_feature_with_no_mutations_shows_in_the_merged_reports(self):
        self.sums()
        self.feature("Feature: G\nScenario: S\nGiven no such step", "features/b.feature")
        names = [self.shard(f"{index}/2", "--feature=features") for index in (1, 2)]
        summary = self.mutate("--merge", *names, "--report=junit=j.xml", status=1)["summary"]
        self.assertEqual((summary["Killed"], summary["Errors"], summary["BaselineFailed"]), (6, 0, True))
        junit = xml.fromstring(self.read("j.xml"))
        self.assertEqual((junit.get("errors"), len(junit.findall("*/testcase/error"))), ("1", 1))
        self.mutate("--feature=features/b.feature", status=1)
        self.assertNotIn("nothing to mutate", self.diagnostics)

    def test_a_missing_repeated_or_foreign_shard_is_an_error(self):
        self.sums()
        one, two = self.shard("1/2"), self.shard("2/2")
        self.write("whole.json", json.dumps(self.mutate("--only=m1")))
        cut = json.loads(self.read(two))
        cut["results"].pop()
        self.write("cut.json", json.dumps(cut))
        self.feature(SUMS.replace("| 1 | 2", "| 2 | 1"))
        cases = [([one], "shard 2/2 of this run is missing"), ([two], "shard 1/2 of this run is missing"),
                 ([one, two, one], "shard 1/2 is repeated"), ([one, self.shard("2/2", "--workers=1")], "another run"),
                 ([one, self.shard("2/3")], "another run"), (["whole.json"], "only the reports of --shard"),
                 ([one, "cut.json"], "does not hold all")]
        for names, cause in cases:
            run = self.call("gherkin-mutator", "--merge", *names, status=1)
            self.assertEqual((run.out, cause in run.err), ("", True), run.err)
