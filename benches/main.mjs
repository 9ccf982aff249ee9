// Runs the measures one after another and prints their table. benches/run prepares what they need.
import { statSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { format } from "./table.mjs";

/** Each part's module and function. */
const PARTS = {
  layout: ["./layout.mjs", "measureLayout"],
  analysis: ["./analysis.mjs", "measureAnalysis"],
  folders: ["./analysis.mjs", "measureFolders"],
  edit: ["./editing.mjs", "measureEdits"],
  scale: ["./scale.mjs", "measureScale"],
  memory: ["./editing.mjs", "measureLeaks"],
  features: ["./features.mjs", "measureFeatures"],
  project: ["./project.mjs", "measureProject"],
};
const USAGE = `Usage: ./dev bench [OPTIONS] [TEMPLATE...]

  --markdown     Print the table as Markdown
  --only PARTS   Some of ${Object.keys(PARTS).join(",")}
  --no-build     Measure the last build again

With templates, it measures their layout, analysis and edits. Without, it measures everything on its own inputs.`;

/** @type {() => { files: string[], parts: string[], markdown: boolean }} */
function readArguments() {
  const flag = { type: "boolean" };
  const options = { markdown: flag, only: { type: "string" }, "no-build": flag, "check-arguments": flag, help: flag };
  try {
    const { values, positionals: files } = parseArgs({ options, allowPositionals: true });
    const parts = values.only?.split(",") ?? (files.length ? ["layout", "analysis", "edit"] : Object.keys(PARTS));
    const unknown = parts.find((part) => !Object.hasOwn(PARTS, part));
    if (unknown !== undefined) throw new Error(`There is no part named "${unknown}"`);
    const absent = files.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
    if (absent !== undefined) throw new Error(`${absent} is not a file`);
    if (values.help) console.log(USAGE);
    if (values.help || values["check-arguments"]) process.exit(0);
    return { files, parts, markdown: Boolean(values.markdown) };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

const { files, parts, markdown } = readArguments();
const inputs = (await import("./inputs.mjs")).load(files);
const { browser } = await import("./chromium.mjs");
const rows = [];
for (const part of parts) {
  console.error(`==> Measuring ${part} (${Math.round(process.uptime())} s so far)`);
  const [module, name] = PARTS[part];
  try {
    rows.push(...(await (await import(module))[name](inputs)));
  } catch (error) {
    console.error(error);
    rows.push({ measure: part, input: "", ours: "could not be measured", met: false });
    process.exitCode = 1;
  }
}
console.log(format(rows, markdown));
console.log(`\nChromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}, ${Math.round(process.uptime())} s.`);
await browser.close();
