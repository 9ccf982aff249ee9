// A user's steps among the saved workspaces, and a store that fails on request.

/** While it is broken, the store refuses every write, as a full one does. */
export function breakStore(page, isBroken) {
  return page.evaluate((broken) => {
    globalThis.workingPut ??= IDBObjectStore.prototype.put;
    const refuse = () => {
      throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
    };
    IDBObjectStore.prototype.put = broken ? refuse : globalThis.workingPut;
  }, isBroken);
}

/** Opens the list, and leaves it open. */
export async function savedNames(app) {
  await app.menu("Open", "Saved workspaces");
  return app.page.locator(".saved > button:first-child > :first-child").allInnerTexts();
}

/** Takes a row of the open list. */
export async function openSaved(app, index) {
  const row = app.page.locator(".saved > button:first-child").nth(index);
  if (await row.isDisabled()) return app.press("Escape");
  await row.click();
  await app.settled();
}
