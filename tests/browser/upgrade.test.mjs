// What release 0.1.0 stored still opens whole.
//
// Its page wrote the fixtures, so never change them. It had opened docs/examples/site with production.yaml, added a
// first line, and set `range` and the hidden `db_password`, and was on the Conditions view.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { address, openTab, pageTest } from "./harness.mjs";
import { openSaved, savedNames } from "./saving.mjs";
import { project } from "./site.mjs";

const recorded = (name) => join(project, "tests/fixtures/release-0.1", name);
const STORAGE = JSON.parse(readFileSync(recorded("storage.json"), "utf8"));
const FILES = STORAGE.stores.files.map(([, [, path, text]]) => ({ path, text }));
const TYPED_RANGE = "10.9.0.0/24";

const shownView = (app) => app.page.locator(".stage [role=tab][aria-selected=true]").innerText();

async function assertWhole(app, range) {
  const { buffer } = await app.download(() => app.menu("Export", /^JSON/));
  const { resources } = JSON.parse(buffer);
  assert.equal(resources.subnet.properties.cidr, range);
  assert.equal(resources.backup.enabled, true);
  assert.equal(resources.web.stack.resources[3].stack.resources.server.properties.flavor, "m1.medium");
  assert.equal(FILES.length, 3);
  for (const { path, text } of FILES) {
    await app.goToFile(path);
    assert.equal(await app.text(), text);
  }
}

/** Makes the database as that release did, before today's page has seen it. */
async function restoreStorage(context) {
  const page = await context.newPage();
  await page.goto(`${address}manual/index.html`);
  await page.evaluate(async ({ version, stores }) => {
    const request = indexedDB.open("heatscope", version);
    request.addEventListener("upgradeneeded", () => {
      for (const [name, rows] of Object.entries(stores)) {
        const store = request.result.createObjectStore(name);
        for (const [key, row] of rows) store.put(row, key);
      }
    });
    await new Promise((opened) => request.addEventListener("success", opened));
    request.result.close();
  }, STORAGE);
  await page.close();
}

pageTest(
  "saved work opens, and is still whole after it is saved again",
  async (app) => {
    assert.deepEqual(await savedNames(app), ["site"]);
    await openSaved(app, 0);
    assert.equal(await shownView(app), "Conditions");
    await assertWhole(app, TYPED_RANGE);
    await app.setValue("range", "10.8.0.0/24");
    await app.reload();
    await assertWhole(app, "10.8.0.0/24");
  },
  { before: restoreStorage },
);

pageTest("a link opens", async (app, page) => {
  const other = await openTab(page.context(), address + readFileSync(recorded("link.txt"), "utf8").trim());
  assert.equal(await shownView(other), "Conditions");
  await assertWhole(other, TYPED_RANGE);
});

pageTest("a shared zip opens with its values", async (app) => {
  await app.open(recorded("shared.zip"));
  await assertWhole(app, TYPED_RANGE);
});

pageTest("a backup zip, which held no values, opens", async (app) => {
  await app.open(recorded("backup.zip"));
  await assertWhole(app, "10.0.1.0/24");
});
