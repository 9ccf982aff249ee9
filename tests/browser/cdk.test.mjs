// A CDK's cdk.out folder.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pageTest } from "./harness.mjs";

const resource = (Type, path, DependsOn = []) => ({ Type, DependsOn, Metadata: { "aws:cdk:path": `App/${path}/Resource` } });
const Resources = {
  Jobs1A2B3C4D: resource("AWS::SQS::Queue", "Jobs"),
  Alerts5E6F7A8B: resource("AWS::SNS::Topic", "Alerts", ["Jobs1A2B3C4D"]),
  AlertsLog9C0D1E2F: resource("AWS::Logs::LogGroup", "Alerts/Log"),
  CDKMetadata: { Type: "AWS::CDK::Metadata" },
};

pageTest("a dropped cdk.out opens on its constructs, whose folds open and export", async (app, page) => {
  const folder = mkdtempSync(join(tmpdir(), "cdk-"));
  const asset = join(folder, `asset.${"0a".repeat(32)}`);
  mkdirSync(asset);
  writeFileSync(join(asset, "code.bin"), Buffer.from([0xff, 0x00]));
  writeFileSync(join(folder, "App.template.json"), JSON.stringify({ Resources }, null, 1));
  await app.drop(folder);
  rmSync(folder, { recursive: true });
  assert.doesNotMatch(await page.locator(".notice").first().innerText(), /Left out/);

  const titles = () => page.locator(".p-node .p-title").allTextContents().then((names) => names.toSorted());
  assert.deepEqual(await titles(), ["Alerts", "Jobs"]);
  const svg = await app.download(() => app.menu("Export", /^SVG/));
  assert.match(svg.buffer.toString(), />Alerts<[^]*2 resources in 1 fold, CDKMetadata left out/);
  await app.node("Alerts5E6F7A8B").locator(".p-opener").click();
  await app.settled();
  assert.deepEqual(await titles(), ["Alerts", "Alerts/Log", "Jobs"]);
  await app.click("Summary");
  assert.deepEqual(Object.keys(await app.resources()).toSorted(), Object.keys(Resources).toSorted());
}, { reducedMotion: "reduce" });
