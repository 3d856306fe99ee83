"""Our Cucumber Messages, put to Cucumber's own schema, parser and HTML report."""

import json
import random
import re
import shutil
from pathlib import Path

from cli.test_messages import EVERY_ENDING, EVERY_ENDING_STEPS, IN_C
from harness import ROOT, Project
from stream import Stream, members

HERE = Path(__file__).resolve().parent
STORED = ROOT / "tests/cli/stored"


def features_in(envelopes):
    """The documents and pickles without columns and URIs, with each reference replaced by its node's line."""
    kept = [body for kind, body in envelopes if kind in ("gherkinDocument", "pickle")]
    nodes = [node for _, value in members(kept) for node in (value if isinstance(value, list) else [value])]
    places = {node["id"]: (node["location"]["line"], node.get("name"))
              for node in nodes if isinstance(node, dict) and "id" in node and "location" in node}

    def plain(key, node):
        if isinstance(node, dict):
            return {name: plain(name, value) for name, value in node.items() if name not in ("id", "column", "uri")}
        if isinstance(node, list):
            return [plain(key, item) for item in node]
        return places[node] if key.startswith("astNodeId") else node
    return plain("", kept)


def without_locations(node):
    if isinstance(node, dict):
        return {key: without_locations(value) for key, value in node.items() if key != "location"}
    return [without_locations(item) for item in node] if isinstance(node, list) else node


class Messages(Project):
    maxDiff = None

    def node(self, *arguments):
        return json.loads(self.call("node", HERE / "messages.cjs", *arguments).out)

    def stream(self, program, name="run.ndjson", status=1):
        self.call(program, "--report", f"message={name}", status=status)
        return Stream(self.read(name))

    def parsed(self, *streams):
        return [features_in([next(iter(each.items())) for each in envelopes]) for envelopes in self.node("parse", *streams)]

    def suite_of(self, irs):
        for ir in irs:
            self.call("acceptance-generator", ir, f"{Path(ir).stem}_test.c")
        return self.compile("-DAPS_SUITE", *(f"{Path(ir).stem}_test.c" for ir in irs), self.handlers('APS_STEP("a") {}'))


class Report(Messages):
    def test_the_schema_can_refuse_a_stream(self):
        self.assertEqual(len(self.node("check", self.write("bad.ndjson", '{"testRunFinished": {"success": true}}\n'))), 1)

    def test_cucumbers_page_shows_the_run(self):
        program = self.compile("-DAPS_SUITE", self.generate(EVERY_ENDING), self.handlers(EVERY_ENDING_STEPS + IN_C))
        self.stream(program)
        self.assertEqual(self.node("check", "run.ndjson"), [])
        script = re.search(r"```js\n(.*?)```", (ROOT / "docs/reports.md").read_text(), flags=re.S)[1]
        self.call("node", self.write("report.cjs", script))
        seen = self.node("read", shutil.which("chromium"), "run.html")
        self.assertEqual(seen["problems"], [])
        for text in ("Every ending", "😀 <b>3</b> is shown\n", "printed <i>this</i>", "the cleanup broke", "SIGABRT",
                     "nobody wrote this", "Given a sum of 2", "server.log"):
            self.assertIn(text, seen["text"])


class Documents(Messages):
    PARTS = [["", "  ", "# a comment"], ["@a", "@b @c\n@d", "@e\n# between\n\n@f"], ["words", "  more\n\n# inside\n words"],
             ["| <x> | \\| \\\\ \\n |\n# among rows\n| | é |", '"""\n"""', '  ```<x>\n  # <y>\n\n   \\`\\`\\`\n  ```', '"""\nx\n"""\n| y |']]

    def random_feature(self, generator):
        def some(part):
            return generator.choices(self.PARTS[0], k=generator.randrange(2)) + generator.choices(part, k=generator.randrange(2))

        def title(*keywords, tags=self.PARTS[1]):
            return some(tags) + [generator.choice(keywords) + generator.choice([":", ": N <x>"])] + some(self.PARTS[2])

        def steps(argument, text):
            return [line for _ in range(generator.randint(1, 2))
                    for line in [generator.choice(["Given ", "When ", "Then ", "But ", "* "]) + text] + some(argument)]

        def examples():
            return title("Examples", "Scenarios") + ["| y | x |"] + some(["| 1 | 2 |"]) + ["| 3 | |"]

        def level():
            lines = title("Background", tags=[""]) + steps(["| a |"], "a") if generator.randrange(2) else []
            for _ in range(generator.randint(1, 2)):
                lines += title("Scenario", "Example", "Scenario Outline") + steps(self.PARTS[3], "a")
                lines += [line for _ in range(generator.randrange(3)) for line in examples()]
            return lines

        lines = some(["# language: en"]) + title("Feature", "Ability") + level()
        for _ in range(generator.randrange(3)):
            lines += title("Rule") + level()
        return "\n".join(lines + some([""])) + "\n"

    def test_random_features_are_what_cucumber_makes_of_them(self):
        generator = random.Random(3)
        texts = {f"r{number:02}": self.random_feature(generator) for number in range(40)}
        texts["t"] = "# language: fr\nFonctionnalité: F\nContexte:\nSoit a\nPlan du scénario: S\nEt qu'<x>\nExemples:\n| x |\n| a |\n"
        for name, text in texts.items():
            self.call("gherkin-parser", "--dialect=full", self.write(f"{name}.feature", text.encode()), f"{name}.json")
        ours = features_in(self.stream(self.suite_of([f"{name}.json" for name in texts])).envelopes)
        sources = [{"source": {"data": text, "uri": name, "mediaType": "text/x.cucumber.gherkin+plain"}} for name, text in texts.items()]
        from_files, from_our_text = self.parsed(self.write("files.ndjson", "\n".join(map(json.dumps, sources))), "run.ndjson")
        for each, from_file, from_text in zip(ours, from_files, from_our_text, strict=True):
            self.assertEqual(each, from_file)
            self.assertEqual(each, from_text)
        self.assertEqual(self.node("check", "run.ndjson"), [])

    def test_what_the_release_stored_has_no_layout_and_is_valid(self):
        self.write("old_test.c", (STORED / "generated_test.txt").read_bytes())
        generated = self.stream(self.compile("old_test.c", self.handlers("")), "generated.ndjson")
        from_irs = self.stream(self.suite_of([STORED / "full.json", STORED / "portable.json"]))
        self.assertEqual(self.node("check", "generated.ndjson", "run.ndjson"), [])
        for ours, theirs in zip((generated, from_irs), self.parsed("generated.ndjson", "run.ndjson"), strict=True):
            self.assertEqual(without_locations(features_in(ours.envelopes)), without_locations(theirs))
