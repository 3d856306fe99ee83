"""gherkin-lsp, through the protocol."""

import json
import random
import textwrap
from urllib.parse import unquote

from editor import Editor
from harness import PRELUDE, Project

SHOP, STEPS = "features/my shop é.feature", "step_handlers/steps.c"
FIRST = PRELUDE.count("\n")  # of the lines above the handlers

FEATURE = textwrap.dedent("""\
    Feature: Shop
      Background:
        Given a shop
      Scenario Outline: Buying
        When I buy <count> apples
        Then the till says "thanks"
        Examples:
          | count |
          | 2     |
          | some  |
""")

HANDLERS = r"""
    APS_STEP("a shop") {}
    APS_STEP_EXPR("I buy {int} apple(s)/pear(s)") { aps_int(step, "$1"); }
    APS_STEP_EXPR("I buy {amount} apples") {}
    APS_STEP_REGEX("the till says \"(\\w+)\"") {}
    APS_STEP_EXPR("I pay $\\{ {string}") {}
    APS_STEP_EXPR("{word} pay {int}") {}
    APS_STEP_EXPR("we pay {float}") {}
    APS_PARAMETER_TYPE("amount", "some|many");
"""


def start_of(item):
    return item["range"]["start"]["line"] + 1


def apply(text, edits):
    lines = text.split("\n")
    for edit in edits:
        start, end = edit["range"]["start"], edit["range"]["end"]
        units = lines[start["line"]].encode("utf-16-le")
        units = units[:2 * start["character"]] + edit["newText"].encode("utf-16-le") + units[2 * end["character"]:]
        lines[start["line"]] = units.decode("utf-16-le")
    return "\n".join(lines)


class Served(Project):
    def serve(self, *options, snippets=False):
        self.log = self.root.parent / "log"
        with self.log.open("wb") as log:
            self.editor = editor = Editor(["gherkin-lsp", *options], self.root, self.env, log)
        self.addCleanup(lambda: self.assertEqual(editor.close(), 0, self.log.read_text()))
        editor.initialize(snippets)

    def build_shop(self, *arguments):
        self.feature(FEATURE, SHOP)
        self.write(STEPS, PRELUDE.replace("#line 1", "") + textwrap.dedent(HANDLERS).lstrip())
        self.make("acceptance-check", *arguments)

    def problems(self, name=SHOP):
        return sorted((start_of(each), each["severity"], each["message"]) for each in self.editor.problems(name))

    def places(self, method, name, line):
        return [(unquote(each["uri"]).removeprefix(f"file://{self.root}/"), start_of(each))
                for each in self.editor.ask(method, name, line)]


