"""Zips from other packers, and the hashes that Terraform and OpenTofu give them."""
import json
import random
import re
import struct
import zipfile
import zlib

import pytest

from support.registry import publish

PETS = "origin.test/acme/pets"
PROGRAM = b"terraform-provider-pets_v1.0.0"
ZIP = "terraform-provider-pets_1.0.0_linux_amd64.zip"
UTF8 = 0x800


def entry(name, flags=0, extra=b"", system=3, method=0, content=b"text"):
    return name, flags, extra, system, method, content


def unicode_path(stored, name):
    return struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(stored)) + name


def packed(*entries):
    """Python's zipfile would encode the names in its own way."""
    body = directory = b""
    for name, flags, extra, system, method, content in entry(PROGRAM), *entries:
        data = zlib.compress(content)[2:-4] if method == 8 else content
        shared = struct.pack("<5H3I2H", 20, flags, method, 0, 33, zlib.crc32(content), len(data),
                             len(content), len(name), len(extra))
        directory += b"PK\1\2" + bytes([20, system]) + shared + struct.pack(
            "<3H2I", 0, 0, 0, (0o100755 << 16) * (system == 3), len(body)) + name + extra
        body += b"PK\3\4" + shared + name + extra + data
    count = len(entries) + 1
    return body + directory + b"PK\5\6" + struct.pack(
        "<4H2IH", 0, 0, count, count, len(directory), len(body), 0)


def with_zip64(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 1)
        with zipfile.ZipFile(folder / "64.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = b"a comment"
            for name in "LICENSE", PROGRAM.decode():
                info = zipfile.ZipInfo(name)
                info.external_attr = 0o100755 << 16
                archive.writestr(info, "text" * 9, zipfile.ZIP_DEFLATED)
    return (folder / "64.zip").read_bytes()


def mirror(folder, content, *hashes):
    (folder / PETS).mkdir(parents=True, exist_ok=True)
    (folder / PETS / ZIP).write_bytes(content)
    (folder / PETS / "index.json").write_text('{"versions": {"1.0.0": {}}}')
    (folder / PETS / "1.0.0.json").write_text(json.dumps(
        {"archives": {"linux_amd64": {"url": ZIP, "hashes": hashes or ["h1:none"]}}}))
    return folder


ZIPS = {
    "names": lambda _: packed(
        entry("LICENC\u0327A.txt".encode(), UTF8), entry("caf\xe9".encode(), UTF8),
        entry("cre\u0300me".encode()), entry("NI\xd1O".encode("cp437"), system=0),
        entry(b"marked \xff", UTF8), entry(b"docs\\guide.md", system=0),
        entry(b"na_ve", extra=unicode_path(b"na_ve", "na\xefve".encode())),
        entry(b"__MACOSX/._README")),
    "sizes": lambda _: packed(
        entry(b"empty", method=8, content=b""), entry(b"zeros", method=8, content=bytes(1 << 20)),
        *(entry(b"noise%d" % method, method=method, content=random.Random(1).randbytes(200000))
          for method in (0, 8))),
    "prefixed": lambda _: b"#!/bin/sh\n" + packed(),
    "zip64": with_zip64,
}


@pytest.mark.parametrize("kind", ZIPS)
def test_the_hash_is_the_one_that_terraform_locks(tf, tmp_path, registry, kind):
    content = ZIPS[kind](tmp_path)
    folder = mirror(tmp_path / "downloads", content)
    tf.require(pets=PETS)
    tf.mirror(folder)
    tf.run("providers", "lock", f"-fs-mirror={folder}", "-platform=linux_amd64")
    (locked,) = re.findall(r'"(h1:.*)"', (tf.dir / ".terraform.lock.hcl").read_text())
    publish(registry, "mirror", mirror(folder, content, locked))
    assert locked in (registry / "mirror" / PETS / "1.0.0.json").read_text()


@pytest.mark.parametrize("content, phrase", [
    (packed(entry(b"a", method=12)), "no compression but Deflate"),
    (packed(entry(b"a", flags=1)), "it is encrypted"),
    (packed(entry(b"a\nb")), "holds a line break"),
    (packed(entry(b"a\0b")), "or a NUL"),
    (packed().replace(b"text", b"next"), "it is damaged"),
    (packed()[1:], "it is damaged"),
    (packed()[:-1], "it is cut short"),
    (b"", "it is cut short"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_zip_that_terraform_could_not_unpack(tmp_path, registry, content, phrase):
    folder = mirror(tmp_path / "downloads", content)
    assert phrase in publish(registry, "mirror", folder, code=1).stderr
