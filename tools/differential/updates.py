"""Compares `heatscope diff` with a running engine: which updates it refuses, and which resources it replaces."""

import argparse
import json
import subprocess
from pathlib import Path

import live
from live import Json
from update_projects import random_update

DIFF = "diff old/t.yaml new/t.yaml --old-environment old-env.yaml --new-environment new-env.yaml --format json"
REFUSALS = ("is restricted for resource", "Update to propert", "immutable and may not be updated")
# To Heat, a mapping from or to OS::Heat::None is a replacement too.
NEW_ID = ("replaced", "created", "deleted")


def compare(binary: Path, folder: Path, answer: Json) -> list[str]:
    """Nothing in these projects depends on a cloud, so "may be replaced" counts as a difference."""
    is_refused = any(refusal in answer["reason"] for refusal in REFUSALS)
    if answer["status"] != "UPDATE_COMPLETE" and not is_refused:
        return []  # A version is not valid on its own, which is what the projects are for.
    done = subprocess.run([binary, *DIFF.split()], cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        return [f"no comparison: {done.stderr[:300]}"]
    details = json.loads(done.stdout)["details"]
    refused = [detail["name"] for detail in details if detail["effect"] == "update refused"]
    if is_refused:
        return [] if refused else [f"Heat refuses: {answer['reason'][:300]}"]
    if refused:
        return [f"Heat does not refuse {refused}"]
    marks = {detail["name"]: detail["effect"] for detail in details if detail["kind"] == "resource"}
    missed = [f"Heat replaces {name}, marked {marks.get(name)}" for name in answer["replaced"] if marks.get(name) not in NEW_ID]
    return missed + [f"Heat keeps {name}, marked {marks[name]}" for name in answer["kept"] if marks.get(name)]


def run(options: argparse.Namespace) -> int:
    return live.run(options, random_update, compare)
