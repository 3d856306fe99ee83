"""What probing costs, what it exposes, and what reuse saves."""

import json
import re
from pathlib import Path

from measure import COLUMNS, HERE, MUTATOR, ROOT, ROWS, Row, expect, feature, make, medians, project, run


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


def flagged_share(name: str, *options: str) -> float:
    """The percentage of the scenarios in tests/planted/features/NAME.feature that have a survivor."""
    planted = ROOT / "tests/planted"
    source = planted / f"features/{name}.feature"
    done = run(MUTATOR, f"--feature={source}", f"--handlers={planted}/step_handlers", "--json", *options, statuses=(0, 1))
    report = json.loads(done.output)
    if report["summary"]["Errors"] or report["summary"].get("BaselineFailed"):
        raise SystemExit(f"the planted checks did not run cleanly: {report['summary']}")
    flagged = {re.search(r"\d+", result["Mutation"]["Path"])[0] for result in report["results"] if result["Status"] == "survived"}
    kinds = len(re.findall(r"^ *Scenario", source.read_text(), flags=re.M))
    print(f"  {name + ' checks flagged with ' + ' '.join(options):68} {len(flagged):3} of {kinds}", flush=True)
    return 100 * len(flagged) / kinds


def exposure(_rounds: int) -> list[Row]:
    """Counts do not vary, so one round will do."""
    mutate = ("--dialect=full", "--scope=all", "--engine=fork")
    return [Row("Planted weak checks that probing exposes", flagged_share("weak", "--probe"), "%", must=95, higher_is_better=True),
            Row("Their strict twins that probing flags", flagged_share("strict", "--probe"), "%", must=0),
            Row("The weak checks that one mutant each exposes", flagged_share("weak", *mutate), "%")]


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


SECTIONS = {"probe": cost, "planted": exposure, "reuse": reuse}
