// Templates of 1,000 and 10,000 resources in the real page: opening, memory, an edit, and panning and zooming.
import { execFileSync } from "node:child_process";
import { inApp, insertion, megabytes } from "./app.mjs";
import { browser, call } from "./chromium.mjs";
import { synthetic } from "./inputs.mjs";
import { figure } from "./table.mjs";

/** @typedef {import("playwright-core").Page} Page */

/** Long enough for the camera to arrive, and the picture to be drawn. */
const FLIGHT_MS = 1500;

/** Zooms from the whole picture to readable cards and back, dragging at three depths. @type {(page: Page) => Promise<number[]>} */
async function panAndZoom(page) {
  const { x, y, width, height } = await page.locator(".p-scene").evaluate((svg) => svg.parentElement.getBoundingClientRect().toJSON());
  const camera = () => page.locator(".p-world").evaluate((world) => JSON.stringify(world.getBoundingClientRect()));
  const moving = async (gesture) => {
    const before = await camera();
    await gesture();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    if ((await camera()) === before) throw new Error("A gesture did not move the picture");
  };
  const drag = async (dx, dy) => {
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 15 });
    await page.mouse.up();
  };
  const zoom = async (delta, notches) => {
    await page.keyboard.down("Control");
    for (let notch = 0; notch < notches; notch++) await page.mouse.wheel(0, delta);
    await page.keyboard.up("Control");
  };
  await page.getByRole("button", { name: "Fit to screen" }).click();
  await page.waitForTimeout(FLIGHT_MS);
  await call(page, "app", "watchLongTasks");
  for (const sign of [1, -1, 1]) {
    await moving(() => drag((sign * width) / 5, (sign * height) / 6));
    await moving(() => zoom(-60, 8)).catch(() => undefined); // The last one may meet the zoom limit.
  }
  await moving(() => zoom(60, 24));
  return call(page, "app", "takeLongTasks");
}

/** The largest resident size of any of the browser's page processes, in MB. @type {() => Promise<number>} */
async function residentMegabytes() {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const kibibytes = execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" }).trim().split(/\s+/).map(Number);
  return (Math.max(...kibibytes) * 1024) / 1e6;
}

/** @type {(size: number) => Promise<{ name: string, openMs: number, editMs: number, longTasks: number[], megabytes: number, resident: number }>} */
function explore(size) {
  const { name, text } = synthetic(size);
  return inApp(async (page) => {
    const openMs = await call(page, "app", "open", text);
    const longTasks = await panAndZoom(page);
    const edit = insertion(text, /^resources:\n {2}(\w+)/m.exec(text)[1]);
    const editMs = await call(page, "app", "change", { from: edit.at, insert: edit.text });
    return { name, openMs, editMs, longTasks, megabytes: await megabytes(page), resident: await residentMegabytes() };
  });
}

/** @type {() => Promise<import("./table.mjs").Row[]>} */
export async function measureScale() {
  const [small, large] = [await explore(1000), await explore(10_000)];
  const tasks = ({ name, longTasks }) => ({
    measure: "Pan and zoom, tasks over 50 ms",
    input: name,
    ours: longTasks.length ? `${longTasks.length}, longest ${figure(Math.max(...longTasks))} ms` : "0",
  });
  const growth = (measure, key) => ({
    measure,
    input: large.name,
    ours: figure(large[key]),
    peers: `${small.name}: ${figure(small[key])}`,
    ratio: `${figure(large[key] / small[key])}x`,
    target: "≤ 15x",
    met: large[key] <= 15 * small[key],
  });
  return [
    { ...tasks(small), target: "0", met: small.longTasks.length === 0 },
    tasks(large),
    growth("Open, ms", "openMs"),
    growth("Structural edit, ms", "editMs"),
    growth("Page memory, MB", "megabytes"),
    { ...growth("Whole process, MB", "resident"), target: "≤ 500 MB", met: large.resident <= 500 },
  ];
}
