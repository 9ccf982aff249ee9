// The form's fields hold exactly what they are given.
import assert from "node:assert/strict";
import { assertAccessible, pageTest } from "./harness.mjs";

const CERTIFICATE = "-----BEGIN CERTIFICATE-----\nMIIB\nAAAA\n-----END CERTIFICATE-----\n";
const TEMPLATE = `heat_template_version: rocky
parameters:
  count: {type: number, default: 3, constraints: [range: {max: 4}]}
  cert: {type: string, default: ""}
  key: {type: string, hidden: true, default: ""}
  commands: {type: comma_delimited_list, default: ["echo a,b", "c"]}
  zones: {type: comma_delimited_list, default: [], constraints: [allowed_values: ["a,b", c]]}
conditions:
  whole_key: {equals: [{get_param: key}, ${JSON.stringify(CERTIFICATE)}]}
resources:
  unlocked: {type: OS::Heat::None, condition: whole_key}
`;
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

async function valueOf(app, name) {
  const { buffer } = await app.download(() => app.menu("Export", /^JSON/));
  return JSON.parse(buffer).parameters[name].value;
}

async function pasteInto(app, control, text) {
  await app.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await control.focus();
  await app.press("ControlOrMeta+v");
}

pageTest("pasted lines stay lines, and typing goes on after them", async (app, page) => {
  await app.paste(TEMPLATE);
  await pasteInto(app, app.field("cert").locator("input"), "word\n");
  assert.equal(await valueOf(app, "cert"), "word");
  await pasteInto(app, app.field("cert").locator("input"), CERTIFICATE.replaceAll("\n", "\r\n"));
  await page.keyboard.type("end");
  assert.equal(await valueOf(app, "cert"), `word${CERTIFICATE}end`);
  await assertAccessible(page);
}, CLIPBOARD);

pageTest("a hidden field keeps pasted lines, and does not show them", async (app) => {
  await app.paste(TEMPLATE);
  const input = app.field("key").locator("input[type=password]");
  await pasteInto(app, input, CERTIFICATE);
  assert.deepEqual(await app.resources(), { unlocked: "enabled" });
  assert.equal(await input.getAttribute("placeholder"), "****** (4 lines)");
  assert.doesNotMatch(await app.field("key").innerHTML(), /MIIB/);
}, CLIPBOARD);

pageTest("a nested stack's parameter is set with its lines and its commas", async (app, page) => {
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await app.open(file("main.yaml", "heat_template_version: rocky\nresources:\n  child:\n    type: child.yaml\n"), file("child.yaml", TEMPLATE));
  await app.panel("Parameters");
  await page.getByRole("searchbox", { name: "Find a parameter" }).fill("c");
  await app.click("Set cert");
  await pasteInto(app, page.locator("dialog input"), CERTIFICATE);
  await app.click("Set");
  await app.click("Set commands");
  await app.answer('["echo a,b","d"]');
  const { buffer } = await app.download(() => app.menu("Export", /^JSON/));
  const { cert, commands } = JSON.parse(buffer).resources.child.stack.parameters;
  assert.deepEqual([cert.value, commands.value], [CERTIFICATE, ["echo a,b", "d"]]);
}, CLIPBOARD);

pageTest("a number changes by the keys alone, and a wrong one stays as typed", async (app, page) => {
  await app.paste(TEMPLATE);
  const input = app.field("count").getByRole("spinbutton");
  await input.click();
  await page.mouse.wheel(0, 30);
  await app.settled();
  assert.equal(await input.inputValue(), "3");
  await app.press("ArrowUp");
  await app.press("ArrowUp");
  assert.equal(await valueOf(app, "count"), 4);
  await input.press("End");
  await page.keyboard.type(",5");
  await app.settled();
  assert.equal(await input.inputValue(), "4,5");
  assert.match(await app.field("count").innerText(), /must be a number, but is "4,5"/);
});

pageTest("a list's items keep their commas", async (app) => {
  await app.paste(TEMPLATE);
  const shown = await app.field("commands").locator("input").inputValue();
  await app.setValue("commands", shown.replace('"c"', '"d"'));
  assert.deepEqual(await valueOf(app, "commands"), ["echo a,b", "d"]);
  await app.setValue("commands", shown.slice(0, -1));
  assert.match(await app.field("commands").innerText(), /not valid JSON/);
  await app.setValue("commands", "a,b");
  assert.deepEqual(await valueOf(app, "commands"), ["a", "b"]);
  await app.click("a,b");
  await app.click("c");
  assert.deepEqual(await valueOf(app, "zones"), ["a,b", "c"]);
});
