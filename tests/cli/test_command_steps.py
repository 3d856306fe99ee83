"""The ready-made command steps, and the project that acceptance-init makes with them."""

import re
import textwrap

from harness import BUILD, SUM_STEPS, SUMS, Project, is_running, words

STEPS = BUILD / "share/acceptance/steps/command.c"


def scenarios(*bodies):
    """Doc strings are written between two lines of ~~~."""
    return "Feature: Commands\n" + "".join(
        f"Scenario: S{number}\n{textwrap.dedent(body).strip()}\n".replace("~~~", '"""') for number, body in enumerate(bodies))


class Commands(Project):
    def program(self, *bodies):
        return self.compile(self.generate(scenarios(*bodies)), STEPS)


class Passing(Commands):
    def test_every_step_with_and_without_forking(self):
        bodies = [r"""
            Given a file "deep/er/in put.txt" with:
              ~~~
              pear $HOME

              apple
              ~~~
            And a file "empty" with:
              ~~~
              ~~~
            When I run `sort "deep/er/in put.txt" empty >sorted; echo oops >&2; exit 3`
            Then the exit status is 3
            And stdout is empty
            And stderr is:
              ~~~
              oops
              ~~~
            And the file "sorted" is:
              ~~~

              apple
              pear $HOME
              ~~~
            And the file "deep/er" exists
            And the file "empty/below" does not exist
            When I run `wc -c <empty`
            Then the exit status is 0
            And stderr is empty
            And stdout contains "0"
        """, r"""
            Given the environment variable "GREETING" is "it's $(not) `run`"
            When I run `cat; echo "$GREETING" >/dev/stdout; echo `echo nested` >&2` with the input:
              ~~~
              first
              ~~~
            Then stdout is:
              ~~~
              first
              it's $(not) `run`
              ~~~
            And stderr contains "nested"
        """, r"""
            When I run `ls -A; cat; printf %s "$GREETING"; test -f "$PROJECT_DIR/t.feature"`
            Then the exit status is 0
            And stdout is empty
        """, r"""
            When I run `seq 500000; seq 500000 >&2; printf 'a\0b\0the end'`
            Then stdout contains "the end"
            And stderr contains "499999"
        """, r"""
            When I run `yes | head -n 1 >/dev/null; sh -c 'kill $$' 2>/dev/null || exit 7`
            Then the exit status is 7
        """, r"""
            When I run `no-such-program`
            Then stdout is empty
            And the exit status is 127
            When I run `no-such-program | cat; echo`
            Then stderr contains "not found"
            And stdout is:
              ~~~

              ~~~
        """, r"""
            When I run `trap '' TERM; kill 0`
            Then the exit status is 0
        """, r"""
            When I run `mkfifo go done; (cat go; seq 99999 && echo >done; exec sleep 600) & echo $! >>"$PROJECT_DIR/pids"`
            And I run `: >go; cat done`
            Then the exit status is 0
        """]
        program = self.program(*bodies)
        for options in ([], ["--no-fork"], ["--jobs=2"]):
            self.assertIn(f"{len(bodies)} passed, 0 failed", self.call(program, *options).out)
        self.assertEqual([is_running(pid) for pid in self.read("pids").split()], [False] * 3)
        self.assertEqual(list(self.temporary.iterdir()), [])


