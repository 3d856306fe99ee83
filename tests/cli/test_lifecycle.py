"""Hooks around a whole run and around steps, and the ways in which an execution can end."""

import base64
import re
import signal
import time
import xml.etree.ElementTree as xml

from harness import Project, is_running, outline

ROWS = "Feature: F" + outline(["<what>"], "what", "a", "b", "c")


def printed(output):
    return re.findall(r"^=(.*)$", output, flags=re.M)


class GlobalHooks(Project):
    HOOKS = """
        static int prepared;
        static bool told_to(const char *what) { return getenv("DO") && !strcmp(getenv("DO"), what); }
        APS_BEFORE_ALL() {
            printf("=before %d\\n", aps_worker(step));
            prepared = 1;
            setenv("MADE", "yes", 1);
            if (told_to("skip")) aps_skip(step, "no %s", "server");
            if (told_to("crash")) abort();
            ck_assert_msg(!told_to("fail"), "cannot start");
            ck_assert_int_eq(system("setsid sleep 1000 & echo $! >server$APS_WORKER"), 0);
        }
        APS_AFTER_ALL() {
            printf("=after %d\\n", aps_worker(step));
            ck_assert_msg(!told_to("fail late"), "cannot stop");
        }
        APS_STEP("<what>") {
            ck_assert_int_eq(prepared++, 1);
            ck_assert_str_eq(getenv("MADE"), "yes");
            ck_assert_int_eq(system("kill -0 $(cat server$APS_WORKER)"), 0);
            if (told_to("hang") && system("echo >hanging") == 0) pause();
        }"""

    def assert_ends(self, pid):
        deadline = time.monotonic() + 30
        while is_running(pid):
            self.assertLess(time.monotonic(), deadline, "the server outlived the run")
            time.sleep(0.02)

    def test_they_run_once_for_each_worker(self):
        program = self.build(ROWS, self.HOOKS)
        self.assertEqual(printed(self.call(program).out), ["before 0", "after 0"])
        self.assertEqual(sorted(printed(self.call(program, "--jobs=2").out)), ["after 0", "after 1", "before 0", "before 1"])
        for server in ("server0", "server1"):
            self.assertFalse(is_running(int(self.read(server))))
        for option in ("--dry-run", "--list"):
            self.assertEqual(printed(self.call(program, option).out), [])

    def test_a_failure_in_one_fails_the_run_and_a_skip_skips_it(self):
        program = self.build(ROWS, self.HOOKS)
        for trouble, message, passes in (("fail", "cannot start", 0), ("crash", "SIGABRT", 0), ("fail late", "cannot stop", 3)):
            out = self.call(program, env={"DO": trouble}, status=1).out
            self.assertIn(message, out)
            self.assertEqual(out.count("PASS"), passes)
            report = xml.fromstring(self.call(program, "--format=junit", env={"DO": trouble}, status=1).out)
            self.assertIn(message, report.find(".//error").get("message"))
        run = self.call(program, env={"DO": "skip"})
        self.assertTrue(run.out.endswith("\n0 passed, 0 failed, 3 skipped\n"))
        self.assertIn("nothing was tested", run.err)

    def test_reports_keep_what_a_failed_one_printed_and_list_what_could_not_run(self):
        program = self.build(ROWS, self.HOOKS)
        run = self.call(program, "--report=junit=j.xml", "--report=message=m.ndjson", env={"DO": "fail"}, status=1)
        self.assertEqual(printed(run.out), ["before 0", "after 0"])
        self.assertIn("=before 0", self.read("m.ndjson"))
        hook, *cases = xml.fromstring(self.read("j.xml")).iter("testcase")
        self.assertEqual(hook.findtext("system-out"), "=before 0\n")
        self.assertEqual([case[0].tag for case in cases], ["skipped"] * 3)
        self.assertIn("# =after 0\n", self.call(program, "--format=tap", env={"DO": "fail late"}, status=1).out)

    def test_a_server_that_prints_much_is_not_held_up_while_a_report_is_written(self):
        program = self.build(ROWS, """
            APS_BEFORE_ALL() { ck_assert_int_eq(system("mkfifo ask; (cat ask; seq 100000; echo >done) &"), 0); }
            APS_STEP("<what>") { ck_assert_int_eq(system("test -e done || echo >ask; until test -e done; do sleep 0.01; done"), 0); }""")
        self.assertIn("\n100000\n", self.call(program, "--report=junit=j.xml").out)

    def test_a_worker_that_skips_leaves_its_share_to_the_others(self):
        program = self.build(ROWS, """
            APS_BEFORE_ALL() { if (aps_worker(step) == atoi(getenv("LACKING"))) aps_skip(step, "no board"); }
            APS_STEP("<what>") {
                ck_assert_int_ne(aps_worker(step), atoi(getenv("LACKING")));
                ck_assert_str_ne(aps_str(step, "what"), "b");
            }""")
        for worker in "01":
            out = self.call(program, "--jobs=2", env={"LACKING": worker}, status=1).out
            self.assertIn("no board", out)
            self.assertTrue(out.endswith("\n2 passed, 1 failed\n"), out)

    def test_what_they_start_never_outlives_the_run(self):
        program = self.build(ROWS, self.HOOKS)
        for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGKILL):
            process = self.start(program, env={"DO": "hang"})
            self.wait_for("hanging")
            process.send_signal(number)
            self.assertEqual(process.wait(30), -number)
            self.assert_ends(int(self.read("server0")))
            (self.root / "hanging").unlink()


