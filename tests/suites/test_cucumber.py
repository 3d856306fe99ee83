"""The Cucumber project's public test data (MIT licence), read from the folder $SUITES."""

import json
import os
import re
from pathlib import Path

from harness import Project

SUITES = Path(os.environ["SUITES"]).resolve()

# Here the specification differs from Cucumber: a file needs a feature, and a scenario always runs.
DIFFERENT = {"empty", "incomplete_feature_3", "incomplete_scenario", "incomplete_scenario_outline"}

PRINT_JSON = """
    #include <cJSON.h>
    static void print(cJSON *json) { char *text = cJSON_PrintUnformatted(json); printf("=%s\\n", text); free(text); cJSON_Delete(json); }
"""

PRINT_STEPS = PRINT_JSON + """
    APS_BEFORE("") { print(cJSON_CreateNull()); }
    APS_STEP_REGEX("(?s).*") {
        cJSON *all = cJSON_CreateArray(), *table = cJSON_CreateArray();
        for (size_t r = 0; r < aps_table_rows(step); r++) {
            cJSON *row = cJSON_CreateArray();
            for (size_t c = 0; c < aps_table_columns(step); c++)
                cJSON_AddItemToArray(row, cJSON_CreateString(aps_table_cell(step, r, c)));
            cJSON_AddItemToArray(table, row);
        }
        cJSON_AddItemToArray(all, cJSON_CreateString(aps_text(step)));
        cJSON_AddItemToArray(all, table);
        cJSON_AddItemToArray(all, aps_doc_string(step) ? cJSON_CreateString(aps_doc_string(step)) : cJSON_CreateNull());
        print(all);
    }
"""


def printed(output):
    return [json.loads(line[1:]) for line in output.split("\n") if line.startswith("=")]


def records(path):
    return [json.loads(line) for line in path.read_text().split("\n") if line]


class Gherkin(Project):
    def test_handlers_receive_what_cucumbers_would(self):
        steps = self.compile("-c", self.handlers(PRINT_STEPS), output="steps.o")
        files = [path for path in sorted(SUITES.glob("gherkin/good/*.feature")) if path.stem not in DIFFERENT]
        self.assertGreater(len(files), 40)
        for path in files:
            expected = []
            for record in records(Path(f"{path}.pickles.ndjson")):
                expected.append(None)
                for step in record["pickle"]["steps"]:
                    argument = step.get("argument", {})
                    rows = [[cell["value"] for cell in row["cells"]] for row in argument.get("dataTable", {}).get("rows", [])]
                    expected.append([step["text"], rows, argument.get("docString", {}).get("content")])
            with self.subTest(path.name):
                self.assertEqual(printed(self.call(self.compile(self.generate(path.read_bytes()), steps)).out), expected)

    def test_bad_files_are_rejected_at_the_right_lines(self):
        files = sorted(SUITES.glob("gherkin/bad/*.feature"))
        self.assertEqual(len(files), 12)
        for path in files:
            with self.subTest(path.name):
                self.parse(path.read_bytes(), "--dialect=full", status=1)
                lines = [record["parseError"]["source"]["location"]["line"] for record in records(Path(f"{path}.errors.ndjson"))]
                self.assertEqual([int(line) for line in re.findall(r"^t.feature:(\d+)\S* error", self.diagnostics, flags=re.M)], lines)


class Expressions(Project):
    def test_cucumber_expressions(self):
        handler = self.compile("-c", self.handlers(PRINT_JSON + """
            APS_STEP_EXPR(getenv("EXPRESSION")) {
                for (char name[] = "$1"; aps_has(step, name); name[1]++)
                    print(cJSON_CreateString(aps_str(step, name)));
            }"""), output="steps.o")
        cases = json.loads((SUITES / "cucumber-expressions.json").read_text())
        self.assertEqual(len(cases), 65)
        self.compile(self.generate("Feature: F\n" + "".join(f"Scenario: {case['name']}\n* {case.get('text', '')}\n" for case in cases)), handler)
        for case in cases:
            with self.subTest(case["name"]):
                expected = case.get("expected_args")
                status = 3 if "exception" in case else 1 if expected is None else 0
                run = self.call("./program", "--only", case["name"], env={"EXPRESSION": case["expression"]}, status=status)
                if "exception" in case:
                    self.assertIn(re.search(r"at column \d+:", case["exception"])[0], run.err)
                elif expected is not None:
                    self.assertEqual([type(want)(got) for want, got in zip(expected, printed(run.out), strict=True)], expected)

    def test_tag_expressions(self):
        data = json.loads((SUITES / "tag-expressions.json").read_text())
        cases = [(each["expression"], test) for each in data["evaluations"] for test in each["tests"]]
        scenarios = [{"name": f"s{number}", "steps": [], "examples": [], "tags": test["variables"]} for number, (_, test) in enumerate(cases)]
        self.call("acceptance-generator", self.write("ir.json", json.dumps({"name": "F", "dialect": "full", "scenarios": scenarios})), "t.c")
        self.compile("t.c")
        for number, (expression, test) in enumerate(cases):
            self.assertEqual(f"s{number}/" in self.call("./program", "--list", "--tags", expression).out, test["result"], (expression, test))
        for each in data["errors"]:
            self.assertIn("bad value", self.call("./program", "--tags", each["expression"], status=2).err)
