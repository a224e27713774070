"""A provider on a loopback port, which any user can reach."""
import json
import signal
import socket
import ssl
import subprocess

import pytest

from support import wine
from support.paths import BIN
from support.plugin_host import COOKIE, PATIENCE_SECONDS, Host, make_identity

PROVIDER = BIN / "terraform-provider-cloudinit"


@pytest.fixture
def host(tmp_path):
    with Host(make_identity(tmp_path, "host")) as started:
        yield started


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_it_takes_a_free_port_in_the_range_and_ends_with_its_host(host, taken_port):
    last = min(taken_port + 50, 65535)
    plugin = host.launch(PROVIDER, PLUGIN_MIN_PORT=taken_port, PLUGIN_MAX_PORT=last)
    assert plugin.line.startswith("1|6|tcp|127.0.0.1:") and "\r" not in plugin.line
    assert taken_port < plugin.port <= last
    connection = plugin.connect()
    connection.assert_serving()
    connection.transport.close()
    assert plugin.process.wait(PATIENCE_SECONDS) == 0


@pytest.mark.parametrize("last", [None, "many", 65536], ids=["taken", "word", "too high"])
def test_a_range_without_a_port_is_explained(host, taken_port, last):
    plugin = host.launch(PROVIDER, PLUGIN_MIN_PORT=taken_port, PLUGIN_MAX_PORT=last or taken_port)
    assert "from PLUGIN_MIN_PORT to PLUGIN_MAX_PORT" in plugin.line
    assert "Unknown error" not in plugin.line
    assert plugin.process.wait(PATIENCE_SECONDS) == 1


def test_only_the_host_is_served(host, tmp_path):
    plugin = host.launch(PROVIDER)
    for identity in None, make_identity(tmp_path, "stranger"):
        with pytest.raises((ssl.SSLError, ConnectionError)):
            plugin.connect(plugin.tls_context(identity)).assert_serving()
    plugin.connect().assert_serving()


def test_ctrl_c_is_left_to_the_host(host):
    plugin = host.launch(PROVIDER)
    connection = plugin.connect()
    connection.assert_serving()
    plugin.process.send_signal(signal.SIGINT)
    with pytest.raises(subprocess.TimeoutExpired):
        plugin.process.wait(1)
    connection.assert_serving()


def test_it_ends_when_its_host_dies_before_connecting(tool):
    provider = wine.windows_path(wine.installed("terraform-provider-cloudinit"))
    done = wine.run(tool, "desert", provider, env={"TF_PLUGIN_MAGIC_COOKIE": COOKIE})
    assert done.stdout.startswith("1|6|tcp|")


def test_debugging(host, tf):
    plugin = host.launch([PROVIDER, "-debug"], TF_PLUGIN_MAGIC_COOKIE=None)
    assert "Any user of this machine can call the provider" in plugin.line
    line = next(line for line in map(bytes.decode, plugin.process.stdout) if "=" in line)
    name, value = line.strip().split("=", 1)
    assert name == "$env:TF_REATTACH_PROVIDERS"
    # The id is Wine's, and a Linux Terraform looks the process up.
    entries = {address: {**entry, "Pid": plugin.process.pid}
               for address, entry in json.loads(value.strip("'")).items()}
    tf.override({})
    tf.write('data "cloudinit_config" "a" {\n part { content = "a" }\n}')
    tf.apply(env={"TF_REATTACH_PROVIDERS": json.dumps(entries)})
    assert tf.attributes("data.cloudinit_config.a")["rendered"]
    plugin.process.send_signal(signal.SIGINT)
    assert plugin.process.wait(PATIENCE_SECONDS) == 0
