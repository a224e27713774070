"""lib/util/os/darwin on Linux, with stand-ins for what macOS does. Only ./test.sh posix has it."""
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.paths import PREFIX

collect_ignore_glob = [] if PREFIX.name == "posix-prefix" else ["test_*.py"]


@pytest.fixture(scope="session")
def like_macos(tmp_path_factory):
    """The variables that load the stand-ins into a program."""
    return {"LD_PRELOAD": compile_program(
        tmp_path_factory.mktemp("macos") / "macos.so", sorted(Path(__file__).parent.glob("*.c")),
        ["libstack"], flags=("-shared", "-fPIC", "-Wl,--as-needed"))}
