"""Source mutation of a real library: its cost against recompiling, the truth of its verdicts, and its memory."""

import json
import random
import shlex
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from measure import HERE, PREFIX, Row, Unavailable, make, medians, run

LIBRARY = Path("/usr/include/stb/stb_sprintf.h")
SAMPLE = 150
ENDLESS = 2.0  # seconds; the suite takes a few hundredths

FORMATS = {
    "integer": (("%d", "%5d", "%-5d.", "%05d", "%+d", "%.3d", "%x", "%#X", "%o"), (7, 42, 1234567)),
    "real": (("%f", "%.2f", "%9.3f", "%e", "%.1E", "%g", "%+.4g"), (1.0, -273.16, 0.000123, 6.02e9)),
    "text": (("%s", "%8s", "%-8s.", "%.3s", "100%% %s"), ("a", "hello world")),
}


def formatting_project() -> Path:
    """stb_sprintf, with rows whose expected values come from Python."""
    if not LIBRARY.exists():
        raise Unavailable("install libstb-dev")
    root = Path("formatting")
    for folder in ("features", "src", "step_handlers"):
        (root / folder).mkdir(parents=True)
    (root / "src/stb_sprintf.c").write_text("#define STB_SPRINTF_IMPLEMENTATION\n" + LIBRARY.read_text())
    (root / "step_handlers/steps.c").write_text((HERE / "formatting_steps.c").read_text())
    lines = ["Feature: Formatting"]
    for kind, (formats, values) in FORMATS.items():
        lines += [f"  Scenario Outline: Format the {kind}", f"    When I format the {kind} <value> with <format>",
                  "    Then I get <result>", "    Examples:", "      | format | value | result |"]
        lines += [f"      | {form} | {value} | [{form % value}] |" for form in formats for value in values]
    (root / "features/formatting.feature").write_text("\n".join(lines) + "\n")
    (root / "Makefile").write_text(f"ACCEPTANCE_SOURCES = src/stb_sprintf.c\ninclude {PREFIX}/share/acceptance/acceptance.mk\n")
    return root


def with_mutant(text: str, mutation: dict[str, Any]) -> str:
    start = sum(len(line) + 1 for line in text.split("\n")[:mutation["Line"] - 1]) + mutation["Column"] - 1
    return text[:start] + mutation["Mutated"] + text[start + len(mutation["Original"]):]


class Recompiler:
    """Tests a mutant the slow way: compiles that one file at -O0, links, and runs to the first failure."""

    def __init__(self, root: Path) -> None:
        self.text = (root / "src/stb_sprintf.c").read_text()
        self.libraries = shlex.split(run("pkg-config", "--libs", "acceptance").output)
        run(str(PREFIX / "bin/gherkin-parser"), "--dialect=full", str(root / "features/formatting.feature"), "ir.json")
        run(str(PREFIX / "bin/acceptance-generator"), "ir.json", "suite.c")
        run("cc", *shlex.split(run("pkg-config", "--cflags", "acceptance").output), "-c", "suite.c", str(root / "step_handlers/steps.c"))

    def build(self, mutation: dict[str, Any], *command: str) -> None:
        Path("mutant.c").write_text(with_mutant(self.text, mutation))
        run(*command, "-w", "-O0", "mutant.c", "suite.o", "steps.o", *self.libraries, "-o", "mutant")

    def test(self, *wrapper: str, limit: float = ENDLESS) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([*wrapper, "./mutant", "--fail-fast", f"--timeout={int(limit * 1000)}ms"], capture_output=True, check=False)

    def is_undefined(self, mutation: dict[str, Any]) -> bool:
        """Whether a sanitizer objects, or the verdict depends on what uninitialised variables hold."""
        self.build(mutation, "cc", "-fsanitize=address,bounds,shift,signed-integer-overflow,integer-divide-by-zero", "-fno-sanitize-recover")
        checked = self.test()
        if b"Sanitizer" in checked.stdout + checked.stderr or b"runtime error" in checked.stdout + checked.stderr:
            return True
        self.build(mutation, "cc")
        return b"uninitialised" in self.test("valgrind", "-q", limit=60).stderr


