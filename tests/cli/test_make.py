"""The make fragment and acceptance-init."""

import json
import os
import re
import signal
import subprocess
import time
import xml.etree.ElementTree as xml

from harness import ROOT, SUM_STEPS, SUMS, Project, is_running, outline

INCLUDE = "include $(shell pkg-config --variable=makefile acceptance)\n"


class Fragment(Project):
    def suite(self):
        self.handlers(SUM_STEPS)
        self.feature("@critical" + SUMS, "features/one/sums.feature")
        self.feature(SUMS.replace("11", "12"), "features/two words/sums.feature")
        self.handlers('APS_SCENARIO("In C", "", "") { APS_GIVEN(getpid()); }', "scenarios/c.c")

    def test_one_total_for_features_of_the_same_name(self):
        self.suite()
        out = self.make("acceptance", status=2).out
        self.assertEqual((re.findall(r"\d+ passed.*", out), out.splitlines()[-1]), (["4 passed, 1 failed"], "4 passed, 1 failed"))
        self.assertIn("features/two words/sums.feature:4: Then", out)
        self.assertTrue(self.exists("build/acceptance/one/sums.json") and self.exists("build/acceptance-generated/one/sums_test.c"))

    def test_one_document_for_the_suite(self):
        self.suite()
        suites = xml.fromstring(self.make("acceptance", "ACCEPTANCE_FLAGS=--format junit", status=2).out)
        self.assertEqual([(suite.get("tests"), suite.get("failures")) for suite in suites], [("2", "0"), ("2", "1"), ("1", "0")])
        tap = self.make("acceptance", "ACCEPTANCE_FLAGS=--format tap --shuffle", status=2).out
        self.assertEqual(re.findall(r"^(?:(?:not )?ok |1\.\.)(\d)", tap, flags=re.M), list("123455"))

    def test_tags_and_features_narrow_both_targets(self):
        self.suite()
        for narrowing in ("TAGS=@critical or @nothing", "FEATURES=features/one"):
            out = self.make("-j4", "acceptance", "mutate", narrowing, "MUTATE_FLAGS=--engine fork").out
            self.assertIn("2 passed, 0 failed\ntotal=6 killed=6", out)
        self.assertIn("no execution was selected", self.make("acceptance", "TAGS=@nothing", status=2).err)
        self.make("mutate", "TAGS=@nothing", status=2)

    def test_a_stale_test_never_runs(self):
        self.sums()
        self.make("acceptance-check")
        self.handlers("this is no C")
        self.assertEqual(self.make("acceptance", status=2).out, "")
        self.handlers("")
        self.assertEqual(self.make("acceptance-check", status=2).out.count("error: undefined step"), 2)

    def test_a_program_that_ends_before_its_tests_is_no_pass(self):
        self.sums()
        self.handlers("__attribute__((constructor)) static void leave(void) { exit(0); }", "step_handlers/leave.c")
        self.assertIn("exited with status 0", self.make("acceptance", status=2).err)

    def test_it_leaves_the_project_alone_and_builds_its_sources(self):
        self.feature(SUMS)
        self.write("lib/add.h", "int add(int a, int b);")
        self.write("lib/add.c", "#include <math.h>\nint add(int a, int b) { return (int)fmax(a + b, FLOOR); }")
        self.handlers('#include "add.h"\n' + SUM_STEPS.replace('aps_int(step, "a") +', 'add(aps_int(step, "a"), 0) +'))
        self.write("Makefile", "\n".join([
            "ACCEPTANCE_SOURCES = lib/add.c", "ACCEPTANCE_CPPFLAGS = -Ilib -D'FLOOR=(0)'", "ACCEPTANCE_LDLIBS = -lm",
            "before := $(.VARIABLES)", "include $(shell pkg-config --variable=makefile acceptance)",
            "own:", "\t@echo own $(filter-out $(before) before ACCEPTANCE_% acceptance_% .% MAKE% MFLAGS,$(added))",
            "added := $(.VARIABLES)"]))
        self.assertEqual(self.make().out, "own\n")
        self.make("acceptance")

    def test_it_remakes_the_projects_library_and_fails_once_it_is_lost(self):
        self.feature(SUMS)
        self.write("add.c", "int add(int a) { return a; }")
        self.handlers("int add(int);" + SUM_STEPS.replace('aps_int(step, "a") +', 'add(aps_int(step, "a")) +'))
        self.write("Makefile", "\n".join([
            "libadd.a: add.o", "\t$(AR) rcs $@ $^", "ACCEPTANCE_LDLIBS = libadd.a",
            "include $(shell pkg-config --variable=makefile acceptance)"]))
        self.make("acceptance")
        self.write("add.c", "int add(int a) { return -a; }")
        self.assertIn("0 passed, 2 failed", self.make("--what-if=add.c", "acceptance", status=2).out)
        self.env["PKG_CONFIG_LIBDIR"] = self.env["PKG_CONFIG_PATH"] = "/nowhere"
        for target in ("acceptance", "acceptance-check", "mutate", "probe"):
            self.make(target, status=2)

    def test_cxx_in_a_folder_is_not_left_out_in_silence(self):
        self.sums()
        self.write("step_handlers/hook.cpp", '#include <acceptance.h>\nAPS_AFTER("") { ck_abort_msg("from C++"); }')
        self.assertIn("step_handlers/hook.cpp: warning: ", self.make("acceptance").err)
        run = self.make("acceptance", "ACCEPTANCE_HANDLERS=step_handlers step_handlers/hook.cpp",
                        "ACCEPTANCE_LDLIBS=-lstdc++", status=2)
        self.assertEqual((run.out.count("from C++"), "warning" in run.err), (2, False))


