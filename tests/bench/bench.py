"""Times whole runs against references on the same machine, and prints each ratio beside its bounds.

It exits with 1 if a "must" is missed.
"""

import argparse
import importlib
import os
import sys
import tempfile
from typing import Optional

sys.dont_write_bytecode = True

from measure import HERE, PREFIX, Row, Unavailable

# A file of this folder offers its sections by name, each a function from a number of rounds to rows.
MODULES = [importlib.import_module(path.stem) for path in sorted(HERE.glob("*.py")) if path.stem != "bench"]
DEFAULT_SECTIONS = {name: run for module in MODULES for name, run in getattr(module, "SECTIONS", {}).items()}
ON_REQUEST = {name: run for module in MODULES for name, run in getattr(module, "SECTIONS_ON_REQUEST", {}).items()}
SECTIONS = {**DEFAULT_SECTIONS, **ON_REQUEST}


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Sections: {', '.join(DEFAULT_SECTIONS)}. "
                                     f"Only with --only: {', '.join(ON_REQUEST)}.")
    parser.add_argument("--rounds", type=int, default=3, help="how often to take each measurement (3)")
    parser.add_argument("--only", action="append", choices=SECTIONS, metavar="SECTION", help="run this section; repeatable")
    parser.add_argument("--without", action="append", default=[], metavar="TEXT",
                        help="leave out the sections whose name holds this; repeatable")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def use_default_flags() -> None:
    """The flags that built the tools, and the make that started this, must not reach the measured projects."""
    for name in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "BUILD", "CC", "CPPFLAGS", "CFLAGS", "LDFLAGS", "LDLIBS"):
        os.environ.pop(name, None)
    os.environ["PKG_CONFIG_PATH"] = f"{PREFIX}/lib/pkgconfig:{os.environ.get('PKG_CONFIG_PATH', '')}"


def run_section(name: str, rounds: int) -> list[Row]:
    print(name, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            return SECTIONS[name](rounds)
        except Unavailable as reason:
            print(f"  not measured: {reason}")
            return []
        finally:
            os.chdir("/")


def bound(row: Row, limit: Optional[float]) -> str:
    return "" if limit is None else f"{'>=' if row.higher_is_better else '<='} {limit:g}{row.unit}"


def verdict(row: Row) -> str:
    if row.must is None:
        return ""
    if not row.meets(row.must):
        return "MISSED"
    return "goal met" if row.goal is not None and row.meets(row.goal) else "met"


def main() -> int:
    options = read_options()
    use_default_flags()
    names = [name for name in options.only or DEFAULT_SECTIONS if not any(text in name for text in options.without)]
    print("Each time is the median of its rounds, with their range.")
    rows = [row for name in names for row in run_section(name, options.rounds)]

    print(f"\n{'':54} {'Measured':>9}  {'Must':9} Goal")
    for row in rows:
        value = f"{row.value:.2f}" if isinstance(row.value, float) else str(row.value)
        print(f"{row.name:54} {value + row.unit:>9}  {bound(row, row.must):9} {bound(row, row.goal):9} {verdict(row)}".rstrip())
    return 0 if all(row.meets(row.must) for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
