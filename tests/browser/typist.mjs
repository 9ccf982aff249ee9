// Types as a person does: key by key, putting right the indentation that the editor gives each new line.

/** With `patient`, it waits for suggestions before each Enter, so that the list is open if it can be. */
export async function typeOut(app, text, { patient = true } = {}) {
  const { keyboard } = app.page;
  const column = () => app.editor(({ state }) => state.selection.main.head - state.doc.lineAt(state.selection.main.head).from);
  for (const [index, line] of text.split("\n").entries()) {
    if (index > 0) await keyboard.press("Enter");
    const content = line.trimStart();
    const indent = line.length - content.length;
    while ((await column()) > indent) await keyboard.press("Backspace");
    await keyboard.type(" ".repeat(indent - (await column())) + content);
    if (patient) await suggestions(app);
  }
}

/** The labels in the list, once it has had its chance to open. */
export async function suggestions(app) {
  await app.settled();
  await app.page.waitForFunction(() => !document.querySelector(".cm-tooltip-autocomplete-disabled"));
  // The editor asks a tenth of a second after the last key.
  await app.page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 150)));
  await app.settled();
  return app.page.locator(".cm-completionLabel").allInnerTexts();
}
