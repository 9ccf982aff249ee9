// The project file, in the page and in an embed.
import assert from "node:assert/strict";
import { assertAccessible, fixture, pageTest } from "./harness.mjs";
import { siteServer, staticServer } from "./servers.mjs";

pageTest("deployments are switched, compared, saved, kept on reopening, and embedded", async (app, page) => {
  const host = () => app.field("host").locator("input, textarea").first().inputValue();
  await app.open(fixture("deployments"));
  await app.setValue("host", "typed");
  await app.menu("staging (changed)", /^production/);
  assert.match(await page.locator(".notice").innerText(), /leaving behind what you typed for host/);
  assert.deepEqual([await host(), (await app.resources()).backup], ["omega", "enabled"]);

  await app.reload();
  await app.press("ControlOrMeta+z");
  await app.menu("staging (changed)", "Save as a deployment");
  await app.answer("trial");
  await app.menu("trial", "Edit the project file");
  assert.match(await app.text(), /^# Ours\.[^]*omega}\n {2}trial:\n {4}root: main.yaml\n {4}values:\n {6}host: typed\n$/);
  await app.moveTo("typed|");
  await page.keyboard.type("_more");
  await app.settled();
  assert.equal(await host(), "typed_more");
  await app.menu("trial", "Compare with production");
  assert.match(await page.locator(".review-banner").innerText(), /the deployment production[^]*2 changed/);
  await assertAccessible(page);

  await app.menu("trial", /^production/);
  await app.view("Conditions");
  await app.menu("Open", "Empty template");
  await app.view("Dependencies");
  await app.open(fixture("deployments"));
  await page.getByRole("button", { name: "production", exact: true }).waitFor();
  await page.getByRole("tab", { name: "Conditions", selected: true }).waitFor();

  const attributes = ['src="deployments/heatscope.yaml"', 'src="deployments/main.yaml" deployment="production"', 'src="deployments/heatscope.yaml" deployment="qa"'];
  const elements = attributes.map((written) => `<heat-scope height="280" ${written}></heat-scope>`).join("");
  const html = `<!doctype html><link rel="icon" href="node.yaml"><script defer src="${(await siteServer()).address}heat-scope.js"></script>${elements}`;
  await page.goto((await staticServer({ folder: fixture(""), files: { "index.html": html } })).address);
  const [first, second, third] = await page.locator("heat-scope").all();
  await first.locator("[data-node=backup][data-state=disabled]").waitFor();
  await first.getByRole("button", { name: "staging" }).click();
  await first.getByRole("menuitem", { name: /^production/ }).click();
  await first.locator("[data-node=backup][data-state=enabled]").waitFor();
  await second.locator("[data-node=backup][data-state=enabled]").waitFor();
  const { parameters } = await second.evaluate((element) => Object.assign(element, { parameters: { backups: false } }).report());
  assert.deepEqual([parameters.host.value, parameters.backups.value], ["omega", false]);
  assert.match(await third.getByRole("alert").innerText(), /no deployment .?qa.?, only .?staging.? and .?production/);
});
