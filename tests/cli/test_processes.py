"""Code under test that has threads, child processes, signal handlers and constructors."""

import re

from harness import Project, outline, verdicts

ONE_STEP = "Feature: F\nScenario: S\nGiven a\n"


def results(output):
    return re.findall(r"^(PASS|FAIL)", output, flags=re.M)


class Threads(Project):
    def test_accessors_and_assertions_work_on_any_thread(self):
        program = self.build("Feature: F" + outline(["<n> and <list>"], "n | list", "1 | a,b", "2 | a,b"), """
            #include <pthread.h>
            static void *read_values(void *step) {
                for (int i = 0; i < 2000; i++) {
                    const char *const *items;
                    ck_assert_int_eq(aps_list(step, "list", &items), 2);
                    ck_assert_str_eq(items[1], "b");
                    ck_assert_ptr_nonnull(strstr(aps_text(step), "and a,b"));
                    __atomic_add_fetch(APS_WORLD(step, int), 1, __ATOMIC_RELAXED);
                }
                ck_assert_msg(aps_int(step, "n") == 1, "on a thread");
                return NULL;
            }
            APS_STEP("<n> and <list>") {
                pthread_t threads[4];
                for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, read_values, step);
                for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
                ck_assert_int_eq(*APS_WORLD(step, int), 8000);
            }""")
        out = self.call(program, status=1).out
        self.assertEqual(results(out), ["PASS", "FAIL"])
        self.assertIn("on a thread", out)

    def test_a_thread_that_starts_before_main_is_refused_with_the_remedy(self):
        program = self.build(ONE_STEP, """
            #include <pthread.h>
            static void *serve(void *unused) { for (;;) pause(); return unused; }
            __attribute__((constructor)) static void start(void) { pthread_create(&(pthread_t){0}, NULL, serve, NULL); }
            APS_STEP("a") {}""")
        self.assertIn("APS_BEFORE", self.call(program, status=3).err)
        self.call(program, "--no-fork")
        self.call(program, env={"ACCEPTANCE_ALLOW_THREADS": "1", "ASAN_OPTIONS": "detect_leaks=0"})


class Children(Project):
    def test_the_next_execution_runs_even_if_its_waiting_process_was_killed(self):
        program = self.build("Feature: F\nScenario: S\nGiven a\nScenario: T\nGiven b\n", """
            static int read_proc(const char *format, pid_t pid, const char *pattern, void *first, void *second) {
                char path[64];
                snprintf(path, sizeof path, format, pid, pid);
                FILE *file = fopen(path, "r");
                int count = fscanf(file, pattern, first, second);
                fclose(file);
                return count;
            }
            APS_STEP("a") {
                pid_t children[2], pid;
                while (read_proc("/proc/%d/task/%d/children", getppid(), "%d %d", &children[0], &children[1]) < 2)
                    usleep(1000);
                pid_t waiting = children[children[0] == getpid()];
                kill(waiting, SIGKILL);
                for (char state = 0; state != 'Z'; usleep(1000))
                    read_proc("/proc/%d/stat", waiting, "%d %*s %c", &pid, &state);
            }
            APS_STEP("b") { puts("b has run"); }""")
        out = self.call(program).out
        self.assertEqual(results(out), ["PASS", "PASS"])
        self.assertEqual(out.count("b has run"), 1)

    def test_a_stray_signal_does_not_start_the_process_that_waits(self):
        program = self.build(ONE_STEP, """
            APS_STEP("a") {
                puts("a has run");
                for (int i = 0; i < 50; i++, usleep(1000))
                    kill(-getpgid(getppid()), SIGURG);
            }""")
        self.assertEqual(self.call(program).out.count("a has run"), 1)

    def test_an_execution_leaves_neither_a_daemon_nor_a_changed_stdout_to_the_next(self):
        program = self.build("Feature: F\nScenario: S\nGiven a\nScenario: T\nGiven b\n", """
            APS_STEP("a") {
                ck_assert_int_eq(system("setsid sleep 1000 & echo $! >daemon"), 0);
                ck_assert_int_eq(fcntl(STDOUT_FILENO, F_SETFL, O_NONBLOCK), 0);
            }
            APS_STEP("b") {
                ck_assert_int_ne(system("kill -0 $(cat daemon) 2>/dev/null"), 0);
                ck_assert_int_eq(fcntl(STDOUT_FILENO, F_GETFL) & O_NONBLOCK, 0);
            }""")
        self.call(program, "--format=tap")

    def test_a_child_that_closed_its_descriptors_can_still_fail(self):
        program = self.build("Feature: F" + outline(["<n>"], "n", "1", "2"), """APS_STEP("<n>") {
            if (fork() == 0) {
                for (int descriptor = 3; descriptor < 64; descriptor++) close(descriptor);
                for (int i = 0; i < 8; i++) open("mine", O_CREAT | O_WRONLY | O_APPEND, 0600);
                ck_assert_msg(aps_int(step, "n") == 1, "in the child");
                _exit(0);
            }
            for (int i = 0; i < 1000; i++) ck_assert_int_lt(i, 1000);
            wait(NULL);
        }""")
        out = self.call(program, status=1).out
        self.assertEqual(results(out), ["PASS", "FAIL"])
        self.assertIn("in the child", out)
        self.assertEqual(self.read("mine"), "")


