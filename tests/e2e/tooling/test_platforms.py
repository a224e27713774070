"""What `provider install`, `release` and `docs` make of each platform's executables."""
import os
import random
import shutil
import zipfile

import pytest

from support.control_plane import stackctl
from support.executables import elf, mach_o, pe, universal, write
from support.paths import BIN
from support.registry import snapshot

STACK = BIN / "terraform-provider-stack"
NAME = "terraform-provider-pets_v1.2.3"
WINDOWS_OWN = ["KERNEL32.dll", "WS2_32.DLL", "msvcrt.dll", "api-ms-win-crt-heap-l1-1-0.dll"]
MACOS_OWN = ["/usr/lib/libSystem.B.dylib", "/System/Library/Frameworks/Security.framework/Security"]


def release(folder, *arguments, **options):
    return stackctl("provider", "release", *arguments, "--unsigned", "--output", folder / "dist",
                    **options)


def install(folder, *arguments, **options):
    return stackctl("provider", "install", *arguments, "--mirror", folder / "mirror", **options)


def released(folder):
    """The files in each platform's zip."""
    return {path.stem.split("_", 2)[2]: zipfile.ZipFile(path).namelist()
            for path in (folder / "dist").glob("*.zip")}


@pytest.mark.parametrize("platforms, build, header, warning", [
    ("linux_386", elf, {"machine": 3, "wide": False}, None),
    ("linux_arm", elf, {"machine": 40, "wide": False, "loader": True}, ", and"),
    ("linux_arm64", elf, {"machine": 183, "abi": 3, "loader": True}, ", and"),
    ("linux_amd64", elf, {"machine": 62, "kind": 3, "entry": 4096}, None),
    ("freebsd_amd64", elf, {"machine": 62, "abi": 9}, None),
    ("freebsd_arm64", elf, {"machine": 183, "note": b"FreeBSD"}, None),
    ("windows_amd64", pe, {"imports": WINDOWS_OWN}, None),
    ("windows_arm64", pe, {"processor": "arm64", "imports": []}, None),
    ("windows_386", pe, {"processor": "386", "imports": [*WINDOWS_OWN, "libwinpthread-1.dll"]},
     " such as libwinpthread-1.dll"),
    ("darwin_arm64", mach_o, {"libraries": MACOS_OWN}, None),
    ("darwin_amd64", mach_o, {"processor": "amd64", "libraries": [*MACOS_OWN, "@rpath/z.dylib"]},
     " such as @rpath/z.dylib"),
    ("darwin_amd64 darwin_arm64", universal, {}, None),
    ("darwin_amd64 darwin_arm64", universal, {"wide": True, "libraries": ["/usr/local/lib/z"]},
     " such as /usr/local/lib/z"),
])
def test_the_platform_and_the_need_for_libraries_come_from_the_header(
        tmp_path, platforms, build, header, warning):
    name = NAME + (".exe" if build is pe else "")
    executable = build(tmp_path / name.replace(".exe", ".EXE"), **header)
    said = release(tmp_path, executable).stderr
    assert released(tmp_path) == {platform: [name] for platform in platforms.split()}
    assert f"needs shared libraries{warning}" in said if warning else "warning" not in said

    install(tmp_path, executable, "--address", "example.test/acme/pets")
    assert snapshot(tmp_path / "mirror") == {
        f"example.test/acme/pets/1.2.3/{platform}/{name}": executable.read_bytes()
        for platform in platforms.split()}


@pytest.mark.parametrize("platform, build, header, refusal", [
    ("darwin_arm64", mach_o, {}, None),
    ("darwin_arm64", universal, {}, None),
    ("windows_amd64", pe, {}, None),
    ("windows_ia64", pe, {"processor": "itanium"}, None),
    ("openbsd_amd64", elf, {"machine": 62}, None),
    ("darwin_amd64", mach_o, {}, "darwin_arm64"),
    ("linux_arm64", universal, {}, "darwin_amd64 and darwin_arm64"),
    ("linux_amd64", pe, {}, "windows_amd64"),
    ("linux_amd64", pe, {"processor": "itanium"}, "windows"),
    ("darwin_arm64", elf, {"machine": 183}, "linux_arm64"),
    ("linux_amd64", elf, {"machine": 62, "abi": 9}, "freebsd_amd64"),
])
def test_a_named_platform_must_fit_the_header(tmp_path, platform, build, header, refusal):
    done = release(tmp_path, f"{platform}={build(tmp_path / NAME, **header)}",
                   code=2 if refusal else 0)
    assert list(released(tmp_path)) == ([] if refusal else [platform])
    assert not refusal or f"is built for {refusal}, not for {platform}" in done.stderr


