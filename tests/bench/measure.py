"""What the benchmark's sections share: a workload, a clock, and the rows that they report."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PREFIX = ROOT / os.environ.get("BUILD", "build")
MUTATOR = str(PREFIX / "bin/gherkin-mutator")
ROWS, COLUMNS = 25, 4


class Unavailable(Exception):
    """A section lacks a tool or a file. The others still run."""


@dataclass
class Row:
    name: str
    value: float
    unit: str = "x"
    must: Optional[float] = None
    goal: Optional[float] = None
    higher_is_better: bool = False

    def meets(self, bound: Optional[float]) -> bool:
        if bound is None:
            return True
        return self.value >= bound if self.higher_is_better else self.value <= bound


@dataclass
class Run:
    seconds: float
    output: str
    megabytes: float


def run(*command: str, statuses: tuple[int, ...] = (0,)) -> Run:
    """Times a whole process. Any other exit status stops the benchmark, since it measured a failure."""
    with open("stdout", "wb") as out, open("stderr", "wb") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(ending)
    output = Path("stdout").read_text(errors="replace")
    if process.returncode not in statuses:
        raise SystemExit(f"{' '.join(command)} exited with {process.returncode}\n"
                         f"{output[-2000:]}{Path('stderr').read_text(errors='replace')[-2000:]}")
    return Run(seconds, output, usage.ru_maxrss / 1024)


def expect(text: str, done: Run) -> Run:
    if text not in done.output:
        raise SystemExit(f"expected {text!r} in:\n{done.output[:1000]}\n...\n{done.output[-1000:]}")
    return done


def medians(rounds: int, measurements: dict[str, Callable[[], float]]) -> list[float]:
    """Takes the measurements in turn, so that a change in the machine's speed reaches them all."""
    taken = [[measure() for measure in measurements.values()] for _ in range(rounds)]
    for name, times in zip(measurements, zip(*taken)):
        print(f"  {name:58} {statistics.median(times) * 1000:10.3f} ms"
              f"  ({min(times) * 1000:.3f} to {max(times) * 1000:.3f})", flush=True)
    return [statistics.median(times) for times in zip(*taken)]


def feature(rows: int, name: str = "Sums") -> str:
    """Outlines of up to ROWS rows by COLUMNS integers, for the handlers in steps.c."""
    lines = [f"Feature: {name}"]
    for outline, first in enumerate(range(0, rows, ROWS)):
        lines += [f"  Scenario Outline: {name} {outline}", "    Given <a> and <b>", "    When I add <c>"]
        lines += ["    Then the sum is <sum>", "    Examples:", "      | a | b | c | sum |"]
        lines += [f"      | {outline} | {row} | 7 | {outline + row + 7} |" for row in range(min(ROWS, rows - first))]
    return "\n".join(lines) + "\n"


def project(folder: str, features: int, rows: int, settings: str = "", prefix: Path = PREFIX) -> Path:
    root = Path(folder)
    (root / "features").mkdir(parents=True)
    (root / "step_handlers").mkdir()
    for number in range(features):
        (root / f"features/sums{number}.feature").write_text(feature(rows, f"Sums {number}"))
    (root / "step_handlers/steps.c").write_text((HERE / "steps.c").read_text())
    (root / "Makefile").write_text(f"{settings}\ninclude {prefix}/share/acceptance/acceptance.mk\n")
    return root


def make(root: Path, *arguments: str) -> Run:
    return run("make", "-s", "-C", str(root), *arguments)


def compile_empty() -> float:
    Path("empty.c").write_text("int main(void) { return 0; }\n")
    return statistics.mean(run("cc", "empty.c", "-o", "empty").seconds for _ in range(25))
