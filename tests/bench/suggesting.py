"""How many of the bugs that a suite misses its suggested rows catch, on two real libraries.

The bugs are planted by editing one token of the text and recompiling, so none of our instrumentation has a say in the result.
"""

import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from measure import HERE, PREFIX, Row, Unavailable, make, run

LIBRARIES = {
    "json": ("jsmn", Path("/usr/include/jsmn.h"), ""),
    "lexer": ("stb_c_lexer", Path("/usr/include/stb/stb_c_lexer.h"), "#define STB_C_LEXER_IMPLEMENTATION\n"),
}
PLANTED = 200

SWAPS = {"<": ("<=", ">="), "<=": ("<", ">"), ">": (">=", "<="), ">=": (">", "<"), "==": ("!=",), "!=": ("==",), "&&": ("||",),
         "||": ("&&",), "+": ("-",), "-": ("+",), "++": ("--",), "--": ("++",), "+=": ("-=",), "-=": ("+=",), "!": ("",)}
TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|^[ \t]*\#(?:\\\n|[^\n])*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w.]+|->|<<|>>|&&|\|\||\+\+|--|[-+<>=!]=?""",
                   re.S | re.M)


def edits(text: str) -> list[tuple[int, int, str]]:
    found = []
    for match in TOKEN.finditer(text):
        token = match[0]
        others = SWAPS.get(token, ())
        if re.fullmatch(r"0|[1-9]\d*|'.*'", token):
            others = (f"({token}+1)", f"({token}-1)")
        found += [(match.start(), match.end(), other) for other in others]
    return found


def compiled(text: str) -> bytes:
    """Empty if it does not compile."""
    Path("library.c").write_text(text)
    done = subprocess.run(["cc", "-w", "-O1", "-c", "library.c"], capture_output=True, check=False)
    return Path("library.o").read_bytes() if done.returncode == 0 else b""


def passes(suite: str, libraries: list[str]) -> bool:
    """With the library that was compiled last."""
    run("cc", "library.o", "steps.o", f"{suite}.o", *libraries, "-o", "suite")
    return subprocess.run(["./suite", "--fail-fast", "--timeout=500ms"], capture_output=True, check=False).returncode == 0


def compile_suite(root: Path, name: str) -> None:
    run(str(PREFIX / "bin/gherkin-parser"), "--dialect=full", str(root / "features/suite.feature"), "ir.json")
    run(str(PREFIX / "bin/acceptance-generator"), "ir.json", f"{name}.c")
    run("cc", *shlex.split(run("pkg-config", "--cflags", "acceptance").output), "-c", f"{name}.c", str(root / "step_handlers/steps.c"))


def project(name: str, text: str) -> Path:
    root = Path(name)
    for folder in ("features", "src", "step_handlers"):
        (root / folder).mkdir(parents=True)
    shutil.copy(HERE / "suggesting" / name / "suite.feature", root / "features")
    shutil.copy(HERE / "suggesting" / name / "steps.c", root / "step_handlers")
    (root / "src/library.c").write_text(text)
    (root / "Makefile").write_text(f"ACCEPTANCE_SOURCES = src/library.c\ninclude {PREFIX}/share/acceptance/acceptance.mk\n")
    return root


def compile_suggested(root: Path, name: str, flags: str) -> None:
    print(f"  {name}: {make(root, 'suggest', f'MUTATE_FLAGS=--rows 50 {flags}').output.split('.')[0]}", flush=True)
    run("patch", "-d", str(root), "-p1", "-i", "build/suggested.patch")
    compile_suite(root, name)
    run("patch", "-d", str(root), "-p1", "-R", "-i", "build/suggested.patch")


def measure(name: str) -> list[Row]:
    title, header, prelude = LIBRARIES[name]
    if not header.exists():
        raise Unavailable("install libjsmn-dev and libstb-dev")
    text = prelude + header.read_text()
    root = project(name, text)
    compile_suite(root, "written")
    compile_suggested(root, "guided", "")
    compile_suggested(root, "blind", "--blind")

    libraries = shlex.split(run("pkg-config", "--libs", "acceptance").output)
    original = compiled(text)
    if not all(passes(suite, libraries) for suite in ("written", "guided", "blind")):
        raise SystemExit(f"a suite of {title} fails with no bug planted")
    planted, missed, guided, blind = 0, 0, 0, 0
    candidates = edits(text)
    for start, end, other in random.Random(1).sample(candidates, len(candidates)):
        if planted == PLANTED:
            break
        if compiled(f"{text[:start]} {other} {text[end:]}") in (b"", original):  # as in code that #if leaves out
            continue
        planted += 1
        if passes("written", libraries):
            missed += 1
            guided += not passes("guided", libraries)
            blind += not passes("blind", libraries)
    print(f"  {title}: of {planted} planted bugs the suite misses {missed}; guided rows catch {guided}, and blind ones {blind}", flush=True)
    return [Row(f"Missed bugs that suggested rows catch, {title}", 100 * guided / missed, "%", must=40, goal=70, higher_is_better=True),
            Row(f"The same by blind variation, {title}", 100 * blind / missed, "%")]


def suggestions(_rounds: int) -> list[Row]:
    """A round takes minutes, so there is one."""
    return [row for name in LIBRARIES for row in measure(name)]


SECTIONS = {"suggest": suggestions}
