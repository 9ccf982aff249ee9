"""Compare heatscope with the Heat engine on seeded random input, valid and invalid.

    python tools/differential templates --count 5000 --seed 1
    python tools/differential projects --count 1000 --seed 1
    python tools/differential updates --count 1000 --seed 1

Needs openstack-heat, python-heatclient, and a reference folder with `conformance` and `reference/`.
The input and the engine's answers stay in --home, so a difference can be looked at and run again.
"""

import argparse
import sys
from pathlib import Path

import projects
import single
import updates

KINDS = {"templates": single.run, "projects": projects.run, "updates": updates.run}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", nargs="?", choices=KINDS, default="templates")
    parser.add_argument("--reference", type=Path, default=Path("../shared"))
    parser.add_argument("--bin", type=Path, default=Path("target/release/heatscope"))
    parser.add_argument("--home", type=Path, default=Path("target/differential"))
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=20, help="how many differences to print")
    parser.add_argument("--engines", type=int, default=2, help="how many engines create stacks at once")
    parser.add_argument("--again", action="store_true", help="use only the answers already in --home")
    options = parser.parse_args()
    return KINDS[options.kind](options)


if __name__ == "__main__":
    sys.exit(main())
