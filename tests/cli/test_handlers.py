"""What acceptance.h offers to handlers."""

import json
import re

from harness import BUILD, PRELUDE, Project, outline

ONE_STEP = "Feature: F\nScenario: S\nGiven a\n"


def printed(output):
    return re.findall(r"^=(.*)$", output, flags=re.M)


class Accessors(Project):
    def test_values_are_read_strictly(self):
        refused = None
        cases = {
            ("int", "%d"): {"010": "10", "+7": "7", "-2147483648": "-2147483648", "2147483648": refused, "": refused,
                            "0x1F": "31", "-0X10": "-16", "0x": refused, "0x80000000": refused, "0x-1": refused,
                            "1.0": refused, "1e3": refused, "1 2": refused, "-": refused},
            ("i64", "%ld"): {"-9223372036854775808": "-9223372036854775808", "9223372036854775808": refused},
            ("u64", "%lu"): {"18446744073709551615": "18446744073709551615", "18446744073709551616": refused, "-1": refused},
            ("double", "%g"): {"-1.5e2": "-150", ".5": "0.5", "3": "3", "nan": refused, "inf": refused, "1e999": refused,
                               "1e-999": refused, "0x1p3": refused, "1,5": refused},
            ("bool", "%d"): {"TRUE": "1", "false": "0", "yes": refused, "1": refused},
        }
        feature = "Feature: F" + "".join(outline([kind], "v", *values) for (kind, _), values in cases.items())
        code = "\n".join(f'APS_STEP("{kind}") {{ printf("={spec}\\n", aps_{kind}(step, "v")); }}' for kind, spec in cases)
        out = self.call(self.build(feature, code), status=1).out
        expected = [result for values in cases.values() for result in values.values()]
        self.assertEqual(printed(out), [result for result in expected if result])
        self.assertEqual(out.count("invalid value: 'v'"), expected.count(refused))

    def test_lists_text_presence_and_rejection(self):
        program = self.build("Feature: F" + outline(["<v>/<w>"], "v | w", " a ,\u00a0b,, c | <v>", " | x"), """
            APS_STEP("<v>/<w>") {
                const char *const *items;
                size_t count = aps_list(step, "v", &items);
                for (size_t i = 0; i < count; i++)
                    printf("=[%s]\\n", items[i]);
                printf("=%s %d %d\\n", aps_text(step), aps_has(step, "w"), aps_has(step, "W"));
                if (count == 0)
                    aps_reject(step, "no items in row %s", aps_str(step, "w"));
            }""")
        out = self.call(program, status=1).out
        self.assertEqual(printed(out), ["[a]", "[b]", "[]", "[c]", "a ,\u00a0b,, c/<v> 1 0", "/x 1 0"])
        self.assertIn("h1.c:1: no items in row x", out)

    def test_an_outline_with_no_rows_fails_on_the_missing_value(self):
        for dialect in ("portable", "full"):
            program = self.build("Feature: F" + outline(["<n>"], "n") + "# | 1 |", 'APS_STEP("<n>") {}', dialect=dialect)
            self.assertRegex(self.call(program, status=1).out, r"(?s)missing value: [^\n]*'n'\n.*\n0 passed, 1 failed\n$")

    def test_angle_brackets_that_name_no_column_are_text(self):
        feature = ("Feature: F\nBackground:\nGiven <n> <b>\nScenario: S\nGiven <b>"
                   + outline(['<n> < 2 > <a href="x"> <a>b>\n"""\n<b><n>\n"""'], "n | a>b", "1 | y"))
        program = self.build(feature, """APS_STEP_REGEX(".*") {
            printf("=%s%s\\n", aps_text(step), aps_doc_string(step) ? aps_doc_string(step) : "");
        }""")
        self.assertEqual(printed(self.call(program).out), ["<n> <b>", "<b>", "1 <b>", '1 < 2 > <a href="x"> y<b>1'])

    def test_tables_and_doc_strings(self):
        table = "table\n| n | <column> |\n| <n>0 | tea |\n| 7 | jam |"
        program = self.build("Feature: F" + outline([table, "bare"], "n | column", "1 | item"), """
            APS_STEP("table") {
                for (int pass = 0; pass < 2; pass++)
                    while (aps_next_row(step))
                        printf("=%d %s %s\\n", aps_int(step, "n"), aps_str(step, "item"), aps_str(step, "column"));
                printf("=%s %zux%zu %s\\n", aps_str(step, "n"), aps_table_rows(step), aps_table_columns(step),
                       aps_table_cell(step, 0, 1));
            }
            APS_STEP("bare") {
                printf("=%zu %d %d\\n", aps_table_rows(step), aps_next_row(step), aps_doc_string(step) == NULL);
                aps_table_cell(step, 0, 0);
            }""")
        out = self.call(program, status=1).out
        self.assertEqual(printed(out), ["10 tea item", "7 jam item"] * 2 + ["1 3x2 item", "0 0 1"])
        self.assertIn("has none at [0][0]", out)

    def test_a_table_of_two_columns_reads_as_names_and_values(self):
        feature = "Feature: F" + outline(["user\n| name | Ann |\n| age | <n>0 |\n| n | 1 |"], "n", "4") + """
            Scenario: Twice\nGiven user\n| name | a |\n| name | b |
            Scenario: Three columns\nGiven user\n| name | a | b |"""
        out = self.call(self.build(feature, """APS_STEP("user") {
            printf("=%s\\n", aps_str(step, "name"));
            printf("=%d %d %d %d\\n", aps_int(step, "age"), aps_int(step, "n"), aps_has(step, "age"), aps_has(step, "Ann"));
        }"""), status=1).out
        self.assertEqual(printed(out), ["Ann", "40 4 1 0"])
        self.assertRegex(out, "(?s)two rows named 'name'.*has none named 'name'.*1 passed, 2 failed")

    def test_only_the_values_of_such_a_table_are_probed(self):
        self.feature("Feature: F\nScenario: S\nThen user\n| note | hi |\n| name | Ann |\n| town | Rome |\n| pet | cat |")
        self.handlers("""APS_STEP("user") {
            aps_exempt(step, "note", "all");
            aps_exempt(step, "pet", "all");
            ck_assert_str_eq(aps_str(step, "name"), "Ann");
        }""")
        results = self.mutate("--probe", status=1)["results"]
        self.assertEqual({result["Mutation"]["Original"]: result["Status"] for result in results}, {"Ann": "killed", "Rome": "survived", "S": "killed"})

    def test_a_table_or_doc_string_that_is_never_asked_about_fails_the_step(self):
        feature = ONE_STEP + '| x |\nScenario: T\nGiven a\n"""\n"""'
        out = self.call(self.build(feature, 'APS_STEP("a") {}'), status=1).out
        self.assertEqual(re.findall("never asked about this step's (.*)", out), ["data table", "doc string"])


