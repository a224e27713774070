"""The man pages and the reference pages, which are made from the headers."""
import re
import subprocess
import sys

import pytest

from support.packaging import run
from support.paths import PREFIX, ROOT

GENERATE = [sys.executable, "-B", ROOT / "docs/reference/generator/generate.py"]
HEADERS = sorted((PREFIX / "include/stack").glob("*.h"))
MAN = PREFIX / "share/man"


def declared_names(header):
    code = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
    return {name for name in re.findall(r"\b(?:stack|STACK)_\w+", code)
            if not name.endswith(("_H", "STACK_API", "_PRINTF", "_MUST_CHECK"))}


def rendered(name):
    result = subprocess.run(["groff", "-man", "-Tutf8", "-ww", "-P-cbou", f"man3/{name}.3"],
                            cwd=MAN, text=True, capture_output=True, check=True)
    assert result.stderr == "", name
    return result.stdout


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.name)
def test_every_function_has_a_man_page_with_its_prototype(header):
    functions = re.findall(r"^(?!typedef)\w[^;(#{]*\b(stack_\w+)\(([^)]*)", header.read_text(),
                           re.MULTILINE)
    assert len(functions) > 3
    pages = {}
    for name, parameters in functions:
        link = re.fullmatch(r"\.so man3/(\w+)\.3\n", (MAN / f"man3/{name}.3").read_text())
        home = link[1] if link else name
        if home not in pages:
            pages[home] = " ".join(rendered(name).split())
        assert f"{name}({' '.join(parameters.split())})" in pages[home]
        assert f"#include <stack/{header.name}>" in pages[home]
    library = re.match(r"/\* ([\w-]+):", header.read_text())[1]
    assert all(f"{home}(3)" in rendered(library) for home in pages)


def test_the_reference_pages_are_current_and_whole(tmp_path):
    run(*GENERATE, tmp_path, *HEADERS)
    text = ""
    for page in tmp_path.iterdir():
        text += page.read_text()
        assert page.read_text() == (ROOT / "docs/reference" / page.name).read_text(), (
            "run docs/reference/generator/generate.py docs/reference include/stack/*.h")
    for header in HEADERS:
        assert declared_names(header) <= set(re.findall(r"\w+", text))


def test_the_guides_name_only_what_the_headers_declare():
    known = set().union(*map(declared_names, (PREFIX / "include/stack").iterdir()))
    named = {name for page in (ROOT / "docs").rglob("*.md")
             for name in re.findall(r"\b(?:stack_(?:tf|rest)|STACK_(?:TF|REST))_\w+",
                                    page.read_text())}
    assert len(named) > 20 and named - known == set()


@pytest.mark.parametrize("declaration, complaint", [
    ("int stack_bare(void);", "needs a comment, and a comment a declaration: int stack_bare"),
    ("/* Astray. */", "needs a comment, and a comment a declaration: Astray"),
    ("/* Odd. */\n#pragma once", "cannot read: #pragma once"),
])
def test_nothing_is_left_out_unseen(tmp_path, declaration, complaint):
    (tmp_path / "odd.h").write_text(f"/* odd: a header. */\n\n{declaration}\n")
    assert complaint in run(*GENERATE, tmp_path, tmp_path / "odd.h", code=1)
