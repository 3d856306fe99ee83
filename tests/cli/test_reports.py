"""The report files. Users' text must stay text in each."""

import json
import re
import xml.etree.ElementTree as xml
from html.parser import HTMLParser

from harness import Project, outline, without_durations

NASTY = "</script><img src=x onerror=alert(1)>]]>&amp;\x01@FEATURES@"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.marks, self.in_button = [], [], False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.in_button = tag == "button" and "aria-controls" in dict(attributes)
        if self.in_button:
            self.marks.append([dict(attributes)["class"], ""])

    def handle_endtag(self, tag):
        self.in_button = False

    def handle_data(self, data):
        if self.in_button:
            self.marks[-1][1] += data


def write_reports(project):
    """One mutant is killed, two survive and one is an error."""
    project.feature("Feature: F" + outline(["a"], "a | b | c | d", f"\U0001f952 | {NASTY} | x\\|y | "))
    project.handlers("""APS_STEP("a") {
        puts(aps_str(step, "b"));
        ck_assert_str_eq(aps_str(step, "a"), "\U0001f952");
        if (*aps_str(step, "d")) raise(SIGKILL);
    }""")
    kinds = [f"--report={kind}=out/report.{kind}" for kind in ("json", "html", "junit", "elements")]
    return project.mutate("--dialect=full", "--engine=fork", *kinds, status=1)


class Reports(Project):
    def test_json(self):
        self.assertEqual(write_reports(self), json.loads(self.read("out/report.json")))

    def test_html_marks_each_cell_as_it_was_written(self):
        write_reports(self)
        page = Page(self.read("out/report.html"))
        self.assertEqual(page.marks, [["killed", "\U0001f952"], ["survived", NASTY.replace("\x01", "\\x01")],
                                      ["survived", "x\\|y"], ["error", ""]])
        self.assertEqual((page.tags.count("script"), page.tags.count("img")), (1, 0))
        self.assertIn("<strong>25.0%</strong>", self.read("out/report.html"))

    def test_junit_makes_a_survivor_a_failure(self):
        write_reports(self)
        suite = xml.parse(self.root / "out/report.junit").getroot()[0]
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["4", "2", "1"])
        self.assertEqual([[child.tag for child in case] for case in suite], [[], ["failure"], ["failure"], ["error"]])
        self.assertIn(NASTY.replace("\x01", "\\x01"), suite[1].get("name"))

    def test_elements_locates_each_value_and_counts_no_error_as_a_kill(self):
        write_reports(self)
        file = json.loads(self.read("out/report.elements"))["files"]["features/a-feature.feature"]
        line = file["source"].split("\n")[5].encode("utf-16-le")

        def text_at(location):
            return line[2 * location["start"]["column"] - 2:2 * location["end"]["column"] - 2].decode("utf-16-le")
        self.assertEqual([(mutant["status"], text_at(mutant["location"])) for mutant in file["mutants"]],
                         [("Killed", "\U0001f952"), ("Survived", NASTY), ("Survived", "x\\|y"), ("RuntimeError", "")])


FINES = """
    Feature: Fines
      Scenario Outline: Speeding
        equivalent: day -- any day will do
        Given a speed of <speed> on day <day>
        Then the fine is at least <fine>
        And the notice lists:
          | item  | note |
          | speed | fast |
        Examples:
          | speed | fine | day |
          | 20    | 1500 | 3   |
"""

FINE_STEPS = """
    APS_STEP("a speed of <speed> on day <day>") { *APS_WORLD(step, int) = aps_int(step, "speed") < 50 ? 1500 : 0; }
    APS_STEP("the fine is at least <fine>") { ck_assert_int_ge(*APS_WORLD(step, int), aps_int(step, "fine")); }
    APS_STEP("the notice lists:") {
        int rows = 0;
        for (; aps_next_row(step); rows++) ck_assert_str_eq(aps_str(step, "item"), "speed");
        ck_assert_int_eq(rows, 1);
    }
"""

