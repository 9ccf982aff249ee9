// A whole TripleO tree in the real page: its first analysis, and edits to single files.
import { setTimeout as pause } from "node:timers/promises";
import { inApp } from "./app.mjs";
import { call } from "./chromium.mjs";
import { overcloud } from "./inputs.mjs";
import { figure, median } from "./table.mjs";

const EDITED = ["deployment/timesync/chrony-baremetal-ansible.yaml", "overcloud.j2.yaml"];
const EDITS = 7;
/** The targets are "about" 1 s and 100 ms, which is taken as up to half as much again. */
const LEEWAY = 1.5;

/** @type {(measure: string, input: string, ms: number, target: number) => import("./table.mjs").Row} */
const row = (measure, input, ms, target) => ({ measure, input, ours: figure(ms), target: `about ${figure(target)}`, met: ms <= LEEWAY * target });

/** @type {() => Promise<import("./table.mjs").Row[]>} */
export async function measureProject() {
  if (!overcloud) return [];
  return inApp(async (page, app) => {
    await call(page, "app", "watchImport");
    await app.open(overcloud);
    const rows = [row("Files read to picture, ms", "tripleo-2021", await call(page, "app", "importTime"), 1000)];
    for (const path of EDITED) {
      await page.locator(".cm-content").focus();
      await app.press("ControlOrMeta+p");
      await app.type(path);
      await app.press("Enter");
      const heading = /^parameters:\n/m.exec(await app.text());
      const times = [];
      for (let number = 0; number < EDITS; number++) {
        await pause(200);
        const insert = `  Added${number}: {type: string, default: added}\n`;
        times.push(await call(page, "app", "change", { from: heading.index + heading[0].length, insert }));
      }
      rows.push(row("Edit to one file, ms", `tripleo-2021/${path}`, median(times), 100));
    }
    return rows;
  });
}
