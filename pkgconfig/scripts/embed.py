"""Writes the C table of project templates: embed.py OUTPUT NAME... -- FILE..."""
import json
import sys
from pathlib import Path


def main(output: str, *arguments: str) -> None:
    split = arguments.index("--")
    lines = ['#include "stackctl/provider/new/scaffold.h"',
             "const scaffold_template scaffold_templates[] = {"]
    for name, file in zip(arguments[:split], arguments[split + 1:]):
        values = ",".join(str(byte) for byte in Path(file).read_bytes() + b"\0")
        folder = Path(file).parent.name
        only_for = "NULL" if folder == "templates" else json.dumps(folder)
        lines.append(f"{{{json.dumps(name)}, {only_for}, (const unsigned char[]){{{values}}}}},")
    Path(output).write_text("\n".join([*lines, "{0}};", ""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
