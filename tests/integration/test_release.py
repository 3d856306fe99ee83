"""Each earlier release is built from the history, and all that it made or shipped must work with this build."""

import json
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, ENGINES, ROOT, SUM_STEPS, SUMS, Project, outline, verdicts

EVERY_CALL_FEATURE = '''
    @shop
    Feature: Every call
      Background:
        Given a red box
      Scenario Outline: Values
        Then <n> is 7, <list> has 2 and <flag> holds
        And these rows:
          | name | size |
          | a    | 1.5  |
        And this text:
          """
          words
          """
        Examples:
          | n | list | flag |
          | 7 | a, b | true |
'''

EVERY_CALL = r'''
    struct box { int filled; };
    static void empty(void *box) { printf("emptied %d\n", ((struct box *)box)->filled); }
    APS_PARAMETER_TYPE("colour", "red|green");
    APS_BEFORE("@shop") { aps_defer(step, empty, APS_WORLD(step, struct box)); }
    APS_AFTER("") { ck_assert_int_eq(access(aps_scratch_dir(step), W_OK), 0); }
    APS_STEP_EXPR("a {colour} box") {
        if (strcmp(aps_str(step, "$1"), "red")) aps_reject(step, "not %s", aps_text(step));
        APS_WORLD(step, struct box)->filled = 3;
    }
    APS_STEP("<n> is 7, <list> has 2 and <flag> holds") {
        const char *const *items;
        ck_assert_int_eq(aps_int(step, "n") + aps_i64(step, "n") + aps_u64(step, "n"), 21);
        ck_assert_uint_eq(aps_list(step, "list", &items), 2);
        ck_assert(aps_bool(step, "flag") && aps_has(step, "n") && !aps_has(step, "other"));
    }
    APS_STEP_REGEX("these (rows):") {
        ck_assert_uint_eq(aps_table_rows(step) * aps_table_columns(step), 4);
        ck_assert_str_eq(aps_table_cell(step, 1, 0), "a");
        while (aps_next_row(step)) ck_assert_double_eq(aps_double(step, "size"), 1.5);
    }
    APS_STEP("this text:") { ck_assert_str_eq(aps_doc_string(step), "words"); }
'''


