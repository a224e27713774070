"""The rules of docs/architecture.md, checked on the source. Each is also shown a breach."""
import graphlib
import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

import pytest

from support.paths import ROOT

# Not locale.h, signal.h or threads.h, which differ between systems where it matters.
STANDARD = {f"{name}.h" for name in """errno inttypes limits math stdarg stdatomic stdbool stddef
    stdint stdio stdlib string time""".split()}
LOWER = ["base/", "os/"]
TOOL = [*LOWER, "tool/common/"]
# Besides standard C and the headers beside it. A file is in the longest room that holds it.
ROOMS = {
    "include/stack": ["stack/plugin.h"],
    "lib/base": [],
    "lib/os": ["base/"],
    "lib/stack": [*LOWER, "stack/"],
    "lib/stack/config": ["base/", "stack/stack.h", "stack/fault.h"],
    "lib/stack/net": [*LOWER, "stack/stack.h", "stack/fault.h", "stack/call.h", "curl/",
                      "zlib.h"],
    "lib/stack/auth": [*LOWER, "stack/call.h", "stack/setting.h", "stack/net/", "jansson.h"],
    "lib/plugin": [*LOWER, "stack/plugin.h", "plugin/"],
    "lib/plugin/value": [*LOWER, "stack/plugin.h", "msgpack.h"],
    "lib/plugin/model": ["base/", "plugin/value/", "plugin/rules/"],
    "lib/plugin/engine": [*LOWER, "stack/plugin.h", "plugin/value/", "plugin/rules/",
                          "plugin/model/"],
    "lib/plugin/rules": ["base/", "plugin/value/", "pcre2.h"],
    "lib/plugin/testing": ["base/", "stack/plugin_test.h", "plugin/value/", "plugin/engine/"],
    "lib/plugin/rpc": [*LOWER, "nghttp2/", "openssl/"],
    "lib/plugin/tfplugin6": [*LOWER, "stack/plugin.h", "plugin/", "protobuf-c/", "tfplugin6.pb"],
    "lib/tool/common": [*LOWER, "jansson.h", "openssl/"],
    "lib/tool/httpd": [*TOOL, "microhttpd.h"],
    "lib/tool/controlplane": [*TOOL, "tool/httpd/", "curl/", "microhttpd.h", "sqlite3.h",
                              "stack/stack.h", "tool/formats/"],
    "lib/tool/release": [*TOOL, "archive"],
    "lib/tool/release/private": [*TOOL, "stack/stack.h", "tool/tfjson/", "tool/formats/",
                                 "tool/diff/side.h"],
    "lib/tool/registry": [*TOOL, "tool/httpd/", "tool/release/", "openssl/"],
    "lib/tool/docgen": [*TOOL, "tool/release/"],
    "lib/tool/scaffold": TOOL,
    "lib/tool/credentials": TOOL,
    "lib/tool/tfjson": TOOL,
    "lib/tool/formats": [*TOOL, "stack/stack.h", "stack/config/redact.h"],
    "lib/tool/diff": [*TOOL, "stack/stack.h", "tool/tfjson/", "tool/formats/",
                      "stack/config/redact.h"],
    "provider/stack": ["stack/plugin.h", "stack/stack.h", "openssl/evp.h"],
    "provider/cloudinit": [*LOWER, "stack/plugin.h", "openssl/evp.h", "zlib.h"],
    "provider/script": [*LOWER, "stack/plugin.h"],
    "provider/stackctl": [*LOWER, "stack/stack.h", "tool/"],
    "provider/credentials": [*TOOL, "tool/credentials/"],
}
SYSTEM_ROOMS = tuple(f"lib/os/{name}/" for name in ("common", "linux", "plain", "posix", "win32"))
# Standard C, but wrong on some system or in a threaded program.
UNPORTABLE = (r"\b(getenv|fopen|freopen|rename|remove|tmpfile|system|gmtime|localtime|mktime"
              r"|strerror)\(")
# Each build leaves out the files of the others.
BUILDS = {"linux": ("lib/os/plain/", "lib/os/win32/", "lib/os/common/no_watch.c"),
          "plain": ("lib/os/linux/", "lib/os/win32/"),
          "windows": ("lib/os/linux/", "lib/os/plain/", "lib/os/posix/")}
DEFINITION = r"^(?!static |typedef )[A-Za-z][^\n;{}()=]*?(\w+)(?:\([^;{}]*\)\n\{|(?:\[\w*\])? =)"


@pytest.fixture(scope="module")
def sources():
    found = {str(path.relative_to(ROOT)): path.read_text()
             for top in ("include", "lib", "provider") for path in (ROOT / top).rglob("*.[ch]")}
    assert len(found) > 200
    return found


@pytest.fixture(params=BUILDS)
def one_build(sources, request):
    return {path: text for path, text in sources.items()
            if not path.startswith(BUILDS[request.param])}


