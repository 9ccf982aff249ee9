/** @typedef {[number, number]} Point */

/** @type {(a: Point, b: Point, point: Point) => boolean} */
const isLeft = (a, b, point) => (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0]);

/** @type {(points: Point[]) => number[]} */
const bounds = (points) => [0, 1].flatMap((axis) => [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis]))));

/** @type {(a: number[], b: number[]) => boolean} */
const overlap = (a, b) => a[0] <= b[1] && b[0] <= a[1] && a[2] <= b[3] && b[2] <= a[3];

/**
 * The pairs of edges that share no node and whose drawn routes cross, however many times.
 * @param {[number, number][]} edges
 * @param {Point[][]} routes
 * @returns {number}
 */
export function countCrossings(edges, routes) {
  const lines = routes.map((points) => ({
    box: bounds(points),
    pieces: points.slice(1).map((end, index) => ({ start: points[index], end, box: bounds([points[index], end]) })),
  }));
  const straddles = (one, other) => isLeft(one.start, one.end, other.start) !== isLeft(one.start, one.end, other.end);
  const hits = (piece, line) =>
    overlap(piece.box, line.box) &&
    line.pieces.some((other) => overlap(piece.box, other.box) && straddles(piece, other) && straddles(other, piece));
  let count = 0;
  for (let one = 0; one < edges.length; one++) {
    for (let other = 0; other < one; other++) {
      if (!overlap(lines[one].box, lines[other].box) || edges[one].some((node) => edges[other].includes(node))) continue;
      if (lines[one].pieces.some((piece) => hits(piece, lines[other]))) count++;
    }
  }
  return count;
}
