"""Compare heatscope's yaql with Python's (pip install yaql).

    python tools/compare_yaql.py --bin target/release/heatscope --count 20000   # seeded random expressions
    python tools/compare_yaql.py --record                                       # refresh tests/fixtures/yaql.json
"""

import argparse
import collections.abc  # noqa: F401  (yaql uses it without importing it)
import json
import random
import re
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import yaql
from yaql.language import exceptions

warnings.simplefilter("ignore")
FIXTURE = Path(__file__).resolve().parent.parent / "tests/fixtures/yaql.json"
ENGINE = yaql.YaqlFactory().create({"yaql.limitIterators": 2000})
CONTEXT = yaql.create_context()
BATCH = 500

# A capital letter is a hole for an expression of that kind: Text, Number, Boolean, List, Dict, Set, Regex, Anything,
# and an Expression in which `$` is an item.
FORMS = {
    "T": """'a' | "a,b, c" | '' | ' é x ' | `\\d` | '1\\t\\x41' | '12' | word | $.data.text | $.data.names[N] | T + T
        | concat(T, T) | str(A) | T.toUpper() | T.toLower() | T.trim() | T.trim(T) | T.trimLeft(T) | T.trimRight()
        | T.replace(T, T) | T.replace(T, T, N) | T.replace(D) | T.substring(N) | T.substring(N, N) | L.join(T)
        | T.join(L) | T * N | T.norm() | R.search(T) | R.search(T, $2.value) | R.replace(T, '<\\\\1>') | hex(N)
        | T.replace(R, T, N) | R.replaceBy(T, str($.start)) | escapeRegex(T) | max(T, T)""",
    "N": """0 | 1 | 2 | 3 | -1 | -2 | 2.5 | $.data.count | N + N | (N - N) | N * N | N / N | N mod N | -N | abs(N)
        | len(A) | L.len() | L.count() | L.sum() | L.sum(N) | L.max() | L.min(N) | min(N, N) | int(A) | float(A)
        | round(N) | round(N, 1) | pow(N, N) | sign(N) | T.indexOf(T) | T.indexOf(T, N) | T.lastIndexOf(T, N, N)
        | L.indexOf(A) | L.lastIndexOf(A) | L.indexWhere(E) | L.lastIndexWhere(E) | selectCase(B, B) | S.len()
        | bitwiseAnd(N, N) | bitwiseXor(N, N) | shiftBitsLeft(N, N) | shiftBitsRight(N, N)""",
    "B": """true | false | A = A | (A != A) | N < N | (T >= T) | (A > A) | (not A) | (A and A) | (A or A) | (A in L)
        | T in T | L.contains(A) | D.containsKey(T) | D.containsValue(A) | L.any() | L.all() | L.any(E) | L.all(E)
        | T.isEmpty() | isEmpty(T, false) | T.startsWith(T, T) | T.endsWith(T) | T =~ R | (T !~ T) | R.matches(T)
        | isList(A) | isDict(A) | isString(A) | isNumber(A) | isInteger(A) | isSet(A) | isIterable(A) | bool(A)
        | S < S | S = S | A in S | L = L | D = D""",
    "L": """[] | [1, 2, 2, 3] | $.data.names | $.data.rows | $.data.nested | [A, A] | list(A, L) | (L + L) | (L * N)
        | L.where(E) | L.select(E) | L.selectMany(E) | L.flatten() | L.distinct() | L.distinct(E) | L.toList()
        | L.skip(N) | L.take(N) | L.takeWhile(E) | L.skipWhile(E) | L.append(A) | L.concat(L) | L.reverse()
        | L.orderBy(E) | L.orderByDescending(E).thenBy(E) | L.groupBy(E) | L.groupBy(E, E, E) | L.enumerate(N)
        | L.groupBy(E, $, [$[0], $[1].len()]) | L.zip(L) | L.zipLongest(L, default => A) | L.slice(N) | L.splitAt(N)
        | L.splitWhere(E) | L.sliceWhere(E) | L.insert(N, A) | L.insertMany(N, L) | L.delete(N, N) | L.replace(N, A)
        | L.replaceMany(N, L, N) | L.accumulate($1 + $2) | L.join(L, $1 = $2, [$1, $2]) | L.defaultIfEmpty(L)
        | L.name | range(N) | range(N, N, N) | A.repeat(2) | L.cycle().take(3) | D.keys().toList() | D.values()
        | D.items().toList() | T.split() | T.split(T, N) | T.rightSplit(maxSplits => N) | T.rightSplit(T, N)
        | T.toCharArray() | R.split(T) | T.split(R, N) | R.searchAll(T) | S.orderBy($) | examine(A, A)
        | generate(N, $ < 5, $ + 2)""",
    "D": """{} | $.data.map | $.data.rows[0] | {a => A, T => A} | dict(b => A) | dict(L) | dict(D.items()) | (D + D)
        | L.toDict(E, E) | D.set(T, A) | D.set(D) | D.set(a => A) | D.delete(T) | D.deleteAll(L) | D.mergeWith(D)
        | D.mergeWith(D, $1 + $2, $1) | D.mergeWith(D, maxLevels => 1)""",
    "S": "set(1, 2) | set(A) | L.toSet() | S.union(S) | S.intersect(S) | (S - S) | (S + S) | S.add(A) | S.remove(A)",
    "R": r"""regex('(a)') | regex('(\\w)(,)?') | regex('( *)') | regex('(A|É)', true) | regex('^(.)', multiLine => true)
        | regex(`(\d+)$`)""".replace("(A|É)", "([ZÉ])"),
    "A": """T | N | B | L | D | T | N | L | null | L[N] | D[T] | D[T, A] | D.a | D?.b | D.get(T) | D.get(a, A)
        | L.first() | L.first(A) | L.last(default => A) | L.single() | L.reduce($1 + $2) | L.aggregate([$1, $2], A)
        | coalesce(A, A) | switch(A => A, B => A) | N.switchCase(A, A) | (let(x => A) -> [$x, A])
        | (let(A, y => L) -> [$1, $y, $y]) | (L.unpack(p, q) -> $q) | (def(f, E) -> f(A)) | A.assert(E)""",
    "E": "$ | $ | $ != null | $ > 1 | $ = 2 | str($) | [$, 1] | $[0] | $.name | isString($) | len($) | $ + $ | true | N",
}
CHOICES = {kind: [form.strip() for form in forms.split("|")] for kind, forms in FORMS.items()}
HOLE = re.compile(r"\b[TNBLDSRAE]\b")


