"""The HTML report, used in Chromium. Needs playwright-core from package.json on NODE_PATH."""

import json
import shutil
from pathlib import Path

from cli.test_reports import write_reports
from cli.test_source_reports import mutate_code, needs_libclang, write_fares
from harness import Project

HERE = Path(__file__).resolve().parent
DESKTOP, PHONE = 1200, 390
FILTER = "click=#survivors-only"

STEPS = """
    APS_STEP("a shop") {}
    APS_STEP("a shelf") {}
    APS_STEP("exactly <n>") { ck_assert_int_eq(aps_int(step, "n"), 100); }
    APS_STEP("any <n>") { aps_str(step, "n"); }
    APS_STEP("100 or a lot: <n>") { ck_assert(aps_int(step, "n") == 100 || aps_int(step, "n") > 500); }
    APS_STEP("it vanishes unless <n>") { if (aps_int(step, "n") != 100) raise(SIGKILL); }
"""


def scenario(name, step, rows="| n |\n| 100 |"):
    return f"Scenario Outline: {name}\nGiven a shelf\nThen {step}\nExamples:\n{rows}\n"


class Browser(Project):
    def page(self, *options):
        self.call("gherkin-mutator", "--feature=features", "--dialect=full", "--engine=fork", "--report=html=page.html",
                  *options, status=None)

    def browse(self, width, *actions, page="page.html"):
        visit = json.loads(self.call("node", HERE / "browse.cjs", shutil.which("chromium"), self.root / page, width, *actions).out)
        self.assertEqual(visit["requests"], 0)
        self.assertEqual(visit["problems"], [])
        return visit["views"]


class Overview(Browser):
    def test_it_leads_to_the_files_with_most_survivors(self):
        self.handlers(STEPS)
        for number in range(25):
            self.feature("Feature: F\n" + scenario("Strict", "exactly <n>"), f"features/f{number}.feature")
        self.feature("Feature: F\n" + scenario("Weak", "any <n>"), "features/f5.feature")
        self.feature("Feature: F\n" + scenario("Weak", "any <n>", "| n |\n| 1 |\n| 2 |"), "features/f20.feature")
        self.page()
        first, followed, filtered = self.browse(DESKTOP, "click=#overview a", FILTER)
        self.assertEqual(first["overview"][:3], ["features/f20.feature", "features/f5.feature", "features/f0.feature"])
        self.assertEqual(first["overview"][3:6], ["features/f1.feature", "features/f2.feature", "features/f3.feature"])
        self.assertEqual(first["files"], [f"features/f{number}.feature" for number in range(25)])
        self.assertEqual(len(first["overview"]), 25)
        self.assertEqual(first["title"], "88.4% killed - Mutation report")
        self.assertEqual(followed["headingsInView"][0], "features/f20.feature")
        self.assertTrue(followed["toolsInView"])
        self.assertEqual(filtered["overview"], ["features/f20.feature", "features/f5.feature"])


class SurvivorsOnly(Browser):
    def test_it_keeps_whole_scenarios_their_backgrounds_and_every_error(self):
        self.handlers(STEPS)
        self.feature("Feature: F\nBackground:\nGiven a shop\n" + scenario("Strict", "exactly <n>")
                     + "Rule: Weak\nBackground:\nGiven a shelf\n@tagged\n"
                     + scenario("Weak", "100 or a lot: <n>", "| n |\n| 100 |\n| 900 |")
                     + "Rule: Strict\n@dropped\n" + scenario("Strict too", "exactly <n>"))
        self.feature("Feature: G\n" + scenario("Lost", "it vanishes unless <n>"), "features/b.feature")
        self.feature("Feature: H\n" + scenario("Strict", "exactly <n>"), "features/c.feature")
        self.page()
        _, filtered = self.browse(DESKTOP, FILTER)
        self.assertEqual(filtered["lines"], [
            "Feature: F", "Background:", "Given a shop", "Rule: Weak", "Background:", "Given a shelf", "@tagged",
            "Scenario Outline: Weak", "Given a shelf", "Then 100 or a lot: <n>", "Examples:", "| n |", "| 900 |",
            "Feature: G", "Scenario Outline: Lost", "Given a shelf", "Then it vanishes unless <n>", "Examples:", "| n |", "| 100 |"])
        self.assertEqual(filtered["notices"], [])

    def test_it_says_when_nothing_is_left(self):
        self.sums()
        self.page()
        first, filtered = self.browse(DESKTOP, FILTER)
        self.assertEqual(first["notices"], [])
        self.assertEqual(filtered["lines"], [])
        self.assertRegex(filtered["notices"][0], "^Nothing is left to show")