class Built(Served):
    def setUp(self):
        super().setUp()
        self.build_shop()
        self.serve()
        self.editor.open(SHOP)

    def test_every_fault_is_marked_as_you_type(self):
        self.assertEqual(self.problems(), [])
        self.editor.change(SHOP, FEATURE + "| 1 | 2 |\n| lots |\nScenario: More\nthen a shop\nAnd a shoop\nBut we pay 3\n" + "oops\n" * 30)
        problems = self.problems()
        self.assertEqual([(line, severity) for line, severity, _ in problems],
                         [(5, 1), (11, 1), (13, 2), (14, 1), (15, 1), (16, 1)] + [(line, 1) for line in range(17, 47)])
        for (_, _, message), part in zip(problems, ("undefined step", "has 2 cells", "no Then step", "wrong case",
                                                    'did you mean "a shop"', "ambiguous step", "no keyword")):
            self.assertIn(part, message)
        self.assertEqual(self.places("definition", SHOP, 16), [(STEPS, FIRST + 7), (STEPS, FIRST + 6)])
        self.editor.notify("textDocument/didClose", {"textDocument": {"uri": self.editor.uri(SHOP)}})
        self.assertEqual(self.problems(), [])

    def test_between_steps_and_handlers_also_after_edits(self):
        self.assertEqual([self.places("definition", SHOP, line) for line in (3, 4, 5, 6)],
                         [[(STEPS, FIRST + 1)], [], [(STEPS, FIRST + 2), (STEPS, FIRST + 3)], [(STEPS, FIRST + 4)]])
        self.feature("Feature: New\nScenario: S\nThen the till says \"no\"", "features/deep/new.feature")
        users = [(SHOP, 6), ("features/deep/new.feature", 3)]
        self.assertEqual(self.places("references", SHOP, 6), users)
        self.editor.open(STEPS, "\n\n" + self.read(STEPS))
        self.assertEqual(self.places("definition", SHOP, 6), [(STEPS, FIRST + 6)])
        self.assertEqual(self.places("references", STEPS, FIRST + 6), users)
        self.assertEqual(self.places("references", STEPS, 1), [])
        (self.root / users[1][0]).unlink()
        self.assertEqual(self.places("references", STEPS, FIRST + 6), users[:1])
        self.assertIsNone(self.editor.ask("formatting", STEPS))

    def test_completion_gives_steps_in_any_language(self):
        self.editor.change(SHOP, '# language: fr\nFonctionnalité: F\nScénario: S\nSoit the till says "hi"\n  Étant donné que I b')
        texts = {item["label"]: apply("\n" * 4 + "  Étant donné que I b", [item["textEdit"]]).split(" que ")[1]
                 for item in self.editor.ask("completion", SHOP, 5)}
        self.assertEqual(sorted(texts.values()), ["I buy {amount} apples", "I buy {int} apples", 'I pay ${ "{string}"', "a shop",
                                                  'the till says "hi"', "we pay {float}", "{word} pay {int}"])
        self.assertIsNone(self.editor.ask("completion", SHOP, 3))
        self.serve(snippets=True)
        self.assertIn(r'I pay \${ "${1:string}"', [item["textEdit"]["newText"] for item in self.editor.ask("completion", SHOP, 3)])

    def test_a_written_handler_compiles_and_is_known_after_the_next_run(self):
        self.feature(FEATURE + 'Scenario: More\nThen 3 "kinds" are left??)', SHOP)
        self.editor.change(SHOP, self.read(SHOP))
        self.assertEqual(self.editor.ask("codeAction", SHOP, 6), [])
        action, = self.editor.ask("codeAction", SHOP, 12)
        change, = action["edit"]["documentChanges"]
        self.assertEqual(change["textDocument"]["uri"], self.editor.uri(STEPS))
        self.write(STEPS, apply(self.read(STEPS), change["edits"]))
        self.assertEqual(self.editor.ask("codeAction", SHOP, 12), [])
        self.assertEqual(len(self.problems()), 1)
        self.make("acceptance-check")
        while self.editor.receive()["params"]["diagnostics"]:
            pass

    def test_half_typed_text_never_stops_the_server(self):
        generator = random.Random(1)
        pieces = ["\n", "|", '"""\n', "Rule: R\n", "Examples:\n", "Background:\n", "@a\n", "<", "😀", "\ud83d", "\0", "\r", "\\",
                  "equivalent: count (", "# language: xx\n", "Feature:"]
        for _ in range(150):
            text = FEATURE[:generator.randrange(len(FEATURE) * 2)]
            for _ in range(generator.randrange(4)):
                at = generator.choice([generator.randrange(len(text) + 1), text.rfind("\n", 0, generator.randrange(300)) + 1])
                text = text[:at] + generator.choice(pieces) + text[at:]
            self.editor.change(SHOP, text)
            for method in ("definition", "references", "completion", "codeAction", "formatting"):
                self.editor.ask(method, SHOP, generator.randrange(1, 14))
            self.assertTrue(all(start_of(each) <= text.count("\n") + 1 for each in self.editor.problems(SHOP)))


class Suites(Served):
    def test_nothing_is_built_or_run_and_the_first_build_is_noticed(self):
        self.feature(FEATURE, SHOP)
        self.serve()
        self.editor.open(SHOP)
        (line, severity, message), = self.problems()
        self.assertEqual((line, severity, "make acceptance-check" in message), (1, 3, True))
        self.assertEqual((self.places("definition", SHOP, 3), self.editor.ask("completion", SHOP, 3)), ([], None))
        self.assertFalse(self.exists("build"))
        self.build_shop()
        self.assertEqual(self.problems(), [])
        self.write("build/acceptance/suite.handlers", '{"folder": 1')
        self.assertEqual(len(self.problems()), 1)
        self.assertIn("suite.handlers:1:13: error: not valid JSON", self.log.read_text())

    def test_each_feature_goes_with_the_suite_that_holds_it(self):
        self.build_shop("ACCEPTANCE_BUILD=out/debug")
        other = self.feature("Feature: Other\nScenario: S\nThen a shop", "other/a.feature")
        self.handlers('APS_STEP("a shop") {}', "other/steps.c")
        self.make("acceptance-check", "ACCEPTANCE_BUILD=../elsewhere", "ACCEPTANCE_HANDLERS=other", "FEATURES=other")
        self.serve("--build-dir=../elsewhere")
        self.assertEqual([self.places("definition", name, 3)[0][0] for name in (SHOP, other)], [STEPS, "other/steps.c"])

    def test_the_first_handler_gets_a_file(self):
        self.write("Makefile", "ACCEPTANCE_STEPS = command\ninclude $(shell pkg-config --variable=makefile acceptance)\n")
        self.feature("Feature: F\nScenario: S\nWhen I run `true`\nThen it is new", SHOP)
        self.make("acceptance-check", status=2)
        self.serve()
        create, change = self.editor.ask("codeAction", SHOP, 4)[0]["edit"]["documentChanges"]
        self.assertEqual(create, {"kind": "create", "uri": self.editor.uri(STEPS)})
        self.write(STEPS, apply("", change["edits"]))
        self.make("acceptance-check")


