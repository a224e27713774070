import base64
import hashlib
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from support.control_plane import stackctl
from support.executables import elf, pe
from support.paths import BIN, clean_env
from support.registry import snapshot

STACK = BIN / "terraform-provider-stack"
PREFIX = "terraform-provider-pets_1.2.3_"


@pytest.fixture
def amd64(tmp_path):
    return elf(tmp_path / "amd64" / "terraform-provider-pets_v1.2.3", 62)


def release(output, *arguments, **options):
    return stackctl("provider", "release", *arguments, "--output", output, **options)


def h1(archive):
    with zipfile.ZipFile(archive) as opened:
        lines = b"".join(
            hashlib.sha256(opened.read(entry)).hexdigest().encode() + b"  "
            + entry.filename.encode("cp437") + b"\n"
            for entry in sorted(opened.infolist(), key=lambda item: item.filename.encode("cp437")))
    return "h1:" + base64.b64encode(hashlib.sha256(lines).digest()).decode()


def test_a_release_has_what_registries_expect(tmp_path, keyring, key, amd64):
    licences = tmp_path / "licenses"
    (licences / "zlib").mkdir(parents=True)
    (licences / "zlib" / "copyright").write_text("zlib")
    (licences / "Ünïcode").write_text("text")
    windows = pe(tmp_path / "pets.exe")
    dist = tmp_path / "dist"
    done = release(dist, elf(tmp_path / "arm" / "pets", 183), amd64,
                   windows, "--include", f"{licences}/",
                   "--signing-key", "releases@example.test", env=keyring.env)
    assert "warning" not in done.stderr and key in done.stderr
    assert sorted(os.listdir(dist)) == [PREFIX + name for name in [
        "SHA256SUMS", "SHA256SUMS.sig", "linux_amd64.zip", "linux_arm64.zip", "manifest.json",
        "signing-key.asc", "windows_amd64.zip"]]

    with zipfile.ZipFile(dist / f"{PREFIX}linux_amd64.zip") as archive:
        modes = {entry.filename.encode("cp437").decode(): entry.external_attr >> 16
                 for entry in archive.infolist()}
        assert modes == {"licenses/zlib/copyright": 0o100644, "licenses/Ünïcode": 0o100644,
                         "terraform-provider-pets_v1.2.3": 0o100755}
        assert archive.read("terraform-provider-pets_v1.2.3") == amd64.read_bytes()
    with zipfile.ZipFile(dist / f"{PREFIX}windows_amd64.zip") as archive:
        assert archive.read("terraform-provider-pets_v1.2.3.exe") == windows.read_bytes()
    assert json.loads((dist / f"{PREFIX}manifest.json").read_text()) == {
        "version": 1, "metadata": {"protocol_versions": ["6.0"]}}

    sums = dist / f"{PREFIX}SHA256SUMS"
    checked = subprocess.check_output(["sha256sum", "--strict", "-c", sums], cwd=dist, text=True)
    assert checked.count(": OK") == 4
    keyring.gpg("--verify", f"{sums}.sig", sums)
    assert done.stdout.split() == sorted(
        [h1(path) for path in dist.glob("*.zip")]
        + ["zh:" + line.split()[0] for line in sums.read_text().splitlines()])


def test_the_bytes_do_not_depend_on_the_machine(tmp_path):
    results = []
    for name, when, umask, zone in [("a", 0, 0o022, "UTC"), ("b", 1 << 31, 0o077, "XXX-14")]:
        folder = tmp_path / name
        inputs = [elf(folder / "arm", 40, wide=False), shutil.copy(STACK, folder / "built"),
                  folder / "NOTICE"]
        (folder / "NOTICE").write_text("notice")
        for path in inputs:
            os.chmod(path, os.stat(path).st_mode & ~umask)
            os.utime(path, (when, when))
        operands = inputs[:2] if name == "a" else inputs[1::-1]
        subprocess.run([BIN / "stackctl", "provider", "release", *operands, "--include", "NOTICE",
                        "--unsigned"], cwd=folder, umask=umask, check=True,
                       env=clean_env(TZ=zone, LC_ALL="C" if name == "a" else "C.UTF-8"))
        results.append(snapshot(folder / "dist"))
    assert len(results[0]) == 4 and results[0] == results[1]


def test_a_passphrase_file_and_an_armouring_gpg_conf(tmp_path, keyring, amd64):
    # Few rounds of key derivation keep this quick.
    home = Path(keyring.env["GNUPGHOME"])
    (home / "gpg-agent.conf").write_text("s2k-count 65536\n")
    keyring.close()
    locked = keyring.add_key("locked@example.test", passphrase="FAKE-passphrase")
    passphrase = tmp_path / "passphrase"
    arguments = [tmp_path / "dist", amd64, "--signing-key", locked, "--passphrase-file", passphrase]
    (home / "gpg.conf").write_text("armor\ntextmode\n")
    try:
        passphrase.write_text("FAKE-wrong\n")
        done = release(*arguments, env=keyring.env, code=1)
        assert "could not sign" in done.stderr and "FAKE" not in done.stderr
        passphrase.write_bytes(b"\xef\xbb\xbfFAKE-passphrase\r\n")
        release(*arguments, env=keyring.env)
    finally:
        (home / "gpg.conf").unlink()
    packets = keyring.gpg("--list-packets", tmp_path / "dist" / f"{PREFIX}SHA256SUMS.sig")
    assert b"sigclass 0x00" in packets
    assert (tmp_path / "dist" / f"{PREFIX}SHA256SUMS.sig").read_bytes()[0] >= 0x80


