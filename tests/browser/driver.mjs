// What a user does in the page, and what they then see.
import { statSync } from "node:fs";

export class Driver {
  constructor(page) {
    this.page = page;
  }

  /** Waits until the worker has answered everything, and the workspace is saved if it can be. */
  async settled() {
    for (let round = 0; round < 2; round++) {
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
      await this.page.locator(".heatscope[data-busy=false]").first().waitFor({ timeout: 120_000 });
    }
  }

  async reload() {
    await this.settled();
    await this.page.reload();
    await this.settled();
  }

  async click(name, role = "button") {
    await this.page.getByRole(role, { name, exact: typeof name === "string" }).first().click();
    await this.settled();
  }

  async menu(name, item) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.page.getByRole("menuitem", { name: item }).first().click();
    await this.settled();
  }

  /** Runs one of the selection's commands, from its bar or from the menu there. */
  async command(name) {
    const button = this.page.locator(".p-selection").getByRole("button", { name, exact: true });
    await this.settled();
    if (await button.count()) await button.click();
    else await this.menu("More commands", name);
    await this.settled();
  }

  /** Opens some files, or one folder, through the Open menu. */
  async open(...paths) {
    const chooser = this.page.waitForEvent("filechooser");
    const folder = typeof paths[0] === "string" && statSync(paths[0]).isDirectory();
    await this.page.getByRole("button", { name: "Open", exact: true }).click();
    await this.page.getByRole("menuitem", { name: folder ? /^Folder/ : /^Files/ }).click();
    await this.#importing(async () => (await chooser).setFiles(folder ? paths[0] : paths));
  }

  /** Drags files or folders in from the desktop. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const drag = { x: 300, y: 250, data: { items: [], files, dragOperationsMask: 1 } };
    await this.#importing(async () => {
      for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, ...drag });
    });
  }

  /** Every import ends with a notice. */
  async #importing(start) {
    while (await this.page.locator(".notice").count()) await this.click("Dismiss");
    await start();
    await this.page.locator(".notice").first().waitFor({ timeout: 120_000 });
    await this.settled();
  }

  /** Gives the open dialog a line of text. */
  async answer(text) {
    await this.page.locator("dialog input").fill(text);
    await this.press("Enter");
  }

  /** Takes the best match in the open list. */
  pick(words) {
    return this.answer(words);
  }

  async goToFile(words) {
    await this.press("ControlOrMeta+p");
    await this.pick(words);
  }

  /** Pastes over the editor's whole text. */
  async paste(text) {
    const content = this.page.locator(".cm-content");
    await content.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await content.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settled();
  }

  async type(text) {
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.settled();
  }

  /** Runs `action` on CodeMirror's view: only part of a long text is in the DOM. */
  editor(action, argument) {
    return this.page.locator(".cm-content").evaluateHandle((content) => content.cmTile.root.view).then((view) => view.evaluate(action, argument));
  }

  text() {
    return this.editor((view) => view.state.doc.toString());
  }

  cursorLine() {
    return this.editor(({ state }) => state.doc.lineAt(state.selection.main.head).text.trim());
  }

  /** Puts the cursor at the `|` in `marked`, a piece of the editor's text. */
  async moveTo(marked) {
    const start = (await this.text()).indexOf(marked.replace("|", ""));
    if (start < 0) throw new Error(`The editor does not hold ${marked}`);
    await this.page.locator(".cm-content").focus();
    await this.editor((view, anchor) => view.dispatch({ selection: { anchor }, scrollIntoView: true }), start + marked.indexOf("|"));
    await this.settled();
  }

  node(name) {
    return this.page.locator(`[data-node=${JSON.stringify(name)}]`).first();
  }

  /** The drawn resources, each with its state. */
  resources() {
    const read = (nodes) => Object.fromEntries(nodes.map(({ dataset }) => [dataset.node, dataset.state]));
    return this.page.locator("[data-node][data-kind=resource]").evaluateAll(read);
  }

  field(name) {
    return this.page.locator(`[data-parameter=${JSON.stringify(name)}]`);
  }

  async setValue(name, value) {
    if (await this.page.locator(".panel .details").count()) await this.panel("Parameters");
    const control = this.field(name).locator("input, select, textarea").first();
    if (typeof value === "boolean") await control.setChecked(value);
    else if ((await control.evaluate((element) => element.tagName)) === "SELECT") await control.selectOption(value);
    else await control.fill(value);
    await this.settled();
  }

  async panel(name) {
    await this.page.locator(".panel").getByRole("tab", { name }).click();
    await this.settled();
  }

  async view(name) {
    await this.page.locator(".stage").getByRole("tab", { name }).click();
    await this.settled();
  }

  async download(action) {
    const started = this.page.waitForEvent("download");
    await action();
    const download = await started;
    return { name: download.suggestedFilename(), buffer: Buffer.concat(await (await download.createReadStream()).toArray()) };
  }
}
