"""From a surviving mutant of C code to a patch for the feature."""

import json
import re
import signal
import textwrap
import time

from harness import Project

FARES = """
    int fare(int age) {
        if (age < 18)
            return 5;
        return age >= 4711 ? 0 : 9;
    }
"""

FARE_STEPS = """
    int fare(int age);
    APS_STEP("an age of <age>") {
        if (aps_int(step, "age") < 0)
            aps_reject(step, "nobody is that young");
        *APS_WORLD(step, int) = fare(aps_int(step, "age"));
    }
    APS_STEP("the fare is <fare>") { ck_assert_int_eq(*APS_WORLD(step, int), aps_int(step, "fare")); }
"""

FARE_FEATURE = textwrap.dedent("""\
    Feature: Fares
      Scenario Outline: By age
        Given an age of <age>
        Then the fare is <fare>
        Examples:
          | fare | age |
          | 5    | 7   |
          | 9    | 40  |
    """)

FEATURE = "features/a-feature.feature"


def outline(steps, *rows):
    return "Feature: F\nScenario Outline: S\n" + "\n".join(steps) + "\nExamples:\n" + "".join(f"| {row} |\n" for row in rows)


class Suggesting(Project):
    def project(self, code=FARES, steps=FARE_STEPS, feature=FARE_FEATURE):
        self.write("code.c", code)
        self.handlers(steps)
        self.feature(feature)

    def suggest(self, *options):
        """The new rows, as lists of cells. Each search here runs out of survivors or of inputs, and not of time."""
        self.done = self.call("source-mutator", "--code=code.c", "--suggest=rows.patch", "--search=4m", *options)
        rows = re.findall(r"^\+ *# Catches .*\n\+ *\|(.*)\|", self.read("rows.patch"), flags=re.M)
        return [[cell.strip() for cell in re.split(r"(?<!\\)\|", row)] for row in rows]

    def survivors(self, *options):
        report = json.loads(self.call("source-mutator", "--code=code.c", "--json", *options, status=None).out)
        self.assertEqual(report["summary"]["Errors"], 0)
        return [result["Mutation"]["Description"] for result in report["results"] if result["Status"] == "survived"]

    def apply(self):
        self.call("git", "apply", "rows.patch")


