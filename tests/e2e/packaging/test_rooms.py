"""What each folder may include, and what each installed file links and exports."""
import re

import pytest

from support.packaging import PROGRAMS, needed_libraries, run
from support.paths import BIN, PREFIX, ROOT

THIRD_PARTY = ("archive", "curl/", "gnutls/", "jansson", "microhttpd", "msgpack", "nghttp2/",
               "openssl/", "protobuf-c/", "sqlite3", "utf8proc", "zlib")
# Besides its own headers and the C library's. A file is in the longest room that holds it.
ROOMS = {
    "include/stack": [],
    "lib/base": ["jansson"],
    "lib/stack": ["stack/stack.h", "base/", "curl/", "jansson"],
    "lib/plugin": ["stack/plugin.h", "base/", "plugin/"],
    "lib/plugin/value": ["stack/plugin.h", "base/", "msgpack"],
    "lib/plugin/engine": ["stack/plugin.h", "base/", "plugin/value/"],
    "lib/plugin/rpc": ["base/", "nghttp2/", "openssl/"],
    "lib/plugin/tfplugin6": ["stack/plugin.h", "base/", "plugin/", "protobuf-c/", "tfplugin6.pb"],
    "lib/httpd": ["base/", "microhttpd"],
    "lib/controlplane": ["base/", "httpd/", "jansson", "microhttpd", "sqlite3"],
    "lib/tooling": ["base/", "httpd/", "archive", "jansson", "microhttpd", "openssl/"],
    "provider/cloudinit": ["stack/plugin.h", "zlib"],
    "provider/script": ["stack/plugin.h", "jansson", "utf8proc"],
    "provider/stack": ["stack/plugin.h", "stack/stack.h"],
    "provider/stackctl": ["stack/stack.h", "base/", "controlplane/", "httpd/", "tooling/",
                          "jansson"],
    "provider/credentials": ["base/", "tooling/", "jansson"],
    "provider/standalone": ["openssl/"],
}
OURS = ("stack/", "base/", "plugin/", "controlplane/", "httpd/", "tooling/", "tfplugin6.pb")
LIBRARIES = {"libstack": "stack.h", "libstack-plugin": "plugin.h"}


def forbidden_includes(path, text):
    room = max((room for room in ROOMS if path.startswith(room + "/")), key=len)
    own = [str(header.relative_to(ROOT / "lib")) for header in (ROOT / room).glob("*.h")
           if room.startswith("lib/")]
    allowed = (*ROOMS[room], *own)
    return [name for name in re.findall(r'^\s*#\s*include\s*[<"](.+)[>"]', text, re.MULTILINE)
            if ".." in name or name.startswith(OURS + THIRD_PARTY) and not name.startswith(allowed)]


def test_each_room_includes_only_what_it_may():
    sources = {str(path.relative_to(ROOT)): path.read_text()
               for top in ("include", "lib", "provider") for path in (ROOT / top).rglob("*.[ch]")
               if "templates" not in path.parts}
    assert len(sources) > 50
    found = {path: forbidden_includes(path, text) for path, text in sources.items()}
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize("path, header", [
    ("lib/stack/a.c", "stack/plugin.h"), ("lib/plugin/engine/a.c", "plugin/rpc/rpc.h"),
    ("provider/script/a.c", "base/json.h"), ("include/stack/a.h", "curl/curl.h"),
    ("provider/stack/a.c", "../../lib/stack/http.h"),
])
def test_the_include_rules_can_fail(path, header):
    assert forbidden_includes(path, f'#include <stdio.h>\n#include "{header}"\n') == [header]


def test_libraries_link_only_their_own_dependencies():
    assert needed_libraries(PREFIX / "lib/libstack.so") <= {"libcurl", "libjansson"}
    assert needed_libraries(PREFIX / "lib/libstack-plugin.so") <= {
        "libcrypto", "libssl", "libnghttp2", "libprotobuf-c"}


@pytest.mark.parametrize("program", PROGRAMS)
def test_programs_need_none_of_our_libraries(program):
    needed = needed_libraries(BIN / program)
    assert not [name for name in needed if "stack" in name]
    assert ("libcurl" in needed) == (program in ("stackctl", "terraform-provider-stack"))
    assert not re.search("RPATH|RUNPATH", run("readelf", "--dynamic", BIN / program))


@pytest.mark.parametrize("library, header", LIBRARIES.items())
def test_exports_are_exactly_the_headers_functions(library, header):
    text = (PREFIX / "include/stack" / header).read_text()
    declared = set(re.findall(r"^STACK_(?:TF_)?API[^;(]*?(\w+)\(", text, re.MULTILINE))
    shared = PREFIX / "lib" / f"{library}.so"
    symbols = [line.split()[1:] for line in run("nm", "-D", "--defined-only", shared).splitlines()]
    exported = [name.partition("@@") for kind, name in symbols if kind != "A"]
    assert declared and {name for name, _, _ in exported} == declared
    assert all(version for _, _, version in exported)
    assert re.search(rf"SONAME.*\[{library}\.so\.\d+\]", run("readelf", "--dynamic", shared))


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
