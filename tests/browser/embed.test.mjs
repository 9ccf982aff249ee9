// <heat-scope> and the iframe form, in pages on another origin than the script's.
import assert from "node:assert/strict";
import { Driver } from "./driver.mjs";
import { assertAccessible, fixture, fixtureText, openTab, pageTest } from "./harness.mjs";
import { siteServer, staticServer } from "./servers.mjs";

const NODE = fixtureText("node.yaml");
const inline = (attributes = "") => `<heat-scope ${attributes}><script type="text/yaml">\n${NODE.replace(/^/gm, "    ")}</script></heat-scope>`;
const nodes = (element) => element.locator("[data-node]").evaluateAll((all) => all.map((node) => node.dataset.node).toSorted());

/** Opens a page that holds `body`, under the policy that docs/embedding.md gives. */
async function host(page, body, { script = "defer", files } = {}) {
  const site = await siteServer("/heatscope/");
  const policy = `default-src 'self'; script-src 'self' ${site.origin} 'wasm-unsafe-eval'; connect-src 'self' ${site.origin}; worker-src blob: ${site.origin}; img-src 'self' blob:`;
  const html = `<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="host.css"><link rel="stylesheet" href="host.css">
    <script ${script} src="${site.address}heat-scope.js"></script><main><h1>Host</h1>${body}</main></html>`;
  const all = { "index.html": html, "host.css": " ", ...files };
  const server = await staticServer({ folder: fixture(""), files: all, headers: { "Content-Security-Policy": policy } });
  await page.goto(server.address);
  return { site, server, elements: page.locator("heat-scope") };
}

async function drawn(element) {
  await element.locator("[data-node]").first().waitFor({ timeout: 60_000 });
  await element.locator(".heatscope[data-busy=false]").waitFor();
}

async function workersBecome(page, count) {
  while (page.workers().length > count) await page.workers().at(-1).waitForEvent("close", { timeout: 10_000 });
  assert.equal(page.workers().length, count);
}

pageTest("ten embeds share one download, start only when scrolled to, and clean up when removed", async (_, page) => {
  const files = { "host.css": "h1, heat-scope { margin-bottom: 1500px }" };
  const { site, server, elements } = await host(page, '<heat-scope src="node.yaml"></heat-scope>'.repeat(10), { files });
  await elements.first().getByText("Loading").waitFor();
  assert.deepEqual(site.requests, ["heat-scope.js"]);
  for (let index = 0; index < 10; index++) {
    await elements.nth(index).scrollIntoViewIfNeeded();
    await drawn(elements.nth(index));
    assert.equal(server.requests.filter((path) => path === "node.yaml").length, index + 1);
  }
  assert.deepEqual(site.requests.filter((path, at) => site.requests.indexOf(path) !== at), []);
  await elements.evaluateAll((all) => all.forEach((element) => element.remove()));
  await workersBecome(page, 0);
});

pageTest("attributes choose what is shown, and are followed when they change", async (_, page) => {
  const nested = '<heat-scope src="site/main.yaml" environments="site/env/base.yaml" parameters="copies=4" height="200"></heat-scope>';
  const { elements } = await host(page, inline(`parameters='{"monitored": true}' theme="dark" height="20em"`) + nested, { script: 'type="module"' });
  const [first, second] = await elements.all();
  await drawn(first);
  assert.equal((await first.boundingBox()).height, 320);
  assert.equal(await first.locator("[data-node=monitor]").getAttribute("data-state"), "enabled");
  assert.equal(await first.locator(".heatscope").getAttribute("data-theme"), "dark");
  assert.equal(await first.locator(".cm-content").count(), 0);

  await first.evaluate((element) => Object.assign(element, { parameters: { monitored: false }, theme: "light" }));
  await first.locator(".heatscope[data-theme=light] [data-node=monitor][data-state=disabled]").waitFor();
  await first.evaluate((element) => {
    element.view = "parameters";
    element.setAttribute("focus", "size");
  });
  await first.locator("[data-node=disks]").waitFor({ state: "detached" });
  await first.locator("[data-node=size][data-kind=parameter]").waitFor();

  const { resources } = await second.evaluate((element) => element.report());
  assert.equal(Object.keys(resources.workers.stack.resources).length, 4);
  assert.equal(resources.clock.stack.outputs.address.value, "time.example.org");
});

pageTest("the API and events", async (_, page) => {
  const { elements } = await host(page, "");
  const events = await page.evaluate(async (text) => {
    const seen = [];
    for (const name of ["ready", "select", "change"]) addEventListener(`heatscope-${name}`, ({ detail }) => seen.push([name, detail]));
    const element = Object.assign(document.createElement("heat-scope"), { files: { "a.yaml": text } });
    document.body.append(element);
    await element.select("server");
    await element.report();
    element.parameters = { host: "beta" };
    seen.push((await element.report()).resources.server.properties.name, element.selection);
    return seen;
  }, NODE);
  const server = { kind: "resource", name: "server" };
  assert.deepEqual(events, [["ready", { resources: 4, errors: 0, warnings: events[0][1].warnings }], ["select", server], ["change", null], "beta", server]);
  await drawn(elements);
  assert.match(await elements.evaluate((element) => element.export("svg")), /data-node="server"/);
});

