// The npm package in a new Vite project. It installs Vite, so it is run by hand before a release: see docs/hosting.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { pageTest } from "./harness.mjs";
import { staticServer } from "./servers.mjs";
import { project, site } from "./site.mjs";

const root = mkdtempSync(join(tmpdir(), "heatscope-vite-"));
after(() => rmSync(root, { recursive: true }));
const env = { ...process.env, HEATSCOPE_SITE: site };
const npm = (cwd, ...words) => execFileSync("npm", words, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

const FILES = {
  "package.json": '{ "private": true, "type": "module" }',
  "tsconfig.json": '{ "compilerOptions": { "strict": true, "noEmit": true, "target": "es2022", "module": "nodenext" }, "files": ["main.ts"] }',
  "index.html": '<!doctype html><link rel="icon" href="data:,"><heat-scope></heat-scope><script type="module" src="/main.ts"></script>',
  // It needs both parts that load on demand: Jinja, and the catalogue of types.
  "main.ts": `import "heatscope";
    import type { Report } from "heatscope";
    const diagram = document.querySelector("heat-scope")!;
    diagram.files = {
      "main.j2.yaml": "heat_template_version: rocky\\nresources:\\n  {{roles[0].name}}: {type: OS::Neutron::Net, properties: {nme: a}}\\n",
      "roles_data.yaml": "- name: Compute",
    };
    diagram.addEventListener("heatscope-ready", async ({ detail }) => {
      const report: Report = await diagram.report();
      document.title = [detail.resources, detail.errors, ...Object.keys(report.resources)].join();
    });
    // @ts-expect-error: the types know the views.
    export const wrong: typeof diagram.view = "graph";`,
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
const tarball = npm(join(project, "www"), "pack", "--silent", "--pack-destination", root);
npm(root, "install", "--no-audit", "--no-fund", "vite", "typescript", `./${tarball}`);
const vite = await import(pathToFileURL(createRequire(join(root, "main.ts")).resolve("vite")));

async function assertDrawn(page, url) {
  await page.goto(url);
  await page.locator("[data-node=Compute]").waitFor({ timeout: 60_000 });
  await page.waitForFunction(() => document.title);
  assert.equal(await page.title(), "1,1,Compute");
}

pageTest("it type-checks, and runs from a production build at a sub-path", async (_, page) => {
  npm(root, "exec", "tsc");
  await vite.build({ root, base: "/app/", logLevel: "warn" });
  await assertDrawn(page, (await staticServer({ folder: join(root, "dist"), prefix: "/app/" })).address);
});

pageTest("it runs in the development server", async (_, page) => {
  const server = await (await vite.createServer({ root, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } })).listen();
  await assertDrawn(page, server.resolvedUrls.local[0]).finally(() => server.close());
});
