"""Writes a header's reference as one Markdown page."""
import re
import textwrap
from itertools import groupby

from header import Entry, Header, prototype

WIDTH = 100
# What is quoted as code already, and what should be: names, includes and patterns.
CODE = r'`[^`]*`|<stack/[\w.]+>|\b(?:stack|STACK)_\w+(?:\([^()]*\))?|\b[A-Z]+_[A-Z_]+\*?'


def inline(text: str) -> str:
    def mark(found: re.Match[str]) -> str:
        return f"`{found[1].strip('`')}`" if found[1] else "\\" + found[0]

    return re.sub(rf"({CODE})|[\\*<\[]", mark, text)


def paragraph(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)


def table(heading: str, entries: list[Entry]) -> str:
    def row(entry: Entry) -> str:
        cells = ("<br>".join(f"`{shown(code)}`" for code in entry.code), inline(entry.text))
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    def shown(code: str) -> str:
        return code.split()[1] if code.startswith("#define") else code.rstrip(";")

    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *map(row, entries)])


def blocks_of(entry: Entry) -> list[str]:
    blocks = ["### " + ", ".join(f"`{name}`" for name in entry.names)]
    if not entry.members:
        blocks.append("\n".join(["```c", *(prototype(code, WIDTH) for code in entry.code), "```"]))
    blocks.append(paragraph(inline(entry.text)))
    if entry.members:
        blocks.append(table("Value" if " enum " in entry.code[0] else "Member", entry.members))
    return blocks


def page(header: Header) -> str:
    blocks = [f"# {header.library} reference",
              f"This page is made from the comments in `<{header.include}>`, as the man pages are."]
    blocks += [paragraph((f"**{label}.** " if label else "") + inline(text))
               for label, text in header.paragraphs]
    for section in header.sections:
        blocks.append(f"## {section.title}")
        if section.text:
            blocks.append(paragraph(inline(section.text)))
        for is_constant, entries in groupby(section.entries, lambda entry: entry.is_constant):
            if is_constant:
                blocks.append(table("Constant", list(entries)))
            else:
                blocks += [block for entry in entries for block in blocks_of(entry)]
    return "\n\n".join(blocks) + "\n"
