// Usage: messages.cjs check STREAM...             Prints what the schema finds wrong with the streams.
//        messages.cjs parse STREAM...             Prints what Cucumber's parser makes of each one's sources.
//        messages.cjs read CHROMIUM PAGE [IMAGE]  Prints the text of that page, and its errors.
const { readFileSync } = require("node:fs");
const { resolve } = require("node:path");

const envelopes = (file) => readFileSync(file, "utf8").trimEnd().split("\n").map((line) => JSON.parse(line));

function check(...files) {
  const Ajv = require("ajv/dist/2020");
  const validate = new Ajv({ strict: false }).compile(require("@cucumber/messages/schema"));
  return files.flatMap((file) => envelopes(file).flatMap((each) => (validate(each) ? [] : [[file, each, validate.errors]])));
}

function parse(...files) {
  const { generateMessages } = require("@cucumber/gherkin");
  let count = 0;
  const options = { includeGherkinDocument: true, includePickles: true, newId: () => String(count++) };
  return files.map((file) =>
    envelopes(file)
      .flatMap((each) => each.source ?? [])
      .flatMap(({ data, uri, mediaType }) => generateMessages(data, uri, mediaType, options)),
  );
}

async function read(executablePath, file, image) {
  const browser = await require("./chromium.cjs").launch(executablePath);
  const page = await browser.newPage({ viewport: { width: 960, height: 600 } });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  await page.goto(`file://${resolve(file)}`);
  await page.getByText("acceptance-pipeline").first().waitFor();
  const closed = page.locator("[aria-expanded=false][data-accordion-component]");
  while (await closed.count()) await closed.first().click();
  const text = await page.locator("body").innerText();
  if (image) await page.screenshot({ path: image, fullPage: true });
  await browser.close();
  return { text, problems };
}

const [command, ...rest] = process.argv.slice(2);
Promise.resolve({ check, parse, read }[command](...rest)).then((result) => console.log(JSON.stringify(result)));
