"""The rules of docs/probes.md, through the real mutator: roles, decisions, edges and exemptions."""

from harness import ENGINES, Project

STEPS = r"""
    struct world { int64_t number; char text[200]; bool is_on; };
    #define WORLD APS_WORLD(step, struct world)
    static void note(const char *text) {
        FILE *log = fopen("seen", "a");
        fprintf(log, "%s\n", text);
        fclose(log);
    }

    APS_STEP_EXPR("I add {int}") { WORLD->number += aps_int(step, "$1"); }
    APS_STEP_EXPR("I ignore {int}") { aps_int(step, "$1"); }
    APS_STEP_EXPR("it is {int}") { ck_assert_int_eq(WORLD->number, aps_i64(step, "$1")); }
    APS_STEP_EXPR("it is at least {int}") { ck_assert_int_ge(WORLD->number, aps_i64(step, "$1")); }
    APS_STEP("it is adult") { ck_assert_int_ge(WORLD->number, 18); }
    APS_STEP("it is small") { ck_assert_int_le(WORLD->number, 100); }
    APS_STEP("it is as the row says") { ck_assert_int_eq(WORLD->number, aps_i64(step, "total")); }

    APS_STEP_EXPR("I write {string}") { snprintf(WORLD->text, 200, "%s", aps_str(step, "$1")); }
    APS_STEP_EXPR("I read {string}") { ck_assert_str_eq(WORLD->text, aps_str(step, "$1")); }
    APS_STEP_EXPR("I read {string} in any case") { ck_assert(!strcasecmp(WORLD->text, aps_str(step, "$1"))); }
    APS_STEP_EXPR("I note {string}") { note(aps_str(step, "$1")); }

    APS_STEP("I switch it on") { WORLD->is_on = true; }
    APS_STEP("it is on") { ck_assert(WORLD->is_on); }
    APS_STEP("nothing happens") {}
"""


def scenario(*lines, title="S"):
    """Lines that start with '|' after a line `Examples:` make it an outline."""
    keyword = "Scenario Outline" if "Examples:" in lines else "Scenario"
    return "\n".join([f"{keyword}: {title}", *lines, ""])


def tried(result):
    return [(probe["Name"], probe["Value"]) for probe in result["Probes"]]


def passing(result):
    return [probe["Value"] for probe in result["Probes"] if probe["Status"] == "survived"]


def verdict(result):
    return result["Role"], result["Status"], result["Reason"]


class Probed(Project):
    def run_on(self, scenarios, *options, steps="", heading="Feature: F"):
        """Each result by its path, less the '$.' in front; self.report is the whole report."""
        self.feature("\n".join([heading, *scenarios]))
        self.handlers(STEPS + steps)
        self.report = self.mutate(*options)
        return {result["Mutation"]["Path"][2:]: result for result in self.report["results"]}

    def probe(self, *scenarios, options=(), **keywords):
        return self.run_on(scenarios, "--probe", *options, **keywords)

    def seen(self):
        return set(self.read("seen").splitlines())


