"""Handlers behind the byte link. The device here is a program for this machine, so no cross compiler is needed."""

import re
import signal
import sys
import time

from harness import BUILD, ENGINES, SUM_STEPS, SUMS, Project, is_running, outline, verdicts, words

BOARD = r"""
    #include <acceptance.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/ioctl.h>
    #include <unistd.h>

    /* A UART that holds one byte. */
    static int get(void) {
        unsigned char byte;
        int waiting = 0;
        if (read(0, &byte, 1) != 1) return -1;
        ioctl(0, FIONREAD, &waiting);
        return waiting ? '?' : byte;
    }

    int boot(void) {
        static char memory[512];
        puts("booting");
        return aps_device_run(get, putchar, memory, sizeof memory);
    }

    int main(void) {
        setvbuf(stdout, NULL, _IONBF, 0);
        return boot();
    }
"""

# Usage: noise.py to|from PATTERN, to flip a bit of the byte that ends the first match in that direction.
NOISE = """
    import os, re, select, subprocess, sys
    device = subprocess.Popen("./device", stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    routes = {0: ("to", device.stdin.fileno()), device.stdout.fileno(): ("from", 1)}
    seen, is_flipped = b"", False
    while True:
        source = select.select(list(routes), [], [])[0][0]
        byte = os.read(source, 1) or sys.exit()
        if routes[source][0] == sys.argv[1] and not is_flipped:
            seen += byte
            is_flipped = re.search(sys.argv[2].encode() + b"$", seen, re.S)
            byte = bytes([byte[0] ^ bool(is_flipped)])
        os.write(routes[source][1], byte)
"""

DEVICE_FILE = BUILD / "share/acceptance/acceptance_device.c"


class OnDevice(Project):
    def flash(self, *sources, runtime=DEVICE_FILE, status=0):
        return self.call(*words("CC", "cc"), *words("CFLAGS"), "-O0", "-DAPS_DEVICE", f"-I{BUILD}/include",
                         self.write("board.c", BOARD), runtime, *sources, "-o", "device", status=status)

    def prepare(self, feature, steps):
        self.feature(feature)
        self.flash(self.handlers(steps))

    def accept(self, *arguments, command="./device", status=0):
        return self.make("acceptance", f"ACCEPTANCE_DEVICE={command}", *arguments, status=status)

    def mutate_on_device(self, *options, command="./device"):
        return self.mutate("--dialect=full", "--device", command, *options)


