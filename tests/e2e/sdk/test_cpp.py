"""An exception fails only its own call, and a crash says where it happened."""
from pathlib import Path

import pytest

from support.compiler import EXTRA_FLAGS, compile_program
from support.sdk import block, diagnostics, resource

THROWN = "Exception in the provider: 100% thrown in "


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("exceptions") / "terraform-provider-exceptions",
                           [Path(__file__).parent / "exceptions/main.cpp"], ["libstack-plugin"],
                           compiler="c++", flags=("-std=c++11", "-pedantic"))


@pytest.fixture
def exceptions(tf, program):
    tf.override({"example/exceptions": program.parent})
    tf.require(exceptions="example/exceptions")
    return tf


def things(**faults):
    return "".join(resource("exceptions_thing", name, f'fault = "{fault}"')
                   for name, fault in faults.items())


def errors(tf, command, *arguments):
    return sorted(error.text for error in diagnostics(tf, command, *arguments))


@pytest.mark.threads
def test_an_exception_in_create_costs_no_sibling_its_state(exceptions):
    faults = ["none", "create", "partial", "number", "probe", "release"]
    exceptions.write(things(**{fault: fault for fault in faults}))
    assert errors(exceptions, "apply") == [
        *(THROWN + place for place in ("create", "partial", "probe", "release")),
        "Exception in the provider: It threw something that is not a std::exception. Report this "
        "to the provider's author."]
    assert {entry["name"]: entry["instances"][0].get("status")
            for entry in exceptions.state()["resources"] if entry["instances"]} == {
        "none": None, "partial": "tainted", "release": "tainted"}


def test_every_other_way_into_the_provider_is_guarded(exceptions):
    exceptions.write(things(a="update", b="destroy", c="first"))
    exceptions.apply()
    for place in "validate", "plan", "same":
        exceptions.write(things(a="update", b="destroy", c=place))
        assert errors(exceptions, "plan") == [THROWN + place]

    exceptions.write(things(a="update", c="update"))
    assert errors(exceptions, "apply") == [THROWN + "destroy", THROWN + "update"]
    assert [exceptions.attributes(f"exceptions_thing.{name}")["fault"] for name in "bc"] == [
        "destroy", "first"]

    exceptions.write(things(a="update", b="destroy", c="read"))
    exceptions.apply()
    assert errors(exceptions, "plan") == [THROWN + "read"]
    exceptions.write(block('provider "exceptions"', 'fault = "configure"'), "provider.tf")
    assert errors(exceptions, "plan") == [THROWN + "configure"]


@pytest.mark.skipif(any("sanitize" in flag for flag in EXTRA_FLAGS),
                    reason="a sanitizer reports crashes itself")
def test_a_crash_names_its_signal_resource_and_handler(exceptions):
    # OpenTofu shows a plugin's last words only in its log.
    exceptions.env["TF_LOG"] = "debug" if exceptions.name == "tofu" else ""
    line = "panic: the provider crashed with {} in `{}` of the resource exceptions_thing."
    exceptions.write(things(it="signal"))
    assert line.format("SIGFPE", "create") in exceptions.apply(code=1).text
    exceptions.write(things(it="overflow"))
    exceptions.apply()
    assert line.format("SIGSEGV", "read") in exceptions.plan(code=1).text
