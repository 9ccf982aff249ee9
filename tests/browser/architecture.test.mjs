import assert from "node:assert/strict";
import { assertAccessible, pageTest } from "./harness.mjs";

const template = `heat_template_version: wallaby
parameters:
  address: {type: string, default: 10.0.0.5}
resources:
  net: {type: OS::Neutron::Net}
  subnet: {type: OS::Neutron::Subnet, properties: {network: {get_resource: net}, cidr: 10.0.0.0/24}}
  port:
    type: OS::Neutron::Port
    properties: {network: {get_resource: net}, fixed_ips: [{ip_address: {get_param: address}}]}
  server:
    type: OS::Nova::Server
    properties: {flavor: small, image: debian, networks: [{port: {get_resource: port}}]}
`;

pageTest("the architecture follows a value, and a folded port is one click away", async (app, page) => {
  await app.paste(template);
  await app.view("Architecture");
  const label = page.locator('[data-from="server"][data-to="subnet"] text');
  assert.equal(await label.textContent(), "10.0.0.5");
  await app.setValue("address", "10.0.0.6");
  assert.equal(await label.textContent(), "10.0.0.6");
  assert.equal(await app.node("port").count(), 0);
  await app.node("server").hover();
  await app.node("server").locator(".p-opener").click();
  await app.settled();
  await app.node("port").click();
  await app.settled();
  assert.equal(await page.locator(".p-selection strong").innerText(), "port");
  await assertAccessible(page);
});
