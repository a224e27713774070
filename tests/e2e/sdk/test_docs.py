"""The guides are followed to the letter, and the manual is held to the header."""
import re
import shutil
import socket
import subprocess

from support.guide import fences, follow
from support.paths import EXAMPLES, PREFIX, ROOT

DOCS = ROOT / "docs"


def test_getting_started(tf):
    follow((DOCS / "getting-started.md").read_text(), tf)
    assert (tf.dir / "notes.c").read_text() == (EXAMPLES / "minimal-provider/notes.c").read_text()
    assert not (tf.dir / "hello.txt").exists()


def test_the_cat_api_guide(tf):
    shutil.copytree(EXAMPLES / "cat-api", tf.dir, dirs_exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    follow((DOCS / "cat-api.md").read_text().replace("8642", str(port)), tf)


def test_the_manual_covers_the_header():
    header = re.sub(r"/\*.*?\*/", "", (PREFIX / "include/stack/plugin.h").read_text(), flags=re.S)
    manual = (DOCS / "sdk.md").read_text()
    name = re.compile(r"\b(?:stack_tf|STACK_TF)_\w+")
    assert set(name.findall(manual)) == set(name.findall(header)) - {"STACK_TF_API",
                                                                     "STACK_TF_PRINTF"}

    structs = re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.S)
    assert len(structs) >= 6
    for struct, body in structs:
        section = manual.split(f"### `{struct}`\n")[1].split("\n#")[0]
        for member in re.findall(r"(\w+)(?:\)\(.*)?[,;]", body):
            assert f"`{member}`" in section, f"{struct}.{member}"


def test_the_manuals_code_compiles():
    blocks = [code for info, code in fences((DOCS / "sdk.md").read_text()) if info == "c"]
    assert blocks
    subprocess.run(["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-Wno-unused", "-fsyntax-only",
                    f"-I{PREFIX}/include", "-xc", "-"], input="".join(blocks).encode(), check=True)
