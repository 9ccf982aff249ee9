// The first picture of a large stack.
import assert from "node:assert/strict";
import { assertAccessible, pageTest } from "./harness.mjs";

/** Four networks, and six servers with a port on each and two volumes. */
function cluster() {
  const nets = [0, 1, 2, 3];
  const lines = nets.flatMap((net) => [`net${net}: {type: OS::Neutron::Net}`, `subnet${net}: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net${net}}}}`]);
  for (const server of ["web1", "web2", "web3", "web4", "web5", "db"]) {
    const ports = nets.map((net) => `{port: {get_resource: ${server}_port${net}}}`);
    lines.push(...nets.map((net) => `${server}_port${net}: {type: OS::Neutron::Port, properties: {network: {get_resource: net${net}}}}`));
    lines.push(...["root", "data"].map((disk) => `${server}_${disk}: {type: OS::Cinder::Volume, properties: {size: 1}}`));
    lines.push(`${server}: {type: OS::Nova::Server, depends_on: [${server}_root, ${server}_data], properties: {flavor: m1, image: linux, networks: [${ports.join(", ")}]}}`);
  }
  return `heat_template_version: 2021-04-16\nresources:\n  ${lines.join("\n  ")}\n`;
}

const titles = (page, selector = "") => page.locator(`.p-node${selector} .p-title`).allTextContents().then((names) => names.toSorted());
const smallestText = (page) =>
  page.locator(".p-world text").evaluateAll((texts) => Math.min(...texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)));

function clusterTest(name, body) {
  pageTest(name, async (app, page) => {
    await app.paste(cluster());
    await body(app, page);
  }, { reducedMotion: "reduce" });
}

clusterTest("a large stack opens on a summary, whose folds open with a click and close again", async (app, page) => {
  assert.deepEqual(await titles(page), ["db", "net*", "web*"]);
  assert.match(await page.locator(".p-status").innerText(), /50 resources in 3 folds/);
  await assertAccessible(page);
  const svg = await app.download(() => app.menu("Export", /^SVG/));
  assert.match(svg.buffer.toString(), />web\*<[^]*50 resources in 3 folds/);

  await page.locator(".p-pile", { hasText: "web*" }).click();
  await app.settled();
  assert.deepEqual(await titles(page), ["db", "net*", "web1", "web2", "web3", "web4", "web5"]);
  await app.node("web2").locator(".p-opener").click();
  await app.settled();
  assert.ok((await app.node("web2_port3").isVisible()) && (await smallestText(page)) >= 9);
  await app.click("Fold again");
  assert.deepEqual(await titles(page), ["db", "net*", "web*"]);
});

clusterTest("the cursor and a search light the fold that holds their resource, and going there opens it", async (app, page) => {
  await app.moveTo("db_da|ta: {");
  assert.deepEqual(await titles(page, ".p-selected"), ["db"]);
  await page.getByLabel("Find by name or type").fill("web4_port2");
  await app.settled();
  assert.deepEqual(await titles(page, ".p-match"), ["web*"]);
  await app.press("Enter");
  assert.deepEqual([await titles(page, ".p-selected"), await titles(page, ".p-upstream")], [["web4_port2"], ["net*"]]);
});

clusterTest("one switch shows everything, at a size that can be read, with a junction that lights exactly", async (app, page) => {
  await app.click("Summary");
  assert.equal(Object.keys(await app.resources()).length, 50);
  assert.ok((await smallestText(page)) >= 9);
  await app.moveTo("db_po|rt1: {");
  assert.deepEqual(await titles(page, ".p-upstream"), ["net0", "net1", "net2", "net3", "subnet0", "subnet1", "subnet2", "subnet3"]);
  // Each network to its subnet, each subnet to the junction, the junction to the port, and the port's own network.
  assert.deepEqual([await page.locator(".p-junction").count(), await page.locator(".p-edge.p-upstream").count()], [1, 4 + 4 + 1 + 1]);
  for (let step = 0; step < 3; step++) {
    await app.click("Zoom out");
    assert.ok((await smallestText(page)) >= 8.99);
  }
  await app.reload();
  assert.equal(Object.keys(await app.resources()).length, 50);
});