class SameAsOnTheHost(OnDevice):
    def test_a_suite_that_uses_everything_has_the_same_output_and_verdicts(self):
        self.prepare('''
            Feature: All
              Scenario Outline: Values
                Given a world
                And <n>, <x>, <on> and <items>
                Then "café ~ ok" is red 7
                And these rows:
                  | name | age |
                  | Ada  | 36  |
                And this text:
                  """
                  one
                  \ttwo
                  """
                Examples:
                  | n                    | x    | on   | items |
                  | -9223372036854775808 | 0.25 | true | a, b  |
              @slow
              Scenario: Skipped
                Given no sensor 3
        ''', r'''
            struct world { _Alignas(32) int order[3]; int count; };
            static void note(void *world) { ck_assert_int_eq(((struct world *)world)->count, 1); puts("cleanup"); }
            APS_PARAMETER_TYPE("colour", "red|green");
            APS_BEFORE("not @slow") { puts("before"); }
            APS_AFTER("") { printf("after %d %d\n", aps_failed(step), aps_worker(step)); }
            APS_AFTER_STEP("@slow") { puts("after step"); }
            APS_STEP("a world") {
                struct world *world = APS_WORLD(step, struct world);
                ck_assert_uint_eq((uintptr_t)world % 32, 0);
                world->count++;
                aps_defer(step, note, world);
                aps_attach(step, "dump", "application/octet-stream", "\0\020aps[\377", 7);
            }
            APS_STEP("<n>, <x>, <on> and <items>") {
                const char *const *items;
                ck_assert_int_eq(aps_i64(step, "n"), INT64_MIN);
                ck_assert_double_eq(aps_double(step, "x"), 0.25);
                ck_assert(aps_bool(step, "on") && !aps_has(step, "other"));
                ck_assert_uint_eq(aps_list(step, "items", &items), 2);
                ck_assert_str_eq(items[1], "b");
            }
            APS_STEP_EXPR("{string} is {colour} {int}") {
                aps_exempt(step, "$2", "all");
                ck_assert_str_eq(aps_str(step, "$1"), "café ~ ok");
                ck_assert_int_le(aps_int(step, "$3"), 7);
            }
            APS_STEP("these rows:") {
                ck_assert_uint_eq(aps_table_rows(step) * aps_table_columns(step), 4);
                while (aps_next_row(step)) ck_assert_uint_eq(aps_u64(step, "age"), 36);
                ck_assert_str_eq(aps_table_cell(step, 1, 0), "Ada");
            }
            APS_STEP("this text:") { aps_assert_text(step, "one\n\ttwo", aps_doc_string(step)); }
            APS_STEP_REGEX("no sensor (\\d)") { aps_skip(step, "sensor %s is absent", aps_str(step, "$1")); }
        ''')
        on_host = self.make("acceptance").out
        self.assertIn("1 passed, 0 failed, 1 skipped", on_host)
        self.assertEqual(self.accept().out.replace("booting\n", ""), on_host)

        def decisions(report):
            return [(result["Mutation"], result["Status"], result["Reason"], result["Probes"]) for result in report["results"]]

        expected = decisions(self.mutate("--probe"))
        findings = re.findall(r".*warning:.*", self.diagnostics)
        self.assertIn("is the comparison one-sided", "".join(findings))
        self.assertEqual(decisions(self.mutate_on_device("--probe")), expected)
        self.assertEqual(re.findall(r".*warning:.*", self.diagnostics), findings)

    def test_each_assertion_passes_and_fails_as_checks_does(self):
        operands = {"int": ("-1", "2"), "uint": ("1", "UINT64_MAX"), "float": ("0.5F", "1.5F"), "double": ("-0.5", "1e9"),
                    "ldouble": ("0.5L", "2.5L"), "str": ('"a%s"', '"b"'), "mem": (r'"\1\377"', r'"\2\0"')}
        calls = ["ck_assert(1 > 2)", "ck_abort()", 'ck_abort_msg("%-4s|%05.1f|%hhx|%lld|%c|%.*s|%%", "a", 2.5, 511, -1LL, 65, 1, "xy")',
                 'ck_assert_msg(0, "%zu", sizeof(char))', "ck_assert_pstr_eq(none, none)", 'ck_assert_pstr_ne(none, none)',
                 "ck_assert_str_eq(none, none)", "ck_assert_ptr_null(none)", "ck_assert_ptr_eq(none, none)",
                 "ck_assert_ptr_ne(none, (char *)16)", "ck_assert_ptr_null((char *)16)", "ck_assert_ptr_nonnull((char *)16)"]
        for kind, (low, high) in operands.items():
            for relation in ("eq", "ne", "lt", "le", "gt", "ge"):
                calls += [f"ck_assert_{kind}_{relation}({x}, {y}{', 2' * (kind == 'mem')})" for x, y in ((low, high), (low, low), (high, low))]
        for relation in ("eq", "ne", "le", "ge"):
            calls += [f"ck_assert_double_{relation}_tol({x}, 1, 0.5)" for x in ("0.25", "0.5", "1.25", "1.5", "NAN")]
        for test in ("finite", "infinite", "nan", "nonnan"):
            calls += [f"ck_assert_double_{test}({x})" for x in ("1.5", "INFINITY", "NAN")]
        cases = "\n".join(f"case {number}: {call}; break;" for number, call in enumerate(calls))
        self.prepare("Feature: F" + outline(["case <n>"], "n", *range(len(calls))),
                     f'char *none;\nAPS_STEP("case <n>") {{ switch (aps_int(step, "n")) {{\n{cases}\n}} }}')

        def lines(run):
            return [line for line in run.out.splitlines() if re.match(r"PASS|FAIL|ok|.*steps\.c:", line)]

        expected = lines(self.make("acceptance", status=2))
        self.assertGreater(len(expected), len(calls))
        self.assertEqual(lines(self.accept(status=2)), expected)

    def test_both_engines_mutate_with_one_image(self):
        self.prepare(SUMS, SUM_STEPS)
        self.write("step_handlers/steps.c", "#error the host must not compile this")
        for engine in ENGINES:
            self.assertEqual(verdicts(self.mutate_on_device("--engine", engine, "--workers=2")), [("killed", "assertion")] * 6)

    def test_a_cxx_world_is_constructed_and_destroyed(self):
        self.feature("Feature: F\nScenario: S\nGiven a counter")
        self.write("steps.cpp", """
            #include <acceptance.h>
            #include <stdio.h>
            struct Counter { int value = 7; ~Counter() { puts("destroyed"); } };
            APS_STEP("a counter") { ck_assert_int_eq(APS_WORLD(step, Counter)->value, 7); }
        """)
        self.call("c++", "-DAPS_DEVICE", "-fno-exceptions", "-fno-rtti", f"-I{BUILD}/include", "-c", "steps.cpp")
        self.flash("steps.o")
        self.assertRegex(self.accept().out, "(?s)destroyed.*1 passed")

    def test_what_cannot_work_there_does_not_compile(self):
        for name, code in {"APS_BEFORE_ALL": "APS_BEFORE_ALL() {}", "APS_AFTER_ALL": "APS_AFTER_ALL() {}",
                           "APS_SCENARIO": 'APS_SCENARIO("a", "b", "") {}',
                           "aps_scratch_dir": 'APS_STEP("a") { aps_scratch_dir(step); }',
                           "aps_attach_on_failure": 'APS_STEP("a") { aps_attach_on_failure(step, "log"); }'}.items():
            self.assertIn(f"a device has no {name}", self.flash(self.handlers(code), "-fsyntax-only", status=1).err)


