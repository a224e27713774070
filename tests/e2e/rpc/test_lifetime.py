"""Cancellation, signals, and the ways in which a provider ends."""
import os
import resource
import signal
from pathlib import Path

import pytest

from support.plugin_host import SANITIZED, SHUTDOWN
from support.rpc_provider import assert_echoes, start_waiting
from support.waiting import wait_until


def has_ended(pid):
    """An orphan stays a zombie where nothing reaps it."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.threads
def test_stop_cancels_300_concurrent_calls_and_spares_later_ones(plugin, trail):
    connection = plugin.connect()
    streams = [start_waiting(connection) for _ in range(300)]
    trail.wait_for("waiting", 300)
    assert connection.call("StopProvider").message == b""
    assert all(b"was cancelled" in connection.wait(stream).message for stream in streams)

    start_waiting(connection)
    trail.wait_for("waiting", 301)
    assert_echoes(connection)
    assert len(trail.pids("cancelled")) == 300


@pytest.mark.threads
def test_a_reset_cancels_one_of_two_concurrent_calls(plugin, trail):
    connection = plugin.connect()
    reset, _ = start_waiting(connection), start_waiting(connection)
    trail.wait_for("waiting", 2)
    connection.http2.reset_stream(reset)
    connection.flush()
    trail.wait_for("returning")
    assert_echoes(connection)
    assert len(trail.pids("cancelled")) == 1


@pytest.mark.threads
def test_it_ends_with_the_last_of_its_concurrent_connections(plugin, trail):
    first, second = plugin.connect(), plugin.connect()
    start_waiting(first)
    trail.wait_for("waiting")
    first.transport.close()
    trail.wait_for("returning")
    assert_echoes(second)
    second.transport.close()
    plugin.assert_exits()


@pytest.mark.threads
def test_it_survives_ctrl_c_and_sigpipe(plugin, trail):
    connection = plugin.connect()
    start_waiting(connection)
    trail.wait_for("waiting")
    for number in signal.SIGINT, signal.SIGPIPE:
        plugin.process.send_signal(number)
        assert_echoes(connection)
    assert trail.pids("cancelled") == []


@pytest.mark.parametrize("cause", [signal.SIGTERM, signal.SIGHUP, SHUTDOWN])
@pytest.mark.threads
def test_a_concurrent_call_is_cancelled_and_answered_before_the_end(plugin, trail, cause):
    connection = plugin.connect()
    stream = start_waiting(connection, linger=1)
    trail.wait_for("waiting")
    if cause == SHUTDOWN:
        connection.call(SHUTDOWN)
    else:
        plugin.process.send_signal(cause)
    assert b"was cancelled" in connection.wait(stream).message
    plugin.assert_exits()


def test_under_nohup_it_survives_a_hangup(host, rpc):
    plugin = host.launch(["nohup", rpc])
    plugin.process.send_signal(signal.SIGHUP)
    assert_echoes(plugin.connect())


def test_it_ends_if_the_host_dies_before_connecting(plugin):
    plugin.process.stdout.close()
    plugin.assert_exits()


@pytest.mark.threads
def test_calls_get_time_to_clean_up_but_not_for_ever(plugin, trail):
    connection = plugin.connect()
    start_waiting(connection, linger=6)
    start_waiting(connection, linger=127)
    trail.wait_for("waiting", 2)
    connection.transport.close()
    plugin.assert_exits(code=1)
    assert len(trail.pids("returning")) == 1
    assert "ignored its cancellation" in plugin.log.read_text()


@pytest.mark.parametrize("tls", [True, False])
@pytest.mark.threads
def test_it_ends_when_terraform_is_killed(rpc_tf, host, trail, tls):
    if not tls:
        rpc_tf.env["TF_DISABLE_PLUGIN_TLS"] = "1"
    rpc_tf.write('resource "rpc_thing" "a" { wait = true }')
    with rpc_tf.start("apply", "-auto-approve") as terraform:
        try:
            trail.wait_for("waiting")
            assert len(list(host.folder.glob("plugin*/socket"))) == 1
        finally:
            terraform.kill()
    (pid,) = trail.pids("waiting")
    wait_until(lambda: has_ended(pid))
    assert trail.pids("returning") == [pid]
    assert list(host.folder.glob("plugin*")) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["ctrl_c", "sigterm"])
@pytest.mark.threads
def test_a_signal_to_the_whole_group_loses_no_resource(rpc_tf, host, trail, number):
    rpc_tf.write('resource "rpc_thing" "a" { wait = true }')
    with rpc_tf.start("apply", "-auto-approve") as terraform:
        try:
            trail.wait_for("waiting")
        finally:
            os.killpg(terraform.pid, number)
        output = terraform.communicate()[0]
    assert rpc_tf.attributes("rpc_thing.a")["cancelled"] is True, output
    assert "Plugin did not respond" not in output
    assert list(host.folder.glob("plugin*")) == []


@pytest.mark.skipif(SANITIZED, reason="a sanitizer reports crashes itself")
def test_a_crash_is_announced_and_leaves_no_socket(rpc_tf, host):
    rpc_tf.write('resource "rpc_thing" "a" { crash = true }')
    # OpenTofu shows a plugin's last words only in its log.
    result = rpc_tf.apply(code=1, env={"TF_LOG": "debug" if rpc_tf.name == "tofu" else ""})
    assert "panic: the provider crashed" in result.text
    assert list(host.folder.glob("plugin*")) == []


@pytest.mark.skipif(SANITIZED, reason="a sanitizer reports crashes itself")
def test_a_crash_keeps_its_signal(plugin):
    resource.prlimit(plugin.process.pid, resource.RLIMIT_CORE, (0, 0))
    plugin.process.send_signal(signal.SIGSEGV)
    plugin.assert_exits(code=-signal.SIGSEGV)


@pytest.mark.threads
def test_calls_overlap_as_far_as_parallelism_allows(rpc_tf, trail):
    rpc_tf.write('resource "rpc_thing" "a" {\n  count = 50\n  wait  = true\n}')
    with rpc_tf.start("apply", "-auto-approve", "-parallelism=50") as terraform:
        try:
            trail.wait_for("waiting", 50)
        finally:
            os.killpg(terraform.pid, signal.SIGINT)
        terraform.communicate()
    instances = rpc_tf.instances("rpc_thing.a")
    assert [instance["attributes"]["cancelled"] for instance in instances] == [True] * 50
