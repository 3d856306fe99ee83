"""The examples, copied out of the checkout."""

import shutil

from harness import BUILD, ENGINES, ROOT, SUM_STEPS, SUMS, Project


class Example(Project):
    def copy(self, name):
        shutil.copytree(ROOT / "examples" / name, self.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))

    def edit(self, name, old, new):
        self.assertIn(old, self.read(name))
        self.write(name, self.read(name).replace(old, new))


class Ledger(Example):
    def test_it_passes_shuffled_and_every_mutant_dies(self):
        self.copy("ledger")
        self.assertIn("11 passed, 0 failed", self.make("check", "ACCEPTANCE_FLAGS=--shuffle").out)
        self.assertIn("5 passed, 0 failed", self.make("acceptance", "TAGS=@critical").out)
        for engine in ENGINES:
            self.assertIn("total=19 killed=19", self.make("mutate", f"MUTATE_FLAGS=--engine {engine}").out)

    def test_it_passes_probing_until_a_balance_is_checked_on_one_side(self):
        self.copy("ledger")
        self.assertIn("total=69 killed=69", self.make("probe").out)
        self.edit("step_handlers/driver.c", "ck_assert_int_eq(balance, cents)", "ck_assert_int_ge(balance, cents)")
        self.assertIn("is the comparison one-sided?", self.make("probe", status=2).err)

    def test_source_mutation_passes_until_a_scenario_goes(self):
        self.copy("ledger")
        self.assertRegex(self.make("mutate-source").out, r"total=119 killed=9\d survived=\d+ errors=0")
        weaker = self.make("mutate-source", "TAGS=@critical", "MUTATE_FLAGS=--source src/ledger.c:119-136", status=2)
        self.assertRegex(weaker.err, "ledger_statement.*\n.*no scenario")

    def test_a_planted_bug_fails_the_suite(self):
        self.copy("ledger")
        self.edit("src/ledger.c", "amount > available", "amount >= available")
        self.assertIn("FAIL  A transfer moves exactly its amount/example_2", self.make("acceptance", status=2).out)


class CMake(Example):
    def configure(self):
        self.call("cmake", "-S.", "-B", "out dir", f"-DCMAKE_PREFIX_PATH={BUILD}")
        self.call("cmake", "--build", "out dir")

    def test_zlib(self):
        self.copy("zlib")
        self.configure()
        self.assertIn("0 tests failed out of 2", self.call("ctest", "--test-dir", "out dir").out)
        self.assertIn("total=10 killed=10", self.call("cmake", "--build", "out dir", "--target", "zlib-mutate").out)
        self.assertNotIn("equivalent:", self.read("features/round-trip.feature"))
        self.assertIn("total=15 killed=15", self.call("cmake", "--build", "out dir", "--target", "zlib-probe").out)

        self.edit("features/checksums.feature", "891568578", "891568579")
        self.call("cmake", "--build", "out dir")
        self.assertIn("1 tests failed out of 2", self.call("ctest", "--test-dir", "out dir", status=8).out)

    def test_mutants_link_with_libraries_of_libraries(self):
        self.feature(SUMS)
        self.write("inner.c", "int inner(int a) { return a; }")
        self.write("outer.c", "int inner(int); int outer(int a) { return inner(a); }")
        self.handlers("int outer(int);" + SUM_STEPS.replace('aps_int(step, "a") +', 'outer(aps_int(step, "a")) + ZERO +'))
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.10)
            project(nested C)
            find_package(Acceptance 0.1 REQUIRED)
            add_library(inner SHARED inner.c)
            add_library(outer STATIC outer.c)
            target_link_libraries(outer PRIVATE inner)
            target_compile_definitions(outer INTERFACE ZERO=0)
            acceptance_add_features(sums FEATURES features/a-feature.feature HANDLERS step_handlers/steps.c LIBRARIES outer)
        """)
        self.configure()
        run = self.call("cmake", "--build", "out dir", "--target", "sums-mutate", env={"MUTATE_FLAGS": "--only m1,m2"})
        self.assertIn("total=2 killed=2", run.out)

    def test_a_subfolder_finds_what_make_finds_and_compiles_cxx(self):
        self.feature(SUMS, "elsewhere/linked.feature")
        self.feature("broken", "a/b/features/.old/hidden.feature")
        (self.root / "a/b/features/link").symlink_to("../../../elsewhere")
        self.handlers(SUM_STEPS, "a/b/steps/steps.c")
        self.write("a/b/steps/hook.cpp", '#include <acceptance.h>\nAPS_AFTER("") { ck_abort_msg("from C++"); }')
        self.write("a/CMakeLists.txt", "add_subdirectory(b)")
        self.write("a/b/CMakeLists.txt", """
            find_package(Acceptance REQUIRED)
            acceptance_add_features(sums FEATURES features HANDLERS steps)
        """)
        top = "cmake_minimum_required(VERSION 3.10)\nproject(top %s)\nadd_subdirectory(a)"
        for language, missing in (("C", "CXX"), ("CXX", "C")):
            self.write("CMakeLists.txt", top % language)
            run = self.call("cmake", "-S.", "-B", language, f"-DCMAKE_PREFIX_PATH={BUILD}", status=1)
            self.assertIn(f"add {missing} to project()", " ".join(run.err.split()))
        self.write("CMakeLists.txt", top % "C CXX")
        self.configure()
        out = self.call("ctest", "--test-dir", "out dir", "--output-on-failure", status=8).out
        self.assertRegex(out, r"(?s)features/link/linked.feature.*from C\+\+.*1 tests failed out of 1")
