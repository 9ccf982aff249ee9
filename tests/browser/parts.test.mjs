// The parts of a release build: which are fetched when, and what happens when one cannot be.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { APPS, DIALECTS } from "../../www/build/budget.mjs";
import { Driver } from "./driver.mjs";
import { fixtureText, openTab, pageTest } from "./harness.mjs";
import { CORS, siteServer, staticServer } from "./servers.mjs";
import { project, site } from "./site.mjs";

const VERSION = readdirSync(site).find((name) => name.startsWith("build-"));
const isCut = readdirSync(join(site, VERSION)).includes("heatscope-engine-heat.wasm");
const cutTest = isCut ? pageTest : (name) => test(name, { skip: "a debug build has no parts" });
const FAILING = { expectedErrors: /Failed to load|Could not load/ };
const NODE = fixtureText("node.yaml");

const example = (name) => readFileSync(join(project, "www/examples", name), "utf8");
const templates = await staticServer({ headers: CORS, files: { "Heat.yaml": example("template.yaml"), "AWS.yaml": example("thumbnails.aws.yaml") } });
const fetchedFrom = (server) => server.requests.map((path) => path.replace(`${VERSION}/`, ""));

/** Makes the server answer 404 for the files that match, until the returned function is called. */
function withhold(server, pattern) {
  server.rewrite = (path, read) => !pattern.test(path) && read(path);
  return () => (server.rewrite = (path, read) => read(path));
}

for (const [name, counted] of Object.entries(APPS)) {
  cutTest(`the ${name} draws an address with no code but what the budget counts`, async (_, page) => {
    for (const [dialect, files] of Object.entries(DIALECTS)) {
      const server = await siteServer();
      const app = await openTab(page.context(), `${server.address}${counted[0]}?url=${templates.address}${dialect}.yaml`);
      await app.page.locator("[data-node]").first().waitFor();
      await app.page.locator(name === "page" ? ".cm-content" : ".editor-link").waitFor();
      const uncounted = fetchedFrom(server).filter((path) => ![...counted, ...files].includes(path) && !path.startsWith("aws-types-"));
      assert.deepEqual(uncounted, name === "page" ? ["editor.js"] : []);
    }
  });
}

pageTest("an address is drawn without the editor, and a missing editor is reported", async (_, page) => {
  const server = await siteServer();
  withhold(server, /\/editor\.js$/);
  const app = await openTab(page.context(), `${server.address}?url=${templates.address}Heat.yaml`);
  await app.node("web_server").waitFor();
  await app.page.getByRole("alert").getByText("The editor could not be downloaded").waitFor();
}, FAILING);

cutTest("once the user has stirred, every view works without the server, and no code for logs has come", async (_, page) => {
  const server = await siteServer();
  const app = await openTab(page.context(), server.address);
  const wanted = readdirSync(join(site, VERSION)).filter((name) => /^heatscope-(web|engine)-(?!deployment)/.test(name));
  await app.page.mouse.move(700, 20);
  while (!wanted.every((name) => fetchedFrom(server).includes(name))) await app.page.waitForTimeout(50);
  await app.page.waitForTimeout(1000);
  server.down = true;
  await app.paste(NODE);
  for (const view of ["Parameters", "Conditions", "Architecture", "Dependencies"]) await app.view(view);
  for (const panel of ["Details", "Scenarios", "Problems", "Project"]) await app.panel(panel);
  const { buffer } = await app.download(() => app.menu("Export", /^SVG/));
  assert.match(buffer.toString(), /data-node=/);
  assert.equal(await app.page.getByText(/could not be (down)?loaded/).count(), 0);
  assert.deepEqual(fetchedFrom(server).filter((name) => name.includes("deployment")), []);
}, FAILING);

cutTest("a missing part of the engine is reported, and the next edit tries again", async (_, page) => {
  const server = await siteServer();
  const restore = withhold(server, /engine-yaql/);
  const app = await openTab(page.context(), server.address);
  const text = "heat_template_version: rocky\nconditions:\n  no_: {yaql: {expression: 1 > 2, data: {}}}\nresources:\n  a: {type: OS::Heat::None, condition: no_}\n";
  await app.paste(text);
  await app.page.getByText(/analyser stopped or could not be loaded/).waitFor();
  assert.equal(await app.text(), text);
  restore();
  await app.type("# again");
  assert.deepEqual(await app.resources(), { a: "disabled" });
}, FAILING);

cutTest("a missing part of the page is asked about, and the click then goes through", async (_, page) => {
  const server = await siteServer();
  const restore = withhold(server, /web-controls/);
  const app = await openTab(page.context(), server.address);
  const asked = [];
  app.page.on("dialog", (dialog) => {
    asked.push(dialog.message());
    restore();
    return dialog.accept();
  });
  await app.panel("Scenarios");
  assert.match(asked.join(), /could not download a part/);
  await app.paste(NODE);
  assert.equal(await app.page.locator(".heatscope-stopped").count(), 0);
}, FAILING);

cutTest("a user who gives up on a part is told to reload, and has lost nothing", async (_, page) => {
  const server = await siteServer();
  const app = new Driver(await page.context().newPage());
  const restore = withhold(server, /web-controls/);
  app.page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.dismiss() : dialog.accept()));
  await app.page.goto(`${server.address}?url=${templates.address}AWS.yaml`);
  await app.settled();
  await app.page.getByRole("tab", { name: "Scenarios" }).click();
  await app.page.getByRole("alert").getByText("heatscope has stopped").waitFor();
  restore();
  await app.page.reload();
  assert.equal(await app.text(), example("thumbnails.aws.yaml"));
}, FAILING);

cutTest("a core that is cut short is reported", async (_, page) => {
  const server = await siteServer();
  server.rewrite = async (path, read) => (path.endsWith("web_bg.wasm.xz") ? (await read(path)).subarray(0, 100_000) : read(path));
  await page.goto(server.address);
  await page.getByRole("alert").getByText("heatscope could not start").waitFor();
}, FAILING);