class Roles(Probed):
    def test_and_but_and_a_star_take_the_role_before_them(self):
        english = scenario("* I add 1", "Given I add 2", "And I add 3", "When I add 4", "But I add 5", "Then it is 15",
                           "And it is 15", "But it is 15", "* it is 15", "When I add 1", "* I add 1", "Then it is 17")
        roles = [result["Role"] for result in self.probe(english).values()]
        self.assertEqual(roles, ["input"] * 5 + ["expectation"] * 4 + ["input"] * 2 + ["expectation", "scenario"])
        self.assertEqual([result["Mutation"]["ID"] for result in self.report["results"]], [f"p{n}" for n in range(1, 14)])
        self.assertEqual(self.report["summary"]["Killed"], 13)

    def test_keywords_of_another_language_give_the_same_roles(self):
        results = self.probe("Szenario: S\nAngenommen I add 2\nUnd I add 3\nDann it is 5\nAber it is at least 5",
                             heading="# language: de\nFunktionalität: F")
        self.assertEqual([verdict(result)[::2] for result in results.values()],
                         [("input", "assertion")] * 2 + [("expectation", "assertion"), ("expectation", "loose"),
                                                         ("scenario", "assertion")])

    def test_a_column_that_a_then_step_only_reads_is_an_expectation(self):
        results = self.probe(scenario("Given I add <total>", "Then it is as the row says", "Examples:",
                                      "| total | spare |", "| 4 | 9 |"))
        self.assertEqual(verdict(results["scenarios[0].examples[0].total"]), ("expectation", "killed", "assertion"))
        self.assertEqual(verdict(results["scenarios[0].examples[0].spare"]), ("input", "survived", "unused-column"))

    def test_only_then_steps_see_a_changed_expectation(self):
        outline = scenario('Given I write "<text>"', 'When I note "<text>"', 'Then I read "<text>" in any case',
                           'When I note "<text>"', "Examples:", "| text |", "| Ada |")
        for engine in ENGINES:
            result = self.probe(outline, options=["--engine", engine, "--only=p1"])["scenarios[0].examples[0].text"]
            self.assertEqual(verdict(result), ("expectation", "survived", "loose"))
            self.assertEqual(passing(result), ["aDA"])
            self.assertEqual(self.seen(), {"Ada"})

    def test_a_round_trip_through_a_table_and_a_doc_string(self):
        results = self.probe(scenario("Given I keep:", "| <text> |", "Then I have:", '"""', "<text>", '"""',
                                      "Examples:", "| text |", "| Ada |"), steps="""
            APS_STEP("I keep:") {
                aps_exempt(step, "$table", "longer");
                snprintf(WORLD->text, 200, "%s", aps_table_rows(step) ? aps_table_cell(step, 0, 0) : "");
            }
            APS_STEP("I have:") { aps_assert_text(step, WORLD->text, aps_doc_string(step)); }""")
        self.assertEqual({path: verdict(result)[:2] for path, result in results.items()}, {
            "scenarios[0].steps[0].table": ("input", "killed"),
            "scenarios[0].examples[0].text": ("expectation", "killed"),
            "scenarios[0]": ("scenario", "killed")})

    def test_a_backgrounds_input_must_matter_in_some_execution(self):
        results = self.probe("Background:\nGiven I add 5\nAnd I ignore 6\n",
                             scenario("When I switch it on", "Then it is on"),
                             "Rule: R\nBackground:\nGiven I add 2\nThen it is at least 7\n",
                             scenario("When I switch it on", "Then it is on"),
                             scenario("Then it is 7"))
        self.assertEqual({path: verdict(result) for path, result in results.items() if "background" in path}, {
            "background[0].arguments[0]": ("input", "killed", "assertion"),
            "background[1].arguments[0]": ("input", "survived", "no-effect"),
            "rules[0].background[0].arguments[0]": ("input", "killed", "assertion"),
            "rules[0].background[1].arguments[0]": ("expectation", "survived", "loose")})


