"""Faults in a test and around it, on both engines. None may give a false verdict."""

import json
import os
import resource
import signal
import unittest

from harness import SANITIZED, SUMS, Project, is_running, outline, verdicts, words

# A sanitizer turns these signals into an exit of its own.
SEGFAULT = "exit" if SANITIZED else "crash"


class Faults:
    def mutate(self, *options, **keywords):
        return super().mutate("--engine", self.engine, *options, **keywords)

    def when_mutated(self, *faults, preamble="", notes=()):
        """A scenario for each fault, which happens only when its value is mutated. It may write the files in `notes`."""
        preamble += "".join(f'\nAPS_BEFORE_ALL() {{ fclose(fopen("{name}", "a")); }}' for name in notes)
        self.feature("Feature: F" + "".join(outline([f"{number} <v>"], "v", "100") for number in range(len(faults))))
        self.handlers(preamble + "\n" + "\n".join(
            f'APS_STEP("{number} <v>") {{ if (aps_int(step, "v") != 100) {{ {fault}; }} }}' for number, fault in enumerate(faults)))


class InTheTest(Faults):
    def test_crashes_and_exits_are_kills(self):
        faults = {"*(volatile int *)16 = 1": SEGFAULT, "abort()": "crash", "recurse(0)": SEGFAULT, "exit(0)": "exit",
                  "exit(2)": "exit", "_exit(0)": "exit", "raise(SIGTERM)": "crash"}
        self.when_mutated(*faults, preamble="""
            static int recurse(volatile char *last) { volatile char frame[999] = {1}; return frame[0] ? recurse(frame) + !last : 0; }""")
        self.assertEqual(verdicts(self.mutate(status=0)), [("killed", reason) for reason in faults.values()])

    @unittest.skipUnless(SANITIZED, "needs AddressSanitizer")
    def test_a_leak_is_a_kill(self):
        self.when_mutated("for (int i = 0; i < 9; i++) *APS_WORLD(step, void *) = malloc(9)")
        report = self.mutate(status=0)
        self.assertEqual(verdicts(report), [("killed", "exit")])
        self.assertIn("LeakSanitizer", report["results"][0]["Output"])

    def test_the_first_failure_stays_readable(self):
        self.when_mutated('ck_abort_msg("FIRST%100000d", 1)', 'aps_reject(step, "FIRST%100000d", 1)',
                          'aps_defer(step, fails, 0); ck_abort_msg("FIRST")', 'aps_defer(step, crashes, 0); ck_abort_msg("FIRST")',
                          preamble='void fails(void *p) { ck_abort_msg("%p", p); } void crashes(void *p) { if (!p) abort(); }')
        report = self.mutate(status=0)
        self.assertEqual([reason for _, reason in verdicts(report)], ["assertion", "invalid-value", "assertion", "assertion"])
        for result in report["results"]:
            self.assertIn(": FIRST", result["Output"])

    def test_hangs_are_timeouts_and_the_others_get_their_verdicts(self):
        self.when_mutated("for (volatile int i = 0;; i = !i) {}", "signal(SIGTERM, SIG_IGN); for (;;) pause()",
                          'if (system("echo $$ >pid; exec sleep 100")) abort()', "ck_abort()", notes=["pid"])
        report = self.mutate("--mutation-timeout=1500ms", "--workers=4", status=1)
        self.assertEqual(verdicts(report), [("error", "timeout")] * 3 + [("killed", "assertion")])
        self.assertIn("timed out after 1500ms", report["results"][0]["Error"])
        self.assertFalse(is_running(int(self.read("pid"))))

    def test_slow_tests_readers_and_background_children_survive(self):
        self.when_mutated("sleep(5)", "ck_assert_int_eq(getchar(), EOF)", 'ck_assert(!system("sleep 100 & echo $! >pid"))',
                          'ck_assert(!system("setsid sleep 100 & echo $! >daemon; sleep 0.1"))', notes=["pid", "daemon"])
        self.assertEqual(verdicts(self.mutate(stdin="input for the mutator\n")), [("survived", "no-effect")] * 4)
        self.assertEqual([is_running(int(self.read(name))) for name in ("pid", "daemon")], [False, False])

    def test_floods_and_binary_output_keep_their_verdicts(self):
        flood = 'static char block[1 << 20]; puts("START"); for (int i = 0; i < 1024; i++) fwrite(block, 1, sizeof block, stdout); puts("END")'
        self.when_mutated(flood, 'fwrite("a\\0b\\377c\\303", 1, 6, stderr); ck_abort()')
        report = self.mutate("--mutation-timeout=100s")
        self.assertEqual(verdicts(report), [("survived", "no-effect"), ("killed", "assertion")])
        flooded, binary = (result["Output"] for result in report["results"])
        self.assertRegex(flooded, r"(?s)^START\n.*output cut.*END\nPASS")
        self.assertLessEqual(len(flooded.encode()), 64 * 1024)
        self.assertTrue(binary.startswith("a\ufffdb\ufffdc\ufffd\nFAIL"))

    @unittest.skipIf(SANITIZED, "a sanitizer needs more address space")
    def test_a_flood_needs_little_memory(self):
        self.when_mutated("static char block[1 << 20]; for (int i = 0; i < 300; i++) fwrite(block, 1, sizeof block, stdout)")
        compiler = self.script("uncapped-cc", f'ulimit -v unlimited; exec {" ".join(words("CC", "cc"))} "$@"')
        report = self.mutate("--mutation-timeout=100s", env={"CC": compiler},
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (100 << 20, resource.RLIM_INFINITY)))
        self.assertEqual(verdicts(report), [("survived", "no-effect")])

    def test_signals_from_outside_are_errors(self):
        self.when_mutated('ck_assert(!system("kill -KILL $PPID; sleep 9"))', 'ck_assert(!system("kill -TERM $PPID; sleep 9"))',
                          "aps_scratch_dir(step); kill(getppid(), SIGKILL); pause()", "ck_abort()")
        self.assertEqual(verdicts(self.mutate()), [("error", "interrupted")] * 2 + [("error", "worker"), ("killed", "assertion")])


