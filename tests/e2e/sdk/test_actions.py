import json
import subprocess

import pytest

from support.actions_provider import config, events, interrupt, with_actions
from support.sdk import block, diagnostics, later, resource, take_journal
from support.terraform import Terraform

pytestmark = pytest.mark.threads


@pytest.fixture
def actions(tmp_path, tmp_path_factory):
    """OpenTofu has no actions."""
    tf = Terraform("terraform", tmp_path)
    tf.needs(terraform=(1, 14), tofu=None)
    return with_actions(tf, tmp_path_factory)


def announce(name, *lines):
    return block(f'action "actions_announce" "{name}"', config(*lines))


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


def test_progress_arrives_while_the_handler_runs(actions):
    actions.write(announce("it", 'text = "hello"', 'until = "go"'))
    with actions.start("apply", "-auto-approve", "-invoke=action.actions_announce.it") as process:
        try:
            read_until(process, "saying hello")
        finally:
            (actions.dir / "go").touch()
        read_until(process, "said hello")
        process.communicate()
    assert process.returncode == 0
    assert take_journal(actions, "announce") == ["announce hello at here, volume 3, key none"]


def test_an_interrupt_reaches_the_handler_and_its_answer_the_user(actions):
    actions.write(announce("it", 'text = "hello"', 'until = "never"'))
    with actions.start("apply", "-auto-approve", "-invoke=action.actions_announce.it") as process:
        read_until(process, "saying hello")
        rest = interrupt(process)
    assert process.returncode == 1
    assert "Nobody heard hello." in rest and "falling silent" not in rest


def test_a_plan_needs_neither_the_provider_nor_the_arguments(actions):
    actions.write(later("site", '"there"') + later("text", '"late"')
                  + block('provider "actions"', "site = terraform_data.site.output")
                  + block('variable "key"', "ephemeral = true", 'default = "s3cret"')
                  + announce("it", "text = terraform_data.text.output", "key = var.key",
                             "volume = 9")
                  + trigger("first", "actions_announce.it"))
    assert "1 to invoke" in actions.plan("-out=saved.tfplan").text
    assert take_journal(actions, "announce") == []
    assert "s3cret" not in actions.apply("saved.tfplan").text + json.dumps(actions.state())
    assert take_journal(actions, "announce") == ["announce late at there, volume 9, key s3cret"]


def test_an_action_is_not_invoked_without_its_provider(actions):
    actions.write(block('provider "actions"', "site = terraform_data.site.output")
                  + later("site", '"there"') + announce("it", 'text = "early"'))
    result = actions.apply("-invoke=action.actions_announce.it", code=1)
    assert "whose setting `site` is unknown" in result.text
    assert take_journal(actions, "announce") == []


def test_arguments_are_checked_as_soon_as_they_are_known(actions):
    actions.write(announce("it", 'text = "rude"'))
    (error,) = diagnostics(actions, "validate")
    assert (error.text, error.code) == ("Rude text: Say something else.", 'text = "rude"')

    actions.write(block('variable "text"', 'default = "rude"') + announce("it", "text = var.text")
                  + trigger("first", "actions_announce.it"))
    assert "Rude text" in actions.plan(code=1).text

    actions.write(later("text", '"rude"') + announce("it", "text = terraform_data.text.output")
                  + trigger("first", "actions_announce.it"))
    actions.plan("-out=saved.tfplan")
    assert "Rude text" in actions.apply("saved.tfplan", code=1).text
    assert take_journal(actions, "announce") == []


def test_outcomes_of_actions_that_run_together(actions):
    actions.write("".join(announce(text, f'text = "{text}"')
                          + trigger(text, f"actions_announce.{text}")
                          for text in ("fail", "warn", "add", "noise")))
    printed = actions.apply("-json", code=1).stdout
    said = " ".join(event["diagnostic"]["summary"] + ": " + event["diagnostic"]["detail"]
                    for event in events(printed, "diagnostic"))
    for words in ("No audience", "Small audience", "stack_tf_list_add outside a list's `find`"):
        assert words in said
    assert {event["hook"]["action"]["action_name"]
            for event in events(printed, "action_errored")} == {"fail", "add"}
    assert "\ufffd\ufffd[2J".ljust(8 * 1024) in progress(printed)


def test_an_action_without_a_config_block_can_warn(actions):
    actions.write(block('action "actions_retired" "it"'))
    assert "Use actions_announce." in actions.apply("-invoke=action.actions_retired.it").text
    assert take_journal(actions, "retired") == ["retired"]


def test_more_progress_than_is_buffered_arrives_whole_and_in_order(actions):
    actions.write(block('action "actions_flood" "it"', config("lines = 3000")))
    printed = actions.apply("-json", "-invoke=action.actions_flood.it").stdout
    assert progress(printed) == [f"{i:<1000}." for i in range(3000)]


def test_the_schema_flag_agrees_with_terraform(actions):
    def schemas(printed):
        (found,) = json.loads(printed)["provider_schemas"].values()
        return {key: found[key] for key in ("action_schemas", "list_resource_schemas")}

    def without_defaults(entry):
        if not isinstance(entry, dict):
            return entry
        return {key: without_defaults(value) for key, value in entry.items() if key != "default"}

    theirs = schemas(actions.run("providers", "schema", "-json").stdout)
    ours = schemas(subprocess.check_output([actions.program_under_test, "-schema"]))
    assert without_defaults(ours) == theirs
    assert len(theirs["action_schemas"]) == 3


def use_a_crate(tf):
    tf.write(resource("actions_crate", "it", 'id = "a"', 'note = "fragile"'))
    logged = tf.apply(env={"TF_LOG_PROVIDER": "info"}).stderr
    assert ": saving" in logged
    assert tf.attributes("actions_crate.it")["note"] == "fragile"
    tf.assert_no_changes()


def test_every_cli_runs_a_provider_with_actions_and_lists(tf, tmp_path_factory):
    use_a_crate(with_actions(tf, tmp_path_factory))


def test_an_old_terraform_runs_a_provider_with_actions_and_lists(old_tf, tmp_path_factory):
    use_a_crate(with_actions(old_tf, tmp_path_factory))
