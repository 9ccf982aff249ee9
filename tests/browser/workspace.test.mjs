// Several files: importing, tabs, environments, nested stacks and files that are missing.
import assert from "node:assert/strict";
import { fixture, fixtureText, pageTest } from "./harness.mjs";
import { listen } from "./site.mjs";

const textOf = (page, selector) => page.locator(selector).first().innerText();
const upload = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });
const environments = (page) => page.locator(".environments .path").allInnerTexts();

pageTest("a dropped folder gets its root and environment, and the drop can be undone", async (app, page) => {
  await app.drop(fixture("site"));
  assert.match(await textOf(page, ".notice"), /5 files, with main\.yaml as the root/);
  assert.deepEqual(Object.keys(await app.resources()).sort(), ["clock", "workers"]);
  assert.equal(await app.field("copies").locator("input").inputValue(), "2");
  await app.click("Undo");
  assert.equal((await app.resources()).web_server, "enabled");
});

pageTest("a dropped environment joins the open template", async (app) => {
  await app.open(fixture("site/main.yaml"));
  await app.drop(fixture("site/env/large.yaml"));
  assert.match(await textOf(app.page, ".notices"), /large\.yaml changes 1 parameter and 1 resource: copies and workers/);
  assert.equal(await app.field("copies").locator("input").inputValue(), "5");
});

pageTest("the later environment wins, and the form says what it overrode", async (app, page) => {
  await app.open(fixture("site"));
  await app.panel("Project");
  await app.click("Add an environment…");
  await app.pick("large");
  assert.deepEqual(await environments(page), ["env/base.yaml", "env/large.yaml"]);
  await app.panel("Parameters");
  const sources = () => app.field("copies").locator(".sources li").allInnerTexts();
  assert.deepEqual(await sources(), [
    "From env/large.yaml (parameters)",
    "over 2 from env/base.yaml (parameters)",
    "over 1 from the template's default",
  ]);
  await app.click("env/base.yaml (parameters)");
  assert.equal(await app.cursorLine(), "copies: 2");

  await page.getByRole("searchbox", { name: "Find a parameter" }).fill("upstream");
  await app.settled();
  assert.match(await app.field("upstream").innerText(), /clock\.example\.net[^]*large\.yaml \(parameter_defaults\)/);

  await app.panel("Project");
  await app.click("Apply env/large.yaml earlier");
  await app.panel("Parameters");
  assert.equal((await sources())[0], "From env/base.yaml (parameters)");
});

pageTest("a nested stack's parameter is set through an environment", async (app, page) => {
  await app.open(fixture("site"));
  await page.getByRole("searchbox", { name: "Find a parameter" }).fill("upstream");
  await app.click("Set upstream");
  await app.answer("ntp.example.com");
  assert.match(await app.field("upstream").innerText(), /ntp\.example\.com[^]*From tried\.yaml/);
});

pageTest("each tab has its own undo history", async (app) => {
  await app.open(fixture("site"));
  await app.moveTo("default: 1|");
  await app.type("0");
  await app.goToFile("clock");
  await app.moveTo("default: time|");
  await app.type("r");
  await app.click("main.yaml");
  await app.moveTo("|resources");
  await app.press("ControlOrMeta+z");
  assert.equal(await app.text(), fixtureText("site/main.yaml"));
  await app.click("clock.yaml");
  assert.match(await app.text(), /timer\.example/);
});

pageTest("files are created, renamed and deleted in the page", async (app, page) => {
  const files = () => page.getByRole("treeitem").locator(".name").allInnerTexts();
  await app.click("Show the files");
  await app.menu("File actions", "New file");
  await app.answer("../outside.yaml");
  assert.match(await textOf(page, ".refusal"), /inside the workspace/);
  await app.answer("parts/new.yaml");
  await app.type("kept: text");
  assert.deepEqual(await files(), ["parts", "new.yaml", "template.yaml"]);
  await app.menu("File actions", "Rename");
  await app.answer("moved.yaml");
  await app.menu("File actions", "Delete");
  assert.deepEqual(await files(), ["template.yaml"]);
  await app.click("Undo");
  assert.deepEqual(await files(), ["moved.yaml", "template.yaml"]);
  assert.equal(await app.text(), "kept: text");
});

