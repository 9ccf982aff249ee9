// Whatever replaces or removes work can be undone, and survives a reload.
import assert from "node:assert/strict";
import { assertAccessible, fixture, fixtureText, openTab, pageTest } from "./harness.mjs";
import { breakStore, openSaved, savedNames } from "./saving.mjs";

const NODE = fixtureText("node.yaml");
const OTHER = "heat_template_version: rocky\nresources:\n  queue:\n    type: OS::Heat::None\n";
const UNDO = "ControlOrMeta+z";
const value = (app, name) => app.field(name).locator("input").inputValue();
const upload = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

pageTest("a template that another is pasted over stays saved, and undo returns to it", async (app, page) => {
  await app.paste(NODE);
  await app.setValue("host", "gamma");
  await app.paste(OTHER);
  await app.press(UNDO);
  assert.deepEqual([await app.text(), await value(app, "host")], [NODE, "gamma"]);
  await app.press("ControlOrMeta+Shift+Z");
  await app.reload();
  assert.equal(await app.text(), OTHER);
  assert.deepEqual(await savedNames(app), ["Pasted template (2)", "Pasted template"]);
  await assertAccessible(page);
  await openSaved(app, 1);
  assert.deepEqual([await app.text(), await value(app, "host")], [NODE, "gamma"]);
});

pageTest("a broken template that is pasted does not borrow the last one's picture and form", async (app, page) => {
  await app.paste(NODE);
  await app.paste(`${OTHER}  other: {\n`);
  assert.deepEqual([await app.resources(), await page.locator("[data-parameter=host]").count()], [{}, 0]);
});

pageTest("the base of a pasted diff, and the comparison, survive a reload", async (app, page) => {
  const base = fixtureText("review/old/site.yaml");
  await app.open(fixture("review/old/site.yaml"));
  await app.paste(fixtureText("review/site.diff"));
  await app.reload();
  assert.match(await page.locator(".comparing").innerText(), /before the diff/);
  assert.equal((await savedNames(app)).length, 2);
  await openSaved(app, 1);
  assert.equal(await app.text(), base);
});

pageTest("work that was left while the store failed is asked about, reached and saved later", async (app, page) => {
  await breakStore(page, true);
  await app.paste(NODE);
  await app.menu("Examples", "Nested");
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();
  await app.click("Other workspaces…");
  assert.match(await page.locator(".saved").innerText(), /Pasted template[^]*Not saved/);
  await app.press("Escape");
  await breakStore(page, false);
  await page.locator(".banner").waitFor({ state: "detached" });
  await app.reload();
  await savedNames(app);
  await app.click(/^Pasted template/);
  assert.equal(await app.text(), NODE);
});

pageTest("closing asks nothing if the failing store has missed no edit", async (app, page) => {
  await app.paste(NODE);
  await app.paste(OTHER);
  await breakStore(page, true);
  await savedNames(app);
  await openSaved(app, 1);
  assert.equal(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), true);
});

pageTest("reset values and a deleted file come back after a reload", async (app, page) => {
  await app.menu("Examples", "Nested");
  await app.setValue("domain", "kept.test");
  await app.menu("Form actions", "Reset all");
  await app.press(UNDO);
  assert.equal(await value(app, "domain"), "kept.test");
  await app.menu("Form actions", "Reset all");
  await app.goToFile("web.yaml");
  await app.menu("File actions", "Delete");
  await app.reload();
  await app.menu("Open", "History");
  await assertAccessible(page);
  await page.locator(".step", { hasText: "Deleted" }).getByRole("button").click();
  await app.menu("Open", "History");
  await page.locator(".step", { hasText: "Reset" }).first().getByRole("button").click();
  await app.settled();
  assert.match(await app.text(), /get_file/);
  assert.equal(await value(app, "domain"), "kept.test");
});

pageTest("the zip has the form's values, but no hidden one", async (app, page) => {
  await app.paste(NODE);
  await app.setValue("host", "gamma");
  await app.setValue("password", "hunter2");
  const { name, buffer } = await app.download(() => app.menu("Open", "Download as a zip"));
  assert.match(await page.locator(".notices").innerText(), /leaves out what is typed for password/);
  await app.open({ name, mimeType: "application/zip", buffer });
  assert.deepEqual([await value(app, "host"), await value(app, "password")], ["gamma", ""]);
});

