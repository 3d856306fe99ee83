"""Probing as a user meets it: planted weak checks are exposed, and their strict twins are not."""

import re
import shutil

from harness import ROOT, Project


class Planted(Project):
    def results_by_scenario(self, report, name):
        titles = re.findall(r"Scenario(?: Outline)?: (.*)", self.read(f"features/{name}.feature"))
        results = {title: [] for title in titles}
        for result in report["results"]:
            mutation = result["Mutation"]
            if mutation["Feature"].endswith(f"{name}.feature"):
                results[titles[int(re.search(r"\d+", mutation["Path"])[0])]].append(result)
        return results

    def test_each_weak_check_is_exposed_and_no_strict_twin_is_flagged(self):
        shutil.copytree(ROOT / "tests/planted", self.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))
        report = self.mutate("--probe", "--feature=features", status=1)
        weak, strict = (self.results_by_scenario(report, name) for name in ("weak", "strict"))
        self.assertEqual(list(weak), list(strict))
        self.assertEqual(len(weak), 58)
        self.assertEqual(report["summary"]["Errors"], 0)

        flagged = [(kind, result["Mutation"]["Description"]) for kind, results in strict.items()
                   for result in results if result["Status"] != "killed"]
        self.assertEqual(flagged, [])
        findings = {kind: {(result["Role"], result["Reason"]) for result in results if result["Status"] == "survived"}
                    for kind, results in weak.items()}
        expected = {kind: ("expectation", "loose") for kind in weak} | {
            "rejected unless known": ("scenario", "vacuous"),
            "asserted to be known": ("input", "no-effect"),
            "read and dropped": ("expectation", "no-effect"),
            "not empty": ("expectation", "no-effect"),
            "empty": ("expectation", "unread"),
            "constant": ("input", "no-effect"),
            "compared with itself": ("expectation", "no-effect"),
            "implication": ("input", "no-effect"),
            "one column": ("expectation", "unread"),
            "no value and no assertion": ("scenario", "vacuous"),
        }
        self.assertEqual({kind: found for kind, found in findings.items() if expected[kind] not in found}, {})
