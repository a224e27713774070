"""Writes a header's reference as man pages: one for the library, and one for each section, which
is found under every function and type in it."""
import re

from header import Entry, Header, Section, prototype

WIDTH = 70


def literal(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"(?m)^(?=\.)", r"\\&", text)


def inline(text: str) -> str:
    """Parameters are in italics and the library's names in bold, neither of them hyphenated."""
    def mark(found: re.Match[str]) -> str:
        return rf"\%\fI{found[1]}\fP" if found[1] else rf"\%\fB{found[0]}\fP"

    return re.sub(r"`([^`]*)`|\b(?:stack|STACK)_\w+", mark, literal(text))


def example(code: str) -> list[str]:
    return [".EX", literal(code), ".EE"]


def declarations(entry: Entry) -> list[str]:
    return example("\n".join(prototype(code, WIDTH) for code in entry.code))


def start(header: Header, version: str, names: list[str], summary: str) -> list[str]:
    return [f'.TH "{literal(names[0])}" 3 "" "libstack {version}"', ".ad l",
            ".SH NAME", literal(f"{', '.join(names)} - {summary}"),
            ".SH SYNOPSIS", *example(f"#include <{header.include}>"),
            ".PP", inline(f"Build with `pkg-config --cflags --libs {header.library}`."),
            ".SH DESCRIPTION"]


def page_names(section: Section) -> list[str]:
    """Not the constants: on macOS and Windows, one could be the same file as a function."""
    return [name for name in section.names if name.islower()]


def section_page(header: Header, version: str, section: Section) -> list[str]:
    summary = section.title[0].lower() + section.title[1:]
    lines = start(header, version, page_names(section), summary)
    if section.text:
        lines.append(inline(section.text))
    for entry in section.entries:
        lines += [".PP", *declarations(entry), ".RS 4", inline(entry.text)]
        for member in entry.members:
            lines += [".PP", *declarations(member)]
            lines += [".RS 4", inline(member.text), ".RE"] if member.text else []
        lines.append(".RE")
    return [*lines, ".SH SEE ALSO", f".BR {literal(header.library)} (3)"]


def library_page(header: Header, version: str) -> list[str]:
    lines = start(header, version, [header.library], header.summary)
    for label, text in header.paragraphs:
        lines += [".TP", f".B {label}", inline(text)] if label else [".PP", inline(text)]
    lines.append(".SH SEE ALSO")
    for section in header.sections:
        lines += [".TP", f".BR {page_names(section)[0]} (3)", inline(section.title)]
    return lines


def pages(header: Header, version: str) -> dict[str, str]:
    """By file name."""
    made = {header.library: library_page(header, version)}
    for section in header.sections:
        first, *others = page_names(section)
        made[first] = section_page(header, version, section)
        made.update(dict.fromkeys(others, [f".so man3/{first}.3"]))
    return {f"{name}.3": "\n".join(lines) + "\n" for name, lines in made.items()}