def code_of(text):
    return re.sub(r"""(?s)/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", " ", text)


def may_include(path, name):
    room = max((room for room in ROOMS if path.startswith(room + "/")), key=len)
    is_system = path.startswith(SYSTEM_ROOMS)
    if ".." in name or f"lib/{name}".startswith(SYSTEM_ROOMS) and not is_system:
        return False
    if is_system and not (ROOT / "lib" / name).exists():
        return not name.startswith("stack/")
    folder = PurePosixPath(path).parent
    beside = any(place.exists() for place in (ROOT / folder / name, ROOT / room / name))
    if name == "stack/plugin.h":
        return name in ROOMS[room]
    return (name in STANDARD or name.startswith(tuple(ROOMS[room])) or beside
            or f"lib/{name}".startswith(room + "/"))


def forbidden_includes(sources):
    return [(path, name) for path, text in sources.items()
            for name in re.findall(r'^\s*#\s*include\s*[<"](.+)[>"]', text, re.MULTILINE)
            if not may_include(path, name)]


def platform_code(sources):
    """Conditions other than a header's guard, and calls that belong behind lib/os."""
    pattern = rf"^\s*#\s*(?:if|ifdef|elif|ifndef(?! \w+_H$))\b.*|{UNPORTABLE}"
    return [(path, found[0]) for path, text in sources.items()
            if not path.startswith((*SYSTEM_ROOMS, "include/"))
            for found in re.finditer(pattern, code_of(text), re.MULTILINE)]


def program_of(path):
    return path.split("/")[1] if path.startswith("provider/") else ""


def file_graph(sources):
    """For each .c file, those whose functions or variables it names."""
    code = {path: code_of(text) for path, text in sources.items() if path.endswith(".c")}
    homes = {(program_of(path), name): path for path, text in code.items()
             for name in re.findall(DEFINITION, text, re.MULTILINE)}
    return {path: {homes.get((program_of(path), name)) or homes.get(("", name))
                   for name in re.findall(r"(?<![.>\w])\w+", text)} - {None, path}
            for path, text in code.items()}


def circle(sources):
    try:
        graphlib.TopologicalSorter(file_graph(sources)).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def names_with_two_meanings(sources):
    meanings = defaultdict(list)
    for path, text in sources.items():
        code = code_of(text)
        types = set(re.findall(r"^\} (\w+);|^(?:typedef )?(?:struct|enum) (\w+) \{", code,
                               re.MULTILINE))
        for name in {name for pair in types for name in pair}:
            meanings[name].append(path)
        for name in re.findall(DEFINITION, code, re.MULTILINE):
            meanings[name].append(path)
    return {name: paths for name, paths in meanings.items()
            if name.startswith("stack_") and len(paths) > 1}


def test_each_room_includes_only_what_it_may(sources):
    assert forbidden_includes(sources) == []


@pytest.mark.parametrize("path, header", [
    ("lib/stack/a.c", "stack/plugin.h"), ("lib/stack/net/a.c", "stack/config/config.h"),
    ("lib/plugin/engine/a.c", "plugin/rpc/rpc.h"), ("lib/base/a.c", "os/file.h"),
    ("lib/tool/common/a.c", "unistd.h"), ("lib/os/a.h", "pthread.h"),
    ("lib/os/posix/a.c", "tool/common/job.h"), ("provider/script/a.c", "os/common/native.h"),
    ("provider/stack/a.c", "base/text.h"), ("include/stack/a.h", "curl/curl.h"),
    ("provider/stackctl/a.c", "../../lib/stack/client.h"), ("lib/tool/tfjson/a.c", "signal.h"),
])
def test_the_include_rules_can_fail(path, header):
    breach = {path: f'#include <stdio.h>\n#include "{header}"\n'}
    assert forbidden_includes(breach) == [(path, header)]


def test_only_the_system_layer_knows_the_platform(sources):
    assert platform_code(sources) == []
    breach = {"lib/base/a.c": '#ifdef _WIN32\n#endif\n/* remove( */ getenv("A");\n'}
    assert [text for _, text in platform_code(breach)] == ["#ifdef _WIN32", "getenv("]


def test_no_files_call_each_other_in_a_circle(one_build):
    assert circle(one_build) == []
    breach = {**one_build, "lib/base/wipe.c": one_build["lib/base/wipe.c"] + "stack__buffer_free"}
    assert set(circle(breach)) == {"lib/base/wipe.c", "lib/base/buffer.c"}


def test_a_private_name_means_one_thing(one_build):
    assert names_with_two_meanings(one_build) == {}
    breach = {**one_build, "lib/tool/a.c": "void stack__fault(void)\n{\n}\n"}
    assert list(names_with_two_meanings(breach)) == ["stack__fault"]


def test_a_folder_can_be_taken_in_at_a_glance(sources):
    sizes = Counter(PurePosixPath(path).parent for path in sources if path.endswith(".c"))
    assert {folder: size for folder, size in sizes.items() if size > 14} == {}