class OneSuite(Project):
    def test_selection(self):
        self.sums()
        self.feature(SUMS.replace("Add", "Other"), "features/OTHER.FEATURE")
        self.assertIn("4 passed, 0 failed", self.make("acceptance").out)
        self.assertIn("'typo'", self.make("acceptance", "ACCEPTANCE_FLAGS=--only Add --only typo", status=2).err)
        passed = lambda features: re.findall(r"PASS +(.*)", self.make("acceptance", f"FEATURES={features}").out)
        self.assertEqual(passed("features/a-feature.feature:8"), ["Add/example_2"])
        self.assertEqual(passed("features/a-feature.feature:7 features/OTHER.FEATURE:2"),
                         ["Add/example_1", "Other/example_1", "Other/example_2"])
        self.assertEqual(len(passed("./features/a-feature.feature:7 features")), 4)
        self.make("acceptance", "FEATURES=features/a-feature.feature:99", status=2)
        self.assertIn("a folder has no lines", self.make("acceptance", "FEATURES=features:7", status=2).err)
        self.assertIn("total=3 killed=3", self.make("mutate", "FEATURES=features/a-feature.feature:8", "MUTATE_FLAGS=--engine fork").out)

    def test_names_that_could_clash(self):
        self.handlers(SUM_STEPS)
        self.feature(SUMS.replace("Add", "Login"), "features/login.feature")
        self.make("acceptance")
        for name in ("login_test/x", "login.json/x", "login_test.c/x", "suite.test/x", "deep/er/login"):
            self.feature(SUMS.replace("Add", name), f"features/{name}.feature")
        self.assertIn("12 passed, 0 failed", self.make("acceptance").out)
        alone = self.call("sh", "-c", "cd build/acceptance/deep/er && ./login_test --list").out
        self.assertEqual(alone, "deep/er/login/example_1\ndeep/er/login/example_2\n")
        self.make("acceptance", "FEATURES=features/login.feature")
        self.assertIn("not part of the last build", self.call("build/acceptance/deep/er/login_test", status=3).err)

    def test_features_in_several_batches(self):
        self.handlers(SUM_STEPS)
        names = [f"S{number:03}" for number in range(300)]
        for name in names:
            self.feature(f"Feature: F\nScenario: {name}\n", f"features/{name}.feature")
        listed = self.make("acceptance", "ACCEPTANCE_FLAGS=--list").out
        self.assertEqual([line.split("/")[0] for line in listed.splitlines()], names)

    def test_undefined_and_unused_steps_across_features(self):
        self.handlers(SUM_STEPS + 'APS_STEP("nobody says this") {}')
        self.feature(SUMS)
        run = self.make("acceptance-check")
        self.assertIn("nobody says this", run.out + run.err)
        for narrowing in ("FEATURES=features", "TAGS=not @x"):
            run = self.make("acceptance-check", narrowing)
            self.assertNotIn("nobody says this", run.out + run.err)
        for name in "xy":
            self.feature("Feature: F\nScenario: S\nGiven something new\n", f"features/{name}.feature")
        run = self.make("acceptance-check", status=2)
        self.assertEqual((run.out + run.err).count('APS_STEP("something new")'), 1)

    def test_only_c_scenarios(self):
        self.handlers('APS_SCENARIO("In C", "", "") { APS_GIVEN(getpid()); }', "scenarios/c.c")
        self.assertIn("1 passed, 0 failed", self.make("acceptance").out)
        self.assertIn("1 passed, 0 failed", self.call("build/acceptance/scenarios_test").out)
        for target in ("mutate", "probe"):
            run = self.make(target)
            self.assertIn("nothing to mutate", run.out + run.err)

    def test_reports_hold_an_error_when_the_tests_cannot_run(self):
        self.feature(SUMS)
        flags = "ACCEPTANCE_FLAGS=--format junit --report junit=out/junit.xml"
        for code, cause in (("#error <broken> & \x01", "<broken> &"),
                            ("__attribute__((constructor)) static void leave(void) { exit(0); }", "exited with status 0")):
            self.handlers(code)
            run = self.make("acceptance", flags, status=2)
            self.assertIn(cause, run.err)
            self.assertEqual(run.out, self.read("out/junit.xml"))
            error = xml.fromstring(run.out).find("testsuite[@errors='1']/testcase/error")
            self.assertIn(cause, error.get("message") + (error.text or ""))
        self.assertRegex(self.make("acceptance", "ACCEPTANCE_FLAGS=--format=tap", status=2).out, "(?m)^Bail out! ")
        self.handlers("#error broken")
        self.make("acceptance", "ACCEPTANCE_FLAGS=--report=message=out/messages", status=2)
        self.assertIs(json.loads(self.read("out/messages").splitlines()[-1])["testRunFinished"]["success"], False)

    def test_no_passing_report_outlives_a_prerequisite_that_fails(self):
        self.sums()
        self.write("Makefile", f"ACCEPTANCE_DEPENDS = data\n{INCLUDE}.PHONY: data\ndata: ; @touch data; test -z '$(BROKEN)'\n")
        for target, variable in (("acceptance", "ACCEPTANCE_FLAGS"), ("mutate", "MUTATE_FLAGS"), ("probe", "MUTATE_FLAGS")):
            for broken in ("", "1"):
                self.make(target, f"{variable}=--report junit=run.xml", f"BROKEN={broken}", status=2 if broken else 0)
                self.assertEqual(self.exists("run.xml"), not broken)

    def test_there_is_one_whole_document_however_the_program_ends(self):
        self.feature(SUMS)
        for code, flags, cause in (
                ('APS_STEP_REGEX("(") {}', "", "bad pattern"),
                ("__attribute__((constructor)) static void leave(void) { _exit(3); }", "", "exited with status 3"),
                (SUM_STEPS + 'APS_AFTER("") { raise(SIGKILL); }', "--no-fork", "before it had reported"),
                (SUM_STEPS, "--only typo", "typo")):
            self.handlers(code)
            run = self.make("acceptance", f"ACCEPTANCE_FLAGS=--format junit --report tap=tap {flags}", status=2)
            self.assertIn(cause, xml.fromstring(run.out).find("*/*/error").get("message"))
            self.assertRegex(self.read("tap"), f"Bail out! .*{cause}")
        self.call("sh", "-c", "make acceptance ACCEPTANCE_FLAGS=--format=junit >/dev/full", status=2)