class Survivors(Served):
    def marked(self, name, text):
        self.editor.open(name, text)
        found = [each for each in self.editor.problems(name) if each["severity"] == 2]
        return [apply(text, [{**each, "newText": "HERE"}]).split("\n")[start_of(each) - 1].strip() for each in found]

    def test_they_follow_their_lines_until_those_are_edited_or_killed(self):
        text = "Feature: F\r\nScenario: S\r\nGiven 😀 and 7\r\nThen it is 7 and not 12\r\n"
        self.feature(text.encode(), SHOP)
        handlers = """
            APS_STEP_EXPR("😀 and {int}") { *APS_WORLD(step, int) = aps_int(step, "$1"); }
            APS_STEP_EXPR("it is {int} and not {int}") { ck_assert_int_eq(*APS_WORLD(step, int), aps_int(step, "$1")); %s; }"""
        self.handlers(handlers % 'aps_int(step, "$2")')
        self.serve()
        self.make("probe", status=2)
        self.assertEqual(self.marked(SHOP, text), ["Then it is 7 and not HERE"])
        self.assertEqual(self.marked(SHOP, "# moved\r\n" + text), ["Then it is 7 and not HERE"])
        self.assertEqual(self.marked(SHOP, text.replace("12", "13")), [])
        self.handlers(handlers % 'ck_assert_int_eq(12, aps_int(step, "$2"))')
        self.make("probe")
        self.assertEqual(self.marked(SHOP, text), [])

    def test_those_of_source_mutation_are_marked_in_the_c_file(self):
        code = "int is_adult(int age)\n{\n    return age >= 18;\n}\n"
        self.write("src/age.c", code)
        self.write("Makefile", "ACCEPTANCE_SOURCES = src/age.c\ninclude $(shell pkg-config --variable=makefile acceptance)\n")
        self.feature("Feature: F\nScenario: S\nThen 40 is adult")
        self.handlers('int is_adult(int);\nAPS_STEP_EXPR("{int} is adult") { ck_assert(is_adult(aps_int(step, "$1"))); }')
        if "libclang" in self.make("mutate-source", status=2).err:
            self.skipTest("built without libclang")
        self.serve()
        self.assertEqual(set(self.marked("src/age.c", code)), {"return age HERE 18;", "return age >= HERE;"})


class Text(Served):
    def test_columns_are_in_utf_16(self):
        self.serve()
        self.editor.open(SHOP, "\ufeffFeature: F\r\nScenario: S\r\nThen a\r\n| 😀é | 😀 lost \r\n")
        found, = [each["range"] for each in self.editor.problems(SHOP) if each["severity"] == 1]
        self.assertEqual(found, {"start": {"line": 3, "character": 8}, "end": {"line": 3, "character": 15}})

    def test_tables_are_aligned_and_nothing_else_changes(self):
        start = 'Feature: F\nScenario: S\n|in|description|\nThen a\n"""\n|in|a doc string|\n"""\n'
        before = start + "  |a|名前|\n# why\n|e\u0301\\|😀|| # note\nExamples:\n|n|m|\n|100|\n"
        after = start + "  | a     | 名前 |\n# why\n  | e\u0301\\|😀 |      | # note\nExamples:\n| n   | m |\n| 100 |\n"
        self.serve()
        for ending in ("\n", "\r\n"):
            self.editor.open(SHOP, before.replace("\n", ending))
            self.assertEqual(apply(before.replace("\n", ending), self.editor.ask("formatting", SHOP)), after.replace("\n", ending))
        self.editor.change(SHOP, after)
        self.assertEqual(self.editor.ask("formatting", SHOP), [])
        self.editor.change(SHOP, 'Feature: F\nScenario: S\nThen a\n"""\n"""\nThn b\n"""\n|in|a doc string|\n"""\n')
        self.assertIsNone(self.editor.ask("formatting", SHOP))


class Protocol(Project):
    def test_bad_messages_are_refused_and_the_session_goes_on(self):
        editor = Editor(["gherkin-lsp", "--stdio"], self.root, self.env)
        self.addCleanup(editor.close)
        self.assertEqual(editor.request("shutdown")["error"]["code"], -32002)
        editor.initialize()
        for body, code in ((b"{", -32700), (b"[]", -32600), (b'{"id": 1, "method": "initialize"}', -32600),
                           (b'{"id": 1, "method": "no\xff"}', -32601), (b'{"id": 1, "method": "textDocument/definition"}', -32602)):
            editor.send_bytes(body)
            self.assertEqual(editor.response()["error"]["code"], code)
        editor.send_bytes(json.dumps({"id": 'a"b', "method": "shutdown"}).encode())
        self.assertEqual(editor.response(), {"jsonrpc": "2.0", "id": 'a"b', "result": None})

    def test_input_that_ends_or_is_no_protocol_fails(self):
        self.call("gherkin-lsp", status=1)
        self.assertIn("Content-Length", self.call("gherkin-lsp", stdin="hello\n\n", status=1).err)
