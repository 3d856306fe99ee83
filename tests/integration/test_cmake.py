"""acceptance_add_features() under the generators, linkers and layouts that projects use."""

import json

from harness import BUILD, SUM_STEPS, SUMS, Project


class CMakeProject(Project):
    def project(self, library="STATIC", folder=".", languages="C"):
        self.feature(SUMS, f"{folder}/features/sums.feature")
        self.write(f"{folder}/shop.c", "int shop(int a) { return a; }")
        steps = SUM_STEPS.replace('aps_int(step, "a") +', 'shop(aps_int(step, "a")) +')
        self.handlers("int shop(int);" + steps, f"{folder}/step_handlers/steps.c")
        self.write(f"{folder}/CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.21)
            project(shop {languages})
            find_package(Acceptance REQUIRED)
            add_library(lib {library} shop.c)
            acceptance_add_features(shop FEATURES features HANDLERS step_handlers LIBRARIES lib)
        """)

    def configure(self, *options, source=".", build="out"):
        self.out = build
        self.call("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={BUILD}", *options)

    def cmake_build(self, *options, flags="", status=0):
        return self.call("cmake", "--build", self.out, *options, env={"MUTATE_FLAGS": flags}, status=status).out

    def ctest(self, *options, status=0):
        return self.call("ctest", "--test-dir", self.out, *options, status=status).out

    def check_it_tests_and_mutates(self):
        self.cmake_build()
        self.assertIn("0 tests failed out of 1", self.ctest())
        self.assertIn("total=6 killed=6", self.cmake_build("--target", "shop-mutate"))
        self.assertIn("total=1 killed=1", self.cmake_build("--target", "shop-mutate", flags="--engine compile --only m1"))


class Setups(CMakeProject):
    def test_an_object_library_and_response_files(self):
        self.project("OBJECT")
        self.configure("-GNinja", "-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON")
        self.check_it_tests_and_mutates()

    def test_origin_with_clang_and_lld(self):
        self.project("SHARED")
        self.configure("-DCMAKE_BUILD_RPATH_USE_ORIGIN=ON", "-DCMAKE_C_COMPILER=clang", "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld")
        self.check_it_tests_and_mutates()

    def test_ccache_and_brackets_in_the_path(self):
        self.project(folder="shop [old]")
        self.env.update(CC="ccache cc", CCACHE_DIR=str(self.root / "cache"))
        self.configure("-GNinja", source="shop [old]", build="shop [old]/out")
        self.check_it_tests_and_mutates()

    def test_the_cross_compiling_emulator(self):
        self.project()
        emulator = self.script("emulator", f'echo "$1" >>{self.root}/emulated; shift; exec "$@"')
        self.configure("-GNinja", "-DCMAKE_SYSTEM_NAME=Linux", f"-DCMAKE_CROSSCOMPILING_EMULATOR={emulator};two words")
        self.cmake_build()
        self.ctest()
        self.assertEqual(self.read("emulated"), "two words\n")
        self.write("emulated", "")
        self.cmake_build("--target", "shop-mutate")
        self.assertIn("two words\n", self.read("emulated"))


class Behaviour(CMakeProject):
    def test_each_configuration_has_its_own_program(self):
        self.project()
        self.handlers('APS_BEFORE("") {\n#ifdef NDEBUG\nck_abort_msg("in Release");\n#endif\n}', "step_handlers/hook.c")
        self.configure("-GNinja Multi-Config")
        for configuration in ("Release", "Debug"):
            self.cmake_build("--config", configuration)
            self.assertIn("in Release", self.ctest("-C", "Release", "--output-on-failure", status=8))
        self.ctest("-C", "Debug")
        for flags in ("", "--engine=compile --only m1"):
            self.cmake_build("--config", "Release", "--target", "shop-mutate", flags=flags, status=1)
            self.cmake_build("--config", "Debug", "--target", "shop-mutate", flags=flags)

    def test_labels_probing_and_stale_programs(self):
        self.project()
        self.feature("@critical" + SUMS.replace("Examples:", "@slow\nExamples:"), "features/TAGGED.FEATURE")
        self.configure("-GNinja")
        self.cmake_build()
        tests = json.loads(self.ctest("--show-only=json-v1"))["tests"]
        labels = [[item["value"] for item in test["properties"] if item["name"] == "LABELS"] for test in tests]
        self.assertEqual(labels, [[["@critical", "@slow"]], []])
        self.assertEqual(self.ctest("-V", "-L", "critical").count("PASS "), 2)
        self.assertIn("survived=0", self.cmake_build("--target", "shop-probe"))

        self.feature("@critical" + SUMS, "features/sums.feature")
        self.cmake_build()
        self.assertIn("out of 2", self.ctest("-L", "critical"))
        self.feature("no longer Gherkin", "features/sums.feature")
        self.cmake_build(status=1)
        self.assertIn("2 tests failed out of 2", self.ctest(status=8))
