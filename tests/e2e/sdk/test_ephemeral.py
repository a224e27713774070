import json

import pytest

from support.sdk import block, diagnostics, later, resource, take_journal

EVENTS = ("open", "renew", "close", "key")


@pytest.fixture(autouse=True)
def has_ephemerals(probe):
    probe.needs(terraform=(1, 11), tofu=(1, 11))


def lease(*lines):
    return block('ephemeral "probe_lease" "it"', *lines)


def user(*lines):
    return resource("probe_planned", "user", 'name = "web"',
                    "key = ephemeral.probe_lease.it.token", *lines)


def test_a_lease_is_opened_and_closed_in_plan_and_apply(probe):
    probe.write(lease('name = "db"') + user())
    probe.apply()
    assert take_journal(probe, *EVENTS) == [
        "open db", "close db", "open db", "key t-hello-db", "close db"]
    assert "t-hello-db" not in json.dumps(probe.state())


def test_a_lease_with_unknown_settings_waits_for_the_apply(probe):
    probe.write(later("name", '"db"') + lease("name = terraform_data.name.output") + user())
    probe.apply()
    assert take_journal(probe, *EVENTS) == ["open db", "key t-hello-db", "close db"]


def test_a_lease_is_renewed_with_its_latest_private_data(probe):
    wait = "for i in $(seq 600); do grep -q 'renew db+' journal.log && exit; sleep 0.1; done; false"
    probe.write(lease('name = "db"', "renew = true")
                + user(block('provisioner "local-exec"', f'command = "{wait}"')))
    probe.plan("-out=saved.tfplan")
    take_journal(probe)
    probe.apply("saved.tfplan")
    events = take_journal(probe, "open", "renew", "close")
    assert events[:3] == ["open db", "renew db", "renew db+"]
    assert events[-1].startswith("close db")


@pytest.mark.parametrize("name, summary", [("", "Empty name"), ("taken", "Lease taken")])
def test_errors_point_at_the_attribute(probe, name, summary):
    probe.write(lease(f'name = "{name}"') + user())
    (error,) = diagnostics(probe, "plan")
    assert error.text.startswith(summary) and error.code == f'name = "{name}"'