class Interruption(Project):
    STEPS = """
        #include <pthread.h>
        static void say(void *what) { printf("=%s\\n", (char *)what); }
        static void *idle(void *unused) { for (;;) pause(); return unused; }
        static void hang_if(const char *where) {
            if (!strstr(getenv("HANG"), where)) return;
            if (strstr(getenv("HANG"), "thread")) pthread_create(&(pthread_t){0}, NULL, idle, NULL);
            dprintf(creat("hanging", 0600), "now");
            for (;;) sleep(1);
        }
        APS_BEFORE_ALL() { aps_defer(step, say, "last cleanup"); hang_if("start"); }
        APS_AFTER_ALL() { say("after all"); }
        APS_AFTER("") { say("after"); hang_if("hook"); }
        APS_STEP("a") { aps_defer(step, say, "cleanup"); hang_if("step"); }
        APS_STEP("b") { say("b"); }"""

    def interrupt(self, hang, number):
        process = self.start("./program", "--report=junit=j.xml", env={"HANG": hang})
        self.wait_for("hanging")
        process.send_signal(number)
        out = process.communicate(timeout=60)[0]
        (self.root / "hanging").unlink()
        self.assertEqual(process.returncode, -number)
        self.assertNotIn("PASS", out)
        self.assertIn("interrupted", xml.fromstring(self.read("j.xml")).find(".//error").get("message"))
        return printed(out)

    def test_after_hooks_and_cleanups_still_run_within_a_limit(self):
        self.build("Feature: F" + outline(["a", "b"], "n", "1", "2"), self.STEPS)
        last = ["after all", "last cleanup"]
        self.assertEqual(self.interrupt("step", signal.SIGINT), ["after", "cleanup", *last])
        self.assertEqual(self.interrupt("step thread", signal.SIGTERM), ["after", "cleanup", *last])
        self.assertEqual(self.interrupt("start", signal.SIGINT), last)
        self.assertEqual(self.interrupt("step hook", signal.SIGINT), ["after", *last])


class StepHooks(Project):
    def test_they_surround_each_step_that_runs(self):
        program = self.build("Feature: F\n@watched\nScenario: S\nGiven a\nThen b\nAnd a\nScenario: T\nGiven a", """
            APS_BEFORE_STEP("@watched") { printf("=before %s\\n", aps_text(step)); }
            APS_AFTER_STEP("@watched") { printf("=after %s %d\\n", aps_text(step), aps_failed(step)); }
            APS_AFTER("") { printf("=end %d\\n", aps_failed(step)); }
            APS_STEP("a") {}
            APS_STEP("b") { ck_abort(); }""")
        self.assertEqual(printed(self.call(program, status=1).out),
                         ["before a", "after a 0", "before b", "after b 1", "end 1", "end 0"])