def expression(kind: str, depth: int, chance: random.Random) -> str:
    if chance.random() < 0.02:
        kind = "A"
    forms = [form for form in CHOICES[kind] if depth > 0 or not HOLE.search(form)]
    form = chance.choice(CHOICES["A"][:9] if kind == "A" and depth <= 0 else forms)
    return HOLE.sub(lambda hole: expression(hole[0], depth - chance.randint(1, 2), chance), form)


def damaged(text: str, chance: random.Random) -> str:
    at = chance.randrange(len(text))
    return text[:at] + chance.choice(["", "", *"(),.[]'$ -=", "=>", "__", " not "]) + text[at + 1 :]


def python_answer(text: str, data: Any) -> Any:
    try:
        statement = ENGINE(text)
    except (exceptions.YaqlParsingException, UnicodeDecodeError):
        return "<syntax>"
    try:
        result = statement.evaluate({"data": data}, CONTEXT.create_child_context())
        return json.loads(json.dumps(result, default=list))
    except Exception:
        return "<fails>"


def our_answers(binary: str, texts: list[str], data: Any) -> list[Any]:
    """One output a line, so that a problem's line says whose it is."""
    calls = ({"value": {"yaql": {"expression": text, "data": data}}} for text in texts)
    lines = "".join(f"  o{index}: {json.dumps(call)}\n" for index, call in enumerate(calls))
    template = f"heat_template_version: rocky\noutputs:\n{lines}"
    report = json.loads(subprocess.run([binary, "report", "-"], input=template, capture_output=True, text=True).stdout)
    answers = [report["outputs"][f"o{index}"]["value"] for index in range(len(texts))]
    for problem in report["diagnostics"]:
        if problem["code"] == "function-failed":
            answers[problem["line"] - 3] = "<syntax>" if "cannot parse" in problem["message"] else "<fails>"
    return answers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bin", default="target/release/heatscope")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    fixture = json.loads(FIXTURE.read_text())
    data = fixture["data"]
    if options.record:
        pairs = (f"{json.dumps(text)}: {json.dumps(python_answer(text, data))}" for text in fixture["answers"])
        FIXTURE.write_text(f'{{"data": {json.dumps(data)},\n"answers": {{\n' + ",\n".join(pairs) + "\n}}\n")
        return 0
    chance = random.Random(options.seed)
    texts = [expression(chance.choice("TNBLLDAA"), chance.randint(1, 3), chance) for _ in range(options.count)]
    texts = [damaged(text, chance) if chance.random() < 0.05 else text for text in texts]
    tally = collections.Counter[str]()
    for start in range(0, len(texts), BATCH):
        batch = texts[start : start + BATCH]
        for text, ours in zip(batch, our_answers(options.bin, batch, data)):
            theirs = python_answer(text, data)
            if "$unknown" in json.dumps(ours):
                tally["not evaluated"] += 1
            elif json.dumps(ours) == json.dumps(theirs):
                tally["both refuse" if ours in ("<fails>", "<syntax>") else "same value"] += 1
            else:
                tally["different"] += 1
                print(f"{text}\n    yaql: {json.dumps(theirs)[:200]}\n    ours: {json.dumps(ours)[:200]}")
    print(dict(tally))
    return 1 if tally["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
