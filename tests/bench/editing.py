"""How soon gherkin-lsp answers, in a large suite."""

import sys
import time
from pathlib import Path
from typing import Any, Callable

from measure import HERE, PREFIX, Row, make, medians, project

sys.path.append(str(HERE.parent))
from editor import Editor

FEATURES, HANDLERS, SCENARIOS = 2000, 500, 5


def feature(number: int) -> str:
    lines = [f"Feature: Shop {number}"]
    for scenario in range(SCENARIOS):
        first, second, third = ((number * 15 + scenario * 3 + step) % HANDLERS for step in range(3))
        lines += [f"  Scenario Outline: Sale {scenario}", f"    Given shelf {first} holds <a> apples",
                  f"    When shelf {second} holds 2 apples", f"    Then shelf {third} holds <b> apples",
                  "    Examples:", "      | a | b |", "      | 1 | 2 |", "      | 3 | 4 |", "      | 50 | 60 |"]
    return "\n".join(lines) + "\n"


def build_suite() -> Path:
    root = project("editing", features=0, rows=0, settings="CFLAGS = -O0").resolve()
    for number in range(FEATURES):
        (root / f"features/{number}.feature").write_text(feature(number))
    (root / "step_handlers/steps.c").write_text("#include <acceptance.h>\n" + "".join(
        f'APS_STEP_EXPR("shelf {number} holds {{int}} apples") {{}}\n' for number in range(HANDLERS)))
    make(root, "acceptance-check")
    return root


def timed(question: Callable[[], list[Any]], count: int) -> float:
    start = time.perf_counter()
    answer = question()
    seconds = time.perf_counter() - start
    if len(answer) != count:
        raise SystemExit(f"expected {count} items, and not {len(answer)}: {answer[:3]}")
    return seconds


def answers(rounds: int) -> list[Row]:
    root, name = build_suite(), "features/0.feature"
    editors: list[Editor] = []

    def start() -> list[Any]:
        editors.append(Editor([str(PREFIX / "bin/gherkin-lsp")], root))
        editors[-1].initialize()
        editors[-1].open(name)
        return editors[-1].ask("definition", name, 3)

    def mistype() -> list[Any]:
        editors[-1].change(name, feature(0).replace("holds 2", "hlds 2"))
        return editors[-1].problems(name)

    def ask(method: str, file: str, line: int, count: int) -> Callable[[], float]:
        return lambda: timed(lambda: editors[-1].ask(method, file, line), count)

    references = ask("references", "step_handlers/steps.c", 2, FEATURES * SCENARIOS * 3 // HANDLERS)
    started, indexed, *times = medians(rounds, {
        "starting, up to the first answer": lambda: timed(start, 1),
        "a handler's steps, asked before the features are read": references,
        "diagnostics after an edit": lambda: timed(mistype, SCENARIOS),
        "a step's handler": ask("definition", name, 3, 1),
        "a handler's steps": references,
        "completion": ask("completion", name, 3, HANDLERS),
        "writing a handler": ask("codeAction", name, 4, 1),
        "aligning tables": ask("formatting", name, 1, 3 * SCENARIOS),
    })
    for editor in editors:
        editor.close()
    return [Row("gherkin-lsp, 2,000 features: its slowest answer", max(times) * 1000, " ms", must=50),
            Row("gherkin-lsp: from its start to a first answer", started * 1000, " ms"),
            Row("gherkin-lsp: reading all features, in idle time", indexed * 1000, " ms")]


SECTIONS = {"editor": answers}
