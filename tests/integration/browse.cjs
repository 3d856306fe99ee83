// Usage: browse.cjs CHROMIUM PAGE WIDTH [ACTION...]
// Opens a report and uses it. Prints what there is to see, at first and after each action:
//   click=SELECTOR   press=KEY   scroll=PIXELS   go=#ID   reload=#ID   back   end=SELECTOR   screenshot=FILE
const { launch } = require("./chromium.cjs");

// Runs in the page.
function look() {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const texts = (selector) => shown(selector).map((each) => each.innerText.trim());
  const tools = document.querySelector(".tools");
  const isInView = (element) => {
    const box = element.getBoundingClientRect();
    const top = tools.contains(element) ? 0 : tools.offsetHeight;
    return box.left >= 0 && box.right <= innerWidth && box.top >= top - 1 && box.bottom <= innerHeight + 1;
  };
  const [detail] = shown(".detail");
  const focused = document.activeElement;
  return {
    title: document.title,
    findings: shown(".finding").map((each) => ({ summary: each.firstChild.innerText, open: each.open })),
    findingsInView: shown(".finding").filter((each) => isInView(each.firstChild)).map((each) => each.id),
    files: shown("h2").map((each) => each.firstChild.data.trim()),
    failedLines: texts(".line.failed"),
    targetInView: shown(".line:target").filter(isInView).map((each) => each.innerText.trim()),
    hintsAtMore: Boolean(detail) && getComputedStyle(detail, "::after").content.includes("more"),
    header: texts("header")[0],
    overview: texts("#overview a"),
    overviewInView: shown("#overview").every(isInView),
    headingsInView: shown("h2").filter(isInView).map((each) => each.firstChild.data.trim()),
    notices: texts("main .notice"),
    lines: texts(".line").filter(Boolean),
    marks: shown(".line button").map((each) => ({ text: each.textContent, width: each.offsetWidth })),
    details: texts(".detail"),
    detailInView: Boolean(detail) && isInView(detail),
    toolsInView: isInView(tools),
    focus: focused.getAttribute("aria-controls") ?? (focused.id || focused.closest(".finding")?.id || null),
    markInView: shown("[aria-expanded=true]").some(isInView),
    focusInView: isInView(focused),
    focusRing: getComputedStyle(focused).outline,
    scrollsSideways: document.documentElement.scrollWidth > innerWidth,
  };
}

async function main([executablePath, file, width, ...actions]) {
  const browser = await launch(executablePath);
  const page = await browser.newPage({ viewport: { width: Number(width), height: 800 } });
  const visit = { requests: 0, problems: [], views: [] };
  page.setDefaultTimeout(20000);
  page.on("request", (request) => (visit.requests += !request.url().startsWith(`file://${file}`)));
  page.on("pageerror", (error) => visit.problems.push(error.message));
  page.on("dialog", (dialog) => visit.problems.push(dialog.message()) && dialog.dismiss());
  const verbs = {
    click: (selector) => page.locator(selector).first().click(),
    press: (key) => page.keyboard.press(key),
    scroll: (pixels) => page.evaluate((y) => scrollTo(0, y), Number(pixels)),
    go: (hash) => page.goto(`file://${file}${hash}`),
    reload: (hash) => page.goto("about:blank").then(() => page.goto(`file://${file}${hash}`)),
    back: () => page.goBack(),
    end: (selector) => page.locator(selector).evaluate((each) => each.scrollTo(0, each.scrollHeight)),
    screenshot: (path) => page.screenshot({ path }),
  };

  await page.goto(`file://${file}`);
  visit.views.push(await page.evaluate(look));
  for (const action of actions) {
    const [verb, ...rest] = action.split("=");
    await verbs[verb](rest.join("="));
    await page.evaluate(() => new Promise((done) => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(done)))));
    visit.views.push(await page.evaluate(look));
  }
  await browser.close();
  console.log(JSON.stringify(visit));
}

main(process.argv.slice(2));
