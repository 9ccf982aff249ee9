"""Random values and function calls, mostly of the kind that their place needs."""

import random
from dataclasses import dataclass, field
from typing import Any, Callable

KINDS = ("string", "number", "boolean", "list", "map")
STRINGS = ["aaa", "1_0", " 1 ", "1e3", "%", "{}", "a\nb", "[::1]", "a", "b", "ab", "a,b", "a, b,", "", " ", "x-$a-%b%", "1", "0", "-1", "2.5", "true", "No", "é", "a=b", "a/b?c d"]
NUMBERS = [0, 1, 1, 2, 3, -1, 10, 1.0, 2.5, -0.5, 1e20]
KEYS = ["a", "b", "ab", "$a", "%b%", "1", "c"]
HOT_VERSIONS = (
    "2013-05-23 2014-10-16 2015-04-30 2015-10-15 2016-04-08 2016-10-14 2017-02-24 2017-09-01 2018-03-02 2018-08-31 2021-04-16"
).split()
CFN_VERSIONS = ["2010-09-09", "2012-12-12"]
YAQL = ["$.data", "$.data.len()", "$.data[0]", "$.data.a", "$.data = 1", "str($.data)", "[$.data].flatten()", "$.data = null", "not $.data"]


@dataclass
class Builder:
    """Knows what a template declares, and writes expressions for it."""

    chance: random.Random
    version: str
    # How often a part is of the wrong kind, a name is undeclared, or a function is from another version.
    sloppiness: float
    parameters: dict[str, str] = field(default_factory=dict)
    conditions: list[str] = field(default_factory=list)
    resources: list[str] = field(default_factory=list)
    in_condition: bool = False

    @property
    def is_cfn(self) -> bool:
        return self.version in CFN_VERSIONS

    def pick(self, *choices: Any) -> Any:
        return self.chance.choice(choices)

    def sometimes(self, share: float) -> bool:
        return self.chance.random() < share

    def slips(self) -> bool:
        return self.sometimes(self.sloppiness)

    def several(self, make: Callable[[], Any], least: int = 0, most: int = 3) -> list[Any]:
        return [make() for _ in range(self.chance.randint(least, most))]

    def name(self, declared: list[str]) -> str:
        return self.pick(*declared) if declared and not self.slips() else "undeclared"

    def literal(self, kind: str, depth: int = 1) -> Any:
        return self.shaped(kind, lambda inner: self.literal(inner if depth > 0 else "string", depth - 1))

    def shaped(self, kind: str, part: Callable[[str], Any]) -> Any:
        if kind == "any":
            kind = self.pick(*KINDS, "string", "null")
        if kind in ("list", "strings", "lists", "maps"):
            item = {"list": "any", "strings": "string", "lists": "list", "maps": "map"}[kind]
            return self.several(lambda: part(item))
        if kind == "map":
            return dict(self.several(lambda: (self.pick(*KEYS), part("any"))))
        return self.pick(*{"string": STRINGS, "number": NUMBERS, "boolean": [True, False], "null": [None]}[kind])

    def value(self, kind: str, depth: int) -> Any:
        if self.slips():
            kind = "any"
        if kind == "any" and self.sometimes(0.8):
            kind = self.pick(*KINDS, "string", "strings")
        if depth > 0 and self.sometimes(0.6):
            calls = self.cfn_calls(depth - 1) if self.is_cfn else self.hot_calls(kind, depth - 1)
            fitting = [
                (name, make)
                for name, gives, since, until, make in calls
                if (gives in (kind, "any") or kind in ("any", "list") and gives == "strings")
                and (since <= self.version <= until or self.slips())
            ]
            if fitting and not self.in_condition:
                name, make = self.pick(*fitting)
                return {name: make()}
        if self.sometimes(0.3) and (read := self.read(kind)):
            return read
        return self.shaped(kind, lambda inner: self.value(inner, depth - 1) if depth > -1 else self.literal("string"))

    def read(self, kind: str) -> Any:
        names = [name for name, own in self.parameters.items() if kind in (own, "any") or (kind, own) == ("list", "strings")]
        if self.resources and kind in ("string", "any") and not self.in_condition and self.sometimes(0.2):
            return self.resource_read()
        if not names:
            return None
        if self.is_cfn:
            return {"Ref": self.name(names)}
        path = self.several(lambda: self.pick(*KEYS, 0, 1, -1, "0"), 0, 2)
        return {"get_param": [self.name(names), *path] if self.sometimes(0.25) else self.name(names)}

    def resource_read(self) -> Any:
        name = self.name(self.resources)
        if self.is_cfn:
            return self.pick({"Ref": name}, {"Fn::GetAtt": [name, "a"]})
        path = [0 if self.slips() else "show", *self.several(lambda: self.pick("a", 0), 0, 1)]
        return self.pick({"get_resource": name}, {"get_attr": [name] if self.sometimes(0.1) else [name, *path]})

    def cfn_calls(self, depth: int) -> list[tuple[str, str, str, str, Callable[[], Any]]]:
        def v(kind: str) -> Any:
            return self.value(kind, depth)

        first, last = "2010", "2012-12-12"
        old = first, "2013-05-23"
        members = [".member.0.Name=a", ".member.0.Value=1", ".member.1.Name=b", ".member.1.Value=", ".member.x", "a"]
        calls = [
            ("Fn::Join", "string", *old, lambda: [v("string"), v("strings")]),
            ("Fn::Base64", "string", *old, lambda: v("string")),
            ("Fn::Split", "strings", *old, lambda: [self.pick(",", "a", v("string")), v("string")]),
            ("Fn::Replace", "string", *old, lambda: [v("map"), v("string")]),
            ("Fn::Select", "any", first, "2015-04-30", lambda: self.selection(v)),
            ("Fn::MemberListToMap", "map", *old, lambda: ["Name", "Value", self.several(lambda: self.pick(*members), 0, 5)]),
            ("Fn::GetAZs", "strings", *old, lambda: ""),
        ]
        if self.is_cfn:
            calls.append(("Fn::FindInMap", "any", *old, lambda: [self.name(["M"]), self.name(["a", "b"]), self.name(["k"])]))
        if self.is_cfn and self.conditions:
            calls.append(("Fn::If", "any", first, last, lambda: [self.name(self.conditions), v("any"), v("any")]))
        return calls

    def selection(self, v: Callable[[str], Any]) -> list[Any]:
        return self.pick([self.pick(0, 1, "1", -1, v("number")), v("list")], [v("string"), v("map")], [0, '["a"]'], ["a", ""])

    def hot_calls(self, kind: str, depth: int) -> list[tuple[str, str, str, str, Callable[[], Any]]]:
        def v(inner: str) -> Any:
            return self.value(inner, depth)

        def some(**parts: Callable[[], Any]) -> dict[str, Any]:
            return {key: make() for key, make in parts.items() if self.sometimes(0.6)}

        def replacement() -> dict[str, Any]:
            return {"template": self.pick("x-$a-%b% ab", v("string")), "params": placeholders()}

        def placeholders() -> Any:
            written = dict(self.several(lambda: (self.pick(*KEYS), v(self.pick("string", "string", "number", "any")))))
            return v("map") if self.sometimes(0.3) else written

        def repetition() -> dict[str, Any]:
            loops = dict(self.several(lambda: (self.pick(*KEYS), v(self.pick("strings", "strings", "list", "map"))), 1, 2))
            extra = {"permutations": v("boolean")} if self.sometimes(0.3) else {}
            return {"for_each": loops, "template": v("any"), **extra}

        def url() -> dict[str, Any]:
            texts = {key: lambda: v("string") for key in ("username", "password", "path", "fragment")}
            host, port = lambda: self.pick("h", "::1", "[::1]", v("string")), lambda: self.pick(80, "443", 0, v("number"))
            return some(scheme=lambda: self.pick("http", "x", v("string")), host=host, port=port, query=lambda: v("map"), **texts)

        def lists_to_join() -> list[Any]:
            return self.several(lambda: v(self.pick("strings", "strings", "maps", "list")), 1, 2) if self.version >= "2015-10" else [v("strings")]

        def branches() -> list[Any]:
            return [self.condition(depth), *(v(kind) for _ in range(self.pick(1, 2, 2, 2) if self.version >= "2021" or self.slips() else 2))]

        calls = [
            ("list_join", "string", "2014-10-16", lambda: [v("string"), *lists_to_join()]),
            ("str_replace", "string", "2013-05-23", replacement),
            ("str_replace_strict", "string", "2017-02-24", replacement),
            ("str_replace_vstrict", "string", "2017-09-01", replacement),
            ("digest", "string", "2015-04-30", lambda: [self.name(["md5", "sha1", "SHA256", "sha512", "sha224", "sha384"]), v("string")]),
            ("str_split", "strings", "2015-10-15", lambda: [self.pick(",", v("string")), v("string")]),
            ("str_split", "string", "2015-10-15", lambda: [",", v("string"), self.pick(0, 0, "0", -1, v("number"))]),
            ("make_url", "string", "2017-09-01", url),
            ("repeat", "list", "2015-04-30", repetition),
            ("map_merge", "map", "2016-04-08", lambda: v("maps")),
            ("map_replace", "map", "2016-10-14", lambda: [v("map"), some(keys=lambda: v("map"), values=lambda: v("map"))]),
            ("filter", "list", "2017-02-24", lambda: [v("list"), v("list")]),
            ("list_concat", "list", "2017-09-01", lambda: v("lists")),
            ("list_concat_unique", "list", "2017-09-01", lambda: v("lists")),
            ("contains", "boolean", "2017-09-01", lambda: [v("any"), v("list")]),
            ("yaql", "any", "2016-10-14", lambda: {"expression": "$.data +" if self.slips() else self.pick(*YAQL[:1] * 12, *YAQL), "data": v(kind)}),
            ("if", "any", "2016-10-14", branches),
            ("equals", "boolean", "2016-10-14" if self.slips() else "9999", lambda: [v("any"), v("any")]),
        ]
        return [(name, gives, since, "9999", make) for name, gives, since, make in calls] + self.cfn_calls(depth)

    def condition(self, depth: int) -> Any:
        outer, self.in_condition = self.in_condition, True
        try:
            return self.test(depth)
        finally:
            self.in_condition = outer

    def test(self, depth: int) -> Any:
        def spelt(name: str) -> str:
            return f"Fn::{name.title()}" if self.is_cfn else name

        def inner() -> Any:
            return self.test(depth - 1)

        if self.slips():
            self.in_condition = self.sometimes(0.5)
            return self.value("any", 1)
        forms: list[Callable[[], Any]] = [
            lambda: self.pick(True, False),
            lambda: self.read("boolean") or True,
            lambda: {spelt("equals"): [self.value("any", 0), self.value("any", 0)]},
            lambda: {spelt("equals"): [self.read("any") or "a", self.literal("any")]},
        ]
        if self.conditions:
            forms += [lambda: self.name(self.conditions)] * 3
        if depth > 0:
            forms.append(lambda: {spelt("not"): [inner()] if self.is_cfn != self.slips() else inner()})
            forms += [lambda: {spelt(self.pick("and", "or")): self.several(inner, 1 if self.slips() else 2)}] * 2
        if self.version >= "2017-09-01" or self.slips():
            forms.append(lambda: {"contains": [self.value("any", 0), self.value("list", 0)]})
            forms.append(lambda: {"yaql": {"expression": self.pick("$.data = 1", "not $.data", "$.data" if self.slips() else "true"), "data": self.value("any", 0)}})
        return self.pick(*forms)()
