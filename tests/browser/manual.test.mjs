// The manual's links, as Markdown and as built, and the ways into it. tests/suite/manual.rs runs its commands.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { contents, render, sources } from "../../www/build/manual.mjs";
import { address, assertAccessible, pageTest } from "./harness.mjs";
import { project, site } from "./site.mjs";

const { marked } = await import("../../www/node_modules/marked/lib/marked.esm.js");
const pages = readdirSync(join(site, "manual")).filter((name) => name.endsWith(".html"));

/** Each relative address in some HTML, as a path from the top and an anchor. */
function targets(html, from) {
  const tags = html.match(/<[a-z][^>]*>/g).join("");
  const written = [...tags.matchAll(/ (?:href|src|srcset)="([^"]*)"/g)].map((match) => match[1]);
  return written.filter((href) => !/^https?:/.test(href)).map((href) => {
    const [path, anchor] = href.replace("../?url=manual/", "").split("#");
    return { href, path: path ? posix.join(posix.dirname(from), path) : from, anchor };
  });
}

const inMarkdown = (source) => targets(marked.parse(readFileSync(join(project, source), "utf8")), source);

test("every link, anchor and image of the Markdown exists", () => {
  const broken = [];
  for (const source of ["README.md", ...sources]) {
    for (const { href, path, anchor } of inMarkdown(source)) {
      const exists = existsSync(join(project, path)) && (!anchor || render(path).body.includes(` id="${anchor}"`));
      if (!exists) broken.push(`${source}: ${href}`);
    }
  }
  assert.deepEqual(broken, []);
});

test("the index lists every page, and every image is shown", () => {
  const listed = contents().flatMap(({ entries }) => entries.map(({ source }) => source));
  assert.deepEqual([...listed, "docs/README.md"].toSorted(), sources.toSorted());
  const shown = ["README.md", ...sources].flatMap(inMarkdown).map(({ path }) => path);
  assert.deepEqual(readdirSync(join(project, "docs/images")).filter((name) => !shown.includes(`docs/images/${name}`)), []);
});

test("every link, anchor and image of the built manual exists, under the page's policy", () => {
  const read = (path) => readFileSync(join(site, path), "utf8");
  const policy = /<meta\s+http-equiv="Content-Security-Policy"[^>]*>/.exec(read("index.html"))[0];
  assert.equal(pages.length, sources.length);
  const broken = [];
  for (const page of pages) {
    const html = read(`manual/${page}`);
    assert.ok(html.includes(policy), page);
    for (const { href, path, anchor } of targets(html, `manual/${page}`)) {
      const exists = !href.startsWith("/") && existsSync(join(site, path)) && (!anchor || read(path).includes(` id="${anchor}"`));
      if (!exists) broken.push(`${page}: ${href}`);
    }
  }
  assert.deepEqual(broken, []);
});

pageTest("every live example draws", async (app, page) => {
  const live = pages.filter((name) => readFileSync(join(site, "manual", name), "utf8").includes("<heat-scope"));
  assert.ok(live.length > 0);
  for (const name of live) {
    await page.goto(`${address}manual/${name}`);
    for (const example of await page.locator("heat-scope").all()) {
      await example.scrollIntoViewIfNeeded();
      await example.locator("[data-node]").first().waitFor({ timeout: 120_000 });
    }
  }
});

pageTest("a link to an example opens it in the page", async (app, page) => {
  await page.goto(`${address}manual/review.html`);
  const [opened] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name: "The new version" }).click()]);
  await opened.locator("[data-node=Failed]").waitFor({ timeout: 120_000 });
});

async function follow(page, link) {
  const [opened] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  await opened.locator("main h1").waitFor();
  return opened;
}

pageTest("the help and a problem's code lead to the manual", async (app, page) => {
  await app.click("Help");
  const tutorial = await follow(page, page.getByRole("link", { name: "Ten-minute tutorial" }));
  assert.equal(await tutorial.locator("main h1").innerText(), "Tutorial");
  await app.press("Escape");
  await app.paste(readFileSync(join(project, "docs/examples/mistake.yaml"), "utf8"));
  await app.panel("Problems");
  const problems = await follow(page, page.getByRole("link", { name: "undeclared-parameter" }));
  assert.equal(await problems.locator(":target").innerText(), "undeclared-parameter");
});

pageTest("so do an embed's legend and problems", async (app, page) => {
  await page.goto(`${address}embed.html?panel&url=${address}manual/examples/states.yaml`);
  await app.settled();
  await app.panel("Problems");
  const problems = await follow(page, page.getByRole("link", { name: "cycle", exact: true }));
  assert.equal(await problems.locator(":target").innerText(), "cycle");
  await app.click("Legend");
  const views = await follow(page, page.getByRole("link", { name: "More in the manual" }));
  assert.equal(views.url(), `${address}manual/views.html`);
});

for (const colorScheme of ["light", "dark"]) {
  pageTest(
    `the manual fits a phone, and is accessible when ${colorScheme}`,
    async (app, page) => {
      await page.goto(`${address}manual/index.html`);
      await page.getByRole("link", { name: "Contents" }).click();
      await page.getByRole("navigation").getByRole("link", { name: "The command line" }).click();
      await page.getByRole("heading", { name: "The command line" }).waitFor();
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      await assertAccessible(page);
    },
    { colorScheme, viewport: { width: 375, height: 700 } },
  );
}

pageTest("the tutorial can be followed from its first step to its last", async (app, page) => {
  const shown = (selector) => page.locator(selector).first().innerText();
  const trace = () => page.locator(".stage [data-node=database]").first().textContent();
  await app.menu("Examples", "Web application");
  const original = await app.text();
  await app.node("database").click();
  await app.settled();
  assert.match(await shown(".panel"), /db_password\.value/);

  await app.press("Escape");
  await app.setValue("stage", "production");
  assert.equal((await app.resources()).db_volume, "enabled");

  await app.field("stage").getByRole("button", { name: /reset/i }).click();
  await app.view("Parameters");
  await app.node("flavor").click();
  await app.settled();
  assert.match(await trace(), /m1\.small/);
  await app.setValue("stage", "production");
  assert.match(await trace(), /m1\.large/);

  await app.view("Dependencies");
  await app.moveTo("{get_resource: fire|wall}");
  await app.type("e");
  await app.panel("Problems");
  await app.click("Change to firewall");
  assert.equal(await app.text(), original);

  await app.menu("Compare", "Pin this version");
  await app.moveTo("cidr: 10.20|.0.0/24");
  await app.press("Backspace");
  await app.type("1");
  assert.match(await shown(".panel"), /replaces 1 resource and may replace 1/);

  await app.view("Architecture");
  assert.match(await shown(".stage"), /10\.21\.0\.0\/24/);
});
