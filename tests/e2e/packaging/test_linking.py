"""What each installed file links and exports."""
import re
from pathlib import Path

import pytest

from support.compiler import build_env, compile_program
from support.packaging import PROGRAMS, needed_libraries, run
from support.paths import BIN, PREFIX, missing

LIBRARIES = {"libstack": "stack.h", "libstack-plugin": "plugin.h",
             "libstack-plugin-rest": "rest.h"}


def test_libraries_link_only_their_own_dependencies():
    assert needed_libraries(PREFIX / "lib/libstack.so") <= {"libcurl", "libjansson", "libz"}
    assert not list(PREFIX.glob("lib/libstack-plugin*.so*"))


def test_libstack_carries_nothing_that_only_a_program_needs():
    def calls(library):
        listing = run("nm", "--undefined-only", PREFIX / "lib" / f"{library}.a")
        return set(re.findall(r" U (\w+)$", listing, re.MULTILINE))

    of_programs = {"fork", "waitpid", "bind", "listen", "sigaction", "sigaltstack"}
    assert of_programs <= calls("libstack-plugin")
    assert calls("libstack") & {*of_programs, "accept", "accept4", "inotify_init1"} == set()


def test_no_archive_calls_a_name_that_json_c_has_too():
    """A program that links json-c first would get its function in place of jansson's."""
    def names(*arguments):
        return set(re.findall(r" [TU] (\w+)", run("nm", *arguments)))

    json_c = Path(run("cc", "-print-file-name=libjson-c.so").strip())
    if not json_c.is_absolute():
        missing("libjson-c-dev")
    theirs = names("--dynamic", "--defined-only", json_c)
    ours = names("--undefined-only", *PREFIX.glob("lib/libstack*.a"))
    assert "json_object_get" in theirs and "json_pack_ex" in ours
    assert ours & theirs == set()


def test_only_the_rest_layer_brings_libcurl_to_a_provider():
    for package, uses_it in (("libstack-plugin", False), ("libstack-plugin-rest", True)):
        assert (" curl_" in run("nm", PREFIX / "lib" / f"{package}.a")) == uses_it
        flags = run("pkg-config", "--static", "--libs", package, env=build_env())
        assert ("-lcurl" in flags.split()) == uses_it


def test_libstack_stays_loaded_for_a_name_lookup_that_was_given_up_on(tmp_path):
    (tmp_path / "main.c").write_text("""#include <dlfcn.h>
        int main(int count, char **words) {
            return count != 2 || dlclose(dlopen(words[1], RTLD_NOW))
                || !dlopen(words[1], RTLD_NOW | RTLD_NOLOAD);
        }""")
    program = compile_program(tmp_path / "main", [tmp_path / "main.c"], ["zlib"], flags=())
    run(program, PREFIX / "lib/libstack.so")
    (tmp_path / "plain.c").write_text("int plain;\n")
    run("cc", "-shared", "-fPIC", "-o", tmp_path / "plain.so", tmp_path / "plain.c")
    run(program, tmp_path / "plain.so", code=1)


@pytest.mark.parametrize("program", PROGRAMS)
def test_programs_need_none_of_our_libraries(program):
    needed = needed_libraries(BIN / program)
    assert not [name for name in needed if "stack" in name]
    assert ("libcurl" in needed) == (program in ("stackctl", "terraform-provider-stack"))
    assert not re.search("RPATH|RUNPATH", run("readelf", "--dynamic", BIN / program))


def test_exports_are_exactly_the_headers_functions():
    text = (PREFIX / "include/stack/stack.h").read_text()
    declared = set(re.findall(r"^STACK_API[^;(]*?(\w+)\(", text, re.MULTILINE))
    shared = PREFIX / "lib/libstack.so"
    symbols = [line.split()[1:] for line in run("nm", "-D", "--defined-only", shared).splitlines()]
    exported = [name.partition("@@") for kind, name in symbols if kind != "A"]
    assert declared and {name for name, _, _ in exported} == declared
    assert all(version for _, _, version in exported)
    assert re.search(r"SONAME.*\[libstack\.so\.\d+\]", run("readelf", "--dynamic", shared))


@pytest.mark.parametrize("library", LIBRARIES)
def test_archives_define_only_prefixed_names(library):
    listing = run("nm", "--defined-only", "--extern-only", PREFIX / "lib" / f"{library}.a")
    names = re.findall(r"^\w+ [A-Z] (\S+)$", listing, re.MULTILINE)
    assert names
    assert [name for name in names if not name.startswith(("stack_", "__", "DW.ref"))] == []


@pytest.mark.parametrize("header", LIBRARIES.values())
@pytest.mark.parametrize("compiler, language, standard", [("cc", "c", "c99"),
                                                          ("c++", "c++", "c++11")])
def test_headers_compile_alone(tmp_path, header, compiler, language, standard):
    source = tmp_path / "source"
    source.write_text(f"#include <stack/{header}>\n" * 2)
    run(compiler, "-x", language, f"-std={standard}", "-pedantic-errors", "-Wall", "-Wextra",
        "-Wundef", "-Werror", "-fsyntax-only", "-I", PREFIX / "include", source)
