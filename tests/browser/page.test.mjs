// One template: the editor, the form, problems, and the picture following them.
import assert from "node:assert/strict";
import { assertAccessible, fixture, fixtureText, pageTest } from "./harness.mjs";

const NODE = fixtureText("node.yaml");
const DRAWN = { settings: "enabled", server: "enabled", deployment: "enabled", monitor: "disabled" };
const textOf = (page, selector) => page.locator(selector).first().innerText();

pageTest("every example is drawn, with no problem", async (app, page) => {
  assert.equal((await app.resources()).web_server, "enabled");
  await app.panel("Problems");
  await app.click("Examples");
  const titles = await page.locator("[role=menuitem] > :first-child").allInnerTexts();
  await app.press("Escape");
  assert.ok(titles.length >= 4);
  for (const title of titles) {
    await app.menu("Examples", title);
    assert.ok(Object.keys(await app.resources()).length >= 5, title);
    assert.match(await textOf(page, ".panel-body"), /No problems found/, title);
  }
});

pageTest("a pasted template is drawn, and follows each keystroke and undo", async (app, page) => {
  await app.paste(NODE);
  assert.deepEqual(await app.resources(), DRAWN);
  assert.equal(await page.locator("[data-from][data-to]").count(), 3);
  await app.type("  extra: {type: OS::Heat::None, depends_on: server}");
  assert.equal((await app.resources()).extra, "enabled");
  assert.equal(await page.locator("[data-from][data-to]").count(), 4);
  await app.press("ControlOrMeta+z");
  assert.deepEqual(await app.resources(), DRAWN);
});

pageTest("the form re-evaluates, leaves the text alone, and resets", async (app) => {
  await app.paste(NODE);
  await app.setValue("monitored", true);
  await app.setValue("blocked", '{"alpha": 1}');
  assert.deepEqual(await app.resources(), { ...DRAWN, deployment: "disabled", monitor: "enabled" });
  assert.equal(await app.text(), NODE);
  await app.setValue("host", "beta");
  assert.equal((await app.resources()).deployment, "enabled");
  await app.setValue("size", "large");
  await app.click("Reset size");
  assert.equal(await app.field("size").locator("option:checked").innerText(), "small");
  await app.menu("Form actions", "Reset all values");
  assert.deepEqual(await app.resources(), DRAWN);
  assert.equal(await app.field("host").locator("input").inputValue(), "alpha");
});

pageTest("undoing a deletion or a paste loses nothing that was typed", async (app, page) => {
  await app.paste(NODE);
  await app.setValue("password", "hunter2");
  for (const change of [() => app.press("Delete"), () => app.paste("resources: {}\n")]) {
    await page.locator(".cm-content").focus();
    await app.press("Control+a");
    await change();
    await app.press("Control+z");
    assert.equal(await app.text(), NODE);
    assert.equal(await app.field("password").locator("input").inputValue(), "hunter2");
  }
});

pageTest("a refused value is explained at its field, and can be typed through", async (app) => {
  await app.paste(NODE);
  await app.setValue("disks", "9");
  assert.match(await app.field("disks").locator(".field-error").innerText(), /4/);
  await app.setValue("disks", "");
  // Slowly, so that the error comes and goes between keys.
  for (const key of ["9", "Backspace", ..."2.50"]) await app.press(key);
  assert.equal(await app.field("disks").locator("input").inputValue(), "2.50");
  assert.equal(await app.field("disks").locator(".field-error").count(), 0);
});

pageTest("the form can be searched, narrowed and exported", async (app, page) => {
  const names = () => page.locator("[data-parameter]").evaluateAll((rows) => rows.map((row) => row.dataset.parameter));
  await app.paste(NODE);
  await app.setValue("host", "yes");
  await app.setValue("password", "hunter2");
  await app.field("zones").getByRole("button", { name: "west" }).click();
  await app.click(/^In conditions/);
  assert.deepEqual(await names(), ["host", "blocked", "monitored"]);
  await page.getByRole("searchbox", { name: "Find a parameter" }).fill("MONI");
  await app.settled();
  assert.deepEqual(await names(), ["monitored"]);
  const exported = String((await app.download(() => app.menu("Form actions", "Export"))).buffer);
  assert.match(exported, /^parameters:\n {2}host: "yes"\n {2}zones: \["east","west"\]\n/);
  assert.doesNotMatch(exported, /hunter2/);
});