class State(Project):
    def test_a_world_is_zeroed_aligned_and_shared_between_files(self):
        world = "struct world { _Alignas(128) int count; };\n"
        program = self.build("Feature: F" + outline(["a", "b"], "x", "1", "2"), world + """
            APS_STEP("a") { APS_WORLD(step, struct world)->count++; *APS_WORLD(step, int) = 9; }""", world + """
            APS_STEP("b") {
                struct world *world = APS_WORLD(step, struct world);
                printf("=%d %d\\n", world->count, (int)((uintptr_t)world % 128));
            }""")
        self.assertEqual(printed(self.call(program).out), ["1 0", "1 0"])

    def test_a_small_world_needs_no_lenient_aligned_alloc(self):
        strict = "void *aligned_alloc(size_t alignment, size_t size) { return alignment < sizeof(void *) ? NULL : malloc(size); }"
        self.call(self.build(ONE_STEP, 'APS_STEP("a") { ck_assert_int_eq(*APS_WORLD(step, char), 0); }', strict))

    def test_two_sizes_of_one_world_stop_the_program(self):
        program = self.build(ONE_STEP + "Scenario: T\nGiven b\nScenario: U\nGiven a",
                             'struct w { char c[1]; }; APS_STEP("a") { APS_WORLD(step, struct w)->c[0]++; }',
                             'struct w { char c[2]; }; APS_STEP("b") { APS_WORLD(step, struct w)->c[0]++; }')
        run = self.call(program, status=3)
        self.assertIn("'struct w' has two sizes: 1 bytes at h1.c:1, and 2 at h2.c:1", run.err)
        self.assertNotIn("U/example_1", run.out)

    def test_two_handlers_with_one_text_stop_the_program(self):
        run = self.call(self.build(ONE_STEP, 'APS_STEP("a") {}', 'APS_STEP("a") {}'), status=3)
        self.assertEqual(run.err, 'h2.c:1: error: "a" is defined twice: here and at h1.c:1\n')

    def test_an_empty_registry_is_named(self):
        self.assertIn("No step handlers are registered", self.call(self.build(ONE_STEP), status=1).out)

    def test_a_scratch_folder_is_private_and_removed_even_on_a_crash(self):
        program = self.build("Feature: F" + outline(["a"], "x", "1", "2"), """APS_STEP("a") {
            ck_assert_str_eq(aps_scratch_dir(step), aps_scratch_dir(step));
            ck_assert(chdir(aps_scratch_dir(step)) == 0 && system("mkdir d && : >d/f && chmod 0 d") == 0);
            printf("=%s\\n", aps_scratch_dir(step));
            fflush(stdout);
            abort();
        }""")
        folders = printed(self.call(program, status=1).out)
        self.assertEqual(len({folder for folder in folders if folder.startswith(str(self.temporary))}), 2)
        self.assertEqual(list(self.temporary.iterdir()), [])

    def test_hooks_and_cleanups_all_run_in_order_and_the_first_failure_stays(self):
        first = """
            static void cleanup(void *name) { printf("=%s\\n", (char *)name); ck_abort_msg("late failure"); }
            APS_BEFORE("") { puts("=before 1"); aps_defer(step, cleanup, "cleanup 1"); }
            APS_AFTER("") { puts("=after 1"); }
            APS_STEP("a") { aps_defer(step, cleanup, "cleanup 2"); ck_abort_msg("first failure"); }
            APS_STEP("b") { puts("=b"); }"""
        second = """
            APS_BEFORE("@x and not @y") { puts("=before 2"); }
            APS_BEFORE("@y") { puts("=never"); }
            APS_AFTER("@x") { puts("=after 2"); ck_abort_msg("late failure"); }"""
        self.build("@x\n" + ONE_STEP + "And b", first, second)
        for files in (("h1.c", "h2.c"), ("h2.c", "h1.c")):
            out = self.call(self.compile("t_test.c", *files), status=1).out
            self.assertEqual(printed(out), ["before 1", "before 2", "after 2", "after 1", "cleanup 2", "cleanup 1"])
            self.assertEqual(re.findall(r"\w+ failure", out), ["first failure"])

    def test_a_failing_hook_fails_the_execution(self):
        program = self.build("Feature: F\n@before\nScenario: S\nGiven a\n@after\nScenario: T\nGiven a", """
            APS_BEFORE("@before") { ck_abort_msg("too early"); }
            APS_AFTER("@after") { ck_abort_msg("too late"); }
            APS_STEP("a") { puts("=a"); }""")
        out = self.call(program, status=1).out
        self.assertEqual((printed(out), re.findall(r"h1.c:\d: too \w+", out)), (["a"], ["h1.c:1: too early", "h1.c:2: too late"]))


