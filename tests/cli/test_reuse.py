"""--level: what is reused, what is run again, and that `hard` never differs from `full`."""

import json
import random
import re
import shutil
import sys

from harness import SUM_STEPS, SUMS, Project, outline, verdicts, words
from test_workers import SUMS_WORKER

STORE = "build/acceptance-mutation/metadata/gherkin-mutator-verdicts"
MAKEFILE = "include $(shell pkg-config --variable=makefile acceptance)\n"


def reused(report):
    return [result["Mutation"]["ID"] for result in report["results"] if result.get("Reused")]


def findings(report):
    return [(each["Mutation"], each["Status"], each["Reason"], each.get("Probes"), each.get("Edge")) for each in report["results"]]


class Reuse(Project):
    def run_at(self, level, *options, **keywords):
        return self.mutate("--engine=fork", "--dialect=full", "--level", level, *options, **keywords)

    def test_only_what_changed_runs_again(self):
        self.sums()
        first = self.mutate("--dialect=full")
        second = self.run_at("hard", "--status-interval=1h", "--do-not-infer")
        self.assertEqual(findings(second), findings(first))
        self.assertEqual(second["summary"]["Reused"], 6)
        self.assertEqual([re.sub(r"elapsed=\d+ms ", "", line) for line in self.diagnostics.splitlines() if line.startswith("status ")], [
            "status total=6 completed=0 running=0 killed=0 survived=0 errors=0 skipped_scenarios=0 skipped_mutations=0",
            "status total=6 completed=6 running=0 killed=6 survived=0 errors=0 skipped_scenarios=1 skipped_mutations=6"])

        self.feature("# moved down\n" + SUMS.replace("| 5 | 6 | 11 ", "| 5 | 7 | 12 "))
        self.assertEqual(reused(self.run_at("hard")), ["m1", "m2", "m3"])

        self.handlers(SUM_STEPS.replace("ck_assert_int_eq(", "(void)(0, "))
        self.assertEqual(self.run_at("soft")["summary"]["Killed"], 6)
        self.assertIn("may be out of date", self.diagnostics)
        self.assertEqual(self.run_at("hard")["summary"]["Survived"], 6)

    def test_a_restored_store_is_used_and_a_damaged_one_is_not(self):
        self.feature(SUMS)
        program = "--program", self.compile("-DAPS_SUITE", self.generate(SUMS), self.handlers(SUM_STEPS))
        self.run_at("full", *program)
        whole = self.read(STORE)
        for text, cause in ((whole, None), (whole[:-200], "damaged"), (whole.replace("test_failure", "test_success"), "damaged"),
                            (whole.replace("version 1", "version 9"), "another version"), ("", "another")):
            shutil.rmtree(self.root / "build")
            self.write(STORE, text.encode())
            report = self.run_at("hard", *program, status=0)
            self.assertEqual(len(reused(report)), 0 if cause else 6)
            self.assertRegex(self.diagnostics, f"note: the stored verdicts are ignored: .*{cause}" if cause else "^(?!.*ignored)")
        for option in ("--run-under=env", "--confirm=1", "--mutation-timeout=50s", "--implementation-hash=1"):
            self.assertEqual(reused(self.run_at("hard", *program, option)), [], option)
        self.call("gherkin-mutator", *program, "--depends-on=absent", status=1)

    def test_errors_unconfirmed_kills_and_other_programs(self):
        self.feature("Feature: F" + "".join(outline([f"{step} <v>"], "v", "100") for step in ("check", "run", "die", "spoil")))
        self.handlers("""
            #include <sys/mman.h>
            static char *spoilt;
            APS_STEP("check <v>") { ck_assert_int_eq(aps_int(step, "v"), 100); }
            APS_STEP("run <v>") { ck_assert_int_eq(aps_int(step, "v"), 100 + system("sh tools/tool")); }
            APS_STEP("die <v>") { if (aps_int(step, "v") != 100) raise(SIGKILL); }
            APS_BEFORE_ALL() { spoilt = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0); }
            APS_STEP("spoil <v>") { ck_assert(!(*spoilt |= aps_int(step, "v") != 100)); }""")
        self.write("tools/tool", "exit 0")
        program = "--program", self.compile("-DAPS_SUITE", self.generate(self.read("features/a-feature.feature")), "step_handlers/steps.c")
        self.assertEqual([reason for _, reason in verdicts(self.run_at("full", *program))], ["assertion", "assertion", "interrupted", "control"])
        self.assertEqual(reused(self.run_at("hard", *program)), ["m1", "m2"])
        self.run_at("full", *program, "--depends-on=tools")
        self.assertEqual(reused(self.run_at("hard", *program, "--depends-on=tools")), ["m1", "m2"])
        self.write("tools/.hidden", "")
        self.assertEqual(reused(self.run_at("hard", *program, "--depends-on=tools")), [])

    def test_unconfined_runs_cannot_tell_what_changed(self):
        self.sums()
        self.run_at("full", "--unconfined")
        self.assertEqual(reused(self.run_at("hard", "--unconfined")), [])
        self.assertIn("nothing is reused", self.diagnostics)
        self.assertEqual(len(reused(self.run_at("soft", "--unconfined"))), 6)

    def test_an_interrupted_run_keeps_what_it_finished(self):
        self.feature("Feature: F" + outline(["<v>"], "v", "100", "200"))
        self.handlers("""APS_STEP("<v>") {
            int v = aps_int(step, "v");
            if (v > 150 && v != 200 && access("/proc/self/fd/99", F_OK) == 0) { FILE *f = fopen("stuck", "w"); fputs("!", f); fclose(f); pause(); }
            ck_assert_int_eq(v % 100, 0);
        }""")
        process = self.start("bash", "-c", "exec gherkin-mutator --engine=fork --dialect=full --mutation-timeout=100s 99</dev/null")
        self.wait_for("stuck")
        process.terminate()
        process.communicate(timeout=30)
        self.assertEqual(reused(self.run_at("soft", "--mutation-timeout=100s", status=0)), ["m1"])

    def test_another_worker_needs_an_implementation_hash(self):
        self.feature(SUMS)
        worker = "--runner-worker", self.script("worker.py", SUMS_WORKER, sys.executable) + " {}", "--level=hard"
        for options, count in (([], 0), ([], 0), (["--implementation-hash=a"], 0), (["--implementation-hash=a"], 6),
                               (["--implementation-hash=b"], 0)):
            self.assertEqual(len(reused(self.mutate(*worker, *options, status=0))), count)
            self.assertEqual("give --implementation-hash" in self.diagnostics, not options)