pageTest("saved workspaces are renamed, removed and restored, and opening one keeps its time", async (app, page) => {
  for (const text of [NODE, OTHER, OTHER.replace("queue", "topic")]) await app.paste(text);
  const first = page.locator(".saved", { hasText: "server" }).locator(".detail").last();
  await savedNames(app);
  const details = await first.innerText();
  await app.click("Remove Pasted template");
  await app.click("Remove Pasted template (2)");
  await app.reload();
  await savedNames(app);
  await app.click("Restore Pasted template");
  await page.locator(".saved", { hasText: "queue" }).getByRole("button", { name: "Delete for good" }).click();
  await app.settled();
  await app.click("Rename Pasted template");
  await app.answer("Node");
  await page.waitForTimeout(1100);
  await app.click(/^Node/);
  await app.view("Conditions");
  await app.reload();
  assert.equal(await app.text(), NODE);
  assert.deepEqual(await savedNames(app), ["Pasted template", "Node"]);
  assert.equal(await first.innerText(), `${details} · open now`);
});

pageTest("a link is saved once, and shows its own text after that copy is edited", async (app, page) => {
  const link = `${page.url()}#share=${fixtureText("../../fixtures/share/format-1.txt").trim().split("#share=").pop()}`;
  await openTab(page.context(), link);
  const second = await openTab(page.context(), link);
  assert.deepEqual(await savedNames(second), ["café"]);
  await second.press("Escape");
  const sent = await second.text();
  await second.moveTo("|");
  await second.type("# mine\n");
  const third = await openTab(page.context(), link);
  assert.deepEqual([await third.text(), (await savedNames(third)).length], [sent, 2]);
});

pageTest("a rename takes its value and every environment along, and is one step to undo", async (app) => {
  await app.menu("Examples", "Nested");
  await app.setValue("web_count", "4");
  const environments = async () => {
    const texts = [];
    for (const name of ["base", "production", "shop.yaml"]) {
      await app.goToFile(name);
      texts.push((await app.text()).match(/(web_count|servers):/)[1]);
    }
    return texts;
  };
  await app.moveTo("web_|count:");
  await app.press("F2");
  await app.answer("servers");
  assert.deepEqual([await environments(), await value(app, "servers")], [["servers", "servers", "servers"], "4"]);
  await app.press(UNDO);
  assert.deepEqual([await environments(), await value(app, "web_count")], [["web_count", "web_count", "web_count"], "4"]);
  await app.press("ControlOrMeta+Shift+Z");
  await app.reload();
  await app.moveTo("|");
  await app.press(UNDO);
  await app.press(UNDO);
  assert.deepEqual([await environments(), await value(app, "web_count")], [["web_count", "web_count", "web_count"], "4"]);
});

pageTest("a newer file replaces its namesake, and a moved one is still found", async (app, page) => {
  await app.menu("Examples", "Nested");
  await app.goToFile("web.yaml");
  const newer = `${await app.text()}# newer\n`;
  const chooser = page.waitForEvent("filechooser");
  await app.menu("Open", "Add files");
  await (await chooser).setFiles(upload("web.yaml", newer));
  await page.getByText("Replaced").waitFor();
  await app.settled();
  assert.equal(await app.text(), newer);
  await app.menu("File actions", "Rename");
  await app.answer("app.yaml");
  await app.panel("Project");
  assert.doesNotMatch(await page.locator(".project").innerText(), /Missing/);
});

pageTest("a step that the editor's keys undo after a reload, they redo too, but not over later typing", async (app) => {
  await app.paste(NODE);
  await app.press("ControlOrMeta+a");
  await app.press("Delete");
  await app.reload();
  await app.moveTo("|");
  await app.press(UNDO);
  assert.equal(await app.text(), NODE);
  await app.press("ControlOrMeta+Shift+Z");
  assert.equal(await app.text(), "");
  await app.press(UNDO);
  await app.moveTo("|heat_template");
  await app.type("# mine\n");
  await app.press("ControlOrMeta+Shift+Z");
  assert.equal(await app.text(), `# mine\n${NODE}`);
});

pageTest("swapping versions back makes no further copy, and ending the comparison offers a way back", async (app, page) => {
  await app.paste(NODE);
  await app.menu("Compare", "Pin");
  await app.moveTo("|heat_template");
  await app.type("# newer\n");
  for (let swaps = 0; swaps < 4; swaps++) await app.menu("Compare", "Swap");
  assert.deepEqual([await app.text(), (await savedNames(app)).length], [`# newer\n${NODE}`, 2]);
  await app.press("Escape");
  await app.click("Stop comparing");
  await app.click("Undo");
  assert.match(await page.locator(".comparing").innerText(), /pinned version/);
});
