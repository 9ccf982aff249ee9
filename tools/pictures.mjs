// Makes the pictures in docs/images from the examples: all of them, or those that are named.
//
//     ./dev run cargo build && ./dev build --debug && node tools/pictures.mjs [NAME...]
//
// Screenshots take the system's fonts. Those in the repository have Inter and Liberation Mono.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Driver } from "../tests/browser/driver.mjs";
import { launch, project, require, serve } from "../tests/browser/site.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {(milliseconds?: number, selector?: string) => Promise<void>} Shoot Adds a frame: the window, or one element. */
/** @typedef {(app: Driver, shoot: Shoot, page: Page) => Promise<void>} Scene */

const png = require("upng-js");
const program = process.env.HEATSCOPE ?? join(project, "target/debug/heatscope");
const examples = join(project, "docs/examples");
const images = join(project, "docs/images");
const WINDOW = { width: 1280, height: 720 };
const COLOURS = 256;

/** The command that draws each SVG, in docs/examples. */
const DRAWINGS = {
  "architecture-flow.svg": "graph flow.yaml --view architecture",
  "architecture-networks.svg": "graph networks.yaml --view architecture",
  "architecture-vpc.svg": "graph vpc.yaml --view architecture",
  "change.svg": "diff orders.yaml orders-new.yaml",
  "cluster.svg": "graph cluster.yaml --summary --direction right",
  "conditions.svg": "graph ../../www/examples/template.yaml --view conditions",
  "deployment-cards.svg": "deployment launch/shop.yaml launch/failed.log --view dependencies",
  "deployment-timeline.svg": "deployment launch/shop.yaml launch/slow.log",
  "junction.svg": "graph junction.yaml --direction right",
  "lines.svg": "graph lines.yaml --direction right",
  "nested.svg": "graph site/site.yaml --deployment staging --open-all --hide disabled --direction down",
  "parameters.svg": "graph site/site.yaml --deployment staging --view parameters",
  "sam.svg": "graph flow.yaml --summary --direction right",
  "site.svg": "graph site/site.yaml --deployment staging --direction right",
  "stacks.svg": "graph stacks --direction right",
  "states.svg": "graph states.yaml --direction right",
};

/** @type {Scene} */
async function selection(app, shoot) {
  await app.node("database").click();
  await shoot();
}

/** What is done in the page for each PNG. Several frames make an animation. @type {Record<string, Scene>} */
const SCENES = {
  "page.png": selection,
  "page-dark.png": selection,
  async "tour.png"(app, shoot) {
    await shoot(1400);
    await app.setValue("stage", "production");
    await shoot(1600);
    await app.node("database").click();
    await shoot(1800);
    await app.press("Escape");
    await app.moveTo("    type: OS::Heat::RandomString|");
    for (const typed of ["\n\n  logs:", "\n    type: OS::Swift::Container", "\n    depends_on: subnet"]) {
      await app.type(typed);
      await shoot(900);
    }
    await app.press("Escape");
    await app.view("Architecture");
    await shoot(2400);
  },
  async "tutorial-values.png"(app, shoot) {
    await app.setValue("stage", "production");
    await shoot();
  },
  async "tutorial-trace.png"(app, shoot) {
    await app.view("Parameters");
    await app.node("flavor").click();
    await shoot();
  },
  async "tutorial-problem.png"(app, shoot) {
    await app.moveTo("{get_resource: fire|wall}");
    await app.type("e");
    await app.press("Escape");
    await app.panel("Problems");
    await shoot();
  },
  async "tutorial-compare.png"(app, shoot) {
    await app.menu("Compare", "Pin this version");
    await app.moveTo("cidr: 10.20|.0.0/24");
    await app.press("Backspace");
    await app.type("1");
    await app.panel("Changes");
    await shoot();
  },
  async "deployment-page.png"(app, shoot, page) {
    await page.setViewportSize({ width: WINDOW.width, height: 860 });
    await app.open(join(examples, "launch/shop.yaml"), join(examples, "launch/web.yaml"), join(examples, "launch/failed.log"));
    await shoot();
  },
  async "scenarios.png"(app, shoot, page) {
    await page.setViewportSize({ width: 1560, height: 1000 });
    await app.panel("Scenarios");
    await shoot(0, ".panel");
  },
};

/** @type {(name: string, command: string) => void} */
function draw(name, command) {
  const parameters = [...command.split(" "), "--theme", "auto", "-o", join(images, name)];
  const { status, stderr, error } = spawnSync(program, parameters, { cwd: examples, encoding: "utf8" });
  // 1 is for a template with errors, which some examples have on purpose.
  if (status !== 0 && status !== 1) throw new Error(`${name}: ${error ?? stderr}`);
}

/** @type {(browser: import("playwright-core").Browser, address: string, name: string, scene: Scene) => Promise<void>} */
async function photograph(browser, address, name, scene) {
  const colorScheme = name.includes("-dark") ? "dark" : "light";
  const page = await browser.newPage({ viewport: WINDOW, colorScheme, reducedMotion: "reduce", serviceWorkers: "block" });
  const app = new Driver(page);
  await page.goto(address);
  await app.settled();
  /** @type {{ image: { width: number, height: number }, milliseconds: number }[]} */
  const frames = [];
  /** @type {Shoot} */
  const shoot = async (milliseconds = 0, selector) => {
    await page.mouse.move(0, 0);
    await app.settled();
    while (await page.locator(".notice").count()) await app.click("Dismiss");
    const subject = selector ? page.locator(selector) : page;
    frames.push({ image: png.decode(await subject.screenshot()), milliseconds });
  };
  await scene(app, shoot, page);
  await page.close();
  const { width, height } = frames[0].image;
  const pixels = frames.map(({ image }) => png.toRGBA8(image)[0]);
  const delays = frames.map(({ milliseconds }) => milliseconds);
  writeFileSync(join(images, name), Buffer.from(png.encode(pixels, width, height, COLOURS, delays)));
}

const asked = process.argv.slice(2);
/** @type {(entry: [string, unknown]) => boolean} */
const isAsked = ([name]) => asked.length === 0 || asked.includes(name);

for (const [name, command] of Object.entries(DRAWINGS).filter(isAsked)) draw(name, command);
const address = await serve();
const browser = await launch({ args: ["--disable-lcd-text"] });
try {
  for (const [name, scene] of Object.entries(SCENES).filter(isAsked)) await photograph(browser, address, name, scene);
} finally {
  await browser.close();
}