class Undeclared(Project):
    """Each source of slack starts at 0, where the one mutant is killed. At 50 it survives."""

    def check(self, slack, loosen, code="", env=None, looser_env=None, options=()):
        self.feature("Feature: F" + outline(["<v>"], "v", "100"))
        self.handlers(f"""
            #include <dirent.h>
            #include <dlfcn.h>
            static inline int number(FILE *in) {{ int n = 0; if (in && fscanf(in, "%d", &n) != 1) n = 0; if (in) fclose(in); return n; }}
            static inline int variable(const char *name) {{ return getenv(name) ? atoi(getenv(name)) : 0; }}
            {code}
            APS_STEP("<v>") {{ int v = aps_int(step, "v"); ck_assert_int_le(abs(v - 100), {slack}); }}""")

        def run(**more):
            report = self.mutate("--engine=fork", "--level=hard", *options, env={**(env or {}), **more})
            return report["results"][0]["Status"], bool(reused(report))

        self.assertEqual(run(CI_RUN_NUMBER="1"), ("killed", False), slack)
        self.assertEqual(run(CI_RUN_NUMBER="2", CI_ATTEMPT_OF_RUN="1"), ("killed", True), slack + self.diagnostics)
        loosen()
        self.assertEqual(run(**(looser_env or {})), ("survived", False), slack)

    def test_files_that_are_read_looked_for_or_listed(self):
        for name in ("read", "caf\udce9 %41", "early", "zero", "folder/one"):
            self.write(name, "00")
        self.write("fifty", "50")
        (self.root / "link").symlink_to("zero")
        self.check('number(fopen("read", "r"))', lambda: self.write("read", "50"))
        self.check('number(fopen("caf\\351 %41", "r"))', lambda: self.write("caf\udce9 %41", "50"))
        self.check('number(fopen("absent/file", "r"))', lambda: self.write("absent/file", "50"))
        self.check('access("flag", F_OK) ? 0 : 50', lambda: self.write("flag", ""))
        self.check('v != 100 && !access("for-mutants", F_OK) ? 50 : 0', lambda: self.write("for-mutants", ""))
        self.check('number(fopen("link", "r"))', lambda: self.call("ln", "-sf", "fifty", "link"))
        self.check("early", lambda: self.write("early", "50"), 'static int early; APS_BEFORE_ALL() { early = number(fopen("early", "r")); }')
        self.check("listed()", lambda: self.write("folder/two", ""),
                   'static int listed(void) { int n = -3; DIR *d = opendir("folder"); while (readdir(d)) n++; closedir(d); return 50 * n; }')

    def test_programs_and_libraries(self):
        def compiled(name, source, *flags):
            return lambda slack=50: self.call("cc", *flags, self.write("x.c", source % slack), "-o", name)

        interpreter = compiled("interpreter", "int main(void) { return %d; }", "-static")
        plugin = compiled("plugin.so", "int slack = %d;", "-shared", "-fPIC")
        interpreter(0), plugin(0), self.script("tool", "exit 0"), self.script("script", "", "./interpreter")
        self.check('WEXITSTATUS(system("./tool"))', lambda: self.script("tool", "exit 50"))
        self.check('WEXITSTATUS(system("./script"))', interpreter)
        self.check("plugged()", plugin, """static int plugged(void) {
            void *library = dlopen("./plugin.so", RTLD_NOW); int slack = *(int *)dlsym(library, "slack"); dlclose(library); return slack; }""")

    def test_variables(self):
        self.call("c++", "-O2", "-s", "-o", "copier", self.write("copier.cc", """
            #include <cstdlib>
            #include <string>
            int main() { return getenv(std::string("SHOP_LAXITY").c_str()) ? 50 : 0; }"""))
        self.check('WEXITSTATUS(system("./copier"))', str, looser_env={"SHOP_LAXITY": "1"})
        self.script("tool", 'exit "${FOR_TOOL:-0}"')
        self.check('variable("SLACK")', str, env={"SLACK": "0"}, looser_env={"SLACK": "50"})
        self.check('variable("WAS_UNSET")', str, looser_env={"WAS_UNSET": "50"})
        self.check('WEXITSTATUS(system("./tool"))', str, looser_env={"FOR_TOOL": "50"})
        self.check("composed()", str, looser_env={"SHOP_SLACKNESS": "50"}, code="""static int composed(void) {
            char name[30]; volatile char end[] = "slackness"; for (int i = 0; i < 9; i++) end[i] -= 32;
            sprintf(name, "SHOP_%s", (char *)end); return variable(name); }""")

    def test_what_the_tests_write_is_no_input_and_the_work_directory_hides_nothing(self):
        self.write("build/limit", "0")
        self.check('written() + number(fopen("build/limit", "r"))', lambda: self.write("build/limit", "50"), options=["--work-dir=build"],
                   code="""static int written(void) {
            FILE *out = fopen("out", "w"), *log = fopen("log", "a");
            fprintf(out, "0 %d", getpid()), fclose(out), fputs("ran", log), fclose(log);
            return number(fopen("out", "r")); }""")


