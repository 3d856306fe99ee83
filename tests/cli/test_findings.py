"""What stderr says about survivors: the handler to blame, what it accepted, and the likely cause."""

import re

from harness import Project, outline

HELPERS = """
    #include <strings.h>
    #define N aps_i64(step, "v")
    #define S aps_str(step, "v")
    #define DOC aps_doc_string(step)
    static int ends_with(const char *text, const char *end) {
        return strlen(end) <= strlen(text) && strcmp(text + strlen(text) - strlen(end), end) == 0;
    }
"""

# The expected value, what the handler asserts, and what its finding says.
WEAK_CHECKS = [
    ("1500", "1500 >= N", "1499 passes as well as 1500, and 1501 does not; is the comparison one-sided?"),
    ("1500", "1500 <= N", "1501 passes as well as 1500, and 1499 does not; is the comparison one-sided?"),
    ("1500", "llabs(N - 1500) < 8", "1501 passes as well as 1500, and -1500 does not; does the comparison have a tolerance, or round?"),
    ("100", "150 >= N", "-100 passes as well as 100, and 356 does not; is the comparison one-sided, or its tolerance wide?"),
    ("100", "50 <= N", "356 passes as well as 100, and -100 does not; is the comparison one-sided, or its tolerance wide?"),
    ("-40", "llabs(N) == 40", "40 passes as well as -40, and -39 does not; is the sign ignored?"),
    ("200", "(unsigned char)N == 200", "456 passes as well as 200, and 201 does not; is it truncated to a narrower integer type?"),
    ("3.0", '(int)aps_double(step, "v") == 3', "3.1 passes as well as 3.0, and 2.9 does not; is the comparison one-sided, or are digits cut off?"),
    ("2026-03-14", 'strncmp(S, "2026-03", 7) == 0', "are only some of its fields compared?"),
    ("accepted", 'strncmp("accepted", S, strlen(S)) == 0', "is only a prefix compared?"),
    ("accepted", 'strncmp("accepted", S, 3) == 0', "is only a prefix compared?"),
    ("accepted", 'ends_with("accepted", S)', "is only a suffix compared?"),
    ("accepted", 'strstr("accepted", S) != NULL', "is it a search for a substring?"),
    ("accepted", 'strcasecmp("accepted", S) == 0', "is case ignored?"),
    ("accepted", "strlen(S) == 8", "is only the length compared?"),
    ("tea, jam", 'strcmp(S, "tea, jam") == 0 || strcmp(S, "jam, tea") == 0', "is the order ignored?"),
    ("tea, jam", 'strstr("tea, jam, tea", S) && (strlen(S) == 3 || strlen(S) == 8)', "does any subset of its parts pass?"),
    ("[1, 2]", 'strstr("[1]/[2]/[1, 2]/", S) && ends_with(S, "]") && *S == 91', "does any subset of its parts pass?"),
    ("[1, 2]", 'strncmp("[1, 2]", S, strlen(S)) == 0', "is only a prefix compared?"),
    ("Sorry, no.", 'strncmp("Sorry, no", S, 9) == 0 && strlen(S) < 11', "is only a prefix compared?"),
    ("'total: '", """!strcmp(S, "'total: '") || !strcmp(S, "'total:'")""", "is it trimmed before the comparison?"),
    ("1500", "N / 10 == 150", "is the comparison one-sided, or are digits cut off?"),
    ("18014398509481984", "(double)N == 0x1p54", "has it more digits than a double or the tolerance can tell apart?"),
    ("a", '!strcmp(S, "a") || !strcmp(S, "b")', "is the step true of both values in this example?"),
    ("3,1,4", 'strcmp(S, "3,1,4") == 0 || strcmp(S, "4,1,4") == 0', "is only a part of it compared?"),
    ("accepted", 'strncmp(S, "accepted", 8) != 0 || !S[8]', "is the whole value compared?"),
    ("tea, jam", '!strncmp("tea, jam", S, strlen(S)) && strchr(S, 44)', "is only a part of it compared?"),
    ('{"a":"Ann"}', r"""!strncmp(S, "{\"a\":", 5) && !strcasecmp(S + 5, "\"Ann\"}")""", "is case ignored?"),
    ('{"a":1,"b":2,"c":3,"d":4}', r"""!strncmp(S, "{\"a\":1,\"b\":", 11) && !strcmp(S + 12, ",\"c\":3,\"d\":4}")""",
     "is only a part of it compared?"),
    ("accepted", "S != NULL", "is it compared with the result at all?"),
]


