import assert from "node:assert/strict";
import { assertAccessible, fixtureText, pageTest } from "./harness.mjs";

const shop = fixtureText("shop.yaml");
const camera = (page) => page.locator(".p-world").getAttribute("transform");
const zoom = async (page) => Number(/scale\((.*)\)/.exec(await camera(page))[1]);
const names = (page, selector = "") => page.locator(`[data-node]${selector}`).evaluateAll((nodes) => nodes.map((node) => node.dataset.node).sort());
const places = (page) => page.locator(".p-world [data-node]").evaluateAll((nodes) => nodes.map((node) => node.getAttribute("transform")).sort());
const edge = (page, from, to) => page.locator(`[data-from=${from}][data-to=${to}]`);
const action = (app, name) => app.page.locator(".picture").getByRole("button", { name, exact: true }).click().then(() => app.settled());

async function corner(page) {
  const { x, y } = await page.locator(".p-viewport").boundingBox();
  return [x + 60, y + 60];
}

function shopTest(name, body, options) {
  pageTest(name, async (app, page) => {
    await app.paste(shop);
    await body(app, page);
  }, options);
}

shopTest("a click reveals the text and lights both ways, and the cursor selects a node", async (app, page) => {
  await app.node("port").click();
  await app.settled();
  assert.match(await app.cursorLine(), /^port:/);
  assert.deepEqual([await names(page, ".p-upstream"), await names(page, ".p-downstream")], [["net"], ["mount", "server"]]);
  await app.moveTo("type: OS::Cinder::Vol|ume,");
  assert.deepEqual(await names(page, ".p-selected"), ["disk"]);
});

shopTest("an edge explains itself on hover and leads to its text", async (app, page) => {
  const [x, y] = await edge(page, "disk", "mount").locator(".p-line").evaluate((line) => {
    const point = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
    return [point.x, point.y];
  });
  await page.mouse.move(x, y);
  assert.match(await page.getByRole("tooltip").innerText(), /mount waits for disk[^]*properties.volume_id/);
  await page.mouse.click(x, y);
  await app.settled();
  assert.match(await app.cursorLine(), /volume_id/);
});

shopTest("a flip moves nothing, and no edit moves the camera", async (app, page) => {
  const [x, y] = await corner(page);
  const fitted = await camera(page);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 50, y + 40, { steps: 3 });
  await page.mouse.up();
  await app.settled();
  const before = [await camera(page), await places(page)];
  assert.notEqual(before[0], fitted);
  await app.setValue("stage", "test");
  assert.equal((await app.resources()).disk, "disabled");
  assert.deepEqual([await camera(page), await places(page)], before);

  const server = await app.node("server").elementHandle();
  await app.moveTo("|outputs:");
  await app.type("  late: {type: OS::Heat::None, depends_on: mount}\n");
  assert.equal(await edge(page, "mount", "late").count(), 1);
  assert.equal(await camera(page), before[0]);
  assert.ok(await server.evaluate((element) => element.isConnected));
});

for (const [reducedMotion, animates] of [["no-preference", true], ["reduce", false]]) {
  shopTest(`with ${reducedMotion} for motion, a new resource ${animates ? "fades in" : "just appears"}`, async (app) => {
    await app.moveTo("|outputs:");
    await app.type("  late: {type: OS::Heat::None}\n");
    assert.equal(await app.node("late").evaluate((node) => getComputedStyle(node).animationName), animates ? "p-arrive" : "none");
  }, { reducedMotion });
}

shopTest("an edit that leaves nothing to draw for a moment does not move the camera", async (app, page) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await action(app, "Zoom in");
  const before = await camera(page);
  await app.moveTo("resources:|\n");
  await app.type("\nother:");
  assert.deepEqual(await names(page), []);
  await app.press("ControlOrMeta+z");
  assert.deepEqual([(await names(page)).length, await camera(page)], [6, before]);
});

