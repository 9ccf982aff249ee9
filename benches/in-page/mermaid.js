import mermaid from "../node_modules/mermaid/dist/mermaid.esm.min.mjs";
import { painted } from "./timing.js";

mermaid.initialize({ startOnLoad: false, maxEdges: 1e6, maxTextSize: 1e8 });
let drawings = 0;

/**
 * Milliseconds from new text to the painted picture, for the graph with one more node: the edit that the page gets.
 * @param {import("../inputs.mjs").Graph} graph
 * @returns {Promise<number>}
 */
export async function redraw({ names, edges }) {
  const text = [
    "flowchart LR",
    ...names.map((name, index) => `n${index}["${name.replaceAll(/[^\w .-]/g, "_")}"]`),
    ...edges.map(([from, to]) => `n${from} --> n${to}`),
    `n${names.length - 1} --> added${drawings}`,
  ].join("\n");
  const start = performance.now();
  document.body.innerHTML = (await mermaid.render(`drawing${drawings++}`, text)).svg;
  await painted();
  const elapsed = performance.now() - start;
  // Past its limits Mermaid quickly draws a message instead.
  if (!document.body.textContent.includes(`added${drawings - 1}`)) throw new Error("Mermaid did not draw the graph");
  return elapsed;
}
