"""The make fragment, acceptance-init and the tutorial."""

import re
import xml.etree.ElementTree as xml

from harness import ROOT, SUM_STEPS, SUMS, Project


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
        for target in ("acceptance", "acceptance-check", "mutate"):
            self.make(target, status=2)

    def test_cxx_in_a_folder_is_not_left_out_in_silence(self):
        self.sums()
        self.write("step_handlers/hook.cpp", '#include <acceptance.h>\nAPS_AFTER("") { ck_abort_msg("from C++"); }')
        self.assertIn("step_handlers/hook.cpp: warning: ", self.make("acceptance").err)
        run = self.make("acceptance", "ACCEPTANCE_HANDLERS=step_handlers step_handlers/hook.cpp",
                        "ACCEPTANCE_LDLIBS=-lstdc++", status=2)
        self.assertEqual((run.out.count("from C++"), "warning" in run.err), (2, False))


class Scaffold(Project):
    def test_it_passes_from_nothing(self):
        self.call("acceptance-init", "new/project")
        self.assertIn("total=6 killed=6", self.call("make", "-C", "new/project", "acceptance", "mutate").out)

    def test_a_lost_installation_is_no_pass(self):
        self.call("acceptance-init")
        self.write("acceptance/generated/left-over", "")
        self.env["PKG_CONFIG_LIBDIR"] = self.env["PKG_CONFIG_PATH"] = "/nowhere"
        self.assertIn("cannot find acceptance-pipeline", self.make("acceptance", status=2).err)

    def test_it_overwrites_nothing_and_prints_the_line_to_add(self):
        self.write("makefile", "own:\n")
        self.feature("mine")
        line = re.search("^include .*", self.call("acceptance-init").out, flags=re.M)[0]
        self.assertEqual(line, "include $(shell pkg-config --variable=makefile acceptance)")
        self.assertEqual((self.read("makefile"), self.read("features/a-feature.feature"), self.exists("Makefile")),
                         ("own:\n", "mine", False))

    def test_it_works_where_pkg_config_cannot_see_the_installation(self):
        self.env["PKG_CONFIG_LIBDIR"] = self.env["PKG_CONFIG_PATH"] = "/nowhere"
        self.call("acceptance-init")
        self.assertIn("2 passed, 0 failed", self.make().out)


class Tutorial(Project):
    def test_its_commands_print_what_it_says(self):
        """Each `sh` block is run, and the lines of a `text` block must be among its output."""
        blocks = re.findall(r"^```(sh|text)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), flags=re.M | re.S)
        self.assertGreater(len(blocks), 6)
        for kind, body in blocks:
            if kind == "sh":
                run = self.call("sh", "-c", f"[ ! -d shop ] || cd shop\n{body}", status=None)
                output = run.out + run.err
                continue
            for line in body.splitlines():
                if line != "...":
                    self.assertIn(line, output)
        self.assertEqual(run.returncode, 0)
