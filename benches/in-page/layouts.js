// The four layout engines behind one interface. `run` is timed; `routes` reads its result afterwards.
// All get the same boxes, edges and gaps, left to right. The peers draw polylines, their quickest routes.
import dagre from "../node_modules/@dagrejs/dagre/dist/dagre.esm.js";
import { instance } from "../node_modules/@viz-js/viz/dist/viz.js";
import "../node_modules/elkjs/lib/elk.bundled.js";
import init, { layOut } from "/target/bench/probe/probe.js";
import { countCrossings } from "./crossings.js";
import { graphvizInput, graphvizRoutes, LAYER_GAP, NODE_GAP } from "./graphviz.js";
import { best } from "./timing.js";

/** @typedef {import("../inputs.mjs").Graph} Graph */
/** @typedef {{ run(graph: Graph): any, routes(result: any, graph: Graph): [number, number][][] }} Engine */

const [viz] = await Promise.all([instance(), init()]);
const elk = new globalThis.ELK();

/** @type {Record<string, Engine>} */
const engines = {
  heatscope: {
    run: ({ sizes, edges }) => layOut(sizes.flat(), edges.flat()),
    routes(numbers, { sizes, edges }) {
      let at = 2 * sizes.length;
      return edges.map(() => Array.from({ length: numbers[at++] }, () => [numbers[at++], numbers[at++]]));
    },
  },
  Graphviz: {
    run: (graph) => viz.renderString(graphvizInput(graph), { format: "plain" }),
    routes: graphvizRoutes,
  },
  dagre: {
    run({ sizes, edges }) {
      const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", nodesep: NODE_GAP, ranksep: LAYER_GAP });
      sizes.forEach(([width, height], index) => graph.setNode(`n${index}`, { width, height }));
      edges.forEach(([from, to]) => graph.setEdge(`n${from}`, `n${to}`, {}));
      dagre.layout(graph);
      return graph;
    },
    routes: (graph, { edges }) => edges.map(([from, to]) => graph.edge(`n${from}`, `n${to}`).points.map(({ x, y }) => [x, y])),
  },
  ELK: {
    run: ({ sizes, edges }) =>
      elk.layout({
        id: "root",
        layoutOptions: {
          "elk.algorithm": "layered",
          "elk.direction": "RIGHT",
          "elk.edgeRouting": "POLYLINE",
          "elk.spacing.nodeNode": NODE_GAP,
          "elk.layered.spacing.nodeNodeBetweenLayers": LAYER_GAP,
        },
        children: sizes.map(([width, height], index) => ({ id: `n${index}`, width, height })),
        edges: edges.map(([from, to], index) => ({ id: `e${index}`, sources: [`n${from}`], targets: [`n${to}`] })),
      }),
    routes: (result) =>
      result.edges.map(({ sections: [{ startPoint, bendPoints = [], endPoint }] }) =>
        [startPoint, ...bendPoints, endPoint].map(({ x, y }) => [x, y]),
      ),
  },
};

/** @type {(name: string, graph: Graph) => Promise<{ ms: number, crossings: number }>} */
export async function measure(name, graph) {
  const { ms, result } = await best(() => engines[name].run(graph));
  return { ms, crossings: countCrossings(graph.edges, engines[name].routes(result, graph)) };
}
