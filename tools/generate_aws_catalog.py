"""Write src/catalog/aws-types.bin and its index from the schemas in the installed cfn-lint package (MIT-0).

    pip install cfn-lint && python tools/generate_aws_catalog.py

Only facts are taken: names, types, allowed values and flags. No description is copied.
With a service's name, such as SQS, it prints that part instead. src/catalog/aws.rs describes the format.
"""

import importlib.metadata
import importlib.resources
import json
import sys
import zlib
from pathlib import Path
from typing import Any

from cfnlint.helpers import TEMPLATED_PROPERTY_CFN_PATHS
from cfnlint.schema import Schema

Json = dict[str, Any]
TARGET = Path(__file__).resolve().parent.parent / "src/catalog"
DATA = importlib.resources.files("cfnlint") / "data"
SCALARS = {"string", "integer", "number", "boolean"}
STRUCTURE = {"type", "$ref", "properties", "items", "enum", "const", "allOf", "anyOf", "oneOf"}

# The schemas say nothing of the following.
OPEN_ATTRIBUTES = {
    "CloudFormation::CustomResource", "CloudFormation::Stack", "Serverless::Application",
    "ServiceCatalog::CloudFormationProvisionedProduct",
}
# Beside those that cfn-lint calls stateful.
HOLD_DATA = {
    "Cassandra::Table", "CodeCommit::Repository", "DSQL::Cluster", "ElastiCache::ServerlessCache", "MSK::Cluster",
    "MemoryDB::Cluster", "OpenSearchServerless::Collection", "RedshiftServerless::Namespace",
    "Serverless::SimpleTable", "Timestream::Table",
}
DELETED_ONLY_IF_EMPTY = {"Backup::BackupVault", "ECR::Repository", "S3::Bucket", "S3Express::DirectoryBucket"}
# Their data is their cluster's, or that of the resources inside.
HOLD_NO_DATA = {"CloudFormation::Stack", "DocDB::DBInstance", "Neptune::DBInstance"}
# Names that must be unique, in types that are identified by an ARN or an id.
UNIQUE_NAMES = {
    "EC2::KeyPair": ["KeyName"],
    "EC2::LaunchTemplate": ["LaunchTemplateName"],
    "EC2::SecurityGroup": ["GroupName", "VpcId"],
    "ECS::Service": ["ServiceName", "Cluster"],
    "ElasticLoadBalancingV2::LoadBalancer": ["Name"],
    "ElasticLoadBalancingV2::TargetGroup": ["Name"],
    "Elasticsearch::Domain": ["DomainName"],
    "Events::Rule": ["Name", "EventBusName"],
    "IAM::ManagedPolicy": ["ManagedPolicyName"],
    "SNS::Topic": ["TopicName"],
    "SQS::Queue": ["QueueName"],
    "SecretsManager::Secret": ["Name"],
    "Serverless::Function": ["FunctionName"],
    "Serverless::SimpleTable": ["TableName"],
    "Serverless::StateMachine": ["Name"],
    "StepFunctions::StateMachine": ["StateMachineName"],
}
# A table's key is "conditional" only because it has two notations. SAM's are those of the types that it deploys.
REPLACING = {
    "DynamoDB::Table": ["KeySchema"],
    "Serverless::Function": ["FunctionName", "PackageType", "TenancyConfig"],
    "Serverless::LayerVersion": [
        "CompatibleArchitectures", "CompatibleRuntimes", "ContentUri", "Description", "LayerName", "LicenseInfo",
    ],
    "Serverless::SimpleTable": ["PrimaryKey", "TableName"],
    "Serverless::StateMachine": ["Name", "Type"],
}


def compact(facts: Any) -> str:
    return json.dumps(facts, separators=(",", ":"))


def without_defaults(facts: Json) -> Json:
    return {key: fact for key, fact in facts.items() if fact is not None and fact is not False and fact not in ([], {})}


def both(first: Json, second: Json) -> Json:
    """A schema that accepts at least what the two accept together."""
    merged = second | first
    if "properties" in merged:
        merged["properties"] = second.get("properties", {}) | first.get("properties", {})
    merged["required"] = [*first.get("required", []), *second.get("required", [])]
    return merged


def json_types(form: Json) -> set[str]:
    named = form.get("type") or ("object" if "properties" in form else "array" if "items" in form else None)
    if named is None:
        return {"string"} if choices(form) else SCALARS | {"object", "array"}
    return ({named} if isinstance(named, str) else set(named)) - {"null"}


def choices(form: Json) -> list[Any]:
    return form.get("enum") or form.get("enumCaseInsensitive") or ([form["const"]] if "const" in form else [])


