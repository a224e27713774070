"""Writes the symbols of an ELF version script in the form that another system's linker takes.

usage: exports.py SYSTEM MAP-FILE OUTPUT
"""
import re
import sys
from pathlib import Path


def convert(system: str, script: str) -> str:
    names = re.findall(r"^\s+(\w+);$", script, re.MULTILINE)
    if system == "windows":
        return "EXPORTS\n" + "".join(f"    {name}\n" for name in names)
    if system == "darwin":
        return "".join(f"_{name}\n" for name in names)
    return script


if __name__ == "__main__":
    Path(sys.argv[3]).write_text(convert(sys.argv[1], Path(sys.argv[2]).read_text()))