class Signals(Project):
    def start_suite(self, arguments="acceptance"):
        self.feature("Feature: F" + outline(["it waits <n>"], "n", "1"))
        self.handlers("""APS_STEP("it waits <n>") {
            FILE *out = fopen("pid", "w");
            fprintf(out, "%d", (int)getpid());
            fclose(out);
            while (access("go", F_OK) != 0) usleep(10000);
        }""")
        self.write("Makefile", "include $(shell pkg-config --variable=makefile acceptance)\n")
        self.write("pid", "")

        def as_from_a_terminal():
            os.setpgid(0, 0)
            for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP):
                signal.signal(number, signal.SIG_DFL)

        make = self.start("sh", "-c", f"ulimit -c 0; exec make {arguments}", preexec_fn=as_from_a_terminal,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return make, int(self.wait_for("pid"))

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_the_tests_stop_with_make(self):
        for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGKILL):
            make, execution = self.start_suite()
            os.killpg(make.pid, number)
            self.assertNotEqual(make.wait(), 0)
            self.until(lambda: not is_running(execution))
        self.write("go", "")
        self.make("acceptance")
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_sigterm_to_make_alone_stops_them_before_make_ends(self):
        for arguments in ("acceptance", "acceptance ACCEPTANCE_RUN_UNDER=env", "mutate", "probe", "mutate-source"):
            make, execution = self.start_suite(arguments)
            make.terminate()
            self.assertNotEqual(make.wait(), 0)
            self.assertFalse(is_running(execution), arguments)

    def test_the_tests_pause_with_make(self):
        make, execution = self.start_suite()
        self.assertIn("in use by another run", self.make("acceptance", status=2).err)
        os.killpg(make.pid, signal.SIGTSTP)
        self.until(lambda: self.read(f"/proc/{execution}/stat").rsplit(") ", 1)[1][0] == "T")
        self.write("go", "")
        os.killpg(make.pid, signal.SIGCONT)
        self.assertEqual(make.wait(), 0)