class Marks(Browser):
    def test_text_stays_text_and_an_empty_value_can_be_clicked(self):
        write_reports(self)
        first, survivor, empty, closed = self.browse(DESKTOP, "click=.line .survived", "click=.line .error", "press=Escape",
                                                     page="out/report.html")
        self.assertEqual(first["details"], [])
        self.assertEqual(first["marks"][-1]["text"], "")
        self.assertGreater(first["marks"][-1]["width"], 24)
        self.assertRegex(survivor["details"][0], r"(?s)^m2 survived \(no-effect\) </script><img .* → .*it was read")
        self.assertRegex(empty["details"][0], r"^m4 error \(interrupted\) \(empty\) → ")
        self.assertEqual(closed["details"], [])

    def test_keys_go_from_survivor_to_survivor(self):
        self.handlers(STEPS)
        self.feature("Feature: F\n" + "".join(scenario(f"S{number}", "any <n>" if number % 10 == 9 else "exactly <n>")
                                              for number in range(30)))
        self.page()
        views = self.browse(DESKTOP, "press=n", "press=n", "press=p", "press=p", "press=n", "scroll=2000", "press=n")
        self.assertEqual([view["focus"] for view in views], [None, "m10", "m20", "m10", "m30", "m10", "m10", "m20"])
        for view in views[1:6]:
            self.assertTrue(view["focusInView"])
            self.assertTrue(view["detailInView"])
            self.assertRegex(view["focusRing"], "solid 3px")

    def test_the_toolbar_is_one_key_away_and_its_buttons_keep_the_focus(self):
        self.handlers(STEPS)
        self.feature("Feature: F\n" + "".join(scenario(f"S{number}", "any <n>") for number in range(30)))
        self.page()
        views = self.browse(DESKTOP, "press=Tab", "go=#m20", "press=t", "press=Enter", "press=Enter", "press=Tab", "press=Enter")[1:]
        self.assertEqual([view["focus"] for view in views], ["next", "m20", "next", "next", "next", "previous", "previous"])
        self.assertEqual([view["details"][0].split()[0] for view in views[1:]], ["m20", "m20", "m21", "m22", "m22", "m21"])
        self.assertTrue(all(view["markInView"] for view in views[1:]))


class Findings(Browser):
    def setUp(self):
        super().setUp()
        weak = "".join(f'APS_STEP("weak {size} <n>") {{ ck_assert_int_le(aps_int(step, "n"), 100); }}\n' for size in (1, 2, 4, 5))
        self.handlers(STEPS + weak + """
            APS_STEP("an age of <n>") { *APS_WORLD(step, int) = aps_int(step, "n"); }
            APS_STEP("a child") { ck_assert_int_lt(*APS_WORLD(step, int), 18); }""")
        self.feature("Feature: F\n" + "".join(scenario(f"Weak {size}", f"weak {size} <n>", "| n |" + "\n| 100 |" * size) for size in (1, 2, 4, 5))
                     + "Scenario Outline: Ages\nGiven an age of <n>\nThen a child\nExamples:\n| n |\n| 7 |\n| 8 |\n| 9 |\n"
                     + "".join(scenario(f"Strict {number}", "exactly <n>") for number in range(20)))
        self.page("--probe")

    def test_they_are_ranked_by_size_and_back_returns_to_them(self):
        first, followed, back = self.browse(DESKTOP, "click=#finding-2 a", "back")
        self.assertEqual([(each["summary"].split()[0], each["open"]) for each in first["findings"]],
                         [("5", True), ("4", True), ("3", True), ("2", False), ("1", False)])
        self.assertIn("untested edge at 17", first["findings"][2]["summary"])
        self.assertTrue(followed["markInView"] and followed["detailInView"])
        self.assertNotIn("finding-2", followed["findingsInView"])
        self.assertIn("finding-2", back["findingsInView"])
        self.assertEqual(back["focus"], "finding-2")

    def test_a_link_shows_its_value_clear_of_the_toolbar_even_if_that_is_filtered_out(self):
        for width in (DESKTOP, PHONE):
            _, loaded, _, filtered = self.browse(width, "reload=#p23", FILTER, "go=#p41")
            for view, heading in ((loaded, r"p23 killed .*features/a-feature.feature:\d+:3"), (filtered, "p41 killed")):
                self.assertTrue(view["markInView"] and view["detailInView"])
                self.assertRegex(view["details"][0], heading)
            self.assertNotIn("Scenario Outline: Strict 0", filtered["lines"])


