"""Compare `heatscope render` with Python's Jinja2 on every template of some TripleO trees (pip install jinja2 pyyaml).

    python tools/compare_jinja.py --bin target/release/heatscope TREE...

Each file must come out as the same text. With --write, Jinja2's files are also written to a copy of the tree.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator

import jinja2
import yaml

Variables = dict[str, Any]


def load(path: Path) -> Any:
    return yaml.safe_load(path.read_text()) if path.exists() else None


def targets(tree: Path, source: Path, roles: list[Variables], networks: list[Variables]) -> Iterator[tuple[str, Variables]]:
    """Each file name that a source renders to, with the variables for it."""
    if source.name.endswith(".role.j2.yaml"):
        for role in roles:
            name = f"{role['name'].lower()}-{source.name.removesuffix('.role.j2.yaml')}.yaml"
            if "network/config" in source.relative_to(tree).as_posix():
                name = role.get("deprecated_nic_config_name") or f"{role['name'].lower()}.yaml"
            yield name, {"role": role if "{{role.name}}" in source.read_text() else role["name"], "networks": networks}
    elif source.name.endswith(".network.j2.yaml"):
        word = "port" if source.parent.name.endswith("ports") else "network"
        for network in (network for network in networks if network.get("enabled") is not False):
            stem = source.name.removesuffix(".network.j2.yaml")
            yield stem.replace(word, network["name_lower"]) + ".yaml", {"network": network}
    else:
        yield source.name.removesuffix(".j2.yaml") + ".yaml", {"roles": roles, "networks": networks}


def python_renderings(tree: Path, roles_file: Path, networks_file: Path) -> Iterator[tuple[Path, str | None]]:
    roles, networks = load(roles_file) or [], load(networks_file) or []
    for index, network in enumerate(networks):
        network["idx"] = index
        if network.get("enabled") is not False and not network.get("name_lower"):
            network["name_lower"] = network["name"].lower()
    excluded = {tree / name for name in (load(tree / "j2_excludes.yaml") or {}).get("name", [])}
    for source in sorted(tree.rglob("*.j2.yaml")):
        environment = jinja2.Environment(loader=jinja2.FileSystemLoader([source.parent, tree]))
        template = environment.from_string(source.read_text())
        for name, variables in targets(tree, source, roles, networks):
            if source.parent / name not in excluded:
                try:
                    yield source.parent / name, template.render(**variables)
                except (jinja2.TemplateError, TypeError):
                    yield source.parent / name, None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", nargs="+", type=Path)
    parser.add_argument("--bin", default="target/release/heatscope")
    parser.add_argument("--roles-file", default="roles_data.yaml", help="inside each tree")
    parser.add_argument("--networks-file", default="network_data.yaml", help="inside each tree")
    parser.add_argument("--write", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    different = 0
    for tree in options.trees:
        roles, networks, count = tree / options.roles_file, tree / options.networks_file, 0
        if options.write:
            shutil.copytree(tree, options.write / tree.name, dirs_exist_ok=True)
        for path, expected in python_renderings(tree, roles, networks):
            count += 1
            done = subprocess.run([options.bin, "render", path, "-r", roles, "-n", networks], capture_output=True, text=True)
            if (done.stdout if done.returncode == 0 else None) != expected:
                different += 1
                print(f"{path}: {done.stderr[:400] or ('Jinja2 fails' if expected is None else 'other text')}")
            if options.write and expected is not None:
                (options.write / tree.name / path.relative_to(tree)).write_text(expected)
        print(f"{tree}: {count} files")
    print(f"{different} differ")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