class Patterns(Project):
    def test_expressions_regexes_and_custom_types(self):
        feature = ONE_STEP + '''And 3 green boxes of "a \\"b\\"" weigh -1.5\nAnd id 7\nAnd id 7-x\nAnd id 8'''
        program = self.build(feature, r"""
            APS_PARAMETER_TYPE("colour", "r(e)d|gr(ee)n");
            APS_STEP("a") {}
            APS_STEP_EXPR("{int} {colour} box(es) of/with {string} weigh {float}") {
                printf("=%d %s %s %g\n", aps_int(step, "$1"), aps_str(step, "$2"), aps_str(step, "$3"), aps_double(step, "$4"));
            }
            APS_STEP_REGEX("id (\\d)(?:-(\\w))?") { printf("=%s %d\n", aps_str(step, "$1"), aps_has(step, "$2")); }
            APS_STEP("id 8") { puts("=exact"); }""")
        self.assertEqual(printed(self.call(program).out), ['3 green a "b" -1.5', "7 0", "7 1", "exact"])

    def test_a_pattern_must_match_the_whole_text_and_be_the_only_one(self):
        program = self.build("Feature: F\nScenario: S\nGiven ab\nScenario: T\nGiven 1",
                             'APS_STEP_REGEX("a|b|1") {}\nAPS_STEP_EXPR("{int}") {}')
        out = self.call(program, status=1).out
        self.assertIn('no handler matches "ab"', out)
        self.assertIn('ambiguous step: "1" matches both "a|b|1" (h1.c:1) and "{int}" (h1.c:2)', out)

    def test_a_bad_definition_stops_the_program_at_start_up(self):
        cases = [('APS_STEP_EXPR("é {nope}") {}', "column 3: there is no parameter type {nope}"),
                 ('APS_STEP_REGEX("ab)") {}', "column 3: unmatched closing parenthesis"),
                 ('APS_PARAMETER_TYPE("int", "x");', "built-in"), ('APS_BEFORE("@a and") {}', "bad tag expression"),
                 ('APS_AFTER("@a or db") {}', "a tag starts with '@'")]
        for code, cause in cases:
            run = self.call(self.build(ONE_STEP, f'APS_STEP("a") {{}}\n{code}'), status=3)
            self.assertRegex(run.err, f"^h1.c:2: error: .*{re.escape(cause)}")