class SharedState(Faults):
    """Confinement would clear most of this state away, and controls must hold without it."""

    def mutate(self, *options, **keywords):
        return super().mutate("--unconfined", *options, **keywords)

    def test_a_lock_that_a_killed_mutant_leaves_kills_nothing(self):
        self.feature("Feature: F" + outline(["lock <a> <b>"], "a | b", "100 | 100"))
        self.handlers("""APS_STEP("lock <a> <b>") {
            int a = aps_int(step, "a");
            ck_assert(symlink("held", "lock") == 0);
            aps_int(step, "b");
            ck_assert_int_eq(a, 100);
            unlink("lock");
        }""")
        report = self.mutate(status=1)
        self.assertEqual(verdicts(report), [("error", "control"), ("error", "unrelated")])
        for result in report["results"]:
            self.assertRegex(result["Error"], "state shared.*--whole-feature --workers 1")

    def test_a_lock_that_the_next_mutant_fails_on_and_clears_kills_nothing(self):
        self.feature("Feature: F" + outline(["<a> <b>"], "a | b", "100 | 100"))
        for ending in ("abort()", "_exit(1)"):
            self.handlers("""static void unlock(void *name) { unlink(name); }
            APS_STEP_EXPR("{int} {int}") {
                aps_defer(step, unlock, "lock");
                ck_assert(symlink("held", "lock") == 0);
                if (aps_int(step, "$1") != 100) %s;
            }""" % ending)
            self.assertEqual(verdicts(self.mutate(status=1)), [("error", "control"), ("survived", "unread")])

    def test_what_a_failed_control_leaves_kills_nothing_in_the_next_row(self):
        self.feature("Feature: F" + outline(["spoil <v>"], "v", "100") + outline(["mend <v>"], "v", "100"))
        self.handlers("""
            APS_STEP("spoil <v>") { ck_assert(aps_int(step, "v") == 100 ? access("junk", F_OK) : !mkdir("junk", 0700)); }
            APS_STEP("mend <v>") { aps_int(step, "v"); ck_assert(rmdir("junk") != 0); }""")
        self.assertEqual(verdicts(self.mutate(status=1)), [("survived", "no-effect")] * 2)

    def test_dependent_scenarios_need_the_whole_feature(self):
        self.feature("Feature: F" + outline(["save <v>"], "v", "100") + outline(["load <v>"], "v | spare", "100 | 1"))
        self.handlers("""
            APS_STEP("save <v>") { unlink("saved"); ck_assert(symlink(aps_str(step, "v"), "saved") == 0); }
            APS_STEP("load <v>") {
                char saved[9] = "";
                const char *expected = aps_str(step, "v");
                ck_assert(readlink("saved", saved, 8) > 0 && unlink("saved") == 0);
                ck_assert_str_eq(saved, expected);
            }""")
        self.assertEqual(verdicts(self.mutate("--only=m3")), [("error", "control")])
        self.assertEqual(verdicts(self.mutate("--whole-feature", "--workers=1")),
                         [("killed", "assertion"), ("survived", "unused-column"), ("killed", "assertion")])

    def test_a_value_read_only_after_the_failure_does_not_count(self):
        self.feature("Feature: F" + outline(["a"], "v", "100"))
        self.handlers("""
            APS_STEP("a") { ck_assert(symlink("held", "once") == 0 || unlink("once") != 0); }
            APS_AFTER("") { aps_int(step, "v"); }""")
        self.assertEqual(verdicts(self.mutate()), [("error", "unrelated")])


