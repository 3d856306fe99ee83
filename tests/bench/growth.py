"""Whether cost grows faster than the job: each case runs at one size, and at ten times that.

Each is a section of its own too, as in --only growth-lint.
"""

import os
import tempfile
from pathlib import Path
from typing import Callable, Iterable

from measure import HERE, MUTATOR, PREFIX, Row, Run, expect, make, medians, run

SUITE = "build/acceptance/suite.test"
MUTATE = (MUTATOR, f"--program={SUITE}", "--workers=1", "--report=html=report.html")
MOST = 13

# A case prepares the current folder for a size, and returns what is to be timed.
Case = Callable[[int], Callable[[], Run]]


def weigh(*command: str, statuses: tuple[int, ...] = (0,)) -> Run:
    done = run("../peak_memory", *command, statuses=statuses)
    done.megabytes = int(Path("kilobytes").read_text()) / 1024
    return done


def write_feature(lines: Iterable[str]) -> None:
    Path("features").mkdir()
    Path("features/a.feature").write_text("\n".join(["Feature: Growth", *lines, ""]))


def build_suite(lines: Iterable[str], handlers: Iterable[str]) -> None:
    write_feature(lines)
    Path("step_handlers").mkdir()
    includes = [f"#include <{name}.h>" for name in ("acceptance", "stdio", "string", "unistd")]
    Path("step_handlers/steps.c").write_text("\n".join([*includes, *handlers, ""]))
    Path("Makefile").write_text(f"CFLAGS = -O0\ninclude {PREFIX}/share/acceptance/acceptance.mk\n")
    make(Path("."), "acceptance", "ACCEPTANCE_FLAGS=--list")


def kills_that_print(rows: int) -> Callable[[], Run]:
    build_suite(["Scenario Outline: Equal", "Then <a>, <b> and <c> are equal", "Examples:", "| a | b | c |",
                 *(f"| {n} | {n} | {n} |" for n in range(10, rows + 10))], ["""
        APS_STEP("<a>, <b> and <c> are equal") {
            static char log[60000];
            fwrite(memset(log, '.', sizeof log), 1, sizeof log, stdout);
            ck_assert(aps_int(step, "a") == aps_int(step, "b") && aps_int(step, "b") == aps_int(step, "c"));
        }"""])
    return lambda: expect(f"total={3 * rows} killed={3 * rows} ", weigh(*MUTATE))


def undefined_steps(count: int) -> Callable[[], Run]:
    build_suite((f"Scenario: S{n}\nGiven the customer w{n}y holds a basket with 5 things in it" for n in range(count)),
                (f'APS_STEP_EXPR("the customer w{n}x has a basket with {{int}} things in it") {{}}' for n in range(count)))
    return lambda: expect(f"0 executions bound, {count} not", weigh(SUITE, "--dry-run", statuses=(1,)))


def similar_steps(scenarios: int) -> Callable[[], Run]:
    """No two of the first steps are alike enough to be listed, and any two of the second are."""
    write_feature(f"Scenario: S{n}\nGiven a value {n}\nThen the stored total is {n + 1}" for n in range(scenarios))
    run(str(PREFIX / "bin/gherkin-parser"), "features/a.feature", "a.json")
    return lambda: expect(f'"unique_steps": {2 * scenarios},',
                          weigh(str(PREFIX / "bin/gherkin-ir-dry-checker"), "a.json", "/dev/stdout"))


