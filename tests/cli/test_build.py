"""Make builds only what changed, and nothing stale ever runs."""

import json
import os
import shutil
from pathlib import Path

from harness import ENGINES, SUM_STEPS, SUMS, Project, outline, words

# The step prints VALUE, so the output tells which code ran.
FEATURE = "Feature: F" + outline(["<v>"], "v", "1")
STEP = 'APS_STEP("<v>") { ck_assert_int_eq(aps_int(step, "v"), 1); printf("value=%d\\n", VALUE); }'


class Built(Project):
    def setUp(self):
        super().setUp()
        self.feature(FEATURE)
        self.real_cc = " ".join(words("CC", "cc"))
        self.env["CC"] = self.script("tools/cc", f'echo "$*" >>{self.root}/calls\nexec {self.real_cc} "$@"')

    def value(self, *arguments):
        return int(self.make("acceptance", *arguments).out.split("value=")[1].split()[0])

    def built(self, *arguments):
        """The names of the files that were compiled, and 'link' for each link."""
        self.write("calls", "")
        self.make(*arguments)
        calls = [call.split() for call in self.read("calls").splitlines()]
        return sorted(Path(call[call.index("-c") + 1]).name if "-c" in call else "link"
                      for call in calls if "-E" not in call and "-###" not in call)

    def edit_in_disguise(self, name, old, new):
        """Keeps the file's inode, size and time."""
        before = (self.root / name).stat()
        self.write(name, self.read(name).replace(old, new))
        os.utime(self.root / name, ns=(before.st_atime_ns, before.st_mtime_ns))

    def library(self, path, value, *flags):
        self.write("value.c", f"int value(void) {{ return {value}; }}")
        (self.root / path).parent.mkdir(exist_ok=True)
        if path.endswith(".so"):
            self.call("cc", "-shared", "-fPIC", "value.c", "-o", path)
        else:
            self.call("cc", "-c", "value.c")
            self.call("ar", "rcs" + "".join(flags), path, "value.o")


class OnlyWhatChanged(Built):
    def test_each_edit_costs_its_file_and_one_link(self):
        self.handlers('#include "value.h"\n' + STEP)
        self.write("step_handlers/value.h", "#define VALUE 1")
        self.write("step_handlers/other.c", "int other;")
        self.assertEqual(self.built("acceptance"), ["features-0.c", "link", "other.c", "steps.c"])
        self.assertEqual(self.built("acceptance", "acceptance-check"), [])
        self.assertEqual(self.read("calls"), "")

        (self.root / "step_handlers/steps.c").touch()
        self.write("step_handlers/unrelated.h", "")
        self.assertEqual(self.built("acceptance"), [])
        self.write("step_handlers/value.h", "#define VALUE 2")
        self.assertEqual(self.built("acceptance"), ["link", "steps.c"])
        self.write("step_handlers/added.c", "int added;")
        self.assertEqual(self.built("acceptance"), ["added.c", "link"])
        self.feature(FEATURE.replace("Feature: F", "Feature: G"))
        self.assertEqual(self.built("acceptance"), ["features-0.c", "link"])
        self.assertEqual(set(self.built("mutate")), {"link"})
        self.assertEqual(self.built("acceptance"), [])

    def test_make_j1_runs_one_compiler_at_a_time(self):
        self.handlers("#define VALUE 1\n" + STEP)
        self.script("tools/cc", f'mkdir busy || exit\n{self.real_cc} "$@" && rmdir busy')
        self.assertEqual(self.value("-j1"), 1)


class ForTools(Built):
    def test_debug_data_unless_the_flags_say_otherwise(self):
        self.handlers("#define VALUE 1\n" + STEP)
        for flags, has_it in (("-O1", True), ("-g0", False)):
            self.make("acceptance", f"CFLAGS={self.env.get('CFLAGS', '').replace('-g ', ' ').removesuffix('-g')} {flags}")
            self.assertEqual(b".debug_info" in (self.root / "build/acceptance/1-steps.c.o").read_bytes(), has_it)

    def test_compile_commands_work_and_are_there_after_an_error(self):
        self.handlers(STEP + "\nno C")
        self.make("acceptance", "CPPFLAGS=-D'VALUE=sizeof \"a b\"'", status=2)
        [entry] = json.loads(self.read("build/acceptance/compile_commands.json"))
        self.assertEqual((entry["directory"], entry["file"]), (str(self.root), "step_handlers/steps.c"))
        self.handlers(STEP)
        self.call(*entry["arguments"])

    def test_mutants_add_nothing_to_coverage(self):
        self.handlers("#define VALUE 1\n" + STEP)
        self.make("acceptance", "ACCEPTANCE_CFLAGS=--coverage")
        counts = (self.root / "build/acceptance/1-steps.c.gcda").read_bytes()
        for engine in ENGINES:
            self.make("mutate", f"MUTATE_FLAGS=--engine {engine}", "ACCEPTANCE_CFLAGS=--coverage")
        self.assertEqual((self.root / "build/acceptance/1-steps.c.gcda").read_bytes(), counts)

    def test_coverage_notes_come_back(self):
        self.handlers("#define VALUE 1\n" + STEP)
        for _ in range(2):
            self.make("acceptance", "ACCEPTANCE_CFLAGS=--coverage")
            (self.root / "build/acceptance/1-steps.c.gcno").unlink()


