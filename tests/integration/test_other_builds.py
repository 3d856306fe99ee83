"""The recipes of docs/other-builds.md, taken from that page."""

import re

from harness import ROOT, SUM_STEPS, SUMS, Project


def recipe(start):
    blocks = re.findall(r"^```\w+\n(.*?)^```", (ROOT / "docs/other-builds.md").read_text(), flags=re.M | re.S)
    return next(block for block in blocks if start in block)


class OtherBuilds(Project):
    def setUp(self):
        super().setUp()
        self.feature(SUMS, "features/cart.feature")
        self.feature(SUMS, "features/stock.feature")
        self.write("src/shop.h", "int shop(int a);")
        self.write("src/shop.c", "int shop(int a) { return a; }")
        self.handlers('#include "shop.h"\n' + SUM_STEPS.replace('aps_int(step, "a") +', 'shop(aps_int(step, "a")) +'))

    def test_by_hand(self):
        out = self.call("sh", "-ec", recipe("cc -DAPS_SUITE")).out
        self.assertIn("4 passed, 0 failed", out)
        self.assertIn("total=12 killed=12", out)

    def test_clangd_finds_our_header_in_a_new_project(self):
        self.call("acceptance-init", "new")
        check = ("clangd", "--check=new/step_handlers/stock_steps.c", "--check-lines=1")
        self.assertIn("'acceptance.h' file not found", self.call(*check, status=3).err)
        self.call("make", "-C", "new")
        self.call(*check)

    def test_meson(self):
        self.write("meson.build", recipe("project("))
        out = self.call("sh", "-ec", recipe("meson setup")).out
        self.assertRegex(out, r"acceptance +OK")
        self.assertIn("total=12 killed=12", out)
        self.feature(SUMS.replace("11", "12"), "features/stock.feature")
        self.call("meson", "test", "-C", "out", status=1)

    def test_automake_out_of_tree(self):
        self.write("configure.ac", recipe("AC_INIT"))
        self.write("Makefile.am", recipe("check-local"))
        self.write("src/Makefile.am", "noinst_LIBRARIES = libshop.a\nlibshop_a_SOURCES = shop.c shop.h\n")
        self.call("sh", "-ec", "autoreconf -i && mkdir out && cd out && ../configure")
        self.assertIn("4 passed, 0 failed", self.call("make", "-C", "out", "check").out)
        mutated = self.call("make", "-C", "out", "mutate", "MUTATE_FLAGS=--engine fork")
        self.assertIn("total=12 killed=12", mutated.out)
        self.assertNotIn("warning", mutated.err)
        self.write("src/shop.c", "int shop(int a) { return -a; }")
        self.assertIn("0 passed, 4 failed", self.call("make", "-C", "out", "acceptance", status=2).out)
