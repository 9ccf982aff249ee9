// A deployment's log: pasted, dropped, saved and shared.
import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";
import { address, assertAccessible, fixture, fixtureText, openTab, pageTest } from "./harness.mjs";

const MAIN = fixtureText("logs/main.yaml");
const EVENTS = fixtureText("logs/events.txt");

const openSite = (app) => app.open(fixture("logs/main.yaml"), fixture("logs/node.yaml"));
const statuses = (page) => page.locator("[data-node][data-status]").evaluateAll((nodes) => Object.fromEntries(nodes.map(({ dataset }) => [dataset.node, dataset.status])));
const logTab = (page) => page.getByRole("tab", { name: "Log", exact: true });
const selected = (page) => page.locator(".p-selection strong").innerText();

async function pasteOnPage(app, text) {
  await app.page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
  await app.settled();
}

pageTest("searching for a pasted error selects its resource, with no log", async (app, page) => {
  await openSite(app);
  await page.getByLabel("Find by name or type").fill("Resource CREATE failed: Error: resources.web.resources[1].resources.server: No host");
  await app.press("Enter");
  assert.equal(await selected(page), "web/1/server");
  assert.deepEqual(Object.keys(await app.resources()).toSorted(), ["announce", "network", "web", "web/0", "web/1", "web/1/server"]);
  assert.equal(await logTab(page).count(), 0);
});

pageTest("a log pasted in the editor leaves the text alone, shows its cause, and survives a reload", async (app, page) => {
  await openSite(app);
  await app.paste(EVENTS);
  assert.equal(await app.text(), MAIN);
  const expected = { network: "complete", web: "passed-on", "web/0": "complete", "web/1": "passed-on", "web/1/server": "failed", announce: "blocked" };
  assert.deepEqual(await statuses(page), expected);
  assert.match(await page.locator(".log-cause").innerText(), /web\/1\/server.*No <b>host<\/b> takes \*{6}.*m1\.huge/s);
  assert.doesNotMatch(await page.locator(".panel").innerHTML(), /swordfish/);
  await assertAccessible(page);

  await app.press("ControlOrMeta+z");
  assert.deepEqual([await statuses(page), await logTab(page).count(), await app.text()], [{}, 0, MAIN]);
  await app.click("Redo");
  await app.reload();
  assert.deepEqual(await statuses(page), expected);
  await page.locator(".log-cause .place").click();
  await app.settled();
  assert.equal(await app.cursorLine(), "server:");
  await app.click("Remove log");
  assert.deepEqual([await statuses(page), await logTab(page).count()], [{}, 0]);
});

pageTest("dropped logs join the project, and a row of the timeline leads to its card", async (app, page) => {
  await openSite(app);
  await app.drop(fixture("logs/events.txt"), fixture("logs/update.txt"));
  assert.equal(await app.text(), MAIN);
  assert.match(await page.locator(".log-title").innerText(), /^Update/);
  await page.getByLabel("Operation").selectOption("0");
  await app.settled();
  assert.equal((await statuses(page))["web/1/server"], "failed");
  await page.locator('.timeline [data-path="web/0/server"]').click();
  await app.settled();
  assert.equal(await selected(page), "web/0/server");
  assert.equal((await statuses(page))["web/0/server"], "complete");
  await app.click("Close web");
  assert.equal(await page.locator(".timeline li").count(), 3);
  await app.view("Architecture");
  assert.ok(Object.values(await statuses(page)).includes("failed"));
});

pageTest("a log alone gives the timeline, and goes with the template that is opened next", async (app, page) => {
  await pasteOnPage(app, EVENTS);
  assert.equal(await app.text(), "");
  assert.equal(await page.locator(".timeline .timeline-bar").count(), 6);
  await assertAccessible(page);
  const { buffer } = await app.download(() => app.click("Download the timeline as SVG"));
  assert.match(String(buffer), /data-node="web\/1\/server"/);
  await openSite(app);
  assert.equal((await statuses(page)).announce, "blocked");
});

pageTest("text that is neither a log nor a template changes nothing", async (app, page) => {
  await openSite(app);
  await pasteOnPage(app, "Dear all,\nthe stack failed again.");
  assert.match(await page.locator(".notice").last().innerText(), /neither a template nor a log/);
  assert.equal(await app.text(), MAIN);
  const empty = { name: "failures.txt", mimeType: "text/plain", buffer: Buffer.from("") };
  await app.open(empty);
  assert.match(await page.locator(".notice").last().innerText(), /is empty/);
  await app.open(empty, { ...empty, name: "events.txt", buffer: Buffer.from(`\ufeff${EVENTS}`, "utf16le") });
  assert.deepEqual([await app.text(), (await statuses(page)).announce], [MAIN, "blocked"]);
});

pageTest("a link holds a log only if it is ticked, and an embed then shows it masked", async (app, page) => {
  await openSite(app);
  await pasteOnPage(app, EVENTS);
  await app.click("Share");
  const code = async () => (await page.locator("dialog textarea").inputValue()).split("#share=")[1];
  const content = async () => inflateSync(Buffer.from((await code()).slice(2), "base64url")).toString();
  assert.doesNotMatch(await content(), /CREATE_FAILED/);
  await page.getByRole("checkbox", { name: /pasted\.log/ }).check();
  await app.settled();
  assert.match(await content(), /CREATE_FAILED/);
  assert.doesNotMatch(await content(), /swordfish/);

  const zip = await app.download(() => app.click("Download a zip"));
  const embed = await openTab(page.context(), `${address}embed.html#share=${await code()}`);
  await embed.node("web/1/server").waitFor();
  assert.match(await embed.page.locator(".log-cause").innerText(), /takes \*{6}/);
  await embed.page.close();

  await app.click("Close");
  await app.open({ name: zip.name, mimeType: "application/zip", buffer: zip.buffer });
  assert.match(await page.locator(".log-cause").innerText(), /takes \*{6}/);
});
