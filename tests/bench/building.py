"""`make acceptance`: unchanged, after an edit, from nothing, and with two jobs."""

import os
import shutil
import statistics
import subprocess
from pathlib import Path

from measure import ROOT, Row, Unavailable, compile_empty, expect, make, medians, project, run

RELEASE = "c58c832"


def unchanged(rounds: int) -> list[Row]:
    root = project("unchanged", features=40, rows=1)
    make(root, "acceptance")
    ours, compiler = medians(rounds, {
        "make acceptance, 40 one-row features, unchanged": lambda: statistics.mean(
            expect("40 passed, 0 failed", make(root, "acceptance")).seconds for _ in range(10)),
        "cc, empty main": compile_empty,
    })
    return [Row("Unchanged suite / empty cc", ours / compiler, must=4, goal=1.5)]


def library(folder: str, settings: str = "") -> Path:
    """Ten features and 30 source files, built once."""
    root = project(folder, features=10, rows=1, settings=f"ACCEPTANCE_SOURCES = $(wildcard src/*.c)\n{settings}")
    (root / "src").mkdir()
    for number in range(30):
        (root / f"src/part{number}.c").write_text(f"int part{number}(void) {{ return {number}; }}\n")
    make(root, "acceptance")
    return root


def edit_source(root: Path) -> None:
    source = root / "src/part7.c"
    source.write_text(source.read_text().replace("return", "return 1 +"))


def edit_feature(root: Path) -> None:
    source = root / "features/sums7.feature"
    source.write_text(source.read_text().replace("Feature:", "Feature: Edited"))


def edit(rounds: int) -> list[Row]:
    log, compiler = Path("compiler.log").resolve(), Path("logging-cc").resolve()
    compiler.write_text(f'#!/bin/sh\necho " $* " >>"{log}"\nexec cc "$@"\n')
    compiler.chmod(0o755)
    logged, rows = library("logged", f"CC = {compiler}"), []
    for name, change in (("source file", edit_source), ("feature", edit_feature)):
        log.write_text("")
        change(logged)
        expect("10 passed, 0 failed", make(logged, "acceptance"))
        commands = log.read_text().splitlines()
        compiled = sum(word.endswith(".c") for command in commands for word in command.split())
        linked = sum(" -o " in command and " -c " not in command for command in commands)
        rows.append(Row(f"Files compiled after editing a {name}", compiled, "", must=1))
        rows.append(Row(f"Links after editing a {name}", linked, "", must=1))

    root = library("timed")

    def edit_and_run() -> float:
        edit_source(root)
        return expect("10 passed, 0 failed", make(root, "acceptance")).seconds
    seconds, = medians(rounds, {"make acceptance, one of 30 source files edited": edit_and_run})
    return rows + [Row("Edit loop on 30 source files", seconds, " s", must=1)]


def build_release() -> Path:
    found = shutil.which("git") and subprocess.run(["git", "-C", ROOT, "archive", "-o", Path("release.tar").resolve(), RELEASE],
                                                   stderr=subprocess.DEVNULL).returncode == 0
    if not found:
        raise Unavailable(f"it needs a git clone that has commit {RELEASE}")
    Path("release").mkdir()
    run("tar", "-xf", "release.tar", "-C", "release")
    make(Path("release"), f"-j{os.cpu_count()}")
    return Path("release/build").resolve()


def first_build(_rounds: int, features: int = 2000) -> list[Row]:
    """One round only, since the release takes minutes."""
    before = project("before", features, rows=1, prefix=build_release())
    now = project("now", features, rows=1)
    passed = f"{features} passed, 0 failed"
    released, ours = medians(1, {
        f"first make acceptance, {features:,} features, {RELEASE}": lambda: expect(passed, make(before, "acceptance")).seconds,
        f"first make acceptance, {features:,} features": lambda: expect(passed, make(now, "acceptance")).seconds,
    })
    return [Row(f"First build of {features:,} features / the release", ours / released, must=0.3, goal=0.1)]


def jobs(rounds: int) -> list[Row]:
    root = project("jobs", features=2, rows=16, settings="ACCEPTANCE_CPPFLAGS = -DSTEP_MILLISECONDS=20")
    make(root, "acceptance-check")

    def with_jobs(count: int) -> float:
        return expect("32 passed, 0 failed", make(root, "acceptance", f"ACCEPTANCE_FLAGS=--jobs {count}")).seconds
    one, two = medians(rounds, {"make acceptance, 32 rows, steps of 20 ms": lambda: with_jobs(1),
                                "the same with --jobs 2": lambda: with_jobs(2)})
    return [Row("Speed-up of --jobs 2 on steps that sleep", one / two, must=1.9, higher_is_better=True)]


SECTIONS = {"unchanged": unchanged, "edit": edit, "first-build": first_build, "jobs": jobs}