class ScenariosInC(Project):
    STEPS = """
        void an_open_order(aps_step *step, int number, const char *item) { *APS_WORLD(step, int) += number; (void)item; }
        void the_number_is(aps_step *step, int number) { ck_assert_int_eq(*APS_WORLD(step, int), number); }
    """

    def test_they_read_as_sentences_and_share_the_runtime(self):
        program = self.compile("-Wall", "-Wextra", "-pedantic", "-Werror", self.handlers(self.STEPS + """
            APS_BEFORE("@fast") { *APS_WORLD(step, int) = 1; }
            APS_SCENARIO("Orders", "case/order", "@critical @fast") {
                APS_GIVEN(an_open_order(step, 42, "tea, (hot"));
                APS_THEN(the_number_is(step, 43));
            }
            APS_SCENARIO("Wrong", "", "") { APS_WHEN(the_number_is(step, 1)); APS_AND(abort()); }\n"""))
        self.assertIn('PASS  Orders/example_1\n      proves: case/order\n      Given an open order 42, "tea, (hot"\n'
                      "      Then the number is 43\n", self.call(program, "--tags=@critical").out)
        self.assertRegex(self.call(program, status=1).out, r"(?s)> When the number is 1\n[^\n]*Assertion.*\n1 passed, 1 failed\n$")
        self.assertIn("cannot be mutated", self.call(program, "--worker", status=3).err)

    def test_the_compiler_rejects_a_missing_step_or_a_wrong_argument(self):
        for call in ("no_such_step(step)", 'the_number_is(step, "x")', "the_number_is(step)"):
            source = self.handlers(self.STEPS + f'APS_SCENARIO("S", "", "") {{ APS_GIVEN({call}); }}')
            self.compile("-c", source, status=1)

    def test_a_step_that_is_no_call_fails(self):
        program = self.compile("-w", self.handlers(self.STEPS + """
            APS_SCENARIO("A name", "", "") { APS_THEN(the_number_is); }
            APS_SCENARIO("A comparison", "", "") { APS_THEN(getpid() == 0); }"""))
        self.assertEqual(self.call(program, status=1).out.count("is no call, and so checks nothing"), 2)

    def test_they_never_hide_in_a_features_program(self):
        run = self.call(self.build(ONE_STEP, 'APS_STEP("a") {}\nAPS_SCENARIO("S", "", "") {}'), status=3)
        self.assertIn("h1.c:2: error: an APS_SCENARIO belongs in a program of its own", run.err)


class Operands(Project):
    def test_a_failed_equality_keeps_its_place_and_its_values(self):
        cases = {
            "ck_assert_int_eq(INT64_MIN, 7)": ["-9223372036854775808", "7"],
            "ck_assert_uint_eq(0, UINT64_MAX)": ["0", "18446744073709551615"],
            "ck_assert_double_eq(0.1 + 0.2, 0.3)": ["0.30000000000000004", "0.3"],
            "ck_assert_float_eq_tol(0.1f, 250, 1)": ["0.1", "250"],
            r'''ck_assert_str_eq("a, \"b\"", "")''': ['a, "b"', ""],
            'ck_assert_mem_eq("ab", "ac", 2)': ["6162", "6163"],
            r'aps_assert_text(step, "one\n", "two\n")': ["one\n", "two\n"],
            "ck_assert_int_le(2, 1)": [None, None],
            'ck_assert_pstr_eq(NULL, "a")': [None, None],
        }
        program = self.build("Feature: F" + "".join(f"\nScenario: S{n}\nGiven -\nThen {n}" for n in range(len(cases))),
                             "".join(f'APS_STEP("{n}") {{\n{code}; }} ' for n, code in enumerate(cases)) + 'APS_STEP("-") {}')
        jobs = [{"id": "j", "built_in": True, "operands": True, "only": f"$.scenarios[{n}].examples[0]"} for n in range(len(cases))]
        out = self.call(program, "--worker", stdin="".join(json.dumps(job) + "\n" for job in jobs)).out
        failures = [json.loads(line)["failures"][0] for line in out.splitlines()]
        self.assertEqual([[failure.get("left"), failure.get("right")] for failure in failures], list(cases.values()))
        self.assertEqual([(failure["file"], failure["line"], failure["index"]) for failure in failures[:2]], [("h1.c", 2, 1), ("h1.c", 3, 1)])


