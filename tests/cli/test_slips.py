"""What is typed wrongly in a feature, a tag expression or a place must never make a run pass."""

import re

from harness import Project

HANDLERS = 'APS_STEP_EXPR("{int} equals {int}") { ck_assert_int_eq(aps_int(step, "$1"), aps_int(step, "$2")); }'
GOOD = "Scenario: Good\nThen 1 equals 1\n"
ROWS = "Scenario: S\nThen <a> equals <b>\nExamples:\n"

# What follows the feature's title, and the line that is at fault.
SLIPS = [(f"Scenario: S\n{keyword}2 equals 3", 3) for keyword in (
    "then ", "THEN ", "Then: ", "Then\t", "Then\u00a0", "Then", "Tehn ", "Thn ", "Than ", "Thenn ", "\u200bThen ",
    "- Then ", "- then ", "3. Then ", "and ", "but ")] + [
    (f"{title} S\nThen 2 equals 3\n{GOOD}", 2) for title in (
        "Senario:", "scenario:", "Scenario", "Scenario :", "Scenario;", "Scenario 1:", "Scenario\uff1a", "Exmaple:",
        "Scenario\u00a0Outline:", "Scenario outline:", "\u200bScenario:", "1. Scenario:", "Backgruond:")] + [
    ("Scenario: S\nthen 2 equals 3.", 3),
    ("Scenario: S\nIt adds up\nthen 2 equals 3", 4),
    ("Scenario: S\nthen 2 equals 3\nAnd 1 equals 1", 3),
    ("Scenario: S\nproves: case/x\ngiven 2 equals 3\nThen 1 equals 1", 4),
    (f"Background:\nGvien 2 equals 3\n{GOOD}", 3),
    (f"Senario: S\nIt adds up.\n* 2 equals 3\n{GOOD}", 2),
    (f"Test: S\nThen 2 equals 3\n{GOOD}", 3),
    (f"Given 1 equals 1\nThen 2 equals 3.\n{GOOD}", 3),
    (f"{GOOD}Rule: R\nSenario: S\nWhen 2 equals 3", 5),
    (f"{ROWS}| a | b |\n| 1 | 1 |\nExamples:\n| 2 | 3 |", 8),
    (f"{ROWS}a | b |\n| 2 | 3 |", 5),
    (f"{GOOD}| a | b\n| 1 | 2", 4),
    (f"@slow, @manual\n{GOOD}", 2),
]

PROSE = [
    f"When I am away\nI want the sums kept\nSo that I can go on\n{GOOD}",
    f"Given the law, we keep sums.\nWhen a clerk asks, we show them.\nThen the clerk signs.\n{GOOD}",
    f"Then the clerk takes the form\nto the counter\n{GOOD}",
    f"Background information\n* one\n* two\nAnd more\n{GOOD}",
    f"Sample:\n* one\nScenarios:\n* two\n{GOOD}",
    f"Scenarios covered:\nWhen the card is declined\nexamples:\n* one\n* two\n{GOOD}",
    "Scenario: S\nThe sum is right\nwhen both are known\nThen 1 equals 1",
    "Scenario: S\nwhen both are known, and\nthen only, it holds.\nThen 1 equals 1",
    "Scenario: S\nwhen both are known\n- When in doubt\nGiven 1 equals 1",
    f"Scenario: Later\nThe sum is not agreed yet\nand nor is this\n{GOOD}",
    f"{ROWS}either a | b will do\n| a | b |\n| 1 | 1 | # a remark",
]


