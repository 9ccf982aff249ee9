// Paste, edit, reload, link, export and embed, in Firefox and in WebKit. `./dev smoke` runs it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { siteServer, staticServer } from "../servers.mjs";
import { project } from "../site.mjs";
import { eventually, firefox, webkit } from "./browsers.mjs";

const NODE = readFileSync(join(project, "tests/browser/fixtures/node.yaml"), "utf8");
const PASTED = ["deployment", "monitor", "server", "settings"];
const EDITED = ["deployment", "extra", "monitor", "server", "settings"];
const TYPED = "extra:\ndepends_on: [server]\ntype: x.yaml";

const site = await siteServer("/heatscope/");
const embedding = `<!doctype html><script src="${site.address}heat-scope.js" defer></script><heat-scope src="node.yaml"></heat-scope>`;
const other = await staticServer({ files: { "notes.html": "<!doctype html><textarea></textarea>", "embedding.html": embedding, "node.yaml": NODE } });

async function click(browser, selector) {
  const middle = (wanted) => {
    const { x, y, width, height } = document.querySelector(wanted).getBoundingClientRect();
    return width > 0 && [Math.round(x + Math.min(width / 2, 100)), Math.round(y + Math.min(height / 2, 100))];
  };
  await browser.clickAt(...(await eventually(selector, () => browser.evaluate(middle, selector))));
}

function drawn(browser, resources) {
  const names = () => {
    const root = document.querySelector("heat-scope")?.shadowRoot ?? document;
    return [...root.querySelectorAll(".heatscope[data-busy=false] [data-node][data-kind=resource]")].map((node) => node.dataset.node);
  };
  return eventually(`a picture of ${resources}`, async () => (await browser.evaluate(names)).toSorted().join() === resources.join());
}

const editorText = (browser) => browser.evaluate(() => document.querySelector(".cm-content").cmTile.root.view.state.doc.toString());
const fieldText = (browser, selector) => eventually(selector, () => browser.evaluate((wanted) => document.querySelector(wanted).value, selector));

const STEPS = {
  async "a pasted template is drawn"(browser) {
    await browser.goto(`${other.address}notes.html`);
    await browser.evaluate((text) => void (document.querySelector("textarea").value = text), NODE);
    await click(browser, "textarea");
    await browser.withControl("a");
    await browser.withControl("c");
    await browser.goto(site.address);
    await click(browser, ".cm-scroller");
    await browser.withControl("a");
    await browser.withControl("v");
    await drawn(browser, PASTED);
    assert.equal(await editorText(browser), NODE);
  },

  async "an edit is drawn, and outlasts a reload"(browser) {
    await browser.type(`  ${TYPED}`);
    await drawn(browser, EDITED);
    await browser.goto(site.address);
    await drawn(browser, EDITED);
    assert.equal(await editorText(browser), `${NODE}  ${TYPED.replaceAll("\n", "\n    ")}`);
  },

  async "a link opens where nothing is saved"(browser) {
    await click(browser, ".share-button");
    const { hash } = new URL(await fieldText(browser, "dialog textarea"));
    await browser.goto((await siteServer()).address + hash);
    await drawn(browser, EDITED);
  },

  async "a PNG is made, and an SVG is copied"(browser) {
    // Saving would open a window that WebDriver cannot reach.
    await browser.evaluate(() => {
      HTMLAnchorElement.prototype.click = function () {
        window.saved = Object.assign(new Image(), { src: this.href, title: this.download });
      };
    });
    await click(browser, "button[aria-label=Export]");
    await click(browser, ":has(+ [aria-label='Copy PNG'])");
    assert.match(await eventually("the PNG", () => browser.evaluate(() => window.saved.naturalWidth > 100 && window.saved.title)), /\.png$/);
    await click(browser, "button[aria-label=Export]");
    await click(browser, "[aria-label='Copy SVG']");
    await eventually("the copy", () => browser.evaluate(() => document.body.innerText.includes("Copied the SVG")));
    await browser.goto(`${other.address}notes.html`);
    await click(browser, "textarea");
    await browser.withControl("v");
    assert.match(await fieldText(browser, "textarea"), /<svg.*data-node="extra"/s);
  },

  async "the element draws and exports on another site"(browser) {
    await browser.goto(`${other.address}embedding.html`);
    await drawn(browser, PASTED);
    assert.match(await browser.evaluate(() => document.querySelector("heat-scope").export("svg")), /data-node="server"/);
    // No pointer has been over it, so both threads fetch the parts for these calls as they make them.
    const selected = async () => {
      const element = document.querySelector("heat-scope");
      const heard = new Promise((resolve) => element.addEventListener("heatscope-select", ({ detail }) => resolve(detail.name)));
      await element.select("server");
      return heard;
    };
    assert.equal(await browser.evaluate(selected), "server");
  },
};

for (const launch of [firefox, webkit]) {
  test(launch.name, async (context) => {
    const browser = await launch();
    context.after(() => browser.close());
    // Each step goes on from the last, so the first failure ends the test.
    for (const [name, step] of Object.entries(STEPS)) {
      try {
        await step(browser);
      } catch (cause) {
        const picture = join(project, `target/smoke-${launch.name}.png`);
        writeFileSync(picture, await browser.screenshot());
        throw new Error(`Not so: ${name}. See ${picture}`, { cause });
      }
      context.diagnostic(name);
    }
  });
}
