"""The 21 conformance items of the Acceptance Pipeline Specification."""

import json
import re

from harness import SUM_STEPS, SUMS, Project, outline, verdicts


def step(keyword, text, *parameters):
    return {"keyword": keyword, "text": text, "parameters": list(parameters)}


class ParserAndGenerator(Project):
    EVERYTHING = """
        # a comment
        Feature:  Shop
          Some description.
          Background:
            Given a shop
          Scenario: Plain
            When I wait
          Scenario Outline: Buy
            Given <n> of <item> and <n> more
            And a bag
            Then done
            Examples:
              | n | item |
              | 1 | tea  |
    """

    def test_01_parser_accepts_supported_syntax(self):
        self.assertEqual(len(self.parse(self.EVERYTHING, "--strict")["scenarios"]), 2)

    def test_02_parser_writes_the_ir_shape(self):
        self.assertEqual(self.parse(self.EVERYTHING), {
            "name": "Shop",
            "background": [step("Given", "a shop")],
            "scenarios": [
                {"name": "Plain", "steps": [step("When", "I wait")], "examples": []},
                {"name": "Buy", "examples": [{"n": "1", "item": "tea"}], "steps": [
                    step("Given", "<n> of <item> and <n> more", "n", "item", "n"),
                    step("And", "a bag"), step("Then", "done")]}]})
        self.assertEqual(self.parse("Feature: Bare"), {"name": "Bare", "scenarios": []})

    def test_03_parser_rejects_a_missing_feature(self):
        self.assertIsNone(self.parse("Scenario: S\nGiven a\n", status=1))
        self.assertIn("t.feature:1: error: there is no 'Feature:'", self.diagnostics)

    def test_04_parser_rejects_orphan_examples(self):
        self.parse("Feature: F\nExamples:\n| a |\n", status=1)
        self.assertIn("t.feature:2:1: error: 'Examples:' outside a scenario", self.diagnostics)

    def test_05_parser_rejects_a_cell_count_mismatch(self):
        self.parse("Feature: F" + outline(["<a>"], "a | b", "1"), status=1)
        self.assertIn("t.feature:6:1: error: this row has 1 cell, but the table's header has 2", self.diagnostics)

    def test_06_generator_is_deterministic(self):
        first = self.read(self.generate(SUMS))
        self.call("acceptance-generator", "ir.json", "elsewhere/other.c")
        self.assertEqual(self.read("elsewhere/other.c"), first)

    def test_07_generated_tests_execute_their_ir(self):
        self.write("ir.json", json.dumps(self.parse(SUMS)).replace('"11"', '"12"'))
        self.call("acceptance-generator", "ir.json", "t_test.c")
        program = self.compile("t_test.c", self.handlers(SUM_STEPS))
        (self.root / "ir.json").unlink()
        self.assertIn("FAIL  Add/example_2", self.call(program, status=1).out)


class Runtime(Project):
    def test_08_runtime_applies_backgrounds(self):
        program = self.build("Feature: F\nBackground:\nGiven one" + outline(["two"], "x", "1", "2"), """
            APS_STEP("one") { ++*APS_WORLD(step, int); }
            APS_STEP("two") { printf("count=%d\\n", *APS_WORLD(step, int)); }
        """, dialect="portable")
        self.assertEqual(re.findall(r"count=(\d)", self.call(program).out), ["1", "1"])

    def test_09_runtime_runs_a_scenario_without_examples_once(self):
        program = self.build("Feature: F\nScenario: S\nGiven a", 'APS_STEP("a") { puts("RAN"); }')
        self.assertEqual(self.call(program).out.count("RAN"), 1)

    def test_10_runtime_fails_unsupported_steps(self):
        program = self.build("Feature: F\nScenario: S\nGiven b", 'APS_STEP("a") {}')
        self.assertIn('undefined step: no handler matches "b"', self.call(program, status=1).out)

    def test_11_runtime_fails_invalid_values(self):
        feature = SUMS.replace("| 1 |", "| x |") + "Scenario: None\nGiven <a> and <b>"
        out = self.call(self.build(feature, SUM_STEPS, dialect="portable"), status=1).out
        self.assertIn("'a' is \"x\", which is not a decimal or 0x integer", out)
        self.assertIn("missing value: no example column is named 'a'", out)

    def test_12_script_propagates_failures(self):
        self.sums()
        self.make("acceptance")
        for broken in (SUMS.replace("11", "12"), SUMS.replace("Feature", "Faeture")):
            self.feature(broken)
            self.make("acceptance", status=2)
        self.sums()
        (self.root / "build/acceptance-generated/a-feature_test.c").unlink()
        (self.root / "build/acceptance-generated/a-feature_test.c").mkdir()
        self.assertIn("cannot write", self.make("acceptance", status=2).err)


