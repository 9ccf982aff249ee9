// Keeping one's place in the picture, and where the keyboard and the links lead.
import assert from "node:assert/strict";
import { assertAccessible, pageTest } from "./harness.mjs";

const action = (app, name) => app.page.locator(".stage").getByRole("button", { name, exact: true });
const breadcrumbs = (page) => page.locator(".breadcrumbs").allInnerTexts().then((texts) => texts.join().split(/\s+/).join("/"));
const keyboard = (page) => page.evaluate(() => document.activeElement.dataset.node ?? document.activeElement.ariaLabel ?? document.activeElement.innerText);
const names = (page) => page.locator("[data-node]").evaluateAll((nodes) => nodes.map((node) => node.dataset.node).sort());

async function pressOn(app, control) {
  await control.focus();
  await app.press("Enter");
}

async function find(app, text) {
  await app.page.getByLabel("Find by name or type").fill(text);
  await app.press("Enter");
}

function shopTest(name, body, options) {
  pageTest(name, async (app, page) => {
    await app.menu("Examples", /^Nested project/);
    await body(app, page);
  }, options);
}

shopTest("waiting is explained through hidden resources, and finding one shows only that one", async (app, page) => {
  for (const name of ["subnet", "cache"]) {
    await find(app, name);
    await pressOn(app, action(app, "More commands"));
    await pressOn(app, page.getByRole("menuitem", { name: "Hide it" }));
    assert.match(await keyboard(page), /^Dependencies/);
  }
  await find(app, "database");
  assert.match(await page.locator(".p-counts").textContent(), /waits for 2holds up 1/);
  await app.command("Why does it wait?");
  assert.equal(await keyboard(page), "The resource that it waits for");
  await page.getByLabel("The resource that it waits for").selectOption("network");
  await app.settled();
  assert.match(await page.locator(".p-why").innerText(), /database waits for subnet[^]*subnet waits for network/);
  await app.press("Escape");
  assert.match(await keyboard(page), /^Dependencies/);
  await find(app, "subnet");
  assert.deepEqual(await names(page), ["database", "network", "subnet", "web"]);
});

shopTest("the keyboard stays on a stack that opens, and goes to the picture of one that is entered", async (app, page) => {
  await find(app, "database");
  await pressOn(app, app.node("database"));
  assert.deepEqual([await keyboard(page), await app.node("database/primary").count()], ["database", 1]);
  await app.press("Enter");
  assert.equal(await keyboard(page), "database");
  await pressOn(app, action(app, "Enter"));
  assert.match(await keyboard(page), /^Dependencies: 2 resources/);
  await pressOn(app, action(app, "shop.yaml"));
  assert.match(await keyboard(page), /^Dependencies: 5 resources/);
});

shopTest("the keyboard follows an environment that is moved", async (app, page) => {
  await app.panel("Project");
  await app.click("Add an environment…");
  await app.pick("production");
  await pressOn(app, page.getByLabel("Apply environments/production.yaml earlier"));
  assert.equal(await keyboard(page), "Apply environments/production.yaml later");
  await app.press("Enter");
  assert.equal(await keyboard(page), "Apply environments/production.yaml earlier");
  await pressOn(app, page.getByLabel("Stop using environments/production.yaml"));
  assert.equal(await keyboard(page), "Stop using environments/base.yaml");
  await app.press("Enter");
  assert.equal(await keyboard(page), "Add an environment…");
});

pageTest("a search result shows its whole name, and a path that finds it", async (app, page) => {
  const name = "TheConfigurationOfTheServiceThatKeepsTimeOnEveryNodeOfTheRole";
  const member = `{type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: OS::Heat::None}}}`;
  await app.click("Text");
  await app.paste(`heat_template_version: rocky\nresources:\n  ${name}: ${member}\n`);
  await app.click("Picture");
  await page.getByLabel("Find by name or type").fill("none");
  await app.settled();
  const path = await page.locator(".p-found-path").last().innerText();
  await page.getByLabel("Find by name or type").fill(name);
  await app.settled();
  assert.ok(await page.locator(".p-search .p-sheet").evaluate((list) => list.scrollWidth <= list.clientWidth));
  await assertAccessible(page);
  await find(app, path);
  assert.equal(await page.locator(".p-selected").getAttribute("data-node"), `${name}/1`);
}, { viewport: { width: 375, height: 740 } });