class Rows(Suggesting):
    def test_make_suggest_finds_the_limits_and_the_patch_kills_every_survivor(self):
        self.project()
        self.write("Makefile", "ACCEPTANCE_SOURCES = code.c\ninclude $(shell pkg-config --variable=makefile acceptance)\n")
        missed = len(self.survivors())
        out = self.make("suggest", "MUTATE_FLAGS=--search 4m").out
        self.assertIn(f"4 rows would catch {missed} of the {missed} surviving bugs. Read them, then: git apply build/suggested.patch", out)
        self.assertIn("what the code does today", out)
        self.assertEqual(self.read(FEATURE), FARE_FEATURE)
        self.call("git", "apply", "build/suggested.patch")
        lines = self.read(FEATURE).splitlines()[5:]
        self.assertEqual({line for line in lines if "#" not in line}, {f"      | {fare:4} | {age:4} |" for fare, age in (
            ("fare", "age"), ("5", "7"), ("9", "40"), ("5", "17"), ("9", "18"), ("9", "4710"), ("0", "4711"))})
        self.assertRegex(self.read(FEATURE), r"\n      # Catches `.+` becoming `.+` at code.c:2\b.*Check the expected values.\n")
        self.assertEqual(self.survivors(), [])
        self.assertEqual(self.suggest(), [])
        self.assertEqual(self.read("rows.patch"), "")

    def test_a_seed_gives_the_same_patch_on_any_number_of_workers_and_rows_are_limited(self):
        self.project()
        self.assertEqual(len(self.suggest("--seed=7", "--rows=1")), 1)
        patch = self.read("rows.patch")
        self.assertRegex(patch, r"and \d more")
        self.assertIn("raise --rows", self.done.err)
        self.suggest("--seed=7", "--rows=1", "--workers=3")
        self.assertEqual(self.read("rows.patch"), patch)

    def test_several_expectations_are_learnt_each_in_its_own_notation(self):
        self.project("int is_large(int n) { return n > 5000; }\n", """
            int is_large(int n);
            static int n, large;
            APS_STEP("<n>") { large = is_large(n = aps_int(step, "n")); }
            APS_STEP("it is <size>") { ck_assert(!strcmp(aps_str(step, "size"), large ? "large" : "small")); }
            APS_STEP("<hex> and <tenth>") {
                ck_assert_int_eq(strtol(aps_str(step, "hex"), NULL, 16), n);
                ck_assert_double_eq_tol(n * 0.1, aps_double(step, "tenth"), 1e-6);
            }
            APS_STEP("it prints:") {
                char text[40];
                snprintf(text, sizeof text, "says %d|\\\\%d\\nok.", n, large);
                aps_assert_text(step, text, aps_doc_string(step));
            }""", outline(
            ["Given <n>", "Then it is <size>", "And <hex> and <tenth>", "And it prints:", '"""', "says <text>.", '"""'],
            "why | n | size | hex | tenth | text", r"tiny | 3 | small | 0x3 | 0.3 | 3\|\\0\nok", r"huge | 9000 | large | 0x2328 | 900 | 9000\|\\1\nok"))
        self.assertCountEqual(self.suggest(), [["suggested", "5000", "small", "0x1388", "500", r"5000\|\0\nok"],
                                                   ["suggested", "5001", "large", "0x1389", "500.1", r"5001\|\1\nok"]])
        self.apply()
        self.assertEqual(self.survivors(), [])

    def test_text_grows_toward_what_the_code_compares_it_with(self):
        self.project("""
            int is_secret(const char *word) {
                if (word[0] == 'q' && word[1] == '7' && word[2] == '%')
                    return 1;
                return 0;
            }""", """
            int is_secret(const char *word);
            APS_STEP("<word> gives <answer>") { ck_assert_int_eq(is_secret(aps_str(step, "word")), aps_int(step, "answer")); }
            """, outline(["Then <word> gives <answer>"], "word | answer", "hello | 0"))
        self.assertIn(("q7%", "1"), [(word[:3], answer) for word, answer in self.suggest()])

    def test_the_patch_fits_a_file_as_it_was_saved(self):
        self.project()
        name = "features/my fares.feature"
        text = "\ufeffFeature: F\r\nScenario Outline: S\r\nGiven an age of <age>\r\nThen the fare is <fare>\r\nExamples:\r\n\t| age | fare |\r\n\t|  40 |    9 |"
        for command in (("git", "apply", "--whitespace=nowarn"), ("patch", "--binary", "-p1", "-i")):
            self.write(name, text.encode())
            if not self.exists("rows.patch"):
                self.suggest(f"--feature={self.root / name}")
            self.call(*command, "rows.patch")
            patched = (self.root / name).read_bytes().decode()
            self.assertEqual(patched.count("\n"), patched.count("\r\n"))
            for row in ("|  age | fare |", "|   40 |    9 |", "|   17 |    5 |", "| 4711 |    0 |"):
                self.assertIn(f"\n\t{row}\r\n", patched)
        self.assertEqual(self.survivors(f"--feature={name}"), [])

    def test_the_work_of_a_before_all_hook_is_neither_mutated_nor_counted(self):
        self.project(FARES + "    void spin(void) { for (volatile int i = 0; i < 3000000; i++) {} }\n",
                     FARE_STEPS + "    void spin(void);\n    APS_BEFORE_ALL() { spin(); }\n")
        self.assertCountEqual(self.suggest("--source=code.c:1-5", "--workers=2"), [["5", "17"], ["9", "18"], ["9", "4710"], ["0", "4711"]])

    def test_a_command_gets_other_arguments(self):
        self.write("fare.c", "#include <stdio.h>\n#include <stdlib.h>\n"
                             "int main(int count, char **words) {\nint age = atoi(words[1]);\nint is_child = age < 18;\n"
                             'printf("child: %d\\n", is_child);\nreturn is_child;\n}\n')
        self.call("source-mutator-cc", "cc", "fare.c", "-o", "fare")
        self.feature(outline(["When I run `$PROJECT_DIR/fare <age>`", "Then the exit status is <status>", "And stdout is:", '"""', "child: <is>", '"""'],
                             "age | status | is", "40 | 0 | 0", "12 | 1 | 1"))
        self.write("Makefile", "ACCEPTANCE_STEPS = command\ninclude $(shell pkg-config --variable=makefile acceptance)\n")
        self.make("suggest", "MUTATE_FLAGS=--search 4m --source fare.c:5")
        self.assertRegex(self.read("build/suggested.patch"), r"\+\| 17 +\| 1 +\| 1 +\|")
        self.assertRegex(self.read("build/suggested.patch"), r"\+\| 18 +\| 0 +\| 0 +\|")
        self.assertIn("Of 0 rows", self.make("suggest", "MUTATE_FLAGS=--source fare.c:5 --unconfined").out)
        self.feature(outline(["When I run `cd $PROJECT_DIR; ./<program> 40`", "Then the exit status is <status>"], "program | status", "fare | 0"))
        self.assertIn("Of 0 rows", self.make("suggest", "MUTATE_FLAGS=--source fare.c:5").out)

    def test_a_search_in_the_output_learns_whole_words(self):
        self.write("count.c", "#include <stdio.h>\n#include <string.h>\nint main(int count, char **words) {\n"
                              'int is_on = strlen(words[1]) < 5;\nprintf("v1\\nfound (%d items)\\n", is_on ?\n37 : 7);\n}\n')
        self.call("source-mutator-cc", "cc", "count.c", "-o", "count")
        self.write("Makefile", "ACCEPTANCE_STEPS = command\ninclude $(shell pkg-config --variable=makefile acceptance)\n")
        for sought, row, learnt in (("<n> items", "ab | 37", {"7"}), ("found (<n>", "ab | 37", {"7"}), ("(<n> items)", "abcde | 7", {"37"}),
                                    ("<n> items", "abcde | 7", set()), ("<n>", "abcde | 7", set())):
            with self.subTest(sought=sought, row=row):
                self.feature(outline(["When I run `$PROJECT_DIR/count <word>`", f'Then stdout contains "{sought}"'], "word | n", row))
                self.make("suggest", f"MUTATE_FLAGS=--search {'4m' if learnt else '1s'} --source count.c:6")
                self.assertEqual(set(re.findall(r"# Catches.*\n\+\|.*\| (\w+)", self.read("build/suggested.patch"))), learnt)