KINDS = ("html", "junit", "elements")


class Fines(Project):
    def setUp(self):
        super().setUp()
        self.feature(FINES)
        self.handlers(FINE_STEPS)

    def probe(self, *options):
        return self.mutate(*options, *[f"--report={kind}=report.{kind}" for kind in KINDS], status=1)


class ProbingReports(Fines):
    def test_every_kind_has_the_role_the_probes_and_the_edge(self):
        results = {result["Mutation"]["Original"]: result for result in self.probe("--probe")["results"]}
        fine, name = results["1500"], results["1500"]["Mutation"]["ID"]
        self.assertRegex(name, r"^p\d+$")
        self.assertEqual(fine["Role"], "expectation")
        self.assertEqual(fine["Probes"][:2], [{"Name": "higher", "Value": "1501", "Status": "killed", "Reason": "assertion"},
                                              {"Name": "lower", "Value": "1499", "Status": "survived", "Reason": "no-effect"}])
        self.assertEqual(fine["Handler"], {"Text": "the fine is at least <fine>", "File": "step_handlers/steps.c", "Line": 2})
        self.assertEqual(results["20"]["Edge"], "49")
        self.assertEqual(results["Speeding"]["Role"], "scenario")

        cases = {case.get("name").split()[0]: case for case in xml.parse(self.root / "report.junit").iter("testcase")}
        self.assertIn("one-sided", cases[name].find("failure").get("message"))
        self.assertRegex(cases[name].find("system-out").text, r"role: expectation\n.*failed +higher +1501\n.*passed +lower +1499\n")
        self.assertIn("edge: 49", cases[results["20"]["Mutation"]["ID"]].find("system-out").text)

        mutants = json.loads(self.read("report.elements"))["files"]["features/a-feature.feature"]["mutants"]
        self.assertEqual({mutant["id"] for mutant in mutants}, set(cases))
        self.assertEqual({mutant["mutatorName"] for mutant in mutants}, {"Scenario", "DataTableRows", "DataTableCell", "ExampleCell"})
        self.assertEqual(Page(self.read("report.html")).marks, [
            ["killed", "Scenario Outline: Speeding"], ["killed", ""], ["killed", "speed"], ["survived", "fast"],
            ["killed", "20"], ["survived", "1500"]])

        text = self.call("gherkin-mutator", "--probe", f"--only={name}", status=1).out
        self.assertRegex(text, r"\nsurvived \S+\.fine: 1500 -> 1499\n  role: expectation\n  probe: failed +higher +1501\n")

    def test_a_list_has_the_probes_that_are_planned(self):
        self.assertRegex(self.call("gherkin-mutator", "--probe", "--list").out,
                         r"(?m)^p\d+ \S+\.fine: 1500 \(expectation: higher, lower, negated, wrapped, shorter\)$")
        listed, = [each for each in self.mutate("--probe", "--list") if each["Original"] == "1500"]
        self.assertEqual(listed["Role"], "expectation")
        self.assertEqual(listed["Probes"][0], {"Name": "higher", "Value": "1501"})

    def test_reused_verdicts_are_marked_and_counted(self):
        first = self.probe("--probe", "--level=hard")
        self.assertEqual(first["summary"]["Reused"], 0)
        findings = self.diagnostics.splitlines()[:3]
        second = self.probe("--probe", "--level=hard")
        self.assertEqual(second["summary"]["Reused"], 6)
        self.assertEqual([result["Reused"] for result in second["results"]], [True] * 6)
        self.assertEqual(self.diagnostics.splitlines()[:3], findings)
        self.assertIn("6 of 6 verdicts reused", self.diagnostics)
        for kind in KINDS:
            self.assertEqual(self.read(f"report.{kind}").count("reused from an earlier run"), 6, kind)