shopTest("an older or newer file is compared with its namesake, and one that cannot be read with nothing", async (app, page) => {
  const choose = async (item, name, text) => {
    const chooser = page.waitForEvent("filechooser");
    await app.menu("Compare", item);
    await (await chooser).setFiles({ name, mimeType: "text/yaml", buffer: Buffer.from(text) });
    await page.locator(".notice", { hasText: name }).waitFor();
    await app.settled();
  };
  const root = await app.text();
  await app.goToFile("database");
  await choose(/older file/, "database.yaml", (await app.text()).replace("m1.medium", "m1.tiny"));
  assert.match(await page.locator(".changes-panel").innerText(), /database\/primary[^]*m1.tiny[^]*m1.medium/);
  assert.doesNotMatch(await page.locator(".comparing").innerText(), /added|removed/);

  await choose(/older file/, "broken.yaml", "a: [");
  assert.match(await page.locator(".comparing").innerText(), /Not compared/);
  await app.click("Copy as Markdown");
  await page.getByText("Nothing was copied: the old version cannot be read.").waitFor();

  await choose(/newer file/, "shop-2.yaml", root);
  assert.deepEqual(await page.locator(".file-tab, .workspace-name").allTextContents(), ["shop-2.yaml", "shop-2.yaml"]);
  assert.match(await page.locator(".comparing").innerText(), /No change/);
}, { permissions: ["clipboard-read", "clipboard-write"] });

shopTest("a nested stack and a trace outlast a change of view, a focus and a reload", async (app, page) => {
  await find(app, "database");
  await action(app, "Enter").click();
  await app.settled();
  await app.node("database/primary").click();
  await action(app, "Focus").click();
  await app.panel("Parameters");
  await app.field("flavor").getByRole("button", { name: "flavor", exact: true }).click();
  await app.view("Parameters");
  // Another parameter of the trace is selected, and must not become the one that is traced.
  await app.node("database/primary").dblclick();
  await app.settled();
  await app.node("database/flavor").click();
  await app.settled();
  const place = async () => [await breadcrumbs(page), await page.locator(".p-viewport").getAttribute("aria-label"), await names(page)];
  const tracing = await place();
  assert.match(tracing.join(), /^shop.yaml\/database,Parameters: primary.flavor comes from/);
  for (const view of ["Conditions", "Dependencies"]) await app.view(view);
  assert.match(await page.locator(".p-focused").innerText(), /^primary/);
  await app.view("Parameters");
  assert.deepEqual(await place(), tracing);
  await app.reload();
  assert.deepEqual(await place(), tracing);
});

for (const width of [375, 1400]) {
  shopTest(`at ${width} pixels a link to a line brings the text into sight, and a selection does not`, async (app, page) => {
    if (width > 375) await app.click("Show the picture alone");
    await find(app, "database");
    await app.command("Why does it wait?");
    await page.getByLabel("The resource that it waits for").selectOption("subnet");
    assert.ok(await page.locator(".cm-content").isHidden());
    await app.click("Reference: properties.subnet");
    assert.ok(await page.locator(".cm-content:focus").isVisible());
    assert.equal(await app.cursorLine(), "subnet: {get_resource: subnet}");
  }, { viewport: { width, height: 740 } });
}

pageTest("an empty template is ready to be typed into", async (app, page) => {
  await app.menu("Open", "Empty template");
  await page.locator(".cm-content:focus").waitFor();
  await app.type("resources:");
  assert.equal(await app.text(), "resources:");
}, { viewport: { width: 375, height: 740 } });

shopTest("a name found in the form is traced in every stack that takes it", async (app, page) => {
  await app.view("Parameters");
  await page.getByLabel("Find a parameter").fill("flavor");
  await app.settled();
  assert.deepEqual(await app.field("flavor").locator(".field-value").allInnerTexts(), ['"m1.medium"', '"m1.small"']);
  await app.click("flavor");
  const everywhere = await names(page);
  assert.ok(everywhere.includes("database/flavor") && everywhere.includes("web/0/flavor"));
  await app.node("database/flavor").dblclick();
  await page.getByText("Hidden: flavor in 1 other stack").waitFor();
  await app.click("Trace all");
  assert.deepEqual(await names(page), everywhere);
});

shopTest("a button that disappears leaves the keyboard nearby", async (app, page) => {
  await app.setValue("domain", "example.test");
  await pressOn(app, page.getByLabel("Reset domain"));
  assert.equal(await keyboard(page), "domain");
  await app.goToFile("database");
  await pressOn(app, page.getByLabel("Close database.yaml"));
  assert.equal(await keyboard(page), "shop.yaml");
});
