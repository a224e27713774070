"""What meson builds and installs, given what is on the machine and what it was asked for."""
import re
import shutil

import pytest

from support.consumer import manual_block, show_only
from support.packaging import run
from support.paths import ROOT, clean_env

pytestmark = pytest.mark.slow


@pytest.fixture
def few_libraries(tmp_path):
    """An environment in which pkg-config knows only libstack's own dependencies."""
    return clean_env(CMAKE="/nonexistent", **show_only(tmp_path, ["libcurl", "jansson", "zlib"]))


def install(source, folder, *options, env=None):
    """What was said, and the names of the installed files."""
    said = run("meson", "setup", folder / "build", source, "--prefix", folder / "prefix",
               "-Doptimization=0", "-Ddebug=false", *options, env=env)
    run("meson", "install", "-C", folder / "build", env=env)
    return said, {path.name for path in (folder / "prefix").rglob("*") if not path.is_dir()}


def test_the_library_builds_alone_says_what_is_left_out_and_uninstalls(tmp_path, few_libraries):
    said, names = install(ROOT, tmp_path, env=few_libraries)
    assert re.search(r"SDK and providers *: left out, because .*libnghttp2", said)
    assert re.search(r"stackctl *: left out, because .*sqlite3", said)
    assert {"libstack.so", "libstack.a", "libstack.pc", "stack.h", "libstack.3"} <= names
    assert not [name for name in names if "plugin" in name or "stackctl" in name]

    run("sh", "-c", manual_block("sh", "uninstall").replace("build/local", "build"), cwd=tmp_path)
    assert list((tmp_path / "prefix").rglob("*")) == []


@pytest.mark.parametrize("part, module", [("sdk", "libnghttp2"), ("stackctl", "libarchive")])
def test_a_part_that_was_asked_for_must_be_built(tmp_path, few_libraries, part, module):
    said = run("meson", "setup", tmp_path / "build", ROOT, f"-D{part}=enabled", env=few_libraries,
               code=1)
    assert re.search(f"ERROR.*{module}", said)


@pytest.mark.parametrize("kind, wanted, unwanted", [("static", "libstack.a", "libstack.so"),
                                                    ("shared", "libstack.so", "libstack.a")])
def test_a_subproject_follows_default_library_and_installs_no_man_page(tmp_path, kind, wanted,
                                                                       unwanted):
    parent = tmp_path / "parent"
    shutil.copytree(ROOT / "examples/c", parent)
    (parent / "subprojects").mkdir()
    (parent / "subprojects/libstack").symlink_to(ROOT)
    _, names = install(parent, tmp_path, f"-Ddefault_library={kind}",
                       "--force-fallback-for=libstack")
    assert wanted in names and unwanted not in names
    assert not (tmp_path / "prefix/share/man").exists()
    assert ("libstack.so" in run("ldd", tmp_path / "build/report")) == (kind == "shared")

    env = clean_env(PKG_CONFIG_PATH=next((tmp_path / "prefix").rglob("libstack.pc")).parent)
    flags = run("pkg-config", "--cflags", "--libs", "libstack", env=env).split()
    run("cc", "-o", tmp_path / "report", parent / "report.c", *flags)
