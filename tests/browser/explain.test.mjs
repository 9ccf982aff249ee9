import assert from "node:assert/strict";
import { assertAccessible, fixtureText, pageTest } from "./harness.mjs";

const template = fixtureText("explain.yaml");
const words = async (locator) => (await locator.innerText()).replace(/\s+/g, " ");

async function select(app, marked) {
  await app.moveTo(marked);
  await app.panel("Details");
  return app.page.locator(".details");
}

pageTest("a value opens into its derivation, with secrets masked", async (app, page) => {
  await app.paste(template);
  const details = await select(app, "u|rl:\n");
  assert.match(await words(details), /http:\/\/‹server\.first_address›:8000/);
  await app.click("Explain PORT");
  assert.match(await words(details), /PORT 8000 ports\.web the template's default 8000/);
  await app.click("ports.web");
  assert.match(await words(details), /Affects outputs 1 url/);

  await select(app, "ser|ver:\n");
  await app.click("Explain user_data");
  await app.click("Explain [1]");
  assert.match(await words(details), /\*{6}/);
  assert.doesNotMatch(await details.innerHTML(), /swordfish/);
  await assertAccessible(page);
});

pageTest("a condition flips with one click, and can be forced as a what-if", async (app, page) => {
  await app.paste(template);
  const state = (await select(app, "has_di|sk:")).locator(".truth");
  assert.equal(await words(state), "false");
  await app.click("Make it true");
  assert.equal(await words(state), "true");
  await app.click("Force false");
  assert.equal(await words(state), "what-if: false");
  assert.match(await words(page.locator(".what-if")), /has_disk is forced false/);
  await assertAccessible(page);
  await app.click("Stop forcing");
  assert.equal(await words(state), "true");
  assert.equal(await app.text(), template);
});

pageTest("the scenario table lists only what can occur, and applies a column", async (app, page) => {
  await app.paste(template);
  await app.panel("Scenarios");
  const disk = page.locator("tr.resource", { hasText: "disk" });
  assert.equal(await disk.locator("td").count(), 3);
  assert.equal(await disk.locator("td.current .exists").getAttribute("aria-label"), "not created");
  await app.click("Apply");
  assert.equal(await disk.locator("td.current .exists").getAttribute("aria-label"), "created");
  await assertAccessible(page);
}, { colorScheme: "dark" });

pageTest("a witness turns its warning into the error, and a comment silences it", async (app, page) => {
  await app.paste(template);
  await app.panel("Problems");
  assert.equal(await page.locator(".problem.error").count(), 0);
  await app.click("Try these values");
  assert.match(await words(page.locator(".problem.error")), /backup_image is not declared/);
  await app.paste(`# heatscope: ignore-file undeclared-parameter\n${template}`);
  assert.equal(await page.locator(".problem").count(), 0);
});

pageTest("a click in the picture opens the details of a resource or an edge", async (app, page) => {
  await app.paste(template.replace("type: OS::Nova::Server", "$&\n    depends_on: disk"));
  await app.node("disk").click();
  await app.settled();
  assert.match(await words(page.locator(".details")), /disk off OS::Cinder::Volume .*Turn it on with tier = "silver"/);
  const middle = await page.locator("[data-from] path, path[data-from]").first().evaluate((path) => {
    const { x, y } = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
    return [x, y];
  });
  await page.mouse.click(...middle);
  await app.settled();
  assert.match(await words(page.locator(".details")), /server waits for disk .*depends_on disk is off/);
});
