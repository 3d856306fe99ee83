"""A real server and a real command: examples/service, and the manual's two pages about them."""

import re
import shutil

from harness import BUILD, ROOT, Project, is_running


class Service(Project):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/service", self.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))
        self.env["PATH"] = f"{self.root}/bin:{self.env['PATH']}"
        self.serve_with("")

    def serve_with(self, options):
        real = shutil.which("redis-server")
        self.assertIsNotNone(real, "install redis-server")
        self.script("bin/redis-server", f'echo $$ >>"{self.root}/starts"; exec "{real}" "$@" {options}')

    def assert_servers_came_and_went(self, count):
        self.assertEqual([is_running(pid) for pid in self.read("starts").split()], [False] * count)
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.write("starts", "")

    def test_two_workers_start_two_servers(self):
        for target, summary in (("acceptance", "5 passed, 0 failed"), ("mutate", "total=6 killed=6"), ("probe", "total=28 killed=28")):
            with self.subTest(target):
                self.assertIn(summary, self.make(target).out)
                self.assert_servers_came_and_went(2)

    def test_each_execution_finds_the_server_empty(self):
        self.assertIn("5 passed, 0 failed", self.make("acceptance", "ACCEPTANCE_FLAGS=--jobs 1").out)
        self.write("step_handlers/server.c", self.read("step_handlers/server.c").replace("FLUSHALL", "SELECT 0"))
        self.assertIn("FAIL  A new counter", self.make("acceptance", "ACCEPTANCE_FLAGS=--jobs 1", status=2).out)

    def test_it_skips_without_the_server(self):
        self.make("acceptance-check")
        self.assertFalse(self.exists("starts"))
        run = self.call("build/acceptance/suite.test", "--jobs=2", env={"PATH": "/nowhere"})
        self.assertIn("redis-server is not installed", run.out)
        self.assertIn("0 passed, 0 failed, 5 skipped", run.out)
        self.assertIn("nothing was tested", run.err)

    def test_a_failure_comes_with_the_log(self):
        self.serve_with("--rename-command ZINCRBY ''")
        out = self.make("acceptance", status=2).out
        self.assertRegex(out, r"(?s)FAIL  Points add up.*attached: redis.log.*[Rr]eady to accept connections")
        self.assertEqual(out.count("attached: redis.log"), 1)
        self.assert_servers_came_and_went(2)

    def test_a_server_that_does_not_start_fails_the_run_and_says_why(self):
        self.serve_with("--no-such-setting 1")
        self.assertRegex(self.make("acceptance", status=2).out, r"(?s)ended before it listened.*no-such-setting")
        probed = self.make("probe", status=2)
        self.assertIn("ended before it listened", probed.err)
        self.assertNotRegex(probed.out, r"killed=[1-9]")


class Pages(Project):
    def follow(self, page):
        """Code is added to the file that the sentence before it names, and `sh` must print the `text` after it."""
        blocks = re.findall(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(), flags=re.M | re.S)
        self.assertGreater(len(blocks), 8)
        for name, kind, body in blocks:
            if kind == "sh":
                run = self.call("sh", "-ec", body, status=None)
                self.root = self.root.joinpath(*re.findall(r"^cd (\w+)$", body, flags=re.M))
            elif kind == "text":
                self.assertIn(body, run.out, run.err)
            else:
                self.write(name, ((self.read(name) if self.exists(name) else "") + body).encode())
        self.assertEqual(run.returncode, 0)

    def test_services(self):
        self.follow("services.md")

    def test_command_line(self):
        self.follow("command-line.md")


class CommandSteps(Project):
    def test_under_cmake(self):
        self.call("acceptance-init", "--command")
        self.feature("""
            Feature: Place
              Scenario: The project's folder is the source folder
                When I run `test -f "$PROJECT_DIR/CMakeLists.txt"`
                Then the exit status is 0
        """, "features/place.feature")
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.10)
            project(sorting C)
            find_package(Acceptance REQUIRED)
            acceptance_add_features(sorting FEATURES features STEPS command)
        """)
        self.call("cmake", "-S.", "-Bout", f"-DCMAKE_PREFIX_PATH={BUILD}")
        self.call("cmake", "--build", "out")
        self.assertIn("0 tests failed out of 2", self.call("ctest", "--test-dir", "out").out)
        self.assertIn("total=15 killed=15", self.call("cmake", "--build", "out", "--target", "sorting-probe").out)
