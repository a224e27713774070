"""find_package, on a copy of the installed prefix in another place."""
import re
import shutil
import subprocess

import pytest

from support.compiler import EXTRA_FLAGS
from support.consumer import show_only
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
HEAD = "cmake_minimum_required(VERSION 3.13)\nproject(outside C)\n"
PARTS = {"libstack": ("stack", ["static", "shiny"]),
         "libstack-plugin": ("plugin", ["rest", "static", "test", "shiny"])}
SDK_MODULES = ["libnghttp2", "libssl", "libcrypto", "libprotobuf-c", "libpcre2-8", "libutf8proc"]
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


def configure(folder, prefix, project, code=0, **env):
    (folder / "CMakeLists.txt").write_text(project)
    return run(shutil.which("cmake") or missing("cmake"), "-B", "out", "-G", "Ninja",
               f"-DCMAKE_PREFIX_PATH={prefix}", cwd=folder, code=code,
               env=clean_env(CFLAGS=" ".join(EXTRA_FLAGS), **env))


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


@pytest.mark.parametrize("layout", ["merged usr", "lib elsewhere"])
def test_a_package_that_is_found_through_a_link_names_the_real_headers(moved, tmp_path, layout):
    root = tmp_path / "root"
    root.mkdir()
    if layout == "merged usr":
        (root / "usr").symlink_to(moved)
        (root / "lib").symlink_to("usr/lib")
    else:
        shutil.copytree(moved / "include", root / "include")
        (root / "lib").symlink_to(shutil.copytree(moved / "lib", tmp_path / "disk", symlinks=True))
    (tmp_path / "handlers.c").write_text(HANDLERS)
    configure(tmp_path, root, PROJECT)
    assert f"={root}/lib/cmake/libstack\n" in (tmp_path / "out/CMakeCache.txt").read_text()
    run("ninja", "-C", tmp_path / "out", "flatten", "handlers")


@pytest.mark.parametrize("modules, found", [
    ([*SDK_MODULES, "libcurl", "jansson"],
     {"stack", "stack_static", "plugin", "plugin_rest", "plugin_static", "plugin_test"}),
    ([*SDK_MODULES, "jansson"], {"stack", "plugin", "plugin_static", "plugin_test"}),
    (["libcurl", "jansson"], {"stack", "stack_static"}),
    (None, {"stack"}),
], ids=["everything", "no libcurl", "nothing for the SDK", "no pkg-config"])
def test_optional_components_say_whether_they_were_found(moved, tmp_path, modules, found):
    project = HEAD
    for package, (target, components) in PARTS.items():
        project += f"find_package({package} CONFIG OPTIONAL_COMPONENTS {' '.join(components)})\n"
        for part in ("", *(f"_{name}" for name in components)):
            for kind, condition in (("variable", f"{package}{part}_FOUND"),
                                    ("target", f"TARGET libstack::{target}{part}")):
                project += f'if({condition})\nmessage("{kind} {target}{part}")\nendif()\n'
    env = show_only(tmp_path, modules) if modules else {"PKG_CONFIG": "false"}
    printed = configure(tmp_path, moved, project, **env)
    for kind in ("variable", "target"):
        assert set(re.findall(rf"(?m)^{kind} (\w+)$", printed)) == found


@pytest.mark.parametrize("asked, modules, reason", [
    ("libstack-plugin COMPONENTS rest", SDK_MODULES, "needs the development files of libcurl"),
    ("libstack COMPONENTS static", None, "libstack::stack_static needs pkg-config"),
    ("libstack-plugin", None, "libstack::plugin needs pkg-config"),
])
def test_what_is_missing_is_fatal_only_if_required(moved, tmp_path, asked, modules, reason):
    env = show_only(tmp_path, modules) if modules else {"PKG_CONFIG": "false"}
    printed = configure(tmp_path, moved, f"{HEAD}find_package({asked} QUIET)\n"
                        f'message("found: ${{{asked.split()[0]}_FOUND}}")', **env)
    assert "found: 0" in printed and "Warning" not in printed
    printed = configure(tmp_path, moved, f"{HEAD}find_package({asked} REQUIRED)", code=1, **env)
    assert reason in " ".join(printed.split())
