// The size of the text in the first picture of each view, in the page and in a default embed.
import { readFileSync } from "node:fs";
import { Driver } from "../tests/browser/driver.mjs";
import { call, inTab } from "./chromium.mjs";
import { largeTemplates, projects } from "./corpus.mjs";

const WINDOW = { width: 1440, height: 900 };
const VIEWS = ["Dependencies", "Parameters", "Conditions", "Architecture"];
const [LEAST_NAME, LEAST_TEXT] = [10, 9];
/** A larger stack may open on a part. */
const MOST_IN_SIGHT = 120;

/** @typedef {import("./in-page/legibility.js").Reading & { input: string, view: string }} Result */

/** @type {(page: import("playwright-core").Page, input: string, show: (view: string) => Promise<void>) => Promise<Result[]>} */
async function readViews(page, input, show) {
  const results = [];
  for (const view of VIEWS.toReversed()) {
    await show(view);
    results.push({ input, view, ...(await call(page, "legibility", "read")) });
  }
  return results;
}

/** @type {(site: string, choice: import("./corpus.mjs").Choice) => Promise<Result[]>} */
function inPage(site, choice) {
  return inTab(`${site}/index.html`, async (page) => {
    await page.setViewportSize(WINDOW);
    await page.emulateMedia({ reducedMotion: "reduce" });
    const app = new Driver(page);
    await app.settled();
    const results = [];
    // A Jinja template is drawn only as a part of its project.
    for (const { name, path } of [...largeTemplates(choice).filter((each) => !each.name.includes(".j2.")), ...projects(choice)]) {
      await app.open(path);
      results.push(...(await readViews(page, name, (view) => app.view(view))));
    }
    return results;
  });
}

/** @type {(site: string, choice: import("./corpus.mjs").Choice) => Promise<Result[]>} */
function inEmbed(site, choice) {
  return inTab("/", async (page) => {
    await page.setViewportSize({ width: 800, height: WINDOW.height });
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.addScriptTag({ url: `${site}/heat-scope.js` });
    const app = new Driver(page);
    const results = [];
    for (const { name, path } of largeTemplates(choice).filter((each) => !each.name.includes(".j2."))) {
      await call(page, "legibility", "embed", readFileSync(path, "utf8"));
      await page.locator(".p-node").first().waitFor({ timeout: 120_000 });
      results.push(...(await readViews(page, name, (view) => app.view(view))));
    }
    return results;
  });
}

/** One row for all the results, and one for each that fails. */
function rows(measure, results, { figure, target, holds }) {
  const failing = results.filter((result) => !holds(result));
  const all = { measure, input: `${results.length} pictures`, ours: `${results.length - failing.length} meet it`, target, met: !failing.length };
  return [all, ...failing.map((result) => ({ measure, input: `${result.input}, ${result.view}`, ours: figure(result), target, met: false }))];
}

/** @type {(choice: import("./corpus.mjs").Choice) => Promise<import("./table.mjs").Row[]>} */
export async function measureLegibility(choice) {
  const site = choice.debug ? "/target/page" : "/target/bench/site";
  const page = await inPage(site, choice);
  const embed = await inEmbed(site, choice);
  const text = {
    figure: ({ names, smallest }) => `names ${names.join(", ") || "none"}; least ${smallest}`,
    target: `names ≥ ${LEAST_NAME} and of one size, all ≥ ${LEAST_TEXT}`,
    holds: ({ boxes, names, smallest }) => boxes === 0 || (names.length === 1 && names[0] >= LEAST_NAME && smallest >= LEAST_TEXT),
  };
  const sight = { figure: ({ boxes, inSight }) => `${inSight} of ${boxes}`, target: "all", holds: ({ boxes, inSight }) => boxes > 0 && inSight === boxes };
  const sizes = new Map(largeTemplates(choice).map(({ name, graph }) => [name, graph.nodes.length]));
  const graphs = page.filter(({ input, view }) => view === "Dependencies" && (sizes.get(input) ?? 0) <= MOST_IN_SIGHT);
  const architectures = page.filter(({ input, view, boxes }) => view === "Architecture" && boxes > 0 && (sizes.get(input) ?? 0) <= MOST_IN_SIGHT);
  return [...rows("Text in the page, px", page, text), ...rows("Text in an embed, px", embed, text), ...rows("Cards in sight", graphs, sight), ...rows("Things in sight", architectures, sight)];
}
