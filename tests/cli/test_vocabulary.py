"""gherkin-ir-dry-checker, and gherkin-lint --similar."""

import itertools
import json
import random
import re
from fractions import Fraction

from harness import Project

SHOP = """
    Feature: Shop
      Background:
        Given a shop
      Scenario: One
        Given it costs <price> (net)
        When I pay
        And I pay
        Then the big red box holds three apples
      Scenario: Two
        Given a shop
        Then it costs <cost> (net)
        And it costs <cost> (net)
        And a big red box holds THREE ripe apples
        And my red box holds apples
"""


def texts(finding):
    return [member["text"] for member in finding["members"]]


class DryChecker(Project):
    def check(self, *options):
        self.diagnostics = self.call("gherkin-ir-dry-checker", *options, "ir.json", "out/report.json").err
        return json.loads(self.read("out/report.json"))

    def check_scenarios(self, scenarios):
        ir = {"name": "F", "scenarios": [
            {"name": "S", "examples": [], "steps": [{"keyword": "Given", "text": text} for text in steps]} for steps in scenarios]}
        self.write("ir.json", json.dumps(ir))
        return self.check()

    def check_steps(self, steps):
        return self.check_scenarios([step] for step in steps)

    def test_each_kind_of_finding(self):
        self.parse(SHOP)
        report = self.check()
        self.assertEqual(report["schema_version"], 1)
        self.assertEqual(report["feature_name"], "Shop")
        self.assertEqual(report["summary"], {"step_occurrences": 10, "unique_steps": 7, "findings": 6})
        box, ripe, mine = "the big red box holds three apples", "a big red box holds THREE ripe apples", "my red box holds apples"
        self.assertEqual([(each["kind"], each["confidence"], each.get("score"), texts(each)) for each in report["findings"]], [
            ("duplicate-in-scenario", "high", None, ["I pay"]),
            ("duplicate-in-scenario", "high", None, ["it costs <cost> (net)"]),
            ("placeholder-variant", "high", None, ["it costs <price> (net)", "it costs <cost> (net)"]),
            ("near-duplicate", "medium", 0.8571, [box, ripe]),
            ("possible-synonym", "low", 0.5714, [box, mine]),
            ("possible-synonym", "low", 0.5, [ripe, mine])])
        self.assertEqual(report["findings"][2]["canonical_candidate"], "it costs <cost> (net)")
        self.assertEqual(report["findings"][2]["pattern_candidate"], r"^it costs (.*) \(net\)$")
        for finding in report["findings"]:
            self.assertTrue(finding["reason"] and finding["suggested_action"])
            for text in texts(finding):
                self.assertRegex(text, finding["pattern_candidate"])

    def test_exact_duplicates_only_when_asked(self):
        self.parse(SHOP)
        exact = [each for each in self.check("--include-exact")["findings"] if each["kind"] == "exact-duplicate"]
        self.assertEqual([texts(each) for each in exact], [["a shop"], ["I pay"], ["it costs <cost> (net)"]])
        self.assertEqual(exact[0]["members"][0]["locations"], [
            {"section": "background", "step_index": 0, "keyword": "Given"},
            {"section": "scenario", "scenario_index": 1, "scenario_name": "Two", "step_index": 0, "keyword": "Given"}])

    def test_each_background_stands_alone(self):
        self.parse("Feature: F\nBackground:\nGiven x\nRule: A\nBackground:\nGiven x\nRule: B\nBackground:\nGiven x\nBut x", "--dialect=full")
        finding, = self.check()["findings"]
        self.assertEqual(finding["members"][0]["locations"], [
            {"section": "background", "rule_index": 1, "step_index": 0, "keyword": "Given"},
            {"section": "background", "rule_index": 1, "step_index": 1, "keyword": "And"}])

    def test_the_thresholds_are_inclusive(self):
        for shared, total, kinds in ((18, 25, ["near-duplicate"]), (17, 24, ["possible-synonym"]), (9, 20, ["possible-synonym"]), (8, 18, [])):
            with self.subTest(shared=shared, total=total):
                report = self.check_steps(" ".join(f"w{number}" for number in range(count)) for count in (shared, total))
                self.assertEqual([each["kind"] for each in report["findings"]], kinds)

    def test_words_are_those_of_any_script(self):
        report = self.check_steps(["Счёт «ПУСТ» ȺȺȺ", "счёт — пуст ⱥⱥⱥ", "<a> is <b>", "the <c>", "", "..."])
        self.assertEqual([(each["score"], len(texts(each))) for each in report["findings"]], [(1, 2)])

    def test_pairs_are_those_that_a_plain_comparison_finds(self):
        generator = random.Random(14)
        steps = set()
        # Some words are rare, and some are in nearly every step.
        for _ in range(200):
            start = generator.randrange(150)
            words = [f"w{number}" for number in generator.choices(range(start, start + 40), k=generator.randrange(1, 50))]
            steps.add(" ".join(words + [f"c{number}" for number in range(6) if generator.random() < 0.97]))
        steps = sorted(steps)
        expected = {}
        for pair in itertools.combinations(steps, 2):
            first, second = (set(step.split()) for step in pair)
            score = Fraction(len(first & second), len(first | second))
            if score >= Fraction(45, 100):
                expected[pair] = round(float(score), 4)
        self.assertGreater(len(expected), 100)
        self.assertEqual({tuple(texts(each)): each["score"] for each in self.check_steps(steps)["findings"]}, expected)

    def test_a_flood_of_pairs_keeps_the_most_alike(self):
        steps = [f"customer pays invoice number {number}" for number in range(400)] + ["Customer pays the invoice, number 399"]
        report = self.check_steps(steps)
        self.assertEqual(texts(report["findings"][0]), steps[-2:])
        self.assertEqual(len(report["findings"]), 10000)
        self.assertEqual(report["summary"]["omitted_findings"], 401 * 400 // 2 - 10000)
        self.assertIn("70200 more", self.diagnostics)

    def test_a_much_used_step_cannot_swell_the_report(self):
        report = self.check_scenarios(["one two three", f"one two three {number} x{number} y{number}"] for number in range(1000))
        self.assertEqual(report["summary"]["findings"], 100)
        self.assertEqual(report["summary"]["omitted_findings"], 900)

    def test_nothing_to_find(self):
        report = self.check_steps([])
        self.assertEqual(report["summary"], {"step_occurrences": 0, "unique_steps": 0, "findings": 0})
        self.assertEqual(report["findings"], [])

    def test_bad_input_and_usage(self):
        self.write("report.json", "earlier")
        failure = self.call("gherkin-ir-dry-checker", self.write("ir.json", '{"name": "F"}'), "report.json", status=1)
        self.assertIn("$.scenarios: is missing", failure.err)
        self.assertEqual(self.read("report.json"), "earlier")
        self.parse(SHOP)
        self.call("gherkin-ir-dry-checker", "ir.json", "./ir.json", status=1)
        self.call("gherkin-ir-dry-checker", "ir.json", status=2)


class Similar(Project):
    def test_notes_span_the_suite_and_fail_nothing(self):
        self.feature("Feature: A\nScenario: S\nGiven the door is locked\nThen I see <a>\nThen I see <a>\nExamples:\n| a |\n| 1 |", "f/a.feature")
        self.feature("Feature: B\nScenario: S\nGiven a locked door\nThen I see <b c>\nExamples:\n| b c |\n| 1 |", "f/b.feature")
        self.assertEqual(self.call("gherkin-lint", "f").err, "")
        self.assertEqual(re.findall(r"(.*): note: (.*)", self.call("gherkin-lint", "--similar", "f").err), [
            ("f/b.feature:4:1", "placeholder-variant: 'I see <b c>' differs only in placeholder names from 'I see <a>' (f/a.feature:4)"),
            ("f/b.feature:3:1", "near-duplicate: 'a locked door' is 100% like 'the door is locked' (f/a.feature:3)")])
