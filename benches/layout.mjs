// Layout time and crossings, against Graphviz, dagre and ELK.
import { call, inTab } from "./chromium.mjs";
import { atLeast, figure, geometricMean } from "./table.mjs";

const PEERS = ["Graphviz", "dagre", "ELK"];
const WARMING_NODES = 120;

/** @type {(inputs: import("./inputs.mjs").Input[]) => Promise<import("./table.mjs").Row[]>} */
export async function measureLayout(inputs) {
  const graphs = inputs
    .flatMap(({ name, isKey, graph, explicitGraph }) => [
      ...(isKey && explicitGraph.edges.length !== graph.edges.length ? [{ name: `${name}, explicit edges`, graph: explicitGraph }] : []),
      { name, graph },
    ])
    .filter(({ graph }) => graph.edges.length > 0);
  if (!graphs.length) return [];

  const results = await inTab("/", async (page) => {
    const measureAll = async (graph) => {
      const each = {};
      for (const engine of ["heatscope", ...PEERS]) each[engine] = await call(page, "layouts", "measure", engine, graph);
      return each;
    };
    // The browser optimises code only after it has run for a while.
    for (const { graph } of graphs.filter((each) => each.graph.names.length < WARMING_NODES).slice(0, 3)) await measureAll(graph);
    const all = [];
    for (const { name, graph } of graphs) {
      const each = await measureAll(graph);
      const speedUp = Math.min(...PEERS.map((peer) => each[peer].ms)) / each.heatscope.ms;
      all.push({ ...each, speedUp, nativeMs: graph.nativeMs, input: `${name} (${graph.names.length}/${graph.edges.length})` });
    }
    return all;
  });

  const peers = (value) => PEERS.map((peer) => `${peer} ${value(peer)}`).join(", ");
  const total = (engine) => results.reduce((sum, result) => sum + result[engine].crossings, 0);
  const crossingsRow = (input, count, limit) => ({
    measure: "Crossings",
    input,
    ours: count("heatscope").toLocaleString("en-US"),
    peers: peers((peer) => count(peer).toLocaleString("en-US")),
    ratio: count("Graphviz") ? `${(count("heatscope") / count("Graphviz")).toFixed(2)}x` : "",
    ...(limit && { target: `≤ ${limit}x`, met: count("heatscope") <= limit * count("Graphviz") }),
  });
  return [
    ...results.map((result) => ({
      measure: "Layout, ms",
      input: result.input,
      ours: `${figure(result.heatscope.ms)} (native ${figure(result.nativeMs)})`,
      peers: peers((peer) => figure(result[peer].ms)),
      ...atLeast(result.speedUp, 5),
    })),
    { measure: "Layout", input: "geometric mean", ours: "", ...atLeast(geometricMean(results.map((result) => result.speedUp)), 10) },
    ...results.map((result) => {
      const count = (engine) => result[engine].crossings;
      return crossingsRow(result.input, count, Math.max(count("heatscope"), count("Graphviz")) >= 20 && 1.25);
    }),
    crossingsRow("total", total, 1),
  ];
}
