#!/usr/bin/env python3
"""Checks the rules of docs/maintainers/architecture.md on the source.

Each rule is first shown a breach, so that one which can no longer fail is noticed.
"""
import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path, PurePosixPath

Sources = dict[str, str]

ROOT = Path(__file__).resolve().parents[2]
# Not locale.h, signal.h or threads.h, which differ between systems where it matters.
STANDARD = {f"{name}.h" for name in """errno inttypes limits math stdarg stdatomic stdbool stddef
    stdint stdio stdlib string time""".split()}
BASE = "util/base/"
UTIL = [BASE, "util/os/"]
# So a command includes its own folder, and no other command's.
COMMAND = [*UTIL, "stack/stack.h", "stackctl/cli/", "stackctl/common/", "stackctl/commands.h"]
REDACTION = "stack/config/redact"
REVIEW = "stack/review/"
BELOW_REST = ["plugin/value/", "plugin/model/", "plugin/engine/"]
# What a folder may include besides standard C and its own headers. A file belongs to the longest
# of these folders that holds it.
INCLUDES: dict[str, list[str]] = {
    "include/stack": ["stack/plugin.h"],
    "lib/util/base": [],
    "lib/util/os": [BASE],
    "lib/util/net": [*UTIL, "curl/", "zlib.h"],
    "lib/stack": [*UTIL, "util/net/", "stack/"],
    "lib/stack/config": [BASE, "stack/stack.h", "stack/failure.h"],
    "lib/stack/review": [BASE, "stack/config/", "stack/failure.h"],
    "lib/stack/review/iam": [BASE, "stack/timestamp.h", "util/os/clock.h", "util/os/socket.h"],
    "lib/stack/http": [*UTIL, "util/net/", "stack/call.h"],
    "lib/stack/auth": [*UTIL, "stack/call.h", "stack/setting.h", "stack/timestamp.h",
                       "stack/http/", "jansson.h"],
    "lib/plugin": [*UTIL, "stack/plugin.h", "plugin/"],
    "lib/plugin/value": [*UTIL, "stack/plugin.h", "msgpack.h", "utf8proc.h"],
    "lib/plugin/model": [BASE, "stack/rest.h", "plugin/value/", "plugin/rules/"],
    "lib/plugin/engine": [*UTIL, "stack/plugin.h", "plugin/value/", "plugin/rules/",
                          "plugin/model/"],
    "lib/plugin/rest": [*UTIL, "util/net/", *BELOW_REST, "openssl/evp.h"],
    "lib/plugin/rest/declared": [*UTIL, "util/net/url.h", *BELOW_REST, "plugin/rest/"],
    "lib/plugin/rules": [BASE, "plugin/value/", "pcre2.h"],
    "lib/plugin/testing": [BASE, "stack/plugin_test.h", "plugin/value/", "plugin/engine/"],
    "lib/plugin/rpc": [*UTIL, "nghttp2/", "openssl/"],
    "lib/plugin/tfplugin6": [*UTIL, "stack/plugin.h", "plugin/", "protobuf-c/", "tfplugin6.pb"],
    "lib/stackctl": [],
    "lib/stackctl/cli": [*UTIL, "stackctl/common/"],
    "lib/stackctl/common": [*UTIL, "stack/stack.h", REDACTION, REVIEW, "stackctl/cli/", "archive",
                            "jansson.h", "microhttpd.h", "openssl/", "pcre2.h", "sqlite3.h",
                            "zlib.h"],
    **{f"lib/stackctl/{name}": COMMAND
       for name in "access check completion diff man phone_home provider reports".split()},
    "lib/stackctl/changes": [*COMMAND, REDACTION, REVIEW],
    "lib/stackctl/config": [*COMMAND, REDACTION, REVIEW, "stack/config/unknown.h"],
    "lib/stackctl/credentials": [*UTIL, "stackctl/common/", "stackctl/stackctl.h"],
    "lib/stackctl/registry": [*COMMAND, "openssl/"],
    "lib/stackctl/serve": [*COMMAND, REDACTION, "curl/", "microhttpd.h"],
    "provider/stack": ["stack/plugin.h", "stack/stack.h", "openssl/evp.h",
                       "util/base/encoding.h", "util/os/clock.h", "util/os/file.h",
                       "util/os/problem.h"],
    "provider/cloudinit": [*UTIL, "stack/plugin.h", "openssl/evp.h", "zlib.h"],
    "provider/script": [*UTIL, "stack/plugin.h"],
    "provider/stackctl": ["stackctl/stackctl.h"],
}
OS = "lib/util/os/"
SYSTEM_FOLDERS = tuple(f"{OS}{name}/" for name in "common darwin linux plain posix win32".split())
# The one file that knows the processor.
VECTOR_CODE = "lib/util/base/json_vector.h"
# Standard C, but wrong on some system or in a threaded program.
UNPORTABLE = (r"\b(getenv|fopen|freopen|rename|remove|tmpfile|system|gmtime|localtime|mktime"
              r"|strerror)\(")