class Refusals(Suggesting):
    """A truth value has one variant, so these searches try all that there is to try, and end."""

    def project_of(self, code, then):
        self.project(code, """
            int f(int flag);
            static int flag, result;
            APS_STEP("<flag>") { result = f(flag = aps_bool(step, "flag")); }
            APS_STEP("it is <result>") { %s; }""" % then, outline(["Given <flag>", "Then it is <result>"], "flag | result", "false | 1"))

    EQUAL = 'ck_assert_int_eq(result, aps_int(step, "result"))'
    CODE = "int f(int flag) { return flag ? 7 : 1; }\n"

    def test_only_a_row_that_is_accepted_checked_and_steady_is_suggested(self):
        self.project_of(self.CODE, self.EQUAL)
        self.assertEqual(self.suggest(), [["true", "7"]])
        self.project_of("int f(int flag) { return flag ? -flag : 1; }\n", self.EQUAL)
        self.suggest()
        self.assertIn("# Catches a missing `-` at code.c:1", self.read("rows.patch"))
        for then in ('if (flag) aps_reject(step, "no"); ' + self.EQUAL,
                     "if (flag) ck_assert(result == 7); else " + self.EQUAL,
                     'aps_exempt(step, "flag", "all"); ' + self.EQUAL,
                     "result += flag * getpid(); " + self.EQUAL):
            with self.subTest(then):
                self.project_of(self.CODE, then)
                self.assertEqual(self.suggest(), [])

    def test_a_scenario_that_cannot_be_learnt_is_named_once(self):
        self.project_of(self.CODE, 'ck_assert(result == aps_int(step, "result"))')
        self.assertEqual(self.suggest(), [])
        self.assertEqual(len(re.findall(rf"^{FEATURE}:4: note: the expected values of 'S' cannot be learnt: .* equality assertion",
                                        self.done.err, flags=re.M)), 1)

    def test_a_bug_in_the_code_comes_first_and_stays_out_of_the_patch(self):
        for code, said in (("int f(int flag) { volatile int most = 2147483647; return flag ? most + flag : 1; }", "code.c:1.*signed integer overflow"),
                           ("#include <stdlib.h>\nint f(int flag) { static volatile char *volatile text; text = calloc(4, 1); return flag ? 7 + 0 * text[3 + flag] : 1; }", "heap-buffer-overflow|insufficient space"),
                           ("#include <stdlib.h>\nint f(int flag) { if (flag) abort(); return 1; }", "Abort|SIGABRT")):
            with self.subTest(said):
                self.project_of(code + "\n", self.EQUAL)
                self.assertEqual(self.suggest(), [])
                self.assertRegex(self.done.err, rf"\A{FEATURE}:7: warning: a bug in the unmutated code: .*({said}).*\n +\| true \|")

    def test_what_no_row_can_kill_is_sorted_by_its_remedy(self):
        self.project_of("int unseen;\nint never(int n) { return -n; }\nstatic void count(void) { unseen++; }\n"
                        "static int is_huge(int n) { return n > 9000; }\nint f(int flag) { count(); return is_huge(flag) ? 7 : 1; }\n", self.EQUAL)
        self.suggest()
        for remedy, function in (("a new step or outline", "never"), ("did not find", "f"), ("a new check", "count"), ("equivalent", "is_huge")):
            self.assertRegex(self.done.err, rf"{remedy}.*:\n(code.c.*\n)*code.c:\d: note: \d in {function}\(\)")

    def test_a_file_that_is_no_patch_is_not_replaced(self):
        self.project()
        self.assertIn("not a patch", self.call("source-mutator", "--code=code.c", f"--suggest={FEATURE}", status=2).err)
        self.assertEqual(self.read(FEATURE), FARE_FEATURE)

    def test_a_failing_suite_leaves_no_old_patch(self):
        self.project(feature=FARE_FEATURE.replace("| 5 ", "| 6 "))
        self.write("rows.patch", "--- a/old\n")
        self.call("source-mutator", "--code=code.c", "--suggest=rows.patch", status=1)
        self.assertFalse(self.exists("rows.patch"))


class Interrupted(Suggesting):
    def test_ctrl_c_keeps_what_was_found(self):
        self.project(FARES + "    int never(int n) { return -n; }\n", FARE_STEPS.replace("*APS_WORLD(step, int) = ", """
            FILE *log = fopen("tried", "a");
            fputc('.', log);
            fclose(log);
            *APS_WORLD(step, int) = """))
        process = self.start("source-mutator", "--code=code.c", "--suggest=rows.patch", "--search=1h")
        while not self.exists("tried") or len(self.read("tried")) < 600:
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=120)
        self.assertEqual(process.returncode, 0, err)
        self.assertIn("cut short", err)
        self.assertRegex(out, r"\d rows would catch")
        self.apply()
