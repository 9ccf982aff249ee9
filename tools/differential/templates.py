"""A whole random template, with values for its parameters."""

import json
import random
from typing import Any

import built_in
import yaml
from expressions import CFN_VERSIONS, HOT_VERSIONS, Builder

Json = dict[str, Any]
HOT_TYPES = {"string": "string", "number": "number", "boolean": "boolean", "strings": "comma_delimited_list", "map": "json"}
CFN_TYPES = {"string": "String", "number": "Number", "boolean": "Boolean", "strings": "CommaDelimitedList", "map": "Json"}
RELEASES = dict(zip(HOT_VERSIONS[5:], ["newton", "ocata", "pike", "queens", "rocky", "wallaby"]))
PATTERNS = ["[a-z]*", "a|ab", ".*", r"\w+", "^a.*$", r"-?\d+(\.\d)?"]


def parameter_value(builder: Builder, kind: str) -> Any:
    """In any of the forms in which people give them."""
    value = builder.literal("any" if builder.slips() else kind)
    if builder.sometimes(0.7):
        return "a" if value is None else value
    if kind == "strings":
        return builder.pick(builder.literal("string"), builder.literal("list"))
    if kind == "boolean":
        return builder.pick("true", "False", "on", "n", 1, "0", " yes ")
    return builder.pick(json.dumps(value), builder.literal("list") if kind == "map" else str(value))


def constraints(builder: Builder, kind: str, value: Any) -> dict[str, Any]:
    """By HOT's names. Most fit the parameter's type, and about half of those admit its value."""

    def bounds() -> Json:
        pairs = [("min", builder.pick(0, 0, 0, 1, -1, "1", 0.5 if kind == "number" or builder.slips() else 0)), ("max", builder.pick(2, 10, 10, "10"))]
        return dict(pair for pair in pairs if builder.sometimes(0.9))

    choices = {
        "length": (("string", "strings", "map"), bounds),
        "range": (("number",), bounds),
        "modulo": (("number",), lambda: {"step": builder.pick(2, 1, -2, 0, 1.0, "2"), "offset": builder.pick(0, 0, 1, -1)}),
        "allowed_pattern": (("string",), lambda: builder.pick("(a", "a)", "[a", "*") if builder.slips() else builder.pick(*PATTERNS)),
        "allowed_values": (
            ("string", "number", "boolean", "strings"),
            lambda: [*(value if isinstance(value, list) else [value]), *builder.several(lambda: parameter_value(builder, kind))],
        ),
        "custom_constraint": (("string",), lambda: "nova.flavor"),
    }
    fitting = [name for name, (kinds, _) in choices.items() if kind in kinds or builder.slips()]
    return {name: choices[name][1]() for name in fitting if builder.sometimes(0.1)}


def parameter(builder: Builder, name: str, values: Json) -> Json:
    kind = builder.parameters[name] = builder.pick(*HOT_TYPES, "string")
    value = parameter_value(builder, kind)
    definition: Json = {"Type": CFN_TYPES[kind]} if builder.is_cfn else {"type": HOT_TYPES[kind]}
    if builder.sometimes(0.5):
        values[name] = value
    if name not in values or builder.sometimes(0.3):
        definition["Default" if builder.is_cfn else "default"] = parameter_value(builder, kind) if name in values else value
    rules = constraints(builder, kind, value)
    if builder.is_cfn:
        for rule, suffix in (("length", "Length"), ("range", "Value")):
            definition.update({bound.title() + suffix: limit for bound, limit in rules.get(rule, {}).items()})
        definition.update({rule.title().replace("_", ""): rules[rule] for rule in rules if rule.startswith("allowed")})
    elif rules:
        definition["constraints"] = [{rule: rules[rule]} for rule in rules if rules[rule] != {} or builder.slips()]
    extras = {"NoEcho": "true", "Description": "d"} if builder.is_cfn else {"hidden": True, "label": "l", "immutable": False}
    if builder.version >= "2018" or builder.slips():
        extras["tags"] = ["t"]
    definition.update({key: extra for key, extra in extras.items() if builder.sometimes(0.04)})
    return definition


def spelt(builder: Builder, parts: Json) -> Json:
    return {key.title().replace("_", ""): part for key, part in parts.items()} if builder.is_cfn else parts


def has_conditions(builder: Builder) -> bool:
    return builder.version >= "2016-10-14" or builder.version == "2010-09-09" or builder.slips()


