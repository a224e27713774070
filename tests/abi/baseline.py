#!/usr/bin/env python3
"""Compares an installed build with the interfaces recorded in this folder, or records them anew."""
import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import libraries
import schemas

HERE = Path(__file__).resolve().parent
PROVIDERS = ("cloudinit", "script", "stack")


def installed_libraries(prefix: Path) -> Iterator[tuple[str, Path, Path]]:
    """The name, the shared library and the header of each."""
    lib, include = prefix / "lib", prefix / "include" / "stack"
    yield "libstack", lib / "libstack.so", include / "stack.h"
    yield "libstack-plugin", lib / "libstack-plugin.so", include / "plugin.h"
    name = "libstack-plugin-test"
    with tempfile.TemporaryDirectory() as scratch:
        shared = libraries.share(lib / f"{name}.a", "stack_tf_test_*", Path(scratch))
        yield name, shared, include / "plugin_test.h"


def check(prefix: Path, folder: Path) -> list[str]:
    problems = []
    for name, library, header in installed_libraries(prefix):
        problems += libraries.breaks(folder / name, library, header)
    for name in PROVIDERS:
        recorded = json.loads((folder / f"schema-{name}.json").read_text())
        problems += schemas.breaks(recorded, schemas.dump(prefix, name))
    return problems


def renew(prefix: Path, folder: Path) -> None:
    for name, library, header in installed_libraries(prefix):
        libraries.record(folder / name, library, header)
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