class Variables(Project):
    def test_every_target_runs_under_the_prefix_after_making_what_it_depends_on(self):
        self.sums()
        self.script("under", 'cat data >>log; shift; exec "$@"')
        self.write("Makefile", "\n".join([
            "ACCEPTANCE_RUN_UNDER = ./under 'two words'", "ACCEPTANCE_DEPENDS = data", "MUTATE_FLAGS = --engine fork",
            "include $(shell pkg-config --variable=makefile acceptance)", "data: ; echo made >$@"]))
        for target, printed in (("acceptance", "2 passed"), ("acceptance-check", "dry run"), ("mutate", "killed=6"),
                                ("probe", "survived=0")):
            self.write("log", "")
            self.assertIn(printed, self.make(target).out)
            self.assertIn("made", self.read("log"))

    def test_with_a_device_the_host_compiles_nothing_of_the_projects(self):
        self.feature(SUMS)
        self.write("step_handlers/steps.c", "#error only for the device")
        self.write("Makefile", "\n".join([
            "CC = no-such-cross-cc", "CFLAGS = -mcpu=none", "ACCEPTANCE_LDLIBS = libdevice.a",
            "ACCEPTANCE_DEVICE = emulate 'the image'", "ACCEPTANCE_FIRMWARE = image",
            "ACCEPTANCE_RUN_UNDER = printenv ACCEPTANCE_DEVICE >&2;",
            "include $(shell pkg-config --variable=makefile acceptance)", "image: ; @touch $@"]))
        run = self.make("acceptance", "ACCEPTANCE_FLAGS=--list")
        self.assertEqual(run.err, "emulate 'the image'\n")
        self.assertTrue(self.exists("image"))
        self.assertRegex(self.make("-n", "probe").out, r"--depends-on 'image' +--device 'emulate ")

    def test_unknown_ready_made_steps(self):
        self.assertIn("steps/typo.c", self.make("acceptance", "ACCEPTANCE_STEPS=typo", status=2).err)

    def test_an_archive_that_nothing_makes(self):
        self.sums()
        self.write("lib/libshop.a", "!<arch>\n")
        for rule, refused in (("", True), ("lib/libshop.a: ;", False), ("%.a: FORCE ; @true\nFORCE:", False)):
            self.write("Makefile", "ACCEPTANCE_LDLIBS = lib/libshop.a\n"
                       f"include $(shell pkg-config --variable=makefile acceptance)\n{rule}\n")
            self.assertEqual("lib/libshop.a: FORCE ; $(MAKE) -C lib/" in self.make("acceptance", status=2 * refused).err, refused)

    def test_a_library_is_remade_however_it_is_named(self):
        self.sums()
        self.write("libshop.a", "!<arch>\n")
        include = "include $(shell pkg-config --variable=makefile acceptance)"
        rule = "libshop.a: FORCE ; @echo remade\nFORCE:"
        for naming in ("LDLIBS = libshop.a", "ACCEPTANCE_LDLIBS = -L. -lshop -lm", "LDFLAGS = -L./\nLDLIBS = -lshop"):
            self.write("Makefile", f"{naming}\n{include}\n{rule}\n")
            run = self.make("acceptance")
            self.assertIn("remade", run.out)
            self.assertEqual(run.err, "")
            self.write("Makefile", f"{naming}\n{include}\n")
            self.assertIn("no rule for it", self.make("acceptance", status=2).err)
            self.write("Makefile", f"{include}\n{naming}\n{rule}\n")
            self.assertIn("libshop.a: error: it is named below the include", self.make("acceptance", status=2).err)
            self.assertEqual(self.make("acceptance", "--eval=acceptance: libshop.a").err, "")

    def test_no_spelling_of_a_source_or_a_library_leaves_it_stale(self):
        self.feature("Feature: F\nScenario: S\nGiven a\n")
        self.handlers('APS_STEP("a") {}')
        self.write("answer.c", "int answer = 42;\n")
        self.write("libshop.a", "!<arch>\n")
        for name in ("libfree.so", "libfree.so.1"):
            self.call("cc", "-shared", "-fPIC", "answer.c", "-o", name)
        for target, naming in (("answer.c", "ACCEPTANCE_SOURCES = answer.c"),
                               ("answer.c", "ACCEPTANCE_SOURCES = $(CURDIR)/answer.c"),
                               ("libshop.a", "LDLIBS = -L . -l shop"),
                               ("libshop.a", "LDLIBS = -L. -l:libshop.a"),
                               ("libshop.a", "LDLIBS = -Wl,--whole-archive,libshop.a,--no-whole-archive"),
                               ("$(CURDIR)/libshop.a", "LDLIBS = -L$(CURDIR) -lshop"),
                               ("libfree.so", "LDLIBS = -L$(CURDIR) -lfree -Wl,-rpath,$(CURDIR)"),
                               ("libfree.so.1", "LDLIBS = ./libfree.so.1")):
            with self.subTest(naming):
                self.write("Makefile", f"{naming}\ninclude $(shell pkg-config --variable=makefile acceptance)\n"
                           f"{target}: FORCE ; @echo remade\nFORCE:\n")
                run = self.make("acceptance")
                self.assertIn("remade", run.out)
                self.assertEqual(run.err, "")

    def test_cxx_has_its_own_compiler_and_flags(self):
        self.sums()
        self.write("hook.cpp", '#include <acceptance.h>\nAPS_AFTER("") { delete new int(FROM_CXX + FROM_FLAGS); }')
        self.write("Makefile", "\n".join([
            "ACCEPTANCE_HANDLERS = step_handlers hook.cpp", "CFLAGS += -std=gnu11 -Wstrict-prototypes -Werror",
            "MUTATE_FLAGS = --only m1", "include $(shell pkg-config --variable=makefile acceptance)"]))
        self.make("acceptance", "mutate", "CXX=c++ -DFROM_CXX=1", "CXXFLAGS=-std=c++17 -DFROM_FLAGS=1")
        self.make("acceptance", "mutate", "ACCEPTANCE_CFLAGS=-DFROM_CXX=1 -DFROM_FLAGS=1 -Wimplicit -Werror=int-conversion",
                  f"CC={self.env.get('CC', 'cc')} -std=gnu11", "CPPFLAGS=-std=gnu11 -Wpointer-to-int-cast")

    def test_a_file_system_without_locks(self):
        self.sums()
        self.write("no_locks.c", "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }")
        self.call("cc", "-shared", "-fPIC", "no_locks.c", "-o", "no_locks.so")
        self.env.update(LD_PRELOAD=str(self.root / "no_locks.so"), ASAN_OPTIONS="verify_asan_link_order=0")
        self.assertIn("killed=1", self.make("acceptance", "mutate", "MUTATE_FLAGS=--only m1").out)


