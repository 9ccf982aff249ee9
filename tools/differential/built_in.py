"""Random resources of Heat's own types: any type by its schema, and networks with implicit edges."""

import json
from pathlib import Path
from typing import Any

from expressions import Builder

Json = dict[str, Any]
TYPES: Json = json.loads((Path(__file__).resolve().parents[2] / "src/catalog/resource-types.json").read_text())["types"]
# These need other files or a cloud even to be validated.
LEFT_OUT = {"AWS::CloudFormation::Stack", "OS::Heat::Stack", "AWS::ElasticLoadBalancing::LoadBalancer"}
NETWORKING = (
    "Net Net Subnet Subnet Subnet Port Port Router RouterInterface RouterInterface RouterGateway FloatingIP FloatingIP "
    "FloatingIPAssociation FloatingIPPortForward ExtraRoute ExtraRouteSet"
).split()
LINKS = {"network", "network_id", "uuid", "subnet", "subnet_id", "router", "router_id", "floating_network"}
LINKS |= {"floating_network_id", "port", "port_id", "internal_port", "floatingip_id", "VpcId"}
LINK_HOLDERS = {"networks", "fixed_ips", "external_gateway_info"}


def networking_type(builder: Builder) -> str:
    others = ["OS::Nova::Server", "OS::Nova::Server", "AWS::EC2::RouteTable", "AWS::EC2::VPCGatewayAttachment", "My::Type"]
    return builder.pick(*(f"OS::Neutron::{name}" for name in NETWORKING), *others)


def any_type(builder: Builder) -> str:
    return builder.pick(*sorted(TYPES.keys() - LEFT_OUT))


def link(builder: Builder, types: dict[str, str]) -> Any:
    if not builder.resources or builder.sometimes(0.35):
        return builder.pick("one", "two", builder.read("string") or "one")
    name = builder.pick(*builder.resources)
    if builder.sometimes(0.8):
        return {"get_resource": name}
    return {"get_attr": [name, builder.name(list(TYPES.get(types[name], {}).get("attributes", ["a"])))]}


def entries(builder: Builder, schema: Json, types: dict[str, str]) -> Json:
    given = {}
    for name, facts in schema.items():
        share = 0.6 if name in LINKS | LINK_HOLDERS else min(0.3, 2 / len(schema))
        if facts.get("moved") or facts.get("unimplemented") or facts.get("status") == "hidden":
            share = builder.sloppiness
        if not builder.slips() if facts.get("required") else builder.sometimes(share):
            key = facts["old_name"] if "old_name" in facts and builder.sometimes(0.3) else name
            given[key] = link(builder, types) if name in LINKS and facts["kind"] == "string" else value(builder, facts, types)
    if builder.slips():
        given["misspelt"] = "a"
    return given


def value(builder: Builder, facts: Json, types: dict[str, str]) -> Any:
    if builder.slips():
        return builder.pick(builder.literal("any"), builder.literal("any"), link(builder, types))
    if "allowed" in facts:
        return [builder.pick(*facts["allowed"])] if facts["kind"] == "list" else builder.pick(*facts["allowed"])
    if "entries" in facts:
        return entries(builder, facts["entries"], types)
    if "item" in facts:
        return builder.several(lambda: value(builder, facts["item"], types), 0, 2)
    if "range" in facts:
        return builder.pick(*(bound for bound in facts["range"] if bound is not None))
    return builder.literal("number" if facts["kind"] == "integer" else facts["kind"])


def properties(builder: Builder, type_name: str, types: dict[str, str]) -> Json:
    return entries(builder, TYPES.get(type_name, {}).get("properties", {}), types)
