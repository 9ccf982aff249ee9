// Seeded random sequences of what people do. Afterwards, every line that was typed or pasted can still be reached
// through Saved workspaces and History. HEATSCOPE_SEEDS=4,5,6 tries others.
import assert from "node:assert/strict";
import { pageTest } from "./harness.mjs";
import { breakStore, openSaved, savedNames } from "./saving.mjs";

const SEEDS = (process.env.HEATSCOPE_SEEDS ?? "1,2,3").split(",").map(Number);
const MOVES = 30;
const template = (mark) =>
  `heat_template_version: rocky\nparameters:\n  size_${mark}:\n    type: string\nresources:\n  ${mark}:\n    type: OS::Heat::None\n`;
const marksIn = (text) => text.match(/mark\d+x/g) ?? [];

class User {
  /** Marks that must not be lost. */
  work = new Set();
  isStoreBroken = false;
  #count = 0;

  constructor(app, seed) {
    this.app = app;
    this.state = seed * 7919;
  }

  choose(options) {
    this.state = (this.state * 48271) % 2147483647;
    return options[this.state % options.length];
  }

  newMark() {
    const mark = `mark${++this.#count}x`;
    this.work.add(mark);
    return mark;
  }

  async edit() {
    await this.app.moveTo("|");
    await this.app.type(`# ${this.newMark()}\n`);
  }

  paste() {
    return this.app.paste(template(this.newMark()));
  }

  async pasteVersion() {
    const lines = (await this.app.text()).split("\n").filter((line) => !line.startsWith("#"));
    await this.app.paste(`# ${this.newMark()}\n${lines.join("\n")}`);
  }

  async empty() {
    await this.app.moveTo("|");
    await this.app.press("ControlOrMeta+a");
    await this.app.press("Delete");
  }

  async rename() {
    const declared = (await this.app.text()).match(/^parameters:\n {2}(\w+):/m);
    if (!declared) return;
    await this.app.moveTo(`parameters:\n  |${declared[1]}`);
    await this.app.press("F2");
    await this.app.answer(`${declared[1]}Next`);
  }

  openExample() {
    return this.app.menu("Examples", this.choose(["Nested", "Web application"]));
  }

  async openSaved() {
    const names = await savedNames(this.app);
    await (names.length ? openSaved(this.app, this.choose([...names.keys()])) : this.app.press("Escape"));
  }

  /** Undoing one's own typing is no loss. */
  async undo() {
    const before = marksIn(await this.app.text());
    await this.app.moveTo("|");
    await this.app.press("ControlOrMeta+z");
    const after = marksIn(await this.app.text());
    const gone = before.filter((mark) => !after.includes(mark));
    if (after.every((mark) => before.includes(mark))) gone.forEach((mark) => this.work.delete(mark));
  }

  async undoNotice() {
    if (await this.app.page.locator(".notice").getByRole("button", { name: "Undo" }).count()) await this.app.click("Undo");
  }

  async toggleStore() {
    this.isStoreBroken = !this.isStoreBroken;
    await breakStore(this.app.page, this.isStoreBroken);
  }

  /** If the page would ask before closing, the user stays, and makes room. */
  async reload() {
    const { page } = this.app;
    const asks = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    if (await asks()) {
      await breakStore(page, false);
      await page.locator(".banner").waitFor({ state: "detached" });
      await this.app.settled();
      assert.equal(await asks(), false);
    }
    this.isStoreBroken = false;
    await this.app.reload();
  }

  /** Every mark in a saved workspace, or on the other side of one of its steps. */
  async reachable() {
    const { app } = this;
    const found = new Set();
    const look = async () => marksIn(await app.text()).forEach((mark) => found.add(mark));
    const names = await savedNames(app);
    await app.press("Escape");
    for (const name of names) {
      const index = (await savedNames(app)).indexOf(name);
      await (index < 0 ? app.press("Escape") : openSaved(app, index));
      await look();
      await app.menu("Open", "History");
      const steps = await app.page.locator(".step").count();
      await app.press("Escape");
      for (let step = 0; step < steps; step++) {
        await app.menu("Open", "History");
        await app.page.locator(".step button").nth(step).click();
        await app.settled();
        await look();
      }
    }
    return found;
  }
}

const MOVE_NAMES = ["edit", "edit", "paste", "paste", "pasteVersion", "empty", "rename", "openExample", "openSaved", "undo", "undoNotice", "toggleStore", "reload"];

for (const seed of SEEDS) {
  pageTest(`random sequence ${seed} loses no work`, async (app) => {
    const user = new User(app, seed);
    const moves = [];
    for (let index = 0; index < MOVES; index++) {
      moves.push(user.choose(MOVE_NAMES));
      await user[moves.at(-1)]();
    }
    await user.reload();
    const reachable = await user.reachable();
    assert.ok(user.work.size > 3);
    assert.deepEqual([...user.work].filter((mark) => !reachable.has(mark)), [], moves.join(" "));
  });
}