def kind_of(types: set[str]) -> str | None:
    if types <= SCALARS:
        return next(iter(types)) if len(types) == 1 else "string"
    return "list" if types == {"array"} else "map" if types == {"object"} else None


def paths(schema: Json, key: str) -> list[str]:
    return [pointer.removeprefix("/properties/") for pointer in schema.get(key, [])]


class Service:
    """The lines of one part. Tables of properties are numbered, since they are shared and may be recursive."""

    def __init__(self) -> None:
        self.types: list[str] = []
        self.tables: list[str] = []

    def number(self, table: Json) -> int:
        line = compact(table)
        if line not in self.tables:
            self.tables.append(line)
        return self.tables.index(line)

    def text(self) -> str:
        return "\n".join(self.tables + self.types)


class Reader:
    """Reads one type's schema. Where it offers several forms, whatever fits a mixture of them is accepted."""

    def __init__(self, schema: Json, service: Service) -> None:
        self.schema = schema
        self.service = service
        self.name = schema["typeName"].removeprefix("AWS::")
        # None while a table is being read.
        self.numbers: dict[str, int | None] = {}
        self.depth = 0

    def forms(self, schema: Any) -> list[Json]:
        """The alternatives, with references and combinators worked out."""
        if not isinstance(schema, dict):
            return [{}]
        found = [{key: part for key, part in schema.items() if key not in ("$ref", "allOf", "anyOf", "oneOf")}]
        factors = [[part] for part in schema.get("allOf", [])] + [schema.get("anyOf", []), schema.get("oneOf", [])]
        if "$ref" in schema:
            target = self.schema
            for step in schema["$ref"].split("/")[1:]:
                target = target.get(step, {})
            factors.append([target])
        for options in factors:
            if any(STRUCTURE & option.keys() for option in options):
                found = [both(form, other) for form in found for option in options for other in self.forms(option)]
        return found

    def property(self, schemas: list[Any]) -> Json:
        forms = [form for schema in schemas for form in self.forms(schema)]
        types = set().union(*map(json_types, forms))
        facts: Json = {"kind": kind_of(types)}
        if types <= SCALARS and all(map(choices, forms)):
            facts["allowed"] = list(dict.fromkeys(choice for form in forms for choice in choices(form)))
            facts["ignores_case"] = any("enumCaseInsensitive" in form for form in forms)
        # Lists and maps may hold themselves with no table in between.
        if self.depth > 4:
            return without_defaults(facts)
        self.depth += 1
        lists = [form for form in forms if "array" in json_types(form)]
        if lists:
            facts["item"] = self.property([form.get("items") for form in lists])
        maps = [form for form in forms if "object" in json_types(form)]
        others = [schema for form in maps for schema in self.other_values(form)]
        if any(form.get("properties") for form in maps):
            facts["table"] = self.table_number(maps)
            facts["is_open"] = bool(others)
        elif others:
            facts["values"] = self.property(others)
        self.depth -= 1
        return without_defaults(facts)

    @staticmethod
    def other_values(form: Json) -> list[Any]:
        """The schemas of the values under keys that a map does not list."""
        additional = form.get("additionalProperties", True)
        return [*form.get("patternProperties", {}).values(), *([] if additional is False else [additional])]

    def table(self, maps: list[Json]) -> Json:
        table = {}
        for name in sorted({name for form in maps for name in form.get("properties", {})}):
            schemas = [form["properties"][name] for form in maps if name in form.get("properties", {})]
            table[name] = self.property(schemas)
            has_default = any("default" in form for schema in schemas for form in self.forms(schema))
            if not has_default and all(name in form.get("required", []) for form in maps):
                table[name]["required"] = True
        return table

    def table_number(self, maps: list[Json]) -> int:
        key = compact([[form.get("properties"), form.get("required")] for form in maps])
        if key not in self.numbers:
            self.numbers[key] = None
            outer_depth, self.depth = self.depth, 0
            table = self.table(maps)
            self.depth = outer_depth
            if (reserved := self.numbers[key]) is None:
                self.numbers[key] = self.service.number(table)
            else:
                self.service.tables[reserved] = compact(table)
        elif self.numbers[key] is None:
            self.numbers[key] = len(self.service.tables)
            self.service.tables.append("")
        number = self.numbers[key]
        assert number is not None
        return number

    def properties(self) -> Json:
        read_only = set(paths(self.schema, "readOnlyProperties")) - set(REPLACING.get(self.name, []))
        writable = {name: part for name, part in self.schema["properties"].items() if name not in read_only}
        table = self.table([{"properties": writable, "required": self.schema.get("required", [])}])
        for name in table:
            # `aws cloudformation package` takes a local path here.
            if any(f"{path}/".startswith(f"Resources/AWS::{self.name}/Properties/{name}/") for path in TEMPLATED_PROPERTY_CFN_PATHS):
                table[name].pop("kind", None)
                if self.name == "CodeCommit::Repository":
                    table[name].pop("table")
        return table

    def attribute_kind(self, path: str) -> str | None:
        forms = [self.schema]
        for step in path.split("."):
            forms = [inner for form in forms for inner in self.forms(form.get("properties", {}).get(step))]
        kind = kind_of(set().union(*map(json_types, forms)))
        if kind == "list" and not all(json_types(item) <= SCALARS for form in forms for item in self.forms(form.get("items"))):
            return None
        return None if kind == "map" else kind

    def attributes(self) -> Json:
        read_only = {path.replace("/", ".") for path in paths(self.schema, "readOnlyProperties")}
        found = {}
        for name in sorted(read_only.union(Schema(self.schema).get_atts.keys())):
            if "*" not in name:
                # Of older types, cfn-lint accepts any property as an attribute. Only the likely ones are offered.
                is_likely = name in read_only or "." not in name and name.endswith(("Name", "Id", "Arn", "Zone", "Block", "Port", "Value"))
                found[name] = without_defaults({"kind": self.attribute_kind(name), "status": None if is_likely else "hidden"})
        return found

    def lifecycle(self, properties: Json, stateful: set[str]) -> Json:
        replacing = paths(self.schema, "createOnlyProperties") + REPLACING.get(self.name, [])
        if "update" not in self.schema.get("handlers", ["update"]):
            replacing = list(properties)
        identifier = paths(self.schema, "primaryIdentifier")
        # An identifier that must be given often names what the resource belongs to, rather than the resource.
        is_name = len(identifier) == 1 and identifier[0] in replacing and identifier[0] in properties
        own_name = self.name.split("::")[-1]
        if is_name and properties[identifier[0]].get("required"):
            is_name = own_name.endswith(identifier[0].removesuffix("Name")) or identifier[0] == own_name
        holds_data = self.name in (stateful | HOLD_DATA) - HOLD_NO_DATA
        return without_defaults({
            "replacing": replacing,
            "maybe_replacing": [path for path in paths(self.schema, "conditionalCreateOnlyProperties") if path not in replacing],
            "unique_name": UNIQUE_NAMES.get(self.name, identifier if is_name else []),
            "deletes_first": self.schema.get("replacementStrategy") == "delete_then_create",
            "contents": "guarded" if self.name in DELETED_ONLY_IF_EMPTY else "data" if holds_data else None,
        })

    def facts(self, stateful: set[str]) -> Json:
        properties = self.properties()
        attributes = self.attributes()
        return without_defaults({
            "properties": properties,
            "open_properties": bool(self.other_values(self.schema)),
            "attributes": attributes,
            "open_attributes": self.name in OPEN_ATTRIBUTES or self.name.startswith("Serverless::"),
        }) | {"aws": self.lifecycle(properties, stateful)}


