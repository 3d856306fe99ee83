"""The recipes of the manual, with the tools that they name."""

import json
import re
import xml.etree.ElementTree as xml
from pathlib import Path

from harness import ROOT, SUM_STEPS, SUMS, Project, outline, verdicts, without_durations


def recipe(page, start):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs" / page).read_text(), flags=re.M | re.S)
    return next(block for block in blocks if start in block)


class Tools(Project):
    def test_prove_accepts_the_tap(self):
        self.build(SUMS, SUM_STEPS)
        self.assertIn("Result: PASS", self.call("prove", "--exec", "", "./program", "::", "--format=tap").out)
        # Unescaped, this name would be a TAP directive that excuses the failure.
        self.build(SUMS.replace("11", "12").replace("Add", "x # TODO y"), SUM_STEPS)
        self.assertIn("Failed 1/2", self.call("prove", "--exec", "", "./program", "::", "--format=tap", status=1).out)

    def test_gnu_parallel_runs_the_shards(self):
        self.sums()
        self.write("Makefile", "include $(shell pkg-config --variable=makefile acceptance)\n")
        command = recipe("ci.md", "parallel ").replace("--merge", "--report json=merged.json --merge")
        self.call("sh", "-ec", command, env={"HOME": str(self.root)})
        cases = [case.get("name") for k in "1234" for case in xml.fromstring(self.read(f"tests-{k}.xml")).iter("testcase")]
        self.assertEqual(cases, ["Add/example_1", "Add/example_2"])
        self.assertEqual(without_durations(json.loads(self.read("merged.json"))), without_durations(self.mutate("--dialect=full")))

    def test_gdb_stops_in_a_survivors_handler(self):
        self.feature("Feature: F" + outline(["<v>"], "v", "true"))
        self.handlers('APS_STEP("<v>") {\nconst char *value = aps_str(step, "v");\nputs(value);\n}')
        self.mutate(env={"CFLAGS": "-g -O0"}, status=1)
        session = self.call("gdb", "-batch", "-ex", "break steps.c:3", "-ex", "run", "-ex", "print value", "--args",
                            "build/acceptance-mutation/m1/a-feature_test", "--no-fork", "--only", "$.scenarios[0].examples[0]")
        self.assertRegex(session.out, r'\$1 = \S+ "false"')

    def test_valgrind_turns_a_memory_error_into_a_kill(self):
        self.feature("Feature: F" + outline(["<v>"], "v", "false"))
        self.handlers('APS_STEP("<v>") { char *one = malloc(1); one[aps_bool(step, "v")] = 0; free(one); }')
        report = self.mutate("--run-under=valgrind -q --leak-check=full --error-exitcode=99", env={"CFLAGS": "-O0"})
        self.assertEqual(verdicts(report), [("killed", "exit")])
        self.assertIn("Invalid write", report["results"][0]["Output"])

    def test_valgrind_has_the_last_word_on_a_leak_even_inside_a_script(self):
        self.feature("Feature: F" + outline(["<v>"], "v", "false"), "t.feature")
        self.build(self.read("t.feature"), """static void *volatile kept;
            APS_STEP("<v>") { for (int i = 0; i < 9 && aps_bool(step, "v"); i++) kept = malloc(1); }""")
        script = self.script("wrapper", 'exec valgrind -q --leak-check=full --error-exitcode=99 ./program "$@"')
        self.assertEqual(verdicts(self.mutate("--feature=t.feature", f"--program={script}")), [("killed", "exit")])

    def test_coverage_counts_every_execution(self):
        self.sums()
        self.make("acceptance", "ACCEPTANCE_CFLAGS=--coverage -O0")
        self.assertRegex(self.call("sh", "-c", "gcov -t build/acceptance/1-*.gcda").out, r"aps_step_at_line_\w+:\n +2\b")

    def test_coverage_counts_what_ran_before_the_forks_once(self):
        self.write("step_handlers/steps.c", """
            #include <acceptance.h>
            static volatile int n;
            __attribute__((constructor)) static void first(void) {
                n++; /* once */
            }
            APS_BEFORE_ALL() {
                n++; /* once */
            }
            APS_STEP("a") {
                n++; /* thrice */
            }""")
        source = self.generate("Feature: F" + outline(["a"], "n", "1", "2", "3"))
        flags = self.call("pkg-config", "--cflags", "--libs", "acceptance").out.split()
        self.call("gcc", "--coverage", source, "step_handlers/steps.c", *flags, "-o", "program")
        self.call("./program")
        counts = re.findall(r"^ *(\d+):.*/\* (\w+) \*/", self.call("gcov", "-t", "program-steps.gcda").out, flags=re.M)
        self.assertEqual(set(counts), {("1", "once"), ("3", "thrice")})

    def test_meson_takes_no_name_for_a_directive(self):
        self.build(SUMS.replace("11", "12").replace("Add", "x #todo y"), SUM_STEPS)
        self.write("out.tap", self.call("./program", "--format=tap", status=1).out)
        self.write("meson.build", "project('p')\ntest('t', find_program('cat'), args: files('out.tap'), protocol: 'tap')\n")
        self.call("meson", "setup", "out")
        self.assertRegex(self.call("meson", "test", "-C", "out", status=1).out, r"FAIL .* 1/2 subtests passed")

    def test_results_ignore_the_locale_that_a_handler_sets(self):
        self.call("localedef", "-i", "de_DE", "-f", "UTF-8", "./de")
        program = self.build("Feature: F" + outline(["<v>"], "v", "1.5"), """#include <locale.h>
            APS_STEP("<v>") {
                ck_assert(setlocale(LC_ALL, "de") && *localeconv()->decimal_point == ',');
                ck_assert(aps_double(step, "v") == 1.5);
            }""")
        self.call(program, env={"LOCPATH": str(self.root)})

    def test_gcc_and_clang_have_nothing_to_warn_of(self):
        source = self.generate("Feature: ??/ \u202e" + outline(["<v>"], "v", "é\\" * 40000 + "x"))
        handlers = self.handlers(SUM_STEPS + 'APS_PARAMETER_TYPE("x", "y");\nAPS_SCENARIO("S", "", "") { APS_GIVEN(getpid()); }\n')
        flags = self.call("pkg-config", "--cflags", "acceptance").out.split()
        for compiler in ("gcc", "clang"):
            self.assertEqual(self.call(compiler, "-std=c11", "-Wall", "-Wextra", "-pedantic", *flags, "-c", source, handlers).err, "")

    def test_nor_where_check_is_not_in_a_system_folder(self):
        folder = Path(self.call("pkg-config", "--variable=includedir", "check").out.strip())
        self.write("elsewhere/check.h", (folder / "check.h").read_bytes())
        flags = self.call("pkg-config", "--cflags", "acceptance").out.split()
        self.call("clang", "-std=c11", "-pedantic", "-Werror", "-Ielsewhere", *flags, "-c", self.handlers(SUM_STEPS))