pageTest("an embed neither traps scrolling nor shares styles with its page", async (_, page) => {
  const plain = await host(page, inline("editable panel"));
  const looks = async ({ elements }) => {
    await drawn(elements);
    const styles = (all) => all.map((part) => ["font", "color", "letterSpacing", "textTransform", "textAlign"].map((name) => getComputedStyle(part)[name]));
    return elements.locator("[role=tab], [data-node] text, .cm-line").evaluateAll(styles);
  };
  const expected = await looks(plain);
  await assertAccessible(page);
  const loud = `html { font-size: 40px; --text: red } body { padding-bottom: 4000px }
    * { color: lime !important; font-style: italic; letter-spacing: 4px; text-transform: uppercase; text-align: right }`;
  const styled = await host(page, `${inline("editable panel")}<p class="button">Own</p>`, { files: { "host.css": loud } });
  assert.deepEqual(await looks(styled), expected);
  assert.equal(await page.locator("main > .button").evaluate((own) => getComputedStyle(own).borderTopWidth), "0px");
  assert.equal(await page.evaluate(() => scrollY + document.adoptedStyleSheets.length), 0);
  await styled.elements.locator(".stage-body").hover();
  await page.mouse.wheel(0, 300);
  await page.waitForFunction(() => scrollY > 0);
});

pageTest("an embed that starts at the window's edge does not move the page", async (_, page) => {
  const files = { "host.css": "h1 { margin-bottom: 900px } body { padding-bottom: 4000px }" };
  const { elements } = await host(page, '<heat-scope editable panel src="site/main.yaml"></heat-scope>', { files });
  await drawn(elements);
  await elements.evaluate((element) => element.select("workers").then(() => element.report()));
  await new Driver(page).settled();
  assert.equal(await page.evaluate(() => scrollY), 0);
});

pageTest("an editable embed redraws, keeps its keys from the page, and opens in the full editor", async (_, page) => {
  const { site, elements } = await host(page, inline('editable parameters="host=beta;password=sesame"'));
  await drawn(elements);
  await page.evaluate(() => addEventListener("keydown", () => (document.title = "Leaked")));
  const app = new Driver(page);
  await app.moveTo("|  monitor:");
  await app.type("  extra: {type: OS::Heat::None}\n");
  await app.press("ArrowUp");
  assert.ok((await nodes(elements)).includes("extra"));
  assert.equal(await page.title(), "Host");
  const link = await elements.getByRole("link", { name: "Open in the full editor" }).getAttribute("href");
  assert.ok(link.startsWith(`${site.address}#share=`));
  const full = await openTab(page.context(), link);
  assert.equal(await full.text(), await app.text());
  assert.equal(await full.field("host").locator("input").inputValue(), "beta");
  assert.equal(await full.field("password").locator("input").inputValue(), "");
});

pageTest(
  "an embed says why it shows nothing",
  async (_, page) => {
    const faults = ['src="none.yaml"', 'link="1.AAAA"', 'view="graph"', 'parameters="{a"'];
    const { elements } = await host(page, faults.map((fault) => `<heat-scope height="100" ${fault}></heat-scope>`).join(""));
    for (const [index, reason] of [/answered 404/, /cut short/, /must be one of/, /not valid JSON/].entries()) {
      assert.match(await elements.nth(index).getByRole("alert").innerText(), reason);
    }
    await workersBecome(page, 0);
  },
  { expectedErrors: /404/ },
);

pageTest("both snippets of the Share dialog work as given", async (_, page) => {
  const app = await openTab(page.context(), (await siteServer("/heatscope/")).address);
  await app.paste(NODE);
  await app.click("Share");
  for (const form of ["Web component", "iframe"]) {
    await app.click(form, "tab");
    const html = `<!doctype html><link rel="icon" href="data:,">${await app.page.locator("dialog textarea").inputValue()}`;
    await page.goto((await staticServer({ files: { "index.html": html } })).address);
    const element = (form === "iframe" ? page.frameLocator("iframe") : page).locator("heat-scope");
    await drawn(element);
    assert.deepEqual(await nodes(element), ["deployment", "monitor", "server", "settings"]);
  }
});

pageTest("the flow of parameters and the conditions open at reading size", async (_, page) => {
  const { elements } = await host(page, inline('view="parameters"') + inline('view="conditions"'));
  for (const element of await elements.all()) {
    await element.scrollIntoViewIfNeeded();
    await drawn(element);
    assert.match(await element.locator(".p-world").getAttribute("transform"), /scale\(1\.0+\)/);
  }
});

pageTest("nothing floats over the picture of a short embed", async (_, page) => {
  const { elements } = await host(page, inline('height="200"'));
  await drawn(elements);
  const picture = await elements.locator(".p-viewport").boundingBox();
  assert.ok((await elements.locator(".p-zoom").boundingBox()).y >= picture.y + picture.height - 1);
  for (let step = 0; step < 5; step++) await elements.getByRole("button", { name: "Zoom in" }).click();
  assert.equal(await elements.locator(".p-minimap").isVisible(), false);
});
