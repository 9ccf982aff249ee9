// `heatscope lsp` on a whole TripleO tree: from an edit being sent until the problem that it causes arrives.
import { spawn } from "node:child_process";
import { EventEmitter, on } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { project } from "../tests/browser/site.mjs";
import { overcloud } from "./inputs.mjs";
import { figure, median } from "./table.mjs";

const EDITED = ["deployment/timesync/chrony-baremetal-ansible.yaml", "overcloud.j2.yaml"];
const EDITS = 9;
const TARGET_MS = 50;

/** @type {(program: string) => { send: (message: object) => void, messages: EventEmitter, stop: () => void }} */
function start(program) {
  const server = spawn(program, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const messages = new EventEmitter();
  let rest = Buffer.alloc(0);
  server.stdout.on("data", (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    for (;;) {
      const header = /^Content-Length: (\d+)\r\n\r\n/.exec(rest.toString("latin1", 0, 40));
      const end = header ? header[0].length + Number(header[1]) : Infinity;
      if (rest.length < end) return;
      messages.emit("message", JSON.parse(rest.toString("utf8", header[0].length, end)));
      rest = rest.subarray(end);
    }
  });
  const send = (message) => {
    const text = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
  };
  return { send, messages, stop: () => server.stdin.end() };
}

/** @type {(server: ReturnType<typeof start>, message: object, isAnswer: (params: any) => boolean) => Promise<number>} */
async function time(server, message, isAnswer) {
  const incoming = on(server.messages, "message", { signal: AbortSignal.timeout(60_000) });
  const before = performance.now();
  server.send(message);
  for await (const [{ method, params }] of incoming) {
    if (method === "textDocument/publishDiagnostics" && isAnswer(params)) break;
  }
  return performance.now() - before;
}

/** @type {() => Promise<import("./table.mjs").Row[]>} */
export async function measureLanguageServer() {
  const program = join(project, "target/release/heatscope");
  const rows = [];
  for (const path of overcloud ? EDITED : []) {
    const uri = pathToFileURL(join(overcloud, path)).href;
    const text = readFileSync(join(overcloud, path), "utf8");
    const input = `tripleo-2021/${path}`;
    const server = start(program);
    try {
      server.send({ id: 1, method: "initialize", params: { rootUri: pathToFileURL(overcloud).href, capabilities: {} } });
      const open = { method: "textDocument/didOpen", params: { textDocument: { uri, languageId: "yaml", version: 0, text } } };
      rows.push({ measure: "Language server, first problems, ms", input, ours: figure(await time(server, open, () => true)) });
      const times = [];
      for (let version = 1; version <= EDITS; version++) {
        await pause(200);
        const name = `Absent${version}`;
        const edited = text.replace(/^outputs:\n/m, `$&  added: {value: {get_param: ${name}}}\n`);
        const change = { method: "textDocument/didChange", params: { textDocument: { uri, version }, contentChanges: [{ text: edited }] } };
        times.push(await time(server, change, ({ diagnostics }) => diagnostics.some(({ message }) => message.includes(name))));
      }
      const ms = median(times);
      rows.push({ measure: "Language server, edit to new problems, ms", input, ours: figure(ms), target: `≤ ${TARGET_MS}`, met: ms <= TARGET_MS });
    } finally {
      server.stop();
    }
  }
  return rows;
}
