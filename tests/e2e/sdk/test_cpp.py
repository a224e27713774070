"""An exception fails only its own call, and a crash says where it happened."""
from pathlib import Path

import pytest

from support.compiler import EXTRA_FLAGS, compile_program
from support.sdk import block, diagnostics, resource

THROWN = "Exception in the provider: 100% thrown in "


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("throwing") / "terraform-provider-throwing",
                           [Path(__file__).parent / "throwing/main.cpp"], ["libstack-plugin"],
                           compiler="c++", flags=("-std=c++11", "-pedantic"))


@pytest.fixture
def throwing(tf, program):
    tf.override({"example/throwing": program.parent})
    tf.require(throwing="example/throwing")
    return tf


def things(**faults):
    return "".join(resource("throwing_thing", name, f'fault = "{fault}"')
                   for name, fault in faults.items())


def errors(tf, command, *arguments):
    return sorted(error.text for error in diagnostics(tf, command, *arguments))


@pytest.mark.threads
def test_an_exception_in_create_costs_no_sibling_its_state(throwing):
    faults = ["none", "create", "partial", "number", "probe", "release"]
    throwing.write(things(**{fault: fault for fault in faults}))
    assert errors(throwing, "apply") == [
        *(THROWN + place for place in ("create", "partial", "probe", "release")),
        "Exception in the provider: It threw something that is not a std::exception. Report this "
        "to the provider's author."]
    assert {entry["name"]: entry["instances"][0].get("status")
            for entry in throwing.state()["resources"] if entry["instances"]} == {
        "none": None, "partial": "tainted", "release": "tainted"}


def test_every_other_way_into_the_provider_is_guarded(throwing):
    throwing.write(things(a="update", b="destroy", c="first"))
    throwing.apply()
    for place in "validate", "plan", "same":
        throwing.write(things(a="update", b="destroy", c=place))
        assert errors(throwing, "plan") == [THROWN + place]

    throwing.write(things(a="update", c="update"))
    assert errors(throwing, "apply") == [THROWN + "destroy", THROWN + "update"]
    assert [throwing.attributes(f"throwing_thing.{name}")["fault"] for name in "bc"] == [
        "destroy", "first"]

    throwing.write(things(a="update", b="destroy", c="read"))
    throwing.apply()
    assert errors(throwing, "plan") == [THROWN + "read"]
    throwing.write(block('provider "throwing"', 'fault = "configure"'), "provider.tf")
    assert errors(throwing, "plan") == [THROWN + "configure"]


@pytest.mark.skipif(any("sanitize" in flag for flag in EXTRA_FLAGS),
                    reason="a sanitizer reports crashes itself")
def test_a_crash_names_its_signal_resource_and_handler(throwing):
    # OpenTofu shows a plugin's last words only in its log.
    throwing.env["TF_LOG"] = "debug" if throwing.name == "tofu" else ""
    line = "panic: the provider crashed with {} in `{}` of the resource throwing_thing."
    throwing.write(things(it="signal"))
    assert line.format("SIGFPE", "create") in throwing.apply(code=1).text
    throwing.write(things(it="overflow"))
    throwing.apply()
    assert line.format("SIGSEGV", "read") in throwing.plan(code=1).text
