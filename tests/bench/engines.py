"""The cost of one mutation on each engine, against the least that such an engine could cost."""

import shutil
import statistics
from pathlib import Path

from measure import COLUMNS, HERE, MUTATOR, Row, Run, Unavailable, compile_empty, expect, feature, medians, run

FORK = ("--engine=fork", "--workers=1")

PEER_STEPS = """
const { Given } = require(%r);
const assert = require("node:assert");
Given("{int} and {int}", function (a, b) { this.total = a + b; });
Given("I add {int}", function (c) { this.total += c; });
Given("the sum is {int}", function (sum) { assert.equal(this.total, sum); });
"""


def mutate(cells: int, *options: str) -> Run:
    """From nothing, so it includes compiling the handlers, the baseline and the controls."""
    Path("sums.feature").write_text(feature(cells // COLUMNS))
    done = run(MUTATOR, "--feature=sums.feature", f"--handlers={HERE}/steps.c", *options)
    shutil.rmtree("build")
    return expect(f"total={cells} killed={cells} survived=0 errors=0\n", done)


def each_mutation(cells: int, *options: str) -> float:
    return mutate(cells, *options).seconds / cells


def fork_engine(rounds: int) -> list[Row]:
    run("cc", "-O2", str(HERE / "fork_and_wait.c"), "-o", "fork_and_wait")
    ours, unconfined, bare = medians(rounds, {
        "fork engine, one worker, each of 10,000 mutations": lambda: each_mutation(10000, *FORK),
        "the same with --unconfined": lambda: each_mutation(10000, *FORK, "--unconfined"),
        "fork and wait": lambda: run("./fork_and_wait", "5000").seconds / 5000,
    })
    return [Row("Fork engine, each mutation / bare fork", ours / bare, must=2.5, goal=2),
            Row("Fork engine, each mutation, confined / unconfined", ours / unconfined, must=1.1)]


def compile_engine(rounds: int) -> list[Row]:
    ours, compiler = medians(rounds, {
        "compile engine, one worker, each of 200 mutations": lambda: each_mutation(200, "--workers=1"),
        "cc, empty main": compile_empty,
    })
    return [Row("Compile engine, each mutation / empty cc", ours / compiler, must=1.2, goal=0.8)]


def scale(rounds: int) -> list[Row]:
    megabytes = []

    def largest() -> float:
        done = mutate(100000, *FORK)
        megabytes.append(done.megabytes)
        return done.seconds / 100000
    small, large, one, default = medians(rounds, {
        "fork engine, one worker, each of 10,000 mutations": lambda: each_mutation(10000, *FORK),
        "fork engine, one worker, each of 100,000 mutations": largest,
        "compile engine, one worker, each of 200 mutations": lambda: each_mutation(200, "--workers=1"),
        "compile engine, default workers, each of 200 mutations": lambda: each_mutation(200),
    })
    return [Row("Each mutation at 100,000 cells / at 10,000", large / small, must=1.2),
            Row("Largest process at 100,000 cells", max(megabytes), " MB", must=80),
            Row("Speed-up of the compile engine's default workers", one / default)]


def rerun_cucumber(command: str) -> float:
    Path("steps.cjs").write_text(PEER_STEPS % str(Path(command).resolve().parent.parent))
    seconds = []
    for row in range(3):
        Path("peer.feature").write_text(feature(50).replace(f"| 0 | {row} | 7 |", f"| 0 | {row} | 8 |"))
        done = run(command, "peer.feature", "--require", "steps.cjs", statuses=(1,))
        seconds.append(expect("(1 failed, 49 passed)", done).seconds)
    return statistics.mean(seconds)


def cucumber(rounds: int) -> list[Row]:
    command = shutil.which("cucumber-js")
    if not command:
        raise Unavailable("cucumber-js is not on PATH")
    theirs, compiled, forked = medians(rounds, {
        "cucumber-js, rerun with one of 200 cells changed": lambda: rerun_cucumber(command),
        "compile engine, default workers, each of 200 mutations": lambda: each_mutation(200),
        "fork engine, one worker, each of 200 mutations": lambda: each_mutation(200, *FORK),
    })
    return [Row("cucumber-js / compile engine", theirs / compiled), Row("cucumber-js / fork engine", theirs / forked)]


SECTIONS = {"fork": fork_engine, "compile": compile_engine}
SECTIONS_ON_REQUEST = {"scale": scale, "cucumber": cucumber}
