// The built site on any server: its first load, its failures, and its life without a network.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { APPS, DIALECTS } from "../../www/build/budget.mjs";
import { address, fixtureText, openTab, pageTest } from "./harness.mjs";
import { siteServer } from "./servers.mjs";
import { site } from "./site.mjs";

const NODE = fixtureText("node.yaml");
const VERSION = readdirSync(site).find((name) => name.startsWith("build-"));
const OFFLINE = { serviceWorkers: "allow", expectedErrors: /Failed to load resource/ };
const JINJA = {
  "main.j2.yaml": "heat_template_version: rocky\nresources:\n{% for role in roles %}\n  {{role.name}}:\n    type: OS::Heat::None\n{% endfor %}\n",
  "roles_data.yaml": "- name: Compute\n",
};

const uploads = (files) => Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/yaml", buffer: Buffer.from(text) }));
const cachedBuilds = (page) => page.evaluate(async () => (await caches.keys()).map((name) => name.split(" ").at(-1)));
const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated", null, { timeout: 60_000 });

/** Makes the server hold another build, and no longer this one. */
function deploy(server, version, lacks) {
  server.rewrite = async (path, read) => {
    if (path.startsWith("build-")) return path.startsWith(version) && !lacks?.test(path) && read(path.replace(version, VERSION));
    const body = await read(path);
    return /\.(html|js)$/.test(path) ? String(body).replaceAll(VERSION, version) : body;
  };
}

/** Waits until the next service worker has taken over or failed. */
function updated(page) {
  return page.evaluate(async () => {
    const registration = await (await navigator.serviceWorker.ready).update();
    const next = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(next.state)) await new Promise((resolve) => (next.onstatechange = resolve));
  });
}

pageTest("one build runs at any path, asks no other site, and loads only what the budget counts", async (_, page) => {
  // A debug build's modules are not packed.
  const counted = [...APPS.page, ...DIALECTS.Heat, "editor.js"].flatMap((name) => [name, name.replace(/\.xz$/, "")]);
  for (const prefix of ["/", "/a/b~c/d.e/"]) {
    const [server, origins] = [await siteServer(prefix), new Set()];
    page.context().on("request", (request) => origins.add(new URL(request.url()).origin));
    const app = await openTab(page.context(), server.address);
    assert.notDeepEqual(await app.resources(), {});
    assert.deepEqual([...origins], [server.origin]);
    assert.deepEqual(server.requests.filter((path) => !counted.includes(path.replace(`${VERSION}/`, ""))), []);
  }
});

pageTest("the page says what it is for while it loads", async (_, page) => {
  await page.route("**/*.wasm*", () => {});
  await page.goto(address, { waitUntil: "domcontentloaded" });
  assert.match(await page.getByRole("status").innerText(), /Paste a Heat[^]*Loading/);
});

pageTest("a browser without WebAssembly gets a plain message", async (_, page) => {
  await page.addInitScript(() => delete globalThis.WebAssembly);
  for (const url of [address, `${address}embed.html`]) {
    await page.goto(url);
    assert.match(await page.getByRole("alert").innerText(), /needs WebAssembly/);
  }
});

pageTest(
  "after one visit it loads without a network, with its saved work and the parts loaded on demand",
  async (_, first) => {
    const server = await siteServer("/tools/");
    const app = await openTab(first.context(), server.address);
    await app.paste(NODE);
    await controlled(app.page);
    const session = await first.context().newCDPSession(app.page);
    const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
    assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);

    server.down = true;
    await app.reload();
    assert.equal(await app.text(), NODE);
    await app.paste("heat_template_version: rocky\nresources:\n  net:\n    type: OS::Neutron::Net\n    properties: {nme: a}\n");
    await app.panel("Problems");
    assert.match(await app.page.locator(".panel-body").innerText(), /nme/);
    await app.open(...uploads(JINJA));
    assert.deepEqual(await app.resources(), { Compute: "enabled" });
  },
  OFFLINE,
);

pageTest(
  "an update never mixes builds, and keeps saved work",
  async (_, first) => {
    const server = await siteServer();
    const old = await openTab(first.context(), server.address);
    await old.paste(NODE);
    await controlled(old.page);

    deploy(server, "build-partial", /\.wasm$/);
    await updated(old.page);
    server.down = true;
    await old.reload();
    assert.equal(await old.text(), NODE);

    server.down = false;
    deploy(server, "build-second");
    const fresh = await openTab(first.context(), server.address);
    await updated(fresh.page);
    server.down = true;
    await fresh.reload();
    assert.equal(await fresh.text(), NODE);
    const loaded = await fresh.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name).join());
    assert.deepEqual([...new Set(loaded.match(/build-\w+/g))], ["build-second"]);
    // The tab that still runs the old build gets the old build's parts, which the server no longer has.
    await old.open(...uploads(JINJA));
    assert.deepEqual(await old.resources(), { Compute: "enabled" });

    await old.page.close();
    server.down = false;
    deploy(server, "build-third");
    await updated(fresh.page);
    assert.deepEqual(await cachedBuilds(fresh.page), ["build-second", "build-third"]);
  },
  OFFLINE,
);

pageTest(
  "the cache yields at once to whatever is served at the same address",
  async (_, first) => {
    const server = await siteServer();
    const { page } = await openTab(first.context(), server.address);
    await controlled(page);
    server.rewrite = () => "<!doctype html><title>Rebuilt</title>";
    await page.reload();
    assert.equal(await page.title(), "Rebuilt");
  },
  OFFLINE,
);
