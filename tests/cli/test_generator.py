"""acceptance-generator, and text on its way from a feature to a handler."""

import json
import random

from harness import ROOT, SUM_STEPS, SUMS, Project, outline

PRINT_HEX = """
    APS_STEP("<v>") {
        printf("\\nhex=");
        for (const char *at = aps_str(step, "v"); *at; at++)
            printf("%02x", (unsigned char)*at);
        puts("");
    }
"""

PIECES = ["??/", "??)", "\\", '"', "'", "%s", "%n", "*/", "/*", "\\x41", "\\u0000", "\x01", "7", "\x7f", "\t", " ", "é",
          "à", "\U0001f952", "\u202e", "\u2028", "<v>", "@IR@", "$(x)", "`", "#", ",", "a"]


class Generator(Project):
    def refuse(self, content, cause):
        self.write("out.c", "earlier")
        failure = self.call("acceptance-generator", self.write("bad.json", content), "out.c", status=1)
        self.assertIn(cause, failure.err)
        self.assertEqual(self.read("out.c"), "earlier")

    def test_a_fault_is_named_by_its_json_path(self):
        def scenario(**changes):
            return {"name": "F", "scenarios": [{"name": "S", "steps": [], "examples": [], **changes}]}
        cases = [
            ([], "$: must be an object"),
            ({"Name": "F", "scenarios": []}, "$.name: is missing"),
            ({"name": "F", "scenarios": {}}, "$.scenarios: must be an array"),
            ({"name": "F", "scenarios": [{"name": "S", "steps": []}]}, "$.scenarios[0].examples: is missing"),
            (scenario(examples=[{}, {"n": 1}]), "$.scenarios[0].examples[1].n: must be a string"),
            (scenario(steps=[{"keyword": "But", "text": "a"}]), "$.scenarios[0].steps[0].keyword: must be"),
            (scenario(steps=[{"keyword": "And", "text": "a", "parameters": [1]}]), "steps[0].parameters[0]: must be"),
            ({**scenario(rule=0), "dialect": "full"}, "$.scenarios[0].rule: must be an index"),
            ({**scenario(steps=[{"keyword": "And", "text": "a", "table": [["a"], []]}]), "dialect": "full"}, "table[1]"),
        ]
        for ir, cause in cases:
            with self.subTest(cause):
                self.refuse(json.dumps(ir), cause)

    def test_what_cjson_would_let_through(self):
        self.refuse('{"name": "F", "name": "G", "scenarios": []}', "$.name: the key is repeated")
        self.refuse('{"name":"F","scenarios":[{"name":"S","steps":[],"examples":[{"a":"1","a":"2"}]}]}',
                    "examples[0].a: the key is repeated")
        self.refuse(r'{"name": "a\u0000b", "scenarios": []}', "bad.json:1:12: error")
        self.refuse(r'{"name": "a\uZZZZ", "scenarios": []}', "four hex digits")
        self.refuse('{"name": "F", "scenarios": []}\ngarbage', "bad.json:2:1: error: not valid JSON")
        self.refuse(b'{"name": "\xe9", "scenarios": []}', "not UTF-8")
        self.refuse("", "not valid JSON")

    def test_the_output_depends_on_the_content_alone(self):
        expected = self.read(self.generate(SUMS, "portable"))
        ir = json.loads(self.read("ir.json"))
        ir.update(unknown={"line": []}, tags=7)
        del ir["scenarios"][0]["steps"][0]["parameters"]
        ir["scenarios"][0]["examples"][0] = {"sum": "3", "b": "2", "a": "1"}
        saved = "\ufeff" + json.dumps(ir, indent="\t", sort_keys=True).replace("\n", "\r\n")
        self.call("acceptance-generator", self.write("saved.json", saved.encode()), "saved.c")
        self.assertEqual(self.read("saved.c"), expected)

    def test_one_changed_cell_changes_one_line(self):
        before = self.read(self.generate(SUMS)).splitlines()
        after = self.read(self.generate(SUMS.replace("11 ", "x" * 9000))).splitlines()
        self.assertEqual((len(before), sum(a != b for a, b in zip(before, after))), (len(after), 1))

    def test_stored_files_still_work(self):
        stored = ROOT / "tests/cli/stored"
        steps = self.handlers(SUM_STEPS)
        self.assertIn("2 passed, 0 failed", self.call(self.compile("-xc", stored / "generated_test.txt", "-xnone", steps)).out)
        for name in ("portable.json", "full.json"):
            self.call("acceptance-generator", stored / name, "t_test.c")
            self.assertIn("2 passed, 0 failed", self.call(self.compile("t_test.c", steps)).out)
        merged = self.mutate("--merge", stored / "shard.json", status=0)
        self.assertEqual(merged["results"], json.loads((stored / "shard.json").read_text())["results"])


class TextSurvives(Project):
    def check_values(self, values, cells, dialect):
        source = self.generate("Feature: F" + outline(["<v>"], "v", *cells), dialect)
        self.compile("-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror", source, self.handlers(PRINT_HEX))
        printed = [line[4:] for line in self.call("./program").out.split("\n") if line.startswith("hex=")]
        self.assertEqual([bytes.fromhex(line).decode() for line in printed], values)

    def random_values(self, pieces):
        generator = random.Random(2026)
        return ["x" + "".join(generator.choices(pieces, k=generator.randrange(12))) + "x" for _ in range(60)]

    def test_byte_for_byte_in_the_portable_dialect(self):
        values = self.random_values(PIECES) + ["", "long" * 3000]
        self.check_values(values, values, "portable")

    def test_byte_for_byte_through_the_full_dialects_escapes(self):
        values = self.random_values(PIECES + ["|", "\n", "\\n"])
        cells = [value.replace("\\", "\\\\").replace("|", "\\|").replace("\n", "\\n") for value in values]
        self.check_values(values, cells, "full")

    def test_awkward_names_stay_intact(self):
        names = ["a-b", "a b", "twin", "twin"]
        scenarios = [outline([f"{'<n> is read' if i != 3 else '<n> is not'}"], "n", "1", name=name) for i, name in enumerate(names)]
        self.feature('Feature: 100% "x" */ ??/' + "".join(scenarios), "features/2-fast.feature")
        self.handlers('APS_STEP("<n> is read") { ck_assert_int_eq(aps_int(step, "n"), 1); }\nAPS_STEP("<n> is not") {}\n')
        run = self.make("acceptance", "ACCEPTANCE_CFLAGS=-Wall -Wextra -pedantic -Werror")
        self.assertEqual([line for line in run.out.splitlines() if line[:1].isupper()],
                         ['Feature: 100% "x" */ ??/'] + [f"PASS  {name}/example_1" for name in names])
        report = self.mutate("--feature=features")
        self.assertEqual([result["Status"] for result in report["results"]], ["killed"] * 3 + ["survived"])
