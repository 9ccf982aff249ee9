// TripleO's Jinja: rendered by a second module, which only such a workspace loads.
import assert from "node:assert/strict";
import { fixture, fixtureText, pageTest } from "./harness.mjs";

const names = async (app) => Object.keys(await app.resources()).sort();

pageTest("a dropped tree is rendered, and follows edits to its roles", async (app, page) => {
  const loads = [];
  page.context().on("request", (request) => request.url().endsWith("jinja_bg.wasm") && loads.push(request));
  await app.open(fixture("node.yaml"));
  assert.equal(loads.length, 0);
  await app.drop(fixture("overcloud"));
  await app.node("Controller").waitFor();
  assert.deepEqual(await names(app), ["Compute", "Controller", "Ready"]);
  await app.goToFile("roles_data");
  await app.paste("- name: Edge\n");
  assert.deepEqual(await names(app), ["Edge", "Ready"]);
  assert.equal(loads.length, 1);
});

pageTest("the source is edited, and the rendered text is only shown", async (app, page) => {
  await app.open(fixture("overcloud"));
  await app.node("Controller").waitFor();
  await app.click("View rendered");
  assert.match(await app.text(), /depends_on: \['Controller', 'Compute'\]/);
  await app.moveTo("  Re|ady:");
  await app.type("x");
  assert.match(await app.text(), /Ready:/);
  await app.click("Edit the source");
  await app.moveTo("Ready|:");
  await app.type("2");
  assert.deepEqual(await names(app), ["Compute", "Controller", "Ready2"]);
  await app.type("{% if");
  assert.deepEqual(await names(app), ["Compute", "Controller", "Ready2"]);
  await app.panel("Problems");
  assert.match(await page.locator(".panel").innerText(), /The Jinja cannot be rendered/);
});

pageTest("a lone pasted template says what it needs", async (app, page) => {
  await app.paste(fixtureText("overcloud/overcloud.j2.yaml"));
  await app.panel("Problems");
  assert.match(await page.locator(".panel").innerText(), /This is a Jinja template.*roles_data\.yaml/s);
});