class Mutator(Project):
    def test_13_mutator_targets_only_example_values(self):
        self.feature("Feature: F 1\nBackground:\nGiven 2\nScenario: 3\nGiven 4" + outline(["5 <k6>"], "k6", "7"))
        self.assertEqual([each["Original"] for each in self.mutate("--list")], ["7"])

    def test_14_mutator_gives_stable_identities(self):
        self.feature("Feature: F" + outline(["x"], "b | B | a", "20 | true | tea"))
        self.assertEqual(self.call("gherkin-mutator", "--list").out,
                         "m1 $.scenarios[0].examples[0].B: true -> false\n"
                         "m2 $.scenarios[0].examples[0].a: tea -> tha\n"
                         "m3 $.scenarios[0].examples[0].b: 20 -> 14\n")

    def test_15_mutator_applies_the_value_rules_in_order(self):
        shapes = {"true,true": "(false, true|true, false)", "TRUE": "false", "nil": r"(?!(?i:nil)$)\w{2,4}",
                  "20": r"[12]\d", "2.50": r"\d\.\d0", "2026-02-28": r"2026-0[23]-\d\d", "PT30S": r"PT\d\dS",
                  "accepted": r"\w{7,9}"}
        self.feature("Feature: F" + outline(["x"], "v", *shapes))
        mutations = self.mutate("--list")
        self.assertEqual([each["Original"] for each in mutations], list(shapes))
        for each in mutations:
            self.assertRegex(each["Mutated"], f"^{shapes[each['Original']]}$")
            self.assertNotEqual(each["Mutated"], each["Original"])

    def test_16_mutator_changes_one_cell_of_a_copy(self):
        self.sums()
        for number, result in enumerate(self.mutate(status=0)["results"]):
            expected = self.parse(SUMS)
            row = expected["scenarios"][0]["examples"][number // 3]
            row[sorted(row)[number % 3]] = result["Mutation"]["Mutated"]
            folder = f"build/acceptance-mutation/m{number + 1}"
            self.assertEqual(json.loads(self.read(f"{folder}/feature.json")), expected)
            self.call("acceptance-generator", f"{folder}/feature.json", "again.c")
            self.assertEqual(self.read(f"{folder}/generated/a-feature_test.c"), self.read("again.c"))

    def three_verdicts(self):
        self.feature("Feature: F" + outline(["<a> <b> <c>"], "a | b | c", "1 | 2 | 3"))
        self.handlers("""APS_STEP("<a> <b> <c>") {
            ck_assert_int_eq(aps_int(step, "a"), 1);
            if (aps_int(step, "c") != 3) raise(SIGKILL);
        }""")

    def test_17_mutator_classifies_killed(self):
        self.three_verdicts()
        self.assertEqual(verdicts(self.mutate("--only=m1")), [("killed", "assertion")])

    def test_18_mutator_classifies_survived(self):
        self.three_verdicts()
        self.assertEqual(verdicts(self.mutate("--only=m2")), [("survived", "unread")])

    def test_19_mutator_classifies_errors(self):
        self.three_verdicts()
        self.assertEqual(verdicts(self.mutate("--only=m3")), [("error", "interrupted")])

    def test_20_mutator_exit_code_reflects_results(self):
        self.three_verdicts()
        for only, status in (("m1", 0), ("m1,m2", 1), ("m1,m3", 1)):
            self.call("gherkin-mutator", "--only", only, status=status)

    def test_21_mutator_emits_stable_reports(self):
        self.three_verdicts()
        text = self.call("gherkin-mutator", status=1).out
        self.assertEqual(self.call("gherkin-mutator", "--workers=3", status=1).out, text)
        self.assertRegex(text, r"^total=3 killed=1 survived=1 errors=1\nkilled   \S+\.a: 1 -> \d+\n"
                               r"survived \S+\.b: 2 -> \d+\n  output:\n(.*\n)+error    \S+\.c: 3 -> \d+\n  error: ")
        report = self.mutate()
        self.assertEqual(report["summary"], {"Total": 3, "Killed": 1, "Survived": 1, "Errors": 1, "Skipped": 0})
        for number, result in enumerate(report["results"], 1):
            self.assertEqual(set(result), {"Mutation", "Status", "Reason", "Output", "Error", "Duration"})
            self.assertIsInstance(result["Duration"], int)
            self.assertEqual(result["Mutation"]["ID"], f"m{number}")
            self.assertEqual(result["Mutation"]["Description"], "{Path}: {Original} -> {Mutated}".format(**result["Mutation"]))