class Decisions(Probed):
    def test_an_expectation_gets_every_probe_and_an_input_stops_at_its_first_kill(self):
        results = self.probe(scenario("Given I add 1500", "Then it is at least 1500"))
        self.assertEqual(tried(results["scenarios[0].steps[0].arguments[0]"]), [("higher", "1501"), ("lower", "1499")])
        loose = results["scenarios[0].steps[1].arguments[0]"]
        self.assertEqual(tried(loose), [("higher", "1501"), ("lower", "1499"), ("negated", "-1500"), ("wrapped", "1756"),
                                        ("wrapped", "67036"), ("wrapped", "4294968796"), ("shorter", "150")])
        self.assertEqual(passing(loose), ["1499", "-1500", "150"])
        self.assertEqual(loose["Mutation"]["Mutated"], "1499")

    def test_an_input_that_does_not_matter_gets_near_probes_then_peers_then_far_ones(self):
        results = self.probe(scenario("Given I ignore <n>", 'And I note "<s>"', "Then nothing happens", "Examples:",
                                      "| n | s |", "| 5 | x |", "| 20 | yy |", "| 30 | zz |", "| 40 | ww |"))
        number, text = (results[f"scenarios[0].examples[0].{column}"] for column in "ns")
        self.assertEqual(verdict(number), ("input", "survived", "no-effect"))
        self.assertEqual(tried(number)[5:], [("wrapped", "4294967301"), ("other", "20"), ("other", "30"), ("zero", "0"),
                                             ("thousandfold", "5000")])
        self.assertEqual(tried(results["scenarios[0].examples[1].s"])[-3:], [("other", "zz"), ("other", "ww"), ("empty", "")])
        self.assertEqual(text["Status"], "survived")

    def test_a_refusal_does_not_end_an_input(self):
        results = self.probe(scenario("Given the colour <colour>", "Then it is <code>", "Examples:", "| colour | code |",
                                      "| red | 3 |", "| blue | 4 |"), steps="""
            APS_STEP_REGEX("^the colour (red|blue)$") { WORLD->number = (int64_t)strlen(aps_str(step, "$1")); }""")
        colour = results["scenarios[0].examples[0].colour"]
        self.assertEqual(verdict(colour), ("input", "killed", "assertion"))
        self.assertEqual(tried(colour)[-1], ("other", "blue"))

    def test_json_that_is_only_parsed_makes_no_difference_unless_a_then_step_parses_it(self):
        document = '"""', "{", '"on": true,', '"tags": [null]', "}", '"""'
        results = self.probe(scenario("Given I load:", *document, "And I switch it on", "Then it is on"),
                             scenario("Given I keep:", *document, "Then it is JSON"), steps="""
            #include <cjson/cJSON.h>
            static void parse(const char *text) {
                cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
                ck_assert(json);
                cJSON_Delete(json);
            }
            APS_STEP("I load:") { parse(aps_doc_string(step)); }
            APS_STEP("I keep:") { snprintf(WORLD->text, 200, "%s", aps_doc_string(step)); }
            APS_STEP("it is JSON") { parse(WORLD->text); }""")
        self.assertEqual(verdict(results["scenarios[0].steps[0].docString"]), ("input", "survived", "no-effect"))
        self.assertEqual(verdict(results["scenarios[1].steps[0].docString"]), ("input", "killed", "assertion"))

    def test_a_peer_that_the_next_step_expects_too_is_not_tried(self):
        steps = 'APS_STEP_EXPR("it has {string}") { ck_assert(!strcmp(aps_str(step, "$1"), "left") || !strcmp(aps_str(step, "$1"), "right")); }'
        results = self.probe(scenario('Then it has "left"', 'And it has "<side>"', "Examples:", "| side |", "| right |"),
                             scenario('Then it has "left"', "When nothing happens", 'Then it has "right"'), steps=steps)
        self.assertEqual([passing(result) for result in results.values() if result["Role"] == "expectation"],
                         [[], [], ["right"], ["left"]])

    def test_the_edge_is_the_last_value_that_passes(self):
        results = self.probe(scenario("Given I add <age>", "Then it is adult", "Examples:", "| age |", "| 30 |"),
                             scenario("Given I add <n>", "Then it is small", "Examples:", "| n |", "| 40 |", "| 100 |"))
        edges = [results[path].get("Edge") for path in
                 ("scenarios[0].examples[0].age", "scenarios[1].examples[0].n", "scenarios[1].examples[1].n")]
        self.assertEqual(edges[:2], ["18", "100"])
        self.assertFalse(edges[2])
        notes = [line for line in self.diagnostics.splitlines() if ": note: " in line]
        self.assertEqual(len(notes), 1)
        self.assertRegex(notes[0], r"a-feature.feature:7:3: note: .*\b18\b")
        self.assertEqual(self.report["summary"]["Killed"], self.report["summary"]["Total"])

    def test_an_edge_is_a_limit_that_someone_could_have_written(self):
        results = self.probe(scenario("Given I add 1940", "Then it is unsigned and early"),
                             scenario("Given I add 300", "Then its square fits"),
                             scenario("Given I add 30", "Then it is positive"),
                             scenario("Given I add 2000", "Then a tenth off leaves enough"),
                             scenario("Given I add 30", "Then it is below the bid of 75"), steps="""
            APS_STEP("it is unsigned and early") { ck_assert((unsigned)WORLD->number <= 1957); }
            APS_STEP("its square fits") { ck_assert(llabs(WORLD->number) <= 46340); }
            APS_STEP("a tenth off leaves enough") { ck_assert(WORLD->number - WORLD->number / 10 >= 1800); }
            APS_STEP("it is positive") { ck_assert(WORLD->number > 0); }
            APS_STEP_EXPR("it is below the bid of {int}") { ck_assert(WORLD->number < aps_i64(step, "$1")); }""")
        inputs = [result for result in results.values() if result["Role"] == "input"]
        self.assertEqual([(result["Status"], result.get("Edge") or None) for result in inputs], [("killed", "1957")] + [("killed", None)] * 4)

    def test_the_one_row_that_differs_decides_however_many_others_there_are(self):
        rows = [f"| day{number:03} | open |" for number in range(100)] + ["| day050a | shut |"]
        results = self.probe(scenario("Given the day is <day>", "Then the shop is <state>", "Examples:", "| day | state |", *rows),
                             options=["--only=p1,p161"], steps="""
            APS_STEP_EXPR("the day is {word}") { WORLD->is_on = strcmp(aps_str(step, "$1"), "day050a"); }
            APS_STEP_EXPR("the shop is {word}") { ck_assert_str_eq(WORLD->is_on ? "open" : "shut", aps_str(step, "$1")); }""")
        self.assertEqual([(verdict(result), tried(result)[-1]) for result in results.values()],
                         [(("input", "killed", "assertion"), ("other", "day050a"))] * 2)

    def test_a_scenario_is_vacuous_unless_one_of_its_then_steps_can_fail(self):
        results = self.probe(scenario("When I switch it on", "Then it is on"),
                             scenario("Given I switch it on", "When nothing happens", "Then it is on"),
                             scenario("Given I switch it on", "When nothing happens", "Then nothing happens"),
                             scenario("Given I add 5", "When it is 5", "Then nothing happens"),
                             scenario("When I switch it on"))
        self.assertEqual([results[f"scenarios[{i}]"]["Reason"] for i in range(5)], ["assertion"] * 2 + ["vacuous"] * 3)
        self.assertEqual(tried(results["scenarios[1]"]),
                         [("omitted", "When nothing happens"), ("omitted", "Given I switch it on")])

    def test_a_probe_that_times_out_decides_nothing(self):
        results = self.probe(scenario("Given I hang above 5", "Then it is 5"),
                             scenario("Given I hang above 5", "When I switch it on", "Then it is on"),
                             options=["--mutation-timeout=1s", "--workers=2", "--only=p1,p4"], steps="""
            APS_STEP_EXPR("I hang above {int}") { if ((WORLD->number = aps_i64(step, "$1")) == 6) pause(); }""")
        decided, undecided = results.values()
        self.assertEqual([probe["Status"] for probe in decided["Probes"]], ["error", "killed"])
        self.assertEqual(verdict(decided), ("input", "killed", "assertion"))
        self.assertEqual(verdict(undecided), ("input", "error", "timeout"))


