"""Single templates, valid and invalid, against the engine's validation and preview."""

import argparse
import collections
import json
import random
import re
import shutil
import subprocess
import sys
from typing import Any

import yaml
from templates import random_case

CHECKS = "graph,values,errors,implicit,schema"
# Before the reference tries the real types, it validates with stand-ins, which accept neither of these.
STAND_IN_ARTEFACTS = ("deletion policy not supported", "update_policy", "UpdatePolicy")


def record(options: argparse.Namespace) -> collections.Counter[str]:
    sys.path.insert(0, str(options.reference / "reference"))
    from heat_engine import ask

    for folder in ("corpus", "answers"):
        shutil.rmtree(options.home / folder, ignore_errors=True)
        (options.home / folder).mkdir(parents=True)
    tally = collections.Counter[str]()
    with (options.home / "answers/random.alone.jsonl").open("w") as answers:
        for index in range(options.count):
            text, values = random_case(random.Random(f"{options.seed}/{index}"))
            answer: dict[str, Any] = ask(text, values)
            if is_blind_spot(text, values, answer):
                tally["left out"] += 1
                continue
            tally[next((key for key in ("error", "schema_error") if key in answer), "accepted")] += 1
            (options.home / f"corpus/{index}.yaml").write_text(text)
            answers.write(json.dumps({"template": f"{index}.yaml", "parameters": values, "heat": answer}, default=list) + "\n")
    return tally


def is_blind_spot(text: str, values: dict[str, Any], answer: dict[str, Any]) -> bool:
    error = answer.get("error", "")
    if "Unrecognized value 'None'" in error:
        return True  # What the engine says of a boolean parameter without a value.
    if missing := re.search(r"The Parameter \((.*)\) was not provided", error):
        # The engine needs a value for every parameter; to heatscope, one without a value is unknown.
        template = yaml.safe_load(text)
        declared = template.get("parameters") or template.get("Parameters")
        return isinstance(declared, dict) and missing[1] in declared and values.get(missing[1]) is None
    return any(artefact in error for artefact in STAND_IN_ARTEFACTS)


def run(options: argparse.Namespace) -> int:
    if not options.again:
        print("the engine:", dict(record(options)), flush=True)
    conformance = [sys.executable, options.reference / "conformance", "--home", options.home, "--check", CHECKS]
    return subprocess.run([*conformance, "--bin", options.bin, "--show", str(options.show)]).returncode
