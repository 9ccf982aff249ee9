// Opening an address: Jinja trees, and servers that never answer.
import assert from "node:assert/strict";
import { address, fixture, fixtureText, openTab, pageTest } from "./harness.mjs";
import { CORS, siteServer, staticServer } from "./servers.mjs";

const NOT_FOUND = { expectedErrors: /Failed to load resource/ };

/** Serves the `site` fixture, but never answers for `hanging`. */
async function stallingServer(hanging) {
  const server = await staticServer({ folder: fixture("site"), headers: CORS });
  server.rewrite = (path, read) => (path === hanging ? new Promise(() => {}) : read(path));
  return server;
}

pageTest("a Jinja root brings its roles, networks, includes and sources", async (_, page) => {
  const files = {
    "overcloud.j2.yaml": `${fixtureText("overcloud/overcloud.j2.yaml")}{% include "parts/networks.j2" %}\n`,
    "parts/networks.j2": "{% for network in networks %}\n  {{network.name}}: {type: OS::Heat::None}\n{% endfor %}\n",
    "network_data.yaml": "- name: Storage\n",
  };
  const server = await staticServer({ folder: fixture("overcloud"), files, prefix: "/owner/tree/", headers: CORS });
  for (const [root, registry] of [["overcloud.j2.yaml", "registry.j2.yaml"], ["overcloud.yaml", "registry.yaml"]]) {
    const query = new URLSearchParams({ url: server.address + root, environment: server.address + registry });
    const app = await openTab(page.context(), `${address}?${query}`);
    assert.deepEqual(Object.keys(await app.resources()).toSorted(), ["Compute", "Controller", "Ready", "Storage"]);
    const { buffer } = await app.download(() => app.menu("Export", /^JSON/));
    assert.equal(JSON.parse(buffer).resources.Controller.stack.parameters.Count.value, 3);
  }
}, NOT_FOUND);

pageTest("a fetch that hangs shows what it waits for, and Cancel opens what has come", async (app, page) => {
  const server = await stallingServer("parts/worker.yaml");
  await page.goto(`${address}?url=${server.address}main.yaml`);
  await page.getByText(/^Fetched \d files?\. Fetching worker.yaml…/).waitFor();
  await app.click("Cancel");
  assert.equal(await app.text(), fixtureText("site/main.yaml"));
  assert.match((await page.locator(".notice").allInnerTexts()).join(), /not fetched.*cancelled/);
});

pageTest("a fetch that hangs is given up", async (app, page) => {
  const server = await stallingServer("main.yaml");
  await page.goto(`${address}?url=${server.address}main.yaml`);
  await app.settled();
  assert.match(await page.locator(".notice").innerText(), /sent nothing for 15 seconds/);
});

pageTest("an embed's fetch can be cancelled", async (_, page) => {
  const server = await stallingServer("main.yaml");
  await page.goto(`${(await siteServer()).address}embed.html?url=${server.address}main.yaml`);
  await page.getByText("Fetching main.yaml…").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.match(await page.getByRole("alert").innerText(), /cancelled/);
});

pageTest("a fetch that a click started can be cancelled", async (app, page) => {
  const server = await stallingServer("parts/clock.yaml");
  await app.paste(`heat_template_version: rocky\nresources:\n  clock: {type: "${server.address}parts/clock.yaml"}\n`);
  await app.panel("Project");
  await page.getByRole("button", { name: /^Fetch/ }).click();
  await page.getByRole("dialog").getByText("clock.yaml").waitFor();
  await app.click("Cancel");
  assert.equal(await page.getByRole("dialog").count(), 0);
});
