"""gherkin-parser: the portable dialect, and files as people save them."""

import json
import os
import re
import resource
import textwrap

from harness import SUMS, Project, outline

CLEAN = textwrap.dedent(SUMS).lstrip("\n")
DIALECTS = ("portable", "full")


class SavedFiles(Project):
    def test_editors_forms_give_the_clean_ir(self):
        forms = {
            "byte order mark": "\ufeff" + CLEAN,
            "CRLF": CLEAN.replace("\n", "\r\n"),
            "tabs": CLEAN.replace("  ", "\t"),
            "no final newline": CLEAN.rstrip(),
            "non-breaking spaces": CLEAN.replace("  ", "\u00a0"),
            "trailing white space": CLEAN.replace("\n", " \u3000\t\n"),
        }
        for dialect in DIALECTS:
            clean = self.parse(CLEAN, "--dialect", dialect)
            for name, text in forms.items():
                with self.subTest(name, dialect=dialect):
                    self.assertEqual(self.parse(text.encode(), "--strict", "--dialect", dialect), clean)

    def test_a_cell_that_ends_in_byte_a0_is_kept_whole(self):
        for dialect in DIALECTS:
            ir = self.parse("Feature: voilà" + outline(["là"], "a", "voilà"), "--dialect", dialect)
            self.assertEqual((ir["name"], ir["scenarios"][0]["examples"]), ("voilà", [{"a": "voilà"}]))

    def test_other_encodings_are_refused_with_the_line(self):
        text = "Feature: F\nScenario: é\n"
        forms = [(text.encode("utf-16"), 1), (text.encode("utf-16-le"), 1), (text.encode("latin-1"), 2),
                 (b"Feature: F\n\n\0", 3), (b"Feature: \xed\xa0\x80", 1), (b"Feature: \xc0\xaf", 1),
                 (b"Feature: \xf4\x90\x80\x80", 1), (b"Feature: \xc3\xa9\n\xe2\x82", 2)]
        for content, line in forms:
            self.parse(content, status=1)
            self.assertRegex(self.diagnostics, rf"^t.feature:{line}:\d+: error: the file is not UTF-8")

    def test_carriage_returns_alone_are_refused(self):
        for dialect in DIALECTS:
            self.parse(CLEAN.replace("\n", "\r").encode(), "--dialect", dialect, status=1)
            self.assertIn("carriage return", self.diagnostics)


class Errors(Project):
    def test_errors_of_both_dialects(self):
        cases = [
            ("", 1, "no 'Feature:'"),
            ("Feature: A\nFeature: B", 2, "a second 'Feature:'"),
            ("Feature: A\nScenario: S\nGiven a\nFeature: B", 4, "a second 'Feature:'"),
            ("Feature: A\nBackground:\nGiven a\nBackground: again", 4, "a second 'Background:'"),
            ("Feature: A\nBackground:\nGiven a\nExamples:", 4, "outside a scenario"),
            ("Feature: A" + outline(["x"], "n | m | n"), 5, "'n' is repeated"),
            ("Feature: A" + outline(["x"], "n", "1 | 2"), 6, "has 2 cells"),
            ('Feature: A\nScenario: S\nGiven a\n"""\nopen\n', 6, "doc string that starts on line 4"),
        ]
        for dialect in DIALECTS:
            for text, line, cause in cases:
                with self.subTest(text, dialect=dialect):
                    self.assertIsNone(self.parse(text, "--dialect", dialect, status=1))
                    self.assertRegex(self.diagnostics, rf"t.feature:{line}(:\d+)?: error: .*{cause}")

    def test_a_step_outside_a_scenario(self):
        self.parse("Feature: A\n  Given a", status=1)
        self.assertIn("t.feature:2:3: error: a step outside", self.diagnostics)

    def test_a_note_after_a_row(self):
        self.parse("Feature: A" + outline(["x"], "n") + "| 1 | # note", status=1)
        self.assertRegex(self.diagnostics, r"t.feature:6:1: error: .*2 cells.*text after its last '\|'")

    def test_a_failure_leaves_the_earlier_output(self):
        self.write("out/ir.json", "earlier")
        self.call("gherkin-parser", self.write("bad.feature", "nothing"), "out/ir.json", status=1)
        self.call("gherkin-parser", "absent.feature", "out/ir.json", status=1)
        full = self.call("gherkin-parser", self.feature(SUMS), "out/ir.json", status=1,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)))
        self.assertIn("out/ir.json: error: cannot write", full.err)
        self.assertEqual((os.listdir(self.root / "out"), self.read("out/ir.json")), (["ir.json"], "earlier"))

    def test_outputs_that_are_no_ordinary_files(self):
        feature = self.feature(SUMS)
        self.assertIn('"name": "Sums"', self.call("gherkin-parser", feature, "/dev/stdout").out)
        self.call("gherkin-parser", feature, "/dev/full", status=1)
        self.assertIn("would replace an input", self.call("gherkin-parser", feature, feature, status=1).err)

    def test_every_command_has_help_version_and_usage_errors(self):
        for command in ("gherkin-parser", "acceptance-generator", "gherkin-mutator", "gherkin-lint", "acceptance-init"):
            self.assertIn(f"Usage: {command}", self.call(command, "--help").out)
            self.assertRegex(self.call(command, "--version").out, r"\d+\.\d+\.\d+")
            self.assertIn("unknown option '--nope'", self.call(command, "--nope", status=2).err)
        self.assertIn("the mutator --workers", self.call("gherkin-mutator", "--jobs=2", status=2).err)
        for command in ("gherkin-parser a", "gherkin-parser a b c", "gherkin-parser --dialect=x a b",
                        "gherkin-parser a b --dialect", "acceptance-generator a", "gherkin-lint", "acceptance-init a b"):
            self.assertEqual(self.call(*command.split(), status=2).out, "")


