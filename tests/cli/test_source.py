"""source-mutator: mutants of the C code, and their verdicts."""

import json
import random
import re
import shutil
import signal
import unittest

from harness import BUILD, ROOT, Project, outline, verdicts, words

HAS_LIBCLANG = "#define APS_HAVE_LIBCLANG 1" in (BUILD / "obj/config.h").read_text()
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]

STEPS = """
    int f(int);
    APS_STEP("f of <n> is <result>") { ck_assert_int_eq(f(aps_int(step, "n")), aps_int(step, "result")); }
"""

GRADE = """
    static int log_count;
    int f(int n)
    {
        log_count++;
        if (n > 100)
            return n - 1;
        return n >= 50;
    }
    int unused(int n) { return -n; }
"""


def change(result):
    mutation = result["Mutation"]
    return mutation["Line"], mutation["Original"], mutation["Mutated"]


def by_change(report):
    return {change(result): (result["Status"], result["Reason"]) for result in report["results"]}


def with_mutant(text, mutation):
    lines = text.splitlines(keepends=True)
    start = sum(map(len, lines[:mutation["Line"] - 1])) + mutation["Column"] - 1
    assert text[start:].startswith(mutation["Original"]), mutation
    lost_lines = mutation["Original"].count("\n") - mutation["Mutated"].count("\n")  # __LINE__ would show them
    return text[:start] + mutation["Mutated"] + "\n" * lost_lines + text[start + len(mutation["Original"]):]


@unittest.skipUnless(HAS_LIBCLANG, "built without libclang")
class SourceProject(Project):
    def project(self, code, *rows, steps=STEPS):
        self.write("src/f.c", code)
        self.feature("Feature: F" + outline(["f of <n> is <result>"], "n | result", *rows))
        self.handlers(steps)

    def mutate_source(self, *options, code=("src",), status=None, **keywords):
        process = self.call("source-mutator", "--json", *(f"--code={path}" for path in code), *options, status=status,
                            **keywords)
        self.diagnostics = process.err
        self.assertTrue(process.out, process.err)
        self.assertEqual(list(self.temporary.iterdir()), [], "temporary files outlived the run")
        return json.loads(process.out)