class NoFalseVerdict(Probed):
    def test_a_change_that_keeps_a_handler_from_its_doc_string_kills_nothing(self):
        results = self.probe(scenario("When I send 1 copies of:", '"""', "ping", '"""'), steps="""
            APS_STEP_EXPR("I send {int} copies of:") { if (aps_i64(step, "$1") > 0) aps_doc_string(step); }""")
        self.assertEqual({result["Status"] for result in results.values()}, {"survived"})

    def test_a_check_that_is_as_exact_as_its_type_allows_is_not_loose(self):
        cases = (("double", "1208925819614629174706176"), ("strtod", "1152921504606846976"), ("atoi", "50"), ("float", "8000000"),
                 ("rounded", "3.14"), ("strtod", "1.50"))
        results = self.probe(*(scenario(f'Given I write "{value}"', f"Then the {kind} is {value}") for kind, value in cases), steps="""
            #define ACTUAL strtod(WORLD->text, NULL)
            APS_STEP_EXPR("the double is {word}") { ck_assert(ACTUAL == aps_double(step, "$1")); }
            APS_STEP_EXPR("the strtod is {word}") { ck_assert(ACTUAL == strtod(aps_str(step, "$1"), NULL)); }
            APS_STEP_EXPR("the atoi is {word}") { ck_assert(ACTUAL == atoll(aps_str(step, "$1"))); }
            APS_STEP_EXPR("the float is {word}") { ck_assert((float)ACTUAL == (float)aps_double(step, "$1")); }
            APS_STEP_EXPR("the rounded is {word}") { ck_assert_double_eq_tol(ACTUAL + 0.0016, aps_double(step, "$1"), 0.005); }""")
        self.assertEqual([(result["Status"], passing(result)) for result in results.values() if result["Role"] == "expectation"],
                         [("killed", [])] * len(cases))

    def test_the_same_json_in_other_words_is_no_probe(self):
        pairs = (('{"a":1.5}', '{"a":1.50}'), ('[{"x":1,"y":2}]', '[{"y":2,"x":1}]'), ('["é"]', r'["\u00e9"]'), ("[[1,2]]", "[[2,1]]"))
        steps = "".join(f'APS_STEP_EXPR("number {number} is {{}}") {{}}' for number in range(len(pairs)))
        results = self.probe(*(scenario(f"Then number {number} is {text}") for number, pair in enumerate(pairs) for text in pair), steps=steps)
        others = [value for result in results.values() if result["Role"] == "expectation" for name, value in tried(result) if name == "other"]
        self.assertEqual(others, ["[[2,1]]", "[[1,2]]"])

    def test_merged_shards_say_that_everything_was_skipped(self):
        for shard in "12":
            self.probe(scenario("Given I add 1", "Then it is 1"), steps='APS_BEFORE_ALL() { aps_skip(step, "no server"); }',
                       options=[f"--shard={shard}/2", f"--report=json={shard}.json"])
        self.assertIn("nothing was tested", self.call("gherkin-mutator", "--merge", "1.json", "2.json").err)