class Failing(Commands):
    CASES = {
        "When I run `echo why >&2; exit 2`\nThen the exit status is 0": r"exited with status 2, not 0.*attached: stderr.*why",
        "When I run `echo a; echo c`\nThen stdout is:\n~~~\na\nb\n~~~": r"differ at line 2.*- b.*\+ c",
        "When I run `printf a`\nThen stdout is:\n~~~\na\n~~~": r"no newline at the end",
        "When I run `seq 300000`\nThen stdout is:\n~~~\n1\n~~~": r"differ at line 2",
        "When I run `echo a`\nThen stderr is:\n~~~\na\n~~~": r"differ at line 1",
        "When I run `echo`\nThen stdout is empty": r"differ at line 1",
        "When I run `echo a >&2`\nThen stderr is empty": r"\+ a",
        "When I run `printf '\\0'`\nThen stdout is empty": r"stdout has a NUL at byte 1",
        "When I run `printf 'a\\n\\0b'`\nThen stdout is:\n~~~\na\n~~~": r"stdout has a NUL at byte 3",
        "When I run `printf 'a\\0b'`\nThen stdout contains 'ab'": r'does not contain "ab"',
        "When I run `echo a`\nThen stderr contains 'a'": r'stderr of `echo a` does not contain "a"',
        "When I run `echo a`\nAnd I run `true`\nThen stdout contains 'a'": r"stdout of `true` does not contain",
        "When I run `true`\nThen stdout contains ''": r"did you mean 'stdout is empty'",
        "When I run `true`\nThen stdout is:": r"needs a doc string",
        "When I run `true`\nThen stdout is:\n~~~\n\n~~~": r"differ at line 1",
        "When I run `no-such 127.0.0.1`\nThen stdout is empty": r"> When I run `no-such 127.0.0.1`\n.*was not found",
        "When I run `no-such | sort`\nThen the exit status is 0": r"was not found",
        "When I run `: >x; ./x`\nThen stdout is empty": r"could not be run.*status is 126",
        "When I run `first`\nAnd I run `second`\nThen the exit status is 127": r"`first` was not found",
        "When I run `yes`": r"printed more than 64 MiB on stdout",
        "When I run `echo dying; kill -KILL $$`": r"killed by signal 9 .*attached: stdout.*dying",
        "Then the exit status is 0": r"no command has run",
        "Then stdout is empty": r"no command has run",
        "Then the file 'x' exists": r'there is no file "x"',
        "When I run `ln -s nowhere x`\nThen the file 'x' does not exist": r'the file "x" exists',
        "Then the file '/dev/null' does not exist": r'the file "/dev/null" exists',
        "Then the file '' exists": r"name is empty",
        "Then the file 'x' is:\n~~~\n~~~": r"cannot read .*/x: No such file",
        "Then the file '.' is:\n~~~\n~~~": r"cannot read .*Is a directory",
        "When I run `echo b >x`\nThen the file 'x' is:\n~~~\na\n~~~": r"- a.*\+ b",
        "Given a file '.' with:\n~~~\n~~~": r"cannot write .*Is a directory",
        "Given the environment variable 'A=B' is 'C'": r'"A=B" cannot be the name of a variable',
        "When I run `rmdir \"$PWD\"`\nAnd I run `true`": r"cannot enter ",
    }

    def test_each_failure_names_its_cause(self):
        out = self.call(self.program(*self.CASES), status=1).out
        self.assertIn(f"0 passed, {len(self.CASES)} failed", out)
        for (body, cause), report in zip(self.CASES.items(), re.split(r"^FAIL  ", out, flags=re.M)[1:]):
            with self.subTest(body):
                self.assertRegex(report, "(?s)" + cause)

    def test_a_command_that_hangs_is_killed_and_its_output_is_shown(self):
        program = self.program('When I run `echo $((6 * 7)); echo $$ >"$PROJECT_DIR/pid"; exec sleep 600`')
        out = self.call(program, "--timeout=2s", status=1).out
        self.assertRegex(out, r"(?s)> When I run.*timed out after 2s.*attached: stdout[^\n]*\n +42\n")
        self.assertFalse(is_running(self.read("pid").strip()))
        self.assertEqual(list(self.temporary.iterdir()), [])


class OwnWords(Commands):
    HANDLERS = """
        APS_STEP_EXPR("I count to {word}") {
            char command[99];
            snprintf(command, sizeof command, "seq %s; test -d \\"$PROJECT_DIR\\" || exit 9; exit 3", aps_str(step, "$1"));
            ck_assert_ptr_nonnull(aps_run(step, command));
        }
        APS_STEP_EXPR("it ends with {int}, {int} bytes and {string}") {
            ck_assert_int_eq(aps_last_run(step)->status, aps_int(step, "$1"));
            ck_assert_uint_eq(aps_last_run(step)->out_size, aps_int(step, "$2"));
            ck_assert_str_eq(aps_last_run(step)->err, aps_str(step, "$3"));
        }"""

    def test_own_handlers_and_ready_made_steps_share_the_last_command(self):
        feature = self.generate(scenarios("When I count to 2\nThen the exit status is 3\nAnd stdout is:\n~~~\n1\n2\n~~~",
                                          "When I run `printf 'a\\0b'; printf no >&2`\nThen it ends with 0, 3 bytes and 'no'"))
        self.assertIn("2 passed", self.call(self.compile(feature, STEPS, self.handlers(self.HANDLERS))).out)

    def test_they_need_no_ready_made_step(self):
        program = self.build(scenarios("When I count to 3\nThen it ends with 3, 6 bytes and ''",
                                       "When I count to 3\nThen it ends with 0, 6 bytes and ''"), self.HANDLERS)
        self.assertRegex(self.call(program, status=1).out, r"(?s)status == 3.*attached: stdout.*1 passed, 1 failed")


