"""What the reports say about mutants of C code."""

import json
import re
import unittest
import xml.etree.ElementTree as xml

from cli.test_reports import KINDS, Page
from harness import BUILD, Project, without_durations

CODE = b"""/* caf\xe9 </pre><script> */
int visits;
int fare(int age)
{
    visits++;
    if (age > 100) {
        visits = visits * 2 + 1;
        return visits - 3;
    }
    return age < 18 ? 5 : 9;
}
int refund(int paid, int used)
{
    if (used > paid &&
        paid != 7)
        return 0;
    return paid - used * 2 + 1;
}
"""

needs_libclang = unittest.skipUnless("APS_HAVE_LIBCLANG 1" in (BUILD / "obj/config.h").read_text(), "needs libclang")


def write_fares(project, code=CODE):
    project.write("src/fare.c", code)
    project.feature("""
        Feature: Fares
          Scenario Outline: By age
            Then a passenger of <age> pays <fare>
            Examples:
              | age | fare |
              | 7   | 5    |
              | 40  | 9    |
    """)
    project.handlers("""
        int fare(int age);
        APS_STEP("a passenger of <age> pays <fare>") { ck_assert_int_eq(fare(aps_int(step, "age")), aps_int(step, "fare")); }
    """)


def mutate_code(project, *options, status=1):
    inputs = [] if "--merge" in options else ["--code=src/fare.c"]
    return project.call("source-mutator", *inputs, *options, status=status)


@needs_libclang
class Findings(Project):
    def test_they_are_grouped_by_function_with_the_line_the_remedy_and_the_nearest_scenario(self):
        write_fares(self)
        run = mutate_code(self)
        self.assertRegex(run.out, r"^total=\d+ killed=\d+ survived=\d+ errors=0\n$")
        self.assertEqual(re.findall(r"(?m)^src/fare.c: In function '(\w+)': \d+ of \d+ mutants survived$", run.err), ["fare", "refund"])
        self.assertEqual(sorted(int(line) for line in re.findall(r"(?m)^src/fare.c:(\d+):\d+: warning: ", run.err)), [5, 6, 7, 10, 14])
        nearest = r"\n +nearest scenario: features/a-feature.feature:[67]: By age/example_[12]\n"
        for pattern in (
            r":5:\d+: warning: .*no step notices; add a check .*\(s\d+, unnoticed.*\n +5 \| (visits--|/\* visits\+\+ \*/);",
            r":7:9: warning: no scenario reaches this code; add one .*mutants, down to line 8\)\n +7 \| visits = visits \* 2 \+ 1;",
            r":10:16: warning: with '<=' in place of '<', .*add a row .*same-value.*\n +10 \| return age <= 18 \? 5 : 9;",
            r":14:9: warning: no scenario calls refund\(\); add one .*down to line 17\)\n +14 \| if \(used > paid &&",
        ):
            with self.subTest(pattern):
                self.assertRegex(run.err, pattern + nearest)
        self.assertNotIn("findings.txt", run.err)

        replay = run.err.splitlines()[-1]
        self.assertRegex(self.call("sh", "-c", replay, status=1).out, r"^total=1 .*\nsurvived src/fare.c:\d+:\d+: ")

    def test_a_first_run_on_old_code_is_short_and_says_where_the_rest_is(self):
        write_fares(self, CODE + b"".join(b"int old%d(int n) { return n * 2 + n * 3 + n * 4 + n * 5 + n * 6 + n * 7 + n * 8 + n * 9; }\n" % number for number in range(100)))
        run = mutate_code(self)
        self.assertLess(len(run.err.splitlines()), 70)
        self.assertIn("In function 'fare'", run.err)
        rest = re.search(r"of 105 findings, in 102 functions. All are in (\S+)", run.err)[1]
        self.assertEqual(self.read(rest).count(": warning: "), 105)


@needs_libclang
class Reports(Project):
    def reports(self, *options):
        run = mutate_code(self, "--json", *options, *[f"--report={kind}=report.{kind}" for kind in KINDS])
        return json.loads(run.out), run.err

    def test_each_kind_names_the_code_and_the_executions(self):
        write_fares(self)
        results = self.reports()[0]["results"]
        by_change = {tuple(result["Mutation"][key] for key in ("Line", "Original", "Mutated")): result for result in results}
        killed, same, unreached = by_change[10, "9", "10"], by_change[10, "<", "<="], by_change[7, "*", "/"]
        self.assertEqual([killed["Mutation"][key] for key in ("Path", "Function", "Column")], ["src/fare.c", "fare", 27])
        self.assertEqual(killed["KilledBy"], "features/a-feature.feature:7: By age/example_2")
        self.assertEqual((len(same["ReachedBy"]), same["ReachedCount"], unreached["ReachedBy"]), (2, 2, []))

        suite, = xml.parse(self.root / "report.junit").getroot()
        self.assertEqual((suite.get("name"), len(suite)), ("src/fare.c", len(results)))
        self.assertEqual({each.get("type") for each in suite.iter("failure")}, {"unreached", "same-value", "unnoticed"})

        (path, file), = json.loads(self.read("report.elements"))["files"].items()
        self.assertEqual((path, file["language"]), ("src/fare.c", "c"))
        lines = file["source"].splitlines(keepends=True)

        def offset(position):
            return len("".join(lines[:position["line"] - 1])) + position["column"] - 1
        self.assertEqual({each["id"]: file["source"][offset(each["location"]["start"]):offset(each["location"]["end"])]
                          for each in file["mutants"]}, {each["Mutation"]["ID"]: each["Mutation"]["Original"] for each in results})
        self.assertEqual({each["status"] for each in file["mutants"]}, {"Killed", "Survived", "NoCoverage"})

        page = self.read("report.html")
        self.assertEqual(Page(page).tags.count("script"), 1)
        self.assertIn(["survived", "<"], Page(page).marks)
        self.assertEqual(sorted(re.findall(r' id="(s\d+)"', page)), sorted(each["Mutation"]["ID"] for each in results))

        listed = mutate_code(self, "--list", status=0).out.splitlines()
        self.assertEqual(len(listed), len(results))
        self.assertIn(f"{same['Mutation']['ID']} src/fare.c:10:16: < -> <=", listed)
        self.assertEqual(json.loads(mutate_code(self, "--list", "--json", status=0).out), [each["Mutation"] for each in results])

    def test_merging_loses_nothing_and_refuses_edited_code(self):
        write_fares(self)
        whole, advice = self.reports()
        page = self.read("report.html")
        for index in (1, 2):
            mutate_code(self, f"--shard={index}/2", f"--report=json={index}.json", status=None)
        merged, merged_advice = self.reports("--merge", "1.json", "2.json")
        self.assertEqual(without_durations(merged), without_durations(whole))
        self.assertEqual(merged_advice, advice)
        self.assertEqual(self.read("report.html"), page)

        self.write("src/fare.c", b"\n" + CODE)
        self.assertRegex(mutate_code(self, "--merge", "1.json", "2.json").err, "^src/fare.c: error: this file has been edited")
