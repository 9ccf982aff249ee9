"""Runs generated folders through a running engine, keeps its answers, and lists where heatscope differs."""

import argparse
import collections
import hashlib
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable

Json = dict[str, Any]
# Text by path, laid out as live_heat.py expects.
Files = dict[str, str]
Generate = Callable[[random.Random], Files]
# Given heatscope, a folder and the engine's answer, says how the two differ.
Compare = Callable[[Path, Path, Json], list[str]]

ANSWER = "answer.json"
# An engine slows down as its database fills.
FOLDERS_PER_ENGINE = 100


def write_folder(home: Path, files: Files) -> Path:
    """The name comes from the contents, so an answer holds for as long as the generator gives the same files."""
    folder = home / hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:10]
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


def ask_engine(reference: Path, folders: list[Path]) -> None:
    command = [sys.executable, reference / "reference/live_heat.py", *folders]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as engine:
        for line in engine.stdout or []:
            (Path(json.loads(line)["folder"]) / ANSWER).write_text(line)


def run(options: argparse.Namespace, generate: Generate, compare: Compare) -> int:
    home = options.home / options.kind
    folders = [write_folder(home, generate(random.Random(f"{options.seed}/{index}"))) for index in range(options.count)]
    if not options.again:
        waiting = [folder for folder in folders if not (folder / ANSWER).exists()]
        batches = [waiting[start : start + FOLDERS_PER_ENGINE] for start in range(0, len(waiting), FOLDERS_PER_ENGINE)]
        with ThreadPoolExecutor(options.engines) as pool:
            list(pool.map(lambda batch: ask_engine(options.reference, batch), batches))
    statuses = collections.Counter[str]()
    differing = 0
    for folder in folders:
        if not (folder / ANSWER).exists():
            statuses["no answer"] += 1
            continue
        answer = json.loads((folder / ANSWER).read_text())
        statuses[answer["status"]] += 1
        differences = compare(options.bin.resolve(), folder, answer)
        differing += bool(differences)
        if differences and differing <= options.show:
            print(folder, *differences, sep="\n    ")
    print(f"the engine: {dict(statuses)}; {differing} differ")
    return 1 if differing or statuses["no answer"] else 0
