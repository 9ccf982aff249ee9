"""Random projects, with nested templates, groups and environments, against an engine that creates them."""

import argparse
import json
import posixpath
import random
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

import live
import yaml
from expressions import Builder
from live import Files, Json
from templates import HOT_TYPES

# Every template draws on these, so that `parameter_defaults` reaches several.
PARAMETERS = {"label": "string", "zone": "string", "size": "number", "wanted": "boolean", "names": "strings", "settings": "map"}
VERSIONS = ["2013-05-23", "2015-10-15", "2016-10-14", "2017-09-01", *["2018-08-31", "2021-04-16"] * 4]
FORMATS = {
    "ip_addr": ["192.0.2.1", "2001:db8::1", "192.0.2.01", "192.0.2"],
    "net_cidr": ["192.0.2.0/24", "2001:db8::/32", "192.0.2.0", "192.0.2.0/33"],
    "mac_addr": ["fa:16:3e:00:00:01", "fa16.3e00.0001", "fa:16:3e:00:01"],
    "dns_name": ["a.example.org", "a-1.example.", "A.example", "a..b"],
}
NONE = "OS::Heat::None"


@dataclass
class Interface:
    """What a type takes and gives: kinds by name."""

    properties: dict[str, str]
    required: set[str]
    attributes: dict[str, str]


@dataclass
class Writer(Builder):
    """Writes one template. Its expressions read the attributes of the resources written so far."""

    # A kind, and the arguments of a `get_attr` that gives it.
    attributes: list[tuple[str, list[Any]]] = field(default_factory=list)

    def read(self, kind: str) -> Any:
        fitting = [path for gives, path in self.attributes if kind in (gives, "any") or (kind, gives) == ("list", "strings")]
        if fitting and not self.in_condition and self.sometimes(0.6):
            return {"get_attr": self.pick(*fitting)}
        return super().read(kind)

    def resource_read(self) -> Any:
        return {"get_resource": self.name(self.resources)}

    def cfn_calls(self, depth: int) -> list[tuple[str, str, str, str, Callable[[], Any]]]:
        # This one asks the cloud.
        return [call for call in super().cfn_calls(depth) if call[0] != "Fn::GetAZs"]

    def given(self, kind: str) -> Any:
        return self.sometimes(0.5) and self.read(kind) or self.value(kind, self.pick(0, 1, 1))


