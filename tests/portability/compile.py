#!/usr/bin/env python3
"""Compiles the product for other systems and with current compilers, and tidies its Windows code.

Files and flags are those of three meson folders, which ./lint.sh portability configures. Nothing is
linked, so this machine's headers stand in for the libraries of every system.
"""
import argparse
import json
import os
import platform
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY_HEADERS = ("archive*.h", "check*.h", "curl", "jansson*.h", "microhttpd.h", "msgpack*",
                   "nghttp2", "openssl", "pcre2.h", "protobuf-c", "sqlite3.h", "utf8proc.h",
                   "zconf.h", "zlib.h")
# What each check must refuse, and the words of its refusal.
CANARIES = {
    "char narrow(long n);\nchar narrow(long n) { return n; }\n": "conversion",
    "int call(void);\nint call(void) { return absent(); }\n": "implicit-function-declaration",
}
MACOS_CANARIES = {
    "#include <sys/stat.h>\nint late(void);\nint late(void) { return mkfifoat(0, \"\", 0); }\n":
    "unguarded-availability",
}
TIDY_CANARIES = {
    "#include <windows.h>\nDWORD same(DWORD n);\nDWORD same(DWORD n) { return n - n; }\n":
    "misc-redundant-expression",
}


@dataclass(frozen=True)
class Source:
    path: Path
    folder: Path
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Check:
    name: str
    before: list[str]  # The command, up to the file.
    after: list[str]  # What follows meson's flags.
    sources: list[Source]
    canaries: dict[str, str]
    between: tuple[str, ...] = ()


def read_sources(folder: Path) -> dict[Path, Source]:
    sources = {}
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        start = next(at for at, word in enumerate(words) if word.startswith("-I"))
        # The system's folders would bring in glibc's headers.
        flags = tuple(word for word in words[start:words.index("-MD")] if not word.startswith(
            ("-I/usr/", "-isystem/usr/", "-fcolor-diagnostics")))
        path = (folder / entry["file"]).resolve()
        sources[path] = Source(path, folder, flags)
    return sources


def with_strays(linux: dict[Path, Source], *others: dict[Path, Source]) -> list[Source]:
    """Adds the product's files that only the standalone build has, with a neighbour's flags."""
    built = set(linux).union(*others)
    flags = {path.parent: source for path, source in linux.items()}
    strays = [path for top in ("lib", "provider") for path in (ROOT / top).rglob("*.c")
              if path not in built]
    for path in strays:
        if path.parent not in flags:
            sys.exit(f"portability: no configuration builds {path.relative_to(ROOT)}")
    return [*linux.values(), *(replace(flags[path.parent], path=path) for path in strays)]


def link_headers(scratch: Path) -> list[str]:
    flags = []
    for folder in (Path("/usr/include", f"{platform.machine()}-linux-gnu"), Path("/usr/include")):
        links = scratch / folder.name
        links.mkdir()
        for pattern in LIBRARY_HEADERS:
            for header in folder.glob(pattern):
                (links / header.name).symlink_to(header)
        flags += ["-isystem", str(links)]
    return flags


def plan(options: argparse.Namespace, scratch: Path) -> list[Check]:
    linux, plain, windows = map(read_sources, (options.linux, options.plain, options.windows))
    headers = link_headers(scratch)
    compiled = [*headers, "-Werror", "-g0", "-c", "-o"]

    def zig(target: str, sources: dict[Path, Source], canaries: dict[str, str]) -> Check:
        # Clang's warnings do not depend on its optimizer. Not every target uses Linux's flags.
        flags = ["-O0", "-fno-sanitize=all", "-Wno-unused-command-line-argument",
                 "-Wunguarded-availability", *compiled]
        return Check(target, [str(options.tools / "zig/bin/zig"), "cc", "-target", target], flags,
                     list(sources.values()), canaries)

    only_there = [source for path, source in windows.items() if is_for_windows(path)]
    only_there += [Source(path, ROOT, ("-std=gnu11", "-municode", "-Iinclude"))
                   for path in ROOT.glob("tests/e2e/windows/*.c")]
    # mingw's own macros paste a lower-case "l" onto numbers.
    tidy = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}",
            "--checks=-cert-dcl16-c"]
    checks = [
        zig("aarch64-macos.11.0", plain, CANARIES | MACOS_CANARIES),
        zig("x86_64-freebsd", plain, CANARIES),
        zig("x86_64-linux-musl", linux, CANARIES),
        Check("clang-tidy for Windows", tidy, headers, only_there, TIDY_CANARIES,
              ("--", "--target=x86_64-w64-mingw32")),
    ]
    if platform.machine() == "x86_64":
        gcc = options.tools / "gcc/bin/x86_64-conda-linux-gnu-gcc"
        checks.append(Check("current gcc", [str(gcc)], compiled,
                            with_strays(plain | linux, windows), CANARIES))
    return checks


def is_for_windows(path: Path) -> bool:
    """Whether a file has code that no build for Linux sees."""
    return "win32" in (path.stem, *path.parts) or "_WIN32" in path.read_text()


def complaint(check: Check, source: Source, scratch: Path) -> str:
    """Empty if the file passes."""
    with tempfile.TemporaryDirectory(dir=scratch) as own:
        output = [f"{own}/out.o"] if check.after[-1] == "-o" else []
        # With a cache, zig would not repeat its warnings.
        caches = {"ZIG_GLOBAL_CACHE_DIR": own, "ZIG_LOCAL_CACHE_DIR": own}
        result = subprocess.run(
            [*check.before, str(source.path), *check.between, *source.flags, *check.after, *output],
            cwd=source.folder, env=os.environ | caches, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True)
    return f"{source.path}:\n{result.stdout}" if result.returncode else ""


def run(check: Check, scratch: Path) -> bool:
    strict = next(source for source in check.sources if "-Wconversion" in source.flags)
    canary = replace(strict, path=scratch / "canary.c")
    for text, words in check.canaries.items():
        canary.path.write_text(text)
        found = complaint(check, canary, scratch)
        if words not in found:
            print(f"{found}{check.name}: does not report {words}")
            return False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found_all = list(pool.map(lambda source: complaint(check, source, scratch), check.sources))
    print(f"{''.join(found_all)}{check.name}: {found_all.count('')} of {len(found_all)} files pass",
          flush=True)
    return not any(found_all)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tools", "linux", "plain", "windows"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results = [run(check, Path(scratch)) for check in plan(options, Path(scratch))]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
