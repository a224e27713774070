"""What is stored after a handler fails, is interrupted, or makes a mistake."""
import base64
import os
import signal

import pytest

from support.sdk import actions, block, diagnostics, journal, resource
from support.waiting import wait_until


def faulty(label, name, fault=None):
    return resource("core_faulty", label, f'name = "{name}"',
                    *([f'fault = "{fault}"'] if fault else []))


def private(instance):
    return base64.b64decode(instance["private"])


def test_a_failed_create_stores_only_what_was_saved(core):
    core.write(faulty("total", "a", "total") + faulty("partial", "a", "partial"))
    assert sorted((entry.text, entry.code) for entry in diagnostics(core, "apply")) == [
        ("Out of stock: Try tomorrow.", f'fault = "{fault}"') for fault in ["partial", "total"]]
    assert core.instances("core_faulty.total") == []
    (instance,) = core.instances("core_faulty.partial")
    assert instance["status"] == "tainted" and private(instance) == b"a"
    assert instance["attributes"] == {"name": "a", "fault": "partial", "first": "a", "second": None}
    assert actions(core.changes()) == {"total": "create", "partial": "delete create"}


def test_a_failed_update_keeps_the_prior_state_unless_saved(core):
    core.write(faulty("total", "a") + faulty("partial", "a"))
    core.apply()
    (before,) = core.instances("core_faulty.total")
    core.write(faulty("total", "b", "total") + faulty("partial", "b", "partial"))
    assert len(diagnostics(core, "apply")) == 2
    assert core.instances("core_faulty.total") == [before]
    (instance,) = core.instances("core_faulty.partial")
    assert instance["attributes"] == {"name": "b", "fault": "partial", "first": "b", "second": None}
    assert "status" not in instance and private(instance) == b"b"


def test_a_failed_read_or_destroy_keeps_the_state(core):
    core.write(faulty("it", "a"))
    core.apply()
    before = core.instances("core_faulty.it")
    for command in [["apply"], ["destroy", "-refresh=false"]]:
        (error,) = diagnostics(core, *command, env={"CORE_OUTAGE": "1"})
        assert error.text == "Outage: Try later."
        assert core.instances("core_faulty.it") == before


def test_diagnostics_are_made_printable_and_cut(core):
    core.write(faulty("it", "a", "noisy"))
    (warning,) = diagnostics(core, "apply", code=0)
    assert warning.text.startswith("Bad \ufffd byte: \ufffd[31m000")
    assert 60_000 < len(warning.text) < 66_000


def start_waiting(tf):
    tf.write("".join(resource("core_slow", name, f'name = "{name}"') for name in ["poll", "wait"]))
    process = tf.start("apply", "-auto-approve")
    wait_until(lambda: journal(tf).count("waiting") == 2 or process.poll() is not None)
    return process


@pytest.mark.threads
def test_ctrl_c_cancels_handlers_and_keeps_what_they_saved(core):
    with start_waiting(core) as process:
        os.killpg(process.pid, signal.SIGINT)
        shown = process.communicate()[0]
    assert process.returncode == 1 and shown.count("Gave up waiting") == 2, shown
    for name in ["poll", "wait"]:
        (instance,) = core.instances(f"core_slow.{name}")
        assert (instance["status"], instance["attributes"]["id"]) == ("tainted", f"{name}@1")


@pytest.mark.threads
def test_handlers_are_cancelled_when_terraform_is_killed(core):
    with start_waiting(core) as process:
        process.kill()
    wait_until(lambda: journal(core).count("cancelled") == 2, seconds=60)


# What the message must say, for each mistake in core/mistakes.c.
MISTAKES = {
    "read_misspelt": 'has no attribute "reslut"',
    "read_wrong_type": "`mistake` has the type string, not number",
    "read_inside_string": "`mistake` has the type string, not object or map",
    "write_misspelt": 'has no attribute "reslut"',
    "write_wrong_type": "`result` has the type string, not bool",
    "write_nested_wrong_type": "`items[0].size` has the type number, not string",
    "write_bad_utf8": "`result` was given text that is not valid UTF-8",
    "write_nan": "`ratio` was given NaN or an infinity",
    "write_infinity": "`ratio` was given NaN or an infinity",
    "write_bad_json": "`items` was given text that is not JSON",
    "write_unfit_json": "`items[1].size` has the type number, but the JSON is an array",
    "write_unfit_value": "`items` has the type list, not string",
    "write_past_end": "`items` has no element at position 3",
    "append_to_string": "`result` has the type string, not list or set",
    "leave_unknown": "`items[0].size` was left unknown",
    "vanish": "was set to null",
}


@pytest.mark.parametrize("kind", ["resource", "data"])
def test_a_mistake_in_a_handler_is_one_error_that_names_it(core, kind):
    forgotten = {"forget": "`result` was left unknown"} if kind == "resource" else {}
    expected = {**MISTAKES, **forgotten}
    core.write("".join(block(f'{kind} "core_mistake" "{name}"', f'mistake = "{name}"')
                       for name in [*MISTAKES, "forget", "none"]))
    found = diagnostics(core, "apply")
    assert sorted(entry.owner.split(".")[-1] for entry in found) == sorted(expected)
    for entry in found:
        assert expected[entry.owner.split(".")[-1]] in entry.text


def test_an_object_is_not_lost_to_a_value_left_unknown(core):
    core.write(resource("core_mistake", "it", 'mistake = "forget"'))
    core.apply(code=1)
    (instance,) = core.instances("core_mistake.it")
    assert instance["status"] == "tainted"
    assert instance["attributes"] == {"mistake": "forget", "result": None, "ratio": .5, "items": []}


def test_a_plan_hook_may_not_overrule_the_configuration(core):
    core.write(resource("core_mistake", "it", 'mistake = "plan_over_configured"'))
    (error,) = diagnostics(core, "plan")
    assert "planned an invalid value for core_mistake.it.mistake" in error.text