class Portable(Project):
    START = "Feature: F\nScenario: S\nGiven a\n"

    def test_ignored_lines_that_would_change_the_test_draw_a_warning(self):
        clean = self.parse(self.START)
        cases = [("But b", True), ("* b", True), ("Rule: R\nIts description.", True), ("| a |\n| b |", True),
                 ('"""\nGiven hidden\nScenario: hidden\n"""', True), ("```json\n| x\n```", True),
                 ("Example: E", True), ("stray", False), ("then b", False), ("Then\u00a0b", False),
                 ("Then\tb", False), ("examples:", False), ("Then", False)]
        for line, helps in cases:
            with self.subTest(line):
                self.assertEqual(self.parse(self.START + line), clean)
                self.assertRegex(self.diagnostics, r"^t.feature:4:1: warning: .*\n$")
                self.assertEqual("--dialect full" in self.diagnostics, helps)
                self.assertIsNone(self.parse(self.START + line, "--strict", status=1))

    def test_a_first_step_in_the_wrong_case(self):
        self.parse("Feature: F\nScenario: S\ngiven a\nThen b")
        self.assertRegex(self.diagnostics, "t.feature:3:1: warning: .*wrong case; write 'Given'")

    def test_a_mistyped_first_step_or_row_draws_a_warning_in_both_dialects(self):
        start, examples = "Feature: F\nScenario: S\n", "Given <a>\nExamples:\n| a | b |\n| 1 | 2 |\nExamples:\n"
        cases = {"Gvien a": "did you mean 'Given'", "Givn a": "did you mean 'Given'", "Wehn a": "did you mean 'When'",
                 "Given: a": "not a colon", "- Given a": "stands before 'Given'", "1. When a": "stands before 'When'",
                 "\u200bGiven a": "perhaps invisible", "\x1b[1;32mGiven a": "stands before 'Given'",
                 examples + "| 3 | 4 |": "is read as a header",
                 examples + "a | b": "a row starts with"}
        prose = "The sum\nThey agree\nGives 3\nThan that\n- when due\nEven so | or not\n"
        for dialect in ("portable", "full"):
            for text, cause in cases.items():
                with self.subTest(text, dialect=dialect):
                    self.parse(start + text, "--dialect", dialect)
                    line = (start + text).count("\n") + 1
                    self.assertRegex(self.diagnostics, rf"^t.feature:{line}:\d+: warning: .*{cause}.*\n$")
            self.parse(start + prose + examples + "| b | a |", "--strict", "--dialect", dialect)

    def test_names_and_pipes_that_only_the_full_dialect_reads(self):
        ir = self.parse("Feature: F" + outline(["<first name> <no column>"], "first name | b", r"x\|y"))
        self.assertEqual(ir["scenarios"][0]["examples"], [{"first name": "x\\", "b": "y"}])
        self.assertEqual(ir["scenarios"][0]["steps"][0]["parameters"], [])
        self.assertEqual(re.findall(r":(\d+):\d+: warning: .*--dialect full", self.diagnostics), ["6", "3"])

    def test_tags_and_descriptions_draw_none(self):
        ir = self.parse("""
            @tag
            Feature: F
              when it rains,
              * a bullet
              | a | sketch |
              Background: named
                Given a
              @one @two
              Scenario: S
                proves: nothing
                and more words
                Given <x>
                @three
                Examples: first
                  Its description.
                  | x |
                  # a comment
                  | 1 |
                Examples: second
                  | y | x |
                  |   | 2 |
        """, "--strict")
        self.assertEqual(ir["scenarios"][0]["examples"], [{"x": "1"}, {"x": "2", "y": ""}])
        self.assertEqual(set(ir["scenarios"][0]), {"name", "steps", "examples"})

    def test_a_rules_background_does_not_join_the_features(self):
        ir = self.parse("Feature: F\nBackground:\nGiven a\nRule: R\nBackground:\nGiven b\nScenario: S\nGiven c")
        self.assertEqual([step["text"] for step in ir["background"]], ["a"])
        self.assertIn("t.feature:5:1: warning", self.diagnostics)


