"""A throwaway C project for each test, and the real commands to run in it."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
SANITIZED = "-fsanitize=address" in os.environ.get("CFLAGS", "")
ENGINES = ("compile", "fork")

PRELUDE = """#define _DEFAULT_SOURCE
#include <acceptance.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#line 1
"""

SUMS = """
    Feature: Sums
      Scenario Outline: Add
        Given <a> and <b>
        Then the sum is <sum>
        Examples:
          | a | b | sum |
          | 1 | 2 | 3   |
          | 5 | 6 | 11  |
"""

SUM_STEPS = """
    APS_STEP("<a> and <b>") { *APS_WORLD(step, int) = aps_int(step, "a") + aps_int(step, "b"); }
    APS_STEP("the sum is <sum>") { ck_assert_int_eq(*APS_WORLD(step, int), aps_int(step, "sum")); }
"""


def outline(steps, *rows, name="S"):
    """A scenario whose first row is the header. Cells are separated by ' | '."""
    lines = ["", f"Scenario Outline: {name}"] + [f"Given {step}" for step in steps]
    return "\n".join(lines + ["Examples:"] + [f"| {row} |" for row in rows]) + "\n"


def words(variable, default=""):
    return shlex.split(os.environ.get(variable) or default)


def verdicts(report):
    return [(result["Status"], result["Reason"]) for result in report["results"]]


def without_durations(report):
    return {**report, "results": [{**result, "Duration": 0} for result in report["results"]]}


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except OSError:
        return False


class Project(unittest.TestCase):
    def setUp(self):
        base = Path(tempfile.mkdtemp(prefix="aps-test-")).resolve()
        self.addCleanup(shutil.rmtree, base)
        self.root, self.temporary = base / "project", base / "tmp"
        self.root.mkdir()
        self.temporary.mkdir()
        inherited = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "BUILD", "TEMP", "NO_COLOR", "TAGS", "FEATURES")
        self.env = {name: value for name, value in os.environ.items() if name not in inherited}
        self.env.update(PATH=f"{BUILD}/bin:{os.environ['PATH']}", TMPDIR=str(self.temporary),
                        PKG_CONFIG_PATH=f"{BUILD}/lib/pkgconfig:{os.environ.get('PKG_CONFIG_PATH', '')}")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return name

    def read(self, name):
        return (self.root / name).read_text()

    def exists(self, name):
        return (self.root / name).exists()

    def script(self, name, body, interpreter="/bin/sh"):
        self.write(name, f"#!{interpreter}\n" + textwrap.dedent(body))
        (self.root / name).chmod(0o755)
        return str(self.root / name)

    def feature(self, text, name="features/a-feature.feature"):
        return self.write(name, text)

    def handlers(self, code, name="step_handlers/steps.c"):
        return self.write(name, PRELUDE + textwrap.dedent(code).lstrip("\n"))

    def sums(self):
        self.feature(SUMS)
        self.handlers(SUM_STEPS)

    def start(self, *command, env=None, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen([str(word) for word in command], cwd=self.root, encoding="utf-8",
                                   errors="surrogateescape", env={**self.env, **(env or {})}, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def call(self, *command, status=0, stdin=None, **options):
        """Runs a command, and checks its exit status unless that is None."""
        process = self.start(*command, stdin=subprocess.PIPE, **options)
        process.out, process.err = process.communicate(stdin or "", timeout=600)
        if status is not None:
            self.assertEqual(process.returncode, status, f"{command}\n{process.out}\n{process.err}"[-6000:])
        self.assertNotRegex(process.err or "", r"(src|runtime)/\S+: runtime error|ERROR: \w+Sanitizer")
        return process

    def wait_for(self, name):
        deadline = time.monotonic() + 120
        while not (self.exists(name) and self.read(name)):
            self.assertLess(time.monotonic(), deadline, f"{name} never appeared")
            time.sleep(0.02)
        return self.read(name)

    def parse(self, text, *options, status=0):
        """The IR, or None; self.diagnostics is what went to stderr."""
        (self.root / "ir.json").unlink(missing_ok=True)
        self.diagnostics = self.call("gherkin-parser", *options, self.write("t.feature", text), "ir.json",
                                     status=status).err
        return json.loads(self.read("ir.json")) if self.exists("ir.json") else None

    def compile(self, *arguments, output="program", status=0):
        flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", "acceptance").out)
        self.call(*words("CC", "cc"), *words("CFLAGS"), *arguments, *flags, "-o", output, status=status)
        return f"./{output}"

    def generate(self, text, dialect="full"):
        self.parse(text, "--dialect", dialect)
        self.call("acceptance-generator", "ir.json", "t_test.c")
        return "t_test.c"

    def build(self, text, *handlers, dialect="full"):
        files = [self.handlers(code, f"h{number}.c") for number, code in enumerate(handlers, 1)]
        return self.compile(self.generate(text, dialect), *files)

    def mutate(self, *options, status=None, **keywords):
        """The JSON report; self.diagnostics is what went to stderr."""
        process = self.call("gherkin-mutator", "--json", *options, status=status, **keywords)
        self.diagnostics = process.err
        self.assertIn(process.returncode, (0, 1), process.err)
        self.assertEqual(list(self.temporary.iterdir()), [], "temporary files outlived the run")
        return json.loads(process.out)

    def make(self, *arguments, status=0):
        if not self.exists("Makefile"):
            self.write("Makefile", "include $(shell pkg-config --variable=makefile acceptance)\n")
        return self.call("make", "--no-print-directory", *arguments, status=status)