class Shards(Project):
    def shard(self, folder, number, *settings):
        self.call("make", "-C", folder, "mutate", f"MUTATE_FLAGS=--engine fork --shard {number}/2 --report json=../{number}.json", *settings)

    def test_checkouts_merge_only_if_their_code_is_the_same(self):
        self.feature(SUMS, "one/features/sums.feature")
        self.handlers('#include "same.h"\nint zero(void);' + SUM_STEPS.replace('"a") +', '"a") + zero() +'), "one/step_handlers/steps.c")
        self.write("one/same.h", "")
        self.write("one/zero.c", "int zero(void) { return 0; }\n")
        self.write("one/Makefile", "\n".join([
            "ACCEPTANCE_CPPFLAGS = -I$(CURDIR)", "ACCEPTANCE_LDLIBS = libzero.a",
            "include $(shell pkg-config --variable=makefile acceptance)",
            "libzero.a: zero.c ; cc -g -c zero.c && ar rcsU $@ zero.o"]))
        shutil.copytree(self.root / "one", self.root / "two")
        self.shard("one", 1)
        self.shard("two", 2)
        merge = ("gherkin-mutator", "--merge", "1.json", "2.json")
        self.assertIn("total=6 killed=6", self.call(*merge).out)
        self.shard("two", 2, "CPPFLAGS=-DOTHER")
        self.call(*merge, status=1)
        for name in ("two/same.h", "two/zero.c"):
            before = self.read(name)
            self.write(name, before + "int more;\n")
            self.shard("two", 2)
            self.call(*merge, status=1)
            self.write(name, before)


