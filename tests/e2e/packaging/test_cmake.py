"""find_package, on a copy of the installed prefix in another place."""
import shutil
import subprocess

import pytest

from support.compiler import EXTRA_FLAGS
from support.packaging import run
from support.paths import DATA, EXAMPLES, PREFIX, clean_env, missing

PROJECT = f"""
cmake_minimum_required(VERSION 3.13)
project(outside C)
find_package(libstack CONFIG REQUIRED)
find_package(libstack 0.10 CONFIG REQUIRED COMPONENTS static)
find_package(libstack-plugin CONFIG REQUIRED COMPONENTS rest static test)
foreach(kind "" _static)
    add_executable(flatten${{kind}} "{EXAMPLES}/cmake/flatten.c")
    target_link_libraries(flatten${{kind}} libstack::stack${{kind}})
    add_executable(notes${{kind}} "{EXAMPLES}/minimal-provider/notes.c")
    target_link_libraries(notes${{kind}} libstack::plugin${{kind}})
endforeach()
add_executable(cats "{EXAMPLES}/cat-api/cats.c")
target_link_libraries(cats libstack::plugin_rest)
add_executable(handlers handlers.c)
target_link_libraries(handlers libstack::plugin_test)
"""
HANDLERS = """
#include <stack/plugin_test.h>
#include <stdio.h>
static const stack_tf_provider provider = {.address = "example.com/demo/empty"};
int main(void)
{
    stack_tf_test *test = stack_tf_test_new(&provider);
    stack_tf_test_validate(test, "empty_thing.it", "{}");
    puts(stack_tf_test_messages(test));
    stack_tf_test_free(test);
}
"""


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("cmake") / "moved prefix"
    for folder in ("include", "lib"):
        shutil.copytree(PREFIX / folder, prefix / folder, symlinks=True)
    return prefix


def configure(folder, prefix, project, code=0):
    (folder / "CMakeLists.txt").write_text(project)
    return run(shutil.which("cmake") or missing("cmake"), "-B", "out", "-G", "Ninja",
               f"-DCMAKE_PREFIX_PATH={prefix}", cwd=folder, code=code,
               env=clean_env(CFLAGS=" ".join(EXTRA_FLAGS)))


def test_every_library_links_from_a_moved_prefix(moved, tmp_path):
    (tmp_path / "handlers.c").write_text(HANDLERS)
    configure(tmp_path, moved, PROJECT)
    out = tmp_path / "out"
    assert str(PREFIX) not in (out / "build.ninja").read_text()
    run("ninja", "-C", out, "-j2")

    env = clean_env()
    env.pop("LD_LIBRARY_PATH", None)
    config = (DATA / "config/gen2-gcp.json").read_text()
    for kind, is_shared in (("", True), ("_static", False)):
        assert "europe-west4" in subprocess.check_output([out / f"flatten{kind}"], input=config,
                                                         text=True, env=env)
        assert "notes_note" in run(out / f"notes{kind}", "-schema", env=env)
        assert (str(moved) in run("ldd", out / f"flatten{kind}", env=env)) == is_shared
        assert str(moved) not in run("ldd", out / f"notes{kind}", env=env)
    assert "cats_cat" in run(out / "cats", "-schema", env=env)
    assert "libcurl" not in run("ldd", out / "notes", env=env)
    assert "empty_thing" in run(out / "handlers", env=env)


def test_versions_and_components(moved, tmp_path):
    version = run("pkg-config", "--modversion", PREFIX / "lib/pkgconfig/libstack.pc").strip()
    wanted = {"0.10": True, f"{version} EXACT": True, f"0.10...{version}": True,
              "0.10 EXACT": False, "99": False, f"0.10...<{version}": False,
              "COMPONENTS shiny": False, "COMPONENTS test": False,
              "OPTIONAL_COMPONENTS shiny": True}
    printed = configure(tmp_path, moved, "cmake_minimum_required(VERSION 3.19)\nproject(v C)\n"
                        + "".join(f"find_package(libstack {asked} QUIET CONFIG)\n"
                                  f'message(STATUS "{asked}: ${{libstack_FOUND}}")\n'
                                  for asked in wanted))
    assert {asked: f"-- {asked}: 1\n" in printed for asked in wanted} == wanted
