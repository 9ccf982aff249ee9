/** @typedef {[number, number]} Point */

/** @type {(a: Point, b: Point, point: Point) => boolean} */
const isLeft = (a, b, point) => (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0]);

/** @type {(points: Point[]) => number[]} */
const bounds = (points) => [0, 1].flatMap((axis) => [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis]))));

/** @type {(a: number[], b: number[]) => boolean} */
const overlap = (a, b) => a[0] <= b[1] && b[0] <= a[1] && a[2] <= b[3] && b[2] <= a[3];

/** Where two straight pieces cross. @type {(one: { start: Point, end: Point }, other: { start: Point, end: Point }) => Point} */
function meeting({ start, end }, other) {
  const side = (point) => (other.end[0] - other.start[0]) * (point[1] - other.start[1]) - (other.end[1] - other.start[1]) * (point[0] - other.start[0]);
  const share = side(start) / (side(start) - side(end));
  return [start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])];
}

/**
 * For each pair of edges that share no node and whose drawn routes cross, the points at which they do.
 * @param {unknown[][]} edges
 * @param {Point[][]} routes
 * @returns {Generator<Point[]>}
 */
function* crossings(edges, routes) {
  const lines = routes.map((points) => ({
    box: bounds(points),
    pieces: points.slice(1).map((end, index) => ({ start: points[index], end, box: bounds([points[index], end]) })),
  }));
  const straddles = (one, other) => isLeft(one.start, one.end, other.start) !== isLeft(one.start, one.end, other.end);
  const hits = (piece, line) =>
    line.pieces.filter((other) => overlap(piece.box, other.box) && straddles(piece, other) && straddles(other, piece)).map((other) => meeting(piece, other));
  for (let one = 0; one < edges.length; one++) {
    for (let other = 0; other < one; other++) {
      if (!overlap(lines[one].box, lines[other].box) || edges[one].some((node) => edges[other].includes(node))) continue;
      const points = lines[one].pieces.filter((piece) => overlap(piece.box, lines[other].box)).flatMap((piece) => hits(piece, lines[other]));
      if (points.length) yield points;
    }
  }
}

/** The pairs that cross, however many times. @type {(edges: unknown[][], routes: Point[][]) => number} */
export const countCrossings = (edges, routes) => [...crossings(edges, routes)].length;

/** The places where lines cross, so that the edges on one trunk count as one line. @type {typeof countCrossings} */
export function countCrossingPoints(edges, routes) {
  const places = new Set();
  for (const points of crossings(edges, routes)) {
    for (const point of points) places.add(point.map((coordinate) => coordinate.toFixed(2)).join());
  }
  return places.size;
}
