"""From a clone through a tarball to a prefix, which is then used with the source gone.

Building the whole project is slow, so one build with clang serves every stage.
"""

import shutil

from harness import ROOT, SUM_STEPS, SUMS, Project


class Packaging(Project):
    def setUp(self):
        super().setUp()
        self.prefix, self.source = self.root / "prefix", self.root / "source"
        self.env = {name: value for name, value in self.env.items() if name not in ("CC", "CFLAGS", "CPPFLAGS")}
        self.env.update(PATH=f"{self.prefix}/bin:{self.env['PATH'].split(':', 1)[1]}",
                        PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig", WERROR="1")

    def make_source(self, *arguments, **options):
        return self.call("make", "-C", "source", *arguments, **options)

    def files_in(self, folder):
        return sorted(path for path in (self.root / folder).rglob("*") if not path.is_dir() or path.is_symlink())

    def test_from_a_clone_to_a_prefix(self):
        self.unpack_and_configure()
        unbuilt = self.files_in("source")
        self.assertIn("clang -std=c11", self.make_source("-j2", "V=1", "install").out)
        self.check_that_headers_are_tracked()
        self.check_the_projects_own_suite()
        self.check_the_debian_package()
        self.check_staging()
        self.make_source("clean")
        self.assertEqual(self.files_in("source"), unbuilt)
        shutil.rmtree(self.source)
        self.check_the_prefix()
        self.check_a_moved_prefix_without_proc()

    def unpack_and_configure(self):
        self.call("git", "clone", "--quiet", ROOT, "clone")
        self.call("make", "-C", "clone", "dist")
        self.call("sh", "-c", "mkdir source && tar -xf clone/build/*.tar.gz -C source --strip-components=1")
        self.assertIn("libcjson-dev", self.make_source(env={"PKG_CONFIG_LIBDIR": "/nowhere"}, status=2).err)
        missing = self.call("sh", "-c", "cd source && autoconf && PKG_CONFIG_LIBDIR=/nowhere ./configure", status=1)
        self.assertIn("install libcjson-dev", missing.err)
        self.call("sh", "-c", f"cd source && ./configure --prefix={self.prefix} CC=clang CFLAGS=-O0")

    def check_that_headers_are_tracked(self):
        (self.source / "src/suite/suite.h").touch()
        users = [path for path in self.source.glob("src/*/*.c") if '"suite/suite.h"' in path.read_text()]
        self.assertEqual(self.make_source().err.count("  CC "), len(users))

    def check_the_projects_own_suite(self):
        self.assertRegex(self.call("source/acceptance/run.sh", "--tags", "not @critical").out, r"\d+ passed, 0 failed\n$")
        self.call("source/acceptance/run.sh", "--only=nothing", status=2)
        self.assertIn("total=1 killed=1", self.call("source/acceptance/mutate.sh", "--only=m1").out)
        self.assertIn("total=6 killed=6", self.call("sh", "-c", "cd source && build/bin/gherkin-mutator").out)

    def check_the_debian_package(self):
        self.make_source("deb")
        [package] = self.source.glob("build/*.deb")
        self.call("apt-get", "install", "--simulate", package)
        self.call("dpkg-deb", "--extract", package, "system")
        usr, architecture = self.root / "system/usr", self.call("dpkg-architecture", "-qDEB_HOST_MULTIARCH").out.strip()
        env = {"PKG_CONFIG_PATH": f"{usr}/lib/{architecture}/pkgconfig"}
        self.assertEqual(self.call("pkg-config", "--variable=libdir", "acceptance", env=env).out, f"/usr/lib/{architecture}\n")
        self.call(usr / "bin/acceptance-init", "packaged", env={"PKG_CONFIG_PATH": "", "PKG_CONFIG_LIBDIR": "/nowhere"})
        self.assertIn("total=6 killed=6", self.call("make", "-C", "packaged", "acceptance", "mutate").out)
        self.write("packaged/CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.21)
            project(stock C)
            find_package(Acceptance 0.3 REQUIRED)
            acceptance_add_features(stock FEATURES features HANDLERS step_handlers)""")
        self.call("cmake", "-Spackaged", "-Bout", f"-DCMAKE_PREFIX_PATH={usr}")
        self.assertIn(str(usr), self.read("out/CMakeCache.txt").split("Acceptance_DIR:PATH=")[1].split()[0])
        self.assertIn("total=6 killed=6", self.call("cmake", "--build", "out", "--target", "stock-mutate").out)

    def check_staging(self):
        """As after a cross compiler, none of the commands can be run."""
        for command in self.files_in("source/build/bin"):
            command.chmod(0o644)
        shutil.rmtree(self.source / "build/share/man")
        staged = ("PREFIX=/usr", "libdir=/usr/lib64", f"DESTDIR={self.root}/staged here")
        self.make_source("install", *staged)
        self.assertRegex(self.read("staged here/usr/lib64/pkgconfig/acceptance.pc"), "^prefix=/usr\n")
        page = self.call("man", "--warnings", "-l", "staged here/usr/share/man/man1/gherkin-mutator.1", env={"LC_ALL": "C"})
        self.assertEqual(page.err, "")
        self.assertIn("--mutation-timeout DURATION", page.out)
        self.assertIn("EXIT STATUS", page.out)
        self.make_source("uninstall", *staged)
        self.assertEqual(self.files_in("staged here"), [])

    def check_the_prefix(self):
        self.call("acceptance-init", "scaffold")
        self.assertIn("total=6 killed=6", self.call("make", "-C", "scaffold", "acceptance", "mutate").out)
        self.call("sh", "-c", f"cc {self.generate(SUMS)} {self.handlers(SUM_STEPS)} $(pkg-config --cflags --libs acceptance) && ./a.out")

    def check_a_moved_prefix_without_proc(self):
        self.write("no_proc.c", """
            #define _GNU_SOURCE
            #include <dlfcn.h>
            #include <stdio.h>
            #include <string.h>
            char *realpath(const char *path, char *resolved) {
                char *(*real)(const char *, char *) = (char *(*)(const char *, char *))dlsym(RTLD_NEXT, "realpath");
                if (strncmp(path, "/proc/", 6) != 0) return real(path, resolved);
                fputs("there is no /proc\\n", stderr);
                return NULL;
            }""")
        self.call("cc", "-shared", "-fPIC", "no_proc.c", "-o", "no_proc.so", "-ldl")
        self.prefix.rename(self.root / "moved")
        self.prefix.joinpath("bin").mkdir(parents=True)
        self.prefix.joinpath("bin/gherkin-mutator").symlink_to(self.root / "moved/bin/gherkin-mutator")
        self.sums()
        report = self.mutate("--only=m1", status=0, env={"LD_PRELOAD": str(self.root / "no_proc.so")})
        self.assertIn("there is no /proc", self.diagnostics)
        self.assertEqual(report["summary"]["Killed"], 1)