class NothingStale(Built):
    def test_files_that_the_assembler_reads(self):
        self.handlers(r'''__asm__(".pushsection .data\ndigit: .INCBIN \"digit\"\n.popsection"); extern char digit; extern int more;'''
                      "\n#define VALUE digit - '0' + more\n" + STEP)
        self.write("more.S", '.data\n.globl more\nmore: .Include "more"\n.section .note.GNU-stack, "", %progbits\n')
        for digit, more in ((1, 10), (2, 10), (2, 20)):
            self.write("digit", str(digit))
            self.write("more", f".long {more}\n")
            self.assertEqual(self.value("ACCEPTANCE_SOURCES=more.S"), digit + more)

    def test_system_headers_wherever_mmd_is_hidden(self):
        self.handlers("#include <value.h>\n" + STEP)
        self.write("outer", "-isystem 'a folder' @inner")
        self.write("inner", "-MMD")
        for wrapper in ("", "-MMD"):
            self.script("tools/cc", f'exec {self.real_cc} {wrapper} "$@"')
            for value in (1, 2):
                self.write("a folder/value.h", f"#define VALUE {value}")
                self.assertEqual(self.value("CPPFLAGS=@outer"), value)

    def test_headers(self):
        self.handlers("""#include <sub/value.h>
            #if __has_include("optional.h")
            #include "optional.h"
            #endif
            """ + STEP)
        self.env["CPPFLAGS"] = "-Ifirst -isystem 'third $$#' -Isecond -MMD"
        self.write("third $#/sub/value.h", "#define VALUE 1")
        self.write("Makefile", "include $(shell pkg-config --variable=makefile acceptance)\n")
        self.assertEqual(self.value(), 1)
        self.edit_in_disguise("third $#/sub/value.h", "1", "2")
        self.assertEqual(self.value(), 2)
        self.write("first/sub/value.h", '#include "inner.h"')
        self.write("second/inner.h", "#define VALUE 3")
        self.assertEqual(self.value(), 3)
        self.write("first/sub/inner.h", "#define VALUE 4")
        self.assertEqual(self.value(), 4)
        self.write("second/optional.h", "#undef VALUE\n#define VALUE 5")
        self.assertEqual(self.value(), 5)
        shutil.rmtree(self.root / "second")
        shutil.rmtree(self.root / "first")
        self.assertEqual(self.value(), 2)

    def test_flags_and_compilers(self):
        self.handlers(STEP)
        self.assertEqual(self.value("CPPFLAGS=-DVALUE=1 -DINIT={0}"), 1)
        self.write("flags", "-DVALUE=2")
        self.assertEqual(self.value("CPPFLAGS=@flags"), 2)
        self.edit_in_disguise("flags", "2", "3")
        self.assertEqual(self.value("CPPFLAGS=@flags"), 3)
        self.script("tools/cc", f'exec {self.real_cc} -DVALUE=4$MORE "$@"')
        self.assertEqual(self.value(), 4)
        self.assertEqual(self.value("MORE=5"), 45)

    def test_libraries(self):
        self.handlers("int value(void);\n#define VALUE value()\n" + STEP)
        flags = ("LDFLAGS=-Lnear -Lfar -Wl,-rpath,near", "LDLIBS=-lvalue", "--eval=far/libvalue.a near/libvalue.a near/libvalue.so: ;")
        self.library("far/libvalue.a", 1)
        self.assertEqual(self.value(*flags), 1)
        self.library("far/libvalue.a", 2)
        self.assertEqual(self.value(*flags), 2)
        self.library("near/libvalue.a", 3, "T")
        self.assertEqual(self.value(*flags), 3)
        self.library("elsewhere/libvalue.a", 4)
        self.assertEqual(self.value(*flags), 4, "the thin archive's member changed")
        (self.root / "near/libvalue.a").unlink()
        self.assertEqual(self.value(*flags), 2)
        self.library("near/libvalue.so", 5)
        self.assertEqual(self.value(*flags), 5)

    def test_deleted_files(self):
        self.handlers("#define VALUE 1\n" + STEP)
        self.handlers('APS_AFTER("") { puts("hooked"); }', "step_handlers/hook.c")
        self.feature(FEATURE, "features/gone.feature")
        self.assertEqual(self.make("acceptance").out.count("hooked"), 2)
        (self.root / "step_handlers/hook.c").unlink()
        (self.root / "features/gone.feature").unlink()
        out = self.make("acceptance").out
        self.assertNotIn("hooked", out)
        self.assertIn("1 passed, 0 failed", out)
        self.assertEqual([path for path in (self.root / "build").rglob("*") if "gone" in path.name or "hook" in path.name], [])

    def test_interrupted_and_overtaken_builds(self):
        self.handlers('#include "value.h"\n' + STEP)
        self.script("tools/cc", f"""{self.real_cc} "$@" || exit
            case "$*" in *"-c step_handlers"*) [ ! -e then ] || {{ mv then now; . ./now; }} ;; esac""")
        self.write("step_handlers/value.h", "#define VALUE 1")
        self.write("then", "echo '#define VALUE 2' >step_handlers/value.h")
        self.assertEqual(self.value(), 1)
        self.assertEqual(self.value(), 2, "the header changed while the first build ran")

        self.write("step_handlers/value.h", "#define VALUE 3")
        self.write("then", "kill -KILL $PPID")
        self.make("acceptance", status=2)
        self.write("step_handlers/value.h", "#define VALUE 2\n")
        self.assertEqual(self.value(), 2, "the object of the killed build has 3")
        self.assertEqual(list(self.temporary.iterdir()), [])

        for damaged in ("suite.test", "1-steps.c.o", ".build/record"):
            os.truncate(self.root / "build/acceptance" / damaged, 100)
            self.assertEqual(self.value(), 2)

    def test_a_compiler_that_outlives_a_killed_build(self):
        """It delivers its old object just after the next build has compiled, or else after a second."""
        self.script("tools/cc", f"""{self.real_cc} "$@" || exit
            case "$*" in *"-c step_handlers"*) ;; *) exit 0 ;; esac
            await() {{ for tick in $(seq 20); do [ -e "$1" ] || sleep 0.05; done; }}
            if [ -e old.o ]; then touch compiled; await delivered; exit; fi
            cp build/acceptance/1-steps.c.o old.o
            kill -KILL $PPID
            await compiled
            cp old.o build/acceptance/1-steps.c.o
            touch delivered""")
        self.handlers("#define VALUE 1\n" + STEP)
        self.make("acceptance", status=2)
        self.handlers("#define VALUE 2\n" + STEP)
        self.assertEqual(self.value(), 2)

    def test_a_server_that_the_compiler_starts_holds_up_no_build(self):
        self.handlers(STEP)
        self.script("tools/cc", f'setsid sleep 5 </dev/null >/dev/null 2>&1 &\nexec {self.real_cc} "$@"')
        self.assertEqual(self.make("acceptance", "acceptance-check", "CPPFLAGS=-DVALUE=1").err, "")

    def test_a_linker_that_cannot_list_its_inputs_always_links(self):
        self.handlers("#define VALUE 1\n" + STEP)
        self.script("tools/cc", f"""case "$*" in *dependency-file*) echo "unknown option --dependency-file" >&2; exit 1 ;; esac
            echo "$*" >>calls; exec {self.real_cc} "$@" """)
        self.assertEqual(self.make("acceptance").err, "")
        self.assertEqual(self.built("acceptance"), ["link"])
