#!/usr/bin/env python3
"""Strips the indentation of every YAML template in some folders, and compares the recovered outline with the original.

Usage: tools/measure_outlines.py HEATSCOPE FOLDER... [--list]
"""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

VERSION = re.compile(r"^(heat_template_version|HeatTemplateFormatVersion|AWSTemplateFormatVersion):", re.MULTILINE)
Facts = dict[str, set[object]]


def facts(binary: str, text: str) -> Facts:
    run = subprocess.run([binary, "report", "-"], input=text, capture_output=True, encoding="utf-8", check=False)
    report = json.loads(run.stdout)
    resources = report["resources"].items()
    found: Facts = {section: set(report[section]) for section in ("parameters", "conditions", "outputs")}
    found["resources and types"] = {(name, entry["type"]) for name, entry in resources}
    found["edges"] = {
        (name, other) for name, entry in resources for other in entry["depends_on"] + entry["inactive_depends_on"]
    }
    return found


def main() -> None:
    binary, *folders = (argument for argument in sys.argv[1:] if argument != "--list")
    tallies: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*")):
        if path.suffix not in (".yaml", ".yml", ".template") or ".j2" in path.name:
            continue
        text = path.read_text(encoding="utf-8", errors="replace")
        version = VERSION.search(text)
        if not version or not any((original := facts(binary, text)).values()):
            continue
        recovered = facts(binary, re.sub(r"(?m)^[ \t]+", "", text))
        tally = tallies["HOT" if version[1].islower() else "CloudFormation style"]
        tally["templates", "all"] += 1
        tally["templates", "recovered"] += recovered == original
        for kind, expected in original.items():
            tally[kind, "all"] += len(expected)
            tally[kind, "recovered"] += len(expected & recovered[kind])
            tally[kind, "invented"] += len(recovered[kind] - expected)
            if "--list" in sys.argv and expected != recovered[kind]:
                print(path, kind, "missed", list(expected - recovered[kind]), "invented", list(recovered[kind] - expected))
    for style, tally in tallies.items():
        for kind in dict.fromkeys(kind for kind, _ in tally):
            total, right = tally[kind, "all"], tally[kind, "recovered"]
            print(f"{style}, {kind}: {right} of {total} ({right / max(total, 1):.1%}), {tally[kind, 'invented']} invented")


if __name__ == "__main__":
    main()
