#!/usr/bin/env python3
"""Makes the libraries' reference from the comments in their headers."""
import argparse
import sys
from pathlib import Path

import man
import markdown
from header import read_header


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--man", metavar="VERSION", help="write man pages, and not Markdown")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("headers", type=Path, nargs="+", metavar="HEADER")
    arguments = parser.parse_args()

    pages = {}
    for path in arguments.headers:
        try:
            header = read_header(path)
        except ValueError as error:
            sys.exit(f"{path}: {error}")
        if arguments.man:
            pages.update(man.pages(header, arguments.man))
        else:
            pages[f"{header.library}.md"] = markdown.page(header)

    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        (arguments.folder / name).write_bytes(text.encode())


if __name__ == "__main__":
    main()