class Verdicts(SourceProject):
    def test_each_survivor_has_the_reason_that_names_its_remedy(self):
        self.project(GRADE, "10 | 0", "70 | 1")
        self.write("Makefile", f"ACCEPTANCE_SOURCES = src/f.c\ninclude {BUILD}/share/acceptance/acceptance.mk\n")
        before = self.read("src/f.c")
        report = json.loads(self.make("-s", "mutate-source", "MUTATE_FLAGS=--json", status=2).out)
        self.assertEqual(by_change(report), {
            (4, "++", "--"): ("survived", "unnoticed"),
            (5, "n > 100", "0"): ("survived", "same-value"),
            (5, "n > 100", "1"): ("killed", "assertion"),
            (5, ">", "<="): ("killed", "assertion"),
            (5, ">", ">="): ("survived", "same-value"),
            (5, "100", "101"): ("survived", "same-value"),
            (5, "100", "99"): ("survived", "same-value"),
            (6, "-", "+"): ("survived", "unreached"),
            (6, "1", "0"): ("survived", "unreached"),
            (6, "1", "2"): ("survived", "unreached"),
            (7, ">=", "<"): ("killed", "assertion"),
            (7, ">=", ">"): ("survived", "same-value"),
            (7, "50", "49"): ("survived", "same-value"),
            (7, "50", "51"): ("survived", "same-value"),
            (9, "-", ""): ("survived", "unreached"),
        })
        first, _, killed = report["results"][:3]
        self.assertEqual([first["Mutation"][key] for key in ("ID", "Path", "Column", "Function")], ["s1", "src/f.c", 14, "f"])
        self.assertRegex(json.dumps(first["ReachedBy"]), "S/example_1.*S/example_2")
        self.assertIn("S/example_1", json.dumps(killed["KilledBy"]))
        self.assertEqual(self.read("src/f.c"), before)

    def test_a_mutant_runs_only_where_it_differs(self):
        self.project("int f(int n) { return n >= 50; }", *(f"{n} | {int(n >= 50)}" for n in range(30, 70)), steps="""
            int f(int);
            APS_STEP("f of <n> is <result>")
            {
                int result = f(aps_int(step, "n"));
                FILE *log = fopen("log", "a");
                fprintf(log, "%d\\n", aps_int(step, "n") * 10 + result);
                fclose(log);
            }
        """)
        self.assertEqual(verdicts(self.mutate_source("--only=s2")), [("survived", "unnoticed")])
        runs = self.read("log").split()
        self.assertEqual((len(runs), runs[-1]), (40 + 40 + 1, "500"))

    def test_loops_crashes_and_exits_are_kills(self):
        self.project("""
            #include <stdlib.h>
            int f(int n)
            {
                int *cell = NULL, left = n;
                cell = &n;
                if (n < 0)
                    exit(0);
                while (left > 0)
                    left -= 2;
                return *(volatile int *)cell;
            }
        """, "4 | 4")
        found = by_change(self.mutate_source("--mutation-timeout=1h"))
        self.assertEqual(found[9, "left -= 2", "(void)0"], ("killed", "timeout"))
        self.assertEqual(found[6, "n < 0", "1"], ("killed", "exit"))
        self.assertEqual(found[5, "cell = &n", "(void)0"][0], "killed")

    def test_a_mutant_that_is_only_slower_survives(self):
        self.project("int f(int n)\n{\n    for (int i = 0; i < 3000000; i += 2) {}\n    return n;\n}", "4 | 4")
        self.assertEqual(by_change(self.mutate_source())[3, "2", "1"], ("survived", "unnoticed"))

    def test_a_mutant_that_loses_a_cache_or_a_shortcut_survives(self):
        self.project("""
            static int memo[64];
            static int fib(int n)
            {
                if (n < 2 || memo[n])
                    return n < 2 ? n : memo[n];
                int sum = fib(n - 1) + fib(n - 2);
                memo[n] = sum;
                return sum;
            }
            int f(int n)
            {
                for (int i = 0, is_sorted = !memo[0]; i < 2000; i++)
                    for (int j = 0; j < 2000; j++)
                        if (is_sorted)
                            break;
                return fib(n);
            }
        """, "28 | 317811")
        found = by_change(self.mutate_source("--source=src/f.c:7", "--source=src/f.c:14", "--mutation-timeout=1h"))
        self.assertEqual([found[7, "memo[n] = sum", "(void)0"], found[14, "is_sorted", "0"]], [("survived", "unnoticed")] * 2)

    def test_a_deadlock_is_a_kill(self):
        self.project("""
            #include <semaphore.h>
            int f(int n)
            {
                static sem_t ready;
                sem_post(&ready);
                return sem_wait(&ready) ? n : n;
            }
        """, "4 | 4")
        self.assertEqual(verdicts(self.mutate_source("--only=s1", "--mutation-timeout=1s")), [("killed", "timeout")])

    def test_code_that_runs_in_threads_constructors_and_global_hooks(self):
        self.project("""
            #include <pthread.h>
            static int early, set_up, spare;
            __attribute__((constructor)) static void construct(void) { early = 10; }
            void prepare(void) { set_up = 20; spare++; }
            int is_ready(void) { return set_up != 0; }
            int is_clean(void) { return spare < 5; }
            static void *work(void *n) { *(int *)n += early; return NULL; }
            int f(int n)
            {
                pthread_t thread;
                return pthread_create(&thread, NULL, work, &n) || pthread_join(thread, NULL) ? 0 : n + set_up;
            }
        """, "1 | 31", steps=STEPS + """
            void prepare(void);
            int is_ready(void), is_clean(void);
            APS_BEFORE_ALL() { prepare(); ck_assert(is_ready()); }
            APS_AFTER_ALL() { ck_assert(is_clean()); }
        """)
        report = self.mutate_source("--workers=2", env={"LDLIBS": "-pthread"})
        found = by_change(report)
        for mutant in ((3, "10", "11"), (4, "20", "19"), (5, "!=", "=="), (6, "<", ">="), (7, "+=", "-=")):
            self.assertEqual(found[mutant][0], "killed", mutant)
        self.assertEqual(found[4, "++", "--"], ("survived", "unnoticed"))
        self.assertEqual(found[6, "<", "<="], ("survived", "same-value"))
        self.assertEqual(report["summary"]["Errors"], 0)

    def test_a_server_forgets_each_mutant_and_the_baseline(self):
        self.project("""
            int f(int n)
            {
                static int known;
                if (!known)
                    known = n * 2;
                return known;
            }
        """, "3 | 6", steps="""
            int f(int);
            static int questions[2], answers[2];
            APS_BEFORE_ALL()
            {
                ck_assert(pipe(questions) == 0 && pipe(answers) == 0);
                if (fork() == 0) {
                    close(questions[1]);
                    for (int n; read(questions[0], &n, sizeof n) > 0 && (n = f(n), write(answers[1], &n, sizeof n)) > 0;) {}
                    _exit(0);
                }
                close(answers[1]);
            }
            APS_STEP("f of <n> is <result>")
            {
                int n = aps_int(step, "n");
                ck_assert(write(questions[1], &n, sizeof n) > 0 && read(answers[0], &n, sizeof n) > 0);
                ck_assert_int_eq(n, aps_int(step, "result"));
            }
        """)
        survivors = {mutant: reason for mutant, (status, reason) in by_change(self.mutate_source()).items() if status != "killed"}
        self.assertEqual(survivors, {(4, "!known", "1"): "same-value"})

    def test_a_mutant_that_would_do_harm_is_skipped(self):
        self.write("precious", "data")
        self.project('#include <stdio.h>\nint f(int n)\n{\n    if (n)\n        remove("precious");\n    return n;\n}', "0 | 0")
        report = self.mutate_source()
        self.assertEqual(self.read("precious"), "data")
        self.assertNotIn((4, "n", "1"), by_change(report))
        self.assertRegex(self.diagnostics, "src/f.c:4:9.*precious")

    def test_a_suite_that_fails_unmutated_kills_nothing(self):
        self.project(GRADE, "10 | 0", "70 | 5")
        self.assertEqual(set(verdicts(self.mutate_source(status=1))), {("error", "baseline")})

    def test_reuse_ends_when_the_code_changes(self):
        def run():
            return json.loads(self.make("-s", "mutate-source", "ACCEPTANCE_SOURCES=src", "MUTATE_FLAGS=--level=hard --json --min-score=1").out)
        self.project("int f(int n) { return n * 2; }", "3 | 6")
        first, again = run(), run()
        self.assertEqual((by_change(again), again["summary"]["Reused"]), (by_change(first), 3))
        self.write("src/f.c", "int f(int n) { return n * 2 ? 6 : 0; }")
        self.assertEqual(by_change(run())[1, "2", "3"], ("survived", "unnoticed"))


