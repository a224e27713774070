"""What a call carried does not stay in the provider's memory."""
from pathlib import Path

import pytest

from support.plugin_host import SANITIZED, framed
from support.rpc_provider import assert_echoes

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitizer maps too much memory to search")

# Longer than a vector register, which the C library may spill on a stack.
SECRET = b"a planted secret, " * 5


def holds_secret(plugin):
    process = Path(f"/proc/{plugin.process.pid}")
    with (process / "mem").open("rb", buffering=0) as memory:
        for mapping in (process / "maps").read_text().splitlines():
            addresses, permissions = mapping.split()[:2]
            start, end = (int(address, 16) for address in addresses.split("-"))
            if permissions.startswith("rw"):
                memory.seek(start)
                if SECRET in memory.read(end - start):
                    return True
    return False


@pytest.mark.parametrize("tls", [True, False])
def test_answered_refused_and_abandoned_requests_are_wiped(host, rpc, tls):
    plugin = host.launch(rpc, **({} if tls else {"PLUGIN_CLIENT_CERT": None}))
    connection = plugin.connect()
    abandoned = connection.send("CallFunction", framed(SECRET * 1000)[:-1], end=False)
    connection.assert_serving()
    assert holds_secret(plugin)

    connection.http2.reset_stream(abandoned)
    assert connection.call("CallFunction", b"\xff" + SECRET * 1000).status != 0
    assert connection.call("NoSuchMethod", SECRET * 2).status != 0
    for copies in 2, 100, 5000, 2:
        assert_echoes(connection, SECRET * copies)
        connection.assert_serving()
        assert not holds_secret(plugin), copies
