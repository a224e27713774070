"""A provider that its author starts with -debug, and that Terraform attaches to."""
import json
import os
import shlex
import signal

import pytest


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