class Merging(Fines):
    def shards(self, *options):
        names = [f"shard{index}.json" for index in (1, 2)]
        for index, name in enumerate(names, 1):
            self.mutate(*options, f"--shard={index}/2", f"--report=json={name}")
        return names

    def test_nothing_is_lost(self):
        for options in (["--probe"], ["--dialect=full", "--scope=all", "--engine=fork"]):
            with self.subTest(options):
                whole = without_durations(self.probe(*options))
                advice, page = self.diagnostics, self.read("report.html")
                self.assertIn("'note'", advice)
                self.assertEqual(without_durations(self.probe("--merge", *self.shards(*options))), whole)
                self.assertEqual(self.diagnostics, advice)
                self.assertEqual(self.read("report.html"), page)

    def test_the_score_is_that_of_all_the_shards(self):
        names = self.shards("--probe")
        self.assertEqual(self.mutate("--merge", *names, "--min-score=66", status=0)["summary"]["Killed"], 4)
        self.mutate("--merge", *names, "--min-score=67", status=1)

    def test_a_feature_that_was_edited_since_is_refused(self):
        names = self.shards("--dialect=full", "--engine=fork")
        self.write("features/a-feature.feature", "# a comment moves every line\n" + self.read("features/a-feature.feature"))
        refused = self.call("gherkin-mutator", "--merge", *names, "--report=html=page.html", status=1)
        self.assertRegex(refused.err, "^features/a-feature.feature: error: this file has been edited since the shards ran")
        self.assertEqual(refused.out, "")
        self.assertFalse(self.exists("page.html"))

        (self.root / "features/a-feature.feature").unlink()
        self.assertEqual(self.mutate("--merge", *names)["summary"]["Total"], 2)

    def test_shards_of_different_code_are_refused(self):
        names = self.shards("--probe")
        self.handlers(FINE_STEPS.replace("< 50", "< 60"))
        self.mutate("--probe", "--shard=2/2", "--report=json=shard2.json")
        refused = self.call("gherkin-mutator", "--merge", *names, status=1)
        self.assertRegex(refused.err, "^shard2.json: error: this shard was built from other code than shard1.json")
        self.assertEqual(refused.out, "")

    def test_a_shard_that_names_no_code_merges_only_with_its_like(self):
        names = self.shards("--probe")
        for name, status in zip(names, (1, 0)):
            report = json.loads(self.read(name))
            del report["shard"]["Code"]
            self.write(name, json.dumps(report))
            self.call("gherkin-mutator", "--merge", *names, "--min-score=0", status=status)


class Confined(Project):
    def test_a_skipped_value_is_named_with_what_it_tried_also_after_a_merge(self):
        self.write("kept/file", "precious")
        self.feature("Feature: F" + outline(["<v>"], "v", "7"))
        self.handlers('APS_STEP("<v>") { if (aps_int(step, "v") != 7) remove("kept/file"); }')
        for options in (["--engine=fork", "--shard=1/1", "--report=json=shard.json"], ["--merge", "shard.json"]):
            self.assertEqual(self.mutate(*options, "--report=html=page.html")["summary"]["Skipped"], 1)
            for said in (self.diagnostics, self.read("page.html")):
                self.assertRegex(said, r"features/a-feature.feature:6:3: note: m1 is skipped: .*tried to .*kept/file")
                self.assertIn("1 mutation skipped for trying what confinement refuses", said)


class ForEditors(Fines):
    def test_the_last_runs_survivors_are_kept_until_there_are_none(self):
        kept = "build/acceptance-mutation/metadata/survivors.json"
        self.mutate("--probe", status=1)
        _, fine = json.loads(self.read(kept))["survivors"]
        self.assertEqual([fine[key] for key in ("path", "line", "column", "original", "lineText")],
                         ["features/a-feature.feature", 11, 17, "1500", "      | 20    | 1500 | 3   |"])
        self.assertIn("one-sided", fine["message"])
        self.sums()
        self.mutate("--probe", status=0)
        self.assertFalse(self.exists(kept))