class Slips(Project):
    def write_all(self, texts):
        self.handlers(HANDLERS)
        return [self.write(f"features/{number}.feature", f"Feature: F\n{text}\n") for number, text in enumerate(texts)]

    def first_errors(self, run):
        return dict(reversed(re.findall(r"^(\S+):(\d+):\d+: error", run.err, flags=re.M)))

    def test_a_lost_check_stops_a_run_at_its_line_and_the_parser_only_warns(self):
        files = self.write_all(text for text, _ in SLIPS)
        expected = {file: str(line) for file, (_, line) in zip(files, SLIPS)}
        self.assertEqual(self.first_errors(self.make("acceptance", status=2)), expected)
        self.assertEqual(self.first_errors(self.call("gherkin-mutator", "--dialect=full", "--feature=features", status=1)), expected)
        for file, line in expected.items():
            self.assertRegex(self.call("gherkin-parser", "--dialect=full", file, "ir.json").err, rf"(?m)^{file}:{line}:\d+: warning")
        self.call("gherkin-parser", "--refuse-slips", files[0], "ir.json", status=1)

    def test_prose_that_starts_like_a_step_still_runs(self):
        self.write_all(PROSE)
        self.assertIn(f"{len(PROSE) + 1} passed, 0 failed", self.make("acceptance").out)

    def test_the_portable_dialect_refuses_slips_and_ignores_other_text(self):
        files = self.write_all(GOOD + line for line in ("then 2 equals 3", "Thn 2 equals 3", "Senario: T", "examples:"))
        run = self.call("gherkin-mutator", "--feature=features", status=1)
        self.assertEqual(self.first_errors(run), dict.fromkeys(files, "4"))
        self.call("gherkin-mutator", "--feature", self.write("prose.feature", f"Feature: F\n{GOOD}A remark\nand its end\nBut b"))

    def test_a_tag_expression_that_would_select_wrongly_is_refused(self):
        self.write_all([f"{GOOD}@slow @size(1,2)\nScenario: Bad\nThen 2 equals 3"])
        for tags in ("not @slow", r"not @size\(1\,2\)"):
            self.assertIn("1 passed, 0 failed", self.make("acceptance", f"TAGS={tags}").out)
        for tags, cause in (("not slow", "'slow' does not"), ("not @slow,@other", "comma"), ("~@slow", "operators")):
            for target in ("acceptance", "mutate"):
                run = self.make(target, f"TAGS={tags}", status=2)
                self.assertIn(cause, run.err)
                self.assertNotIn("Good", run.out)


class Lines(Project):
    # Each line, and the executions that it belongs to.
    FEATURE = '''
        @all                  ~ A1 B1 B2 B3 C1 D1
        Feature: F            ~ A1 B1 B2 B3 C1 D1
        Background:           ~ A1 B1 B2 B3 C1 D1
        Given a               ~ A1 B1 B2 B3 C1 D1
        # about A             ~ A1
        @one                  ~ A1
                              ~ A1
        @two @three           ~ A1
        Scenario: A           ~ A1
        Its description       ~ A1
        Given a               ~ A1
        | x |                 ~ A1
        # between rows        ~ A1
        | y |                 ~ A1
                              ~
        Scenario Outline: B   ~ B1 B2 B3
        Given <n>             ~ B1 B2 B3
        Examples:             ~ B1 B2
        | n |                 ~ B1 B2
        | 1 |                 ~ B1
        | 2 |                 ~ B2
        @large                ~ B3
        Examples:             ~ B3
        | n |                 ~ B3
        | 3 |                 ~ B3
        @rule                 ~ C1 D1
        Rule: R               ~ C1 D1
        Background:           ~ C1 D1
        Given a               ~ C1 D1
        Scenario: C           ~ C1
        Given a               ~ C1
        """                   ~ C1
                              ~ C1
        """                   ~ C1
        Scenario: D           ~ D1
        Given a               ~ D1
        ```                   ~ D1
        one                   ~ D1
        two                   ~ D1
        ```                   ~ D1
                              ~
    '''

    def test_each_line_selects_what_it_belongs_to(self):
        lines = [line.split("~") for line in self.FEATURE.strip().split("\n")]
        program = self.build("\n".join(text.strip() for text, _ in lines))
        for number, (text, names) in enumerate(lines + [("past the end", "")], 1):
            run = self.call(program, "--list", f"--only=t.feature:{number}", status=0 if names else 2)
            self.assertEqual(run.out.replace("/example_", "").split(), names.split(), (number, text))
