// `pageTest` gives each test a fresh browser profile, and fails it on any error in the console.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Driver } from "./driver.mjs";
import { launch, project, require, serve } from "./site.mjs";

export const address = await serve();
const browser = await launch();
after(() => browser.close());

export const fixture = (name) => join(project, "tests/browser/fixtures", name);
export const fixtureText = (name) => readFileSync(fixture(name), "utf8");

export async function openTab(context, url = address) {
  const app = new Driver(await context.newPage());
  await app.page.goto(url);
  await app.settled();
  return app;
}

/** `options` are Playwright's for a context, plus `before(context)` and `expectedErrors`, a pattern. */
export function pageTest(name, body, { before, expectedErrors, ...options } = {}) {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, reducedMotion: "reduce", serviceWorkers: "block", ...options });
    const errors = [];
    context.setDefaultTimeout(20_000);
    context.on("weberror", (error) => errors.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    try {
      await before?.(context);
      const app = await openTab(context);
      await body(app, app.page);
      assert.deepEqual(errors.filter((error) => !expectedErrors?.test(error)), []);
    } finally {
      await context.close();
    }
  });
}

export async function assertAccessible(page) {
  await page.evaluate(require("axe-core").source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
}
