"""docs/tutorial.md, followed as a reader would."""

import re

from harness import ROOT, Project


def as_pattern(excerpt):
    """Whole lines that follow one another, where "..." stands for any that are left out, or for the rest of one."""
    lines = [r"(?:.*\n)*" if line == "..." else re.escape(line).replace(r"\ \.\.\.", ".*") + r"\n" for line in excerpt.splitlines()]
    return re.compile("^" + "".join(lines), re.M)


class Tutorial(Project):
    def test_its_commands_print_what_it_says(self):
        blocks = re.findall(r"^```(sh|text)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), flags=re.M | re.S)
        statuses = []
        for kind, body in blocks:
            if kind == "sh":
                run = self.call("sh", "-ec", f"exec 2>&1\n[ ! -d shop ] || cd shop\n{body}", status=None)
                statuses.append(run.returncode)
            else:
                self.assertRegex(run.out, as_pattern(body))
        self.assertEqual(statuses, [0, 2, 0, 0, 2, 2, 0, 2, 0, 2])
