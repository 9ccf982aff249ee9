// A graph as Graphviz's input, and its routes from Graphviz's plain output, in pixels.

export const [NODE_GAP, LAYER_GAP] = [18, 64];
const POINTS_PER_INCH = 72;

/** @type {(graph: { sizes: number[][], edges: number[][] }) => string} */
export function graphvizInput({ sizes, edges }) {
  const inches = (pixels) => pixels / POINTS_PER_INCH;
  return [
    `digraph { rankdir=LR; splines=polyline; nodesep=${inches(NODE_GAP)}; ranksep=${inches(LAYER_GAP)}`,
    'node [shape=box, fixedsize=true, label=""]; edge [arrowhead=none]',
    ...sizes.map(([width, height], index) => `${index} [width=${inches(width)}, height=${inches(height)}]`),
    ...edges.map(([from, to]) => `${from} -> ${to}`),
    "}",
  ].join("\n");
}

/** @type {(plain: string, graph: { edges: number[][] }) => [number, number][][]} */
export function graphvizRoutes(plain, { edges }) {
  const lines = plain.replaceAll("\\\n", "").split("\n").filter((line) => line.startsWith("edge "));
  const fields = lines.map((line) => line.split(" ").slice(1).map(Number));
  const byEnds = new Map(edges.map((edge) => [edge.join(), []]));
  for (const field of fields) byEnds.get(field.slice(0, 2).join()).push(field);
  return edges.map((edge) => {
    // A polyline comes as Bézier pieces, so every third point is a corner.
    const [, , count, ...numbers] = byEnds.get(edge.join()).shift();
    return Array.from({ length: (count + 2) / 3 }, (_, corner) => numbers.slice(6 * corner, 6 * corner + 2).map((inches) => inches * POINTS_PER_INCH));
  });
}