class EarlyAnswers(Project):
    """A worker answers before the system has taken the execution's process apart."""

    def test_the_next_execution_meets_nothing_of_the_last(self):
        self.feature("Feature: F" + outline(["<n>"], "n", *map(str, range(20))))
        self.handlers("""#include <pthread.h>
            #include <sys/file.h>
            #include <sys/mman.h>
            static void *idle(void *unused) { for (;;) pause(); return unused; }
            APS_STEP("<n>") {
                int lock = open("lock", O_RDWR | O_CREAT, 0600), kind = aps_int(step, "n") & 3;
                ck_assert_int_eq(flock(lock, LOCK_EX | LOCK_NB), 0);
                memset(mmap(NULL, 1 << 22, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 1 << 22);
                mmap(NULL, 1, PROT_READ, MAP_SHARED, lock, 0); /* it holds the lock after close() */
                if (kind == 1) pthread_create(&(pthread_t){0}, NULL, idle, NULL);
                if (kind == 2 && fork() == 0) idle(NULL);
                if (kind == 3 && system("setsid sleep 1000 &") != 0) abort();
            }""")
        report = self.mutate("--engine=fork", "--workers=1", status=1)
        self.assertEqual(set(verdicts(report)), {("survived", "no-effect")})


class Rows(Project):
    def test_each_execution_gets_its_own_row_whatever_its_size(self):
        rows = [f"{'x' * size} | {size}" for size in (3, 0, 5000, 4 << 20, 1)]
        self.feature("Feature: F" + outline(["<text> has <size> bytes"], "text | size", *rows))
        self.handlers("""APS_STEP("<text> has <size> bytes") {
            ck_assert_int_eq(strspn(aps_str(step, "text"), "x"), aps_int(step, "size"));
            ck_assert_int_eq(strlen(aps_str(step, "text")), aps_int(step, "size"));
        }""")
        for options in [], ["--whole-feature"]:
            with self.subTest(options):
                report = self.mutate("--engine=fork", *options, status=0)
                self.assertEqual(verdicts(report), [("killed", "assertion")] * 10)


class MemoryLimit(Project):
    def test_what_the_test_program_itself_holds_is_no_mutants(self):
        self.feature("Feature: F" + outline(["<a> <b>"], "a | b", "1 | 1"))
        self.handlers("""
            #include <pthread.h>
            #include <sys/mman.h>
            static int cue[2];
            static void *grow(void *unused) {
                if (read(cue[0], &(char){0}, 1) == 1)
                    memset(mmap(NULL, 200 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 200 << 20);
                return unused;
            }
            __attribute__((constructor)) static void start(void) {
                pthread_t thread;
                if (pipe(cue) == 0) pthread_create(&thread, NULL, grow, NULL), pthread_detach(thread);
            }
            APS_STEP("<a> <b>") {
                if (aps_int(step, "b") != 1 && write(cue[1], "", 1) == 1) usleep(400000);
                ck_assert_int_eq(aps_int(step, "a") + aps_int(step, "b"), 2);
            }""")
        for wrapper in ((), ("--run-under", "sh -c '\"$@\"; exit' sh")):
            report = self.mutate("--engine=fork", "--mutation-memory=150M", *wrapper, status=0, env={"ACCEPTANCE_ALLOW_THREADS": "1"})
            self.assertEqual(verdicts(report), [("killed", "assertion")] * 2, self.diagnostics)