class Release:
    @classmethod
    def setUpClass(cls):
        cls.source = Path(tempfile.mkdtemp(prefix="aps-release-"))
        cls.addClassCleanup(shutil.rmtree, cls.source)
        cls.bin = cls.source / "build/bin"
        tree = subprocess.run(["git", "-C", ROOT, "archive", cls.COMMIT], check=True, stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "-xC", cls.source], input=tree, check=True)
        subprocess.run(["env", "-u", "MAKEFLAGS", "make", "-sj2", "-C", cls.source, "BUILD=build", "CFLAGS=-O0", "WERROR="], check=True)

    def copy_example(self, name):
        shutil.copytree(self.source / "examples" / name, self.root, dirs_exist_ok=True)

    def test_its_make_example(self):
        self.copy_example("ledger")
        self.assertIn("9 passed, 0 failed", self.make("check", "acceptance-check").out)
        for engine in ENGINES:
            self.assertRegex(self.make("mutate", f"MUTATE_FLAGS=--engine {engine}").out, r"total=(\d\d) killed=\1 ")

    def test_its_cmake_example(self):
        self.copy_example("zlib")
        self.call("cmake", "-S.", "-Bout", f"-DCMAKE_PREFIX_PATH={BUILD}")
        self.call("cmake", "--build", "out")
        tests = self.call("ctest", "--test-dir", "out").out
        self.assertIn("zlib/features/checksums.feature", tests)
        self.assertIn("0 tests failed out of 2", tests)
        self.assertIn("total=10 killed=10", self.call("cmake", "--build", "out", "--target", "zlib-mutate").out)

    def test_its_scaffold_and_what_it_left_in_the_build_folder(self):
        released = {"PKG_CONFIG_PATH": f"{self.source}/build/lib/pkgconfig"}
        self.call(self.bin / "acceptance-init", env=released)
        self.call("make", "acceptance", "mutate", env=released)
        out = self.make("acceptance", "mutate").out
        self.assertIn("2 passed, 0 failed", out)
        self.assertIn("total=6 killed=6", out)
        self.assertIn("2 passed, 0 failed", self.call("build/acceptance/a-feature_test").out)

    def test_handlers_that_use_every_call(self):
        handlers = self.handlers(EVERY_CALL)
        passed = self.call(self.compile(self.generate(EVERY_CALL_FEATURE), handlers)).out
        self.assertIn("1 passed, 0 failed", passed)
        failed = self.call(self.compile(self.generate(EVERY_CALL_FEATURE.replace("| 7", "| 8")), handlers), status=1).out
        self.assertIn("== 24", failed)
        self.assertIn("emptied 3", failed)

    def test_scenarios_in_c(self):
        scenarios = self.handlers("""
            static void check(int value) { ck_assert_int_eq(value, 1); }
            APS_SCENARIO("Right", "CASE-1", "@a") { APS_GIVEN(check(1)); APS_WHEN(check(1)); APS_THEN(check(1)); }
            APS_SCENARIO("Wrong", "", "") { APS_AND(check(2)); }""")
        self.assertIn("1 passed, 1 failed", self.call(self.compile(scenarios), status=1).out)

    def test_the_ir_and_the_tests_that_it_wrote(self):
        for dialect, text, steps in (("portable", SUMS, SUM_STEPS), ("full", EVERY_CALL_FEATURE, EVERY_CALL)):
            self.call(self.bin / "gherkin-parser", "--dialect", dialect, self.write("t.feature", text), "old.json")
            self.call(self.bin / "acceptance-generator", "old.json", "old_test.c")
            self.call("acceptance-generator", "old.json", "new_test.c")
            for test in ("old_test.c", "new_test.c"):
                self.assertRegex(self.call(self.compile(test, self.handlers(steps))).out, r"[12] passed, 0 failed")

    def test_portable_ir_is_the_same(self):
        self.call(self.bin / "gherkin-parser", self.write("t.feature", SUMS), "old.json")
        self.parse(SUMS)
        self.assertEqual(self.read("ir.json"), self.read("old.json"))

    def test_the_shard_reports_that_it_wrote(self):
        self.sums()
        results = []
        for shard in "12":
            self.call(self.bin / "gherkin-mutator", "--engine=fork", f"--shard={shard}/2", f"--report=json={shard}.json")
            results += json.loads(self.read(f"{shard}.json"))["results"]
        merged = self.mutate("--merge", "1.json", "2.json", status=0)
        self.assertEqual(merged["results"], sorted(results, key=lambda result: result["Mutation"]["ID"]))

    def test_portable_mutants_of_random_values(self):
        generator = random.Random(2026)
        pieces = [*"0123456789" * 3, *",.-+:eTZ \"'x", "0x", "true", "no", "null", "2026-02-28", "23:59", "PT", "ms", "é", "word"]
        values = ["".join(generator.choices(pieces, k=generator.randint(1, 5))) for _ in range(5000)]
        self.feature("Feature: F" + outline(["<v>"], "v", *values))
        released = self.call(self.bin / "gherkin-mutator", "--list").out
        self.assertGreater(len(re.findall(r"^m\d+", released, flags=re.M)), 4900)
        self.assertEqual(self.call("gherkin-mutator", "--list").out.splitlines(), released.splitlines())


class FirstRelease(Release, Project):
    COMMIT = "c58c832"


class SecondRelease(Release, Project):
    COMMIT = "fc515d7"

    def test_the_verdicts_that_it_stored(self):
        """They open, and none stands in for a verdict that has changed."""
        self.sums()
        self.call(self.bin / "gherkin-mutator", "--probe")
        self.handlers(SUM_STEPS.replace("int_eq", "int_ge"))
        hard = self.mutate("--probe", "--level=hard", status=1)
        self.assertNotIn("ignored", self.diagnostics)
        self.assertEqual(verdicts(hard), verdicts(self.mutate("--probe")))

    def test_its_other_examples(self):
        for name, settings in (("service", ()), ("firmware", ("BOARD=host",))):
            shutil.copytree(self.source / "examples" / name, self.root / name)
            self.assertRegex(self.call("make", "-C", name, "acceptance", "probe", *settings).out, r"[1-9]\d* passed, 0 failed")
