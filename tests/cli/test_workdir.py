"""Nothing lost and nothing stale, whatever the work directory holds."""

import os

from harness import SUM_STEPS, SUMS, Project, outline, verdicts

WORK = "build/acceptance-mutation"


class WorkDirectory(Project):
    def files(self, folder):
        base = self.root / folder
        return {str(path.relative_to(base)) for path in base.rglob("*") if path.is_file()}

    def test_other_peoples_files_are_never_touched(self):
        self.sums()
        theirs = {self.write(name, "mine") for name in ("m1/feature.json", "m2", "m3/notes.txt", "m9/feature.json", "away/feature.json")}
        (self.root / "m4").symlink_to("away")
        for _ in range(2):
            report = self.mutate("--work-dir=.", status=1)
            self.assertEqual([reason for _, reason in verdicts(report)], ["io", "io", "assertion", "io", "assertion", "assertion"])
            self.assertIn("did not write is in the way", report["results"][0]["Error"])
            self.assertEqual({self.read(name) for name in theirs}, {"mine"})

    def test_it_clears_its_own_leftovers_but_not_what_replaced_them(self):
        self.sums()
        self.mutate()
        self.write(f"{WORK}/m2/feature.json", "mine now")
        self.write(f"{WORK}/m3/a-feature_test", "mine too")
        self.mutate("--engine=fork")
        self.assertEqual({name for name in self.files(WORK) if name[1].isdigit()}, {"m2/feature.json", "m3/a-feature_test"})
        self.assertFalse(self.exists(f"{WORK}/m1"))

    def test_only_survivors_and_errors_keep_their_programs(self):
        self.feature("Feature: F" + outline(["a"], "a | b | c", "1 | 1 | 1"))
        self.handlers('APS_STEP("a") { ck_assert_int_eq(aps_int(step, "a"), 1); if (aps_int(step, "c") != 1) raise(SIGKILL); }')
        self.mutate()
        self.assertEqual([self.exists(f"{WORK}/m{number}/a-feature_test") for number in (1, 2, 3)], [False, True, True])

    def test_killed_mutants_keep_their_folders_up_to_a_bound(self):
        self.feature("Feature: F" + outline(["a"], "a", *["1"] * 11) + 'Scenario: Large\nGiven ballast:\n"""\n' + "x" * (3 << 20) + '\n"""')
        worker = self.script("worker", """
            while read -r job; do
                id=${job#*:\\"}; id=${id%%\\"*}
                case $id in m*) outcome=test_failure;; *) outcome=test_success;; esac
                echo "{\\"id\\":\\"$id\\",\\"outcome\\":\\"$outcome\\"}"
            done""")
        self.mutate("--dialect=full", "--runner-worker", worker, status=0)
        self.assertEqual([self.exists(f"{WORK}/m{number}") for number in range(1, 12)], [True] * 10 + [False])

    def test_a_file_system_without_locks_is_used_anyway(self):
        self.feature(SUMS)
        source = self.write("no_locks.c", "#include <errno.h>\nint flock(int fd, int how) { errno = ENOLCK; return -1; }")
        self.call("cc", "-shared", "-fPIC", source, "-o", "no_locks.so")
        run = self.call("gherkin-mutator", "--runner-worker=false", status=1,
                        env={"LD_PRELOAD": f"{self.root}/no_locks.so", "ASAN_OPTIONS": "verify_asan_link_order=0"})
        self.assertIn("total=6", run.out)

    def test_a_second_run_is_refused_and_a_killed_one_leaves_no_lock(self):
        self.sums()
        stall = self.script("stall", "echo $$ >pid; while [ -e pid ]; do sleep 0.1; done")
        first = self.start("gherkin-mutator", "--run-under", stall, env={"TMPDIR": str(self.root)})
        self.wait_for("pid")
        self.assertIn("in use by another run", self.call("gherkin-mutator", status=1).err)
        first.kill()
        first.wait()
        self.mutate("--only=m1", status=0)

    def test_a_header_edited_in_the_same_second_is_rebuilt(self):
        self.feature("Feature: F" + outline(["a"], "a", "1"))
        self.handlers('#include "check_it.h"\nAPS_STEP("a") { ck_assert(aps_int(step, "a") == 1 || !CHECK); }')
        for check, status in ((1, "killed"), (0, "survived")):
            os.utime(self.root / self.write("step_handlers/check_it.h", f"#define CHECK {check}\n"), (1, 1))
            self.assertEqual(self.mutate()["results"][0]["Status"], status)

    def test_awkward_paths_and_text_reach_no_shell(self):
        feature = self.feature(SUMS.replace("Add", "$(touch pwned) `touch pwned` %n%s"), "-f 'x\".feature")
        self.handlers(SUM_STEPS, "-h $(touch pwned)/-a b.c")
        for engine in ("compile", "fork"):
            self.mutate("--feature", feature, "--handlers", "-h $(touch pwned)", "--work-dir", "-w; touch pwned",
                        "--run-under=env", "--only=m1", "--engine", engine, status=0)
        self.assertFalse(self.exists("pwned"))

    def test_a_child_of_the_calling_shell_is_no_orphan(self):
        self.sums()
        run = self.call("bash", "-c", "exec gherkin-mutator --only=m1 > >(cat)")
        self.assertIn("total=1 killed=1", run.out)
