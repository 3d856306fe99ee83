// Usage: validate.cjs SCHEMA FILE...   Prints whether each file is valid.
const Ajv = require("ajv");
const { readFileSync } = require("node:fs");

const [schema, ...files] = process.argv.slice(2);
const validate = new Ajv({ validateFormats: false }).compile(require(schema));
console.log(JSON.stringify(files.map((file) => validate(JSON.parse(readFileSync(file, "utf8"))))));