class Truth(SourceProject):
    """Each mutant, written out as ordinary C and compiled alone, must compute what the switched one did."""

    ROWS = ((0, 0), (3, 2), (10, 3), (-7, 9))
    SAMPLE = 40
    MAIN = """
        #include <stdio.h>
        #include <stdlib.h>
        unsigned long awkward(int, int);
        int main(int argc, char **argv) { return argc != 3 || printf("%lu", awkward(atoi(argv[1]), atoi(argv[2]))) < 0; }
    """

    def sums(self, compiler, text):
        """One for each row. None stands for undefined behaviour, and "" for a crash."""
        self.write("plain/src/awkward.c", text.encode())
        self.call("sh", "-c", f"cd plain && {compiler} -w -fsanitize=undefined -fsanitize-undefined-trap-on-error "
                  "src/awkward.c ../main.o -o ../alone")
        runs = [self.call("./alone", a, b, status=None) for a, b in self.ROWS]
        return [None if run.returncode in (-signal.SIGILL, -signal.SIGTRAP) else run.out for run in runs]

    def check(self, compiler):
        text = (ROOT / "tests/source/awkward.c.in").read_text()
        self.write("src/awkward.c", text.encode())
        self.call(compiler, "-c", self.write("main.c", self.MAIN))
        right = self.sums(compiler, text)
        self.feature("Feature: F" + outline(["<a> and <b> give <sum>"], "a | b | sum",
                                            *(f"{a} | {b} | {sum}" for (a, b), sum in zip(self.ROWS, right))))
        self.handlers("""
            uint64_t awkward(int, int);
            APS_STEP("<a> and <b> give <sum>")
            {
                char sum[32];
                snprintf(sum, sizeof sum, "%lu", (unsigned long)awkward(aps_int(step, "a"), aps_int(step, "b")));
                ck_assert_msg(strcmp(sum, aps_str(step, "sum")) == 0, "got %s.", sum);
            }
        """)
        flags = " ".join(words("CFLAGS")) + " -std=c11 -O1 -Wall -Wpedantic -Werror"
        report = self.mutate_source(env={"CC": compiler, "CFLAGS": flags})
        self.assertNotIn("the compiler rejects", self.diagnostics)
        self.assertEqual(report["summary"]["Errors"], 0)
        self.assertGreater(len(report["results"]), 250)

        compared = 0
        ending = [result for result in report["results"] if result["Reason"] != "timeout"]
        for result in random.Random(compiler).sample(ending, min(self.SAMPLE, len(ending))):
            sums = self.sums(compiler, with_mutant(text, result["Mutation"]))
            if None in sums:
                continue
            compared += 1
            with self.subTest(change(result)):
                self.assertEqual(result["Status"], "survived" if sums == right else "killed")
                for switched in re.findall(r"got (\d+)\.", result["Output"]):
                    self.assertIn(switched, sums)
        self.assertGreater(compared, min(self.SAMPLE, len(ending)) * 0.8)

    def test_with_the_compiler_of_this_build(self):
        self.check(words("CC", "cc")[0])