pageTest("a problem in a nested stack shows the chain, and broken YAML there leaves the picture stale", async (app, page) => {
  await app.open(fixture("site"));
  await app.goToFile("worker");
  await app.moveTo("get_param: time_source|");
  await app.type("s");
  await app.panel("Problems");
  assert.match(await textOf(page, ".problem.error .chain"), /workers › 0/);
  await app.type("}}");
  assert.match(await textOf(page, ".stale-note"), /worker\.yaml/);
});

pageTest("the workspace goes out as a zip and comes back the same", async (app, page) => {
  await app.open(fixture("site"));
  await app.panel("Project");
  await app.click("Add an environment…");
  await app.pick("large");
  await app.click("Apply env/large.yaml earlier");
  const { name, buffer } = await app.download(() => app.menu("Open", "Download as a zip"));
  assert.equal(name, "site.zip");
  await app.menu("Open", "Empty template");
  await app.open(upload(name, buffer));
  assert.deepEqual(await environments(page), ["env/large.yaml", "env/base.yaml"]);
  await app.goToFile("worker");
  assert.equal(await app.text(), fixtureText("site/parts/worker.yaml"));

  await app.open(upload("cut.zip", buffer.subarray(0, 200)));
  assert.match(await textOf(page, ".notices"), /Nothing was opened\. The zip file is damaged/);
  await app.open(upload("wide.yaml", Buffer.from("\ufeffa: 1", "utf16le")));
  assert.match(await textOf(page, ".notices"), /wide\.yaml is UTF-16/);
  assert.equal(await app.text(), fixtureText("site/parts/worker.yaml"));
});

pageTest("an added file fills the gap that has its name", async (app, page) => {
  await app.open(fixture("site/main.yaml"));
  await app.panel("Project");
  assert.match(await textOf(page, ".project"), /Missing files[^]*parts\/worker\.yaml/);
  const chooser = page.waitForEvent("filechooser");
  await app.click("Add files…");
  await (await chooser).setFiles(fixture("site/parts/worker.yaml"));
  await page.getByText("Missing files").waitFor({ state: "detached" });
  assert.equal(await page.locator(".file-tab [aria-current=true]").getAttribute("title"), "parts/worker.yaml");
});

pageTest("a URL is fetched only when asked, and a refusal is explained", async (app, page) => {
  const requested = [];
  const origin = await listen((request, response) => {
    requested.push(request.url);
    response.writeHead(200, request.url === "/open.yaml" ? { "Access-Control-Allow-Origin": "*" } : {});
    response.end(fixtureText("site/parts/clock.yaml"));
  });
  await app.paste(`heat_template_version: rocky
resources:
  a: {type: '${origin}/open.yaml'}
  b: {type: '${origin}/shut.yaml'}
`);
  await app.panel("Project");
  assert.deepEqual(requested, []);
  await app.click("Fetch");
  assert.doesNotMatch(await textOf(page, ".project"), /open\.yaml/);
  await app.click("Fetch");
  assert.match(await textOf(page, ".notices"), /Could not fetch[^]*CORS/);
  assert.deepEqual(requested, ["/open.yaml", "/shut.yaml"]);
}, { expectedErrors: /CORS|Failed to load resource/ });

pageTest("the Project tab is whole on a phone, beside a count of problems", async (app, page) => {
  await app.paste("heat_template_version: rocky\noutputs: {o: {value: {get_param: b}}}\n");
  await page.setViewportSize({ width: 375, height: 740 });
  const tabs = page.locator(".panel > .bar .tabs");
  assert.equal(await tabs.locator(".badge").count(), 1);
  assert.deepEqual(await tabs.evaluate((row) => [row.scrollWidth - row.clientWidth, row.clientHeight]), [0, 37]);
});
