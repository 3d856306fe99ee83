"""An execution on an emulated Cortex-M3, against starting the emulator on an image that just exits."""

import re
import shutil
import statistics
from pathlib import Path

from measure import ROOT, Row, Unavailable, make, medians, run

COMPILER = ("arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-Os", "--specs=picolibc.specs", "--oslib=semihost",
            "--crt0=semihost", "-Wl,--defsym=__flash=0,--defsym=__flash_size=4M,--defsym=__ram=0x20000000,--defsym=__ram_size=4M")
EMULATOR = ("qemu-system-arm", "-M", "mps2-an385", "-display", "none", "-monitor", "none", "-serial", "stdio", "-semihosting")

# A run also starts the device once to list its handlers. Copies of the feature spread that thin.
COPIES = 6


def execution(rounds: int) -> list[Row]:
    example = ROOT / "examples/firmware"
    for tool in (COMPILER[0], EMULATOR[0]):
        if not shutil.which(tool):
            raise Unavailable(f"{tool} is not on PATH")
    root = Path(shutil.copytree(example, "firmware", ignore=shutil.ignore_patterns("build")))
    for number in range(1, COPIES):
        shutil.copy(root / "features/frames.feature", root / f"features/frames{number}.feature")
    if EMULATOR[0] not in make(root, "-n", "acceptance").output:
        raise SystemExit(f"'make acceptance' in {example} does not start {EMULATOR[0]}")
    executions = int(re.search(r"^(\d+) passed, 0 failed", make(root, "acceptance").output, re.M)[1])
    Path("empty.c").write_text("int main(void) { return 0; }\n")
    run(*COMPILER, "empty.c", "-o", "empty.elf")

    ours, bare = medians(rounds, {
        f"make acceptance on the board, each of {executions} executions": lambda: make(root, "acceptance").seconds / executions,
        "the emulator, on an empty main": lambda: statistics.mean(run(*EMULATOR, "-kernel", "empty.elf").seconds for _ in range(10)),
    })
    return [Row("Execution on a device / the emulator's bare start", ours / bare, must=1.3)]


SECTIONS = {"device": execution}