def test_a_failure_keeps_the_earlier_files_and_unsigned_drops_the_signature(
        tmp_path, keyring, key, amd64):
    dist = tmp_path / "dist"
    release(dist, amd64, "--signing-key", key, env=keyring.env)
    before = snapshot(dist)
    elf(amd64, 62, abi=3)
    done = release(dist, amd64, "--signing-key", "nobody@example.test", env=keyring.env, code=1)
    assert "gpg --list-secret-keys" in done.stderr
    done = release(dist, amd64, "--signing-key", key, env={"PATH": tmp_path}, code=1)
    assert "install GnuPG" in done.stderr
    assert snapshot(dist) == before and len(os.listdir(dist)) == len(before)

    release(dist, amd64, "--unsigned")
    assert not list(dist.glob("*.sig"))


def test_another_version_is_released_only_on_purpose(tmp_path, amd64):
    dist = tmp_path / "dist"
    version = stackctl("--version").stdout.split()[1]
    renamed = shutil.copy(STACK, tmp_path / "terraform-provider-stack_v9.0.0")
    for arguments, own in [([amd64, "--provider-version=9.0.0"], "1.2.3"), ([renamed], version),
                           ([STACK, "--provider-version=9.0.0"], version)]:
        said = release(dist, *arguments, "--unsigned", code=1).stderr
        assert f"calls itself version {own}, and would be released as 9.0.0" in said
        assert "--skip-version-check" in said and not dist.exists()
    release(dist, STACK, "--unsigned", "--provider-version", f"v{version}")

    done = release(dist, amd64, "--unsigned", "--provider-version", "v2.0.0-rc.1",
                   "--protocol", "5.0", "--skip-version-check")
    assert "warning" not in done.stderr
    assert '["5.0"]' in (dist / "terraform-provider-pets_2.0.0-rc.1_manifest.json").read_text()


def test_an_executable_that_crashes_is_released_only_on_purpose(tmp_path):
    script = tmp_path / "terraform-provider-pets"
    script.write_text("#!/bin/sh\nkill -KILL $$\n")
    script.chmod(0o755)
    arguments = [tmp_path, f"linux_amd64={script}", "--unsigned"]
    assert "crashes when it is run here" in release(*arguments, code=2).stderr
    arguments += ["--provider-version", "1.0.0"]
    assert "crashes when it is run here" in release(*arguments, code=1).stderr
    release(*arguments, "--skip-version-check")


def test_mistakes_are_explained(tmp_path, amd64):
    text = tmp_path / "terraform-provider-pets"
    text.write_text("not ELF")
    (tmp_path / "release.zip").write_text("PK")
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "LICENSE").write_text(folder)
    dist = tmp_path / "dist"
    for arguments, code, message in [
        ([text], 2, "name the platform, as in"),
        ([f"darwin_arm64={text}"], 2, "give --provider-version"),
        ([elf(tmp_path / "nameless", 62)], 2, "cannot tell the provider's type"),
        ([f"linux_arm64={amd64}"], 2, "is built for linux_amd64"),
        ([amd64, amd64], 2, "two executables are for linux_amd64"),
        ([amd64, elf(tmp_path / "terraform-provider-cats", 183)], 2, "pets and cats"),
        ([amd64, elf(tmp_path / "terraform-provider-pets_v9.0.0", 183)], 2, "1.2.3 and 9.0.0"),
        ([tmp_path / "release.zip"], 1, "is an archive"),
        ([amd64, "--provider-version", "1.0.0+build"], 2, "is not a version"),
        ([amd64, "--protocol", "6"], 2, "write 5.0 or 6.0"),
        ([amd64, "--signing-key", "key"], 2, "either --signing-key"),
        ([amd64, "--include", text], 2, "take a file of that name for the provider"),
        ([amd64, "--include", "."], 2, "ends in a name"),
        ([amd64, "--include", tmp_path / "absent"], 1, "No such file"),
        ([amd64, "--include", tmp_path / "a/LICENSE", "--include", tmp_path / "b/LICENSE"], 2,
         "would both be packed as LICENSE"),
    ]:
        assert message in release(dist, *arguments, "--unsigned", code=code).stderr
        assert not list(dist.glob("*"))
    assert "either --signing-key" in release(dist, amd64, code=2).stderr
