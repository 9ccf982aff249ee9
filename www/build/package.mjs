// Builds the npm package's lib/ folder, from the site in HEATSCOPE_SITE or else from a new build.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundle, generatedIn, www } from "./bundle.mjs";

const project = join(www, "..");
/** @type {(program: string, ...parameters: string[]) => void} `npm pack` prints its result on standard output. */
const run = (program, ...parameters) => void execFileSync(program, parameters, { cwd: www, stdio: ["ignore", 2, 2] });

if (!process.env.HEATSCOPE_SITE) run("bash", join(project, "dev"), "build");
const site = resolve(project, process.env.HEATSCOPE_SITE ?? "dist");
const assets = join(site, readdirSync(site).find((name) => name.startsWith("build-")) ?? "");
const outdir = join(www, "lib");

rmSync(outdir, { recursive: true, force: true });
const leftOut = /\/(page|frame|embed|runtime|editor|folder|worker|heatscope-web|heatscope-engine)\.js$|\.css$|\/aws-types-\w+\.bin$/;
cpSync(assets, outdir, { recursive: true, filter: (path) => !leftOut.test(path.replaceAll("\\", "/")) });
copyFileSync(join(project, "LICENSE"), join(outdir, "LICENSE"));

// The user's bundler copies and renames the worker without reading it, so the worker imports nothing.
const shared = { plugins: [generatedIn(assets)], minify: true, outdir };
await bundle({ entryPoints: ["src/worker.ts"], define: { AWS_SERVICES: "[]" }, ...shared });
const define = { STYLES: JSON.stringify(readFileSync(join(assets, "heatscope.css"), "utf8")) };
await bundle({ entryPoints: ["src/package.ts"], splitting: true, define, ...shared });

const tsc = join(www, "node_modules/typescript/bin/tsc");
const options = "--noEmit false --declaration --emitDeclarationOnly --stripInternal --rootDir . --outDir".split(" ");
const declared = join(outdir, "declared");
run(process.execPath, tsc, "-p", ".", ...options, declared);
for (const name of ["package", "element", "api"]) copyFileSync(join(declared, "src", `${name}.d.ts`), join(outdir, `${name}.d.ts`));
rmSync(declared, { recursive: true });