class Full(Project):
    def full(self, text, status=0):
        return self.parse(text, "--dialect=full", status=status)

    def test_the_ir_only_adds_keys(self):
        def within(small, large):
            if isinstance(small, dict):
                return all(within(value, large[key]) for key, value in small.items())
            if isinstance(small, list):
                return len(small) == len(large) and all(map(within, small, large))
            return small == large
        self.assertTrue(within(self.parse(SUMS), self.full(SUMS)))

    def test_all_of_gherkin(self):
        ir = self.full(r'''
            # language: fr
            @a
            Fonctionnalité: F
              @b
              Règle: R
                Contexte:
                  * fond
                @c@d #comment
                Plan du scénario: S
                  proves: case/x
                  equivalent: le nom -- peu importe
                  Lorsqu'il vient <le nom>
                    | a\|b | \n\\ |
                    """json
                      x \"\"\"
                    """
                  Mais non
                  @e
                  Exemples: E
                    | le nom |
                    | Zoé    |
        ''')
        self.assertEqual(ir, {
            "name": "F", "dialect": "full", "source": "t.feature", "line": 3, "tags": ["@a"],
            "layout": {"language": "fr", "keyword": "Fonctionnalité"},
            "rules": [{
                "name": "R", "line": 5, "tags": ["@b"],
                "layout": {"keyword": "Règle", "background": {"name": "", "line": 6, "keyword": "Contexte"}},
                "background": [{"keyword": "And", "text": "fond", "parameters": [], "writtenKeyword": "* ", "line": 7}]}],
            "scenarios": [{
                "name": "S", "line": 9, "outline": True, "rule": 0, "tags": ["@c", "@d"], "proves": ["case/x"],
                "layout": {"keyword": "Plan du scénario",
                           "description": ["      proves: case/x", "      equivalent: le nom -- peu importe"]},
                "equivalent": [{"columns": ["le nom"], "reason": "peu importe"}],
                "steps": [{"keyword": "When", "text": "il vient <le nom>", "parameters": ["le nom"], "line": 12,
                           "writtenKeyword": "Lorsqu'", "table": [["a|b", "\n\\"]], "docString": '  x """', "mediaType": "json"},
                          {"keyword": "And", "text": "non", "parameters": [], "writtenKeyword": "Mais ", "line": 17}],
                "examples": [{"le nom": "Zoé"}],
                "exampleBlocks": [{"name": "E", "line": 19, "tags": ["@e"], "rowLines": [21], "layout": {"keyword": "Exemples"}}]}]})

    def test_lost_steps_and_dropped_text_draw_a_warning(self):
        cases = [("Feature: F\nScenario: S\ngiven a\nThen b", 3), ("Feature: F\nScenario: S\nGiven\u00a0a", 3),
                 ("Feature: F\nscenario: S", 2), ("Feature: F\nScenario: S\nGiven a\n| 1 | lost", 4),
                 ("Feature: F\nproves: case/x", 2), ("@a, @b\nFeature: F", 1),
                 ("# language: fr\nFonctionnalité: F\nScénario: S\nGiven a\nAlors b", 4)]
        for text, line in cases:
            with self.subTest(text):
                self.full(text)
                self.assertRegex(self.diagnostics, rf"^t.feature:{line}:\d+: warning: .*\n$")

    def test_a_background_under_a_scenarios_title_is_description(self):
        for first, background in (("#\n#", []), ("Background:\nGiven a", ["a"])):
            with self.subTest(first):
                ir = self.full(f"Feature: F\n{first}\nScenario: S\nBackground:\nGiven b\nThen c")
                self.assertEqual([step["text"] for step in ir.get("background", [])], background)
                self.assertEqual([step["text"] for step in ir["scenarios"][0]["steps"]], ["b", "c"])
                self.assertRegex(self.diagnostics, r"^t.feature:5:1: warning: .*belong to the scenario 'S' alone.*\n$")
        program = self.build("Feature: F\nScenario: S\nBackground:\nGiven b", 'APS_STEP("b") { ck_abort_msg("it ran"); }')
        self.assertIn("it ran", self.call(program, status=1).out)

    def test_do_not_infer_changes_nothing(self):
        text = 'Feature: F\nScenario: S\ngiven a\nThen it is "hello"'
        self.assertEqual(self.parse(text, "--do-not-infer"), self.parse(text))

    def test_c1_controls_never_reach_a_terminal(self):
        ir = self.full("Feature: F\u009b2J \u00a9\nScenario: S\ngiven \u009b2J\u0080\u00a9")
        self.assertEqual(ir["name"], "F\u009b2J \u00a9")
        self.assertIn("F\\u009b2J \u00a9", self.read("ir.json"))
        self.assertIn("given \\u009b2J\\u0080\u00a9", self.diagnostics)

        program = self.build("Feature: F\u009b\nScenario: S\u009b\nGiven a\u009b\nScenario: T\nGiven b\u009b",
                             'APS_STEP_EXPR("a{}") { ck_abort_msg("%s", aps_text(step)); }')
        for kind in ("pretty", "tap", "junit", "message"):
            with self.subTest(kind):
                run = self.call(program, "--format", kind, status=1)
                self.assertNotIn("\u009b", run.out + run.err)

    def test_null_is_an_empty_list_in_an_ir(self):
        def generated(empty):
            step = {"keyword": "Given", "text": "a", "parameters": empty}
            scenarios = [{"name": "S", "steps": empty, "examples": empty}, {"name": "T", "steps": [step], "examples": empty}]
            for ir in ({"name": "F", "scenarios": empty}, {"name": "F", "background": empty, "scenarios": scenarios}):
                self.call("acceptance-generator", self.write("ir.json", json.dumps(ir)), "t.c")
                yield self.read("t.c")
        self.assertEqual(list(generated(None)), list(generated([])))

    def test_what_cucumber_rejects(self):
        start = "Feature: F\nScenario: S\nGiven a\n"
        cases = [(start + "stray", 4), (start + "then b", 4), (start + "Background:", 4), (start + "@a b\nScenario:", 4),
                 (start + "@a\nThen b", 5), (start + "@a\n", 5), (start + "Examples:\n| a |\nThen b", 6),
                 (start + '| a |\n"""\n"""\n| b |', 7), ("words\n" + start, 1), ("# language: xx\n" + start, 1)]
        for text, line in cases:
            with self.subTest(text):
                self.full(text, status=1)
                self.assertRegex(self.diagnostics, rf"^t.feature:{line}(:\d+)?: error: ")

    def test_equivalent_takes_any_spacing(self):
        for claim, column in (("a\u00a0--\u00a0why", "a"), ("a--why", "a"), ("--a -- why", "--a")):
            ir = self.full(f"Feature: F\nScenario: S\nequivalent: {claim}\nExamples:\n| {column} |")
            self.assertEqual(ir["scenarios"][0]["equivalent"], [{"columns": [column], "reason": "why"}])

    def test_equivalent_needs_a_reason_and_a_column(self):
        for claim, cause in (("a", "needs columns and a reason"), ("a --", "needs columns and a reason"),
                             ("a, b -- why", "names 'b', which is no column")):
            self.full(f"Feature: F\nScenario: S\nequivalent: {claim}\nGiven <a>\nExamples:\n| a |\n| 1 |", status=1)
            self.assertRegex(self.diagnostics, f"t.feature:3:1: error: .*{cause}")