class Header(Project):
    def compile_cxx(self, code, status=0):
        flags = self.call("pkg-config", "--cflags", "acceptance").out.split()
        source = self.write("steps.cpp", PRELUDE.replace("#define _DEFAULT_SOURCE", "") + "#include <iostream>\n" + code)
        return self.call("c++", "-std=c++17", "-Wall", "-Wextra", "-pedantic", "-Werror", *flags, "-c", source, status=status)

    def test_handlers_in_cxx(self):
        self.compile_cxx("""struct World { int n; };
            APS_PARAMETER_TYPE("letter", "[a-z]");
            APS_STEP_EXPR("{letter}") { std::cout << "=" << aps_str(step, "$1") << APS_WORLD(step, World)->n << "\\n"; }""")
        self.assertEqual(printed(self.call(self.compile(self.generate(ONE_STEP), "steps.o", "-lstdc++")).out), ["a0"])
        self.assertIn("must be default-constructible", self.compile_cxx(
            'struct W { W(int); }; APS_STEP("a") { APS_WORLD(step, W); }', status=1).err)

    def test_strict_cxx_flags_draw_no_warning(self):
        source = self.write("strict.cpp", """
            #include <acceptance.h>
            struct Note { unsigned char bytes[2]; double weight; };
            APS_PARAMETER_TYPE("colour", "red|green");
            APS_STEP_EXPR("{colour}") {
                const Note *note = APS_WORLD(step, Note);
                ck_assert(note);
                ck_assert_mem_eq(note->bytes, "ab", 2);
                ck_assert_ptr_nonnull(note);
                ck_assert_int_eq(aps_int(step, "$1"), 1);
                ck_assert_double_eq_tol(note->weight, 1, 0.5);
                ck_assert_str_eq(aps_str(step, "$1"), "red");
            }""")
        warnings = "-Wall -Wextra -pedantic -Wold-style-cast -Wzero-as-null-pointer-constant -Wshadow -Wconversion -Wcast-qual -Wundef"
        self.call("c++", "-std=c++14", "-fsyntax-only", "-Werror", *warnings.split(), f"-I{BUILD}/include", source)

    def test_a_build_by_hand_that_would_drop_asserts_is_refused(self):
        run = self.call("cc", "-DNDEBUG", "-fsyntax-only", f"-I{BUILD}/include", self.handlers(""), status=1)
        self.assertIn("-UNDEBUG", run.err)

    def test_a_body_is_named_by_its_kind_and_line(self):
        self.compile("-c", self.handlers('APS_BEFORE("") {}\n\nAPS_STEP("a") { puts(__func__); }'), output="steps.o")
        self.assertEqual(sorted(re.findall(r" (aps_\w+_at_line_\d+)_", self.call("nm", "steps.o").out)),
                         ["aps_before_at_line_1", "aps_step_at_line_3"])

    def test_a_failure_quotes_its_operands_as_they_were_written(self):
        out = self.call(self.build(ONE_STEP + "Scenario: T\nGiven b", """
            APS_STEP("a") { ck_assert_int_eq(*APS_WORLD(step, int), EOF); }
            APS_STEP("b") { ck_assert(*APS_WORLD(step, int) % 2); }"""), status=1).out
        self.assertIn("h1.c:1: Assertion '*APS_WORLD(step, int) == EOF' failed: *APS_WORLD(step, int) == 0, EOF == -1", out)
        self.assertIn("h1.c:2: Assertion '*APS_WORLD(step, int) % 2' failed", out)

    def test_every_global_name_has_our_prefix(self):
        archive = self.call("pkg-config", "--variable=libdir", "acceptance").out.strip() + "/libacceptance.a"
        names = re.findall(r"^\w+ [A-Z] (\S+)", self.call("nm", "-g", "--defined-only", archive).out, flags=re.M)
        self.assertIn("aps_str", names)
        self.assertEqual([name for name in names if not re.match("aps_|_+(odr_)?asan", name)], [])