class Project:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.dice = Builder(chance, VERSIONS[-1], sloppiness=chance.choice([0, 0, 0.01, 0.04]))
        self.documents: dict[str, Json] = {}
        self.templates: dict[str, Interface] = {}
        self.registry: Json = {}

    def mapped(self, target: str) -> str:
        name = f"My::Type{len(self.registry)}"
        self.registry[name] = target
        return self.mapped(name) if self.dice.sometimes(0.1) else name

    def any_type(self, writer: Writer, holder: str, by_path: bool = True) -> tuple[str, Interface]:
        if self.templates and writer.sometimes(0.65):
            path = writer.pick(*self.templates)
            if writer.sometimes(0.5) and (by_path or writer.sometimes(0.1)):
                return posixpath.relpath(path, posixpath.dirname(holder) or "."), self.templates[path]
            return self.mapped(NONE if writer.sometimes(0.15) else path), self.templates[path]
        if writer.sometimes(0.1):
            return "OS::Heat::RandomString", Interface({}, set(), {"value": "string"})
        kind = writer.pick(*HOT_TYPES)
        return "OS::Heat::Value", Interface({"value": kind}, {"value"}, {"value": kind})

    def properties(self, writer: Writer, interface: Interface, in_group: bool = False) -> Json:
        given = {}
        for name, kind in interface.properties.items():
            if not writer.slips() if name in interface.required else writer.sometimes(0.6):
                given[name] = writer.given(kind)
                if in_group and kind == "string" and writer.sometimes(0.5):
                    given[name] = "n-%index%"
                if writer.sometimes(0.03):
                    given[name] = None
        if writer.slips():
            given["misspelt"] = "a"
        return given

    def group(self, writer: Writer, holder: str, name: str) -> tuple[Json, list[tuple[str, list[Any]]]]:
        style = writer.pick("ResourceGroup", "ResourceGroup", "ResourceGroup", "ResourceChain", "AutoScalingGroup")
        member_type, interface = self.any_type(writer, holder, by_path=style != "ResourceChain")
        passed = self.properties(writer, interface, in_group=True)
        member = {"type": member_type, "properties": passed}
        count = writer.pick(0, 1, 2, 2)
        properties: Json = {
            "ResourceGroup": {"count": count, "resource_def": member},
            "ResourceChain": {"resources": [member_type] * count, "resource_properties": passed},
            "AutoScalingGroup": {"min_size": count, "max_size": 2, "resource": member},
        }[style]
        if style == "ResourceGroup" and writer.sometimes(0.15):
            properties.update(writer.pick({"index_var": "n-"}, {"removal_policies": [{"resource_list": ["0"]}]}))
        reads: list[tuple[str, list[Any]]] = []
        for attribute, kind in interface.attributes.items():
            attribute = "misspelt" if writer.slips() else attribute
            if style == "AutoScalingGroup":
                reads.append(("number", [name, "current_size"]))
                continue
            reads.append(("strings" if kind == "string" else "list", [name, attribute]))
            reads.append(("map", [name, "attributes", attribute]))
            reads.append((kind, [name, f"resource.{writer.pick(0, 0, 0, 1)}.{attribute}"]))
            reads.append(("any", [name, attribute, 0]))
        return {"type": f"OS::Heat::{style}", "properties": properties}, reads

    def resource(self, writer: Writer, holder: str, name: str) -> Json:
        if writer.sometimes(0.3):
            definition, reads = self.group(writer, holder, name)
        else:
            type_name, interface = self.any_type(writer, holder)
            definition = {"type": type_name, "properties": self.properties(writer, interface)}
            reads = [(kind, [name, "misspelt" if writer.slips() else attribute]) for attribute, kind in interface.attributes.items()]
            reads += [("any", [*path, writer.pick("a", 0)]) for _, path in reads[:1]]
        if writer.conditions and writer.sometimes(0.3):
            definition["condition"] = writer.pick(*writer.conditions)
        if writer.slips():
            definition.update(writer.pick({"deletion_policy": "Snapshot"}, {"update_policy": {"a": 1}}, {"depends_on": writer.name(writer.resources)}))
        if "condition" not in definition or writer.sometimes(0.2):
            writer.resources.append(name)
            writer.attributes += reads
        return definition

    def parameter(self, writer: Writer, name: str, needs_default: bool) -> Json:
        kind = PARAMETERS[name]
        definition: Json = {"type": HOT_TYPES[kind]}
        if needs_default or writer.sometimes(0.7):
            definition["default"] = writer.literal(kind)
        if kind == "string" and writer.sometimes(0.08):
            definition["constraints"] = [{"length": {"min": 1, "max": 5}}]
        elif kind == "string" and writer.sometimes(0.05):
            constraint = writer.pick(*FORMATS)
            definition.update(default=writer.pick(*FORMATS[constraint]), constraints=[{"custom_constraint": constraint}])
        return definition

    def add_template(self, path: str) -> None:
        writer = Writer(self.chance, self.chance.choice(VERSIONS), self.dice.sloppiness)
        is_root = path == "t.yaml"
        writer.parameters = {name: kind for name, kind in PARAMETERS.items() if writer.sometimes(0.4)}
        parameters = {name: self.parameter(writer, name, is_root) for name in writer.parameters}
        document: Json = {"heat_template_version": writer.version, "parameters": parameters}
        if writer.version >= "2016-10-14" and writer.sometimes(0.5):
            test = writer.condition(1)
            if "settings" in parameters and writer.version >= "2017-09-01" and writer.sometimes(0.3):
                test = {"yaql": {"expression": writer.pick("$.data.a = 1", "$.data.get(a) = null"), "data": {"get_param": "settings"}}}
            document["conditions"] = {"c": test}
            writer.conditions.append("c")
        count = writer.pick(1, 2, 3) if is_root else writer.pick(0, 1, 1, 2)
        document["resources"] = {f"r{index}": self.resource(writer, path, f"r{index}") for index in range(count)}
        kinds = {f"o{index}": writer.pick(*HOT_TYPES) for index in range(writer.pick(1, 2))}
        document["outputs"] = {name: {"value": writer.given(kind)} for name, kind in kinds.items()}
        if is_root:
            for index, (_, read) in enumerate(self.chance.sample(writer.attributes, min(4, len(writer.attributes)))):
                document["outputs"][f"read{index}"] = {"value": {"get_attr": read}}
        else:
            document["outputs"]["given"] = {"value": [{"get_param": name} for name in parameters]}
            required = {name for name, definition in parameters.items() if "default" not in definition}
            self.templates[path] = Interface(writer.parameters, required, {**kinds, "given": "list"})
        self.documents[path] = document

    def values(self, names: list[str]) -> Json:
        dice = self.dice
        chosen = [name for name in names if dice.sometimes(0.3)] + (["undeclared"] if dice.sometimes(0.05) else [])
        return {name: None if dice.sometimes(0.08) else dice.literal(PARAMETERS.get(name, "string")) for name in chosen}

    def overrides(self) -> Json:
        """Entries that change what the first environment maps, or apply to single resources."""
        dice = self.dice
        target = dice.pick(NONE, *self.templates)
        name = dice.pick(*self.registry, "OS::Heat::RandomString")
        hook = "pre_update" if dice.sometimes(0.3) else "pre-update"
        return dice.pick(
            {name: target},
            {name: NONE},
            {"My::*": NONE},
            {"resources": {"r0": {name: target}}},
            {"resources": {"r0": {"r0": {name: target}}}},
            {"resources": {"r*": {"hooks": hook}}},
        )

    def add_environments(self) -> None:
        dice = self.dice
        strategies = {name: dice.pick("merge", "deep_merge") for name in ("settings", "names", "label") if dice.sometimes(0.3)}
        if dice.sometimes(0.05):
            strategies["default"] = "merge"
        for index in range(dice.pick(1, 2, 2, 3)):
            sections = {
                "resource_registry": self.registry if index == 0 else self.overrides() if dice.sometimes(0.3) else {},
                "parameters": self.values(list(self.documents["t.yaml"]["parameters"])),
                "parameter_defaults": self.values(list(PARAMETERS)),
                "parameter_merge_strategies": strategies,
            }
            self.documents[f"env{index}.yaml"] = {key: section for key, section in sections.items() if section}

    def add_oddity(self) -> None:
        """One of the rarer things that projects do, added to a finished one."""
        dice = self.dice
        root = self.documents["t.yaml"]
        path = dice.pick(*self.templates)
        nested = self.documents[path]
        registry = self.documents["env0.yaml"].setdefault("resource_registry", {})
        oddity = dice.pick("recursion", "wrapper", "include", "data", "typed")
        if oddity == "recursion":
            registry["My::Again"] = path
            nested["heat_template_version"] = VERSIONS[-1]
            nested["parameters"]["again"] = {"type": "boolean", "default": True}
            passed = {name: {"get_param": name} for name in nested["parameters"]} | {"again": dice.sometimes(0.2)}
            nested["resources"]["again"] = {"type": "My::Again", "condition": {"get_param": "again"}, "properties": passed}
            return
        if oddity == "wrapper":
            registry.update({"OS::Heat::RandomString": "wrapper.yaml", "My::Text": dice.pick("wrapper.yaml", "OS::Heat::RandomString")})
            self.documents["wrapper.yaml"] = {
                "heat_template_version": VERSIONS[-1],
                "parameters": {dice.pick("length", "salt", "own"): {"type": dice.pick("number", "string"), **dice.pick({"default": 8}, {})}},
                "resources": {"inner": {"type": "OS::Heat::RandomString"}},
                "outputs": {dice.pick("value", "value", "text"): {"value": "a"}},
            }
            resource = {"type": dice.pick("My::Text", "OS::Heat::RandomString")}
        elif oddity == "include":
            resource = {"type": "OS::Heat::Value", "properties": {"value": {"get_file": dice.pick(path, path, {"list_join": ["", [path]]})}}}
        elif oddity == "data":
            value = Builder(self.chance, dice.pick("2015-04-30", VERSIONS[-1]), 0).value("any", 1)
            root["parameters"]["member"] = {"type": "json", "default": {"type": "OS::Heat::Value", "properties": {"value": value}}}
            resource = {"type": "OS::Heat::ResourceGroup", "properties": {"resource_def": {"get_param": "member"}}}
        else:
            value = dice.pick(*(output["value"] for output in root["outputs"].values()))
            resource = {"type": "OS::Heat::Value", "properties": {"value": value, "type": dice.pick(*HOT_TYPES.values())}}
        root["resources"]["odd"] = resource
        root["outputs"]["odd"] = {"value": {"get_attr": ["odd", "value"]}}


