import json
import subprocess

import pytest

from support.depot import config, events, interrupt, with_depot
from support.sdk import block, diagnostics, later, resource, take_journal
from support.terraform import Terraform

pytestmark = pytest.mark.threads


@pytest.fixture
def depot(tmp_path, tmp_path_factory):
    """OpenTofu has no actions."""
    tf = Terraform("terraform", tmp_path)
    tf.needs(terraform=(1, 14), tofu=None)
    return with_depot(tf, tmp_path_factory)


def announce(name, *lines):
    return block(f'action "depot_announce" "{name}"', config(*lines))


def trigger(name, *actions):
    listed = ", ".join(f"action.{action}" for action in actions)
    return resource("terraform_data", name, block("lifecycle", block(
        "action_trigger", "events = [after_create]", f"actions = [{listed}]")))


def progress(printed):
    return [event["hook"]["message"] for event in events(printed, "action_progress")]


def read_until(process, words):
    for line in process.stdout:
        if words in line:
            return
    pytest.fail(f"Terraform ended without printing {words}")


def test_progress_arrives_while_the_handler_runs(depot):
    depot.write(announce("it", 'text = "hello"', 'until = "go"'))
    with depot.start("apply", "-auto-approve", "-invoke=action.depot_announce.it") as process:
        try:
            read_until(process, "saying hello")
        finally:
            (depot.dir / "go").touch()
        read_until(process, "said hello")
        process.communicate()
    assert process.returncode == 0
    assert take_journal(depot, "announce") == ["announce hello at here, volume 3, key none"]


def test_an_interrupt_reaches_the_handler_and_its_answer_the_user(depot):
    depot.write(announce("it", 'text = "hello"', 'until = "never"'))
    with depot.start("apply", "-auto-approve", "-invoke=action.depot_announce.it") as process:
        read_until(process, "saying hello")
        rest = interrupt(process)
    assert process.returncode == 1
    assert "Nobody heard hello." in rest and "falling silent" not in rest


def test_a_plan_needs_neither_the_provider_nor_the_arguments(depot):
    depot.write(later("site", '"there"') + later("text", '"late"')
                + block('provider "depot"', "site = terraform_data.site.output")
                + block('variable "key"', "ephemeral = true", 'default = "s3cret"')
                + announce("it", "text = terraform_data.text.output", "key = var.key", "volume = 9")
                + trigger("first", "depot_announce.it"))
    assert "1 to invoke" in depot.plan("-out=saved.tfplan").text
    assert take_journal(depot, "announce") == []
    assert "s3cret" not in depot.apply("saved.tfplan").text + json.dumps(depot.state())
    assert take_journal(depot, "announce") == ["announce late at there, volume 9, key s3cret"]


def test_an_action_is_not_invoked_without_its_provider(depot):
    depot.write(block('provider "depot"', "site = terraform_data.site.output")
                + later("site", '"there"') + announce("it", 'text = "early"'))
    result = depot.apply("-invoke=action.depot_announce.it", code=1)
    assert "whose setting `site` is unknown" in result.text
    assert take_journal(depot, "announce") == []


def test_arguments_are_checked_as_soon_as_they_are_known(depot):
    depot.write(announce("it", 'text = "rude"'))
    (error,) = diagnostics(depot, "validate")
    assert (error.text, error.code) == ("Rude text: Say something else.", 'text = "rude"')

    depot.write(block('variable "text"', 'default = "rude"') + announce("it", "text = var.text")
                + trigger("first", "depot_announce.it"))
    assert "Rude text" in depot.plan(code=1).text

    depot.write(later("text", '"rude"') + announce("it", "text = terraform_data.text.output")
                + trigger("first", "depot_announce.it"))
    depot.plan("-out=saved.tfplan")
    assert "Rude text" in depot.apply("saved.tfplan", code=1).text
    assert take_journal(depot, "announce") == []


def test_outcomes_of_actions_that_run_together(depot):
    depot.write("".join(announce(text, f'text = "{text}"') + trigger(text, f"depot_announce.{text}")
                        for text in ("fail", "warn", "add", "noise")))
    printed = depot.apply("-json", code=1).stdout
    said = " ".join(event["diagnostic"]["summary"] + ": " + event["diagnostic"]["detail"]
                    for event in events(printed, "diagnostic"))
    for words in ("No audience", "Small audience", "stack_tf_list_add outside a list's `find`"):
        assert words in said
    assert {event["hook"]["action"]["action_name"]
            for event in events(printed, "action_errored")} == {"fail", "add"}
    assert "\ufffd\ufffd[2J".ljust(8 * 1024) in progress(printed)


def test_an_action_without_a_config_block_can_warn(depot):
    depot.write(block('action "depot_retired" "it"'))
    assert "Use depot_announce." in depot.apply("-invoke=action.depot_retired.it").text
    assert take_journal(depot, "retired") == ["retired"]


def test_more_progress_than_is_buffered_arrives_whole_and_in_order(depot):
    depot.write(block('action "depot_flood" "it"', config("lines = 3000")))
    printed = depot.apply("-json", "-invoke=action.depot_flood.it").stdout
    assert progress(printed) == [f"{i:<1000}." for i in range(3000)]


def test_the_schema_flag_agrees_with_terraform(depot):
    def schemas(printed):
        (found,) = json.loads(printed)["provider_schemas"].values()
        return {key: found[key] for key in ("action_schemas", "list_resource_schemas")}

    def without_defaults(entry):
        if not isinstance(entry, dict):
            return entry
        return {key: without_defaults(value) for key, value in entry.items() if key != "default"}

    theirs = schemas(depot.run("providers", "schema", "-json").stdout)
    ours = schemas(subprocess.check_output([depot.program_under_test, "-schema"]))
    assert without_defaults(ours) == theirs
    assert len(theirs["action_schemas"]) == 3


def use_a_crate(tf):
    tf.write(resource("depot_crate", "it", 'id = "a"', 'note = "fragile"'))
    logged = tf.apply(env={"TF_LOG_PROVIDER": "info"}).stderr
    assert ": saving" in logged
    assert tf.attributes("depot_crate.it")["note"] == "fragile"
    tf.assert_no_changes()


def test_every_cli_runs_a_provider_with_actions_and_lists(tf, tmp_path_factory):
    use_a_crate(with_depot(tf, tmp_path_factory))


def test_an_old_terraform_runs_a_provider_with_actions_and_lists(old_tf, tmp_path_factory):
    use_a_crate(with_depot(old_tf, tmp_path_factory))
