"""The handshake line and the socket behind it."""
import os
import stat
from pathlib import Path

import pytest

from support.plugin_host import SHUTDOWN
from support.rpc_provider import start_waiting
from support.waiting import wait_until


@pytest.mark.parametrize("cookie", [None, "wrong"])
def test_run_by_hand_it_explains_itself(host, rpc, cookie):
    plugin = host.launch(rpc, TF_PLUGIN_MAGIC_COOKIE=cookie)
    assert (plugin.line, plugin.process.wait()) == ("", 1)
    assert "Terraform or OpenTofu starts it" in plugin.log.read_text()


def test_each_launch_announces_a_new_certificate_without_padding(host, rpc):
    # A signature's length varies, and with it the need for padding.
    certificates = set()
    for _ in range(12):
        plugin = host.launch(rpc)
        assert plugin.line == f"1|6|unix|{plugin.path}|grpc|{plugin.certificate}\n"
        assert "=" not in plugin.certificate
        connection = plugin.connect()
        assert connection.transport.selected_alpn_protocol() == "h2"
        assert connection.call(SHUTDOWN).message == b""
        plugin.assert_exits()
        assert plugin.process.stdout.read() == plugin.log.read_bytes() == b""
        certificates.add(plugin.certificate)
    assert len(certificates) == 12


def test_the_socket_is_private_whatever_the_umask(host, rpc):
    plugin = host.launch(["sh", "-c", 'umask 0 && exec "$0"', rpc])
    assert plugin.path.parent.parent == host.folder
    assert stat.S_IMODE(plugin.path.parent.stat().st_mode) == 0o700
    assert stat.S_IMODE(plugin.path.stat().st_mode) == 0o600


def test_the_hosts_socket_folder_comes_before_tmpdir(host, rpc):
    (host.folder / "chosen").mkdir()
    plugin = host.launch(rpc, PLUGIN_UNIX_SOCKET_DIR=host.folder / "chosen")
    assert plugin.path.parent.parent == host.folder / "chosen"


@pytest.mark.parametrize("name, usable", [
    ("with space", True), ("it's \"%s\" é", True), ("x" * 120, False), ("a|b", False),
    ("line\nbreak", False), (os.fsdecode(b"\xff"), False),
], ids=["space", "quotes", "long", "bar", "newline", "not-utf8"])
def test_odd_tmpdir(host, rpc, name, usable):
    folder = host.folder / name
    folder.mkdir()
    plugin = host.launch(rpc, TMPDIR=folder)
    assert (plugin.path.parent.parent == folder) == usable
    plugin.connect().call(SHUTDOWN)
    plugin.assert_exits()
    assert list(folder.iterdir()) == []


def test_every_length_of_tmpdir_near_the_limit(host, rpc):
    used = set()
    for length in range(83, 90):
        folder = host.folder / ("x" * (length - len(str(host.folder)) - 1))
        folder.mkdir()
        plugin = host.launch(rpc, TMPDIR=folder)
        used.add(plugin.path.parent.parent == folder)
        plugin.connect().call(SHUTDOWN)
        plugin.assert_exits()
    assert used == {True, False}


@pytest.mark.parametrize("tmpdir", [None, "", ".", "missing", "stderr-0"])
def test_unset_relative_or_unusable_tmpdir(host, rpc, tmpdir):
    plugin = host.launch(rpc, cwd=host.folder, TMPDIR=tmpdir)
    assert plugin.path.parent.parent == (host.folder.resolve() if tmpdir == "." else Path("/tmp"))
    plugin.connect().assert_serving()


@pytest.mark.parametrize("pem", [
    "nonsense", "-----BEGIN CERTIFICATE-----\nAAAA", "-----BEGIN X-----\nAAAA\n-----END X-----\n",
    "-----BEGIN CERTIFICATE-----\n-----END CERTIFICATE-----\n",
])
def test_a_bad_host_certificate_never_means_no_tls(host, rpc, pem):
    plugin = host.launch(rpc, PLUGIN_CLIENT_CERT=pem)
    assert "cannot start: PLUGIN_CLIENT_CERT is not a certificate" in plugin.line
    assert plugin.process.wait() == 1
    assert list(host.folder.glob("plugin*")) == []


def test_a_handshake_that_cannot_be_printed_leaves_no_socket(host, rpc):
    plugin = host.launch(["sh", "-c", 'exec "$0" >/dev/full', rpc])
    assert plugin.process.wait() == 1
    assert "cannot print its address" in plugin.log.read_text()
    assert list(host.folder.glob("plugin*")) == []


def test_the_machines_openssl_settings_do_not_reach_the_socket(host, rpc, tmp_path):
    (tmp_path / "strict.cnf").write_text(
        "openssl_conf = main\n[main]\nalg_section = algorithms\nssl_conf = ssl\n"
        "[algorithms]\ndefault_properties = fips=yes\n[ssl]\nsystem_default = tls\n"
        "[tls]\nMaxProtocol = TLSv1.2\nCipherString = DEFAULT@SECLEVEL=5\nGroups = P-384\n"
        "SignatureAlgorithms = RSA+SHA256\nCiphersuites = TLS_AES_128_CCM_SHA256\n")
    host.launch(rpc, OPENSSL_CONF=tmp_path / "strict.cnf").connect().assert_serving()


def test_children_would_inherit_no_descriptor_and_no_ignored_signal(plugin, trail):
    start_waiting(plugin.connect())
    trail.wait_for("waiting")
    process = Path(f"/proc/{plugin.process.pid}")
    wait_until(lambda: trail.path not in [fd.resolve() for fd in (process / "fd").iterdir()])
    flags = {int(info.name): int(info.read_text().split("flags:")[1].split()[0], 8)
             for info in (process / "fdinfo").iterdir()}
    assert len(flags) >= 7
    assert [fd for fd in sorted(flags) if not flags[fd] & os.O_CLOEXEC] == [0, 1, 2]
    ignored = int((process / "status").read_text().split("SigIgn:")[1].split()[0], 16)
    assert ignored & 0x5002 == 0, "SIGINT, SIGPIPE or SIGTERM is ignored"


@pytest.mark.parametrize("setting", ["default", "no-tls", "long-tmpdir"])
def test_terraform_applies_and_leaves_nothing_behind(rpc_tf, host, setting):
    if setting == "no-tls":
        rpc_tf.env["TF_DISABLE_PLUGIN_TLS"] = "1"
    if setting == "long-tmpdir":
        (host.folder / ("x" * 150)).mkdir()
        rpc_tf.env["TMPDIR"] = str(host.folder / ("x" * 150))
    rpc_tf.write('resource "rpc_thing" "a" { value = format("%900000s", "x") }')
    log = rpc_tf.apply(env={"TF_LOG": "debug"}).stderr
    assert rpc_tf.attributes("rpc_thing.a")["value"]["value"] == "x".rjust(900000)
    assert ("configuring client automatic mTLS" in log) == (setting != "no-tls")
    assert "plugin failed to exit gracefully" not in log
    assert "stdio service not available" not in log
    assert list(host.folder.rglob("plugin*")) == []
    wait_until(lambda: not Path(f"/proc/{rpc_tf.attributes('rpc_thing.a')['pid']}").exists())


def test_an_old_terraform_connects(old_tf, rpc):
    old_tf.override({"example/rpc": rpc.parent})
    old_tf.require(rpc="example/rpc")
    old_tf.write('resource "rpc_thing" "a" {}')
    old_tf.apply()
    assert old_tf.attributes("rpc_thing.a")["cancelled"] is False