pageTest("a CloudFormation-style template has a dialect and pseudo parameters", async (app) => {
  await app.paste(`Conditions:
  Far: !Equals [!Ref AWS::Region, far-1]
Resources:
  Topic: {Type: AWS::SNS::Topic, Condition: Far}
`);
  assert.deepEqual(await app.resources(), { Topic: "unknown" });
  await app.setValue("AWS::Region", "far-1");
  assert.deepEqual(await app.resources(), { Topic: "enabled" });
  const dialect = app.page.getByRole("combobox", { name: "Dialect" });
  assert.equal(await dialect.locator("option:checked").innerText(), "Automatic: AWS");
  await dialect.selectOption("Heat");
  await app.panel("Problems");
  assert.ok(await app.page.locator(".problem.error").count());
});

pageTest("a problem has a place, a hint and a fix, in the list and in the editor", async (app, page) => {
  await app.paste(NODE.replace("get_resource: server", "get_resource: sever"));
  assert.equal((await app.resources()).settings, "enabled");
  await app.panel("Problems");
  assert.match(await textOf(page, ".problem.error"), /sever[^]*Did you mean server\?[^]*template\.yaml:52:30/);
  await page.locator(".problem.error .message").click();
  await app.settled();
  assert.equal(await app.cursorLine(), "server: {get_resource: sever}");
  assert.equal(await textOf(page, ".cm-lintRange-error"), "sever");
  await app.click("Change to server");
  assert.equal(await app.text(), NODE);
});

pageTest("a cycle is spelt out edge by edge", async (app, page) => {
  await app.paste(NODE.replace("  settings:\n", "  settings:\n    depends_on: deployment\n"));
  await app.panel("Problems");
  assert.equal(await page.locator(".problem.error .related li").count(), 3);
});

pageTest("broken YAML keeps the last good picture, marked as stale", async (app, page) => {
  await app.paste(NODE);
  await app.type("  oops: [");
  assert.deepEqual(await app.resources(), DRAWN);
  assert.match(await textOf(page, ".stale-note"), /Stale/);
  await assertAccessible(page);
  await app.press("ControlOrMeta+z");
  assert.equal(await page.locator(".stale-note").count(), 0);
  await app.press("ControlOrMeta+a");
  await app.press("Delete");
  assert.match(await textOf(page, ".stage-message"), /Paste a template/);
});

pageTest("the editor and the picture share one selection", async (app) => {
  await app.paste(NODE);
  await app.node("server").click();
  await app.settled();
  assert.equal(await app.cursorLine(), "server:");
  await app.panel("Parameters");
  await app.moveTo("default: al|pha");
  assert.equal(await app.field("host").getAttribute("data-selected"), "true");
});