class Exemptions(Probed):
    HANDLERS = """
        APS_STEP_EXPR("it contains {string}") {
            aps_exempt(step, "$1", "shorter, case");
            ck_assert(strstr(WORLD->text, aps_str(step, "$1")));
        }
        APS_STEP_EXPR("I delete {string}") { aps_exempt(step, "$1", "all"); note(aps_str(step, "$1")); }
        APS_STEP("I delete the <path>") { aps_exempt(step, "path", "all"); note(aps_str(step, "path")); }
        APS_STEP("I run:") { aps_exempt(step, "$doc", "all"); note(aps_doc_string(step)); }
        APS_STEP("I delete:") {
            aps_exempt(step, "$table", "all");
            for (size_t row = 0; row < aps_table_rows(step); row++) note(aps_table_cell(step, row, 0));
        }
        APS_STEP("I copy:") {
            while (aps_next_row(step)) {
                aps_exempt(step, "to", "all");
                note(aps_str(step, "to"));
                WORLD->number += aps_int(step, "size");
            }
        }
    """

    def test_a_handler_says_once_what_it_means(self):
        results = self.probe(scenario('Given I write "disk full"', 'Then it contains "disk"'),
                             scenario('Given I write "<text>"', 'Then it contains "<part>"', "Examples:",
                                      "| text | part |", "| no such file | no such |", "| access denied | denied |"),
                             steps=self.HANDLERS)
        expectations = [result for result in results.values() if result["Role"] == "expectation"]
        self.assertEqual([result["Status"] for result in expectations], ["killed"] * 3)
        self.assertEqual({name for result in expectations for name, _ in tried(result)}, {"longer", "altered", "other"})

    def test_what_a_given_step_exempts_is_still_probed_in_a_then_step(self):
        results = self.probe(scenario('Given I log in as "<name>"', 'Then I read "<name>" in any case', "Examples:", "| name |", "| Ann |"),
                             steps="""APS_STEP_EXPR("I log in as {string}") {
                                 aps_exempt(step, "$1", "case");
                                 strcpy(WORLD->text, aps_str(step, "$1"));
                             }""")
        self.assertEqual(passing(results["scenarios[0].examples[0].name"]), ["aNN"])

    def test_what_one_then_step_exempts_is_still_probed_in_another(self):
        steps = self.HANDLERS + 'APS_STEP_EXPR("it starts with {string}") { ck_assert(strstr(WORLD->text, aps_str(step, "$1")) == WORLD->text); }'
        outlines = [scenario('Given I write "Ann"', 'Then it contains "<name>"', f'And {check} "<name>"', "Examples:", "| name |", "| Ann |")
                    for check in ("I read", "it starts with")]
        for engine in ENGINES:
            results = self.probe(*outlines, steps=steps, options=["--engine", engine, "--only=p2,p5"])
            self.assertEqual([passing(result) for result in results.values()], [[], ["An"]])
            line = self.read("step_handlers/steps.c").split("#line 1\n")[1].count("\n") + 1
            self.assertIn(f"steps.c:{line}", self.diagnostics)

    def test_an_extra_row_invents_no_value_in_a_column_that_the_scenario_exempts(self):
        self.probe(scenario("equivalent: path (all) -- they are deleted", "When I remove:", "| path |", "| keep/a |", "| keep/b |"),
                   steps='APS_STEP("I remove:") { while (aps_next_row(step)) note(aps_str(step, "path")); }')
        self.assertEqual(set(self.seen()), {"keep/a", "keep/b"})

    def test_a_table_that_is_a_map_need_only_exempt_its_order(self):
        results = self.probe(scenario("Then the set is:", "| n |", "| 1 |", "| 2 |"), steps="""
            APS_STEP("the set is:") {
                aps_exempt(step, "$table", "reordered");
                unsigned members = 0;
                while (aps_next_row(step)) members |= aps_u64(step, "n") < 8 ? 1U << aps_u64(step, "n") : 1;
                ck_assert_uint_eq(members, 6);
            }""")
        self.assertIn(("longer", "| n |\n| 1 |\n| 2 |\n| 3 |"), tried(results["scenarios[0].steps[0].table"]))
        self.assertEqual(self.report["summary"]["Survived"], 0)

    def test_all_keeps_a_value_from_every_change_in_every_mode(self):
        outline = scenario('Given I delete "a"', 'And I delete "<name>"', "And I delete the <path>", 'And I delete "in/<part>"',
                           "And I run:", '"""', "d", '"""', "And I run:", '"""', "<line>", '"""',
                           "And I delete:", "| e |", "| <cell> |", "And I copy:", "| to | size |", "| i | 1 |", "| <to> | 2 |",
                           "Then it is <sum>", "Examples:", "| name | path | part | line | cell | to | sum |",
                           "| b | c | f | g | h | j | 3 |")
        for options, skipped in ((["--probe"], 11), (["--dialect=full"], 6), (["--dialect=full", "--scope=all", "--engine=fork"], 10)):
            with self.subTest(options):
                self.run_on([outline], *options, steps=self.HANDLERS)
                self.assertEqual(self.seen(), {*"abcdeghij", "in/f"})
                self.assertEqual(self.report["summary"]["Skipped"], skipped)
                self.assertEqual(self.report["summary"]["Killed"], self.report["summary"]["Total"])

    def test_each_form_of_an_equivalent_line(self):
        any_case = 'Given I write "Ada"', 'Then I read "<name>" in any case', "Examples:", "| name |", "| Ada |"
        ignored = "Given I ignore <n>", "And I ignore 100", "And I switch it on", "Then it is on", "Examples:", "| n |", "| 100 |", "| 7 |"
        results = self.probe(scenario("equivalent: name -- it is an expectation, so it stays", *any_case),
                             scenario("equivalent: name (case) -- names have no case", *any_case),
                             scenario('equivalent: "Ada" (case) -- the same', *any_case),
                             scenario("equivalent: n -- any", *ignored),
                             scenario('equivalent: "100" -- any', *ignored),
                             scenario('equivalent: n = "100" -- any', *ignored),
                             scenario("equivalent: (vacuous) -- it must only not crash", "When nothing happens"))
        self.assertEqual([path for path, result in results.items() if result["Status"] != "killed"], [
            "scenarios[0].examples[0].name",
            "scenarios[3].steps[1].arguments[0]",
            "scenarios[4].examples[1].n",
            "scenarios[5].steps[1].arguments[0]", "scenarios[5].examples[1].n"])
        self.assertNotIn("case", dict(tried(results["scenarios[1].examples[0].name"])))
        self.assertEqual(self.report["summary"]["Skipped"], 6)

    def test_a_value_with_no_probe_left_is_skipped(self):
        results = self.probe(scenario('equivalent: "yes" (other) -- both work', 'Given I note "yes"',
                                      "When I switch it on", "Then it is on"))
        self.assertEqual(list(results), ["scenarios[0]"])
        self.assertEqual(self.report["summary"]["Skipped"], 1)

    def test_a_text_that_is_no_argument_is_an_error(self):
        self.feature("Feature: F\n" + scenario('equivalent: "switch" -- any', "When I switch it on", "Then it is on"))
        self.handlers(STEPS)
        run = self.call("gherkin-mutator", "--probe", status=1)
        self.assertRegex(run.err, r"a-feature.feature:3:\d+: error: 'equivalent:' names \"switch\"")