class AroundTheTest(Faults):
    def test_a_broken_baseline_is_shown_once_and_spares_other_features(self):
        self.sums()
        self.feature(SUMS.replace("11 ", "12 "), "features/0.feature")
        run = self.call("gherkin-mutator", "--feature=features", "--json", "--engine", self.engine, status=1)
        self.assertEqual(verdicts(json.loads(run.out)), [("killed", "assertion")] * 3 + [("error", "baseline")] * 3 + [("killed", "assertion")] * 6)
        self.assertEqual((run.out + run.err).count("== 12"), 1)

    def test_whatever_keeps_the_tests_from_running_is_an_error(self):
        self.sums()
        self.write("broken.c", "this is no C")
        cases = [([], {"CC": "no-such-compiler"}), ([], {"LDLIBS": "-lno-such-library"}), (["--handlers=broken.c"], {}),
                 (["--handlers=absent"], {}), (["--run-under=no-such-wrapper"], {}), (["--run-under=true"], {}),
                 (["--run-under", self.script("object-at-exit", '"$@"; exit 3')], {})]
        for options, env in cases:
            with self.subTest(options=options, env=env):
                self.assertEqual(set(verdicts(self.mutate(*options, env=env, status=1))), {("error", "baseline")})
                self.assertIn("error: ", self.diagnostics)

    def test_checks_variables_change_nothing(self):
        self.when_mutated("ck_abort()", "")
        report = self.mutate(env={"CK_RUN_CASE": "", "CK_DEFAULT_TIMEOUT": "0.0001", "TEMP": "/no/such/folder"})
        self.assertEqual(verdicts(report), [("killed", "assertion"), ("survived", "no-effect")])

    def test_a_report_that_cannot_be_written_fails_the_run(self):
        self.when_mutated("ck_abort()")
        for redirection in (">&-", ">/dev/full", "--report json=/dev/full"):
            run = self.call("sh", "-c", f"gherkin-mutator --engine {self.engine} {redirection}", status=1)
            self.assertIn("cannot write", run.err)

    def stuck_project(self):
        self.feature("Feature: F" + outline(["<a> <b>"], "a | b", "100 | 100", "100 | 100"))
        self.handlers("""APS_STEP("<a> <b>") {
            ck_assert_int_eq(aps_int(step, "a"), 100);
            if (aps_int(step, "b") == 100) return;
            aps_scratch_dir(step);
            signal(SIGTERM, SIG_IGN);
            ck_assert(!system("echo $$ >pid; exec sleep 100"));
        }""")

    def test_a_signal_keeps_the_finished_verdicts(self):
        self.stuck_project()
        for number in (signal.SIGINT, signal.SIGTERM):
            (self.root / "pid").unlink(missing_ok=True)
            process = self.start("gherkin-mutator", "--json", "--engine", self.engine, "--mutation-timeout=100s")
            sleeper = int(self.wait_for("pid"))
            process.send_signal(number)
            report = json.loads(process.communicate(timeout=30)[0])
            self.assertEqual((process.returncode, verdicts(report)), (1, [("killed", "assertion")] + [("error", "interrupted")] * 3))
            self.assertEqual((is_running(sleeper), os.listdir(self.temporary)), (False, []))

    def test_the_runs_timeout_makes_the_unfinished_errors(self):
        self.stuck_project()
        report = self.mutate("--timeout=2s", "--mutation-timeout=100s", status=1)
        self.assertEqual(verdicts(report)[1:], [("error", "timeout")] * 3)
        self.assertEqual(report["results"][3]["Error"], "the run timed out after 2s")
        self.assertEqual(set(verdicts(self.mutate("--timeout=1ms", status=1))), {("error", "timeout")})

    def test_a_kill_that_no_control_confirmed_is_an_error(self):
        self.feature("Feature: F" + outline(["<a>"], "a", "100"))
        self.handlers("""APS_STEP("<a>") {
            if (aps_int(step, "a") != 100) ck_abort_msg("%d", symlink("held", "stuck"));
            ck_assert(!system("if [ -L stuck ]; then echo $$ >pid; sleep 100; fi"));
        }""")
        process = self.start("gherkin-mutator", "--json", "--engine", self.engine, "--mutation-timeout=100s", "--unconfined")
        self.wait_for("pid")
        process.terminate()
        self.assertEqual(verdicts(json.loads(process.communicate(timeout=30)[0])), [("error", "interrupted")])


