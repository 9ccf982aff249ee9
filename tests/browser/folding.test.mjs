import assert from "node:assert/strict";
import { assertAccessible, pageTest } from "./harness.mjs";

const template = `heat_template_version: wallaby
outputs:
  a: {value: {get_param: absent}}
  b: {value: {get_param: absent}}
  c: {value: {get_param: absent}}
`;

pageTest("one cause is one problem, and its other places open under it", async (app, page) => {
  await app.paste(template);
  await app.panel("Problems");
  assert.equal(await page.locator(".problem").count(), 1);
  const last = page.getByRole("button", { name: "template.yaml:5:26" });
  assert.equal(await last.isVisible(), false);
  await page.getByText("2 more places").click();
  await last.click();
  await app.settled();
  assert.match(await page.locator(".cm-activeLine").innerText(), /c: /);
  await assertAccessible(page);
});