class Probing(Commands):
    def test_an_expected_127_is_a_checked_value(self):
        self.feature(scenarios("When I run `no-such-program`\nThen the exit status is 127"))
        self.assertEqual({result["Status"] for result in self.mutate("--probe", "--handlers", STEPS, status=0)["results"]}, {"killed"})

    def test_commands_paths_and_variables_stay_as_written(self):
        self.feature(scenarios("""
            Given the environment variable "NAME" is "<value>"
            And a file "<path>" with:
              ~~~
              <word> and more
              ~~~
            When I run `echo <argument> "$NAME" * >>"$PROJECT_DIR/seen"; cat *`
            Then stdout contains "<word>"
            And stdout contains "and mor"
            And the file "<path>" exists
            And the file "absent" does not exist
            Examples:
              | value | path | argument | word  |
              | v     | p    | a        | hello |
        """))
        for option in ("--probe", "--scope=all", "--scope=examples"):
            with self.subTest(option):
                report = self.mutate(option, "--dialect=full", "--engine=fork", "--handlers", STEPS)
                self.assertEqual(set(self.read("seen").splitlines()), {"a v p"})
                originals = [result["Mutation"]["Original"] for result in report["results"]]
                self.assertIn("hello", originals)
                if option == "--probe":
                    self.assertIn("and mor", originals)
                    self.assertEqual({result["Status"] for result in report["results"]}, {"killed"})

    def test_an_input_that_the_command_ignores_survives(self):
        self.feature(scenarios("When I run `true` with the input:\n~~~\nignored\n~~~\nThen the exit status is 0"))
        report = self.mutate("--probe", "--handlers", STEPS, status=1)
        survivors = [result["Mutation"]["Original"] for result in report["results"] if result["Status"] != "killed"]
        self.assertEqual(survivors, ["ignored"])


class Scaffolds(Project):
    def test_the_command_project_passes_with_no_c(self):
        self.call("acceptance-init", "--command")
        self.assertEqual(list(self.root.rglob("*.c")), [])
        run = self.make("acceptance-check", "acceptance", "mutate", "probe", "MUTATE_FLAGS=--engine=fork")
        self.assertIn("3 passed, 0 failed", run.out)
        self.assertIn("total=8 killed=8", run.out)
        self.assertIn("total=13 killed=13", run.out)
        self.assertNotIn("warning", run.err)

    def test_the_default_project_passes_its_probes(self):
        self.call("acceptance-init")
        self.assertIn("total=7 killed=7", self.make("probe").out)

    def test_a_makefile_is_kept_and_both_lines_are_printed(self):
        self.write("Makefile", "own:\n")
        self.assertIn("\nACCEPTANCE_STEPS = command\ninclude $(or $(shell", self.call("acceptance-init", "--command").out)
        self.assertEqual(self.read("Makefile"), "own:\n")


class UnusedHandlers(Project):
    def test_they_are_warnings_when_the_whole_suite_is_selected(self):
        self.feature(SUMS)
        self.feature("Feature: F\n@other\nScenario: S\nGiven 3 apples", "features/other.feature")
        self.handlers(SUM_STEPS + """
            APS_STEP_EXPR("{int} apples") {}
            APS_STEP("nobody says this") {}
            APS_STEP_REGEX("nor (this)") {}
            APS_BEFORE("@never") {}
        """, "step_handlers/steps/command.c")
        warnings = self.make("acceptance-check", "ACCEPTANCE_STEPS=command").err.splitlines()
        self.assertEqual(warnings, [
            'step_handlers/steps/command.c:5: warning: no feature uses the handler "nobody says this"',
            'step_handlers/steps/command.c:6: warning: no feature uses the handler "nor (this)"'])
        for narrowing in ("TAGS=@other", "FEATURES=features/other.feature", "FEATURES=features/other.feature:3"):
            self.assertEqual(self.make("acceptance-check", "ACCEPTANCE_STEPS=command", narrowing).err, "")


class UsersFlags(Project):
    def test_it_compiles_without_a_warning(self):
        warnings = """-Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wwrite-strings -Wformat=2 -Wvla
            -Wundef -Wmissing-prototypes -Wdeclaration-after-statement""".split()
        for flags in ("-std=c11 -O2", "-std=c11 -D_POSIX_C_SOURCE=200112L", "-D_XOPEN_SOURCE=500", "-D_GNU_SOURCE -DNDEBUG -DAPS_ASSERTS_KEPT"):
            with self.subTest(flags):
                self.call(*words("CC", "cc"), *warnings, *flags.split(), f"-I{BUILD}/include", "-c", STEPS)
