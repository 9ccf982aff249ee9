// Run by editors/test, with a folder that holds a copy of the project as `shop`.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { project, require } from "../../tests/browser/site.mjs";

const scratch = process.argv[2];
const SCREENSHOT = join(project, "target/vscode.png");
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "remote.autoForwardPorts": false,
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "afterDelay",
};

for (const [scope, settings] of [["User", SETTINGS], ["Machine", { "heatscope.path": join(project, "target/debug/heatscope") }]]) {
  mkdirSync(join(scratch, "data", scope), { recursive: true });
  writeFileSync(join(scratch, "data", scope, "settings.json"), JSON.stringify(settings));
}
const own = ["--config", join(scratch, "config.yaml"), "--user-data-dir", join(scratch, "data"), "--extensions-dir", join(scratch, "extensions")];
// With no gallery, it asks no registry about extensions.
const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: scratch };
execFileSync("code-server", [...own, "--install-extension", join(project, "editors/vscode/heatscope.vsix")], { env, stdio: "inherit" });
const options = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-proxy", "--disable-workspace-trust"];
const server = spawn("code-server", [...own, ...options], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });

/** @type {() => Promise<string>} */
async function address() {
  for await (const line of createInterface({ input: server.stdout })) {
    const found = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
    if (found) return found[0];
  }
  throw new Error("code-server did not start");
}

/** @type {(what: string, holds: () => Promise<unknown> | unknown) => Promise<void>} */
async function expect(what, holds) {
  const deadline = Date.now() + 30_000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, what);
    await pause(100);
  }
  console.log(`ok: ${what}`);
}

/** @type {(page: import("playwright-core").Page) => Promise<void>} */
async function use(page) {
  const { keyboard } = page;
  const pick = async (text, row) => {
    await keyboard.press("F1");
    await page.locator(".quick-input-widget input").fill(text);
    await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: row }).waitFor();
    await keyboard.press("Enter");
    await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  };
  const goTo = async (path, line, column) => {
    await pick(`${path}:${line}:${column}`, path.split("/").at(-1));
    await page.locator(".statusbar", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
  };
  const read = (path) => readFileSync(join(scratch, "shop", path), "utf8");
  const picture = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const has = (selector) => () => picture.locator(selector).count();
  const problem = page.locator(".markers-panel .monaco-list-row", { hasText: "shop.yaml" });

  await page.locator(".explorer-item", { hasText: "shop.yaml" }).waitFor();
  await goTo("parts/server.yaml", 3, 12);
  await page.locator(".editor-actions [aria-label^='Show Picture']").click();
  await expect("the picture shows the child's stack", has("[data-node='web/port']"));

  await pick(">View: Focus Problems", "Focus Problems");
  await goTo("parts/server.yaml", 3, 12);
  await keyboard.insertText("\n  zone: {type: string}");
  await expect("a new parameter is a problem in the parent", () => problem.count());
  await keyboard.press("ControlOrMeta+Shift+K");
  await expect("the problem goes with it", async () => !(await problem.count()));

  await goTo("parts/server.yaml", 5, 5);
  await keyboard.press("F2");
  await page.locator(".rename-box input").fill("shape");
  await keyboard.press("Enter");
  await expect("a rename reaches the parent", () => read("shop.yaml").includes("shape: {if"));
  await expect("and the child", () => !read("parts/server.yaml").includes("machine_size"));

  await goTo("shop.yaml", 11, 27);
  await expect("the cursor selects in the picture", has("[data-node='network'].p-selected"));
  await keyboard.press("ArrowDown");
  await keyboard.insertText("\n  router: {type: OS::Neutron::Router}\n");
  await expect("the picture follows an edit", has("[data-node='router']"));
  await pick(">View: Toggle Panel Visibility", "Toggle Panel Visibility");
  await pick(">View: Toggle Primary Side Bar Visibility", "Side Bar Visibility");
  await picture.locator("[data-node='web']").click();
  await expect("a click selects in the text", () => page.locator(".active-line-number", { hasText: "15" }).count());
  await expect("and in the picture", has("[data-node='web'].p-selected"));
  await page.screenshot({ path: SCREENSHOT });

  await picture.locator("[data-node='web']").dblclick();
  await expect("a double click opens a nested stack", has("[data-node='web/server']"));
  await picture.getByRole("button", { name: "Conditions" }).click();
  await expect("a tab changes the view", has("[data-kind='condition']"));
}

let browser;
try {
  const origin = await address();
  server.stdout.resume();
  // Nothing but this machine is asked for anything.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  browser = await require("playwright-core").chromium.launch({ executablePath: process.env.CHROMIUM, args });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(30_000);
  await page.goto(`${origin}/?folder=${join(scratch, "shop")}`);
  await use(page).catch(async (error) => {
    await page.screenshot({ path: SCREENSHOT });
    throw error;
  });
} finally {
  await browser?.close();
  process.kill(-server.pid);
  console.log(`The screenshot is ${SCREENSHOT}`);
}
