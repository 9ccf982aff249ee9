// The overviews of parameters and conditions, advice on what to do next, and what must stay clear of the picture.
import assert from "node:assert/strict";
import { assertAccessible, fixture, fixtureText, pageTest } from "./harness.mjs";

const PHONE = { viewport: { width: 375, height: 740 } };
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const file = (name, text) => ({ name, mimeType: "text/yaml", buffer: Buffer.from(text) });
const rows = (page) => page.locator(".p-table [data-node]").evaluateAll((all) => all.map((row) => row.dataset.node));

/** 60 parameters and conditions. `p0` is unused, and `p59` reaches the most. */
const LARGE = `heat_template_version: rocky
parameters:
${lines(60, (n) => `  p${n}: {type: string, default: v${n}}`)}
conditions:
${lines(59, (n) => `  c${n}: {equals: [{get_param: p${n + 1}}, x]}`)}
outputs:
  last: {value: {get_param: p59}}
`;

/** The sizes on screen of the picture's names, and the least of any of its text. */
function textSizes(page) {
  return page.locator(".p-world text").evaluateAll((texts) => {
    const size = (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    const names = new Set(texts.filter((text) => text.matches(".p-title")).map(size));
    return { names: [...names], least: Math.min(...texts.map(size)) };
  });
}

async function assertClearOfPicture(page, selector) {
  const picture = await page.locator(".p-viewport").boundingBox();
  const box = await page.locator(selector).boundingBox();
  const overlap = (start, size) => Math.min(box[start] + box[size], picture[start] + picture[size]) - Math.max(box[start], picture[start]);
  assert.ok(overlap("x", "width") <= 0 || overlap("y", "height") <= 0, `${selector} covers the picture`);
}

for (const viewport of [{ width: 1440, height: 900 }, PHONE.viewport]) {
  pageTest(`at ${viewport.width} pixels, the flow and the trees open at reading size`, async (app, page) => {
    for (const view of ["Parameters", "Conditions"]) {
      await app.view(view);
      assert.deepEqual(await textSizes(page), { names: [13], least: 11 });
    }
  }, { viewport });
}

pageTest("many parameters are a table that filters, sorts, exports what it shows, and traces", async (app, page) => {
  await app.paste(LARGE);
  await app.view("Parameters");
  assert.deepEqual([(await rows(page)).length, (await rows(page))[0]], [60, "p59"]);
  await assertAccessible(page);
  await app.click("Unused");
  assert.deepEqual(await rows(page), ["p0"]);
  await app.click("Unused");
  await page.getByLabel("Filter by name or value").fill("9");
  await app.click("Name");
  await app.click("Name");
  const shown = ["p9", "p59", "p49", "p39", "p29", "p19"];
  assert.deepEqual(await rows(page), shown);
  const { buffer } = await app.download(() => app.menu("Export", /^SVG/));
  assert.deepEqual([...buffer.toString().matchAll(/data-node="(\w+)"/g)].map((match) => match[1]), shown);
  await app.click("p59");
  assert.equal(await app.node("last").count(), 1);
  await app.click("← All parameters");
  assert.deepEqual([await rows(page), await app.node("p59").getAttribute("data-selected")], [shown, "true"]);
});

pageTest("a comparison marks the table's rows and the trees", async (app, page) => {
  await app.paste(LARGE);
  await app.menu("Compare", /^Pin/);
  await app.paste(LARGE.replace("default: v7}", "default: x}"));
  await app.view("Parameters");
  await app.click("Changed");
  assert.deepEqual(await rows(page), ["p7"]);
  await app.view("Conditions");
  assert.deepEqual(await page.locator("[data-change]").evaluateAll((nodes) => nodes.map((node) => node.dataset.node).sort()), ["c6", "p7"]);
});

pageTest("conditions scroll like a page, by the wheel and by their scroll bar", async (app, page) => {
  await app.paste(LARGE);
  await app.view("Conditions");
  const before = await app.node("c0").boundingBox();
  await page.mouse.move(before.x, before.y);
  await page.mouse.wheel(0, 200);
  await app.settled();
  assert.deepEqual(await app.node("c0").boundingBox(), { ...before, y: before.y - 200 });
  const bar = await page.locator(".p-minimap").boundingBox();
  await page.mouse.click(bar.x + bar.width / 2, bar.y + bar.height - 6);
  await app.settled();
  const last = await app.node("c58").boundingBox();
  assert.ok(last.y > bar.y && last.y < bar.y + bar.height && last.x === before.x);
});

pageTest("where only a nested stack has conditions, a click leads there", async (app, page) => {
  await app.open(
    file("main.yaml", "heat_template_version: rocky\nresources:\n  shop:\n    type: shop.yaml\n"),
    file("shop.yaml", fixtureText("shop.yaml")),
  );
  await app.view("Conditions");
  await app.node("shop").click();
  await app.settled();
  assert.match(await page.locator(".breadcrumbs").innerText(), /main.yaml\s+shop/);
  assert.equal(await app.node("shop/live").getAttribute("data-value"), "true");
});

pageTest("advice leads from a stack of ghosts to one that is created and mapped", async (app, page) => {
  const template = `heat_template_version: rocky
parameters: {wanted: {type: boolean, default: false}}
resources: {lb: {type: My::Balancer, condition: {get_param: wanted}}}`;
  const mapping = (type) => `resource_registry: {My::Balancer: ${type}}`;
  await app.open(file("main.yaml", template), file("none.yaml", mapping("OS::Heat::None")), file("real.yaml", mapping("OS::Heat::RandomString")));
  await app.panel("Project");
  for (const stop of await page.getByLabel(/^Stop using/).all()) await stop.click();
  await assertAccessible(page);
  await app.click("wanted = true for 1 resource");
  assert.deepEqual(await app.resources(), { lb: "enabled" });
  assert.match(await page.locator(".advice").innerText(), /My::Balancer is not mapped[^]*one of\s+none.yaml\s+real.yaml/);
  await page.locator(".advice").getByRole("button", { name: "none.yaml" }).click();
  await app.settled();
  assert.equal(await page.locator(".advice").count(), 0);
  await app.click("real.yaml");
  assert.deepEqual(await page.locator(".environments .path").allInnerTexts(), ["real.yaml"]);
});

pageTest("a paste over the whole text shows its top, and one into it stays where it is", async (app, page) => {
  await app.paste(LARGE);
  const scrolled = () => page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTop);
  assert.equal(await scrolled(), 0);
  await app.moveTo("outputs:\n|");
  await page.locator(".cm-content").evaluate((content) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "  first:\n    value: 1\n");
    content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await app.settled();
  assert.ok((await scrolled()) > 1000);
});

