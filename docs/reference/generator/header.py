"""Reads a public header into the sections and entries of its manual.

A comment documents the declarations under it, up to the next blank line or comment, or the one
before it on its line. A comment that starts `---- Title ----` opens a section.
"""
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

COMMENT = r"/\*(?:(?!\*/).)*\*/"
BODY = rf"\{{(?P<body>(?:{COMMENT}|[^{{}}])*)\}}"
DEFINE = r"#define(?:\\\n|(?! */\*)[^\n])*"
STATEMENT = rf"{DEFINE}|\w[^{{;]*(?:{BODY}[^;]*)?;"
ENUMERATOR = r"\w+(?: = \w+)?,?"
# For the compiler alone: conditional parts with the comment above them, and the include guard.
SCAFFOLDING = (rf"(?:^{COMMENT}\n)?^#if(?:def)? .*?^#endif\n|^#include [^\n]*\n"
               r"|^#ifndef \w+\n#define \w+\n|^#endif\s*\Z")
MARKERS = r"\bSTACK_(?:API|MUST_CHECK) |\s*STACK_TF_PRINTF\(.*?\)"


@dataclass
class Entry:
    text: str = ""
    code: list[str] = field(default_factory=list)
    # Of a struct or an enum, whose `code` then lacks its body.
    members: list["Entry"] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [name for code in self.code for name in names_in(code)]

    @property
    def is_constant(self) -> bool:
        return all(re.match(r"#define \w+ ", code) for code in self.code)


@dataclass
class Section:
    title: str
    text: str = ""
    entries: list[Entry] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [name for entry in self.entries for name in entry.names]


@dataclass
class Header:
    include: str
    library: str
    summary: str
    # Each with its label, which may be empty.
    paragraphs: list[tuple[str, str]]
    sections: list[Section]


def names_in(code: str) -> list[str]:
    single = re.match(r"#define (\w+)|[^(]*?\(\*(\w+)\)|[^(]*?(\w+)\(|(\w+)(?: = \w+)?$", code)
    if single:
        return [name for name in single.groups() if name]
    return re.findall(r"(\w+)[,;]", code)


def lines_of(comment: str) -> list[str]:
    return [re.sub(r"^\s*\* ?", "", line) for line in comment[2:-2].strip().split("\n")]


def one_line(text: str) -> str:
    return " ".join(text.split())


def text_of(comment: str) -> str:
    return one_line(" ".join(lines_of(comment)))


def read_entries(source: str, declaration: str) -> Iterator[Entry]:
    piece = re.compile(rf"(?P<space>\s*)(?:(?P<comment>{COMMENT})|(?P<code>{declaration})"
                       rf"(?: +(?P<remark>{COMMENT}))?)", re.S)
    entry, at, source = Entry(), 0, source.rstrip()
    while at < len(source):
        found = piece.match(source, at)
        if not found:
            raise ValueError(f"cannot read: {one_line(source[at:])[:60]}")
        at = found.end()
        if found["comment"] or found["remark"] or found["space"].count("\n") > 1:
            if entry.text or entry.code:
                yield entry
            entry = Entry(text_of(found["comment"] or found["remark"] or ""))
        if found["code"]:
            add_code(entry, found)
        if found["remark"]:
            yield entry
            entry = Entry()
    if entry.text or entry.code:
        yield entry


def add_code(entry: Entry, found: re.Match[str]) -> None:
    code, body = found["code"], found.groupdict().get("body")
    if body is not None:
        inside = ENUMERATOR if code.startswith("typedef enum") else STATEMENT
        entry.members = list(read_entries(body, inside))
        code = code.replace(f"{{{body}}}", "")
    entry.code.append(one_line(re.sub(MARKERS, "", code.replace("\\\n", ""))).rstrip(","))


def read_paragraphs(lines: list[str]) -> list[tuple[str, str]]:
    """A paragraph follows an empty line, or hangs from a label in the left margin."""
    paragraphs = []
    for block in re.split(r"\n\n|\n(?=\w+ {2})", "\n".join(lines)):
        labelled = re.match(r"(\w+) {2,}(.*)", block.strip(), re.S)
        label, text = labelled.groups() if labelled else ("", block)
        paragraphs.append((label, one_line(text)))
    return paragraphs


def read_header(path: Path) -> Header:
    source = path.read_text(encoding="utf-8")
    top = re.match(COMMENT, source, re.S)
    if not top:
        raise ValueError("it must start with a comment, /* LIBRARY: SUMMARY ... */")
    (_, title), *paragraphs = read_paragraphs(lines_of(top[0]))
    library, summary = title.split(": ", 1)

    sections = [Section("Version")]
    for entry in read_entries(re.sub(SCAFFOLDING, "", source[top.end():], flags=re.S | re.M),
                              STATEMENT):
        if heading := re.fullmatch(r"---- (.*?) ---- ?(.*)", entry.text):
            sections.append(Section(heading[1], heading[2]))
        elif entry.text and entry.code:
            sections[-1].entries.append(entry)
        else:
            raise ValueError(f"a declaration needs a comment, and a comment a declaration: "
                             f"{entry.text or entry.code[0]}")
    return Header(f"stack/{path.name}", library, summary.rstrip("."), paragraphs,
                  [section for section in sections if section.entries])


def prototype(code: str, width: int) -> str:
    """A declaration, with its parameters folded under the first of them."""
    head, *parameters = re.split(r"(?<=,) ", code.replace("( ", "("))
    indent = head.find("(") + 1 if len(head) <= width else 4
    lines = [head]
    for parameter in parameters:
        if len(lines[-1]) + len(parameter) < width:
            lines[-1] += " " + parameter
        else:
            lines.append(" " * min(indent, max(4, width - len(parameter))) + parameter)
    return "\n".join(lines)
