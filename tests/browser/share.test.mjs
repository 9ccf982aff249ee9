// Links, addresses and exports.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { address, assertAccessible, fixture, fixtureText, openTab, pageTest } from "./harness.mjs";
import { CORS, staticServer } from "./servers.mjs";
import { project } from "./site.mjs";

const NODE = fixtureText("node.yaml");
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

const unpacked = (text) => inflateSync(Buffer.from(text.match(/(?:share=|link=")1\.([\w-]+)/)[1], "base64url")).toString();
const shownView = (page) => page.locator(".stage [role=tab][aria-selected=true]").innerText();
const notice = (page) => page.locator(".notice").last().innerText();

async function shared(app, form = "Link") {
  await app.click("Share");
  await app.click(form, "tab");
  const text = await app.page.locator("dialog textarea").inputValue();
  await app.click("Close");
  return text;
}

/** Opens an address in a browser profile of its own. */
async function asStranger(page, url, body) {
  const context = await page.context().browser().newContext({ serviceWorkers: "block" });
  await body(await openTab(context, url)).finally(() => context.close());
}

pageTest(
  "a link carries the files, values, view and selection, and nothing is sent anywhere",
  async (app, page) => {
    await app.open(fixture("site"));
    await app.setValue("copies", "3");
    await app.view("Parameters");
    await app.node("copies").click();
    await app.settled();
    const requests = [];
    page.context().on("request", (request) => requests.push(request.url()));
    await app.click("Share");
    await assertAccessible(page);
    await app.click("Copy");
    const link = await page.evaluate(() => navigator.clipboard.readText());
    assert.ok(link.startsWith(`${address}#share=1.`));
    assert.deepEqual(requests, []);
    const sent = JSON.parse(unpacked(link));
    assert.deepEqual(Object.keys(sent.files), ["env/base.yaml", "main.yaml", "parts/clock.yaml", "parts/worker.yaml"]);
    assert.equal(sent.selection.name, "copies");
    await asStranger(page, link, async (other) => {
      assert.equal(await other.text(), fixtureText("site/main.yaml"));
      assert.equal(await shownView(other.page), "Parameters");
      assert.deepEqual(JSON.parse(unpacked(await shared(other))), sent);
    });
  },
  CLIPBOARD,
);

pageTest("a link in the first format opens", async (app, page) => {
  const code = readFileSync(join(project, "tests/fixtures/share/format-1.txt"), "utf8").trim();
  const other = await openTab(page.context(), `${address}#share=${code}`);
  assert.deepEqual(await other.resources(), { network: "enabled", server: "enabled", volume: "enabled" });
});

pageTest("a link never replaces the recipient's work, and its own edits survive a reload", async (app, page) => {
  await app.menu("Examples", "AWS");
  const [link, sharedText] = [await shared(app), await app.text()];
  await app.open(fixture("node.yaml"));
  await Promise.all([page.waitForEvent("load"), page.evaluate((url) => location.assign(url), link)]);
  await app.settled();
  assert.equal(await app.text(), sharedText);
  await app.moveTo("|Resources:");
  await app.type("# mine\n");
  await app.reload();
  assert.match(await app.text(), /# mine/);
  await app.menu("Open", "Saved workspaces");
  await app.click(/^node\.yaml/);
  assert.equal(await app.text(), NODE);
});

pageTest("a truncated link says so, and shows the recipient's own work", async (app, page) => {
  const link = await shared(app);
  await app.paste(NODE);
  const other = await openTab(page.context(), link.slice(0, -40));
  assert.match(await notice(other.page), /cut short/);
  assert.equal(await other.text(), NODE);
});

pageTest("a hidden value is in no link, snippet, zip or export", async (app, page) => {
  await app.open(fixture("secrets"));
  await app.setValue("typed_key", "sesamed");
  await app.setValue("size", "7");
  for (const form of ["Link", "Web component", "iframe"]) {
    const content = unpacked(await shared(app, form));
    assert.match(content, /"size":"7"/);
    assert.doesNotMatch(content, /sesame/);
  }
  for (const view of ["Dependencies", "Conditions", "Parameters"]) {
    await app.view(view);
    if (view === "Parameters") await app.node("default_key").click();
    for (const format of [/^SVG/, /^draw/, /^DOT/, /^Mermaid/, /^JSON/]) {
      const text = String((await app.download(() => app.menu("Export", format))).buffer);
      assert.match(text, /key/);
      assert.doesNotMatch(text, /sesame/);
    }
  }
  await app.click("Share");
  assert.match(await page.locator(".share-left-out").innerText(), /unused\.yaml[^]*default_key[^]*environment_key[^]*typed_key/);
  const zip = await app.download(() => app.click("Download a zip"));
  await asStranger(page, address, async (other) => {
    await other.open({ ...zip, mimeType: "application/zip" });
    const content = unpacked(await shared(other));
    assert.match(content, /"size":"7"/);
    assert.doesNotMatch(content, /sesame/);
    assert.deepEqual(await other.resources(), { keys: "enabled" });
  });
});

pageTest("the recipient sees what a withheld value decided, also after a reload", async (app, page) => {
  await app.open(fixture("secrets"));
  await app.setValue("typed_key", "sesamed");
  await asStranger(page, await shared(app), async (other) => {
    await other.setValue("size", "2");
    await other.reload();
    assert.deepEqual(await other.resources(), { keys: "enabled" });
    assert.equal(await other.page.getByPlaceholder("withheld by the sender").count(), 3);
  });
});

pageTest("the dialog shows a file as it is sent, and sends what is ticked in", async (app, page) => {
  await app.open(fixture("secrets"));
  await app.click("Share");
  await page.getByText(/^What goes in: 2 files/).click();
  await page.locator("dialog").getByRole("button", { name: "env.yaml" }).click();
  await page.locator(".share-file", { hasText: "environment_key: <withheld>" }).waitFor();
  await page.getByRole("checkbox", { name: /unused\.yaml/ }).check();
  await page.getByRole("checkbox", { name: /environment_key/ }).check();
  await page.locator(".share-file", { hasText: "sesameb" }).waitFor();
  await app.settled();
  await assertAccessible(page);
  const { files } = JSON.parse(unpacked(await page.locator("dialog textarea").inputValue()));
  assert.match(files["env.yaml"], /sesameb/);
  assert.match(files["unused.yaml"], /default: <withheld>/);
  await app.click("Close");
  assert.doesNotMatch(unpacked(await shared(app)), /sesame|unused/);
});

pageTest("a broken template is shared without its hidden value", async (app) => {
  const broken = fixtureText("secrets/main.yaml").replace("    default: sesamea", "     default: sesamea");
  await app.paste(broken);
  const { files } = JSON.parse(unpacked(await shared(app)));
  assert.deepEqual(Object.values(files), [broken.replace("sesamea", "<withheld>")]);
});

pageTest("a zip keeps the region", async (app, page) => {
  await app.paste("Resources:\n  Topic:\n    Type: AWS::SNS::Topic\n    Properties: {TopicName: !Ref AWS::Region}\n");
  await app.setValue("AWS::Region", "eu-west-1");
  await app.click("Share");
  const zip = await app.download(() => app.click("Download a zip"));
  await asStranger(page, address, async (other) => {
    await other.open({ ...zip, mimeType: "application/zip" });
    assert.deepEqual(JSON.parse(unpacked(await shared(other))).request.values, { "AWS::Region": "eu-west-1" });
  });
});

pageTest("a workspace too large for a link is offered as a zip", async (app, page) => {
  const large = `${NODE}# ${randomBytes(70_000).toString("base64")}\n`;
  await app.paste(large);
  await app.click("Share");
  assert.match(await page.locator("dialog").innerText(), /too large for a link/);
  const zip = await app.download(() => app.click("Download a zip"));
  await asStranger(page, address, async (other) => {
    await other.open({ ...zip, mimeType: "application/zip" });
    assert.equal(await other.text(), large);
  });
});

pageTest("?url= opens a template with the files that it needs", async (app, page) => {
  const server = await staticServer({ folder: fixture("site"), prefix: "/repo/", headers: CORS });
  const query = new URLSearchParams({ url: `${server.address}main.yaml?token=t0ken`, environment: `${server.address}env/base.yaml` });
  const other = await openTab(page.context(), `${address}?${query}&parameter=copies=4&view=parameters`);
  assert.equal(await shownView(other.page), "Parameters");
  assert.deepEqual(server.requests.toSorted(), ["env/base.yaml", "main.yaml", "parts/clock.yaml", "parts/worker.yaml"]);
  const content = unpacked(await shared(other));
  assert.deepEqual(JSON.parse(content).request.values, { copies: "4" });
  assert.doesNotMatch(content, /t0ken/);
});

pageTest(
  "?url= says why it could not",
  async (app, page) => {
    const closed = await staticServer({ folder: fixture("site") });
    const open = await staticServer({ files: { "page.yaml": "<!DOCTYPE html>" }, headers: CORS });
    for (const [url, reason] of [
      [`${closed.address}main.yaml`, /CORS/],
      [`${open.address}none.yaml`, /answered 404/],
      [`${open.address}page.yaml`, /web page/],
    ]) {
      const other = await openTab(page.context(), `${address}?url=${encodeURIComponent(url)}`);
      assert.match(await notice(other.page), reason);
    }
  },
  { expectedErrors: /CORS|Failed to load resource/ },
);

pageTest(
  "exports match the view, as downloads and on the clipboard",
  async (app, page) => {
    await app.open(fixture("node.yaml"));
    const svg = await app.download(() => app.menu("Export", /^SVG/));
    assert.equal(svg.name, "node-dependencies.svg");
    const alone = await page.context().newPage();
    await alone.goto(`${(await staticServer({ files: { "a.svg": svg.buffer } })).address}a.svg`);
    const places = (tab) =>
      tab.locator("[data-node]").evaluateAll((nodes) => nodes.map((node) => [node.dataset.node, node.dataset.state, node.getCTM().e]));
    const order = async (tab) => (await places(tab)).toSorted((a, b) => a[2] - b[2] || a[0].localeCompare(b[0])).map((place) => place.slice(0, 2));
    assert.deepEqual(await order(alone), await order(page));
    const width = await alone.evaluate(() => document.documentElement.width.baseVal.value);
    await alone.close();

    const png = await app.download(() => app.menu("Export", /^PNG/));
    assert.equal(png.buffer.readUInt32BE(16), 2 * width);
    await app.menu("Export", "Copy PNG");
    assert.deepEqual(await page.evaluate(async () => (await navigator.clipboard.read())[0].types), ["image/png"]);
    for (const [format, start] of [["DOT", /digraph/], ["Mermaid", /flowchart/], ["JSON report", /^\{\n {2}"/], ["SVG", /<svg/]]) {
      await app.menu("Export", `Copy ${format}`);
      assert.match(await page.evaluate(() => navigator.clipboard.readText()), start);
    }
  },
  { ...CLIPBOARD, expectedErrors: /404/ },
);