class Sizes(Project):
    def test_junit_stays_within_the_limits_of_libxml2(self):
        self.feature("Feature: F" + outline(["<v>"], "v", "&" * 2_100_000))
        self.handlers('APS_STEP("<v>") { aps_str(step, "v"); }')
        self.mutate("--engine=fork", "--report=junit=junit.xml", status=1)
        self.assertLess((self.root / "junit.xml").stat().st_size, 10_000_000)
        self.assertRegex(next(xml.parse(self.root / "junit.xml").iter("testcase")).get("name"), r"^m1 .*bytes left out")

    def test_the_page_has_only_the_ends_of_long_output_and_json_has_it_all(self):
        self.feature("Feature: F" + outline(["<v>"], "v", *["7"] * 20))
        self.handlers('APS_STEP("<v>") { printf("%050000d\\n", 0); ck_assert_msg(aps_int(step, "v") == 7, "the end"); }')
        report = self.mutate("--engine=fork", "--report=html=page.html", status=0)
        self.assertEqual(["0" * 50000 in result["Output"] for result in report["results"]], [True] * 20)
        self.assertLess(len(self.read("page.html")), 50000)
        self.assertEqual(self.read("page.html").count("bytes left out"), 20)


class Headlines(Project):
    def header(self, *options):
        self.mutate(*options, "--report=html=page.html", "--report=junit=junit.xml")
        return re.search(r"<header>(.*)</header>", self.read("page.html"), re.S)[1]

    def test_a_broken_suite_has_no_score_even_if_all_its_mutants_are_killed(self):
        self.sums()
        self.feature("Feature: G\nScenario: S\nGiven a fault", "features/b.feature")
        self.handlers('APS_STEP("a fault") { ck_abort_msg("disk <full>"); }', "step_handlers/more.c")
        options = ("--feature=features", "--dialect=full", "--engine=fork")
        header = self.header(*options)
        self.assertRegex(header, r"(?s)The suite is broken.*features/b.feature:3: .*<code>Given a fault</code>.*disk &lt;full&gt;")
        self.assertNotIn("%", header)
        error, = xml.parse(self.root / "junit.xml").iter("error")
        self.assertRegex(error.get("message"), r"^features/b.feature:3: .*'Given a fault'.*disk <full>")

        self.mutate(*options, "--shard=1/1", "--report=json=shard.json")
        self.assertEqual(self.header("--merge", "shard.json"), header)

    def test_a_suite_that_does_not_compile_shows_the_compilers_words(self):
        self.sums()
        self.handlers("#error <lost>", "step_handlers/more.c")
        self.assertRegex(self.header("--probe"), r"(?s)The suite is broken.*more.c:1:.*&lt;lost&gt;")
        self.assertIn("<lost>", next(xml.parse(self.root / "junit.xml").iter("error")).text)
        self.assertEqual(self.diagnostics.count("more.c:1:"), 1)

    def test_a_run_that_timed_out_is_not_a_broken_suite(self):
        self.feature("Feature: F" + outline(["<v>"], "v", "1"))
        self.handlers('APS_STEP("<v>") { pause(); }')
        header = self.header("--engine=fork", "--timeout=300ms")
        self.assertIn("The run timed out", header)
        self.assertNotIn("broken", header)
        self.assertIn("the run timed out", self.diagnostics)

    def test_a_partial_run_says_so(self):
        self.sums()
        common = ("--dialect=full", "--engine=fork")
        self.assertNotIn("partial", self.header(*common))
        for option, words in (("--tags=not @slow", "not @slow"), ("--shard=2/3", "shard 2 of 3"), ("--only=m1", "--only"),
                              ("--feature=features/a-feature.feature:7", "path:LINE")):
            with self.subTest(option):
                self.assertRegex(self.header(*common, option), f"This run is partial.*{words}")