class BeforeMain(Project):
    def test_executions_keep_the_signal_handling_that_the_code_set_up(self):
        program = self.build(ONE_STEP, """
            static volatile sig_atomic_t caught;
            static void count(int number) { caught += number != 0; }
            __attribute__((constructor)) static void set_up(void) {
                signal(SIGALRM, count), signal(SIGTERM, count), signal(SIGINT, count), signal(SIGCHLD, count);
                signal(SIGPIPE, SIG_IGN);
            }
            APS_STEP("a") {
                raise(SIGALRM), raise(SIGTERM), raise(SIGINT), raise(SIGCHLD), raise(SIGPIPE);
                ck_assert_int_eq(caught, 4);
            }""")
        self.call(program)
        self.call(program, "--report=tap=t.tap")

    def test_an_execution_sees_no_signal_of_ours_whatever_the_code_does_with_them(self):
        program = self.build("Feature: F" + outline(["<n>"], "n", *map(str, range(20))), """
            static volatile sig_atomic_t caught;
            static void count(int number) { caught += number != 0; }
            static sigset_t blocked;
            __attribute__((constructor)) static void set_up(void) {
                const char *way = getenv("WAY");
                signal(SIGURG, strcmp(way, "ignore") ? count : SIG_IGN), signal(SIGCHLD, count);
                sigaddset(&blocked, SIGUSR1);
                if (strcmp(way, "block") == 0)
                    sigaddset(&blocked, SIGURG), sigaddset(&blocked, SIGCHLD);
                sigprocmask(SIG_SETMASK, &blocked, NULL);
            }
            APS_STEP("<n>") {
                sigset_t mask, pending;
                ck_assert_int_eq(usleep(aps_int(step, "n") * 50), 0);
                sigprocmask(SIG_BLOCK, NULL, &mask), sigpending(&pending);
                for (int number = 1; number < 32; number++) {
                    ck_assert_int_eq(sigismember(&mask, number), sigismember(&blocked, number));
                    ck_assert(!sigismember(&pending, number));
                }
                ck_assert_int_eq(caught, 0);
                ck_assert_int_eq(getpgrp(), getpid());
            }""")
        for way in "catch", "ignore", "block":
            with self.subTest(way):
                self.assertEqual(results(self.call(program, env={"WAY": way}).out), ["PASS"] * 20)

    def test_an_early_exit_handler_runs_once_and_a_late_one_in_its_execution(self):
        program = self.build("Feature: F" + outline(["a"], "n", "1", "2", "3"), """
            static void early(void) { puts("early"); }
            static void late(void) { puts("late"); }
            __attribute__((constructor)) static void set_up(void) { atexit(early); }
            APS_STEP("a") { atexit(late); }""")
        self.assertEqual(re.findall("early|late", self.call(program).out), ["late"] * 3 + ["early"])

    def test_what_a_constructor_prints_spoils_no_report(self):
        program = self.build(ONE_STEP, """
            __attribute__((constructor)) static void greet(void) { printf("hello"); fflush(stdout); }
            APS_STEP("a") {}""")
        run = self.call(program, "--format=junit")
        self.assertTrue(run.out.startswith("<?xml"))
        self.assertEqual(run.err, "hello")


class HelpersWithCheckAlone(Project):
    def test_an_assertion_in_a_file_that_never_saw_our_header_fails_the_step(self):
        self.write("helper.c", "#include <check.h>\nvoid expect_one(int n) { ck_assert_int_eq(n, 1); }\n")
        steps = self.handlers('void expect_one(int); APS_STEP("<n>") { expect_one(aps_int(step, "n")); }')
        program = self.compile(self.generate("Feature: F" + outline(["<n>"], "n", "1", "2")), steps, "helper.c")
        out = self.call(program, status=1).out
        self.assertEqual(results(out), ["PASS", "FAIL"])
        self.assertIn("helper.c:2: Assertion 'n == 1' failed: n == 2", out)
