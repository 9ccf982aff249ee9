// A worker that stops without saying so.
import assert from "node:assert/strict";
import { fixtureText, pageTest } from "./harness.mjs";

const NODE = fixtureText("node.yaml");

pageTest("the first edit after a worker has ended is drawn, and the first export is made", async (app, page) => {
  await app.paste(NODE);
  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await app.type("  extra: {type: OS::Heat::None}");
  assert.equal((await app.resources()).extra, "enabled");
  await page.workers().at(-1).evaluate(() => void setTimeout(() => self.close()));
  const { buffer } = await app.download(() => app.menu("Export", /^SVG/));
  assert.match(buffer.toString(), /data-node="extra"/);
});

pageTest("a worker that falls silent in the middle of its work is replaced without another edit", async (app, page) => {
  await app.paste(NODE);
  await page.workers()[0].evaluate(() => {
    const post = self.postMessage;
    self.postMessage = (receipt) => {
      post(receipt);
      self.postMessage = () => {};
    };
  });
  await app.type("  extra: {type: OS::Heat::None}");
  assert.equal((await app.resources()).extra, "enabled");
});
