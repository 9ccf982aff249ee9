// How the processor time and the memory of each command grow, from one size of an input to four times that.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SHAPES } from "./growing.mjs";
import { figure } from "./table.mjs";

const FACTOR = 4;
/** Twice what is in step with the input, and half of what its square would give. */
const MOST_GROWTH = 2 * FACTOR;
/** Shorter times are mostly the start of the process. */
const LEAST_SECONDS = 0.02;
const MOST_SECONDS = 30;
const COMMANDS = [
  "check .",
  "report main.yaml",
  "docs main.yaml",
  "diff --git HEAD",
  "graph main.yaml",
  "graph main.yaml --summary",
  "graph main.yaml --view parameters",
  "graph main.yaml --view conditions",
  "graph main.yaml --view architecture",
  "lsp",
];

/** The old version is committed, and the new one is in the work tree. @type {(shape: import("./growing.mjs").Shape, size: number) => string} */
function repository(shape, size) {
  const folder = mkdtempSync(join(tmpdir(), "heatscope-growth-"));
  const write = (word) => Object.entries(shape(size, word)).forEach(([path, text]) => writeFileSync(join(folder, path), text));
  const git = (...words) => execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.org", ...words], { cwd: folder });
  write("old");
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Old");
  write("new");
  return folder;
}

/** What an editor sends when main.yaml is opened. @type {(folder: string) => string} */
function opening(folder) {
  const textDocument = { uri: pathToFileURL(join(folder, "main.yaml")).href };
  const text = readFileSync(join(folder, "main.yaml"), "utf8");
  const range = { start: { line: 0, character: 0 }, end: { line: text.split("\n").length, character: 0 } };
  const messages = [
    { id: 1, method: "initialize", params: { rootUri: pathToFileURL(folder).href, capabilities: {} } },
    { method: "textDocument/didOpen", params: { textDocument: { ...textDocument, languageId: "yaml", version: 0, text } } },
    { id: 2, method: "textDocument/inlayHint", params: { textDocument, range } },
    { id: 3, method: "textDocument/documentSymbol", params: { textDocument } },
    { id: 4, method: "shutdown" },
  ];
  return messages.map((message) => JSON.stringify(message)).map((json) => `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`).join("");
}

/** Needs GNU time. @type {(program: string, command: string, folder: string) => { seconds: number, megabytes: number, hasEnded: boolean }} */
function cost(program, command, folder) {
  const script = `ulimit -t ${MOST_SECONDS}; exec time -f '%U %S %M' "$@"`;
  const input = command === "lsp" ? opening(folder) : "";
  const options = { cwd: folder, input, stdio: ["pipe", "ignore", "pipe"], encoding: "utf8", maxBuffer: 1 << 30 };
  const { status, stderr } = spawnSync("sh", ["-c", script, "sh", program, ...command.split(" ")], options);
  const [user, system, kibibytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  if (!kibibytes) throw new Error(`GNU time is needed (apt-get install time): ${stderr}`);
  return { seconds: user + system, megabytes: (kibibytes * 1024) / 1e6, hasEnded: status <= 1 };
}

/** `match` is for "SHAPE: COMMAND". @type {(program: string, size: number, match: RegExp) => Generator<import("./table.mjs").Row>} */
export function* growthRows(program, size, match) {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const commands = COMMANDS.filter((command) => match.test(`${name}: ${command}`));
    if (commands.length === 0) continue;
    const folders = [size, FACTOR * size].map((count) => repository(shape, count));
    try {
      for (const command of commands) {
        const [small, large] = folders.map((folder) => cost(program, command, folder));
        const time = large.seconds / Math.max(small.seconds, LEAST_SECONDS);
        const memory = large.megabytes / small.megabytes;
        const shown = ({ seconds, megabytes, hasEnded }) => `${figure(seconds)} s, ${figure(megabytes)} MB${hasEnded ? "" : ", failed"}`;
        yield {
          measure: `Growth of ${command}`,
          input: `${figure(FACTOR * size)} ${name}`,
          ours: shown(large),
          peers: `${figure(size)}: ${shown(small)}`,
          ratio: `${figure(time)}x, ${figure(memory)}x`,
          target: `≤ ${MOST_GROWTH}x`,
          met: small.hasEnded && large.hasEnded && Math.max(time, memory) <= MOST_GROWTH,
        };
      }
    } finally {
      for (const folder of folders) rmSync(folder, { recursive: true });
    }
  }
}

/** For each input, the command that grows most, and any that miss. @type {() => import("./table.mjs").Row[]} */
export function measureGrowth() {
  const program = join(import.meta.dirname, "../target/release/heatscope");
  const rows = [...growthRows(program, 2500, /./)].toSorted((one, other) => parseFloat(other.ratio) - parseFloat(one.ratio));
  return rows.filter((row) => !row.met || row === rows.find((worst) => worst.input === row.input));
}
