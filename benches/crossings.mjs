// Crossings of the lines that are drawn for real templates with nothing folded, against Graphviz's.
import { instance } from "@viz-js/viz";
import { draw, largeTemplates } from "./corpus.mjs";
import { countCrossingPoints } from "./in-page/crossings.js";
import { graphvizInput, graphvizRoutes } from "./in-page/graphviz.js";

const FEWEST_EDGES = 50;
const CURVE_STEPS = 8;

/** A path of moves, lines and cubic curves, as a polyline. @type {(path: string) => [number, number][]} */
function flatten(path) {
  const points = [];
  for (const [, command, text] of path.matchAll(/([MLC])([^MLC]*)/g)) {
    const numbers = text.split(" ").map(Number);
    if (command !== "C") {
      points.push(numbers);
      continue;
    }
    const start = points.at(-1);
    for (let step = 1; step <= CURVE_STEPS; step++) {
      const t = step / CURVE_STEPS;
      const u = 1 - t;
      points.push([0, 1].map((axis) => u ** 3 * start[axis] + 3 * u * t * (u * numbers[axis] + t * numbers[2 + axis]) + t ** 3 * numbers[4 + axis]));
    }
  }
  return points;
}

/** @type {(svg: string) => number} */
function drawnCrossings(svg) {
  const lines = [...svg.matchAll(/data-from="([^"]*)" data-to="([^"]*)"><path class="p-line" d="([^"]*)"/g)];
  if (!lines.length) throw new Error("The picture has no lines");
  return countCrossingPoints(lines.map(([, from, to]) => [from, to]), lines.map((line) => flatten(line[3])));
}

/** @type {(choice: import("./corpus.mjs").Choice) => Promise<import("./table.mjs").Row[]>} */
export async function measureCrossings(choice) {
  const viz = await instance();
  const results = [];
  const seen = new Set();
  for (const { name, path, graph } of largeTemplates(choice).filter((each) => each.graph.edges.length >= FEWEST_EDGES)) {
    const indexes = new Map(graph.nodes.map((node, index) => [node.id, index]));
    const edges = graph.edges.map(({ from, to }) => [indexes.get(from), indexes.get(to)]);
    // The same template in YAML and in JSON counts once.
    if (seen.size === seen.add(edges.join(" ")).size) continue;
    const plain = viz.renderString(graphvizInput({ sizes: graph.nodes.map((node) => [node.width, node.height]), edges }), { format: "plain" });
    const peer = countCrossingPoints(edges, graphvizRoutes(plain, { edges }));
    results.push({ input: `${name} (${graph.nodes.length}/${edges.length})`, ours: drawnCrossings(draw(choice, path, "--format", "svg")), peer });
  }
  const row = ({ input, ours, peer }, limit) => ({
    measure: "Crossings as drawn",
    input,
    ours: ours.toLocaleString("en-US"),
    peers: `Graphviz ${peer.toLocaleString("en-US")}`,
    ratio: peer ? `${(ours / peer).toFixed(2)}x` : "",
    target: `≤ ${limit}x`,
    met: ours <= limit * peer,
  });
  const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
  return [...results.map((result) => row(result, 1)), row({ input: "total", ours: total("ours"), peer: total("peer") }, 0.5)];
}