class Selection(SourceProject):
    def listed(self, *options):
        return sorted({(result["Mutation"]["Path"], result["Mutation"]["Line"]) for result in self.mutate_source(*options)["results"]})

    def test_by_file_folder_and_line_with_the_same_ids(self):
        self.project(GRADE, "10 | 0")
        self.write("src/more/g.c", "int g(int n) { return !n; }")
        self.assertEqual(self.listed("--source=src/more"), [("src/more/g.c", 1)])
        self.assertEqual(self.listed("--source=src/f.c:6-7", "--source=./src/f.c:4"), [("src/f.c", line) for line in (4, 6, 7)])
        self.assertEqual(self.mutate_source("--source=src/more/g.c")["results"][0]["Mutation"]["ID"], "s16")
        for wrong in ("src/f.c:7-6", "src/f.c:x", "src/f.c:999", "missing.c", "features"):
            self.call("source-mutator", "--code=src", f"--source={wrong}", status=2)

    def test_by_what_differs_from_a_commit(self):
        self.project(GRADE, "10 | 0")
        self.assertIn("not a git repository", self.call("source-mutator", "--code=src", "--changed=HEAD", status=1).err)
        self.call("sh", "-ec", "git init -q && git add src && git -c user.name=t -c user.email=t@example.org commit -qm first")
        self.assertEqual(self.mutate_source("--changed=HEAD", status=0)["results"], [])
        self.write("src/f.c", self.read("src/f.c").replace("    log_count++;\n", "").replace("n - 1", "n - 2"))
        self.write("src/new one.c", "\nint g(int n)\n{ return !n; }")
        self.assertEqual(self.listed("--changed=HEAD"), [("src/f.c", 5), ("src/new one.c", 2)])
        self.assertNotIn("it has changed", self.diagnostics)
        self.write("tools/untested.c", "int main(void) { return 1; }")
        self.mutate_source("--changed=HEAD")
        self.assertIn("tools/untested.c: warning: it has changed, but the tests run no code", self.diagnostics)
        self.assertIn("no such commit", self.call("source-mutator", "--code=src", "--changed=nothing", status=1).err)

    def test_equivalent_comments_exempt_one_line_each(self):
        self.project("""
            int f(int n)
            {
                n++; /* equivalent: the first */
                // equivalent: the second
                n++;
                n++; /* not equivalent: the third */
                const char *text = "/* equivalent: */"; n--;
                return *text ? n : n;
            }
        """, "1 | 3")
        report = self.mutate_source("--source=src/f.c:1-7", status=0)
        self.assertEqual(([change(result)[0] for result in report["results"]], report["summary"]["Skipped"]), ([6, 7], 2))

    def test_shards_merge_into_the_whole(self):
        self.project(GRADE, "10 | 0", "70 | 1")
        parts = [self.write(f"{k}.json", json.dumps(self.mutate_source(f"--shard={k}/2"))) for k in (1, 2)]
        merged = json.loads(self.call("source-mutator", "--json", "--merge", *parts, status=1).out)
        self.assertEqual(by_change(merged), by_change(self.mutate_source()))

    def test_the_same_code_gives_the_same_object_under_a_sanitizer(self):
        self.write("f.c", "int table[2] = {1, 2};\nint f(int n) { return table[n - 1]; }\n")
        for compiler in COMPILERS:
            objects = set()
            for output in (["-o", "f.o"], ["-of.o"]):
                self.call("source-mutator-cc", compiler, "-fsanitize=address", "-c", "f.c", *output)
                objects.add((self.root / "f.o").read_bytes())
            self.assertEqual(len(objects), 1)
        self.call("source-mutator-cc", "cc", "-c", "f.c", "-o", "/dev/null")
        self.assertEqual(sorted(path.name for path in (*self.root.iterdir(), *self.temporary.iterdir())), ["f.c", "f.o"])

    def test_places_in_a_file_with_a_byte_order_mark_crlf_and_latin_1(self):
        self.project(b"\xef\xbb\xbfint g(int n) { return -n; }\r\n/* \xe9 \xc3\xa9 */ int f(int n) { return n\r\n + g(__LINE__); }\r\n", "5 | 2")
        self.assertEqual([(result["Mutation"]["Line"], result["Mutation"]["Column"], result["Status"])
                          for result in self.mutate_source()["results"]], [(1, 23, "killed"), (3, 2, "killed")])

    def test_refusals(self):
        self.project(GRADE, "10 | 0")
        self.assertIn("on a device cannot be mutated", self.call("source-mutator", "--code=src", "--device=true", status=2).err)
        self.assertIn("ACCEPTANCE_SOURCES", self.call("source-mutator", "--handlers=step_handlers", "--handlers=src", status=1).err)