class Environment(Project):
    def test_tests_see_what_the_user_set_and_nothing_of_the_build(self):
        self.feature("@quick" + SUMS)
        self.handlers(SUM_STEPS + 'APS_AFTER("") { ck_assert_int_eq(system("env >seen"), 0); }')
        self.write("Makefile", f"ACCEPTANCE_CFLAGS = -DX\nexport EXPORTED = 1\n{INCLUDE}")
        ours = re.compile("CC|CXX|(C|CPP|CXX|LD|M|MUTATE_)FLAGS|LDLIBS|MAKE.*|TAGS|ACCEPTANCE_.*|APS_BUILD.*")
        self.env = {name: value for name, value in self.env.items() if name in ("CC", "CFLAGS") or not ours.fullmatch(name)}
        self.env["LDLIBS"] = "-lm"
        for target in ("acceptance", "mutate", "probe"):
            self.write("seen", "")
            self.make("-j2", target, "TAGS=@quick", "CPPFLAGS=-DY", "ACCEPTANCE_LDLIBS=-lc", "MUTATE_FLAGS=--workers 1", "GIVEN=2")
            seen = dict(line.split("=", 1) for line in self.read("seen").splitlines() if "=" in line)
            self.assertEqual({name: value for name, value in seen.items() if ours.fullmatch(name)},
                             {name: value for name, value in self.env.items() if ours.fullmatch(name)})
            self.assertEqual((seen["EXPORTED"], seen["GIVEN"]), ("1", "2"))

    def test_handlers_keep_their_asserts_and_the_code_under_test_its_flags(self):
        self.feature("Feature: F" + outline(["<n> is 1"], "n", "1"))
        self.write("src/lax.c", "#include <assert.h>\nvoid lax(void) { assert(0); }\n")
        self.write("src/steps/check.c", """
            #include <assert.h>
            #ifndef NDEBUG
            #error structs would differ from those of the code under test
            #endif
            void check(int n) { assert(n == 1); }\n""")
        self.handlers('void lax(void), check(int);\nAPS_STEP("<n> is 1") { lax(); check(aps_int(step, "n")); }\n', "src/steps/steps.c")
        self.write("Makefile", "ACCEPTANCE_HANDLERS = src/steps\nACCEPTANCE_SOURCES = src/\n"
                   f"ACCEPTANCE_CFLAGS = -DNDEBUG -Wpedantic -Werror\n{INCLUDE}")
        self.assertIn("total=1 killed=1", self.make("acceptance", "mutate").out)


