import json

import pytest

from support.sdk import block, diagnostics, later, resource, take_journal

EVENTS = ("open", "renew", "close", "key")


@pytest.fixture(autouse=True)
def has_ephemerals(core):
    core.needs(terraform=(1, 11), tofu=(1, 11))


def lease(*lines):
    return block('ephemeral "core_lease" "it"', *lines)


def user(*lines):
    return resource("core_planned", "user", 'name = "web"',
                    "key = ephemeral.core_lease.it.token", *lines)


def test_a_lease_is_opened_and_closed_in_plan_and_apply(core):
    core.write(lease('name = "db"') + user())
    core.apply()
    assert take_journal(core, *EVENTS) == [
        "open db", "close db", "open db", "key t-hello-db", "close db"]
    assert "t-hello-db" not in json.dumps(core.state())


def test_a_lease_with_unknown_settings_waits_for_the_apply(core):
    core.write(later("name", '"db"') + lease("name = terraform_data.name.output") + user())
    core.apply()
    assert take_journal(core, *EVENTS) == ["open db", "key t-hello-db", "close db"]


def test_renew_gets_the_latest_private_data_and_close_may_not(core):
    wait = "for i in $(seq 600); do grep -q 'renew db+' journal.log && exit; sleep 0.1; done; false"
    core.write(lease('name = "db"', "renew = true")
               + user(block('provisioner "local-exec"', f'command = "{wait}"')))
    core.plan("-out=saved.tfplan")
    take_journal(core)
    core.apply("saved.tfplan")
    events = take_journal(core, "open", "renew", "close")
    assert events[:3] == ["open db", "renew db", "renew db+"]
    assert events[-1].startswith("close db+") if core.name == "tofu" else events[-1] == "close db"


@pytest.mark.parametrize("name, summary", [("", "Empty name"), ("taken", "Lease taken")])
def test_errors_point_at_the_attribute(core, name, summary):
    core.write(lease(f'name = "{name}"') + user())
    (error,) = diagnostics(core, "plan")
    assert error.text.startswith(summary) and error.code == f'name = "{name}"'
