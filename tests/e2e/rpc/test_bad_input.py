"""Oversized, truncated and deeply nested requests are refused, at little cost in memory."""
import resource
from pathlib import Path

import pytest

from support.plugin_host import SANITIZED, field, framed, varint
from support.rpc_provider import assert_echoes, function_request, packed_dynamic

INVALID_ARGUMENT, RESOURCE_EXHAUSTED, UNIMPLEMENTED = 3, 8, 12
MIB = 1 << 20
DEEP = 200_000


def cap_memory(plugin, more):
    mapped = int(Path(f"/proc/{plugin.process.pid}/statm").read_text().split()[0])
    limit = mapped * resource.getpagesize() + more
    resource.prlimit(plugin.process.pid, resource.RLIMIT_AS, (limit, limit))


@pytest.fixture
def connection(plugin):
    """To a provider that may map 32 MiB more, must use less than 16, and must still work after."""
    opened = plugin.connect()
    assert_echoes(opened)
    before = plugin.peak_memory()
    # A sanitizer maps terabytes for itself, and holds on to freed memory.
    if not SANITIZED:
        cap_memory(plugin, 32 * MIB)
    yield opened
    assert_echoes(opened)
    assert SANITIZED or plugin.peak_memory() - before < 16 * MIB


def test_bad_grpc_frames(connection):
    for body, end, status, problem in [
        (b"\0\xff\xff\xff\xff", False, RESOURCE_EXHAUSTED, "limit of 256 MiB"),
        (b"\0\x10\0\0\1" + bytes(20 * MIB), True, RESOURCE_EXHAUSTED, "limit of 256 MiB"),
        (b"\0\x10\0\0\0short", True, INVALID_ARGUMENT, "ends before its message"),
        (b"\0\0", True, INVALID_ARGUMENT, "ends before its message"),
        (framed(b"") * 2, False, INVALID_ARGUMENT, "more than one message"),
        (b"\1\0\0\0\0", False, UNIMPLEMENTED, "compressed"),
    ]:
        reply = connection.wait(connection.send("CallFunction", body, end))
        assert reply.status == status and problem in reply.problem
    assert connection.call("MethodOfTheFuture", bytes(20 * MIB)).status == UNIMPLEMENTED


def test_a_thousand_claims_of_256_mib_cost_nothing(connection):
    streams = [connection.send("CallFunction", b"\0\x10\0\0\0x", end=False) for _ in range(1000)]
    connection.assert_serving()
    assert not any(connection.replies[stream].ended for stream in streams)


def test_bad_protobuf(connection):
    whole = function_request("echo", packed_dynamic(b'"bool"', b"\xc3"))
    for message in [whole[:-1], whole[:3], b"\x0a" + varint(1 << 31), b"\x12" + varint(1 << 62),
                    b"\x08" + b"\xff" * 20, b"\x7b" * DEEP, field(2, b"\x0a\x7f")]:
        assert connection.call("CallFunction", message).status == INVALID_ARGUMENT, message[:20]


def test_deeply_nested_protobuf_in_an_unknown_field_is_skipped(connection):
    nested = b""
    for _ in range(20_000):
        nested = field(15, nested)
    request = function_request("echo", packed_dynamic(b'"string"', b"\xa4fine"))
    assert connection.call("CallFunction", request + nested).message.endswith(b"fine")


def test_bad_msgpack(connection):
    strings = b'["list","string"]'
    for name, argument in {
        "cut off": packed_dynamic(strings, b"\x92\xa1a"),
        "huge list": packed_dynamic(strings, b"\xdd\xff\xff\xff\xff"),
        "large list": packed_dynamic(strings, b"\xdd\x0f\xff\xff\xff\xa1a"),
        "huge map": packed_dynamic(b'["map","string"]', b"\xdf\xff\xff\xff\xff"),
        "huge string": packed_dynamic(b'"string"', b"\xdb\xff\xff\xff\xff"),
        "huge extension": packed_dynamic(b'"string"', b"\xc9\xff\xff\xff\xff\x0c"),
        "huge type": b"\x92\xc6\xff\xff\xff\xff",
        "deep type": packed_dynamic(b'["list",' * DEEP + b'"bool"' + b"]" * DEEP, b"\x90"),
        "deep value": packed_dynamic(b'["list","dynamic"]', b"\x91") * (DEEP // 4) + b"\xc0",
        "deep dynamic": packed_dynamic(b'"dynamic"', b"") * DEEP + b"\xc0",
    }.items():
        reply = connection.call("CallFunction", function_request("echo", argument))
        # Field 2 is the function's error.
        assert reply.message[0] == 0x12 and b"memory" not in reply.message, name


def test_bad_state_json(connection):
    def upgrade(state):
        request = field(1, b"rpc_thing") + field(3, field(1, state))
        return connection.call("UpgradeResourceState", request).message

    # Field 1 is the upgraded state, and field 2 a diagnostic.
    assert upgrade(b'{"wait":true}')[0] == 0x0A
    for state in [b'{"wait":tr', b'{"value":{"type":"string","value":"cut', b"[" * DEEP,
                  b'{"value":' * DEEP + b"null" + b"}" * DEEP,
                  b'{"value":{"value":[],"type":' + b'["list",' * DEEP + b'"bool"' + b"]" * DEEP
                  + b"}}"]:
        reply = upgrade(state)
        assert reply[0] == 0x12 and b"memory" not in reply, state[:40]


@pytest.mark.skipif(SANITIZED, reason="a sanitizer cannot run under a memory cap")
def test_a_request_that_does_not_fit_in_memory_fails_alone(plugin):
    connection = plugin.connect()
    assert_echoes(connection)
    cap_memory(plugin, 8 * MIB)
    reply = connection.call("CallFunction", bytes(24 * MIB))
    assert reply.status == RESOURCE_EXHAUSTED and "no memory" in reply.problem
    assert_echoes(connection)


@pytest.mark.threads
def test_a_large_request_and_reply_arrive_whole(plugin):
    connection = plugin.connect()
    connection.http2.increment_flow_control_window(64 * MIB)
    connection.http2.update_settings({4: 64 * MIB})
    assert_echoes(connection, b"".join(b"%08d" % number for number in range(700_000)))
