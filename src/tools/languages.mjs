// Derives the keyword table from the npm package @cucumber/gherkin:
//   node src/tools/languages.mjs node_modules/@cucumber/gherkin > src/gherkin/languages.inc
import { readFileSync } from "node:fs";

const read = (name) => JSON.parse(readFileSync(`${process.argv[2]}/${name}`, "utf8"));
const kinds = "feature rule background scenario scenarioOutline examples given when then and but";

console.log(`/*
 * Gherkin's keywords, as the Cucumber project's contributors translated them. Written by
 * src/tools/languages.mjs from @cucumber/gherkin ${read("package.json").version} (MIT licence,
 * copyright 2017 Cucumber Ltd, Gaspar Nagy, Björn Rasmusson, Peter Sergeant, and contributors).
 */`);
for (const [code, language] of Object.entries(read("dist/gherkin-languages.json"))) {
  const lists = kinds.split(" ").map((kind) => {
    // "* " is a step in every language, and has no kind of its own.
    const words = language[kind].filter((word) => word !== "* " || kind === "and");
    return JSON.stringify(words.join("|"));
  });
  console.log(`{"${code}", {${lists.join(", ")}}},`);
}
