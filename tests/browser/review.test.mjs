// Comparing two versions, and text as people paste it.
import assert from "node:assert/strict";
import { assertAccessible, fixture, fixtureText, pageTest } from "./harness.mjs";

const [OLD, NEW, DIFF] = ["old/site.yaml", "new/site.yaml", "site.diff"].map((name) => fixtureText(`review/${name}`));
const CHANGED = { port: "added", server: "changed", legacy: "removed" };

const marks = (page) =>
  page.locator("[data-node][data-change]").evaluateAll((nodes) => Object.fromEntries(nodes.map(({ dataset }) => [dataset.node, dataset.change])));

async function choose(app, item, path) {
  const chooser = app.page.waitForEvent("filechooser");
  await app.menu("Compare", item);
  await (await chooser).setFiles(fixture(path));
  await app.page.locator(".comparing").waitFor();
  await app.settled();
}

pageTest("a pinned version is compared with each edit, in one picture and a list linked to the text", async (app, page) => {
  await app.paste(OLD);
  await app.menu("Compare", /^Pin/);
  assert.match(await page.locator(".changes-panel").innerText(), /No change was found in what could be compared/);
  await app.paste(NEW);
  assert.deepEqual(await marks(page), CHANGED);
  assert.deepEqual([await page.locator(".p-edge.p-added").count(), await page.locator(".p-edge.p-removed").count()], [2, 1]);
  assert.match(await app.node("server").getAttribute("aria-label"), /replaced/);
  await assertAccessible(page);

  await app.click(/properties\.key_name/);
  assert.equal(await app.cursorLine(), "key_name: {get_param: key}");
  await app.click(/^removed token/);
  assert.match(await page.locator("dialog pre").innerText(), /token:[^]*default: \*+$/);
  assert.doesNotMatch(await page.content(), /hunter2/);
  await app.press("Escape");

  await app.click("Changes only");
  assert.deepEqual(Object.keys(await app.resources()).sort(), ["legacy", "network", "port", "server"]);
  await app.click("Stop comparing");
  assert.deepEqual(await marks(page), {});
  assert.ok("volume" in (await app.resources()));
});

pageTest("one template is compared under two sets of values", async (app, page) => {
  await app.paste(OLD);
  await app.menu("Compare", /^Pin/);
  await app.panel("Parameters");
  await app.setValue("with_volume", true);
  assert.deepEqual(await marks(page), { volume: "changed" });
  await app.panel("Changes");
  await app.click("Same values for both");
  assert.deepEqual(await marks(page), {});
});

pageTest(
  "two folders are compared through their nested stacks, and copied as Markdown",
  async (app, page) => {
    await app.open(fixture("review/new"));
    await choose(app, /older folder/, "review/old");
    assert.deepEqual(await marks(page), { ...CHANGED, monitor: "changed" });
    await app.click("Copy as Markdown");
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\*\*`monitor.yaml`\*\*[^]*- Added: `alarm`/);
    await app.click(/^added alarm OS/);
    assert.deepEqual([await marks(page), await app.cursorLine()], [{ "monitor/alarm": "added" }, "alarm:"]);
    await app.menu("Compare", /^Swap/);
    assert.equal((await marks(page)).port, "removed");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest("a file is compared with the one that is open", async (app, page) => {
  await app.paste(OLD);
  await choose(app, /newer file/, "review/new/site.yaml");
  assert.deepEqual([await marks(page), await app.text()], [CHANGED, NEW]);
});

pageTest("a pasted diff is applied to the open file, and that can be undone", async (app, page) => {
  await app.paste(OLD);
  await app.paste(`Subject: Use a port\n\n${DIFF.trimEnd()}`);
  assert.deepEqual([await marks(page), await app.text()], [CHANGED, NEW]);
  await app.click("Undo");
  assert.deepEqual([await marks(page), await app.text()], [{}, OLD]);
});

pageTest("a diff alone lists its names and asks for the base", async (app, page) => {
  await app.paste(DIFF);
  assert.match(await page.locator(".lone-diff").innerText(), /heat\/site\.yaml[^]*adds 1 resource\W+port[^]*removes 1 parameter\W+token/);
  await assertAccessible(page);
  await app.paste(OLD);
  assert.deepEqual([await marks(page), await app.text()], [CHANGED, NEW]);
});

pageTest("a damaged diff says why it cannot be applied", async (app, page) => {
  await app.paste(DIFF.replace(/^@@.*\n/gm, "").replace(/^([+-]?) +/gm, (_, mark) => (mark ? `${mark} ` : "")));
  assert.match(await page.locator(".lone-diff").innerText(), /cannot be applied[^]*indentation[^]*hunk headers[^]*port/);
});

pageTest("clean-up is announced and can be undone", async (app, page) => {
  const pasted = `site.yaml\n${OLD.replace(/.*\n/g, ((number) => (line) => `${++number} ${line}`)(0))}`;
  await app.paste(pasted);
  assert.equal(await app.text(), OLD);
  assert.match(await page.locator(".notice").innerText(), /Removed line numbers and a heading/);
  const drawn = await app.resources();
  await app.click("Undo");
  assert.deepEqual([await app.text(), await app.resources()], [pasted, drawn]);
  await app.click("Clean up the text");
  assert.equal(await app.text(), OLD);
});

pageTest("text without indentation gives an outline that is labelled as one", async (app, page) => {
  await app.paste(OLD.replace(/^ +/gm, ""));
  assert.deepEqual(await app.resources(), { network: "enabled", legacy: "enabled", server: "enabled", volume: "unknown", monitor: "enabled" });
  assert.match(await page.locator(".review-banner").innerText(), /Recovered outline.*indentation/);
  assert.equal(await app.field("key").locator("input").getAttribute("placeholder"), "unknown");
  await app.view("Parameters");
  assert.doesNotMatch(await page.locator(".stage, .panel").allInnerTexts().then(String), /hunter2|ops/);
});

pageTest("other kinds of file are named", async (app, page) => {
  await app.paste("apiVersion: v1\nkind: Pod\n");
  assert.match(await page.locator(".stage").innerText(), /This is a Kubernetes manifest/);
});

pageTest(
  "the panel's tabs keep to one row in a comparison on a small laptop",
  async (app, page) => {
    await app.menu("Compare", "Pin this version");
    await page.getByRole("tab", { name: "Changes" }).waitFor();
    const tops = await page.locator(".panel > .bar [role=tab]").evaluateAll((tabs) => tabs.map((tab) => tab.offsetTop));
    assert.equal(new Set(tops).size, 1);
  },
  { viewport: { width: 1180, height: 700 } },
);