shopTest("focus, depth and filters say what they hide", async (app, page) => {
  await app.node("port").click();
  await action(app, "Focus");
  assert.deepEqual(await names(page), ["mount", "net", "port", "server"]);
  await page.getByLabel("Steps from the focus").selectOption("1");
  await action(app, "Hide");
  await page.getByLabel("Edges that others imply").check();
  await app.settled();
  assert.match(await page.locator(".p-hidden").innerText(), /3 resources out of focus.*1 implied edge/);
  assert.equal(await edge(page, "net", "server").count(), 0);
  await app.press("Escape");
  await action(app, "Show all");
  assert.equal((await names(page)).length, 6);
});

shopTest("the Hide panel stays open, and on the same row, while its rows come and go", async (app, page) => {
  await action(app, "Hide");
  const sheet = page.getByRole("group", { name: "Hide" });
  const port = sheet.getByLabel("Neutron::Port");
  for (const row of [sheet.getByLabel("Edges that others imply"), sheet.getByLabel("Nova::Server"), port]) {
    await row.check();
    await app.settled();
    assert.ok(await row.evaluate((input) => input === document.activeElement));
  }
  await port.click();
  await app.settled();
  assert.equal(await port.isChecked(), false);
  await app.press("Escape");
  assert.equal(await sheet.count(), 0);
});

shopTest("why one resource waits for another, step by step", async (app, page) => {
  await app.node("mount").click();
  await app.node("port").click({ modifiers: ["Shift"] });
  await app.settled();
  assert.deepEqual(await names(page, ".p-match"), ["mount", "port", "server"]);
  await action(app, "Reference: properties.networks[0].port");
  assert.match(await app.cursorLine(), /^networks:/);
});

shopTest("waves, the longest chain and search pick resources out", async (app, page) => {
  await action(app, "Longest chain");
  assert.deepEqual(await names(page, ".p-chain"), ["mount", "net", "port", "server"]);
  assert.deepEqual(await names(page, ".p-match"), ["mount", "net", "port", "server"]);
  assert.match(await page.locator(".p-status").innerText(), /4 resources, from net to mount/);
  await action(app, "Waves");
  await app.click(/^Wave 1/);
  assert.deepEqual(await names(page, ".p-match"), ["disk", "net", "pool"]);
  await page.getByLabel("Find by name or type").fill("cinder");
  await app.settled();
  assert.deepEqual(await names(page, ".p-match"), ["disk", "mount"]);
  await page.getByLabel("Find by name or type").fill("randomstring");
  await app.press("Enter");
  assert.deepEqual(await names(page, ".p-selected"), ["pool/0"]);
});

shopTest("a group opens in place, closes, and is entered", async (app, page) => {
  await app.node("pool").locator(".p-opener").click();
  await app.settled();
  assert.deepEqual(await names(page, "[data-node^=pool]"), ["pool", "pool/0", "pool/1"]);
  await action(app, "Close");
  assert.deepEqual(await names(page, "[data-node^=pool]"), ["pool"]);
  await action(app, "Enter");
  assert.deepEqual(await names(page), ["pool/0", "pool/1"]);
});

shopTest("a parameter is traced forwards, a property backwards, and conditions follow the form", async (app, page) => {
  await app.view("Parameters");
  assert.deepEqual(await names(page, "[data-kind=parameter]"), ["size", "stage"]);
  assert.equal(await edge(page, "size", "disk").count(), 1);
  await app.node("stage").click();
  await app.settled();
  assert.deepEqual(await names(page), ["address", "disk", "live", "mount", "server", "stage"]);
  await app.node("server").dblclick();
  await app.settled();
  assert.deepEqual(await names(page), ["live", "server", "stage"]);
  await app.view("Conditions");
  await app.setValue("stage", "test");
  assert.equal(await app.node("live").getAttribute("data-value"), "false");
  assert.match(await app.node("server").getAttribute("aria-label"), /else "small" \(taken\)/);
});

shopTest("the keyboard moves between nodes, zooms and fits", async (app, page) => {
  await app.node("net").click();
  await app.settled();
  const [net, port] = [await app.node("net").boundingBox(), await app.node("port").boundingBox()];
  await app.press(port.x > net.x + net.width ? "ArrowRight" : "ArrowDown");
  assert.deepEqual([await names(page, ":focus"), await names(page, ".p-selected")], [["port"], ["port"]]);
  const fitted = await zoom(page);
  await app.press("+");
  assert.ok((await zoom(page)) > fitted);
  await app.press("0");
  await app.press("Escape");
  assert.deepEqual([await zoom(page), await names(page, ".p-selected")], [fitted, []]);
});

