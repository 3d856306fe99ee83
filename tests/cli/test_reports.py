"""The report files. Users' text must stay text in each."""

import json
import xml.etree.ElementTree as xml
from html.parser import HTMLParser

from harness import Project, outline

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
