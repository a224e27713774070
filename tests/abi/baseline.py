#!/usr/bin/env python3
"""Compares an installed build with the interfaces recorded in this folder, or records them anew."""
import argparse
import json
import sys
from pathlib import Path

import libraries
import schemas

HERE = Path(__file__).resolve().parent
PROVIDERS = ("cloudinit", "script", "stack")


def installed_library(prefix: Path) -> tuple[Path, Path]:
    return prefix / "lib/libstack.so", prefix / "include/stack/stack.h"


def check(prefix: Path, folder: Path) -> list[str]:
    problems = libraries.breaks(folder / "libstack", *installed_library(prefix))
    for name in PROVIDERS:
        recorded = json.loads((folder / f"schema-{name}.json").read_text())
        problems += schemas.breaks(recorded, schemas.dump(prefix, name))
    return problems


def renew(prefix: Path, folder: Path) -> None:
    libraries.record(folder / "libstack", *installed_library(prefix))
    for name in PROVIDERS:
        text = json.dumps(schemas.dump(prefix, name), indent=1, sort_keys=True)
        (folder / f"schema-{name}.json").write_text(text + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "renew"])
    parser.add_argument("prefix", type=Path, nargs="?", default=HERE.parents[1] / "build/prefix",
                        help="a build with debug information (default: build/prefix)")
    parser.add_argument("--baselines", type=Path, default=HERE, metavar="FOLDER")
    arguments = parser.parse_args()
    if arguments.action == "renew":
        renew(arguments.prefix, arguments.baselines)
        return 0
    problems = check(arguments.prefix, arguments.baselines)
    print("\n".join(problems) or "No break.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