pageTest("the file tree takes no room from the text, and one notice shows at a time", async (app, page) => {
  await app.open(fixture("site"));
  const { width } = await page.locator(".editor").boundingBox();
  await app.click("5 files");
  assert.equal((await page.locator(".editor").boundingBox()).width, width);
  await app.panel("Project");
  await app.click("Add an environment…");
  await app.pick("large");
  assert.match(await page.locator(".notice").innerText(), /large.yaml changes[^]*1 more/);
  await assertClearOfPicture(page, ".notice");
  await app.click("Dismiss");
  assert.match(await page.locator(".notice").innerText(), /5 files/);
});

pageTest("on a phone nothing covers the picture, and a selection's commands take one line", async (app, page) => {
  await app.open(fixture("shop.yaml"));
  for (const selector of [".notice", ".p-zoom"]) await assertClearOfPicture(page, selector);
  await page.getByLabel("Find by name or type").fill("port");
  await app.press("Enter");
  await app.command("Focus");
  await app.command("Why does it wait?");
  for (const selector of [".p-hidden", ".p-why"]) await assertClearOfPicture(page, selector);
  assert.ok(await page.locator(".p-selection").evaluate((bar) => bar.scrollWidth <= bar.clientWidth && bar.clientHeight < 40));
  await app.click("Legend");
  assert.match(await page.locator(".p-sheet").innerText(), /selection waits for it\s+The selection holds it up/);
}, PHONE);
