"""acceptance_add_features() under the generators, linkers and layouts that projects use."""

import json

from harness import BUILD, ROOT, SUM_STEPS, SUMS, Project, is_running, outline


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


class SourceMutation(CMakeProject):
    def test_it_builds_apart_with_the_same_settings(self):
        for library, generator, config in (("SHARED", "Unix Makefiles", ()), ("STATIC", "Ninja Multi-Config", ("--config", "Release"))):
            self.project(library)
            self.write("shop.c", "int shop(int a)\n{\n    return a > LIMIT ? a - 1 : a;\n}\n")
            self.write("step_handlers/helper.c", "int helper(int a) { return a + 1; }")
            self.configure(f"-G{generator}", f"-DCMAKE_C_FLAGS={self.env.get('CFLAGS', '')} -DLIMIT=6", build=f"out {library}")
            report = self.root / "report.json"
            self.cmake_build(*config, "--target", "shop-mutate-source", flags=f"--min-score 1 --report json={report}")
            results = json.loads(report.read_text())["results"]
            self.assertEqual({result["Mutation"]["Path"] for result in results}, {"shop.c"})
            self.assertEqual({result["Status"] for result in results}, {"killed", "survived"})
            self.assertEqual(list((self.root / self.out).glob("CMakeFiles/lib.dir/**/*.o")), [], "the project's own tree was built")
        self.write("shop.c", "no longer C")
        self.assertIn("shop.c:1", self.call("cmake", "--build", self.out, "--target", "shop-mutate-source",
                                            env={"MUTATE_FLAGS": f"--report json={report}"}, status=1).err)
        self.assertFalse(report.exists())

    def test_suggested_rows_apply_and_a_sanitizer_checks_them(self):
        self.project()
        self.write("shop.c", "int shop(int a)\n{\n    return a == 4711 ? 1 << a : a == 815 ? 0 : a;\n}\n")
        self.configure("-GNinja")
        run = self.call("cmake", "--build", "out", "--target", "shop-suggest", env={"MUTATE_FLAGS": "--search 5s"})
        self.assertIn("shift exponent 4711", run.err)
        self.call("git", "apply", "out/shop.acceptance/suggested.patch")
        self.assertIn("| 815 ", self.read("features/sums.feature"))
        self.assertNotIn("| 4711 ", self.read("features/sums.feature"))
        self.cmake_build()
        self.ctest()


class NothingInstalled(CMakeProject):
    def test_fetch_content_and_then_add_subdirectory(self):
        self.env = {name: value for name, value in self.env.items() if name != "PKG_CONFIG_PATH"}
        self.env.update(PATH=self.env["PATH"].split(":", 1)[1], CFLAGS="-O0")
        self.project()
        found = self.read("CMakeLists.txt")
        commit = self.call("git", "-C", ROOT, "rev-parse", "HEAD").out.strip()
        self.out = "out here"
        for lines in (f"""include(FetchContent)
                          FetchContent_Declare(acceptance GIT_REPOSITORY file://{ROOT} GIT_TAG {commit} SOURCE_SUBDIR src/cmake)
                          FetchContent_MakeAvailable(acceptance)""",
                      'add_subdirectory("out here/_deps/acceptance-src/src/cmake" _deps/acceptance-build)'):
            self.write("CMakeLists.txt", found.replace("find_package(Acceptance REQUIRED)", lines))
            self.call("cmake", "-B", self.out)
            self.check_it_tests_and_mutates()
            self.write("shop.c", "int shop(int a) { return a + 0 * a; }")
            self.assertRegex(self.cmake_build("--target", "shop-mutate-source", flags="--min-score 1"), "killed=[1-9]")


class Behaviour(CMakeProject):
    def test_handlers_keep_their_asserts_in_a_release(self):
        self.project()
        self.write("shop.c", "#include <assert.h>\nint shop(int a) { assert(0); return a; }")
        self.write("step_handlers/check.c", "#include <assert.h>\nvoid check(int a, int b) { assert(a == b); }")
        self.write("step_handlers/steps.c", self.read("step_handlers/steps.c").replace("ck_assert_int_eq", "void check(int, int); check"))
        self.configure("-GNinja", "-DCMAKE_BUILD_TYPE=RelWithDebInfo")
        self.check_it_tests_and_mutates()

    def test_shards_of_different_shared_libraries_do_not_merge(self):
        self.project("SHARED")
        self.configure("-GNinja")
        for shard, status in (("1", None), ("2", 0), ("2", 1)):
            if status:
                self.write("shop.c", self.read("shop.c") + "\nint more = 1;\n")
            self.cmake_build("--target", "shop-mutate", flags=f"--shard {shard}/2 --report json={shard}.json")
            self.call("gherkin-mutator", "--merge", "1.json", "2.json", status=status)

    def test_cxx_handlers_with_clang_and_werror(self):
        self.project(languages="C CXX")
        self.write("step_handlers/hook.cpp", '#include <acceptance.h>\nAPS_AFTER("") { delete new int; }')
        self.env.update(CC="clang", CXX="clang++", CXXFLAGS=self.env.get("CFLAGS", "") + " -std=c++17 -Werror")
        self.configure("-GNinja")
        self.check_it_tests_and_mutates()

    def test_sigterm_to_make_alone_stops_the_tests_which_see_none_of_its_flags(self):
        self.project()
        self.feature("Feature: F" + outline(["it waits <n>"], "n", "1"), "features/sums.feature")
        self.handlers('''APS_STEP("it waits <n>") {
            ck_assert(!getenv("MAKEFLAGS") && !getenv("MUTATE_FLAGS") && !getenv("APS_BUILD_CC"));
            FILE *out = fopen("pid", "w");
            fprintf(out, "%d", (int)getpid());
            fclose(out);
            pause();
        }''')
        self.configure("-GUnix Makefiles")
        self.write("pid", "")
        make = self.start("make", "-C", "out", "shop-mutate", env={"MUTATE_FLAGS": "--engine compile"})
        execution = self.wait_for("pid")
        make.terminate()
        self.assertNotEqual(make.wait(), 0)
        self.assertFalse(is_running(execution))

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
