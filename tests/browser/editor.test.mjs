// Hover, navigation, rename, fixes and completion.
import assert from "node:assert/strict";
import { fixture, fixtureText, pageTest } from "./harness.mjs";

const NODE = fixtureText("node.yaml");

async function hover(app, marked) {
  await app.moveTo(marked);
  const { left, top } = await app.editor((view) => view.coordsAtPos(view.state.selection.main.head));
  await app.page.mouse.move(left + 1, top + 6, { steps: 2 });
  return app.page.locator(".editor-hover").innerText();
}

pageTest("hover shows a value, and masks a hidden one", async (app) => {
  await app.paste(NODE);
  await app.setValue("host", "gamma");
  await app.setValue("password", "hunter2");
  assert.match(await hover(app, "name: {get_param: ho|st}"), /gamma/);
  await app.page.mouse.move(900, 400);
  await app.page.locator(".editor-hover").waitFor({ state: "detached" });
  const secret = await hover(app, "get_param: pass|word");
  assert.match(secret, /\*{6}/);
  assert.doesNotMatch(secret, /hunter2/);
});

pageTest("go to definition and references cross files", async (app, page) => {
  await app.open(fixture("site"));
  await app.moveTo("[clock, add|ress]");
  await app.press("F12");
  assert.equal(await app.cursorLine(), "address:");
  assert.equal(await page.locator(".file-tab [aria-current=true]").innerText(), "clock.yaml");
  await app.press("Shift+F12");
  await app.pick("main.yaml");
  assert.equal(await app.cursorLine(), "time_source: {get_attr: [clock, address]}");
});

pageTest("rename changes the name and nothing else, and one undo takes it back", async (app, page) => {
  await app.paste(NODE);
  await app.moveTo("get_resource: ser|ver");
  await app.press("F2");
  await app.answer("monitor");
  assert.match(await page.locator(".refusal").innerText(), /monitor/);
  await app.answer("machine");
  const renamed = NODE.replace("\n  server:", "\n  machine:").replace(": server}", ": machine}").replace("on: server", "on: machine");
  assert.equal(await app.text(), renamed);
  await app.press("ControlOrMeta+z");
  assert.equal(await app.text(), NODE);
});

pageTest("a rename across files can be undone as a whole", async (app) => {
  await app.open(fixture("site"));
  await app.goToFile("worker");
  await app.moveTo("get_param: time_|source");
  await app.press("F2");
  await app.answer("ntp");
  await app.click("main.yaml");
  assert.match(await app.text(), / ntp: \{get_attr/);
  await app.click("Undo");
  assert.equal(await app.text(), fixtureText("site/main.yaml"));
  await app.goToFile("worker");
  assert.equal(await app.text(), fixtureText("site/parts/worker.yaml"));
});

pageTest("a quick fix is applied from the keyboard", async (app) => {
  await app.paste(NODE.replace("condition: watched", "condition: wached"));
  await app.moveTo("condition: wa|ched");
  await app.press("ControlOrMeta+.");
  await app.pick("Change to");
  assert.equal(await app.text(), NODE);
});

pageTest("completion offers names and the catalogue's types", async (app, page) => {
  const accept = async (label) => {
    await page.getByRole("option", { name: label }).first().click();
    await app.settled();
  };
  await app.paste(NODE);
  await app.type("  disk:\n    type: ");
  await page.keyboard.type("OS::Cinder::Volu");
  await accept(/^OS::Cinder::Volume(?![A-Z])/);
  await app.type("\n    depends_on: ");
  await page.keyboard.type("sett");
  await accept(/^settings/);
  assert.equal(await app.text(), `${NODE}  disk:\n    type: OS::Cinder::Volume\n    depends_on: settings`);
});

pageTest("the editor folds and searches", async (app, page) => {
  await app.paste(NODE);
  await app.moveTo("conditions:|");
  await app.press("Control+Shift+BracketLeft");
  assert.equal(await page.locator(".cm-foldPlaceholder").count(), 1);
  await app.press("ControlOrMeta+f");
  await page.keyboard.type("hidden");
  await app.press("Enter");
  assert.equal(await app.cursorLine(), "hidden: true");
});

pageTest("Enter indents under a key, and keeps the column after a value", async (app) => {
  await app.paste("heat_template_version: rocky\nresources:");
  for (const line of ["net:", "type: OS::Neutron::Net", "properties: # later", "tags:", "- a", "- b: 1", "c: |", "text"]) {
    await app.press("Escape");
    await app.press("Enter");
    await app.type(line);
  }
  const columns = (await app.text()).split("\n").map((line) => line.search(/\S/));
  assert.deepEqual(columns, [0, 0, 2, 4, 4, 6, 8, 8, 10, 12]);
});

pageTest("Enter keeps the level elsewhere", async (app) => {
  for (const [marked, column] of [
    ["a:\n  b:\n¦    c: 1", 4],
    ["a:\n  - {get_param: x}¦", 2],
    ["a:\n  b: 1 # note:¦", 2],
    ["a:\n  b: |\n    echo Usage:¦", 4],
    ["a:\n  b: [¦]", 4],
  ]) {
    await app.paste(marked.replace("¦", ""));
    await app.editor((view, anchor) => view.dispatch({ selection: { anchor } }), marked.indexOf("¦"));
    await app.press("Enter");
    assert.equal(await app.editor(({ state }) => /^ */.exec(state.doc.lineAt(state.selection.main.head).text)[0].length), column, marked);
  }
});

pageTest(
  "lines that are inserted at once, as by dictation, change nothing else",
  async (app) => {
    const line = "    type: OS::Heat::RandomString";
    const before = await app.text();
    await app.moveTo(`${line}|`);
    await app.type("\n\n  logs:");
    assert.equal(await app.text(), before.replace(line, `${line}\n\n  logs:`));
  },
  { viewport: { width: 1180, height: 700 } },
);
