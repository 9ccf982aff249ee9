// Analysis time, native and in WebAssembly, against the Heat engine and cfn-lint.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { call, inTab } from "./chromium.mjs";
import { atLeast, figure } from "./table.mjs";

/** @type {(inputs: import("./inputs.mjs").Input[]) => Promise<import("./table.mjs").Row[]>} */
export async function measureAnalysis(inputs) {
  const python = process.env.HEATSCOPE_PYTHON;
  const jobs = JSON.stringify(inputs.map(({ text, isAws }) => ({ text, isAws })));
  const script = fileURLToPath(new URL("engines.py", import.meta.url));
  const peerTimes = python ? JSON.parse(execFileSync(python, [script], { input: jobs })) : [];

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
