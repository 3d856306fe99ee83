"""Usage: run.py FOLDER [WORD...]

Runs the tests in tests/FOLDER, a class to a process. With words, only those whose names hold one.
"""

import io
import os
import sys
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE))


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def find_classes():
    classes = {}
    for test in flatten(unittest.defaultTestLoader.discover(str(HERE / sys.argv[1]))):
        if not sys.argv[2:] or any(word in test.id() for word in sys.argv[2:]):
            classes.setdefault(type(test), []).append(test)
    return list(classes.values())


def run_class(index):
    tests = find_classes()[index]
    log = io.StringIO()
    result = unittest.TextTestRunner(stream=log).run(unittest.TestSuite(tests))
    failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    passed = max(result.testsRun - len(failed) - len(result.skipped), 0)
    return passed, len(failed), len(result.skipped), log.getvalue() if failed else ""


def main():
    totals = [0, 0, 0]
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)) + 2) as pool:
        for *counts, log in pool.map(run_class, range(len(find_classes()))):
            totals = [total + count for total, count in zip(totals, counts)]
            print(log, end="", flush=True)
    print("%d passed, %d failed, %d skipped" % tuple(totals))
    return 0 if totals[0] and not totals[1] else 1


if __name__ == "__main__":
    sys.exit(main())
