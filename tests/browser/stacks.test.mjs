// Stacks that exports and imports join.
import assert from "node:assert/strict";
import { pageTest } from "./harness.mjs";

const NETWORK = `Resources:
  Vpc: {Type: Custom::Vpc}
Outputs:
  Id: {Value: !Ref Vpc, Export: {Name: !Sub '\${AWS::StackName}-Id'}}
`;
const APP = `Parameters:
  NetStack: {Type: String}
Resources:
  Server: {Type: Custom::Server, Properties: {Id: {Fn::ImportValue: !Sub '\${NetStack}-Id'}}}
  Disk: {Type: Custom::Disk}
`;
const file = (name, text) => ({ name, mimeType: "text/yaml", buffer: Buffer.from(text) });

pageTest("the overview is offered for joined stacks, and leads into each", async (app, page) => {
  const tab = page.getByRole("tab", { name: "Stacks" });
  await app.paste(APP);
  assert.equal(await tab.count(), 0);
  assert.equal(await app.node("NetStack").getAttribute("data-kind"), "import");

  await app.open(file("app.yaml", APP), file("net.yaml", NETWORK));
  assert.match(await app.node("NetStack").getAttribute("aria-label"), /inferred: net/);
  await app.view("Stacks");
  await app.node("net").click({ force: true });
  await app.command("Open");
  await app.node("Vpc").waitFor();
  assert.equal(await app.text(), NETWORK);
});