class Endings(Project):
    def test_a_skip_passes_the_run_and_a_pending_step_fails_it(self):
        program = self.build("Feature: F" + outline(["<what>", "more"], "what", "pass", "skip", "pend", "spoil"), """
            APS_STEP("<what>") {
                if (*aps_str(step, "what") == 's') aps_skip(step, "needs %s", "<root>");
                if (!strcmp(aps_str(step, "what"), "pend")) aps_pending(step, "later");
            }
            APS_STEP("more") { puts("=more"); }
            APS_AFTER("") { ck_assert_str_ne(aps_str(step, "what"), "spoil"); }""")
        out = self.call(program, status=1).out
        self.assertEqual(re.findall(r"^[A-Z]{4,}", out, flags=re.M), ["PASS", "SKIP", "PENDING", "FAIL"])
        self.assertEqual(printed(out), ["more"])
        self.assertTrue(out.endswith("\n1 passed, 2 failed, 1 skipped\n"))
        self.call(program, "--only=S/example_2")

        self.call(program, "--report=tap=out/t.tap", "--report=junit=out/j.xml", status=1)
        self.assertEqual(re.findall(r"^(?:not )?ok.*", self.read("out/t.tap"), flags=re.M)[1:3],
                         ["ok 2 - S/example_2 # SKIP h1.c:1: needs <root>", "not ok 3 - S/example_3"])
        suite = xml.fromstring(self.read("out/j.xml"))[0]
        self.assertEqual(suite[1].find("skipped").get("message"), "h1.c:1: needs <root>")
        self.assertEqual(suite[2].find("failure").get("type"), "pending")

    def test_a_pass_on_a_retry_is_flaky(self):
        program = self.build(ROWS, """APS_STEP("<what>") {
            const char *what = aps_str(step, "what");
            ck_assert(*what == 'a' || (*what == 'b' && mkdir("tried", 0700) != 0));
        }""")
        out = self.call(program, "--retry=2", "--report=junit=j.xml", status=1).out
        self.assertEqual(re.findall(r"^[A-Z]{4,}", out, flags=re.M), ["PASS", "RETRY", "FLAKY", "RETRY", "RETRY", "FAIL"])
        self.assertTrue(out.endswith("\n1 flaky: passed only on a retry\n2 passed, 1 failed\n"))
        self.assertEqual([[child.tag for child in case] for case in xml.fromstring(self.read("j.xml"))[0]],
                         [[], ["flakyFailure"], ["failure", "rerunFailure", "rerunFailure"]])