@pytest.mark.parametrize("build, header", [
    (pe, {"dll": True}), (mach_o, {"kind": 6}), (universal, {"kind": 6}),
    (elf, {"machine": 62, "kind": 3}), (elf, {"machine": 62, "kind": 1})])
def test_a_library_is_refused(tmp_path, build, header):
    library = build(tmp_path / NAME, **header)
    for done in (release(tmp_path, library, code=1), install(tmp_path, library, code=1),
                 stackctl("provider", "docs", library, cwd=tmp_path, code=1)):
        assert "is a library or an object file" in done.stderr
    assert os.listdir(tmp_path) == [NAME]


@pytest.mark.parametrize("build", [pe, mach_o, universal, lambda path: elf(path, 183)])
def test_a_cut_off_or_scrambled_file_is_safe(tmp_path, build):
    whole = build(tmp_path / NAME).read_bytes()
    for length in [*range(1, len(whole), 23), len(whole) - 1]:
        done = release(tmp_path, write(tmp_path / NAME, whole[:length]), code=None)
        assert "cut off or damaged" in done.stderr or length < 68 and "cannot tell" in done.stderr
    assert not released(tmp_path)

    chance = random.Random(1)
    for _ in range(40):
        scrambled = bytearray(whole)
        for at in chance.sample(range(4, min(len(whole), 256), 4), 3):
            scrambled[at:at + 4] = chance.choice([b"\xff" * 4, bytes(4), chance.randbytes(4)])
        done = release(tmp_path, write(tmp_path / NAME, scrambled), code=None)
        assert done.returncode in (0, 1, 2) and done.stderr.startswith("stackctl")


def test_the_native_executable_answers_for_the_others(tmp_path):
    others = [mach_o(tmp_path / "a"), mach_o(tmp_path / "b", "amd64"), pe(tmp_path / "c.exe"),
              elf(tmp_path / "d", 243)]
    native = shutil.copy(STACK, tmp_path / "built")
    version = stackctl("--version").stdout.split()[1]
    release(tmp_path, *others, native)
    assert len(released(tmp_path)) == 5
    assert released(tmp_path)["windows_amd64"] == [f"terraform-provider-stack_v{version}.exe"]
    install(tmp_path, *others, native)
    assert len(os.listdir(tmp_path / "mirror/registry.opentofu.org/nuonco/stack" / version)) == 5


def test_a_program_for_another_platform_is_never_run(tmp_path):
    script = write(tmp_path / "terraform-provider-pets", b"#!/bin/sh\ntouch ran\n")
    script.chmod(0o755)
    for operand in (f"darwin_arm64={script}", pe(tmp_path / "terraform-provider-pets.exe")):
        said = install(tmp_path, operand, cwd=tmp_path, code=1).stderr
        assert "cannot be asked for its schema" in said and "--address" in said
        for done in (install(tmp_path, operand, "--address", "acme/pets", cwd=tmp_path, code=2),
                     release(tmp_path, operand, cwd=tmp_path, code=2)):
            assert "no executable is for" in done.stderr and "--provider-version" in done.stderr
    said = stackctl("provider", "docs", operand, cwd=tmp_path, code=1).stderr
    assert "is for windows_amd64" in said and "providers schema -json" in said
    assert not (tmp_path / "ran").exists()


def test_a_program_without_its_execute_bit_is_explained(tmp_path):
    copy = shutil.copyfile(STACK, tmp_path / "built")
    assert "chmod +x" in stackctl("provider", "docs", copy, cwd=tmp_path, code=1).stderr
    assert "chmod +x" in install(tmp_path, copy, code=1).stderr
