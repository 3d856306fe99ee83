"""Checks that need Node.js, with the packages of package.json on NODE_PATH."""

import json
import random
from pathlib import Path

from cli.test_reports import write_reports
from harness import ROOT, Project

HERE = Path(__file__).resolve().parent


class Node(Project):
    def node(self, script, *arguments):
        return json.loads(self.call("node", HERE / script, *arguments).out)


class Reports(Node):
    def test_elements_is_valid_against_strykers_schema(self):
        write_reports(self)
        schema = "mutation-testing-report-schema/mutation-testing-report-schema.json"
        self.assertEqual(self.node("validate.cjs", schema, "out/report.elements", "out/report.json"), [True, False])

    def test_the_ir_is_valid_against_our_schema(self):
        files = []
        for number, feature in enumerate(sorted([*ROOT.glob("features/*.feature"), *ROOT.glob("examples/*/features/**/*.feature")])):
            for dialect in ("portable", "full"):
                files.append(f"{number}-{dialect}.json")
                self.call("gherkin-parser", "--dialect", dialect, feature, files[-1])
        self.write("bad.json", self.read(files[-1]).replace('"Given"', '"But"'))
        self.assertEqual(self.node("validate.cjs", ROOT / "docs/ir.schema.json", *files, "bad.json"), [True] * len(files) + [False])


class AgainstCucumber(Node):
    LINES = ["Rule: R", "Background:", "Scenario: S", "Scenario: S", "Scenario Outline: O", "Example: E", "Examples:",
             "Scenarios: T", "Given a <x>", "Given a", "But b", "* c", "And ", "given a", "words", "", "# comment",
             "@a @b #c", "@a b", "| x |", "| 1 |", "  | \\| | 2 |", "| x | rest", "|", '  """', '"""md', "```", '   \\"\\"\\"']

    def ours(self, text):
        ir = self.parse(text.encode(), "--dialect=full", status=None)
        if not ir:
            return None

        def steps(owner, key):
            return [[step["writtenKeyword"], step["text"], step.get("table"), step.get("docString")] for step in owner.get(key, [])]
        return {"backgrounds": [steps(owner, "background") for owner in [ir, *ir.get("rules", [])]],
                "scenarios": [[each["name"], each.get("tags", []), steps(each, "steps"), each["examples"]] for each in ir["scenarios"]]}

    def compare(self, texts):
        accepted = 0
        for text, theirs in zip(texts, self.node("cucumber.cjs", self.write("texts.json", json.dumps(texts))), strict=True):
            ours = self.ours(text)
            # These are errors in the specification, where Cucumber reads on.
            if not any(cause in self.diagnostics for cause in ("a second", "outside a scenario", "is repeated")):
                self.assertEqual(ours, theirs, text)
            accepted += ours is not None
        return accepted

    def test_random_files(self):
        generator = random.Random(5)
        starts = ["Feature: F\n", "Feature: F\nScenario: S\nGiven a\n", "Feature: F\nScenario: S\nGiven <x>\nExamples:\n"]
        texts = [generator.choice(starts) + "\n".join(generator.choices(self.LINES, k=generator.randrange(8))) for _ in range(2000)]
        self.assertGreater(self.compare(texts), 500)

    def test_every_keyword_of_every_language(self):
        texts = []
        for code, words in self.node("cucumber.cjs").items():
            steps = [f"{keyword}x" for kind in ("given", "when", "then", "and", "but") for keyword in words[kind]]
            for turn in range(max(len(words[kind]) for kind in ("feature", "rule", "background", "examples"))):
                title = {kind: words[kind][turn % len(words[kind])] + ": N" for kind in ("feature", "rule", "background", "examples")}
                lines = [f"# language: {code}", title["feature"], title["rule"], title["background"], steps[0]]
                for keyword in words["scenario"] + words["scenarioOutline"]:
                    lines += [f"{keyword}: S", *steps, title["examples"], "| a |", "| 1 |"]
                texts.append("\n".join(lines))
        self.assertEqual(self.compare(texts), len(texts))
