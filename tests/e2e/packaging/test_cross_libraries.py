"""libstack as a shared library for Windows and macOS, and the checks of such files."""
import os
import re

import pytest

from support import inspection
from support.packaging import KITS, run
from support.paths import ROOT, clean_env

pytestmark = [pytest.mark.standalone, pytest.mark.release, pytest.mark.slow,
              pytest.mark.usefixtures("kits_prepared")]


@pytest.mark.parametrize("platform, pattern, exports", [
    ("windows_amd64", "bin/{}-0.dll", inspection.pe_exports),
    ("darwin_amd64", "lib/{}.0.dylib", inspection.macho_exports),
    ("darwin_arm64", "lib/{}.0.dylib", inspection.macho_exports),
])
def test_shared_libraries_export_exactly_the_api(platform, pattern, exports, tmp_path):
    kit, prefix = KITS / platform, tmp_path / "prefix"
    env = clean_env(PATH=f"{kit}/bin:{os.environ['PATH']}")
    run("meson", "setup", tmp_path / "build", ROOT, "--cross-file", kit / "cross.ini", "--prefix",
        prefix, "-Doptimization=0", "-Ddebug=false", "-Dstackctl=disabled", "-Dtests=disabled",
        env=env)
    run("meson", "install", "-C", tmp_path / "build", env=env)
    library = prefix / pattern.format("libstack")
    api = set(re.findall(r"\b(stack_\w+);", (ROOT / "pkgconfig/libstack.map").read_text()))
    assert api and exports(library) == api
    inspection.assert_needs_only_its_system(library, platform)
    assert (prefix / "lib/libstack.a").is_file() and (prefix / "lib/libstack-plugin.a").is_file()


def build_for_macos(folder, statement):
    (folder / "main.c").write_text(f"#include <sys/stat.h>\nint main(void) {{ {statement} }}\n")
    run(KITS / "darwin_arm64/bin/zig-cc", "-s", "main.c", "-o", "main", cwd=folder)
    return folder / "main"


def test_the_checks_notice_a_call_from_a_later_macos(tmp_path):
    program = build_for_macos(tmp_path, 'return mkfifoat(0, "", 0);')
    assert inspection.weak_imports(program) == {"_mkfifoat"}


def test_the_checks_notice_a_change_to_a_signed_file(tmp_path):
    content = bytearray(build_for_macos(tmp_path, "return 0;").read_bytes())
    assert inspection.has_valid_ad_hoc_signature(content)
    content[len(content) // 2] ^= 1
    assert not inspection.has_valid_ad_hoc_signature(content)
