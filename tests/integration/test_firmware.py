"""examples/firmware, on this machine and on two emulated ones."""

import json
import re

from harness import BUILD
from test_examples import Example

CORTEX_M3 = ("arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", "-Os")
DEVICE_FILE = BUILD / "share/acceptance/acceptance_device.c"


class Firmware(Example):
    def setUp(self):
        super().setUp()
        self.copy("firmware")

    def probe(self, board):
        self.assertIn("9 passed, 0 failed", self.make("acceptance", f"BOARD={board}").out)
        report = json.loads(self.make("-s", "probe", f"BOARD={board}", "MUTATE_FLAGS=--json").out)
        return [(result["Mutation"], result["Status"], result["Reason"], result["Probes"]) for result in report["results"]]


class OnTheBoard(Firmware):
    def test_it_is_probed_as_on_the_host(self):
        self.assertEqual(self.probe("mps2-an385"), self.probe("host"))


class OnAarch64(Firmware):
    def test_it_is_probed_as_on_the_host(self):
        self.assertEqual(self.probe("aarch64"), self.probe("host"))


class OnlyOnATarget(Firmware):
    def test_the_sign_of_char_is_a_bug_that_the_host_hides(self):
        self.edit("src/frame.c", "(int8_t)", "(char)")
        self.make("acceptance", "BOARD=host", "CFLAGS=-fsigned-char")
        for board in ("mps2-an385", "aarch64"):
            self.assertRegex(self.make("acceptance", f"BOARD={board}", status=2).out, "(?s)== 255.*7 passed, 2 failed")

    def test_a_hard_fault_and_a_reset_are_crashes(self):
        self.feature("Feature: F\nScenario: S\nGiven it faults unless 1\nAnd it resets unless 1", "features/frames.feature")
        self.write("step_handlers/frame_steps.c", """
            #include <acceptance.h>
            APS_STEP_EXPR("it faults unless {int}") { if (aps_int(step, "$1") != 1) __builtin_trap(); }
            APS_STEP_EXPR("it resets unless {int}") {
                while (aps_int(step, "$1") != 1)
                    for (*(volatile uint32_t *)0xE000ED0C = 0x05FA0004;;) {}
            }
        """)
        report = json.loads(self.make("-s", "mutate", "MUTATE_FLAGS=--json --scope all").out)
        self.assertEqual([result["Reason"] for result in report["results"]], ["crash", "crash"])


class Size(Example):
    def test_the_runtime_is_small_and_needs_next_to_no_c_library(self):
        self.call(*CORTEX_M3, "-ffreestanding", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                  f"-I{BUILD}/include", "-c", DEVICE_FILE, "-o", "device.o")
        code, data, zeroed = map(int, self.call("arm-none-eabi-size", "device.o").out.splitlines()[1].split()[:3])
        self.assertLessEqual(code, 8 * 1024)
        self.assertLessEqual(data + zeroed, 1024)
        needed = set(re.findall(r" U (\w+)", self.call("arm-none-eabi-nm", "device.o").out))
        self.assertLessEqual(needed, {"memcmp", "memcpy", "memset", "strcmp", "strlen"})
