"""Content-Encoding, which is read as Go's net/http reads it."""
import gzip
import json
import random
import zlib

import pytest

from support.control_plane import stackctl
from support.mock_server import MockServer, Reply

ROUTE = "/v1/stacks/inl1/config"
# Long enough to arrive, and to be decompressed, in many pieces.
RUNNER = random.Random(1).randbytes(100_000).hex() + "a" * 500_000
TEXT = json.dumps({"config": {"install_id": "inl1", "runner_id": RUNNER}}).encode()
PACKED = gzip.compress(TEXT)


def members(*parts):
    return b"".join(map(gzip.compress, parts))


def read(body, label="gzip", code=0, status=200, **options):
    with MockServer() as server:
        server.on(ROUTE, Reply(status, body, {"Content-Encoding": label}, **options))
        done = stackctl("config", "--api-url", server.url, "--install-id", "inl1",
                        "--max-retries=0", env={"NUON_API_TOKEN": "FAKE-token"}, code=code)
        assert server.requests[0].headers.get_all("Accept-Encoding") == ["gzip"]
    assert bool(done.stdout) == (code == 0)
    return done


READABLE = {
    "a charset": (TEXT, "UTF-8"),
    "identity": (TEXT, "identity"),
    "a label that is not only gzip": (TEXT, "gzip, identity"),
    "one member": (PACKED, "gzip"),
    "capitals": (PACKED, "GZip"),
    "the first of two labels": (PACKED, ["gzip", "UTF-8"]),
    "two members": (members(TEXT[:9], TEXT[9:]), "gzip"),
    "empty members": (members(b"", TEXT, b""), "gzip"),
    "many members": (members(*(TEXT[at:at + 99] for at in range(0, len(TEXT), 99))), "gzip"),
}


@pytest.mark.parametrize("no_length", [False, True])
@pytest.mark.parametrize("case", READABLE)
def test_what_go_reads(case, no_length):
    assert json.loads(read(*READABLE[case], no_length=no_length).stdout)["runner_id"] == RUNNER


BROKEN = {
    "no length at its end": (PACKED[:-4], "cut off"),
    "no checksum": (PACKED[:-8], "cut off"),
    "half": (PACKED[:len(PACKED) // 2], "cut off"),
    "the start of another member": (PACKED + PACKED[:5], "cut off"),
    "a wrong checksum": (PACKED[:-8] + bytes(4) + PACKED[-4:], "damaged"),
    "bytes after the end": (PACKED + b"more than a header", "damaged"),
    "not compressed": (TEXT, "damaged"),
    "zlib's own wrapper": (zlib.compress(TEXT), "damaged"),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_stream_is_an_error(case):
    body, reason = BROKEN[case]
    assert f"the gzip stream is {reason}" in read(body, code=1).stderr


def test_a_stream_that_ends_with_the_connection_counts_as_the_networks_fault():
    assert "gzip stream is cut off" in read(PACKED[:-1], code=4, no_length=True).stderr
    assert "answer was cut off" in read(members(TEXT[:9]), code=4, no_length=True).stderr


def test_only_gzip_is_decoded():
    assert "not valid JSON" in read(PACKED, "x-gzip", code=1).stderr


def test_the_limit_counts_all_members():
    assert "more than 64 MiB" in read(PACKED + members(b" " * (1 << 20)) * 64, code=1).stderr


def test_an_errors_body_is_quoted_only_if_it_is_whole():
    body = members(b"no such ", b"thing")
    assert "answered 400: no such thing." in read(body, code=3, status=400).stderr
    assert "answered 400." in read(body[:-1], code=3, status=400).stderr
