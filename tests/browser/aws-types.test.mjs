// AWS's types: fetched by service, and kept for use without a network.
import assert from "node:assert/strict";
import { openTab, pageTest } from "./harness.mjs";
import { siteServer } from "./servers.mjs";

const resource = (type, properties) => `Resources:\n  Thing:\n    Type: AWS::${type}\n    Properties:\n      ${properties}\n`;

async function problems(app) {
  await app.panel("Problems");
  return app.page.locator(".panel").innerText();
}

pageTest("a template fetches only its services, and its types link to AWS's pages", async (app, page) => {
  const fetched = [];
  page.context().on("request", (request) => fetched.push(...(request.url().match(/aws-types.*/) ?? [])));
  await app.paste(resource("SQS::Queue", "QueuName: jobs"));
  assert.match(await problems(app), /has no property QueuName/);
  assert.deepEqual(fetched, ["aws-types-SQS.bin"]);
  const { left, top } = await app.editor((view) => view.coordsAtPos(view.state.doc.toString().indexOf("SQS")));
  await page.mouse.move(left + 1, top + 6, { steps: 2 });
  assert.match(await page.locator(".editor-hover a").getAttribute("href"), /aws-resource-sqs-queue\.html$/);
}, { serviceWorkers: "block" });

pageTest("after one visit every service is there without the server", async (_, page) => {
  const server = await siteServer("/");
  const app = await openTab(page.context(), server.address);
  await app.page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated", null, { timeout: 60_000 });
  server.down = true;
  await app.reload();
  await app.paste(resource("Kinesis::Stream", "ShardCount: many"));
  assert.match(await problems(app), /ShardCount must be an integer/);
}, { serviceWorkers: "allow", expectedErrors: /Failed to load resource/ });
