// Runs the measures one after another and prints their table. benches/run prepares what they need.
import { statSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { format } from "./table.mjs";

/** Each part's module and function. */
const PARTS = {
  loading: ["./loading.mjs", "measureLoading"],
  layout: ["./layout.mjs", "measureLayout"],
  analysis: ["./analysis.mjs", "measureAnalysis"],
  folders: ["./analysis.mjs", "measureFolders"],
  check: ["./check.mjs", "measureCheck"],
  lsp: ["./lsp.mjs", "measureLanguageServer"],
  edit: ["./editing.mjs", "measureEdits"],
  scale: ["./scale.mjs", "measureScale"],
  growth: ["./growth.mjs", "measureGrowth"],
  memory: ["./editing.mjs", "measureLeaks"],
  features: ["./features.mjs", "measureFeatures"],
  project: ["./project.mjs", "measureProject"],
  timeline: ["./timeline.mjs", "measureTimeline"],
  legibility: ["./legibility.mjs", "measureLegibility"],
  crossings: ["./crossings.mjs", "measureCrossings"],
};
/** These find their own templates, and time nothing. */
const PICTURE_PARTS = ["legibility", "crossings"];
const USAGE = `Usage: ./dev bench [OPTIONS] [TEMPLATE...]

  --markdown     Print the table as Markdown
  --only PARTS   Some of ${Object.keys(PARTS).join(",")}
  --no-build     Measure the last build again
  --match REGEX  For edit, ${PICTURE_PARTS.join(" and ")}: only the corpus's paths that match
  --debug        Only the last two, on the last debug builds (./dev build --debug, and cargo build)

With templates, it measures their layout, analysis and edits. Without, it measures everything on its own inputs.`;

/** @type {() => { files: string[], parts: string[], markdown: boolean, debug: boolean, match: RegExp }} */
function readArguments() {
  const flag = { type: "boolean" };
  const options = { markdown: flag, only: { type: "string" }, match: { type: "string" }, debug: flag, "no-build": flag, "check-arguments": flag, help: flag };
  try {
    const { values, positionals: files } = parseArgs({ options, allowPositionals: true });
    const usual = files.length ? ["layout", "analysis", "edit"] : Object.keys(PARTS);
    const parts = values.only?.split(",") ?? (values.debug ? PICTURE_PARTS : usual);
    const unknown = parts.find((part) => !Object.hasOwn(PARTS, part));
    if (unknown !== undefined) throw new Error(`There is no part named "${unknown}"`);
    if (values.debug && !parts.every((part) => PICTURE_PARTS.includes(part))) throw new Error("A debug build cannot be timed");
    const match = new RegExp(values.match ?? "");
    const absent = files.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
    if (absent !== undefined) throw new Error(`${absent} is not a file`);
    if (values.help) console.log(USAGE);
    if (values.help || values["check-arguments"]) process.exit(0);
    return { files, parts, match, markdown: Boolean(values.markdown), debug: Boolean(values.debug) };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

const { files, parts, markdown, debug, match } = readArguments();
const inputs = parts.every((part) => PICTURE_PARTS.includes(part)) ? [] : (await import("./inputs.mjs")).load(files);
const { browser } = await import("./chromium.mjs");
const rows = [];
for (const part of parts) {
  console.error(`==> Measuring ${part} (${Math.round(process.uptime())} s so far)`);
  const [module, name] = PARTS[part];
  try {
    const measure = (await import(module))[name];
    const choice = { files, debug, match };
    rows.push(...(await (PICTURE_PARTS.includes(part) ? measure(choice) : measure(inputs, choice))));
  } catch (error) {
    console.error(error);
    rows.push({ measure: part, input: "", ours: "could not be measured", met: false });
    process.exitCode = 1;
  }
}
console.log(format(rows, markdown));
console.log(`\nChromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}, ${Math.round(process.uptime())} s.`);
await browser.close();