def real_library(rounds: int) -> list[Row]:
    root = formatting_project()
    results: list[dict[str, Any]] = []

    def whole_command() -> float:
        run("rm", "-rf", str(root / "build"))
        done = run("make", "-s", "-C", str(root), "mutate-source", "MUTATE_FLAGS=--json", statuses=(2,))
        results[:] = json.loads(done.output)["results"]
        return done.seconds / len(results)
    switched, = medians(rounds, {"make mutate-source from nothing, each mutant": whole_command})

    recompiler, times, wrong, undefined = Recompiler(root), [], 0, 0
    for result in random.Random(1).sample(results, SAMPLE):
        start = time.perf_counter()
        recompiler.build(result["Mutation"], "cc")
        status = "killed" if recompiler.test().returncode else "survived"
        times.append(time.perf_counter() - start)
        if status != result["Status"] and recompiler.is_undefined(result["Mutation"]):
            undefined += 1
        elif status != result["Status"]:
            wrong += 1
            print(f"  {result['Mutation']['ID']} is {status} when it is recompiled, and was reported as {result['Status']}")
    recompiled = statistics.median(times)
    print(f"  {'recompiling, each of ' + str(SAMPLE) + ' mutants':58} {recompiled * 1000:10.3f} ms")
    print(f"  {len(results)} mutants, {sum(result['Status'] == 'killed' for result in results)} killed; "
          f"{undefined} of the sample differ by undefined behaviour", flush=True)
    return [Row("Recompiling a source mutant / switching it on", recompiled / switched, must=20, goal=100, higher_is_better=True),
            Row("Source verdicts that recompiling contradicts", wrong, "", must=0)]


def many_mutants(_rounds: int) -> list[Row]:
    """100 files of 250 functions with 4 mutants each. Every one is reached, differs, and is killed."""
    files, functions = 100, 250
    root = Path("many")
    for folder in ("features", "src", "step_handlers"):
        (root / folder).mkdir(parents=True)
    for number in range(files):
        lines = [f"static int f{i}(int n) {{ return -n + 7; }}" for i in range(functions)]
        lines.append(f"int (*const file{number}[])(int) = {{{', '.join(f'f{i}' for i in range(functions))}}};")
        (root / f"src/file{number:03}.c").write_text("\n".join(lines) + "\n")
    names = [f"file{number}" for number in range(files)]
    (root / "step_handlers/steps.c").write_text(
        f"#include <acceptance.h>\ntypedef int (*const function)(int);\nextern function {', '.join(name + '[]' for name in names)};\n"
        f"static function *const FILES[] = {{{', '.join(names)}}};\n"
        f'APS_STEP("file <n> works") {{ function *all = FILES[aps_int(step, "n")];\n'
        f"for (int i = 0; i < {functions}; i++) ck_assert_int_eq(all[i](2), 5); }}\n")
    (root / "features/many.feature").write_text("Feature: Many\nScenario Outline: File\nThen file <n> works\nExamples:\n| n |\n"
                                                + "".join(f"| {number} |\n" for number in range(files)))
    (root / "Makefile").write_text(f"ACCEPTANCE_SOURCES = $(wildcard src/*.c)\ninclude {PREFIX}/share/acceptance/acceptance.mk\n")
    make(root, "mutate-source", "MUTATE_FLAGS=--only s1")  # so that the peak is not a compiler's
    done = make(root, "mutate-source")
    if "total=100000 killed=100000 " not in done.output:
        raise SystemExit(f"expected 100,000 kills in:\n{done.output[:1000]}")
    print(f"  {'each of 100,000 source mutants':58} {done.seconds / 100:10.3f} ms", flush=True)
    return [Row("Peak memory at 100,000 source mutants", round(done.megabytes), " MB", must=200)]


SECTIONS = {"source": real_library, "source-large": many_mutants}
