// Installs the npm packages of a folder, by default this one, unless those of its lock file are already there.
// Later builds then need no network.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";

const name = process.argv[2] ?? "www";
const folder = new URL(`../${name}/`, import.meta.url);
const lock = new URL("package-lock.json", folder);
const installed = new URL("node_modules/.installed-lock.json", folder);

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
  console.error(`==> Installing npm packages into ${name}/node_modules`);
  execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd: folder, stdio: "inherit" });
  copyFileSync(lock, installed);
}