class Faults(OnDevice):
    def test_a_fault_or_a_reset_is_a_crash_and_lack_of_room_is_never_a_kill(self):
        steps = ["it traps unless <a>", "it resets unless <b>", "it needs room unless <c>", "it hangs unless <d>"]
        self.prepare("Feature: F" + outline(steps, "a | b | c | d", "1 | 1 | 1 | 1"), """
            int boot(void);
            struct large { char bytes[513]; };
            APS_STEP("it traps unless <a>") { if (aps_int(step, "a") != 1) __builtin_trap(); }
            APS_STEP("it resets unless <b>") { if (aps_int(step, "b") != 1) boot(); }
            APS_STEP("it needs room unless <c>") { if (aps_int(step, "c") != 1) APS_WORLD(step, struct large); }
            APS_STEP("it hangs unless <d>") { if (aps_int(step, "d") != 1) pause(); }
        """)
        report = self.mutate_on_device("--mutation-timeout=2s")
        self.assertEqual(verdicts(report), [("killed", "crash"), ("killed", "crash"), ("error", "io"), ("error", "timeout")])
        self.assertIn("give aps_device_run() more memory", report["results"][2]["Output"] + report["results"][2]["Error"])

    def test_a_value_that_does_not_fit_says_so(self):
        self.prepare(f'Feature: F\nScenario: S\nGiven "{"x" * 512}"', 'APS_STEP_EXPR("{string}") { aps_str(step, "$1"); }')
        self.assertIn("513 bytes does not fit on the device", self.accept(status=2).out)

    def test_a_value_that_is_read_again_takes_no_more_room(self):
        self.prepare(f'Feature: F\nScenario: S\nGiven "{"x" * 300}"',
                     'APS_STEP_EXPR("{string}") { ck_assert_str_eq(aps_str(step, "$1"), aps_str(step, "$1")); }')
        self.assertIn("1 passed", self.accept().out)

    def test_what_the_device_prints_is_output_even_if_it_looks_like_a_message(self):
        self.prepare("Feature: F\nScenario: S\nGiven noise", r'APS_STEP("noise") { printf("\020ap\005\006 \020aps! log\n"); ck_abort(); }')
        self.assertRegex(self.accept("ACCEPTANCE_FLAGS=--format junit", status=2).out, r"(?s)booting.*aps! log")


class BrokenLink(OnDevice):
    def test_a_device_that_never_answers_is_an_error_with_what_it_printed(self):
        self.prepare(SUMS, SUM_STEPS)
        for command, message in (("echo no image; exit 1", "(?s)never answered: its command exited with status 1.*no image"),
                                 ("sleep 60", "never answered within")):
            run = self.accept("ACCEPTANCE_FLAGS=--timeout 500ms", command=command, status=2)
            self.assertRegex(run.err, message)
        self.assertEqual(set(verdicts(self.mutate_on_device(command="true"))), {("error", "baseline")})

    def test_another_version_of_the_protocol_is_refused(self):
        self.sums()
        self.write("later.c", DEVICE_FILE.read_text().replace("APS_WIRE_VERSION 1", "APS_WIRE_VERSION 99"))
        self.flash("step_handlers/steps.c", runtime="later.c")
        self.assertIn("speaks protocol version 99", self.accept(status=2).err)

    def test_a_mutant_whose_link_fails_is_never_killed(self):
        self.prepare("Feature: F" + outline(["<word>"], "word", "1.0.0"), """
            APS_STEP("<word>") {
                if (strcmp(aps_str(step, "word"), "1.0.0") == 0) return;
                if (getenv("CUT")) exit(atoi(getenv("CUT")));
                ck_abort_msg("mutant");
            }""")
        self.assertEqual(verdicts(self.mutate_on_device()), [("killed", "assertion")])
        noise = f"{sys.executable} -S {self.write('noise.py', NOISE)}"
        for command in (f"{noise} from mutant", rf"{noise} from 'aps\[S'", f"{noise} from 'mutant...'",
                        rf"{noise} from 'mutant.*aps\]'", rf"{noise} to '(?<!1.0.0)(?<=\d\.\d\.\d)~'", "CUT=255 ./device"):
            with self.subTest(command):
                self.assertEqual(verdicts(self.mutate_on_device("--kill-on-timeout", command=command)), [("error", "worker")])

    def test_the_device_stops_with_each_execution_and_with_a_killed_run(self):
        self.prepare("Feature: F\nScenario: Ends\nGiven it ends\nScenario: Hangs\nGiven it hangs", """
            APS_STEP("it ends") { ck_assert_int_eq(system("sleep 60 >/dev/null & echo $! >first"), 0); }
            APS_STEP("it hangs") { ck_assert_int_eq(system("echo $PPID >second"), 0); pause(); }
        """)
        run = self.start(self.compile(self.generate(self.read("features/a-feature.feature"))), env={"ACCEPTANCE_DEVICE": "./device"})
        hanging = int(self.wait_for("second"))
        self.assertFalse(is_running(int(self.read("first"))))
        run.send_signal(signal.SIGKILL)
        deadline = time.monotonic() + 30
        while is_running(hanging):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
