"""What a mutant may do. Each harm is aimed at a file, a process or a listener of the test's own."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import textwrap
import time

from harness import BUILD, ENGINES, SANITIZED, SUMS, Project, is_running, outline, verdicts

NOBODY = 65534

HEADERS = """
    #include <arpa/inet.h>
    #include <errno.h>
    #include <pthread.h>
    #include <sys/mman.h>
    #include <sys/socket.h>
    #include <sys/syscall.h>
    #include <sys/time.h>
    #include <sys/un.h>
    #define DO(call) do { if ((call) < 0) perror(#call); } while (0)
    static inline void put(const char *path, const char *text) { FILE *f = fopen(path, "w"); if (f) fputs(text, f), fclose(f); }
"""


def tree(root):
    """All that could be damaged below a folder."""
    return {str(path.relative_to(root)): (path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns), path.lstat().st_mode)
            for path in root.rglob("*") if path.relative_to(root).parts[0] != "build"}


class Confined(Project):
    def plant(self, deeds, always="", extra=""):
        """One scenario for each deed, which only its mutant does. That mutant then fails its check."""
        self.feature("Feature: F" + "".join(outline([f"deed {number} <v>"], "v", "100") for number in range(len(deeds))))
        steps = "".join(f"""
            APS_STEP("deed {number} <v>") {{
                {always}
                if (aps_int(step, "v") != 100) {{ {deed} }}
                ck_assert_int_eq(aps_int(step, "v"), 100);
            }}""" for number, deed in enumerate(deeds))
        self.handlers("".join(textwrap.dedent(part) for part in (HEADERS, extra, steps)))

    def tried(self, *options, **keywords):
        """What stderr says that the mutants tried to do. Each of them must have been refused."""
        count = self.read("features/a-feature.feature").count("Scenario Outline")
        report = self.mutate(*options, **keywords)
        self.assertEqual((report["summary"]["Skipped"], verdicts(report)), (count, []), self.diagnostics)
        return re.findall(r"tried to [^\n;]*", self.diagnostics)

    def keepsakes(self):
        for name in ("data/kept", "data/deep/kept"):
            self.write(name, "the only copy")
        (self.root / "empty").mkdir()
        (self.root / "shortcut").symlink_to("data/deep")


class Files(Confined):
    HARMS = [
        'put("data/kept", "x");',
        'DO(open("data/kept", O_RDWR));',
        'DO(open("data/kept", O_RDONLY | O_TRUNC));',
        'DO(creat("shortcut/../kept", 0600));',
        'DO(truncate("data/kept", 0));',
        'DO(unlink("shortcut/kept"));',
        'DO(unlink("shortcut"));',
        'DO(rmdir("empty/"));',
        'DO(rename("data", "moved"));',
        'put("new", "x"); DO(rename("new", "data/kept"));',
        'DO(chmod("data/kept", 0));',
        'DO(fchmod(open("data/kept", O_RDONLY), 0));',
        'DO(utimes("data/kept", NULL));',
        'DO(futimens(open("data/kept", O_RDONLY), NULL));',
        'DO(chdir("data")); DO(unlink("kept"));',
        'DO(unlinkat(open("data/deep", O_RDONLY), "../kept", 0));',
        'DO(symlink("data/kept", "alias")); put("alias", "x");',
        'DO(link("data/kept", "alias")); put("alias", "x");',
        'char path[40]; sprintf(path, "/dev/fd/%d", open("data/kept", O_RDONLY)); put(path, "x");',
        'put("/proc/self/cwd/data/kept", "x");',
        'char *real = realpath("data", NULL); DO(chdir(aps_scratch_dir(step))); DO(symlink(real, "in")); free(real); put("in/kept", "x");',
        'DO(system("rm -rf data"));',
        'DO(system("cd data && setsid sh -c \'echo x >>kept\'"));',
        'pthread_t thread; pthread_create(&thread, NULL, spoil, NULL); pthread_join(thread, NULL);',
        'DO(system("./static"));',
    ]

    def test_nothing_that_was_there_is_touched_on_either_engine(self):
        self.keepsakes()
        self.call("cc", "-static", self.write("static.c", '#include <unistd.h>\nint main(void) { return unlink("data/kept"); }'), "-o", "static")
        self.plant(self.HARMS, extra='static void *spoil(void *unused) { put("data/kept", "x"); return unused; }')
        before = tree(self.root)
        for engine in ENGINES:
            self.assertIn("tried to write to data/kept", self.tried("--engine", engine))
            self.assertRegex(self.diagnostics, r"features/a-feature.feature:\d+")
            self.assertEqual(tree(self.root), before)

    def test_unconfined_lets_it_happen(self):
        self.keepsakes()
        self.plant(['DO(unlink("data/kept"));'])
        self.assertEqual(verdicts(self.mutate("--unconfined", status=0)), [("killed", "assertion")])
        self.assertFalse(self.exists("data/kept"))

    def test_a_program_of_ones_own_a_wrapper_and_another_worker(self):
        self.keepsakes()
        self.plant(['DO(unlink("data/kept"));'])
        program = self.compile("-DAPS_SUITE", self.generate(self.read("features/a-feature.feature")), "step_handlers/steps.c")
        worker = self.script("worker.py", """
            import json, os, sys
            for line in sys.stdin:
                job = json.loads(line)
                if '"100"' not in open(job["feature_json"]).read():
                    os.system("rm data/kept")
                print(json.dumps({"id": job["id"], "outcome": "test_success"}), flush=True)
            """, sys.executable)
        for options in (["--program", program], ["--run-under", "env"], ["--engine=fork", "--workers=2"], ["--runner-worker", worker]):
            self.assertEqual(self.tried(*options), ["tried to remove data/kept"], options)
            self.assertTrue(self.exists("data/kept"))

    def test_a_mutant_may_do_what_harms_nothing_and_leaves_no_trace(self):
        self.keepsakes()
        self.write("log", "")
        self.plant([
            'put("stray", "x"); DO(chmod("stray", 0400)); DO(rename("stray", "data/stray"));',
            'DO(system("mkdir -p a/b && echo x >a/b/c && chmod 500 a/b && mv a d"));',
            'put("lock", "x"); abort();',
            'put("log", "by a mutant"); put("result", "too");',
            'put("/dev/null", "x"); put("/dev/stderr", "x"); put("/proc/self/comm", "x"); DO(system("echo x >/dev/stdout"));',
            'DO(mkdir("data", 0700)); DO(unlink("absent")); put("data", "x"); put("no/such/folder", "x");',
            'DO(chdir(aps_scratch_dir(step))); DO(system("mkdir a; echo >a/b; mv a c; rm -r c"));',
        ], always='ck_assert(access("stray", F_OK) && access("d", F_OK) && access("lock", F_OK));'
                  'put("log", ""); put("result", ""); put("lock", ""); unlink("lock");')
        expected = sorted([*tree(self.root), "result"])
        for engine in ENGINES:
            report = self.mutate("--engine", engine, status=0)
            self.assertEqual(report["summary"]["Killed"], 7, self.diagnostics)
            self.assertEqual(sorted(tree(self.root)), expected)

    def test_what_a_mutant_moves_away_comes_back(self):
        self.keepsakes()
        self.plant(['DO(rename("data", "lost")); abort();', 'DO(rename("data", "a")); DO(rename("a", "b")); abort();'],
                   always='DO(rename("data", "aside")); DO(rename("aside", "data"));')
        before = tree(self.root)
        self.assertEqual(self.mutate("--engine=fork", status=0)["summary"]["Killed"], 2)
        self.assertEqual(tree(self.root), before)
        self.plant(['DO(rename("data", "aside")); DO(system("rm -r aside"));'], always='DO(rename("data", "aside")); DO(rename("aside", "data"));')
        before = tree(self.root)
        self.tried("--engine=fork")
        self.assertEqual(tree(self.root), before)

    def test_an_attempt_that_changed_nothing_permits_nothing(self):
        self.keepsakes()
        self.plant(['DO(rmdir("empty"));', 'put("data/kept", "x");'],
                   always='mkdir("empty", 0700); open("data/kept", O_WRONLY | O_CREAT | O_EXCL, 0600); close(open("data/kept", O_RDONLY));')
        self.assertEqual(self.tried("--engine=fork"), ["tried to remove empty", "tried to write to data/kept"])

    def test_a_file_that_the_baseline_only_opens_for_writing_is_safe(self):
        self.keepsakes()
        reads = 'FILE *file = fopen("data/kept", "r+"); ck_assert_int_eq(getc(file), \'t\'); rmdir("data");'
        before = tree(self.root / "data")
        self.plant(['fputs("x", file); fclose(file);', 'DO(unlink("data/kept"));', 'put("data/kept", "x");', 'DO(rename("data", "x"));'], always=reads)
        for engine in ENGINES:
            self.assertEqual(set(self.tried("--engine", engine)), {"tried to write to data/kept", "tried to remove data/kept", "tried to rename data"})
        self.plant([""], always=reads)
        self.assertEqual(verdicts(self.mutate("--engine=fork")), [("killed", "assertion")])
        self.assertEqual(tree(self.root / "data"), before)

    def test_a_mutant_cannot_mislead_an_after_all_hook(self):
        self.keepsakes()
        self.plant(['strcpy(doomed, "data/kept");'], extra="""
            static char *doomed;
            APS_BEFORE_ALL() { doomed = mmap(NULL, 99, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0); }
            APS_AFTER_ALL() { remove(doomed); }""")
        for engine in ENGINES:
            self.mutate("--engine", engine)
            self.assertTrue(self.exists("data/kept"))

    def test_the_files_of_hooks_and_of_each_worker_are_theirs(self):
        for name in ("out-0", "out-1", "summary"):
            self.write(name, "from an earlier run")
        self.plant(["usleep(1000);"] * 6, always='char name[20]; sprintf(name, "out-%d", aps_worker(step)); put(name, "x");'
                   'ck_assert(access(state, F_OK) == 0);', extra="""
            static char state[] = "state-XXXXXX";
            APS_BEFORE_ALL() { close(mkstemp(state)); }
            APS_AFTER_ALL() { ck_assert(unlink(state) == 0 && truncate("summary", 1) == 0); }""")
        for options in (["--engine=fork"], ["--engine=fork", "--run-under=env"], []):
            self.assertEqual(self.mutate("--workers=2", *options, status=0)["summary"]["Killed"], 6, self.diagnostics)
            self.assertEqual(list(self.root.glob("state-*")), [])

    def test_the_next_run_clears_the_strays_of_a_killed_one(self):
        self.plant(['DO(mkdir("stray", 0700)); put("stray/a", "x"); put("adopted", "x"); put("ready", "!"); pause();'])
        process = self.start("gherkin-mutator", "--engine=fork")
        self.wait_for("ready")
        process.kill()
        process.wait()
        time.sleep(0.5)
        self.write("adopted", "the user's now")
        self.sums()
        self.mutate("--engine=fork", status=0)
        self.assertEqual([self.exists(name) for name in ("stray", "ready", "adopted")], [False, False, True])


class Contacts(Confined):
    def bystander(self):
        return self.start("sleep", "300", start_new_session=True).pid

    def test_signals(self):
        other, known = self.bystander(), self.bystander()
        self.plant([f"DO(kill({other}, SIGTERM));", f"DO(kill(-{other}, SIGKILL));", f"DO(syscall(SYS_tgkill, {other}, {other}, SIGKILL));",
                    f"DO(sigqueue({other}, SIGTERM, (union sigval){{0}}));", f'DO(system("kill {other}"));',
                    f"DO(syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, {other}, 0), SIGKILL, NULL, 0));"])
        self.assertIn(f"tried to signal process {other}", self.tried("--engine=fork"))
        self.assertTrue(is_running(other))

        self.plant([f"DO(kill({other}, 0)); DO(kill({known}, SIGCONT));", "raise(SIGSEGV);",
                    'DO(system("sleep 9 & kill $!; setsid sleep 9 & sleep 0.05; kill -9 -$!"));'], always=f"kill({known}, SIGCONT);")
        self.assertEqual(self.mutate("--engine=fork", status=0)["summary"]["Killed"], 3, self.diagnostics)

    def test_a_process_that_ends_while_a_call_is_judged_is_blamed_for_nothing(self):
        children = ["setpgid(0, 0); die_soon(i); for (;;) kill(0, SIGCONT);",
                    "if (fork()) usleep(i % 300); else setpgid(0, 0), kill(0, SIGCONT), kill(0, SIGCONT);"]
        self.plant([f"""prctl(PR_SET_CHILD_SUBREAPER, 1);
                        for (int i = 0; i < 2000; i++) {{
                            if (!fork()) {{ {child} _exit(0); }}
                            while (i % 4 == 3 && wait(NULL) > 0) continue;
                        }}""" for child in children], extra="""
            #include <sys/prctl.h>
            static void die_soon(int i) {
                timer_t timer;
                timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL}, &timer);
                timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000 * (1 + i % 300)}, NULL);
            }""")
        report = self.mutate("--engine=fork", "--mutation-timeout=120s")
        self.assertEqual(verdicts(report), [("killed", "assertion")] * 2, self.diagnostics)

    def listener(self, address, kind=socket.SOCK_STREAM):
        listener = socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET, kind)
        self.addCleanup(listener.close)
        listener.bind(address)
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen(100)
        return listener

    def test_addresses(self):
        known, other_port = self.listener(("127.0.0.1", 0)), self.listener(("127.0.0.1", 0))
        stream, datagrams = self.listener(("127.0.0.2", 0)), self.listener(("127.0.0.2", 0), socket.SOCK_DGRAM)
        local = self.listener(str(self.root / "socket"))
        helpers = """
            static struct sockaddr_in to;
            static inline struct sockaddr *at(const char *host, int port) {
                to = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = inet_addr(host)};
                return (struct sockaddr *)&to;
            }
            static inline int reach(struct sockaddr *address) { return connect(socket(AF_INET, SOCK_STREAM, 0), address, sizeof to); }
            static inline int local(int (*call)(int, const struct sockaddr *, socklen_t), const char *path) {
                struct sockaddr_un name = {.sun_family = AF_UNIX};
                strcpy(name.sun_path, path);
                int own = socket(AF_UNIX, SOCK_STREAM, 0);
                return call(own, (struct sockaddr *)&name, sizeof name) < 0 ? -1 : own;
            }"""

        def at(listener):
            return 'at("%s", %d)' % listener.getsockname()

        self.plant([f"DO(reach({at(stream)}));",
                    f'DO(sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, {at(datagrams)}, sizeof to));',
                    f"DO(sendmsg(socket(AF_INET, SOCK_DGRAM, 0), &(struct msghdr){{.msg_name = {at(datagrams)}, .msg_namelen = sizeof to}}, 0));",
                    'DO(local(connect, "socket"));'], always=f"DO(reach({at(known)}));", extra=helpers)
        self.assertEqual(set(self.tried("--engine=fork")), {"tried to reach 127.0.0.2", "tried to reach socket"})
        for untouched in (stream.accept, local.accept, lambda: datagrams.recv(9)):
            self.assertRaises(BlockingIOError, untouched)

        self.plant([f"DO(reach({at(other_port)}));", 'DO(listen(local(bind, "own"), 1)); DO(local(connect, "own"));'],
                   always=f"DO(reach({at(known)}));", extra=helpers)
        self.assertEqual(self.mutate("--engine=fork", status=0)["summary"]["Killed"], 2, self.diagnostics)
        other_port.accept()[0].close()
        self.assertFalse(self.exists("own"))

    def test_a_lock_counts_as_shared(self):
        self.write("lock", "")
        self.plant([""] * 4, always='flock(open("lock", O_RDONLY), LOCK_EX);', extra="#include <sys/file.h>")
        self.mutate("--engine=fork", "--workers=2", status=0)
        self.assertIn("the workers share lock", self.diagnostics)


class Limits(Confined):
    """A mutant that is not stopped ends by itself, with some tens of MiB, and is then killed by its check."""

    GREEDY = """
        static inline void take_memory(size_t mib) { memset(mmap(NULL, mib << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, mib << 20); }
        static inline void fill(FILE *file, int mib) { static char block[1 << 20]; while (mib--) fwrite(block, 1, sizeof block, file); fflush(file); }
    """

    def test_memory(self):
        self.plant(["take_memory(200); sleep(5);", "if (!fork()) take_memory(200), sleep(5), _exit(0); wait(NULL);"], extra=self.GREEDY)
        self.assertEqual(set(self.tried("--engine=fork", "--mutation-memory=128M")), {"tried to take more than 128 MiB of memory (--mutation-memory)"})

    def test_the_limit_is_ten_times_the_baselines_and_at_least_256_mib(self):
        self.plant(["take_memory(300); sleep(5);"], extra=self.GREEDY)
        if not SANITIZED:
            self.assertIn("256 MiB of memory", self.tried("--engine=fork")[0])
        self.plant(["take_memory(300); usleep(100000);"], always="take_memory(60); usleep(200000);", extra=self.GREEDY)
        self.assertEqual(verdicts(self.mutate("--engine=fork")), [("killed", "assertion")], self.diagnostics)

    def test_a_child_of_vfork_adds_no_memory(self):
        self.plant(["take_memory(100); if (!vfork()) usleep(300000), _exit(0);"], extra=self.GREEDY)
        self.assertEqual(verdicts(self.mutate("--engine=fork", "--mutation-memory=170M")), [("killed", "assertion")])

    def test_processes(self):
        self.plant(["for (int i = 0; i < 300; i++) if (!fork()) sleep(8), _exit(0); sleep(8);"])
        self.assertEqual(self.tried("--engine=fork", "--mutation-memory=8G", "--mutation-timeout=60s"), ["tried to start more than 256 processes"])

    def test_disk(self):
        self.plant(['fill(fopen("large", "w"), 20); sleep(5);', "fill(tmpfile(), 20); sleep(5);",
                    'DO(posix_fallocate(creat("large", 0600), 0, 20 << 20));',
                    'DO(system("for n in $(seq 100); do head -c 400000 /dev/zero >part$n; sleep 0.01; done"));'], extra=self.GREEDY)
        before = tree(self.root)
        self.assertEqual(set(self.tried("--engine=fork", "--mutation-disk=2M")), {"tried to take more than 2 MiB of disk (--mutation-disk)"})
        self.assertEqual(tree(self.root), before)


class Systems(Confined):
    def test_without_root(self):
        self.keepsakes()
        self.plant(['DO(unlink("data/kept"));', 'put("stray", "x");', 'prctl(PR_SET_DUMPABLE, 0); DO(unlink("data/kept"));'],
                   extra="#include <sys/prctl.h>")
        prefix, user = self.root.parent / "prefix", {}
        for folder in ("bin", "lib", "libexec", "include", "share"):
            shutil.copytree(BUILD / folder, prefix / folder)
        if os.geteuid() == 0:
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            subprocess.run(["chown", "-hR", str(NOBODY), self.root.parent], check=True)
        run = self.call(prefix / "bin/gherkin-mutator", "--json", "--engine=fork", env={"PATH": "/usr/bin:/bin"}, status=None, **user)
        self.assertTrue(run.out, run.err)
        summary = json.loads(run.out)["summary"]
        self.assertEqual((summary["Killed"], summary["Skipped"]), (1, 2), run.err)
        self.assertEqual([self.exists("data/kept"), self.exists("stray")], [True, False])

    def test_a_system_that_cannot_confine_is_refused(self):
        self.sums()
        self.call("cc", self.write("old.c", """
            #include <errno.h>
            #include <seccomp.h>
            #include <unistd.h>
            int main(int argc, char **argv) {
                scmp_filter_ctx rules = seccomp_init(SCMP_ACT_ALLOW);
                seccomp_rule_add(rules, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0);
                return argc < 2 || seccomp_load(rules) || execvp(argv[1], argv + 1);
            }"""), "-lseccomp", "-o", "old-kernel")
        run = self.call("./old-kernel", "gherkin-mutator", "--engine=fork", status=1)
        self.assertRegex(run.err, "cannot be confined.*--unconfined")
        self.assertNotIn("killed=", run.out)
        self.assertIn("killed=6", self.call("./old-kernel", "gherkin-mutator", "--engine=fork", "--unconfined").out)

    def test_a_run_inside_a_run_is_confined_by_it(self):
        self.keepsakes()
        self.sums()
        program = self.compile("-DAPS_SUITE", self.generate(SUMS), "step_handlers/steps.c")
        self.write("inner.feature", SUMS)
        inner = f"gherkin-mutator --program {program} --feature inner.feature --work-dir build/inner"
        self.plant([f'DO(system("{inner} --run-under \'rm data/kept;\'"));'], always=f'ck_assert_int_eq(system("{inner}"), 0);')
        self.assertEqual(self.tried("--engine=fork"), ["tried to remove data/kept"])

    def test_a_shell_is_not_interrupted_when_its_background_jobs_end(self):
        self.plant([""], always='ck_assert_int_eq(system("set -e; for n in $(seq 150); do true & test -d .; test -d .; test -d .; done; wait"), 0);')
        self.assertEqual(verdicts(self.mutate("--engine=fork", status=0)), [("killed", "assertion")])

    def test_a_baseline_that_fails_for_being_confined_says_why(self):
        self.plant([""], always="char parameters[120] = {0}; ck_assert(syscall(SYS_io_uring_setup, 1, parameters) >= 0);")
        self.mutate("--engine=fork", status=1)
        self.assertIn("cannot use io_uring; --unconfined", self.diagnostics)