for _faults in (InTheTest, SharedState, AroundTheTest):
    for _engine in ("compile", "fork"):
        _name = f"{_faults.__name__}_{_engine}"
        globals()[_name] = type(_name, (_faults, Project), {"engine": _engine})


class OneMutantsBuild(Project):
    def test_a_compiler_that_fails_hangs_or_writes_nonsense(self):
        self.sums()
        compiler = self.script("moody-cc", f"""
            for output; do :; done
            case $output in
            */m1/*) echo "out of order" >&2; exit 1;;
            */m2/*) trap '' TERM; echo $$ >pid; exec sleep 1000;;
            */m3/*) echo nonsense >"$output"; exit 0;;
            */m4/*) printf '#!/bin/sh\\nexit 1' >"$output"; chmod +x "$output"; exit 0;;
            esac
            exec {" ".join(words("CC", "cc"))} "$@"
        """)
        report = self.mutate(env={"CC": compiler}, status=1)
        self.assertEqual(verdicts(report), [("error", "compile"), ("error", "timeout"), ("error", "start"), ("error", "start"),
                                            ("killed", "assertion"), ("killed", "assertion")])
        self.assertEqual((report["results"][0]["Output"], is_running(int(self.read("pid")))), ("out of order\n", False))

    def test_a_disk_that_fills_up(self):
        self.sums()
        wrapper = self.script("fill-up", 'prlimit --pid "$(cat pid)" --fsize=200:; exec "$@"')
        run = self.call("sh", "-c", f"echo $$ >pid; exec gherkin-mutator --json --run-under {wrapper}", status=1)
        self.assertEqual(set(verdicts(json.loads(run.out))), {("error", "io")})
