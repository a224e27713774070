"""The guides are followed to the letter."""
import re
import shutil
import socket
import subprocess

import pytest

from support.control_plane import stackctl
from support.guide import fences, follow
from support.paths import BIN, EXAMPLES, PREFIX, ROOT

DOCS = ROOT / "docs/sdk"
GUIDES = ("first-provider.md", "http-api.md", "own-handlers.md")
PAGES = [page.name for page in DOCS.iterdir() if page.name not in (*GUIDES, "releasing.md")]


def test_the_first_provider(tf, tmp_path):
    stackctl("provider", "new", "example.com/demo/pets", "--rest", "--output", tmp_path / "quoted")
    tf.env["PATH"] = f'{BIN}:{tf.env["PATH"]}'
    follow((DOCS / "first-provider.md").read_text(), tf, quoted=tmp_path / "quoted")


def test_the_provider_with_its_own_handlers(tf):
    follow((DOCS / "own-handlers.md").read_text(), tf)
    assert (tf.dir / "notes.c").read_text() == (EXAMPLES / "minimal-provider/notes.c").read_text()
    assert not (tf.dir / "hello.txt").exists()


def test_the_cat_api_guide(tf):
    shutil.copytree(EXAMPLES / "cat-api", tf.dir, dirs_exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    guide = (DOCS / "http-api.md").read_text().replace("8642", str(port))
    if tf.name == "tofu":
        guide = re.sub(r"(?s)## Query\n.*?(?=\n## )", "", guide)
    follow(guide, tf)


@pytest.mark.parametrize("page", sorted(PAGES))
def test_the_manuals_code_compiles(page):
    fence, language, standard = ("cpp", "c++", "c++11") if "cpp" in page else ("c", "c", "c11")
    blocks = [code for info, code in fences((DOCS / page).read_text()) if info == fence]
    assert blocks
    subprocess.run(["cc", f"-std={standard}", "-Wall", "-Wextra", "-Werror", "-Wno-unused",
                    "-fsyntax-only", f"-I{PREFIX}/include", f"-x{language}", "-"],
                   input="".join(blocks).encode(), check=True)