def resource(builder: Builder, name: str, types: dict[str, str], style: str) -> Json:
    definition: Json = {"type": types[name]}
    if style != "functions":
        definition["properties"] = built_in.properties(builder, types[name], types)
    elif builder.sometimes(0.9):
        definition["properties"] = {key: builder.value("any", 2) for key in "pq"[: builder.pick(1, 1, 2)]}
    options = {
        "depends_on": (0.25 if builder.resources else 0, lambda: builder.pick(builder.name(builder.resources), builder.several(lambda: builder.name(builder.resources)))),
        "condition": (0.3 if has_conditions(builder) else 0, lambda: builder.condition(1)),
        "metadata": (0.08, lambda: builder.value("map", 1)),
        "deletion_policy": (0.02, lambda: builder.pick("Retain", "Delete", "retain", builder.read("string") if builder.slips() else "Delete")),
        "external_id": (0.04 if builder.version >= "2016-10" else 0.002, lambda: builder.value("string", 0)),
    }
    definition.update({key: make() for key, (share, make) in options.items() if builder.sometimes(share)})
    return spelt(builder, definition)


def output(builder: Builder) -> Json:
    definition = {"value": builder.value("any", builder.pick(1, 2, 3))}
    if builder.sometimes(0.15) and has_conditions(builder):
        definition["condition"] = builder.condition(1)
    return spelt(builder, definition)


def damage(builder: Builder, template: Json) -> None:
    """One slip of the kind that editing makes, anywhere in the template."""
    places: list[tuple[Any, Any]] = []
    pending: list[Any] = [template]
    while pending:
        holder = pending.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] if isinstance(holder[key], (dict, list)) else []
    holder, key = builder.pick(*places[1:] or places)
    slip = builder.pick("remove", "rename", "replace", "replace", "wrap", "add")
    if slip == "remove":
        del holder[key]
    elif slip == "rename" and isinstance(holder, dict):
        holder[builder.pick(key + "s", key.swapcase(), "description")] = holder.pop(key)
    elif slip == "wrap":
        holder[key] = [holder[key]]
    elif slip == "add" and isinstance(holder, dict):
        holder[builder.pick("extra", "description")] = builder.literal("any")
    elif slip == "add":
        holder.append(builder.literal("any"))
    else:
        holder[key] = builder.pick(builder.literal("any"), builder.literal("any"), builder.read("any"))


def random_case(chance: random.Random) -> tuple[str, Json]:
    style = chance.choice(["functions"] * 6 + ["networks", "schemas"])
    versions = HOT_VERSIONS + HOT_VERSIONS[-3:] * 2 + (CFN_VERSIONS * 2 if style == "functions" else [])
    builder = Builder(chance, chance.choice(versions), sloppiness=chance.choice([0, 0, 0.01, 0.05]))
    values: Json = {}
    sections: Json = {"parameters": {f"p{index}": parameter(builder, f"p{index}", values) for index in range(chance.randint(0, 4))}}
    if builder.is_cfn:
        sections["mappings"] = {"M": {key: {"k": builder.literal("any")} for key in "ab"}}
    elif builder.parameters and builder.sometimes(0.05):
        sections["parameter_groups"] = builder.several(lambda: {"label": "g", "parameters": [builder.name(list(builder.parameters))]}, 0, 1 + builder.slips())
    for index in range(chance.randint(0, 3) if has_conditions(builder) else 0):
        condition = builder.condition(2)
        sections.setdefault("conditions", {})[f"c{index}"] = True if isinstance(condition, str) and not builder.slips() else condition
        builder.conditions.append(f"c{index}")
    kind = {"functions": lambda _: "My::Type", "networks": built_in.networking_type, "schemas": built_in.any_type}[style]
    types = {f"r{index}": kind(builder) for index in range(chance.randint(*{"networks": (4, 10)}.get(style, (0, 3))))}
    sections["resources"] = {}
    for name in types:
        builder.resources = list(types if builder.slips() else sections["resources"])
        sections["resources"][name] = resource(builder, name, types, style)
    builder.resources = list(types)
    if style == "functions":
        sections["outputs"] = {f"o{index}": output(builder) for index in range(chance.randint(0, 2))}
    key = {"2010-09-09": "AWSTemplateFormatVersion", "2012-12-12": "HeatTemplateFormatVersion"}.get(builder.version, "heat_template_version")
    version = RELEASES.get(builder.version, builder.version) if builder.sometimes(0.5) else builder.version
    template = json.loads(json.dumps({key: version, **spelt(builder, sections)}))
    if builder.sometimes(0.2):
        damage(builder, template)
    if builder.sometimes(0.2):
        return json.dumps(template, indent=1), values
    return yaml.safe_dump(template, sort_keys=False, default_flow_style=None, allow_unicode=True, width=200), values
