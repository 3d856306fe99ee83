"""Finding steps that resemble one another, among many."""

import json
import random
from pathlib import Path

from measure import PREFIX, Row, medians, run

STEPS = 5000


def distinct_steps(vocabulary: int) -> str:
    """Steps of eight words. The fewer words there are to choose from, the more pairs are alike."""
    generator = random.Random(1)
    words = [f"word{number}" for number in range(vocabulary)]
    lines = ["Feature: Many steps"]
    for number in range(STEPS):
        lines += [f"Scenario: S{number}", f"Then {' '.join(generator.sample(words, 7))} n{number}"]
    return "\n".join(lines) + "\n"


def similar_steps(rounds: int) -> list[Row]:
    def check(vocabulary: int) -> float:
        Path("many.feature").write_text(distinct_steps(vocabulary))
        run(str(PREFIX / "bin/gherkin-parser"), "many.feature", "many.json")
        seconds = run(str(PREFIX / "bin/gherkin-ir-dry-checker"), "many.json", "report.json").seconds
        summary = json.loads(Path("report.json").read_text())["summary"]
        if summary["unique_steps"] != STEPS:
            raise SystemExit(f"the steps were not all compared: {summary}")
        return seconds
    times = medians(rounds, {
        "5,000 distinct steps, from 300 words": lambda: check(300),
        "5,000 distinct steps, from 10 words": lambda: check(10),
    })
    return [Row("gherkin-ir-dry-checker, 5,000 distinct steps", max(times), unit=" s", must=1)]


SECTIONS = {"similar": similar_steps}
