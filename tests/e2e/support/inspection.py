"""Reads PE and Mach-O files, with LLVM's tools where they tell enough."""
import hashlib
import re
import struct

from support.packaging import run

WINDOWS_DLLS = {"advapi32", "bcrypt", "crypt32", "kernel32", "msvcrt", "ntdll", "ole32", "shell32",
                "user32", "ws2_32"}
LC_CODE_SIGNATURE = 0x1D


def platform_of(content):
    """OS_ARCH, from the first bytes of an executable."""
    if content[:4] == b"\x7fELF":
        return "linux_" + {62: "amd64", 183: "arm64"}[content[18]]
    if content[:4] == b"\xcf\xfa\xed\xfe":
        return "darwin_" + {7: "amd64", 12: "arm64"}[content[4]]
    (header,) = struct.unpack_from("<I", content, 0x3C)
    return {b"PE\0\0\x64\x86": "windows_amd64"}[content[header:header + 6]]


def imported_dlls(path):
    listing = run("llvm-readobj", "--coff-imports", path)
    return {name.lower() for name in re.findall(r"Name: (\S+)\.dll$", listing, re.M | re.I)}


def pe_exports(path):
    return set(re.findall(r"Name: (\w+)$", run("llvm-readobj", "--coff-exports", path), re.M))


def loaded_dylibs(path):
    listing = run("llvm-objdump", "--macho", "--dylibs-used", path)
    return set(re.findall(r"^\t(\S+)", listing, re.M))


def macho_exports(path):
    listing = run("llvm-objdump", "--macho", "--exports-trie", path)
    return set(re.findall(r"^0x\w+\s+_(\S+)", listing, re.M))


def least_macos(path):
    listing = run("llvm-objdump", "--macho", "--private-headers", path)
    (version,) = re.findall(r"platform macos\s+sdk \S+\s+minos (\S+)", listing)
    return version


def has_valid_ad_hoc_signature(content):
    """As the kernel checks: a SHA-256 for each page of all that comes before the signature."""
    at, signature = 32, None
    for _ in range(struct.unpack_from("<I", content, 16)[0]):
        command, size, offset = struct.unpack_from("<3I", content, at)
        signature = offset if command == LC_CODE_SIGNATURE else signature
        at += size
    if signature is None:
        return False
    outer_magic, _, _, _, first_blob = struct.unpack_from(">5I", content, signature)
    directory = content[signature + first_blob:]
    magic, _, _, flags, hashes, _, _, count, limit, _, kind, _, page_bits = struct.unpack_from(
        ">9I4B", directory)
    page, signed = 1 << page_bits, content[:limit]
    expected = b"".join(hashlib.sha256(signed[start:start + page]).digest()
                        for start in range(0, limit, page))
    return ((outer_magic, magic, flags & 2, kind) == (0xFADE0CC0, 0xFADE0C02, 2, 2)
            and limit == signature and directory[hashes:hashes + 32 * count] == expected)


def weak_imports(path):
    """The compiler makes a symbol weak if its header says that the least version lacks it."""
    return set(re.findall(r"\(undefined\) weak external (\S+)", run("llvm-nm", "-m", path)))


def assert_fit_for_windows(path):
    assert "kernel32" in imported_dlls(path) and imported_dlls(path) <= WINDOWS_DLLS
    headers = run("llvm-readobj", "--file-headers", path)
    for flag in ("DYNAMIC_BASE", "HIGH_ENTROPY_VA", "NX_COMPAT"):
        assert f"IMAGE_DLL_CHARACTERISTICS_{flag}" in headers
    # Without relocations, Windows ignores the request for ASLR.
    assert re.search(r"BaseRelocationTableSize: 0x[1-9A-F]", headers)
    if path.suffix == ".exe":
        assert "MANIFEST" in run("llvm-readobj", "--coff-resources", path)
        assert b">UTF-8</activeCodePage>" in path.read_bytes()


def assert_fit_for_macos(path):
    content = path.read_bytes()
    others = {name for name in loaded_dylibs(path) if not name.endswith(f"/{path.name}")}
    assert others == {"/usr/lib/libSystem.B.dylib"}
    assert least_macos(path) == "11.0"
    assert weak_imports(path) == set()
    assert platform_of(content) == "darwin_amd64" or has_valid_ad_hoc_signature(content)


def assert_needs_only_its_system(path, platform):
    assert platform_of(path.read_bytes()) == platform
    if platform.startswith("windows"):
        assert_fit_for_windows(path)
    elif platform.startswith("darwin"):
        assert_fit_for_macos(path)
    else:
        assert not re.search("INTERP|NEEDED", run("readelf", "--segments", "--dynamic", path))
