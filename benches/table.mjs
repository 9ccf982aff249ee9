// The one table that the benchmark prints.

/** @typedef {{ measure: string, input: string, ours: string, peers?: string, ratio?: string, target?: string, met?: boolean }} Row */

const HEADINGS = ["Measure", "Input", "heatscope", "Peers", "Ratio", "Target", "Met"];

/** Two or three significant digits. @type {(value: number) => string} */
export const figure = (value) => value.toLocaleString("en-US", { maximumFractionDigits: value < 1 ? 2 : value < 20 ? 1 : 0 });

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(values: number[]) => number} */
export const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** The cells for a speed-up and its target. @type {(ratio: number, least: number) => Partial<Row>} */
export const atLeast = (ratio, least) => ({ ratio: `${figure(ratio)}x`, target: `≥ ${least}x`, met: ratio >= least });

/** @type {(rows: Row[], asMarkdown: boolean) => string} */
export function format(rows, asMarkdown) {
  const verdict = (met) => (met === undefined ? "" : met ? "yes" : "NO");
  const cells = rows.map((row) => [row.measure, row.input, row.ours, row.peers, row.ratio, row.target, verdict(row.met)].map((cell) => cell ?? ""));
  if (asMarkdown) {
    const lines = [HEADINGS, HEADINGS.map(() => "---"), ...cells];
    return lines.map((line) => `| ${line.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
  }
  const widths = HEADINGS.map((heading, column) => Math.max(heading.length, ...cells.map((line) => line[column].length)));
  const lines = [HEADINGS, widths.map((width) => "-".repeat(width)), ...cells];
  return lines.map((line) => line.map((cell, column) => cell.padEnd(widths[column])).join("  ").trimEnd()).join("\n");
}
