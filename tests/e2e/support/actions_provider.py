"""The provider in tests/e2e/sdk/actions, which has actions and list resources."""
import functools
import json
import os
import signal

from support.compiler import compile_program
from support.paths import ROOT
from support.sdk import block


@functools.cache
def build_actions(folder):
    (folder / "actions").mkdir()
    sdk = ROOT / "tests/e2e/sdk"
    return compile_program(folder / "actions/terraform-provider-actions",
                           [*sorted(sdk.glob("actions/*.c")), sdk / "core/support.c"],
                           ["libstack-plugin"])


def with_actions(tf, tmp_path_factory):
    tf.program_under_test = build_actions(tmp_path_factory.getbasetemp())
    tf.override({"example/actions": tf.program_under_test.parent})
    tf.require(actions="example/actions")
    return tf


def config(*lines):
    return block("config", *lines)


def events(printed, kind):
    """Those of one type, from the output of a command that ran with -json."""
    found = (json.loads(line) for line in printed.split("\n") if line.startswith("{"))
    return [event for event in found if event["type"] == kind]


def query(tf, text, code=0):
    """What was found, and the diagnostics, by the name of their list."""
    tf.write(text, "main.tfquery.hcl")
    printed = tf.run("query", "-json", code=code).stdout
    found, said = {}, {}
    for event in events(printed, "list_resource_found"):
        entry = event["list_resource_found"]
        found.setdefault(entry["address"].split(".")[-1], []).append(entry)
    for event in events(printed, "diagnostic"):
        entry = event["diagnostic"]
        if "address" in entry:
            said.setdefault(entry["address"].split(".")[-1], []).append(entry)
    return found, said


def interrupt(process):
    """Presses Ctrl-C, and returns the rest of the output."""
    os.killpg(process.pid, signal.SIGINT)
    return process.communicate(timeout=120)[0]
