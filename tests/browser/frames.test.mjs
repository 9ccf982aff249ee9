// The iframes that docs/embedding.md gives, and an element's exports before it is drawn.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fixture, fixtureText, pageTest } from "./harness.mjs";
import { CORS, siteServer, staticServer } from "./servers.mjs";
import { project } from "./site.mjs";

const DOCS = readFileSync(join(project, "docs/embedding.md"), "utf8");
const IFRAME = /<iframe [^]*?<\/iframe>/.exec(DOCS)[0];
const SANDBOX = /sandbox="[^"]*"/.exec(DOCS)[0];

async function show(page, body) {
  await page.goto((await staticServer({ files: { "index.html": `<!doctype html><link rel="icon" href="data:,">${body}` } })).address);
}

async function showFrame(page, iframe, query = "") {
  const [site, templates] = [await siteServer(), await staticServer({ folder: fixture(""), headers: CORS })];
  await show(page, iframe.replace(/src="[^"]*"/, `src="${site.address}embed.html?url=${templates.address}node.yaml${query}"`));
  const frame = page.frameLocator("iframe");
  await frame.locator("[data-node]").first().waitFor({ timeout: 60_000 });
  return frame;
}

async function exportFrom(frame, name) {
  await frame.getByRole("button", { name: "Export", exact: true }).click();
  await frame.getByRole("menuitem", { name }).first().click();
}

for (const [kind, iframe] of [["plain", IFRAME], ["sandboxed", IFRAME.replace("<iframe", `<iframe ${SANDBOX}`)]]) {
  pageTest(`the documented ${kind} iframe downloads and copies`, async (app, page) => {
    const frame = await showFrame(page, iframe);
    const { buffer } = await app.download(() => exportFrom(frame, /^SVG/));
    assert.match(buffer.toString(), /data-node="server"/);
    await exportFrom(frame, "Copy DOT");
    await frame.getByText("Copied the DOT").waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^digraph/);
  }, { permissions: ["clipboard-read", "clipboard-write"] });
}

pageTest("an iframe that may not copy says what it lacks", async (_, page) => {
  const frame = await showFrame(page, IFRAME.replace(/allow="[^"]*"/, ""));
  await exportFrom(frame, "Copy DOT");
  assert.match(await frame.locator(".notice").innerText(), /needs allow="clipboard-write"/);
}, { expectedErrors: /permissions policy/i });

pageTest("panel=false leaves the panel shut", async (_, page) => {
  for (const [query, isOpen] of [["&panel", true], ["&panel=true", true], ["&panel=false", false]]) {
    const frame = await showFrame(page, IFRAME, query);
    await frame.locator(".heatscope[data-busy=false]").waitFor();
    assert.equal(await frame.locator("[data-parameter]").first().isVisible(), isOpen, query);
  }
});

pageTest("export() gives the present picture, whether or not it has been drawn", async (_, page) => {
  await show(page, `<script src="${(await siteServer()).address}heat-scope.js"></script>`);
  for (const hidden of [false, true]) {
    const [first, second] = await page.evaluate(async (properties) => {
      const element = document.body.appendChild(Object.assign(document.createElement("heat-scope"), properties));
      const atOnce = await element.export("svg");
      element.view = "conditions";
      return [atOnce, await element.export("svg")];
    }, { hidden, files: { "a.yaml": fixtureText("node.yaml") } });
    assert.match(first, /data-node="server"/);
    assert.doesNotMatch(first, /data-node="watched"/);
    assert.match(second, /data-node="watched"/);
  }
});
