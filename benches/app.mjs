// Opens the built page, and writes the edit that the measures make in it.
import { Driver } from "../tests/browser/driver.mjs";
import { call, inTab } from "./chromium.mjs";

const FIRST_TEMPLATE = "heat_template_version: 2021-04-16\nresources: {first: {type: OS::Heat::None}}\n";

/**
 * @template T
 * @param {(page: import("playwright-core").Page, app: Driver) => Promise<T>} body
 * @returns {Promise<T>}
 */
export function inApp(body) {
  return inTab("/target/bench/site/index.html", async (page) => {
    const app = new Driver(page);
    await app.settled();
    // The first edit loads more of the engine, which no measure should include.
    await call(page, "app", "open", FIRST_TEMPLATE);
    return body(page, app);
  });
}

/** The same in a `<heat-scope>` that fills the tab. @type {typeof inApp} */
export function inEmbed(body) {
  return inTab("/", async (page) => {
    await page.setContent(`<heat-scope editable panel height="880"><script type="text/yaml">${FIRST_TEMPLATE}</script></heat-scope>`);
    await page.addScriptTag({ url: "/target/bench/site/heat-scope.js" });
    const app = new Driver(page);
    await app.node("first").waitFor();
    await app.settled();
    return body(page, app);
  });
}

/**
 * The scripts, DOM and WebAssembly memories of the page and its worker, after garbage collection.
 * @param {import("playwright-core").Page} page
 * @returns {Promise<number>}
 */
export async function megabytes(page) {
  let bytes = await page.evaluate(async () => (await performance.measureUserAgentSpecificMemory()).bytes);
  for (const thread of [page, ...page.workers()]) {
    bytes += await thread.evaluate(() => globalThis.memories.map((memory) => memory.buffer.byteLength).reduce((sum, each) => sum + each));
  }
  return bytes / 1e6;
}

/**
 * A new resource called `Added` that waits for `prerequisite`, and where to insert it. None for a template in JSON.
 * @param {string} template
 * @param {string} prerequisite
 * @param {{ heat: string, aws: string }} [types]
 * @returns {{ at: number, text: string } | undefined}
 */
export function insertion(template, prerequisite, types = { heat: "OS::Heat::None", aws: "AWS::CloudFormation::WaitConditionHandle" }) {
  // The editor counts every line break as one character.
  const section = /^([rR])esources:.*\n(?=(?:\s*(?:#.*)?\n)*( +)\S)/m.exec(template.replaceAll("\r\n", "\n"));
  if (!section) return undefined;
  const [heading, initial, indent] = section;
  const name = JSON.stringify(prerequisite);
  const body = initial === "r" ? `type: ${types.heat}, depends_on: ${name}` : `Type: ${types.aws}, DependsOn: ${name}`;
  return { at: section.index + heading.length, text: `${indent}Added: {${body}}\n` };
}
