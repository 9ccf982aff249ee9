// Analysis time, native and in WebAssembly, against the Heat engine and cfn-lint.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { call, inTab } from "./chromium.mjs";
import { probe, templatesIn } from "./inputs.mjs";
import { atLeast, figure, geometricMean } from "./table.mjs";

const python = process.env.HEATSCOPE_PYTHON;
const FOLDERS = { aws: true, "tripleo-2016": false, openshift: false };

/** Null for a template that the peer refuses. @type {(jobs: { text: string, isAws: boolean }[]) => (number | null)[]} */
function timePeers(jobs) {
  const input = JSON.stringify(jobs.map(({ text, isAws }) => ({ text, isAws })));
  return python ? JSON.parse(execFileSync(python, [fileURLToPath(new URL("engines.py", import.meta.url))], { input })) : [];
}

/** @type {(inputs: import("./inputs.mjs").Input[]) => Promise<import("./table.mjs").Row[]>} */
export async function measureAnalysis(inputs) {
  const peerTimes = timePeers(inputs);
  return inTab("/", async (page) => {
    const rows = [];
    for (const [index, { name, text, isAws, analysisMs }] of inputs.entries()) {
      // The browser optimises code only after it has run for a while.
      for (let turn = 0; index === 0 && turn < 4; turn++) await call(page, "analysis", "measure", text);
      const wasmMs = await call(page, "analysis", "measure", text);
      const [peer, peerMs] = [isAws ? "cfn-lint" : "Heat", peerTimes[index]];
      rows.push({
        measure: "Analysis, ms",
        input: name,
        ours: `native ${figure(analysisMs)}, wasm ${figure(wasmMs)}`,
        peers: `${peer} ${peerMs ? figure(peerMs) : python ? "refuses it" : "is not installed"}`,
        ...(peerMs && atLeast(peerMs / analysisMs, isAws ? 20 : 10)),
      });
    }
    return rows;
  });
}

/** Every template of some corpus folders, so that no choice of inputs flatters the result. @type {() => import("./table.mjs").Row[]} */
export function measureFolders() {
  return Object.entries(FOLDERS).flatMap(([folder, isAws]) => {
    const files = templatesIn(folder);
    if (!files.length || !python) return [];
    const [ours, theirs] = [probe(files.map(({ path }) => path)), timePeers(files.map(({ text }) => ({ text, isAws })))];
    const timed = files.map(({ path }, index) => ({ path, ours: ours[index], theirs: theirs[index] })).filter((file) => file.theirs);
    const json = timed.filter(({ path }) => path.endsWith(".json"));
    const groups = json.length ? { templates: timed, "in YAML": timed.filter((file) => !json.includes(file)), "in JSON": json } : { templates: timed };
    return Object.entries(groups).map(([name, group]) => {
      const total = (side) => figure(group.reduce((sum, file) => sum + file[side], 0));
      const ratios = group.map((file) => file.theirs / file.ours);
      const mean = atLeast(geometricMean(ratios), isAws ? 20 : 10);
      const cells = { ours: total("ours"), peers: `${isAws ? "cfn-lint" : "Heat"} ${total("theirs")}`, ...mean, ratio: `${mean.ratio}, least ${figure(Math.min(...ratios))}x` };
      return { measure: "Analysis of a folder, ms", input: `${folder}, ${group.length} ${name}`, ...cells };
    });
  });
}
