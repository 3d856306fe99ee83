// Prints what Cucumber's parser makes of each text in a JSON list; with no file, its keywords.
const { AstBuilder, GherkinClassicTokenMatcher, Parser, dialects } = require("@cucumber/gherkin");
const { readFileSync } = require("node:fs");

const values = (row) => row.cells.map((cell) => cell.value);

const steps = (owner) =>
  (owner?.steps ?? []).map((step) => [
    step.keyword,
    step.text,
    step.dataTable?.rows.map(values) ?? null,
    step.docString?.content ?? null,
  ]);

const rows = (examples) =>
  examples.tableBody.map((row) =>
    Object.fromEntries(values(examples.tableHeader).map((name, index) => [name, values(row)[index]])),
  );

function outline(text) {
  let feature;
  try {
    feature = new Parser(new AstBuilder(() => ""), new GherkinClassicTokenMatcher()).parse(text).feature;
  } catch {
    return null;
  }
  const levels = [feature, ...feature.children.flatMap((child) => child.rule ?? [])];
  return {
    backgrounds: levels.map((level) => steps(level.children[0]?.background)),
    scenarios: levels
      .flatMap((level) => level.children.flatMap((child) => child.scenario ?? []))
      .map((each) => [each.name, each.tags.map((tag) => tag.name), steps(each), each.examples.flatMap(rows)]),
  };
}

const file = process.argv[2];
console.log(JSON.stringify(file ? JSON.parse(readFileSync(file, "utf8")).map(outline) : dialects));
