"""The limits, under a cap on memory and processor time."""

import resource
import unittest

from harness import SANITIZED, Project


def capped():
    """Each input here is large enough that anything quadratic would take hours."""
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@unittest.skipIf(SANITIZED, "a sanitizer needs more address space")
class Limits(Project):
    def capped(self, *command, status=0):
        return self.call(*command, status=status, preexec_fn=capped).err

    def test_input_past_a_limit_is_refused_by_name(self):
        for command, mib in (("gherkin-parser", 16), ("acceptance-generator", 128)):
            with open(self.root / "large", "wb") as file:
                file.truncate((mib << 20) + 1)
            for path in ("large", "/dev/zero"):
                self.assertIn(f"over the limit of {mib} MiB", self.capped(command, path, "out", status=1))

    def test_a_file_of_exactly_the_limit_is_read(self):
        self.capped("gherkin-parser", self.write("t.feature", b"Feature: F\n#".ljust(16 << 20, b"x")), "ir.json")

    def test_a_small_feature_that_asks_for_a_huge_ir(self):
        self.write("t.feature", "Feature: F\nScenario: S\nExamples:\n|" + "k" * 1000000 + "|\n" + "|1|\n" * 200000)
        for command in (["gherkin-parser", "t.feature", "ir.json"], ["gherkin-mutator", "--feature=t.feature", "--list"]):
            self.assertIn("over the limit of 128 MiB", self.capped(*command, status=1))
        self.assertEqual([path.name for path in self.root.iterdir()], ["t.feature"])

    def test_every_dimension_can_be_large(self):
        count, start = 150000, "Feature: F\nScenario: S\n"
        names = [f"c{number}" for number in range(count)]
        shapes = {
            "scenarios": start + "Scenario: S\nGiven a\n" * count,
            "steps": start + "Given <a>\n" * count,
            "rows": start + "Examples:\n| a |\n" + "| é |\n" * count,
            "blocks": start + "Given <a>\n" * 50000 + "Examples:\n| a b |\n| 1 |\n" * 50000,
            "columns": start + f"Given <{'><'.join(names)}>\nExamples:\n|{'|'.join(names)}|\n|{'é|' * count}\n",
            "unknown names": start + f"Given {'<x>' * count}\nExamples:\n|{'|'.join(names)}|\n|{'1|' * count}\n",
            "line length": start + "Given " + "<é" * 20 * count,
            "doc string": start + 'Given a\n"""\n' + "line\n" * count + '"""',
        }
        for name, text in shapes.items():
            for dialect in ("portable", "full"):
                with self.subTest(name, dialect=dialect):
                    self.capped("gherkin-parser", "--dialect", dialect, self.write("t.feature", text.encode()), "ir.json")
                    self.capped("acceptance-generator", "ir.json", "t_test.c")
