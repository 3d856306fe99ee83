"""Cucumber's Compatibility Kit, from npm: its features, our handlers, and the messages that it expects."""

import json
import shlex
from hashlib import sha256
from pathlib import Path

from harness import Project, words
from integration.test_messages import features_in
from stream import Stream, content

HERE = Path(__file__).resolve().parent

LEFT_OUT = {
    "markdown",  # we read no features in Markdown
    "multiple-features-reversed",  # needs an option for the reverse order
    "test-run-exception",  # needs an option that breaks the runner
    "unknown-parameter-type",  # we refuse such a handler before anything runs
}
SAME_HOOKS = {"hooks-named": "hooks", "hooks-undefined": "hooks"}


def course_of(stream):
    """What happened, in order, without IDs, times and the words of failures."""
    names = {pickle["id"]: pickle["name"] for pickle in stream.all("pickle")}
    cases = {case["id"]: case for case in stream.all("testCase")}
    steps = {step["id"]: step for case in cases.values() for step in case["testSteps"]}
    tellers = {
        "testCaseStarted": lambda body: (names[cases[body["testCaseId"]]["pickleId"]], body["attempt"]),
        "testStepStarted": lambda body: ("hookId" in steps[body["testStepId"]],
                                         len(steps[body["testStepId"]].get("stepDefinitionIds", []))),
        "suggestion": lambda body: None,
        "attachment": lambda body: (body["mediaType"], body.get("fileName"), sha256(content(body)).hexdigest()),
        "testStepFinished": lambda body: body["testStepResult"]["status"],
        "testCaseFinished": lambda body: body["willBeRetried"],
        "testRunHookFinished": lambda body: body["result"]["status"],
        "testRunFinished": lambda body: body["success"],
    }
    return [(kind, tellers[kind](body)) for kind, body in stream.envelopes if kind in tellers]


class CompatibilityKit(Project):
    maxDiff = None

    def compile_shared_handlers(self):
        flags = shlex.split(self.call("pkg-config", "--cflags", "acceptance").out)
        self.call(*words("CC", "cc"), *words("CFLAGS"), *flags, "-c", *HERE.glob("kit/*.c"))
        return sorted(self.root.glob("*.o"))

    def run_sample(self, sample, handlers):
        tests = []
        for feature in sorted(sample.glob("*.feature")):
            tests.append(f"{feature.stem}_test.c")
            self.call("gherkin-parser", "--dialect=full", feature, "ir.json")
            self.call("acceptance-generator", "ir.json", tests[-1])
        own = HERE.glob(f"kit/samples/{SAME_HOOKS.get(sample.name, sample.name)}.c")
        options = [word for file in sample.glob("*.arguments.txt") for word in file.read_text().split()]
        program = self.compile("-DAPS_SUITE", *tests, *own, *handlers)
        return self.call(program, "--format", "message", *options, env={"SAMPLE": str(sample)}, status=None)

    def test_45_samples(self):
        manifest = self.call("node", "-p", "require.resolve('@cucumber/compatibility-kit/package.json')").out.strip()
        samples = [each for each in sorted(Path(manifest).parent.glob("features/*")) if each.name not in LEFT_OUT]
        self.assertEqual(len(samples), 45)
        handlers = self.compile_shared_handlers()
        for sample in samples:
            with self.subTest(sample.name):
                run = self.run_sample(sample, handlers)
                self.write(f"{sample.name}.ndjson", run.out.encode())
                ours, theirs = Stream(run.out), Stream((sample / f"{sample.name}.ndjson").read_text())
                self.assertEqual(course_of(ours), course_of(theirs))
                self.assertEqual(features_in(ours.envelopes), features_in(theirs.envelopes))
                self.assertEqual(run.returncode, 0 if theirs.succeeded() else 1)
        streams = [f"{sample.name}.ndjson" for sample in samples]
        self.assertEqual(json.loads(self.call("node", HERE / "messages.cjs", "check", *streams).out), [])
