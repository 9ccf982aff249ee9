// A linked folder. A directory of the origin-private file system stands in for the one that the user picks.
import assert from "node:assert/strict";
import { assertAccessible, pageTest } from "./harness.mjs";

const template = (name) => `\uFEFFheat_template_version: rocky\r\nresources:\r\n  ${name}: {type: OS::Heat::None}\r\n`;

function standIn() {
  if (!isSecureContext) return;
  globalThis.showDirectoryPicker = async () => (await navigator.storage.getDirectory()).getDirectoryHandle("shop", { create: true });
  const answer = async () => localStorage.permission ?? "granted";
  Object.assign(FileSystemHandle.prototype, { queryPermission: answer, requestPermission: answer });
}

/** Writes each text, or deletes the file for `null`. Returns all that the folder then holds. */
function disk(page, texts = {}) {
  return page.evaluate(async (changes) => {
    const root = await showDirectoryPicker();
    for (const [name, text] of Object.entries(changes)) {
      if (text === null) await root.removeEntry(name);
      else await new Blob([text]).stream().pipeTo(await (await root.getFileHandle(name, { create: true })).createWritable());
    }
    const held = {};
    for await (const file of root.values()) held[file.name] = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await (await file.getFile()).arrayBuffer());
    return held;
  }, texts);
}

pageTest(
  "a linked folder is followed and written to, and a conflict loses neither side",
  async (app, page) => {
    const status = (name) => page.getByRole("button", { name, exact: true }).waitFor();
    await disk(page, { "main.yaml": template("first"), "notes.txt": "a" });
    await app.menu("Open", "Link a folder");
    await app.node("first").waitFor();
    await disk(page, { "main.yaml": template("second") });
    await app.node("second").waitFor();

    await app.moveTo("second|");
    await app.type("_mine");
    await status("1 unsaved");
    assert.equal((await disk(page))["main.yaml"], template("second"));
    await app.press("ControlOrMeta+s");
    await status("Same as on disk");
    assert.deepEqual(await disk(page), { "main.yaml": template("second_mine"), "notes.txt": "a" });

    await app.type("_too");
    await page.evaluate(() => (localStorage.permission = "prompt"));
    await app.reload();
    await status("Allow…");
    await app.press("ControlOrMeta+s");
    await page.getByText("Not saved to the folder").waitFor();
    await disk(page, { "main.yaml": template("theirs") });
    await page.evaluate(() => delete localStorage.permission);
    await app.click("Allow…");
    await status("Choose…");
    await app.press("ControlOrMeta+s");
    await assertAccessible(page);
    assert.equal((await disk(page))["main.yaml"], template("theirs"));
    await app.click("Save mine");
    await app.click("Close");
    await status("Same as on disk");
    assert.equal((await disk(page))["main.yaml"], template("second_mine_too"));

    await app.reload();
    await app.press("ControlOrMeta+z");
    await app.node("theirs").waitFor();
    await app.press("ControlOrMeta+Shift+z");
    await disk(page, { "stack.yaml": template("second_mine_too"), "main.yaml": null });
    await page.locator(".file-tab[data-active=true]", { hasText: "stack.yaml" }).waitFor();

    await app.goToFile("notes");
    await app.menu("File actions", "Delete");
    await app.press("ControlOrMeta+s");
    assert.equal((await disk(page))["notes.txt"], "a");
    await app.click("Delete on disk");
    await status("Same as on disk");
    assert.deepEqual(Object.keys(await disk(page)), ["stack.yaml"]);
  },
  { before: (context) => context.addInitScript(standIn) },
);
