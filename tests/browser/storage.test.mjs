// Work survives a reload, a second tab and a store that fails; hidden values are never stored.
import assert from "node:assert/strict";
import { fixture, fixtureText, openTab, pageTest } from "./harness.mjs";

const NODE = fixtureText("node.yaml");

function everythingStored(page) {
  return page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("heatscope"));
    const stores = [...database.objectStoreNames].map((name) => result(database.transaction(name).objectStore(name).getAll()));
    return JSON.stringify([await Promise.all(stores), { ...localStorage }, { ...sessionStorage }, location.href]);
  });
}

pageTest("text, values and the view survive a reload, but a hidden value is not stored", async (app, page) => {
  await app.paste(NODE);
  await app.setValue("host", "gamma");
  await app.setValue("password", "hunter2");
  await app.view("Conditions");
  const stored = await everythingStored(page);
  assert.match(stored, /gamma/);
  assert.doesNotMatch(stored, /hunter2/);
  await app.reload();
  assert.equal(await app.text(), NODE);
  assert.equal(await app.field("host").locator("input").inputValue(), "gamma");
  assert.equal(await app.field("password").locator("input").inputValue(), "");
  assert.equal(await page.locator(".stage [role=tab][aria-selected=true]").innerText(), "Conditions");
});

pageTest("values are saved in a workspace that has the parameters of the one before", async (app) => {
  await app.open(fixture("node.yaml"));
  await app.open(fixture("node.yaml"));
  await app.setValue("host", "gamma");
  await app.reload();
  assert.equal(await app.field("host").locator("input").inputValue(), "gamma");
});

pageTest("a replaced workspace with edits can be had back after a reload", async (app, page) => {
  await app.paste(NODE);
  await app.open(fixture("site"));
  await app.reload();
  assert.equal(await app.text(), fixtureText("site/main.yaml"));
  await app.menu("Open", "Saved workspaces");
  await page.getByRole("button", { name: /^Pasted template/ }).click();
  await app.settled();
  assert.equal(await app.text(), NODE);
});

pageTest("untouched workspaces do not pile up in the store", async (app, page) => {
  for (const title of ["TripleO", "Nested", "AWS"]) await app.menu("Examples", title);
  await app.click("Dismiss");
  await app.view("Conditions");
  await app.menu("Open", "Saved workspaces");
  assert.equal(await page.locator(".saved").count(), 1);
});

pageTest("two tabs that edit one workspace both keep their work", async (first, page) => {
  await first.paste(NODE);
  const second = await openTab(page.context());
  await second.view("Conditions");
  await first.moveTo("default: alpha|");
  await first.type("-first");
  assert.equal(await page.locator(".notice").count(), 0);
  await second.moveTo("default: alpha|");
  await second.type("-second");
  assert.match(await second.page.locator(".notice").innerText(), /Another tab/);
  await first.reload();
  await second.reload();
  assert.match(await first.text(), /alpha-first\n/);
  assert.match(await second.text(), /alpha-second\n/);
});

pageTest("a full store is announced, and catches up once there is room", async (app, page) => {
  await app.paste(NODE);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    globalThis.makeRoom = () => (IDBObjectStore.prototype.put = put);
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
    };
  });
  await app.type("# while full");
  assert.match(await page.locator(".banner").innerText(), /not saving your work \(QuotaExceededError/);
  await page.evaluate(() => void makeRoom());
  await app.setValue("host", "beta");
  assert.equal(await page.locator(".banner").count(), 0);
  await app.reload();
  assert.match(await app.text(), /# while full$/);
});

pageTest("without a store the page works, says so, and asks before closing", async (app, page) => {
  await app.paste(NODE);
  assert.equal((await app.resources()).server, "enabled");
  assert.match(await page.locator(".banner").innerText(), /not saving/);
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
}, {
  before: (context) =>
    context.addInitScript(() => {
      for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
        Object.defineProperty(globalThis, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
      }
    }),
});