class Causes(Project):
    def findings(self, *options):
        self.report = self.mutate("--probe", *options, status=1)
        return [line for line in self.diagnostics.splitlines() if ": warning: " in line]

    def test_each_kind_of_weak_comparison_is_named(self):
        self.feature("Feature: F\n" + "".join(
            f"Scenario Outline: S{number}\nequivalent: (vacuous) -- beside the point\nThen check {number} takes <v>\n"
            f"Examples:\n| v |\n| {value} |\n" for number, (value, _, _) in enumerate(WEAK_CHECKS)))
        self.handlers(HELPERS + "#line 101\n" + "".join(
            f'APS_STEP("check {number} takes <v>") {{ ck_assert({check}); }}\n' for number, (_, check, _) in enumerate(WEAK_CHECKS)))
        findings = self.findings()
        self.assertEqual(len(findings), len(WEAK_CHECKS))
        for number, (finding, (_, check, ending)) in enumerate(zip(findings, WEAK_CHECKS)):
            with self.subTest(check):
                self.assertRegex(finding, rf"^features/a-feature.feature:{7 + 6 * number}:3: warning: 'v' is ")
                self.assertIn(f" by step_handlers/steps.c:{101 + number}: ", finding)
                self.assertRegex(finding, re.escape(ending) + r" (Assert|Allow|Check|Choose|Compare|Write) .* \(p\d+, ")

        handlers, feature = self.read("step_handlers/steps.c"), self.read("features/a-feature.feature")
        for number, finding in enumerate(findings):
            for call in re.findall(r"call (aps_exempt\(.*?\))", finding):
                handlers = handlers.replace(f'check {number} takes <v>") {{', f'check {number} takes <v>") {{ {call};')
            for line in re.findall(r"add the line '(.*)' \(p", finding):
                feature = feature.replace(f"Then check {number} ", f"{line}\nThen check {number} ")
        self.write("step_handlers/steps.c", handlers)
        self.feature(feature)
        left, = self.findings()  # the others are gone, with the exemptions that they offered
        self.assertIn("read but not checked", left)

    def test_lines_rows_names_inputs_and_scenarios(self):
        self.feature('''
            Feature: F
              Scenario: First line
                Then the receipt is:
                  """
                  tea
                  jam
                  total
                  """
              Scenario: Some rows
                Then the shelf holds:
                  | item |
                  | tea  |
                  | jam  |
              Scenario Outline: Looked up
                Then the error is <name>
                Examples:
                  | name     |
                  | overflow |
                  | syntax   |
              Scenario: Cannot fail
                Given a customer of 35 years
                Then all is well
              Scenario: Unread
                Given a customer of 36 years
                Then it is kept for 3 days
                And the customer is known
        ''')
        self.handlers("""
            APS_STEP("the receipt is:") { ck_assert(strncmp(aps_doc_string(step), "tea\\n", 4) == 0); }
            APS_STEP("the shelf holds:") {
                while (aps_next_row(step)) {
                    char item[64];
                    snprintf(item, sizeof item, "|%s|", aps_str(step, "item"));
                    ck_assert_ptr_nonnull(strstr("|tea|jam|", item));
                }
            }
            APS_STEP("the error is <name>") {
                const char *name = aps_str(step, "name");
                ck_assert(strcmp(name, "overflow") == 0 || strcmp(name, "syntax") == 0);
            }
            APS_STEP_EXPR("a customer of {int} years") { *APS_WORLD(step, int) = 1 + 0 * aps_int(step, "$1"); }
            APS_STEP("all is well") {}
            APS_STEP_EXPR("it is kept for {int} days") {}
            APS_STEP("the customer is known") { ck_assert(*APS_WORLD(step, int)); }
        """)
        findings = "\n".join(self.findings())
        for pattern in (
            r":5:7: warning: the doc string is checked loosely by \S+:1: a copy without line 3 passes .*is only the first line compared\?",
            r"warning: the table is checked loosely by \S+:2: a copy without the row '\| jam \|' .*does any subset of the rows pass\?",
            r":18:9: warning: 'name' is checked loosely by \S+:9: 'syntax' passes as well as 'overflow', .*only validated\? "
            r".*\(p\d+, loose: other; in 2 rows\)",
            r":20:3: warning: the scenario 'Cannot fail' is vacuous: .*does \S+:14 assert anything",
            r":24:25: warning: the argument '36' makes no difference: \S+:13 reads it, but the scenario passes with 37 or ",
            r":25:25: warning: the argument '3' is never read by \S+:15, ",
        ):
            with self.subTest(pattern):
                self.assertRegex(findings, pattern)

    def test_a_weak_handler_is_reported_once_however_many_scenarios_use_it(self):
        for name in "abc":
            self.feature(f"Feature: F\nScenario Outline: S\nThen at most <{name}>\nExamples:\n| {name} |\n| 10 |\n| 10 |",
                         f"features/{name}.feature")
        self.handlers('APS_STEP_EXPR("at most {int}") { ck_assert_int_le(10, aps_int(step, "$1")); }')
        finding, = self.findings("--feature=features")
        self.assertRegex(finding, r"^features/a.feature:6:3: warning: 'a' is checked loosely .*; 6 values in 3 scenarios\)$")
        replay = self.diagnostics.splitlines()[-1]
        self.assertIn("total=1 killed=0 survived=1", self.call("sh", "-c", replay, status=1).out)

    def test_so_is_one_that_drops_an_input(self):
        self.feature("Feature: F\n" + "".join(f"Scenario: S{age}\nGiven an age of {age}\nThen it is stored\n" for age in (20, 30, 40)))
        self.handlers("""
            APS_STEP_EXPR("an age of {int}") { *APS_WORLD(step, int) = 1 + 0 * aps_int(step, "$1"); }
            APS_STEP("it is stored") { ck_assert_int_eq(*APS_WORLD(step, int), 1); }
        """)
        finding, = self.findings()
        self.assertRegex(finding, r":3:17: warning: the argument '20' makes no difference: \S+:1 reads it, .*; in 3 scenarios\)$")

    def test_an_idle_input_has_its_own_line_only_if_no_handler_explains_it(self):
        steps = [(3, "the area is 12"), (0, "the area is 0"), (0, "the area is 0"), (3, "all is well"), (3, "all is well")]
        self.feature("Feature: F\n" + "".join(f"Scenario: S\nGiven a width of 4\nAnd a height of {height}\nThen {then}\n"
                                              for height, then in steps))
        self.handlers("""
            APS_STEP_EXPR("a width of {int}") { *APS_WORLD(step, int) = aps_int(step, "$1"); }
            APS_STEP_EXPR("a height of {int}") { *APS_WORLD(step, int) *= aps_int(step, "$1"); }
            APS_STEP_EXPR("the area is {int}") { ck_assert_int_eq(*APS_WORLD(step, int), aps_int(step, "$1")); }
            APS_STEP("all is well") {}
        """)
        findings = self.findings()
        self.assertEqual([int(line.split(":")[1]) for line in findings], [14, 7, 11])
        self.assertRegex(findings[0], r"is vacuous: .*; 6 values in 2 scenarios\)$")

    def test_one_handler_is_one_finding_whatever_its_columns_and_the_largest_is_first(self):
        def lines_for(rows):
            self.feature("Feature: F\nScenario: Small\nThen it starts with abc\n"
                         "Scenario Outline: Large\nThen at least <a> and <b>\nExamples:\n| a | b |\n" + "| 10 | 20 |\n" * rows)
            run = self.call("gherkin-mutator", "--probe", status=1)
            return run.out.splitlines(), [line for line in run.err.splitlines() if ": warning: " in line]
        self.handlers("""
            APS_STEP_EXPR("it starts with {word}") { ck_assert(!strncmp("abc", aps_str(step, "$1"), strlen(aps_str(step, "$1")))); }
            APS_STEP("at least <a> and <b>") { ck_assert(aps_int(step, "a") <= 10 && aps_int(step, "b") <= 20); }
        """)
        (few, _), (many, (large, small)) = lines_for(2), lines_for(5)
        self.assertRegex(large, r"'a' is checked loosely by \S+:2: .*; also 'b'; 10 values in 1 scenario\)$")
        self.assertIn("prefix", small)
        self.assertEqual(many.count("  role: expectation"), 2)
        self.assertEqual(len([line for line in many if line.startswith("survived ")]), 11)
        self.assertLessEqual(len(many) - len(few), 6)

    def test_a_table_in_any_order_is_not_said_to_be_uncompared(self):
        self.feature("Feature: F\nScenario: S\nThen it includes:\n| item |\n| bolt |\n| nut |")
        self.handlers("""APS_STEP("it includes:") {
            aps_exempt(step, "$table", "shorter, other");
            while (aps_next_row(step))
                if (strcmp(aps_str(step, "item"), "bolt") && strcmp(aps_str(step, "item"), "nut")) aps_reject(step, "unknown");
        }""")
        table, = [line for line in self.findings() if "the table" in line]
        self.assertIn("is the order ignored?", table)
        self.assertNotRegex(table, "never compared|not checked|at all")

    def test_the_line_offered_for_an_idle_input_exempts_that_row_alone(self):
        text = ('Feature: F\nScenario Outline: S\nGiven the mode <mode> and the note <note>\nThen it shows <shown>\n'
                'Examples:\n| mode | note | shown |\n| on | hello | hello |\n| off | say "a\\\\b" | - |\n')
        self.feature(text)
        self.handlers("""
            static const char *shown;
            APS_STEP("the mode <mode> and the note <note>") {
                const char *mode = aps_str(step, "mode"), *note = aps_str(step, "note");
                shown = strcmp(mode, "off") ? !strcmp(mode, "on") ? note : "?" : "-";
            }
            APS_STEP("it shows <shown>") { ck_assert_str_eq(shown, aps_str(step, "shown")); }
        """)
        finding, = self.findings()
        total = self.report["summary"]["Total"]
        line = re.search(r"if this row is about ignoring it, add the line '(.*)' \(p", finding)[1]
        self.feature(text.replace("Given", f"{line}\nGiven"))
        summary = self.mutate("--probe", status=0)["summary"]
        self.assertEqual((summary["Killed"], summary["Skipped"]), (total - 1, 1))


