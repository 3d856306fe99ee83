"""Times whole mutation runs against references, interleaved, and prints ratios of medians."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable

HERE = Path(__file__).resolve().parent
MUTATOR = HERE.parent.parent / os.environ.get("BUILD", "build") / "bin/gherkin-mutator"
ROWS, COLUMNS = 25, 4

PEER_STEPS = """
const { Given } = require(%r);
const assert = require("node:assert");
Given("{int} and {int}", function (a, b) { this.total = a + b; });
Given("I add {int}", function (c) { this.total += c; });
Given("the sum is {int}", function (sum) { assert.equal(this.total, sum); });
"""

peak_megabytes: dict[str, float] = {}


def feature(cells: int) -> str:
    lines = ["Feature: Sums"]
    for outline in range(cells // (ROWS * COLUMNS)):
        lines += [f"  Scenario Outline: Sum {outline}", "    Given <a> and <b>", "    When I add <c>"]
        lines += ["    Then the sum is <sum>", "    Examples:", "      | a | b | c | sum |"]
        lines += [f"      | {outline} | {row} | 7 | {outline + row + 7} |" for row in range(ROWS)]
    return "\n".join(lines) + "\n"


def timed(command: list[str], name: str = "", status: int = 0) -> float:
    with open("stdout", "wb") as out:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(ending) != status:
        raise SystemExit(f"{' '.join(command)} ended with wait status {ending}")
    peak_megabytes[name] = usage.ru_maxrss / 1024
    return seconds


def mutate(cells: int, *options: str) -> float:
    Path("sums.feature").write_text(feature(cells))
    command = [str(MUTATOR), "--feature=sums.feature", f"--handlers={HERE}/steps.c", *options]
    seconds = timed(command, str(cells))
    with open("stdout") as report:
        assert report.readline() == f"total={cells} killed={cells} survived=0 errors=0\n"
    shutil.rmtree("build")
    return seconds / cells


def compile_empty() -> float:
    return statistics.mean(timed(["cc", "empty.c", "-o", "empty"]) for _ in range(50))


def run_peer(peer: str) -> float:
    package = Path(peer).resolve().parent.parent
    Path("steps.cjs").write_text(PEER_STEPS % str(package))
    seconds = []
    for row in range(3):
        edited = feature(200).replace(f"| 0 | {row} | 7 |", f"| 0 | {row} | 8 |")
        Path("peer.feature").write_text(edited)
        seconds.append(timed([peer, "peer.feature", "--require", "steps.cjs"], status=1))
        assert "(1 failed, 49 passed)" in Path("stdout").read_text()
    return statistics.mean(seconds)


def measurements() -> dict[str, Callable[[], float]]:
    fork = ("--engine=fork", "--workers=1")
    table: dict[str, Callable[[], float]] = {
        "cc, empty main": compile_empty,
        "compile, 1 worker, 200": lambda: mutate(200, "--workers=1"),
        "compile, default, 200": lambda: mutate(200),
        "compile, default, 1,000": lambda: mutate(1000),
        "fork, 200": lambda: mutate(200, *fork),
        "fork, 1,000": lambda: mutate(1000, *fork),
        "fork and wait": lambda: timed(["./fork_and_wait", "10000"]) / 10000,
        "fork, 10,000": lambda: mutate(10000, *fork),
        "fork, 100,000": lambda: mutate(100000, *fork),
    }
    peer = shutil.which("cucumber-js")
    if peer:
        table["cucumber-js, 200"] = lambda: run_peer(peer)
    return table


RATIOS = [
    ("compile, 1 worker, 200", "cc, empty main"),
    ("compile, 1 worker, 200", "compile, default, 200"),
    ("fork, 10,000", "fork and wait"),
    ("fork, 100,000", "fork, 10,000"),
    ("cucumber-js, 200", "compile, default, 200"),
    ("cucumber-js, 200", "fork, 200"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--without", action="append", default=[], metavar="TEXT",
                        help="leave out the measurements whose name holds this")
    options = parser.parse_args()
    Path("empty.c").write_text("int main(void) { return 0; }\n")
    subprocess.run(["cc", "-O2", str(HERE / "fork_and_wait.c"), "-o", "fork_and_wait"], check=True)

    chosen = {name: run for name, run in measurements().items()
              if not any(text in name for text in options.without)}
    rounds = [{name: run() for name, run in chosen.items()} for _ in range(options.rounds)]
    median = {name: statistics.median(each[name] for each in rounds) for name in chosen}

    print(f"Milliseconds for each mutation: median (range) of {options.rounds} rounds")
    for name in chosen:
        times = [each[name] * 1000 for each in rounds]
        print(f"  {name:26} {median[name] * 1000:8.3f}  ({min(times):.3f} to {max(times):.3f})")
    print("Ratios")
    for top, bottom in RATIOS:
        if top in median and bottom in median:
            print(f"  {top + ' / ' + bottom:50} {median[top] / median[bottom]:7.2f}")
    if "100000" in peak_megabytes:
        print(f"Largest process at 100,000 cells: {peak_megabytes['100000']:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