# Each build leaves out the files of the others.
BUILDS = [tuple(OS + name for name in left_out.split()) for left_out in (
    "darwin/ plain/ win32/ common/no_watch.c",
    "linux/ win32/ common/no_hidden_end.c common/no_store.c",
    "darwin/ linux/ plain/ posix/ common/no_store.c")]
# People run these on a Mac, which has BSD's tools and bash 3.2.
USERS_SCRIPTS = ("demo.sh", "lib/stackctl/provider/new/templates/**/*.sh*",
                 "lib/stackctl/completion/bash.c")
NOT_ON_MACOS = (r"\b(?:realpath|nproc|timeout|tac|sha256sum|mapfile|readarray|declare -A|readlink -"
                r"|sed -[ir]|stat -c|date -d|grep -P|xargs -r|cp -[tT]|mktemp -p"
                r"|find .*-printf)\b.*|\$\{\w+(?:,,|\^\^|@Q)\}|&>>|\|&")
DEFINITION = r"^(?!static |typedef )[A-Za-z][^\n;{}()=]*?(\w+)(?:\([^;{}]*\)\n\{|(?:\[\w*\])? =)"


def code_of(text: str) -> str:
    return re.sub(r"""(?s)/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", " ", text)


def may_include(path: str, name: str) -> bool:
    home = max((folder for folder in INCLUDES if path.startswith(folder + "/")), key=len)
    is_system = path.startswith(SYSTEM_FOLDERS)
    if ".." in name or f"lib/{name}".startswith(SYSTEM_FOLDERS) and not is_system:
        return False
    if is_system and not (ROOT / "lib" / name).exists():
        return not name.startswith("stack/")
    if path == VECTOR_CODE and name in ("emmintrin.h", "arm_neon.h"):
        return True
    if name == "stack/plugin.h":
        return name in INCLUDES[home]
    if name in STANDARD or name.startswith(tuple(INCLUDES[home])):
        return True
    places = (ROOT / PurePosixPath(path).parent / name, ROOT / home / name)
    return f"lib/{name}".startswith(home + "/") or any(place.exists() for place in places)


def forbidden_includes(sources: Sources) -> list[str]:
    return [f"{path} may not include {name}" for path, text in sources.items()
            for name in re.findall(r'^\s*#\s*include\s*[<"](.+)[>"]', text, re.MULTILINE)
            if not may_include(path, name)]


def platform_code(sources: Sources) -> list[str]:
    """Conditions other than a header's guard, unportable calls, and tests of the system's name."""
    pattern = rf"^\s*#\s*(?:if|ifdef|elif|ifndef(?! \w+_H$))\b.*|{UNPORTABLE}"
    by_name = r'stack__platform\.(?:os|cpu), "'
    return [f"{path} has {found[0].strip()}, which belongs in {OS}"
            for path, text in sources.items()
            if not path.startswith((*SYSTEM_FOLDERS, VECTOR_CODE, "include/"))
            for found in [*re.finditer(pattern, code_of(text), re.MULTILINE),
                          *re.finditer(by_name, text)]]


def program_of(path: str) -> str:
    top, name, *_ = path.split("/")
    return name if top == "provider" or name == "stackctl" else ""


def circles(sources: Sources) -> list[str]:
    code = {path: code_of(text) for path, text in sources.items() if path.endswith(".c")}
    homes = {(program_of(path), name): path for path, text in code.items()
             for name in re.findall(DEFINITION, text, re.MULTILINE) if name != "main"}
    graph = {}
    for path, text in code.items():
        used = (homes.get((program_of(path), name)) or homes.get(("", name))
                for name in re.findall(r"(?<![.>\w])\w+", text))
        # A table of commands names its members, and they take its shared options.
        graph[path] = {home for home in used if home and home != path
                       and not (path.endswith("/command.c") and home.endswith("/command.c"))}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return [f"these call each other in a circle: {' '.join(error.args[1])}"]
    return []


def names_with_two_meanings(sources: Sources) -> list[str]:
    homes = defaultdict(list)
    for path, text in sources.items():
        code = code_of(text)
        types = re.findall(r"^\} (\w+);|^(?:typedef )?(?:struct|enum) (\w+) \{", code, re.MULTILINE)
        for name in [*{name for pair in types for name in pair},
                     *re.findall(DEFINITION, code, re.MULTILINE)]:
            homes[name].append(path)
    return [f"{name} is defined in {' and '.join(paths)}" for name, paths in homes.items()
            if name.startswith("stack_") and len(paths) > 1]


def prefixed_program_names(sources: Sources) -> list[str]:
    return [f"{path} defines {name}, but a program's own names take no prefix"
            for path, text in sources.items() if program_of(path)
            for name in re.findall(DEFINITION, code_of(text), re.MULTILINE)
            if name.startswith("stack__")]


def gnu_calls(scripts: Sources) -> list[str]:
    return [f"{path} has `{found}`, which macOS lacks" for path, text in scripts.items()
            for found in re.findall(NOT_ON_MACOS, re.sub(r"(?m)^\s*#.*", "", text))]


def include(path: str, header: str) -> Sources:
    return {path: f'#include "{header}"\n'}


RULES: list[tuple[Callable[[Sources], list[str]], list[Sources]]] = [
    (forbidden_includes, [
        include("lib/stack/a.c", "stack/plugin.h"),
        include("lib/util/net/a.c", "stack/client.h"),
        include("lib/util/base/a.c", "util/os/file.h"),
        include("lib/util/os/a.h", "pthread.h"),
        include("lib/util/os/posix/a.c", "stackctl/common/job.h"),
        include("lib/plugin/engine/a.c", "plugin/rpc/rpc.h"),
        include("lib/stackctl/common/a.c", "stackctl/changes/changes.h"),
        include("lib/stackctl/reports/a.c", "stackctl/serve/server.h"),
        include("lib/stackctl/check/a.c", "../../stack/client.h"),
        include("provider/script/a.c", "util/os/common/native.h"),
        include("provider/stack/a.c", "util/base/text.h"),
        include("include/stack/a.h", "curl/curl.h")]),
    (platform_code, [{"lib/stack/a.c": text} for text in (
        "#ifdef _WIN32\n", 'getenv("A");', 'strcmp(stack__platform.os, "darwin")')]),
    (circles, [{"lib/stack/a.c": "void a(void)\n{\n b();\n}\n",
                "lib/stack/b.c": "void b(void)\n{\n a();\n}\n"}]),
    (names_with_two_meanings, [{"lib/stack/a.c": "void stack__a(void)\n{\n}\n",
                                "lib/plugin/b.h": "typedef struct {\n} stack__a;\n"}]),
    (prefixed_program_names, [{"lib/stackctl/a.c": "void stack__a(void)\n{\n}\n"}]),
]


def main() -> int:
    sources = {str(path.relative_to(ROOT)): path.read_text()
               for top in ("include", "lib", "provider") for path in (ROOT / top).rglob("*.[ch]")}
    problems = set() if sources else {f"found no source under {ROOT}"}
    for rule, breaches in RULES:
        problems |= {f"{rule.__name__} misses {breach}" for breach in breaches if not rule(breach)}
        for left_out in BUILDS:
            problems.update(rule({path: text for path, text in sources.items()
                                  if not path.startswith(left_out)}))
    if not gnu_calls({"a.sh": 'a=$(realpath -m "$1")'}):
        problems.add("gnu_calls misses realpath")
    problems.update(gnu_calls({str(path.relative_to(ROOT)): path.read_text()
                               for pattern in USERS_SCRIPTS for path in ROOT.glob(pattern)}))
    print("".join(f"{problem}\n" for problem in sorted(problems)), end="")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