pageTest("a file keeps its line breaks, and places count as the editor does", async (app) => {
  const text = `# 😀 é\n${NODE}`.replaceAll("\n", "\r\n");
  await app.open({ name: "windows.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await app.click("password");
  assert.equal(await app.editor(({ state }) => state.sliceDoc(state.selection.main.from, state.selection.main.to)), "password");
  await app.moveTo("default: alpha|");
  await app.type("bet");
  const { buffer } = await app.download(() => app.menu("File actions", "Download this file"));
  assert.equal(String(buffer), text.replace("alpha", "alphabet"));
});

pageTest("mixed line endings survive edits in several places at once", async (app) => {
  const text = "a: 1\r\nb: 2\nc: 3\r\nd: 4\ne: 5\r\n";
  await app.open({ name: "mixed.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await app.editor((view) => view.dispatch({ changes: [{ from: 0, to: 5 }, { from: 20, insert: "x: 0\n" }] }));
  await app.moveTo("c: 3|");
  await app.type("3");
  const { buffer } = await app.download(() => app.menu("File actions", "Download this file"));
  assert.equal(String(buffer), "b: 2\nc: 33\r\nd: 4\nx: 0\ne: 5\r\n");
});

pageTest("text pasted outside the editor opens as a template", async (app, page) => {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, NODE);
  await app.settled();
  assert.deepEqual(await app.resources(), DRAWN);
});

pageTest("an engine that cannot be downloaded is reported, and the next edit tries again", async (app, page) => {
  await page.route("**/heatscope-engine_bg.wasm*", (route) => route.abort());
  await app.reload();
  await app.paste(NODE);
  assert.match(await textOf(page, ".notice"), /could not be loaded/);
  await page.unrouteAll();
  await app.type("# again");
  assert.deepEqual(await app.resources(), DRAWN);
}, { expectedErrors: /Failed to load resource/ });

pageTest("a dead worker restarts with the text intact", async (app, page) => {
  await app.paste(NODE);
  const restarted = page.waitForEvent("worker");
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error("staged failure"))));
  await restarted;
  await app.type("  extra: {type: OS::Heat::None}");
  assert.deepEqual(await app.resources(), { ...DRAWN, extra: "enabled" });
}, { expectedErrors: /staged failure/ });

pageTest("without the catalogue the page says so, and still draws", async (app, page) => {
  await app.setValue("public", false);
  assert.match(await textOf(page, ".notice"), /Could not load the catalogue/);
  assert.equal((await app.resources()).web_server, "enabled");
}, {
  serviceWorkers: "block",
  before: (context) => context.route("**/resource-types.json", (route) => route.abort()),
  expectedErrors: /Failed to load resource/,
});

for (const colorScheme of ["light", "dark"]) {
  pageTest(`axe finds no violation in the ${colorScheme} theme`, async (app, page) => {
    assert.equal(await page.locator(".heatscope").getAttribute("data-theme"), colorScheme);
    await assertAccessible(page);
    await app.open(fixture("site"));
    await app.paste(fixtureText("site/main.yaml").replace("[clock,", "[clok,"));
    for (const name of ["Parameters", "Problems", "Project"]) {
      await app.panel(name);
      await assertAccessible(page);
    }
    await app.click("Open");
    await assertAccessible(page);
    await app.press("ControlOrMeta+p");
    await assertAccessible(page);
  }, { colorScheme });
}

pageTest("a phone shows the picture or the text, with nothing off the side", async (app, page) => {
  const strays = () =>
    page.locator(".top-bar button, .panel .bar > button, .field-control > *").evaluateAll((all) =>
      all.filter((each) => each.getBoundingClientRect().right > innerWidth).map((each) => each.outerHTML));
  assert.deepEqual(await strays(), []);
  assert.ok(await app.node("web_server").isVisible());
  await app.click("Text");
  assert.ok(await page.locator(".cm-content").isVisible());
  assert.ok(!(await app.node("web_server").isVisible()));
  await assertAccessible(page);
}, { viewport: { width: 375, height: 700 }, hasTouch: true });

pageTest("menus, tabs and the split work from the keyboard", async (app, page) => {
  await page.getByRole("button", { name: "Examples" }).focus();
  for (const key of ["Enter", "ArrowDown", "Enter"]) await app.press(key);
  assert.equal(await textOf(page, ".workspace-name"), "TripleO-style role");
  await page.getByRole("tab", { name: "Dependencies" }).focus();
  await app.press("End");
  assert.equal(await textOf(page, ".stage [aria-selected=true]"), "Architecture");
  const width = async () => (await page.locator("section.source").boundingBox()).width;
  const before = await width();
  await page.getByRole("separator", { name: "Width of the text" }).focus();
  await app.press("ArrowRight");
  assert.ok((await width()) > before);
  await app.click("Show the picture alone");
  assert.equal((await page.locator(".stage").boundingBox()).width, 1400);
});
