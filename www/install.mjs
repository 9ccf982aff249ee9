// Installs the npm packages unless those of the lock file are already here, so later builds need no network.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";

const lock = new URL("package-lock.json", import.meta.url);
const installed = new URL("node_modules/.installed-lock.json", import.meta.url);

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
  console.error("==> Installing npm packages into www/node_modules");
  execSync("npm ci --ignore-scripts --no-audit --no-fund", { cwd: new URL(".", import.meta.url), stdio: "inherit" });
  copyFileSync(lock, installed);
}