class HardEqualsFull(Project):
    """Each edit makes one check strict or slack, so a stale verdict would show."""

    KNOBS = ("handler", "header", "archive", "shared", "data", "flag")

    def turn(self, knob):
        slack = self.slack[knob]
        if knob == "handler":
            self.handlers(f"""
                #include "slack.h"
                int archive(void), shared(void);
                static int data(void) {{ FILE *f = fopen("data/slack", "r"); int c = getc(f); fclose(f); return c - '0'; }}
                APS_STEP_EXPR("{{int}} of {{word}}") {{ *APS_WORLD(step, int) += aps_int(step, "$1"); }}
                APS_STEP_EXPR("{{word}} counts {{int}}") {{
                    const char *knob = aps_str(step, "$1");
                    int slack = !strcmp(knob, "handler") ? {slack} : !strcmp(knob, "header") ? HEADER : !strcmp(knob, "archive") ? archive()
                        : !strcmp(knob, "shared") ? shared() : !strcmp(knob, "data") ? data() : FLAG;
                    ck_assert_int_le(abs(*APS_WORLD(step, int) - aps_int(step, "$2")), slack);
                }}""")
        elif knob == "header":
            self.write("step_handlers/slack.h", f"#define HEADER {slack}\n")
        elif knob == "data":
            self.write("data/slack", str(slack))
        elif knob == "flag":
            self.write("Makefile", f"CPPFLAGS += -DFLAG={slack}\nLDLIBS += -L. -larchive -lshared -Wl,-rpath,{self.root}\n" + MAKEFILE + "libarchive.a libshared.so: ;\n")
        else:
            self.call(*words("CC", "cc"), "-fPIC", "-c", self.write(f"{knob}.c", f"int {knob}(void) {{ return {slack}; }}"))
            self.call(*(["ar", "rc", "libarchive.a", "archive.o"] if knob == "archive" else ["cc", "-shared", "shared.o", "-o", "libshared.so"]))

    def write_feature(self):
        rows = "".join(f"| {count} | {knob} | {count + self.start_with} |\n" for knob, count in self.rows)
        self.feature(f"Feature: F\nBackground:\nGiven {self.start_with} of old\nScenario Outline: S\nequivalent: knob -- picks the check\n"
                     f"When <n> of new\nThen <knob> counts <total>\nExamples:\n| n | knob | total |\n{rows}")

    def edit(self, generator, kind):
        if kind in self.KNOBS:
            self.slack[kind] = 9 - self.slack[kind]
            self.turn(kind)
        elif kind == "row":
            self.rows.insert(generator.randrange(len(self.rows)), (generator.choice(self.KNOBS), generator.randrange(20, 90)))
        elif kind == "order":
            generator.shuffle(self.rows)
        else:
            self.start_with += 1
        self.write_feature()

    def probe(self, flags):
        run = self.make("probe", f"MUTATE_FLAGS=--json {flags}", status=None)
        return json.loads(run.out)

    def test_after_random_edits(self):
        generator = random.Random(14)
        self.slack, self.start_with = dict.fromkeys(self.KNOBS, 0), 3
        self.rows = [(knob, 20 + 7 * number) for number, knob in enumerate(self.KNOBS)]
        for knob in self.KNOBS:
            self.turn(knob)
        self.write_feature()
        before = self.probe("")
        kinds = [*self.KNOBS, "row", "order", "background"]
        generator.shuffle(kinds)
        for kind in kinds:
            self.edit(generator, kind)
            hard, full = self.probe("--level=hard"), self.probe("--work-dir=build/full")
            self.assertEqual(findings(hard), findings(full), kind)
            self.assertNotEqual(findings(full), findings(before), kind)
            self.assertEqual(bool(reused(hard)), kind in ("row", "order"), kind)
            before = full
        self.assertEqual(len(reused(self.probe("--level=hard"))), before["summary"]["Total"])
