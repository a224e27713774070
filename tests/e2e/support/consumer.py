"""What the tests of other people's builds share: the manual's text, and a machine with less."""
import re
from pathlib import Path

from support.guide import fences
from support.packaging import run
from support.paths import ROOT

README = dict(fences((ROOT / "README.md").read_text()))
README_PROGRAM = (
    f'#include <stack/stack.h>\n#include <stdio.h>\nint main(void) {{\n{README["c"]}'
    "stack_config_free(config);\nstack_request_free(request);\nstack_client_free(client);\n}\n")


def manual_block(language, words, page="library/building.md"):
    """The page's one block of code that has these words."""
    (block,) = [text for info, text in fences((ROOT / "docs" / page).read_text())
                if info == language and words in text]
    return block


def show_only(folder, modules):
    """The variables under which pkg-config knows no other module."""
    visible = folder / "modules"
    visible.mkdir()
    for name in modules:
        found = Path(run("pkg-config", "--variable=pcfiledir", name).strip()) / f"{name}.pc"
        (visible / found.name).write_text(re.sub(r"(?m)^Requires.*", "", found.read_text()))
    return {"PKG_CONFIG_LIBDIR": visible, "PKG_CONFIG_PATH": ""}