class Launcher(SourceProject):
    def test_a_program_that_a_step_starts_with_a_library_compiled_twice(self):
        self.write("lib/twice.h", "int twice(int);")
        self.write("lib/twice.c", '#include "twice.h"\nint twice(int n)\n{\n#ifdef ONE\n    n++, n--;\n#endif\n    return n * 2;\n}')
        self.write("tool.c", """
            #include <stdio.h>
            #include <stdlib.h>
            #include "lib/twice.h"
            int main(int argc, char **argv) { return printf("%d\\n", twice(atoi(argv[--argc]))) < 0; }
        """)
        self.call("sh", "-ec", "source-mutator-cc cc -shared -fPIC lib/twice.c -o libtwice.so\n"
                  "source-mutator-cc cc tool.c -L. -ltwice -Wl,-rpath,$PWD -o shared\n"
                  "source-mutator-cc cc -DONE -static tool.c lib/twice.c -o static")
        self.assertEqual(self.call("./static", 4).out, "8\n")
        self.handlers("""
            APS_STEP("<tool> doubles 3")
            {
                char line[16] = "";
                FILE *out = popen(aps_str(step, "tool"), "r");
                ck_assert(fgets(line, sizeof line, out) && pclose(out) == 0);
                ck_assert_str_eq(line, "6\\n");
            }
        """)
        program = self.compile(self.generate("Feature: F" + outline(["<tool> doubles 3"], "tool", "./shared 3", "./static 3")),
                               "step_handlers/steps.c")
        report = self.mutate_source("--program", program, "--source=lib", code=(), status=0)
        self.assertEqual([change(result) for result in report["results"]],
                         [(5, "++", "--"), (5, "--", "++"), (7, "*", "/"), (7, "2", "1"), (7, "2", "3")])
        self.write("lib/twice.c", self.read("lib/twice.c") + "\n")
        self.assertIn("lib/twice.c: error: it has changed since it was compiled",
                      self.call("source-mutator", "--program", program, status=1).err)

    def test_the_build_sees_the_compilers_own_diagnostics_and_dependencies(self):
        self.write("a b/f.h", "int f(int);\n")
        self.write("a b/f.c", '#include "f.h"\nint f(int n) { int idle; return n + 1; }\n')
        self.write("flags", '-Wall -c "a b/f.c"')
        for compiler in COMPILERS:
            for flags in (["-MMD", "-o", "out.o"], ["-Werror", "-oout.o"], ["-E"], ["-MD"], ["--coverage", "-o", "out.o"],
                          ["-Wp,-MD,out.d", "-std=c89", "-pedantic-errors", "-o", "out.o"]):
                seen = []
                for launcher in ([], ["source-mutator-cc"]):
                    self.write("out.d", "")
                    run = self.call(*launcher, compiler, "@flags", *flags, status=None)
                    seen.append((run.returncode, run.out, run.err, self.read("out.d"), sorted(self.root.glob("*.[dg]*"))))
                self.assertEqual(seen[0], seen[1])
            for output in ("out.o", "f.o"):
                self.assertIn(b"APS_MUTANTS", (self.root / output).read_bytes())
        self.assertIn("cannot run no-such-cc", self.call("source-mutator-cc", "no-such-cc", "@flags", status=127).err)

    def test_the_same_source_gives_the_same_object(self):
        self.write("f.c", GRADE)
        for output in ("1.o", "2.o"):
            self.call("source-mutator-cc", "cc", "-g", "-c", "f.c", "-o", output)
        self.assertEqual((self.root / "1.o").read_bytes(), (self.root / "2.o").read_bytes())

    @unittest.skipUnless("gcc" in COMPILERS, "needs gcc's nested functions")
    def test_what_cannot_be_instrumented_is_built_as_it_is_and_named(self):
        self.project("""
            #include <assert.h>
            #ifdef __clang__
            #define SIZED(n) (n)
            #else
            #define SIZED(n) ({ static const int size = (n); size; })
            #endif
            int from_cxx(int), from_gcc(int), shadowed(int);
            static int nested(int n) { int inner(void) { return n + 1; } return inner() - 1; }
            int f(int n)
            {
                assert(n != 9);
                n = SIZED(2 + 1) * n;
                return -shadowed(from_gcc(from_cxx(nested(n))));
            #ifndef __clang__
                n++;
            #endif
            #ifdef NEVER
                n++;
            #endif
            }
        """, "1 | -3")
        self.write("src/other.cpp", 'extern "C" int from_cxx(int n) { return n + 0; }')
        self.write("src/gcc.c", "typedef _Float32 real;\nint from_gcc(int n) { return (real)n + 0; }")
        self.write("src/shadowed.c", '#include <outer.h>\nint shadowed(int n) { return n * FACTOR; }')
        self.write("include/outer.h", '#include "factor.h"')
        self.write("config/factor.h", "#define FACTOR 1")
        self.write("src/factor.h", "#define FACTOR 2")
        report = self.mutate_source("--code=src/other.cpp", env={"CC": "gcc", "CXX": "g++", "CPPFLAGS": "-Iinclude -Iconfig"}, status=0)
        self.assertEqual([change(result) for result in report["results"]], [(13, "-", "")])
        for note in (r"src/f.c:8:\d+: note: \d sites? built unchanged.*libclang says",
                     r"src/f.c:11:12: note: 1 site built unchanged.*assert",
                     r"src/f.c:12:5: note: 5 sites built unchanged.*the compiler rejects",
                     r"src/f.c:15:8: note: 1 site built unchanged.*hides it from libclang",
                     r"src/other.cpp: note: built unchanged.*C\+\+",
                     r"src/gcc.c: note: built unchanged.*_Float32",
                     r"src/shadowed.c: note: built unchanged.*other headers"):
            self.assertRegex(self.diagnostics, note)