def read(path: str) -> Any:
    return json.loads((DATA / path).read_text(encoding="utf-8"))


def parts() -> dict[str, str]:
    digests: dict[str, str] = {}
    # Where regions differ, the one that gets new features first wins.
    for region in sorted((file.name for file in (DATA / "schemas/providers").iterdir()), key=lambda name: name == "us-east-1.json"):
        if region.endswith(".json"):
            digests |= read(f"schemas/providers/{region}")
    stateful = {name.removeprefix("AWS::") for name in read("AdditionalSpecs/StatefulResources.json")["ResourceTypes"]}
    services: dict[str, Service] = {}
    names = sorted(name for name in digests if name.count("::") == 2)
    for name in names:
        service = services.setdefault(name.split("::")[1], Service())
        facts = Reader(read(f"schemas/resources/{digests[name]}.json"), service).facts(stateful)
        service.types.append(f"{name} {compact(facts)}")
    assert len({name.lower() for name in services}) == len(services), "two parts would share a file on some systems"
    return {name: service.text() for name, service in services.items()} | {"names": "\n".join(names)}


def main() -> None:
    texts = parts()
    if sys.argv[1:]:
        print(texts[sys.argv[1]])
        return
    packed = {name: zlib.compress(text.encode(), 9) for name, text in texts.items()}
    source = f"cfn-lint {importlib.metadata.version('cfn-lint')}"
    index = "".join(f"{name} {len(part)}\n" for name, part in packed.items())
    (TARGET / "aws-types.txt").write_text(f"# The parts of aws-types.bin, in bytes. Generated from {source} (MIT-0).\n{index}")
    (TARGET / "aws-types.bin").write_bytes(b"".join(packed.values()))
    print(f"{len(texts['names'].split())} types from {source}, in {sum(map(len, packed.values()))} bytes")


if __name__ == "__main__":
    main()
