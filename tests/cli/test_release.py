"""What release 0.1.0 made, as stored files. tests/integration/test_release.py runs the release itself."""

from harness import ROOT, Project

STORED = ROOT / "tests/cli/stored"


class StoredRelease(Project):
    def test_portable_mutants_are_unchanged(self):
        listing = self.call("gherkin-mutator", "--list", "--feature", STORED / "values.feature").out
        self.assertEqual(listing.splitlines(), (STORED / "values.txt").read_text().splitlines())