class Evidence(Project):
    def test_junit_keeps_all_of_an_attempt_that_was_retried(self):
        program = self.build("Feature: F\nScenario: S\nGiven a", """APS_STEP("a") {
            if (mkdir("tried", 0700) != 0) return;
            puts("stalled");
            aps_attach(step, "trace", "image/png", "syn", 3);
            ck_abort_msg("no answer");
        }""")
        case = xml.fromstring(self.call(program, "--retry=1", "--format=junit").out).find(".//testcase")
        self.assertIn("no answer", case.findtext("flakyFailure/stackTrace"))
        self.assertIn("stalled", case.findtext("flakyFailure/system-out"))
        self.assertEqual(case.findtext("properties/property[@value='trace (attempt 1)']"), "data:image/png;base64,c3lu")

    def test_no_text_in_junit_is_too_long_for_libxml2(self):
        program = self.build("Feature: F\nScenario: S\nGiven a", r"""APS_STEP("a") {
            static char log[12 << 20];
            memset(log, '\1', sizeof log);
            memcpy(log + sizeof log - 4, "last", 4);
            aps_attach(step, "log", "text/plain", log, sizeof log);
        }""")
        report = xml.fromstring(self.call(program, "--format=junit").out)
        self.assertLess(max(len(text.encode()) for text in report.itertext()), 10_000_000)
        self.assertTrue(report.findtext(".//system-out").endswith("last\n"))
        self.assertTrue(base64.b64decode(report.findtext(".//property").split(",")[1]).endswith(b"last"))

    def test_attachments_reach_the_reports(self):
        program = self.build("Feature: F\nScenario: S\nGiven a", r"""APS_STEP("a") {
            aps_attach(step, "<note>", "text/plain", "two\nlines", 9);
            aps_attach(step, "blob", "image/png", "\0\377\1", 3);
        }""")
        self.assertIn("attached: <note> (text/plain, 9 bytes)\n          two\n          lines\n", self.call(program).out)
        self.assertIn("#   attached: blob (image/png, 3 bytes)", self.call(program, "--format=tap").out)
        blob = xml.fromstring(self.call(program, "--format=junit").out).find(".//property[@value='blob']")
        self.assertEqual(blob.text, "data:image/png;base64," + base64.b64encode(b"\0\377\1").decode())

    def test_a_log_is_attached_however_the_execution_fails(self):
        program = self.build("Feature: F" + outline(["<what>"], "what", "pass", "fail", "crash", "hang"), """
            APS_STEP("<what>") {
                const char *what = aps_str(step, "what");
                ck_assert_int_eq(chdir(aps_scratch_dir(step)), 0);
                aps_attach_on_failure(step, "log");
                dprintf(creat("log", 0600), "logged %s\\n", what);
                if (*what == 'c') abort();
                if (*what == 'h') pause();
                ck_assert_str_eq(what, "pass");
            }""")
        self.assertEqual(re.findall(r"logged (\w+)", self.call(program, "--timeout=2", status=1).out), ["fail", "crash", "hang"])

    def test_unequal_texts_are_shown_around_their_first_difference(self):
        program = self.build(ROWS, r"""APS_STEP("<what>") {
            const char *actual[] = {"1\n2\n3\nfour\n", "1\n2\n3\nfoul\n", "1\n2\n3\nfour"};
            aps_assert_text(step, actual[*aps_str(step, "what") - 'a'], actual[0]);
        }""")
        _, changed, unended = re.sub(r"(?m)^ {8}", "", self.call(program, status=1).out).split("FAIL")
        self.assertIn("at line 4, column 4 (- expected, + actual)\n  2\n  3\n- four\n+ foul\n", changed)
        self.assertIn("+ four\n  (no newline at the end)", unended)

    def test_equal_lines_after_a_difference_are_not_shown_as_changed(self):
        program = self.build(ROWS, r"""APS_STEP("<what>") {
            const char *actual[] = {"1\ntwo\n3\n4", "1\n3\n4", "1\nnew\n2\n3\n4"};
            aps_assert_text(step, actual[*aps_str(step, "what") - 'a'], "1\n2\n3\n4");
        }""")
        _, changed, missing, extra = re.sub(r"(?m)^ {8}", "", self.call(program, status=1).out).split("FAIL")
        self.assertIn("\n  1\n- 2\n+ two\n  3\n\n", changed)
        self.assertIn("\n  1\n- 2\n  3\n\n", missing)
        self.assertIn("\n  1\n+ new\n  2\n\n", extra)

    def test_a_message_that_is_cut_says_so(self):
        program = self.build("Feature: F\nScenario: S\nGiven a", 'APS_STEP("a") { ck_abort_msg("%20000d", 1); }')
        self.assertIn("[... cut]", self.call(program, status=1).out)

    def test_the_groups_inside_a_parameter_type_have_names(self):
        program = self.build("Feature: F\nScenario: S\nGiven 7 from 3x4", r"""
            APS_PARAMETER_TYPE("size", "(\\d+)x(\\d+)");
            APS_STEP_EXPR("{int} from {size}") {
                printf("=%s %d %d\n", aps_str(step, "$2"), aps_int(step, "$2.1"), aps_int(step, "$2.2"));
                ck_assert(!aps_has(step, "$2.3"));
            }""")
        self.assertEqual(printed(self.call(program).out), ["3x4 3 4"])