class Notes(Project):
    def test_an_edge_that_no_row_holds_is_a_note_and_fails_nothing(self):
        rows = "Feature: F\nScenario Outline: S\nGiven an age of <age>\nThen the ticket is <kind>\nExamples:\n| age | kind |\n| 7 | child |\n"
        self.handlers("""
            APS_STEP("an age of <age>") { *APS_WORLD(step, int) = aps_int(step, "age"); }
            APS_STEP("the ticket is <kind>") { ck_assert_str_eq(*APS_WORLD(step, int) < 18 ? "child" : "adult", aps_str(step, "kind")); }
        """)
        self.feature(rows)
        self.mutate("--probe", status=0)
        self.assertRegex(self.diagnostics, r"^features/a-feature.feature:7:3: note: 'age' can go from 7 to 17 .*add one with 17 \(p\d\)\n$")
        self.feature(rows + "| 17 | child |\n")
        self.mutate("--probe", status=0)
        self.assertEqual(self.diagnostics, "")

    def test_a_round_trip_is_pointed_to_probing(self):
        self.feature("Feature: F\nScenario Outline: S\nGiven I store <v> at <key>\nThen I get <v>\nExamples:\n| v | key |\n| 5 | 1 |")
        self.handlers("""
            APS_STEP("I store <v> at <key>") { *APS_WORLD(step, int) = aps_int(step, "v") + 0 * aps_int(step, "key"); }
            APS_STEP("I get <v>") { ck_assert_int_eq(*APS_WORLD(step, int), aps_int(step, "v")); }
        """)
        self.mutate("--engine=fork", status=1)
        key, value = self.diagnostics.splitlines()[:2]
        self.assertIn("assert on its effect", key)
        self.assertIn("'make probe'", value)
        self.assertNotIn("assert on its effect", value)

    def test_a_respaced_list_is_a_kill_that_proves_less(self):
        self.feature("Feature: F" + outline(["<v>"], "v", "1,2,3", "4, 5"))
        self.handlers('APS_STEP("<v>") { ck_assert(!strcmp(aps_str(step, "v"), "1,2,3") || !strcmp(aps_str(step, "v"), "4, 5")); }')
        self.mutate("--engine=fork", status=0)
        self.assertRegex(self.diagnostics, "^1 of 2 kills prove less.* 1 re-spaced list ")
        self.mutate("--engine=fork", "--dialect=full", status=0)
        self.assertEqual(self.diagnostics, "")