def long_column_name(rows: int) -> Callable[[], Run]:
    name = "c" * (rows // 10)
    write_feature(["Scenario Outline: Rows", f"Then <{name}> is known", "Examples:", f"| {name} |",
                   *(f"| {n} |" for n in range(rows))])
    return lambda: weigh(str(PREFIX / "bin/gherkin-lint"), "features")


def regex_handlers(count: int) -> Callable[[], Run]:
    build_suite((f"Scenario: S{n}\nGiven Ann puts 5 of item{n} in the basket" for n in range(count)),
                (rf'APS_STEP_REGEX("^(\\w+) puts (\\d+) of item{n} in the basket$") {{ aps_int(step, "$2"); }}'
                 for n in range(count)))
    return lambda: expect(f"{count} passed", weigh(SUITE))


def long_table(rows: int) -> Callable[[], Run]:
    """A mutant fails at its own row, so it reads half of the table on average."""
    build_suite(["Scenario: Table", "Then these are the numbers", "| n |", *(f"| {n} |" for n in range(rows))], ["""
        APS_STEP("these are the numbers") {
            for (int n = 0; aps_next_row(step); n++)
                ck_assert_int_eq(aps_int(step, "n"), n);
        }"""])
    return lambda: expect(f"total={rows} killed={rows} ", weigh(*MUTATE, "--scope=all"))


def long_table_unread(rows: int) -> Callable[[], Run]:
    """All that a mutant of that table costs, but for the handler's own reading."""
    build_suite(["Scenario: Table", "Then these are the numbers", "| n |", *(f"| {n} |" for n in range(rows))], ["""
        APS_STEP("these are the numbers") {
            bool is_first_run = access("seen", F_OK) != 0;
            while (is_first_run && aps_next_row(step))
                aps_int(step, "n");
            aps_table_rows(step);
            fclose(fopen("seen", "w"));
        }"""])

    def mutate() -> Run:
        Path("seen").unlink(missing_ok=True)
        return expect(f"total={rows} ", weigh(*MUTATE, "--scope=all", statuses=(0, 1)))
    return mutate


def long_scenario(steps: int) -> Callable[[], Run]:
    build_suite(["Scenario: Long", *(f"{'And' if n else 'Then'} {n} is at least {n}" for n in range(steps))],
                ['APS_STEP_EXPR("{int} is at least {int}") { ck_assert_int_ge(aps_int(step, "$1"), aps_int(step, "$2")); }'])
    return lambda: expect("total=", weigh(*MUTATE, "--probe", statuses=(1,)))


def grow(title: str, case: Case, size: int, most_time: int, rounds: int) -> list[Row]:
    latest: dict[int, tuple[float, int]] = {}

    def prepare(count: int) -> Callable[[], float]:
        folder = tempfile.mkdtemp(dir=home)
        os.chdir(folder)
        command = case(count)

        def measure() -> float:
            os.chdir(folder)
            done, page = command(), Path("report.html")
            latest[count] = done.megabytes, page.stat().st_size if page.exists() else 0
            return done.seconds
        return measure

    home = os.getcwd()
    run("cc", str(HERE / "peak_memory.c"), "-o", "peak_memory")
    small, large = medians(rounds, {f"{title}, {count:,}": prepare(count) for count in (size, 10 * size)})
    os.chdir(home)
    (small_memory, small_page), (large_memory, large_page) = latest[size], latest[10 * size]
    print(f"    at {10 * size:,}: {large_memory:.0f} MB of memory" + (f", a page of {large_page / 1e6:.1f} MB" if large_page else ""))
    rows = [Row(f"Ten times the {title}: time", large / small, must=most_time),
            Row(f"Ten times the {title}: memory", large_memory / small_memory, must=MOST)]
    return rows + ([Row(f"Ten times the {title}: HTML", large_page / small_page, must=MOST)] if small_page else [])


# Where ten times the mutants must each run ten times the steps or rows, the job is 100 times as large.
CASES: dict[str, tuple[str, Case, int, int]] = {
    "kills": ("rows whose kills print", kills_that_print, 100, MOST),
    "undefined": ("undefined steps", undefined_steps, 130, MOST),
    "similar": ("steps in the dry checker", similar_steps, 2400, MOST),
    "lint": ("rows and name in lint", long_column_name, 8000, MOST),
    "regex": ("regex handlers", regex_handlers, 100, MOST),
    "table": ("table rows", long_table, 800, 100),
    "table-unread": ("table rows, unread", long_table_unread, 800, MOST),
    "steps": ("steps under --probe", long_scenario, 100, 100),
}


def section(*names: str) -> Callable[[int], list[Row]]:
    return lambda rounds: [row for name in names for row in grow(*CASES[name], rounds)]


SECTIONS = {"growth": section(*CASES)}
SECTIONS_ON_REQUEST = {f"growth-{name}": section(name) for name in CASES}