class FullValueRules(Probed):
    def test_a_handler_that_only_parses_kills_no_mutant(self):
        shapes = {"1,2,3": "^[0-9]+,[0-9]+,[0-9]+$", "2,400": "^[0-9],[0-9]{3}$", '"apple"': '^"[^"]+"$', "'12'": "^'[0-9]+'$",
                  "0xA5": "^0x[0-9A-F]{2}$", "0x00": "^0x[0-9A-F]{2}$", "no": "^yes$", "on": "^off$", "10 km": "^1[0-9] km$",
                  "19,99 €": "^1[0-9],99 €$", "v1.2.3": "^v[0-9][.][0-9][.][0-9]$", "10.0.0.1": "^1[0-9]([.][0-9]){3}$"}
        rows = [f"| {value} | {value} | {pattern} |" for value, pattern in shapes.items() for _ in range(5)]
        outline = scenario("Then it parses", "Examples:", "| value | written | pattern |", *rows)
        results = self.run_on([outline], "--dialect=full", "--engine=fork", steps="""
            #include <regex.h>
            APS_STEP("it parses") {
                aps_exempt(step, "written", "all");
                aps_exempt(step, "pattern", "all");
                const char *value = aps_str(step, "value");
                regex_t shape;
                ck_assert(regcomp(&shape, aps_str(step, "pattern"), REG_EXTENDED) == 0);
                bool fits = regexec(&shape, value, 0, NULL, 0) == 0;
                regfree(&shape);
                ck_assert(fits || strcmp(value, aps_str(step, "written")) == 0);
            }""")
        self.assertEqual(len(results), len(rows))
        self.assertEqual([result["Mutation"]["Description"] for result in results.values() if result["Status"] != "survived"], [])
        self.assertEqual([result for result in results.values() if result["Mutation"]["Original"] == result["Mutation"]["Mutated"]], [])

    def test_a_column_that_only_the_title_names_is_skipped(self):
        outline = scenario("Given I add <n>", "Then it is 2", "Examples:", "| case | n |", "| two | 2 |", title="<case> and <n>")
        for options in (["--dialect=full"], ["--probe"]):
            results = self.run_on([outline], *options)
            self.assertIn("scenarios[0].examples[0].n", results)
            self.assertNotIn("scenarios[0].examples[0].case", results)
            self.assertEqual(self.report["summary"]["Skipped"], 1)
