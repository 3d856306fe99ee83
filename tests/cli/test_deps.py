"""The scripts behind `make deps` and `make lint-cycles`."""
import shutil

from harness import ROOT, Project

PRESENT = ("command:id:coreutils", "library:here:libhere-dev")
MISSING = ("command:absent:absent-tools", "library:gone:libgone-dev")


class Deps(Project):
    def install(self, *needs, status=0):
        return self.call(ROOT / "src/tools/deps.sh", "install", *needs, status=status,
                         env={"PATH": str(self.root / "bin"), "PKG_CONFIG": "pkg-config"})

    def setUp(self):
        super().setUp()
        self.script("bin/id", "echo 0")
        self.script("bin/pkg-config", '[ "$2" = here ]')
        (self.root / "bin/env").symlink_to(shutil.which("env"))

    def test_it_installs_only_what_is_missing(self):
        self.script("bin/apt-get", 'echo "$*"')
        self.assertEqual(self.install(*PRESENT).out, "")
        self.assertEqual(self.install(*PRESENT, *MISSING).out, "update\ninstall -y --no-install-recommends absent-tools libgone-dev\n")

    def test_on_other_systems_it_lists_what_to_install(self):
        self.assertIn("error: missing: absent, gone\n", self.install(*PRESENT, *MISSING, status=1).err)

    def test_a_library_that_is_too_old_is_missing(self):
        self.write("pc/old.pc", "Name: old\nDescription: old\nVersion: 1.5.9\n")
        check = (ROOT / "src/tools/deps.sh", "check")
        env = {"PKG_CONFIG_PATH": "pc"}
        self.call(*check, "library:old@1.5.0:libold-dev", env=env)
        self.assertIn("missing: old >= 1.10.0\n", self.call(*check, "library:old@1.10.0:libold-dev", env=env, status=1).err)


class Cycles(Project):
    def test_a_cycle_between_folders_is_named(self):
        self.write("src/one/a.c", '#include "one/a.h"\n#include "runtime/two/b.h"')
        self.write("runtime/two/b.h", '#include "three/deep/c.h"')
        self.call(ROOT / "src/tools/cycles.sh")
        self.write("src/three/deep/c.h", '#include "one/a.h"')
        self.assertIn("runtime/two", self.call(ROOT / "src/tools/cycles.sh", status=1).err)
