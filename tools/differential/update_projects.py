"""Random projects in two versions, for a stack update.

Each version is generated on its own from the same named choices. A few choices fall differently for the new one.
"""

import json
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Sequence

import yaml

Json = Any

CATALOG = json.loads((Path(__file__).resolve().parents[2] / "src/catalog/resource-types.json").read_text())["types"]
ABSENT = object()

# Of Heat's own types, those that a running engine creates at once and without a cloud.
OWN_TYPES = [f"OS::Heat::{name}" for name in "TestResource RandomString SoftwareConfig StructuredConfig CloudConfig".split()]
COMMON_TYPES = [*OWN_TYPES, "OS::Heat::TestResource", "OS::Nova::Server", "OS::Nova::Server", "OS::Neutron::Port", "OS::Neutron::Net"]
SERVICES = ("OS::Neutron::", "OS::Nova::", "OS::Cinder::", "OS::Octavia::", "OS::Manila::", "OS::Designate::", "AWS::EC2::")
# The reference gives a key pair a random id, where a cloud uses its name. An elastic address is its own id.
UNFAITHFUL_TYPES = ("OS::Nova::KeyPair", "AWS::EC2::EIP")
OTHER_TYPES = [
    "OS::Heat::UpdateWaitConditionHandle",
    "OS::Heat::SoftwareDeployment",
    "OS::Mistral::ExternalResource",
    "AWS::AutoScaling::LaunchConfiguration",
    *(name for name, facts in CATALOG.items() if name.startswith(SERVICES) and "properties" in facts and name not in UNFAITHFUL_TYPES),
]
# The only properties that are set on these types, so that those with rules of their own come up often.
CHOSEN_PROPERTIES = {
    "OS::Heat::TestResource": "value update_replace update_replace_value",
    "OS::Heat::RandomString": "length salt",
    "OS::Heat::SoftwareConfig": "config group inputs",
    "OS::Heat::StructuredConfig": "config group",
    "OS::Nova::Server": "flavor flavor_update_policy image image_update_policy user_data user_data_update_policy key_name "
    "config_drive name networks block_device_mapping_v2 security_groups",
    "OS::Neutron::Port": "network network_id name replacement_policy fixed_ips value_specs",
}
SAMPLES = {
    "ip_addr": ["10.0.0.1", "10.0.0.2"],
    "ip_or_cidr": ["10.0.0.1", "10.0.0.0/24"],
    "net_cidr": ["10.0.0.0/24", "10.0.1.0/24"],
    "json_string": ["{}", '{"a": 1}'],
}
TEXT_ATTRIBUTES = {"OS::Heat::TestResource": "output", "OS::Heat::RandomString": "value"}


@dataclass
class Choices:
    seed: str
    is_new: bool
    change_rate: float

    def pick(self, name: str, options: Sequence[Any], changes: float = 1) -> Any:
        """`changes` scales the chance that the new version picks again."""
        dice = random.Random(f"{self.seed}/{name}")
        first, second, chance = dice.random(), dice.random(), dice.random()
        picks_again = self.is_new and chance < self.change_rate * changes
        return options[int((second if picks_again else first) * len(options))]

    def happens(self, name: str, one_in: int, changes: float = 1) -> bool:
        return self.pick(name, range(one_in), changes) == 0


@dataclass
class Scope:
    """What an expression in one template can read."""

    texts: list[Json] = field(default_factory=list)
    ids: list[Json] = field(default_factory=list)


