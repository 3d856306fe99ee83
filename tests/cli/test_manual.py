"""The README's example is true, and the manual's links lead somewhere."""

import re
import unittest

from harness import ROOT, Project

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/README.md"))]

OTHER_STEPS = """#include <acceptance.h>
APS_STEP_EXPR("a price of {int} cents") { *APS_WORLD(step, int) = aps_int(step, "$1"); }
APS_STEP_EXPR("I use a coupon for {int} percent")
{
    *APS_WORLD(step, int) -= (int)(*APS_WORLD(step, int) * aps_i64(step, "$1") / 100);
}
#line 14
"""


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Readme(Project):
    def test_its_example_passes_and_is_found_weak(self):
        blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "README.md").read_text(), flags=re.M | re.S))
        self.feature(blocks["gherkin"], "features/discount.feature")
        self.write("step_handlers/steps.c", OTHER_STEPS + blocks["c"])
        self.assertIn("1 passed, 0 failed", self.make("acceptance").out)
        self.assertIn(" ".join(blocks["text"].split()), self.make("probe", status=2).err)


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        broken = []
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(page)):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.name}: {path}#{anchor}")
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        self.assertEqual([page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme], [])