@needs_libclang
class Code(Browser):
    def test_a_finding_leads_to_its_mutant_and_that_to_its_scenario_and_back(self):
        write_fares(self)
        mutate_code(self, "--report=html=page.html")
        for width in (DESKTOP, PHONE):
            first, _, mutant, scenario_row, back, start, _, next_one = self.browse(
                width, FILTER, "click=a:text-is('src/fare.c:10:16')", "click=.detail:not([hidden]) a", "back", "back",
                "press=t", "press=Enter")
            self.assertRegex(first["title"], r"^\d+\.\d% killed - Source mutation report$")
            self.assertRegex(first["findings"][0]["summary"], r"^\d+ In function 'fare'")
            self.assertEqual(first["overview"], ["src/fare.c"])
            self.assertIn("return age < 18 ? 5 : 9;", first["lines"])
            self.assertRegex(mutant["details"][0], r"(?s)^s\d+ survived \(same-value\) < → <= src/fare.c:10:16.*Reached by.*Killed by")
            self.assertEqual(scenario_row["targetInView"], ["| 7   | 5    |"])
            for view in (mutant, back, next_one):
                self.assertTrue(view["markInView"] and view["detailInView"])
                self.assertFalse(view["scrollsSideways"])
            self.assertIn("finding-1", start["findingsInView"])

    def test_a_link_shows_a_mutant_that_shares_its_mark_or_is_filtered_out(self):
        write_fares(self, b"int fare(int age)\n{\n    return age < 18 ? 5 : 9;\n}\n")
        mutate_code(self, "--report=html=page.html")
        _, loaded = self.browse(PHONE, "reload=#s2")
        self.assertRegex(loaded["details"][0], r"(?s)^s1 killed.*s2 killed")
        mutate_code(self, "--only=s1", "--report=html=page.html", status=0)
        _, filtered, linked = self.browse(PHONE, FILTER, "go=#s1")
        self.assertEqual(filtered["lines"], [])
        for view in (loaded, linked):
            self.assertTrue(view["markInView"] and view["detailInView"])


class Broken(Browser):
    def test_the_failing_row_is_marked(self):
        self.handlers(STEPS)
        self.feature("Feature: F\n" + scenario("Wrong", "exactly <n>", "| n |\n| 100 |\n| 101 |\n| 100 |"))
        self.page("--probe")
        first, followed = self.browse(DESKTOP, "click=.breakage a")
        self.assertEqual(first["title"], "The suite is broken - Probing report")
        self.assertEqual(first["failedLines"], ["Then exactly <n>", "| 101 |"])
        self.assertEqual(followed["targetInView"], ["| 101 |"])


class OnAPhone(Browser):
    def test_a_panel_that_scrolls_says_so(self):
        self.handlers('APS_STEP("<n>") { for (int i = 0; i < 60; i++) puts("noise"); aps_str(step, "n"); }')
        self.feature("Feature: F\nScenario Outline: S\nThen <n>\nExamples:\n| n |\n| 1 |")
        self.page()
        views = self.browse(PHONE, "press=n", "click=.detail summary", "end=.detail")
        self.assertEqual([view["hintsAtMore"] for view in views], [False, False, True, False])
        self.assertTrue(views[2]["toolsInView"])

    def test_a_detail_of_a_wide_table_opens_within_view(self):
        self.feature(f"""
            Feature: F
              Scenario Outline: S
                Given {"a very long step " * 6}at <speed>
                Then the fine is at least <fine>
                And the notice has:
                  | the first row of it  |
                  | the second row of it |
                  | the third row of it  |
                Examples:
                  | speed | {"n" * 60} | fine |
                  | 20    | {"x" * 60} | 1500 |
        """, f"features/{'long' * 20}/{'name' * 20}.feature")
        self.handlers(f"""
            APS_STEP("{"a very long step " * 6}at <speed>") {{ *APS_WORLD(step, int) = aps_int(step, "speed") < 50 ? 1500 : 0; }}
            APS_STEP("the fine is at least <fine>") {{ ck_assert_int_ge(*APS_WORLD(step, int), aps_int(step, "fine")); }}
            APS_STEP("the notice has:") {{ ck_assert_uint_eq(aps_table_rows(step), 3); }}
        """)
        self.page("--probe")
        first, fine, speed, rows = self.browse(PHONE, "click=button:text-is('1500')", "click=button:text-is('20')", "click=[data-label=rows]")
        self.assertFalse(first["scrollsSideways"])
        for view in (fine, speed, rows):
            self.assertTrue(view["detailInView"])
            self.assertTrue(view["focusInView"])
            self.assertFalse(view["scrollsSideways"])
        self.assertRegex(fine["details"][0], r"(?s)one-sided.*higher\s+1501\s+failed.*lower\s+1499\s+passed")
        self.assertIn("Edge: 49 is the last value that passes", speed["details"][0])
        self.assertRegex(rows["details"][0], r"shorter\s+a copy without the row '\| the third row of it \|'\s+failed")

        replay, = [line for line in fine["details"][0].splitlines() if " --only p" in line]
        self.assertIn("total=1 killed=0 survived=1", self.call("sh", "-c", replay, status=1).out)