class Equivalent(Project):
    SCENARIO = r'''
        Feature: F
        Scenario Outline: S
          equivalent: CLAIM
          Given the file "missing.txt" of 100kB and <n>
            | key  | note     |
            | a, b | x -- "y" |
          Then it says
            """
            one
            two
            """
          Examples:
            | n | price (EUR) | n (case) | a, b | "q" | k=v |
            | 7 | 100         | 1        | 2    | 3   |     |
    '''

    def claim(self, text, status=0):
        ir = self.parse(self.SCENARIO.replace("CLAIM", text), "--dialect=full", status=status)
        return ir and ir["scenarios"][0]["equivalent"][0]

    def test_each_form_of_exemption(self):
        forms = {
            "n (higher,lower)": {"column": "n", "probes": ["higher", "lower"]},
            "note(all)": {"column": "note", "probes": ["all"]},
            '"missing.txt"': {"text": "missing.txt", "probes": ["all"]},
            '"100" (wrapped)': {"text": "100", "probes": ["wrapped"]},
            'n = "7"': {"column": "n", "text": "7", "probes": ["all"]},
            'price (EUR)="100"( other )': {"column": "price (EUR)", "text": "100", "probes": ["other"]},
            'k=v = ""': {"column": "k=v", "text": "", "probes": ["all"]},
            r'note = "x -- \"y\""': {"column": "note", "text": 'x -- "y"', "probes": ["all"]},
            r'"one\ntwo" (case)': {"text": "one\ntwo", "probes": ["case"]},
        }
        for written, exemption in forms.items():
            with self.subTest(written):
                self.assertEqual(self.claim(written + " -- why"), {"columns": [], "exemptions": [exemption], "reason": "why"})

    def test_a_whole_name_always_means_its_column(self):
        claim = self.claim('price (EUR), n (case), a, b, "q", k=v -- why')
        self.assertEqual(claim, {"columns": ["price (EUR)", "n (case)", "a, b", '"q"', "k=v"], "reason": "why"})

    def test_items_mix_and_survive_the_generator(self):
        claim = self.claim('(vacuous), key, "a, b" (case, shorter) -- it -- only "runs", (really)')
        self.assertEqual(claim, {"columns": ["key"], "exemptions": [{"text": "a, b", "probes": ["case", "shorter"]}],
                                 "vacuous": True, "reason": 'it -- only "runs", (really)'})
        self.call("acceptance-generator", "ir.json", "t_test.c")
        self.assertRegex(self.read("t_test.c"), r"(?s)exemptions.*a, b.*shorter.*vacuous")

    def test_what_matches_nothing_is_an_error(self):
        causes = {
            "m (case) -- why": "names 'm', which is no column",
            '"10" -- why': 'names "10", which is no value',
            '"one" -- why': 'names "one", which is no value',
            'n = "100" -- why': "names \"100\", which is not in the column 'n'",
            "n (upper) -- why": "names the probe 'upper'; use higher, ",
            "n () -- why": "names the probe ''",
            "n (vacuous) -- why": "names the probe 'vacuous'",
            "(case) -- why": 'needs a column or a "value" before its probes',
            "n = 7 -- why": "needs a value in double quotes",
            '"7 -- why': "has a '\"' that is never closed",
            "n (higher -- why": "has a '(' that is never closed",
            '"7" "100" -- why': "needs ',' or '--' before '\"100\"",
            "(vacuous)": "needs columns and a reason",
            "n, -- why": "needs columns and a reason",
        }
        for written, cause in causes.items():
            with self.subTest(written):
                self.claim(written, status=1)
                self.assertIn(f"t.feature:3:3: error: 'equivalent:' {cause}", self.diagnostics)
