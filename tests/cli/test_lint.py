"""gherkin-lint."""

import re

from harness import SUMS, Project

CLAIMS = """
    Feature: F
      @critical
      Scenario: One
        proves: case/known
        Then a
      Scenario: None
        Then a
      Scenario: Two
        proves: case/known
        proves: case/unknown
        Then <x>
        @critical
        Examples:
          | x |
          | 1 |
          | 2 |
"""


class Lint(Project):
    def findings(self, *arguments):
        return re.findall(r"^(\S+?:\d+)(?::\d+)?: \w+: (.*)", self.call("gherkin-lint", *arguments, status=1).err, flags=re.M)

    def test_the_extension_may_be_in_any_case(self):
        self.feature("Feature: F\nScenario: S\nGiven a", "features/X.FEATURE")
        self.assertEqual([place for place, _ in self.findings("features")], ["features/X.FEATURE:2"])

    def test_a_clean_folder_passes(self):
        self.feature(SUMS)
        self.feature(CLAIMS, "features/deeper/claims.feature")
        run = self.call("gherkin-lint", "features", "--max-critical=2")
        self.assertEqual(run.out + run.err, "")

    def test_findings_within_a_feature(self):
        self.write("f.feature", """
            Feature: F
              Scenario: Twin
              Scenario Outline: Twin
                Given <a> and <typo>
                  | <in table> |
                Examples:
                  | a | in table | spare |
                  | 1 | 2        | 3     |
                Examples:
                  | spare | a | in table |
                  | 3     | 1 | 2        |
        """)
        self.assertEqual(self.findings("f.feature"), [
            ("f.feature:2", "the scenario 'Twin' has no steps"),
            ("f.feature:3", "the scenario 'Twin' has no Then step, so it states no outcome"),
            ("f.feature:4", "the placeholder <typo> has no column in the examples on line 6"),
            ("f.feature:7", "no step uses the column 'spare'"), ("f.feature:10", "no step uses the column 'spare'"),
            ("f.feature:11", "this row is repeated from line 8"), ("f.feature:3", "this scenario name is repeated from line 2")])

    def test_a_title_uses_a_column_and_a_whole_exemption_excuses_one(self):
        self.write("f.feature", """
            Feature: F
              Scenario Outline: With <label>
                equivalent: remark (all), spare (case) -- for the reader
                Then <a>
                Examples:
                  | a | label | remark | spare |
                  | 1 | one   | odd    | x     |
        """)
        self.assertEqual(self.findings("f.feature"), [("f.feature:6", "no step uses the column 'spare'")])

    def test_the_parsers_findings_count_and_other_files_are_still_read(self):
        files = self.write("a.feature", "nonsense"), self.write("b.feature", "Feature: F\nSenario: S\nGiven a")
        self.assertEqual([place for place, _ in self.findings(*files)], ["a.feature:1", "b.feature:2", "b.feature:3"])
        self.call("gherkin-lint", "absent", status=1)

    def test_claims_cases_and_the_critical_subset(self):
        self.write("f.feature", CLAIMS)
        self.write("cases", "\ufeff# a comment\r\ncase/known \r\n\r\ncase/unproved\r\n".encode())
        self.assertEqual([place for place, _ in self.findings("--require-proves", "f.feature")], ["f.feature:6", "f.feature:8"])
        self.assertEqual(self.findings("--cases=cases", "f.feature"), [
            ("f.feature:10", "'proves:' names the unknown Case 'case/unknown'"), ("cases:4", "no scenario proves the Case 'case/unproved'")])
        self.assertEqual(self.findings("--max-critical=1", "f.feature"),
                         [("f.feature:8", "2 scenarios are tagged @critical, and the limit is 1")])
        self.assertEqual(self.call("gherkin-lint", "--trace", "f.feature").out,
                         "case/known\n  f.feature:3: One\n  f.feature:8: Two\ncase/unknown\n  f.feature:8: Two\n")
