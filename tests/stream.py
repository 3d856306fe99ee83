"""Reads Cucumber Messages as their readers do: one envelope after another."""

import base64
import json


def members(node):
    """Every key and value in a tree."""
    if isinstance(node, dict):
        yield from node.items()
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        yield from members(child)


class Stream:
    """Refuses an ID that is given twice, or is referred to before it is given."""

    def __init__(self, text):
        self.envelopes = [next(iter(json.loads(line).items())) for line in text.split("\n")[:-1]]
        known = set()
        for kind, body in self.envelopes:
            for key, value in members(body):
                if key == "id":
                    assert value not in known, f"{kind}: a second {value}"
                    known.add(value)
                elif key.endswith(("Id", "Ids")) and key != "workerId":
                    assert known.issuperset(value if key.endswith("s") else [value]), f"{kind}: {key} {value} is unknown"

    def all(self, kind):
        return [body for each, body in self.envelopes if each == kind]

    def results(self):
        """For each attempt, the result of each test step."""
        return [[step["testStepResult"] for step in self.all("testStepFinished") if step["testCaseStartedId"] == attempt["id"]]
                for attempt in self.all("testCaseStarted")]

    def statuses(self):
        return [" ".join(result["status"] for result in attempt) for attempt in self.results()]

    def succeeded(self):
        (end,) = self.all("testRunFinished")
        return end["success"]


def content(attachment):
    body = attachment["body"]
    return base64.b64decode(body) if attachment["contentEncoding"] == "BASE64" else body.encode()