shopTest("a wheel zooms, a trackpad pans, a pinch zooms, and the minimap steers", async (app, page) => {
  const [x, y] = await corner(page);
  const fitted = await zoom(page);
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -240);
  await app.settled();
  const [closer, before] = [await zoom(page), await camera(page)];
  await page.mouse.wheel(12, 7);
  await app.settled();
  assert.ok(closer > fitted && (await zoom(page)) === closer && (await camera(page)) !== before);

  const browser = await page.context().newCDPSession(page);
  const fingers = (spread) => [{ x: x + 200 - spread, y: y + 200 }, { x: x + 200 + spread, y: y + 200 }];
  await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(40) });
  await browser.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(60) });
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await app.settled();
  assert.ok(Math.abs((await zoom(page)) / closer - 1.5) < 0.05);

  const pinched = await camera(page);
  await page.locator(".p-minimap").click();
  await app.settled();
  assert.notEqual(await camera(page), pinched);
}, { hasTouch: true });

pageTest("markup in a name stays text", async (app, page) => {
  const name = `"><img src=x>`;
  await app.paste(`heat_template_version: 2021-04-16\nresources:\n  ${JSON.stringify(name)}: {type: "</text><image/>"}\n`);
  assert.equal(await app.node(name).locator(".p-title").textContent(), name);
  assert.equal(await page.locator(".picture :is(img, image)").count(), 0);
});

pageTest("a large stack displays each card when the camera comes near, and a new leaf moves none", async (app, page) => {
  const resource = (_, index) => `  r${index}: {type: OS::Heat::None${index % 10 ? `, depends_on: r${index - 1}` : ""}}\n`;
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.paste(`heat_template_version: 2021-04-16\nresources:\n${Array.from({ length: 450 }, resource).join("")}`);
  assert.equal((await names(page)).length, 450);
  assert.ok((await names(page, ":visible")).length < 300);
  await action(app, "Fit to screen");
  assert.equal((await names(page, ":visible")).length, 450);
  const before = await places(page);
  await page.locator(".cm-content").focus();
  await app.press("ControlOrMeta+End");
  await page.keyboard.insertText("  leaf: {type: OS::Heat::None, depends_on: r9}");
  await app.node("leaf").waitFor();
  const after = await places(page);
  assert.ok(before.every((place) => after.includes(place)));
});

pageTest("a very large stack has elements only for what shows", async (app, page) => {
  const resource = (_, index) => `  r${index}: {type: OS::Heat::None${index % 10 ? `, depends_on: r${index - 1}` : ""}}\n`;
  await app.paste(`heat_template_version: 2021-04-16\nresources:\n${Array.from({ length: 3000 }, resource).join("")}`);
  assert.ok((await zoom(page)) >= 0.82 && (await page.locator(".p-minimap").isVisible()) && (await names(page)).length < 300);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await action(app, "Fit to screen");
  assert.ok((await page.locator(".p-patches .p-block").first().isVisible()) && (await names(page)).length < 2);
  await page.getByLabel("Find by name or type").fill("r1234");
  await app.press("Enter");
  await app.node("r1235").getByText("r1235").waitFor();
  assert.ok((await names(page)).length < 300);
});

for (const colorScheme of ["light", "dark"]) {
  shopTest(`every view and panel of the picture is accessible in ${colorScheme}`, async (app, page) => {
    await app.node("mount").click();
    for (const name of ["Waves", "Focus", "Why does it wait?", "Hide"]) await action(app, name);
    await assertAccessible(page);
    await page.getByLabel("Find by name or type").fill("s");
    await app.settled();
    await assertAccessible(page);
    for (const view of ["Parameters", "Conditions"]) {
      await app.view(view);
      await action(app, "Legend");
      await assertAccessible(page);
    }
  }, { colorScheme });
}
