"""The README's example is true, and the manual's links lead somewhere."""

import re
import unittest

from harness import ROOT, Project

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/README.md"))]

MAKEFILE = """
    ACCEPTANCE_SOURCES = fare.c
    suggest: MUTATE_FLAGS = --search 4m
    include $(shell pkg-config --variable=makefile acceptance)
"""


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Readme(Project):
    def test_its_example_goes_as_it_says(self):
        feature, code, handlers, session = re.findall(r"^```\w+\n(.*?)^```", (ROOT / "README.md").read_text(), flags=re.M | re.S)[:4]
        self.feature(feature, "features/fares.feature")
        self.write("fare.c", code)
        self.handlers("int fare(int age);\n" + handlers)
        self.write("Makefile", MAKEFILE)
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, flags=re.M):
            run = self.call("sh", "-c", command, status=None)
            if "libclang" in run.err:
                self.skipTest("built without libclang")
            self.assertRegex(run.out + run.err, "(?m)^" + ".*".join(re.escape(part.strip()) for part in shown.split("...")), command)
        self.assertEqual(re.findall(r"^\+ +\| (\d+)", self.read("build/suggested.patch"), flags=re.M), ["17", "18"])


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
