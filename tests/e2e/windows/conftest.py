from pathlib import Path

import pytest

from support import wine


@pytest.fixture(scope="session")
def tool(tmp_path_factory):
    return wine.compile_program(tmp_path_factory.mktemp("tool") / "tool.exe",
                                Path(__file__).with_name("tool.c"), "-lcrypt32")


@pytest.fixture
def tmp_path(tmp_path):
    """Every test here works in a folder with a space and an accent in its name."""
    folder = tmp_path / "Renée's files"
    folder.mkdir()
    return folder