@dataclass
class Version:
    choices: Choices
    folder: str
    files: dict[str, Json] = field(default_factory=dict)
    registry: dict[str, Json] = field(default_factory=dict)

    def text(self, name: str, scope: Scope, depth: int = 0) -> Json:
        pick = self.choices.pick
        forms = ["literal", "literal", "read", "id", "id", "id"] + ["join", "replace", "if", "yaql"] * (depth == 0)
        form = pick(f"{name} form", forms, 0.3)
        if form == "id" and scope.ids:
            return pick(f"{name} id", scope.ids, 0.5)
        if form in ("read", "id"):
            return pick(f"{name} read", scope.texts, 0.5)
        if form == "literal":
            return pick(name, ["a", "b", "c"], 2)
        first, second = (self.text(f"{name} {part}", scope, depth + 1) for part in "xy")
        if form == "join":
            return {"list_join": ["-", [first, second]]}
        if form == "replace":
            return {"str_replace": {"template": pick(f"{name} template", ["$x $y", "$x", "to $y"]), "params": {"$x": first, "$y": second}}}
        if form == "if":
            return {"if": ["is_on", first, second]}
        return {"yaql": {"expression": "$.data.y", "data": {"map_merge": [{"x": first, "y": first}, {"y": second}]}}}

    def value(self, name: str, schema: Json, scope: Scope) -> Json:
        pick, kind = self.choices.pick, schema.get("kind")
        if "allowed" in schema and kind != "list":
            return pick(name, schema["allowed"])
        if "pattern" in schema or "length" in schema or "." not in schema.get("custom", "."):
            return pick(name, SAMPLES.get(schema.get("custom"), ["/dev/vdb", "/dev/vdc"])) if schema.get("required") and kind == "string" else ABSENT
        if kind == "boolean":
            return pick(name, [True, False, "true", "False"], 2)
        if kind in ("integer", "number"):
            least = max(int(schema.get("range", [1])[0] or 1), 1)
            # Random strings must be long enough to differ.
            least += 20 * name.endswith("length")
            return pick(name, [least, least + 1, str(least)], 2)
        if kind == "list":
            count = pick(f"{name} count", [1, 1, 2, 0], 0.5)
            items = [self.value(f"{name} {index}", schema.get("item", {}), scope) for index in range(count)]
            return ABSENT if "allowed" in schema else [item for item in items if item is not ABSENT]
        if "entries" in schema:
            return self.table(name, schema["entries"], scope)
        return {"key": self.text(name, scope)} if kind == "map" else self.text(name, scope)

    def table(self, name: str, schemas: dict[str, Json], scope: Scope) -> dict[str, Json]:
        table = {}
        for key, schema in schemas.items():
            place = f"{name}.{key}"
            if schema.get("moved") or schema.get("unimplemented") or schema.get("item", {}).get("unimplemented"):
                continue
            if not schema.get("required") and not self.choices.happens(f"{place} given", max(2, len(schemas) // 4), 0.7):
                continue
            value = self.value(place, schema, scope)
            form = self.choices.pick(f"{place} spelling", ["plain"] * 9 + ["null", "default", "old name", "old name"], 0.7)
            is_constrained = schema.keys() & {"allowed", "range", "length", "required", "custom", "pattern"}
            if form == "null" and not is_constrained:
                value = {"if": [False, "unused", None]}
            if form == "default" and "default" in schema:
                value = schema["default"]
            if value is not ABSENT:
                table[schema.get("old_name", key) if form == "old name" else key] = value
        return table

    def plain(self, name: str, scope: Scope) -> dict[str, Json]:
        types = OTHER_TYPES if self.choices.happens(f"{name} rare", 3, 0) else COMMON_TYPES
        kind = self.choices.pick(f"{name} type", types, 0.2)
        schemas = CATALOG[kind].get("properties", {})
        if kind in CHOSEN_PROPERTIES:
            schemas = {key: schemas[key] for key in CHOSEN_PROPERTIES[kind].split()}
        return {"type": kind, "properties": self.table(f"{name} {kind}", schemas, scope)}

    def nested(self, name: str, scope: Scope, depth: int) -> dict[str, Json]:
        path = f"child{depth}{self.choices.pick(f'{name} file', 'aaab', 0.3)}.yaml"
        if path not in self.files:
            self.files[path] = self.template(path, depth + 1)
        properties = {"data": {"x": self.text(f"{name} data x", scope), "y": self.text(f"{name} data y", scope)}}
        if not self.choices.happens(f"{name} defaulted", 4, 0.5):
            properties["word"] = self.text(f"{name} word", scope)
        if not self.choices.happens(f"{name} mapped", 3, 0.3):
            return {"type": path, "properties": properties}
        alias = f"My::{path.removesuffix('.yaml')}"
        self.registry[alias] = f"{self.folder}/{path}"
        return {"type": alias, "properties": properties}

    def group(self, name: str, member: dict[str, Json]) -> dict[str, Json]:
        count = self.choices.pick(f"{name} count", [0, 1, 1, 2], 1.5)
        if self.choices.happens(f"{name} chain", 4, 0.2) and not member["type"].endswith(".yaml"):
            properties = {"resources": [member["type"]] * max(count, 1), "resource_properties": member["properties"]}
            return {"type": "OS::Heat::ResourceChain", "properties": properties}
        properties = {"count": count, "resource_def": member}
        if self.choices.happens(f"{name} removal", 6):
            properties["removal_policies"] = [{"resource_list": ["0"]}]
        return {"type": "OS::Heat::ResourceGroup", "properties": properties}

    def resource(self, name: str, key: str, scope: Scope, depth: int) -> tuple[dict[str, Json], list[Json]]:
        """The definition, and the texts that its attributes give."""
        forms = ["plain"] * 9 + ["value", "value", "none"] + ["nested", "nested", "group"] * (depth == 0) + ["nested"] * (depth == 1)
        form = self.choices.pick(f"{name} form", forms, 0.25)
        if form == "value":
            value = {"x": self.text(f"{name} x", scope), "y": self.text(f"{name} y", scope)}
            return {"type": "OS::Heat::Value", "properties": {"value": value}}, [{"get_attr": [key, "value", "x"]}]
        if form == "none":
            return {"type": "OS::Heat::None", "properties": {"any": self.text(name, scope)}}, []
        if form == "nested":
            return self.nested(name, scope, depth), [{"get_attr": [key, "out"]}]
        if form == "group":
            is_nested = self.choices.happens(f"{name} of templates", 3, 0.2)
            member = self.nested(name, scope, depth + 1) if is_nested else self.plain(name, scope)
            joined = {"list_join": ["+", ["all"], {"get_attr": [key, "out" if is_nested else "refs"]}]}
            return self.group(name, member), [joined]
        definition = self.plain(name, scope)
        attribute = TEXT_ATTRIBUTES.get(definition["type"])
        return definition, [{"get_attr": [key, attribute]}] if attribute else []

    def template(self, name: str, depth: int) -> dict[str, Json]:
        pick, happens = self.choices.pick, self.choices.happens
        is_on = pick(f"{name} flag", [True, False])
        parameters = {
            "word": {"type": "string", "default": pick(f"{name} word", "abc", 2), "immutable": happens(f"{name} immutable", 15, 0.3)},
            "data": {"type": "json", "default": {"x": pick(f"{name} data", "abc"), "y": "b"}},
            "flag": {"type": "boolean", "default": is_on},
        }
        scope = Scope(texts=[{"get_param": "word"}, {"get_param": ["data", "x"]}, {"get_param": ["data", "y"]}])
        resources = {}
        for index in range(pick(f"{name} size", [1, 2] if depth else [3, 4], 0.3)):
            key = f"r{index}"
            place = f"{name} {key}"
            definition, attributes = self.resource(place, key, scope, depth)
            resources[key] = definition
            if happens(f"{place} metadata", 8):
                definition["metadata"] = {"note": self.text(f"{place} note", scope)}
            if definition["type"] == "OS::Heat::TestResource" and happens(f"{place} external", 10):
                definition["external_id"] = pick(f"{place} external id", ["first", "second"], 2)
                attributes = []
            elif index > 0 and happens(f"{place} waits", 8):
                definition["depends_on"] = "r0"
            if happens(f"{place} conditional", 8, 0.5):
                definition["condition"] = "is_on"
                if not is_on:
                    continue
            scope.ids += [{"get_resource": key}, *attributes]
        outputs = {"out": {"value": self.text(f"{name} out", scope)}}
        if depth and happens(f"{name} own id", 4, 0.3):
            outputs["OS::stack_id"] = {"value": self.text(f"{name} stack id", scope)}
        conditions = {"is_on": {"get_param": "flag"}}
        return {"heat_template_version": "wallaby", "parameters": parameters, "conditions": conditions, "resources": resources, "outputs": outputs}

    def environment(self) -> dict[str, Json]:
        pick, happens = self.choices.pick, self.choices.happens
        if happens("restricted", 6, 0.7):
            rule = {"restricted_actions": pick("actions", ["replace", "replace", "update", ["update", "replace"]])}
            pattern = pick("restricted name", ["r0", "r1", "r2", "r[23]", "*"], 0)
            self.registry["resources"] = {"r*": {pattern: rule}} if happens("restricted inside", 4, 0) else {pattern: rule}
        environment: dict[str, Json] = {"resource_registry": self.registry}
        for section in ("parameters", "parameter_defaults"):
            if happens(section, 5):
                environment[section] = {"word": pick(f"{section} word", "abc", 2)}
        return environment


class PlainDumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def random_update(dice: random.Random) -> dict[str, str]:
    """Files by path, laid out as `live_heat.py` reads them."""
    seed = str(dice.random())
    change_rate = dice.choice([0.05, 0.1, 0.2])
    files = {}
    for side in ("old", "new"):
        version = Version(Choices(seed, side == "new", change_rate), side)
        version.files["t.yaml"] = version.template("t.yaml", 0)
        files |= {f"{side}/{path}": content for path, content in version.files.items()}
        files[f"{side}-env.yaml"] = version.environment()
    return {path: yaml.dump(content, Dumper=PlainDumper, default_flow_style=None, sort_keys=False) for path, content in files.items()}
