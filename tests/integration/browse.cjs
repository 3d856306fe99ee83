// Usage: browse.cjs CHROMIUM PAGE [SCREENSHOT]   Uses a mutation report, and prints what it saw.
const { chromium } = require("playwright-core");

async function main([executablePath, file, screenshot]) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 960, height: 300 } });
  const seen = { requests: 0, problems: [] };
  page.on("request", () => seen.requests++);
  page.on("pageerror", (error) => seen.problems.push(error.message));
  page.on("dialog", (dialog) => seen.problems.push(dialog.message()) && dialog.dismiss());
  await page.goto(`file://${file}`);

  const signs = () => page.$$eval("button", (all) => all.map((each) => getComputedStyle(each, "::after").content));
  seen.signs = await signs();
  seen.openBefore = await page.locator(".detail:visible").count();
  await page.locator("button.survived").first().click();
  seen.detail = await page.locator(".detail:visible").innerText();
  if (screenshot) await page.screenshot({ path: screenshot, fullPage: true });
  await page.getByLabel("Survivors only").check();
  seen.signsWhenFiltered = await signs();

  await browser.close();
  console.log(JSON.stringify(seen));
}

main(process.argv.slice(2));
