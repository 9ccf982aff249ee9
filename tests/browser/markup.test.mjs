// Markup in names, descriptions and values stays text in every view and export.
import assert from "node:assert/strict";
import { pageTest } from "./harness.mjs";

/** Would end an attribute, a comment or a code span, and then add an element, a link and a mention. */
const markup = (word) => `${word}"'-->]]></text></style><u data-injected>\`[a](b) @c &amp; \\`;
const [parameter, condition, resource, holder, output] = ["p", "c", "r", "h", "o"].map(markup);

function template(value) {
  const read = { get_param: parameter };
  const sections = {
    heat_template_version: "wallaby",
    description: markup("about"),
    parameter_groups: [{ label: markup("group"), description: markup("about"), parameters: [parameter] }],
    parameters: { [parameter]: { type: "string", label: markup("label"), description: markup("about"), default: value } },
    conditions: { [condition]: { not: { equals: [read, markup("other")] } } },
    resources: {
      [resource]: { type: markup("My::Type"), condition, properties: { [markup("key")]: read } },
      [holder]: { type: "OS::Heat::Value", depends_on: [resource, markup("missing")], properties: { value: read } },
    },
    outputs: { [output]: { description: markup("about"), value: { get_attr: [holder, "value"] } } },
  };
  return JSON.stringify(sections, null, 2);
}

async function assertOnlyText(page, place) {
  assert.equal(await page.locator("[data-injected], u").count(), 0, place);
}

async function exported(app, format) {
  return (await app.download(() => app.menu("Export", new RegExp(`^${format}`)))).buffer.toString();
}

async function assertExportsAreText(app, page) {
  const inspect = (text) => {
    const svg = new DOMParser().parseFromString(text.replace(/<style>[^<]*<\/style>/, ""), "image/svg+xml");
    return [svg.querySelectorAll("parsererror, u, [data-injected]").length, svg.documentElement.textContent.includes("<u data-injected>")];
  };
  assert.deepEqual(await page.evaluate(inspect, await exported(app, "SVG")), [0, true]);
  // Outside quoted strings, nothing of the template is left.
  assert.doesNotMatch((await exported(app, "DOT")).replace(/"(\\.|[^"\\])*"/g, ""), /[<'`@&"]|injected/);
  const mermaid = await exported(app, "Mermaid");
  assert.doesNotMatch(mermaid.replace(/"[^"\n]*"/g, ""), /['`@&"]|injected/);
  assert.doesNotMatch(mermaid, /<u|<\/text|`/);
}

pageTest(
  "markup stays text in every view, panel and export",
  async (app, page) => {
    await app.paste(template(markup("old")));
    await app.menu("Compare", /^Pin/);
    await app.paste(template(markup("new")));
    assert.ok(resource in (await app.resources()));

    for (const [view, name] of [["Dependencies", resource], ["Parameters", parameter], ["Conditions", condition]]) {
      await app.view(view);
      await app.node(name).hover();
      await app.settled();
      await assertOnlyText(page, `${view}, hovering`);
      await app.node(name).click();
      await app.settled();
      for (const panel of await page.locator(".panel [role=tab]").all()) {
        await panel.click();
        await app.settled();
        await assertOnlyText(page, `${view}, ${await panel.innerText()}`);
      }
      await assertExportsAreText(app, page);
    }
    assert.equal(JSON.parse(await exported(app, "JSON")).parameters[parameter].value, markup("new"));

    await app.view("Dependencies");
    await page.getByRole("searchbox", { name: /^Find by name/ }).or(page.getByRole("combobox", { name: /^Find by name/ })).fill("injected");
    await app.settled();
    await assertOnlyText(page, "search");

    await app.moveTo('"get_param": "p|');
    const { left, top } = await app.editor((view) => view.coordsAtPos(view.state.selection.main.head));
    await page.mouse.move(left, top + 6);
    assert.match(await page.locator(".cm-tooltip").first().innerText(), /<u data-injected>/);
    await assertOnlyText(page, "the editor's hover");

    await app.panel("Changes");
    assert.match(await page.locator(".changes-panel").innerText(), /new\\"'-->]]><\/text><\/style><u data-injected>/);
    await app.click("Copy as Markdown");
    const markdown = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(markdown, /injected/);
    assert.doesNotMatch(markdown.replace(/(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g, ""), /[<`@&]|injected/);

    await app.paste(`@@ -1 +1,3 @@\n resources:\n+  "<u data-injected>":\n+    type: A::B\n`);
    assert.match(await page.locator(".lone-diff").innerText(), /<u data-injected>/);
    await assertOnlyText(page, "a diff alone");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);