def random_project(chance: random.Random) -> Files:
    project = Project(chance)
    for path in [*chance.choice([["leaf.yaml"], ["lib/leaf.yaml"], ["leaf.yaml", "lib/middle.yaml"]]), "t.yaml"]:
        project.add_template(path)
    project.add_environments()
    if chance.random() < 0.25:
        project.add_oddity()
    # Through JSON, so that shared parts do not become YAML aliases.
    documents = json.loads(json.dumps(project.documents))
    return {
        path: yaml.safe_dump(document, sort_keys=False, default_flow_style=None, allow_unicode=True, width=200)
        for path, document in documents.items()
    }


def agrees(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, dict) and "$unknown" in ours:
        return True
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(agrees(ours[key], theirs[key]) for key in ours)
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(agrees, ours, theirs))
    return type(ours) is type(theirs) and ours == theirs


def is_in_outputs(folder: Path, problem: Json) -> bool:
    sections = yaml.compose((folder / problem["file"]).read_text()).value
    return any(key.value == "outputs" and key.start_mark.line < problem["line"] for key, _ in sections)


def compare(binary: Path, folder: Path, answer: Json) -> list[str]:
    environments = [f"--environment={path.name}" for path in sorted(folder.glob("env*.yaml"))]
    done = subprocess.run([binary, "report", "t.yaml", *environments], cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        return [f"no report: {done.stderr[:300]}"]
    report = json.loads(done.stdout)
    errors = [problem for problem in report["diagnostics"] if problem["severity"] == "error"]
    if answer["status"] != "CREATE_COMPLETE":
        return [] if errors else [f"no error, but {answer['status']}: {answer['reason'][:300]}"]
    differences = []
    # Heat creates a stack whose outputs cannot be evaluated, and shows null for them. heatscope calls that an error.
    for problem in errors:
        if not (is_in_outputs(folder, problem) and None in answer["outputs"].values()):
            differences.append(f"false error at {problem['file']}:{problem['line']}: {problem['message']}")
    for name, theirs in answer["outputs"].items():
        ours = report["outputs"][name]["value"]
        if not agrees(ours, theirs) and not (errors and theirs is None):
            differences.append(f"output {name} is {json.dumps(ours)[:200]}, not {json.dumps(theirs)[:200]}")
    return differences


def run(options: argparse.Namespace) -> int:
    return live.run(options, random_project, compare)
