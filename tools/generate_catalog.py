"""Write src/catalog/resource-types.json from the installed openstack-heat package.

    pip install openstack-heat && python tools/generate_catalog.py

Only facts are taken: names, types, constraints and flags. No description is copied.
"""

import collections
import importlib.metadata
import json
import logging
import warnings
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)

import yaml
from heat.engine import attributes, constraints, properties, resource, resources, support
from heat.engine.resources.openstack.heat.none_resource import NoneResource
from oslo_config import cfg

Json = dict[str, Any]
TARGET = Path(__file__).resolve().parent.parent / "src/catalog/resource-types.json"

# Plug-ins decide these in code, from another property, so their schemas do not show it.
SOMETIMES_REPLACES = {
    "AWS::EC2::EIPAssociation": ("AllocationId", "EIP"),
    "OS::Heat::Stack": ("context",),
    "OS::Heat::TestResource": ("value",),
    "OS::Nova::Server": ("flavor", "image", "user_data"),
}
EXCLUDES = {"OS::Neutron::Router": {"l3_agent_ids": "l3_agent_id"}}


def without_defaults(facts: Json) -> Json:
    return {key: fact for key, fact in facts.items() if fact is not None and fact is not False and fact not in ([], {})}


def status_facts(status: support.SupportStatus) -> Json:
    if status.status == support.SUPPORTED:
        return {}
    return {"status": status.status.lower()}


def constraint_facts(constraint: constraints.Constraint) -> Json:
    if isinstance(constraint, constraints.Length):
        return {"length": [constraint.min, constraint.max]}
    if isinstance(constraint, constraints.Range):
        return {"range": [constraint.min, constraint.max]}
    if isinstance(constraint, constraints.AllowedValues):
        return {"allowed": sorted(constraint.allowed, key=str)}
    if isinstance(constraint, constraints.AllowedPattern):
        return {"pattern": constraint.pattern}
    return {"custom": constraint.name}


def property_facts(schema: properties.Schema, top_level: bool) -> Json:
    facts: Json = {"kind": schema.type.lower(), "required": schema.required, **status_facts(schema.support_status)}
    facts["unimplemented"] = not schema.implemented
    if top_level:
        facts["update"] = "refused" if schema.immutable else "in_place" if schema.update_allowed else None
    for constraint in schema.constraints:
        facts.update(constraint_facts(constraint))
    if schema.schema is not None and schema.type == schema.LIST:
        facts["item"] = property_facts(schema.schema["*"], False)
    elif schema.schema is not None:
        facts["entries"] = table_facts(schema.schema, False)
    facts = without_defaults(facts)
    if schema.default is not None:
        facts["default"] = schema.default
    return facts


def table_facts(table: Json, top_level: bool) -> Json:
    return {name: property_facts(schema, top_level) for name, schema in sorted(properties.schemata(table).items())}


def add_translations(plugin: type[resource.Resource], table: Json) -> None:
    """Marks the properties whose values the engine moves elsewhere before it validates them."""
    instance = object.__new__(plugin)
    instance.client_plugin = instance.client = MagicMock()
    for rule in instance.translation_rules(collections.defaultdict(lambda: None)) or []:
        *parents, name = rule.translation_path
        siblings = table
        for parent in parents:
            siblings = siblings[parent].get("item", siblings[parent])["entries"]
        if rule.rule == rule.DELETE:
            siblings[name]["moved"] = True
        elif rule.rule == rule.REPLACE and not rule.custom_value_path:
            old_name = rule.value_name or rule.value_path[-1]
            siblings[name]["old_name"] = old_name
            siblings[old_name]["moved"] = True


def has_no_early_id(plugin: type[resource.Resource]) -> bool:
    """Whether `get_resource` gives null, rather than some text, until the resource is created."""
    unborn = MagicMock(resource_id=None)
    unborn.data.return_value = {}
    return plugin.get_reference_id(unborn) is None


def type_facts(name: str, plugin: type[resource.Resource], names: dict[type, str]) -> Json:
    facts = status_facts(plugin.support_status)
    facts["substitute"] = names.get(plugin.support_status.substitute_class)
    if issubclass(plugin, NoneResource):
        return without_defaults({**facts, "creates_nothing": True, "open_attributes": True})
    table = table_facts(plugin.properties_schema, True)
    add_translations(plugin, table)
    for key in SOMETIMES_REPLACES.get(name, ()):
        table[key]["update"] = "may_replace"
    for key, other in EXCLUDES.get(name, {}).items():
        table[key]["excludes"] = other
    outputs = {**plugin.attributes_schema, **plugin.base_attributes_schema}
    schemas = {key: attributes.Schema.from_attribute(schema) for key, schema in sorted(outputs.items())}
    facts.update(
        no_early_id=has_no_early_id(plugin),
        open_attributes=plugin.get_attribute is not resource.Resource.get_attribute,
        snapshots=hasattr(plugin, "handle_snapshot_delete"),
        properties=table,
        update_policy=table_facts(plugin.update_policy_schema, False),
        attributes={
            key: without_defaults({"kind": schema.type and schema.type.lower(), **status_facts(schema.support_status)})
            for key, schema in schemas.items()
        },
    )
    return without_defaults(facts)


def default_aliases() -> dict[str, str]:
    files = importlib.metadata.files("openstack-heat") or []
    (default,) = (file for file in files if file.match("environment.d/default.yaml"))
    registry = yaml.safe_load(default.read_text())["resource_registry"]
    return {name: target for name, target in sorted(registry.items()) if "://" not in target}


def compact(facts: Any) -> str:
    return json.dumps(facts, separators=(",", ":"))


def main() -> None:
    cfg.CONF([], project="heat", default_config_files=[])
    resources.initialise()
    registry = resources.global_env().registry._registry
    plugins = {name: info.value for name, info in sorted(registry.items()) if isinstance(getattr(info, "value", 0), type)}
    names = {plugin: name for name, plugin in plugins.items()}
    # One type a line keeps the differences between releases readable.
    lines = ",\n".join(f"{compact(name)}:{compact(type_facts(name, plugin, names))}" for name, plugin in plugins.items())
    version = importlib.metadata.version("openstack-heat")
    TARGET.write_text(f'{{"heat_version":"{version}",\n"aliases":{compact(default_aliases())},\n"types":{{\n{lines}\n}}}}\n')
    print(f"{len(plugins)} types from openstack-heat {version}")


if __name__ == "__main__":
    main()
