"""gherkin-lsp with a real client, set up as the manual says."""

import json
import re

from harness import ROOT, Project


class Neovim(Project):
    def test_a_working_day(self):
        self.feature("""
            Feature: Shop
              Scenario Outline: Stock
                Given <n> apples
                Then some are left
                Examples:
                  |n|
                  |100|
        """, "features/shop.feature")
        self.handlers('APS_STEP("some are left") {}\nAPS_STEP_EXPR("{int} apples") {}')
        self.make("acceptance-check")
        self.write("init.lua", re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), flags=re.S)[1])
        homes = {f"XDG_{name}_HOME": str(self.temporary) for name in ("CONFIG", "DATA", "CACHE", "STATE")}
        self.call("nvim", "--headless", "-n", "-u", "init.lua", "-S", ROOT / "tests/integration/edit.lua", env=homes)
        self.assertEqual(json.loads(self.read("seen.json")), {
            "marked": '😀 "ripe" pears are left',
            "handler": 'APS_STEP_EXPR("{int} apples") {}',
            "step": "    Given <n> apples",
            "built": "dry run: 1 execution bound, 0 not\n",
            "completed": '    And 😀 "{string}" pears are left'})
        self.assertIn("      | n   |\n      | 100 |\n", self.read("features/shop.feature"))
