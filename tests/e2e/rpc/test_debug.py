"""A provider that its author starts with -debug, and that Terraform attaches to."""
import json
import os
import resource
import shlex
import signal
import socket

import pytest

from support.plugin_host import Connection, field
from support.rpc_provider import assert_echoes, start_waiting


def start_debugging(host, rpc, **variables):
    """The process, and TF_REATTACH_PROVIDERS as a shell would read it."""
    process = host.launch([rpc, "-debug"], TF_PLUGIN_MAGIC_COOKIE=None, **variables).process
    line = next(line for line in process.stdout if b"TF_REATTACH_PROVIDERS=" in line)
    (assignment,) = shlex.split(line.decode())
    return process, assignment.split("=", 1)[1]


@pytest.mark.threads
def test_it_serves_run_after_run_and_ctrl_c_spoils_none(tf, host, rpc, trail):
    folder = host.folder / "it's \"odd\""
    folder.mkdir()
    process, setting = start_debugging(host, rpc, TMPDIR=folder, RPC_TRAIL=trail.path)
    process.stdout.close()
    tf.require(rpc="example/rpc")
    tf.env["TF_REATTACH_PROVIDERS"] = setting

    tf.write('resource "rpc_thing" "interrupted" { wait = true }')
    with tf.start("apply", "-auto-approve") as terraform:
        try:
            trail.wait_for("waiting")
        finally:
            os.killpg(terraform.pid, signal.SIGINT)
        terraform.communicate()
    assert trail.pids("cancelled") == [process.pid]

    tf.write('resource "rpc_thing" "later" {}')
    tf.apply()
    later = tf.attributes("rpc_thing.later")
    assert (later["pid"], later["cancelled"]) == (process.pid, False)
    tf.assert_no_changes()

    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert list(folder.iterdir()) == []


def test_a_long_terraform_test_leaves_more_connections_than_the_limit(tf, host, rpc):
    tf.needs((1, 7), (1, 7))
    _, tf.env["TF_REATTACH_PROVIDERS"] = start_debugging(host, rpc)
    tf.require(rpc="example/rpc")
    tf.write('resource "rpc_thing" "it" {}')
    tf.write("".join(f'run "number_{i}" {{}}\n' for i in range(130)), "main.tftest.hcl")
    assert "130 passed, 0 failed" in tf.run("test").text


def attach(host, setting):
    transport = socket.socket(socket.AF_UNIX)
    host.sockets.append(transport)
    transport.settimeout(60)
    transport.connect(next(iter(json.loads(setting).values()))["Addr"]["String"])
    connection = Connection(transport)
    connection.assert_serving()
    return connection


def test_the_connection_that_was_idle_longest_gives_way(host, rpc, trail):
    _, setting = start_debugging(host, rpc, RPC_TRAIL=trail.path)
    busy, used, idle = (attach(host, setting) for _ in range(3))
    waiting = start_waiting(busy)
    trail.wait_for("waiting")
    for _ in range(200):
        newest = attach(host, setting)
        assert_echoes(used)
    with pytest.raises(ConnectionError):
        idle.assert_serving()
    busy.call("StopProvider")
    assert busy.wait(waiting).message.endswith(b"was cancelled")
    # A Terraform that comes back has lost its settings, and must not take the state for fresh.
    assert b"Provider not configured" in newest.call("ReadResource", field(1, b"rpc_thing")).message


def test_it_says_so_when_every_connection_is_busy(host, rpc, trail):
    _, setting = start_debugging(host, rpc, RPC_TRAIL=trail.path)
    for _ in range(256):
        last = attach(host, setting)
        waiting = start_waiting(last)
        last.assert_serving()
    with pytest.raises(ConnectionError):
        attach(host, setting)
    assert "all 256 that it allows are in use" in (host.folder / "stderr-0").read_text()
    last.call("StopProvider")
    last.wait(waiting)
    attach(host, setting)


def test_idle_connections_give_way_when_descriptors_run_out(host, rpc):
    process, setting = start_debugging(host, rpc)
    resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (32, 32))
    for _ in range(64):
        attach(host, setting)


@pytest.mark.parametrize("address, expected", [
    ("example/rpc", ["registry.terraform.io/example/rpc",
                     "registry.opentofu.org/example/rpc"]),
    ("tf.example.com/team/rpc", ["tf.example.com/team/rpc"]),
])
def test_the_addresses_that_it_answers_for(host, rpc, address, expected):
    process, setting = start_debugging(host, rpc, RPC_ADDRESS=address)
    entries = json.loads(setting)
    assert list(entries) == expected
    assert {entry["Pid"] for entry in entries.values()} == {process.pid}
