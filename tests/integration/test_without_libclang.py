"""A build on a machine that has no libclang."""

import os

from harness import ROOT, Project


class WithoutLibclang(Project):
    def test_the_rest_works_and_source_mutation_says_what_to_install(self):
        prefix = self.root.parent / "tools"
        self.call("make", "-s", "-C", ROOT, f"-j{os.cpu_count()}", f"BUILD={prefix}", "LIBCLANG=", "CFLAGS=-O0", "LDFLAGS=")
        self.assertNotIn("libclang", self.call("ldd", prefix / "bin/source-mutator-cc").out)
        self.sums()
        self.write("Makefile", f"include {prefix}/share/acceptance/acceptance.mk\n")
        self.assertIn("total=6 killed=6", self.make("mutate").out)
        self.assertIn("libclang-dev", self.make("mutate-source", status=2).err)
        self.assertIn("libclang-dev", self.call(prefix / "bin/source-mutator-cc", "cc", "-c", "step_handlers/steps.c", status=1).err)
