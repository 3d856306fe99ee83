"""Handlers in C++."""

import re

from harness import Project

HANDLERS = r"""
    #include <acceptance.h>
    #include <cstdio>
    #include <cstdlib>
    #include <stdexcept>
    #include <string>

    struct Loud {
        const char *name;
        ~Loud() { std::printf("=%s\n", name); }
    };
    static Loud global{"global"};
    struct World {
        std::string text = std::string(40, 'w');
        Loud loud{"world"};
    };
    struct Checking {
        ~Checking() { ck_abort_msg("in a destructor"); }
    };
    static std::string repeated(char letter) { return std::string(40, letter); }

    APS_BEFORE("") {
        APS_WORLD(step, World)->text += "!";
        aps_defer(step, [](void *) { std::puts("=cleanup"); }, nullptr);
    }
    APS_AFTER("") { std::puts("=hook"); }
    APS_STEP("pass") { ck_assert_int_eq(APS_WORLD(step, World)->text.size(), 41); }
    APS_STEP("world") { ck_assert_int_eq(APS_WORLD(step, World)->text.size(), 0); }
    APS_STEP("throw") { Loud local{"local"}; throw std::runtime_error("out of stock"); }
    APS_STEP("throw a number") { throw 1; }
    APS_STEP("assert") { Loud local{"local"}; ck_abort_msg("asserted"); }
    APS_STEP("swallow") { try { ck_abort_msg("swallowed"); } catch (...) {} }
    APS_STEP("destructor") { Checking checking; }
    APS_STEP("temporaries") { ck_assert_str_eq(repeated('a').c_str(), repeated('b').c_str()); }
    APS_STEP("memory") { ck_assert_mem_eq(repeated('a').data(), repeated('b').data(), 40); }
    APS_STEP("equal temporaries") { ck_assert_pstr_eq(repeated('a').c_str(), repeated('a').c_str()); }
    APS_STEP("crash") { std::printf("last words"); std::abort(); }
"""

TIDY = ["hook", "cleanup", "world"]

# For each step: the message of its failure, and what runs after it.
CASES = {
    "pass": (None, TIDY),
    "world": ("failed: APS_WORLD(step, World)->text.size() == 41", TIDY),
    "throw": ("uncaught exception: out of stock", ["local", *TIDY]),
    "throw a number": ("uncaught exception", TIDY),
    "assert": ("asserted", ["local", *TIDY]),
    "swallow": ("swallowed", TIDY),
    "destructor": ("in a destructor", TIDY),
    "temporaries": ('== "' + "b" * 40, TIDY),
    "memory": ("6262", TIDY),
    "equal temporaries": (None, TIDY),
    "crash": ("last words", []),
}


class Cxx(Project):
    def test_failures_unwind_and_globals_are_destroyed_once(self):
        flags = self.call("pkg-config", "--cflags", "acceptance").out.split()
        self.call("c++", "-std=c++17", "-Wall", "-Wextra", "-pedantic", "-Werror", *flags, "-c", self.write("steps.cpp", HANDLERS))
        feature = "Feature: F\n" + "".join(f"Scenario: {step}\nGiven {step}\n" for step in CASES)
        program = self.compile(self.generate(feature), "steps.o", "-lstdc++")
        for step, (message, afterwards) in CASES.items():
            with self.subTest(step):
                out = self.call(program, "--only", step, status=1 if message else 0).out
                self.assertIn(message or "PASS", out)
                self.assertEqual(re.findall(r"^=(.*)$", out, flags=re.M), [*afterwards, "global"])
