"""The worker protocol in both directions, against counterparts that share no code with ours."""

import json
import sys

from harness import SUM_STEPS, SUMS, Project, outline, verdicts

SUMS_WORKER = """
    import json, os, sys, time
    print("start", file=open("starts", "a"))
    for line in sys.stdin:
        job = json.loads(line)
        print(line, end="", file=open("jobs", "a"))
        rows = json.load(open(job["feature_json"]))["scenarios"][0]["examples"]
        passed = all(int(row["a"]) + int(row["b"]) == int(row["sum"]) for row in rows)
        answer = {"id": job["id"], "outcome": "test_success" if passed else "test_failure",
                  "output": "a\\0b", "error": "", "duration": 125000000}
        exec(json.loads(sys.argv[1]).get(job["id"], ""))
        print(json.dumps(answer), flush=True)
"""


class OurWorker(Project):
    def ask(self, program, *jobs):
        lines = "".join((job if isinstance(job, str) else json.dumps(job)) + "\n" for job in jobs)
        return [json.loads(line) for line in self.call(program, "--worker", stdin=lines).out.splitlines()]

    def test_it_runs_the_ir_that_each_job_names(self):
        program = self.build("Feature: Other\nScenario: S\nGiven undefined", SUM_STEPS + """
            __attribute__((constructor)) static void chatter(void) { puts("from a constructor"); }
            APS_BEFORE("") { puts("from a hook"); getchar(); }
            APS_STEP("hang") { pause(); }""")
        for name, text in (("good", SUMS), ("bad", SUMS.replace("11", "12")), ("slow", "Feature: F" + outline(["hang"]))):
            self.write(f"{name}.json", json.dumps(self.parse(text)))

        def job(name, **more):
            return {"id": name, "feature_json": f"{name}.json", "generated_dir": "g", "work_dir": "w", **more}
        answers = self.ask(program, job("good", timeout="1m30s", unknown=[]), job("bad"), "", "nonsense", job("absent"),
                           job("slow", timeout="200ms"), job("good", timeout="soon"), job("good"))
        self.assertEqual([(answer["id"], answer["outcome"]) for answer in answers], [
            ("good", "test_success"), ("bad", "test_failure"), ("", "infrastructure_error"), ("absent", "infrastructure_error"),
            ("slow", "infrastructure_error"), ("good", "infrastructure_error"), ("good", "test_success")])
        self.assertEqual([bool(answer["error"]) for answer in answers], [False, False, True, True, True, True, False])
        self.assertIn("feature_json", self.ask(program, {"id": "bare"})[0]["error"])
        self.assertIn("from a hook", answers[0]["output"])
        self.assertGreater(answers[0]["duration"], 0)

    def test_what_other_mutators_send_and_can_read(self):
        program = self.build(SUMS + "Scenario: Unwritten\nGiven no handler\n", SUM_STEPS + """
            APS_STEP("flood") { for (int i = 0; i < 200000; i++) putchar(1); ck_abort_msg("the end"); }""")
        for name, step in (("reworded", "it is <p1>"), ("unwritten", "no handler"), ("flood", "flood")):
            self.write(f"{name}.json", json.dumps({"name": "F", "background": None, "scenarios": [
                {"name": "S", "steps": [{"keyword": "Given", "text": step, "parameters": None}], "examples": [{"p1": "hello"}]}]}))
        jobs = "".join(json.dumps({"id": name, "feature_json": f"{name}.json"}) + "\n" for name in ("reworded", "unwritten", "flood"))
        lines = self.call(program, "--worker", stdin=jobs).out.splitlines()
        self.assertEqual([json.loads(line)["outcome"] for line in lines], ["infrastructure_error", "test_failure", "test_failure"])
        self.assertLess(len(lines[2].encode()), 64 * 1024)
        self.assertIn("the end", lines[2])


class TheirWorker(Project):
    def drive(self, faults, *options):
        self.feature(SUMS)
        worker = self.script("worker.py", SUMS_WORKER, sys.executable)
        self.write("faults.json", json.dumps(faults))
        return self.mutate("--runner-worker", f'{worker} "$(cat faults.json)"', *options, env={"CC": "false"})

    def test_it_gets_the_standard_keys_and_stays_alive(self):
        report = self.drive({}, "--generated-dir=theirs")
        self.assertEqual(verdicts(report), [("killed", "")] * 6)
        self.assertEqual((report["results"][0]["Duration"], report["results"][0]["Output"]), (125000000, "a\ufffdb"))
        jobs = [json.loads(line) for line in self.read("jobs").splitlines()]
        self.assertEqual([job["id"] for job in jobs], "baseline m1 m1 m1 m2 m2 m2 m3 m3 m3 control-1 m4 m4 m4 m5 m5 m5 m6 m6 m6 control-2".split())
        folder = f"{self.root}/build/acceptance-mutation/m1"
        self.assertEqual(jobs[1], {"id": "m1", "feature_json": f"{folder}/feature.json", "generated_dir": "theirs",
                                   "work_dir": folder, "timeout": "10s"})
        self.assertEqual(self.read("starts"), "start\n")

    def test_one_that_dies_hangs_or_talks_nonsense_costs_one_job(self):
        report = self.drive({"m1": "os._exit(1)", "m2": "print('nonsense', flush=True)", "m3": "answer['id'] = 'm9'",
                             "m4": "answer['outcome'] = 'maybe'", "m5": "time.sleep(100)"}, "--mutation-timeout=2s")
        self.assertEqual(verdicts(report), [("error", "worker")] * 4 + [("error", "timeout"), ("killed", "")])
        self.assertEqual(self.read("starts"), "start\n" * 6)

    def test_a_mutant_gets_ten_times_the_unmutated_time(self):
        self.drive({"baseline": "answer['duration'] = 2500000000"}, "--only=m1")
        self.assertEqual(json.loads(self.read("jobs").splitlines()[1])["timeout"], "25s")

    def test_one_that_always_fails_kills_nothing(self):
        self.assertEqual(set(verdicts(self.drive({"baseline": "answer['outcome'] = 'test_failure'"}))), {("error", "baseline")})

    def test_our_program_can_be_that_worker(self):
        self.feature(SUMS)
        report = self.mutate("--runner-worker", self.build(SUMS, SUM_STEPS) + " --worker", "--workers=2", status=0)
        self.assertEqual(verdicts(report), [("killed", "assertion")] * 6)

    def test_our_program_as_that_worker_keeps_to_the_tags(self):
        feature = SUMS + "@wip\nScenario: Later\nGiven no such step"
        self.feature(feature)
        worker = self.build(feature, SUM_STEPS) + " --worker"
        self.mutate("--dialect=full", "--runner-worker", worker, "--tags=not @wip", status=0)
        self.mutate("--dialect=full", "--runner-worker", worker + " --tags 'not @wip'", status=0)
