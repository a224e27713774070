"""Writes the symbols of an ELF version script in the form that another system's linker takes,
or for the system "debian" as the symbols file of a package.

usage: exports.py SYSTEM MAP-FILE OUTPUT
"""
import re
import sys
from pathlib import Path


def names_in(script: str) -> list[str]:
    return re.findall(r"^\s+(\w+);$", script, re.MULTILINE)


def debian_symbols(script: str) -> str:
    """Each version node is named for the release that added its symbols."""
    nodes = re.findall(r"^(LIBSTACK_([\d.]+)) \{(.*?)^\}", script, re.MULTILINE | re.DOTALL)
    lines = sorted(f" {name}@{node} {release}\n"
                   for node, release, body in nodes for name in [node, *names_in(body)])
    return ("libstack.so.0 libstack0 #MINVER#\n* Build-Depends-Package: libstack-dev\n"
            + "".join(lines))


def convert(system: str, script: str) -> str:
    names = names_in(script)
    if system == "debian":
        return debian_symbols(script)
    if system == "windows":
        return "EXPORTS\n" + "".join(f"    {name}\n" for name in names)
    if system == "darwin":
        return "".join(f"_{name}\n" for name in names)
    return script


if __name__ == "__main__":
    Path(sys.argv[3]).write_text(convert(sys.argv[1], Path(sys.argv[2]).read_text()))
