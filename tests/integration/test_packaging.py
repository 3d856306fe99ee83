"""From a tarball or a clone to a prefix, used with the source gone."""

import shutil

from harness import ROOT, SUM_STEPS, SUMS, Project


class Packaging(Project):
    def setUp(self):
        super().setUp()
        self.prefix = self.root / "prefix"
        self.env = {name: value for name, value in self.env.items() if name not in ("CC", "CFLAGS", "CPPFLAGS")}
        self.env.update(PATH=f"{self.prefix}/bin:{self.env['PATH'].split(':', 1)[1]}", PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig")

    def use_without_source(self):
        shutil.rmtree(self.root / "source")
        self.call("acceptance-init", "scaffold")
        self.assertIn("total=6 killed=6", self.call("make", "-C", "scaffold", "acceptance", "mutate").out)
        self.call("sh", "-c", f"cc {self.generate(SUMS)} {self.handlers(SUM_STEPS)} $(pkg-config --cflags --libs acceptance) && ./a.out")


class Tarball(Packaging):
    def test_it_configures_and_installs(self):
        self.call("make", "-C", ROOT, "dist", f"BUILD={self.root}/dist")
        self.call("sh", "-c", "mkdir source && tar -xf dist/*.tar.gz -C source --strip-components=1 && cd source && autoconf")
        missing = self.call("sh", "-c", "cd source && PKG_CONFIG_LIBDIR=/nowhere ./configure", status=1)
        self.assertIn("install libcjson-dev", missing.err)
        self.call("sh", "-c", f"cd source && ./configure --prefix={self.prefix} CC=clang CFLAGS=-O0")
        self.assertIn("clang -std=c11", self.call("make", "-C", "source", "-j4", "V=1", "WERROR=1", "install").out)

        self.call("make", "-C", "source", "install", "PREFIX=/usr", f"DESTDIR={self.root}/staged here")
        self.assertTrue(self.read("staged here/usr/lib/pkgconfig/acceptance.pc").startswith("prefix=/usr\n"))
        self.call("make", "-C", "source", "uninstall", "PREFIX=/usr", f"DESTDIR={self.root}/staged here")
        self.assertEqual([path for path in (self.root / "staged here").rglob("*") if path.is_file()], [])
        self.use_without_source()

        page = self.call("man", "--warnings", "-l", self.prefix / "share/man/man1/gherkin-mutator.1", env={"LC_ALL": "C"})
        self.assertEqual((page.err, "--mutation-timeout DURATION" in page.out, "EXIT STATUS" in page.out), ("", True, True))


class Clone(Packaging):
    def test_it_builds_tracks_headers_and_installs(self):
        self.call("git", "clone", "--quiet", ROOT, "source")
        self.assertIn("libcjson-dev", self.call("make", "-C", "source", env={"PKG_CONFIG_LIBDIR": "/nowhere"}, status=2).err)
        self.env["CFLAGS"] = "-O0"
        self.call("make", "-C", "source", "-j4", "install", f"PREFIX={self.prefix}")
        (self.root / "source/src/lint/lint.h").touch()
        self.assertEqual(self.call("make", "-C", "source").err.count("  CC "), 3)

        self.assertRegex(self.call("source/acceptance/run.sh", "--tags", "not @critical").out, r"\d+ passed, 0 failed\n$")
        self.call("source/acceptance/run.sh", "--only=nothing", status=2)
        self.assertIn("total=1 killed=1", self.call("source/acceptance/mutate.sh", "--only=m1").out)
        self.assertIn("total=6 killed=6", self.call("sh", "-c", "cd source && build/bin/gherkin-mutator").out)
        self.call("make", "-C", "source", "clean")
        self.assertEqual(self.call("git", "-C", "source", "status", "--porcelain", "--ignored").out, "")
        self.use_without_source()
