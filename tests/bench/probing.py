"""What probing costs, what it exposes, and what reuse saves."""

import json
from pathlib import Path

from measure import COLUMNS, HERE, MUTATOR, ROWS, Row, expect, feature, make, medians, project, run


def cost(rounds: int) -> list[Row]:
    """The handlers are compiled beforehand, since a cost that both runs share would flatter the ratio."""
    cells = 2000
    results = cells + cells // (ROWS * COLUMNS)  # each scenario has one of its own
    Path("sums.feature").write_text(feature(cells // COLUMNS))
    command = (MUTATOR, "--feature=sums.feature", f"--handlers={HERE}/steps.c", "--dialect=full", "--engine=fork", "--workers=1")
    run(*command, "--only=m1")
    value, mutation = medians(rounds, {
        "--probe, each of 2,000 values": lambda: expect(f"total={results} killed={results} ", run(*command, "--probe")).seconds / cells,
        "fork engine, each of 2,000 mutations": lambda: expect(f"total={cells} killed={cells} ", run(*command)).seconds / cells,
    })
    return [Row("Probing, each value / a fork mutation", value / mutation, must=6)]


def reuse(rounds: int) -> list[Row]:
    root = project("reuse", features=1, rows=10, settings="ACCEPTANCE_CPPFLAGS = -DSTEP_MILLISECONDS=20")
    make(root, "acceptance", "probe")

    def probe_again() -> float:
        done = make(root, "probe", "MUTATE_FLAGS=--level hard --json")
        summary = json.loads(done.output)["summary"]
        if summary["Reused"] != summary["Total"]:
            raise SystemExit(f"an unchanged run did not reuse every verdict: {summary}")
        return done.seconds
    reused, plain = medians(rounds, {
        "make probe at --level hard, unchanged, steps of 20 ms": probe_again,
        "make acceptance, the same 10 rows": lambda: expect("10 passed, 0 failed", make(root, "acceptance")).seconds,
    })
    return [Row("Unchanged make probe at hard / make acceptance", reused / plain, must=1.3)]
