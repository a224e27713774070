"""Only the holder of the host's certificate gets in, and nobody else can get in its way."""
import contextlib
import ssl

import pytest

from support.plugin_host import SHUTDOWN, Connection, make_identity
from support.rpc_provider import assert_echoes, start_waiting

REFUSED = (ssl.SSLError, ConnectionError)


def assert_closed(transport):
    with contextlib.suppress(ConnectionResetError):
        while transport.recv(4096):
            pass


@pytest.fixture(scope="module")
def others(tmp_path_factory, host_identity):
    folder = tmp_path_factory.mktemp("others")
    return {
        "none": None,
        "another": make_identity(folder, "another", subject="/CN=other", curve="P-256"),
        "same-subject": make_identity(folder, "copy"),
        "issued-by-the-host": make_identity(
            folder, "issued", "-CA", host_identity.certificate, "-CAkey", host_identity.key),
    }


@pytest.mark.parametrize("kind", ["none", "another", "same-subject", "issued-by-the-host"])
@pytest.mark.threads
def test_another_certificate_neither_stops_nor_ends_the_provider(plugin, trail, others, kind):
    def assert_refused(method):
        with pytest.raises(REFUSED):
            plugin.connect(plugin.tls_context(others[kind])).call(method)

    assert_refused(SHUTDOWN)
    connection = plugin.connect()
    start_waiting(connection)
    trail.wait_for("waiting")
    assert_refused("StopProvider")
    assert_refused(SHUTDOWN)
    assert_echoes(connection)
    assert trail.pids("cancelled") == []
    assert plugin.log.read_text().count("Refused a connection") == 3


def test_plain_http2_old_tls_and_other_protocols_are_refused(plugin, host):
    with pytest.raises(REFUSED):
        Connection(plugin.dial()).call(SHUTDOWN)
    old, http1 = plugin.tls_context(host.identity), plugin.tls_context(host.identity)
    old.maximum_version = ssl.TLSVersion.TLSv1_2
    http1.set_alpn_protocols(["http/1.1"])
    for context in old, http1:
        with pytest.raises(REFUSED):
            plugin.connect(context).call(SHUTDOWN)
    plugin.dial().close()
    assert_echoes(plugin.connect())


@pytest.mark.parametrize("options", [
    ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"],
    ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-384"],
    ["-newkey", "rsa:2048"], ["-newkey", "ed25519"],
], ids=["P-256", "P-384", "RSA", "Ed25519"])
def test_a_host_may_use_another_kind_of_key(host, rpc, tmp_path, options):
    host.identity = make_identity(tmp_path, "host", *options, curve=None)
    host.launch(rpc).connect().assert_serving()


def test_idle_connections_make_room_for_the_host(plugin):
    idle = [plugin.dial() for _ in range(100)]
    assert_echoes(plugin.connect())
    for transport in idle[:-16]:
        transport.setblocking(False)
        assert transport.recv(1) == b""


def test_a_handshake_has_a_time_limit_but_the_host_has_none(plugin):
    connection = plugin.connect()
    connection.assert_serving()
    silent, stalled = plugin.dial(), plugin.dial()
    stalled.sendall(b"\x16\x03\x01\x01\x00\x01")
    assert_closed(silent)
    assert_closed(stalled)
    assert_echoes(connection)


def test_without_tls_a_rpc_or_noise_does_not_end_the_provider(host, rpc):
    plugin = host.launch(rpc, PLUGIN_CLIENT_CERT=None)
    assert plugin.certificate == ""
    plugin.dial().close()
    noise = plugin.dial()
    noise.sendall(b"GET / HTTP/1.1\r\n\r\n")
    assert_closed(noise)
    assert_echoes(plugin.connect())


def test_running_out_of_descriptors_only_delays_the_host(host, rpc):
    plugin = host.launch(["sh", "-c", 'ulimit -n 12 && exec "$0"', rpc])
    first = plugin.connect()
    idle = [plugin.dial() for _ in range(12)]
    for _ in idle:
        first.assert_serving()
    for transport in idle:
        transport.close()
    plugin.connect().assert_serving()