class GeneratedHeaders(Project):
    def project(self, rule, include, flags=""):
        self.feature("Feature: F" + outline(["<n>"], "n", "1"))
        self.handlers(f'#include "{include}"\nAPS_STEP("<n>") {{ printf("limit=%d\\n", LIMIT); ck_assert_int_eq(aps_int(step, "n"), 1); }}')
        self.write("Makefile", f"ACCEPTANCE_CPPFLAGS = {flags}\n$(info read)\n{INCLUDE}"
                   f"{rule}: limit.txt ; @mkdir -p $(@D); echo \"#define LIMIT $$(cat $<)$(MORE)\" >$@\n")

    def set_limit(self, limit):
        self.write("limit.txt", str(limit))
        for header in self.root.rglob("limit.h"):
            os.utime(header, (1e9, 1e9))

    def test_missing_stale_and_newly_read_however_they_are_spelt(self):
        for rule, include, flags in (("limit.h", "../limit.h", ""), ("$(CURDIR)/gen/limit.h", "limit.h", "-Igen"),
                                     ("gen/sub/limit.h", "sub/limit.h", "-I$(CURDIR)/gen")):
            with self.subTest(rule):
                self.call("rm", "-rf", "build", "gen", "limit.h")
                self.project(rule, include, flags)
                self.set_limit(1)
                run = self.make("-j2", "acceptance", "MORE=+ 1$$(echo 0)")
                self.assertIn("limit=11", run.out)
                self.assertNotRegex(run.err, "error|warning")
                self.set_limit(2)
                run = self.make("acceptance")
                self.assertEqual(("limit=2" in run.out, run.err), (True, ""), "make need not read the Makefile twice")
                self.call("rm", "-r", "build")
                self.set_limit(3)
                self.assertIn("limit=3", self.make("acceptance").out)

    def test_faults_are_shown_and_nothing_runs(self):
        self.project("limit.h", "typo.h")
        self.assertEqual(self.make("acceptance", status=2).err.count("error: typo.h") +
                         self.make("acceptance", status=2).err.count("'typo.h' file not found"), 1)
        self.project("limit.h", "../limit.h")
        self.write("limit.h", "#define LIMIT 1")
        for target in ("acceptance", "mutate", "acceptance"):
            self.assertIn("No rule to make target 'limit.txt'", self.make(target, status=2).err)

    def test_a_built_in_rule_overwrites_no_source(self):
        self.sums()
        os.utime(self.root / "step_handlers/steps.c", (1e9, 1e9))
        self.write("step_handlers/steps.l", "")
        self.assertEqual(self.make("acceptance").err + self.make("acceptance").err, "")


