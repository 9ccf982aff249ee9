// Typing key by key, with indentation, brackets and suggestions all at work.
import assert from "node:assert/strict";
import { fixtureText, pageTest } from "./harness.mjs";
import { suggestions, typeOut } from "./typist.mjs";

const START = `heat_template_version: rocky
resources:
  network: {type: OS::Neutron::Net}
  port:
    type: OS::Neutron::Port
    properties:
      `;

const typed = async (app) => (await app.text()).slice(START.length);

/** Types a word, and waits until the list starts with `label`. */
async function begin(app, word, label) {
  await app.page.keyboard.type(word);
  await app.page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li:first-child").getByText(label, { exact: true }).waitFor();
  await suggestions(app);
}

for (const [name, resources] of [
  ["heat.yaml", ["net", "net_a", "rule", "script"]],
  ["aws.yaml", ["Listener", "Queue", "QueueAlarm"]],
  ["aws.json", ["Queue", "Topic"]],
]) {
  for (const patient of [true, false]) {
    pageTest(`${name}, typed ${patient ? "slowly" : "quickly"}, comes out as it was typed`, async (app, page) => {
      const text = fixtureText(`typed/${name}`);
      await page.locator(".cm-content").focus();
      await app.press("ControlOrMeta+a");
      await app.press("Delete");
      await typeOut(app, text, { patient });
      await app.settled();
      assert.equal(await app.text(), text);
      assert.deepEqual(Object.keys(await app.resources()).toSorted(), resources);
    });
  }
}

pageTest("a plain value brings no suggestion", async (app, page) => {
  await app.paste(START);
  for (const line of ["admin_state_up: true", "name: test"]) {
    await page.keyboard.type(line);
    assert.deepEqual(await suggestions(app), []);
    await app.press("Enter");
  }
});

pageTest("a call made from suggestions is closed, and Enter goes on after it", async (app, page) => {
  await app.paste(START);
  await begin(app, "device_ow", "device_owner");
  await app.press("Enter");
  await begin(app, "get_res", "get_resource");
  await app.press("Tab");
  await begin(app, "net", "network");
  await app.press("Enter");
  assert.equal(await typed(app), "device_owner: {get_resource: network}");
  await app.press("Enter");
  await begin(app, "name: get_res", "get_resource");
  await app.press("ArrowDown");
  await app.press("Enter");
  await page.keyboard.type("network} # done");
  assert.equal(await typed(app), "device_owner: {get_resource: network}\n      name: {get_resource: network} # done");
});

pageTest("Enter takes what Ctrl+Space offers, and leaves alone what is only suggested", async (app, page) => {
  await app.paste(START);
  await app.press("Backspace");
  await begin(app, "depends_on: net", "network");
  await app.press("Enter");
  assert.match(await app.text(), /depends_on: net\n {4}$/);
  await app.moveTo("depends_on: net|");
  await app.press("Control+Space");
  await page.getByRole("option", { name: /^network/, selected: true }).waitFor();
  await app.press("Enter");
  assert.match(await app.text(), /depends_on: network\n {4}$/);
});

pageTest("a bracket that opens a value is closed, and Backspace takes both away", async (app, page) => {
  await app.paste(START);
  await page.keyboard.type("tags: [{");
  assert.equal(await typed(app), "tags: [{}]");
  await app.press("Backspace");
  assert.equal(await typed(app), "tags: []");
});
