"""The recipes of docs/library/building.md, run as they are written."""
import os
import shutil

import pytest

from support.consumer import README_PROGRAM, manual_block
from support.packaging import KITS, copy_checkout, needed_libraries, run
from support.paths import EXAMPLES, clean_env, missing

pytestmark = pytest.mark.slow

URL = "<the URL of this repository>"
QUICK = {"CFLAGS": "-O0 -g0"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    checkout = copy_checkout(tmp_path_factory.mktemp("recipes") / "libstack")
    for command in ("git init --initial-branch main", "git add --all",
                    "git -c user.name=test -c user.email=test@example.test commit -m test"):
        run(*command.split(), cwd=checkout, env=clean_env(GIT_CONFIG_GLOBAL=os.devnull))
    return str(checkout)


def assert_reads_a_config(program, plane):
    env = clean_env(NUON_API_URL=plane.url, NUON_API_TOKEN=plane.token)
    assert run(program, env=env) == "europe-west4\n"


def test_cmake_builds_libstack_as_an_external_project(repository, plane, tmp_path):
    (tmp_path / "first.c").write_text(README_PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(first C)\n"
        + manual_block("cmake", "ExternalProject").replace(URL, repository))
    cmake = shutil.which("cmake") or missing("cmake")
    run(cmake, "-B", "out", "-G", "Ninja", cwd=tmp_path)
    run(cmake, "--build", "out", cwd=tmp_path, env=clean_env(**QUICK))
    assert "libstack" not in needed_libraries(tmp_path / "out/first")
    assert_reads_a_config(tmp_path / "out/first", plane)
    assert "Linking" not in run(cmake, "--build", "out", cwd=tmp_path)


def test_meson_builds_the_sdk_from_a_wrap(repository, tmp_path):
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects/libstack.wrap").write_text(
        manual_block("ini", "wrap-git").replace(URL, repository))
    (tmp_path / "meson.build").write_text(
        manual_block("meson", "libstack:sdk")
        + "dependency('libstack-plugin-rest')\ndependency('libstack-plugin-test')\n")
    shutil.copy(EXAMPLES / "minimal-provider/notes.c", tmp_path)
    run("meson", "setup", "out", "--prefix", tmp_path / "prefix", "--force-fallback-for=libstack",
        cwd=tmp_path, env=clean_env(**QUICK))
    run("ninja", "-C", "out", "terraform-provider-notes", cwd=tmp_path)
    run("meson", "install", "-C", "out", "--skip-subprojects", "--no-rebuild", cwd=tmp_path)
    (program,) = [path for path in (tmp_path / "prefix").rglob("*") if not path.is_dir()]
    assert "notes_note" in run(program, "-schema")


@pytest.mark.standalone
@pytest.mark.release
def test_a_kit_links_a_program_that_needs_no_library(kits_prepared, plane, tmp_path):
    (tmp_path / "first.c").write_text(README_PROGRAM)
    kit = KITS / f"linux_{run('dpkg', '--print-architecture').strip()}"
    run("sh", "-ec", manual_block("sh", "stack-standalone"), cwd=tmp_path, env=clean_env(kit=kit))
    assert "NEEDED" not in run("readelf", "--dynamic", tmp_path / "a.out")
    assert_reads_a_config(tmp_path / "a.out", plane)