class Scaffold(Project):
    def test_it_passes_from_nothing(self):
        self.call("acceptance-init", "new/project")
        self.assertIn("total=6 killed=6", self.call("make", "-C", "new/project", "acceptance", "mutate").out)

    def test_a_lost_installation_is_no_pass(self):
        self.call("acceptance-init")
        self.write("acceptance/generated/left-over", "")
        self.env["PKG_CONFIG_LIBDIR"] = self.env["PKG_CONFIG_PATH"] = "/nowhere"
        self.assertIn("acceptance-pipeline is missing", self.make("acceptance", status=2).err)

    def test_no_documented_include_passes_without_the_package(self):
        pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/Makefile")]
        self.assertEqual([page.name for page in pages if re.search(r"include \$\(shell", page.read_text())], [])

    def test_it_overwrites_nothing_and_prints_the_line_to_add(self):
        self.write("makefile", "own:\n")
        self.feature("mine")
        line = re.search("^include .*", self.call("acceptance-init").out, flags=re.M)[0]
        self.assertIn(line, (ROOT / "docs/make.md").read_text())
        self.assertEqual((self.read("makefile"), self.read("features/a-feature.feature"), self.exists("Makefile")),
                         ("own:\n", "mine", False))

    def test_it_works_where_pkg_config_cannot_see_the_installation(self):
        self.env["PKG_CONFIG_LIBDIR"] = self.env["PKG_CONFIG_PATH"] = "/nowhere"
        self.assertIn("PKG_CONFIG_PATH", self.call("acceptance-init").out)
        self.assertIn("2 passed, 0 failed", self.make().out)
