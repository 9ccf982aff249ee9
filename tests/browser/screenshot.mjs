// Usage: screenshot.mjs OUT.png [FILE... | FOLDER] [--dark] [--size 1440x900] [--do 'await app.view("Conditions")']...
// Each --do is JavaScript with `app` (driver.mjs) and `page` (Playwright) in scope. OUT.png is taken after the
// first, OUT-2.png after the second, and so on.
import { parseArgs } from "node:util";
import { Driver } from "./driver.mjs";
import { launch, serve } from "./site.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dark: { type: "boolean" },
    size: { type: "string", default: "1440x900" },
    do: { type: "string", multiple: true, default: [""] },
  },
});
const [output, ...paths] = positionals;
const [width, height] = values.size.split("x").map(Number);
const AsyncFunction = (async () => {}).constructor;

const browser = await launch();
try {
  const colorScheme = values.dark ? "dark" : "light";
  const page = await browser.newPage({ viewport: { width, height }, colorScheme, reducedMotion: "reduce" });
  page.on("console", (message) => console.log(`[${message.type()}] ${message.text()}`));
  page.on("pageerror", (error) => console.log(`[exception] ${error.stack}`));
  const app = new Driver(page);
  await page.goto(await serve());
  await app.settled();
  if (paths.length > 0) {
    await app.open(...paths);
    await app.click("Dismiss");
  }
  for (const [index, script] of values.do.entries()) {
    await new AsyncFunction("app", "page", script)(app, page);
    await app.settled();
    await page.screenshot({ path: index === 0 ? output : output.replace(/\.png$/, `-${index + 1}.png`) });
  }
} finally {
  await browser.close();
}
