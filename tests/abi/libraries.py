"""A library's binary interface: what abidiff sees, and the header's constants, which it does not.

A baseline is two files, STEM.abi and STEM.constants.
"""
import re
import subprocess
import tempfile
from pathlib import Path


def describe(library: Path, header: Path) -> str:
    """Without paths, line numbers or private types, so that it is the same on every machine."""
    text = subprocess.check_output(
        ["abidw", "--headers-dir", str(header.parent), "--drop-private-types",
         "--drop-undefined-syms", "--exported-interfaces-only", "--no-corpus-path",
         "--no-comp-dir-path", "--no-show-locs", "--short-locs", "--no-architecture",
         "--no-elf-needed", "--no-parameter-names", "--type-id-style", "hash", str(library)],
        text=True)
    if "<function-decl" not in text:
        raise RuntimeError(f"{library} has no debug information")
    return text


def constants(header: Path) -> dict[str, str]:
    macros = subprocess.check_output(["cc", "-dM", "-E", f"-I{header.parents[1]}", str(header)],
                                     text=True)
    return dict(sorted(re.findall(r"^#define (STACK_(?!VERSION_)\w+) (\d\w*)$", macros,
                                  re.MULTILINE)))


def record(stem: Path, library: Path, header: Path) -> None:
    stem.with_suffix(".abi").write_text(describe(library, header))
    stem.with_suffix(".constants").write_text(
        "".join(f"{name} {value}\n" for name, value in constants(header).items()))


def breaks(stem: Path, library: Path, header: Path) -> list[str]:
    """New functions, constants and enum values pass."""
    old = dict(line.split() for line in stem.with_suffix(".constants").read_text().splitlines())
    new = constants(header)
    problems = [f"{name} was {value} and is {new.get(name, 'gone')}"
                for name, value in old.items() if new.get(name) != value]

    baseline, current = stem.with_suffix(".abi"), describe(library, header)
    with tempfile.NamedTemporaryFile("w", suffix=".abi") as file:
        file.write(current)
        file.flush()
        result = subprocess.run(["abidiff", "--no-added-syms", str(baseline), file.name],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return problems + ([f"{library.name}: {result.stdout}"] if result.returncode else [])
