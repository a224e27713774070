"""`stackctl changes` on what the real terraform and tofu print."""
import json

from support.control_plane import stackctl
from support.local_provider import use_local_provider

BEFORE = """
resource "terraform_data" "same" {}
resource "terraform_data" "edited" { input = "MARKER-1" }
resource "terraform_data" "replaced" { triggers_replace = 1 }
resource "terraform_data" "asked" {}
resource "terraform_data" "follower" {}
resource "terraform_data" "old" {}
resource "terraform_data" "older" { input = 1 }
resource "terraform_data" "dropped" {}
resource "terraform_data" "forgotten" {}
output "kept" { value = 1 }
output "gone" { value = 1 }
"""
AFTER = """
resource "terraform_data" "same" {}
resource "terraform_data" "edited" { input = "MARKER-2" }
resource "terraform_data" "replaced" {
  triggers_replace = 2
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "asked" {}
resource "terraform_data" "follower" {
  lifecycle { replace_triggered_by = [terraform_data.edited] }
}
resource "terraform_data" "new" {}
resource "terraform_data" "newer" { input = 2 }
resource "terraform_data" "added" { for_each = toset(["é"]) }
resource "terraform_data" "found" {}
moved {
  from = terraform_data.old
  to   = terraform_data.new
}
moved {
  from = terraform_data.older
  to   = terraform_data.newer
}
import {
  to = terraform_data.found
  id = "x"
}
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
output "kept" { value = 1 }
output "secret" {
  value     = "MARKER-3"
  sensitive = true
}
"""
TABLE = """\
KIND      ACTION   ADDRESS                    DETAILS
resource  create   terraform_data.added["é"]
resource  replace  terraform_data.asked       replace_by_request
resource  delete   terraform_data.dropped     delete_because_no_resource_config
resource  update   terraform_data.edited
resource  replace  terraform_data.follower    replace_by_triggers
resource  import   terraform_data.found
resource  move     terraform_data.new         moved from terraform_data.old
resource  update   terraform_data.newer       moved from terraform_data.older
resource  replace  terraform_data.replaced    replace_because_cannot_update; \
forced by triggers_replace; creates before it destroys
output    delete   gone
output    create   secret                     sensitive

4 to add, 2 to change, 4 to destroy, 2 to move, 1 to import, 1 to forget.
"""


def changes(text, code=0):
    done = stackctl("changes", "--format", "json", stdin=text, code=code)
    assert "MARKER" not in done.stdout
    return json.loads(done.stdout)


def plan_both_ways(tf, *arguments, code=0):
    stream = tf.plan("-json", "-out=plan", *arguments, code=code).stdout
    return stream, tf.run("show", "-json", "plan").stdout


def essentials(found):
    return sorted((entry["address"], entry["action"], entry["previous_address"], entry["reason"])
                  for entry in found["resources"])


def test_every_kind_of_change(tf):
    tf.write(BEFORE)
    tf.apply()
    for text in plan_both_ways(tf):
        assert stackctl("changes", "-", stdin=text).stdout == "No changes.\n"
    tf.write(AFTER)
    stream, plan = plan_both_ways(tf, "-replace=terraform_data.asked")

    (tf.dir / "plan.json").write_text(plan, encoding="utf-16")
    lines = stackctl("changes", tf.dir / "plan.json").stdout.splitlines(keepends=True)
    assert lines.pop(6).split()[:3] == ["resource", "forget", "terraform_data.forgotten"]
    assert "".join(lines) == TABLE
    planned, streamed = changes(plan), changes(stream)
    assert planned["resources"][-1] == {
        "address": "terraform_data.replaced", "action": "replace", "previous_address": None,
        "reason": "replace_because_cannot_update", "replace_paths": ["triggers_replace"],
        "deposed_key": None, "importing": False, "create_before_destroy": True}
    assert planned["outputs"] == streamed["outputs"] == [
        {"name": "gone", "action": "delete", "sensitive": False},
        {"name": "secret", "action": "create", "sensitive": True}]
    assert essentials(planned) == essentials(streamed) and planned["summary"] == streamed["summary"]
    # Applying a saved plan does not mention what is only moved or imported.
    assert essentials(changes(tf.run("apply", "-json", "plan").stdout)) == [
        entry for entry in essentials(planned) if entry[1] not in ("move", "import")]

    before_summary = stream[:stream.index('"type":"change_summary"')].rpartition("\n")[0]
    for text, phrase in [(before_summary, "cut off"), (plan[:-20], "cut off"),
                         (tf.run("show", "-json").stdout, "not a plan"),
                         (tf.run("show").stdout, "not Terraform's JSON")]:
        failed = stackctl("changes", stdin=text, code=1)
        assert phrase in failed.stderr and not failed.stdout


def test_drift(tf):
    tf.require(script="orgads/script")
    tf.write("""
locals {
  show = <<-END
    if [ -e $0 ]; then printf '{"id": "%s", "resource": "%s"}' $0 $(cat $0); fi
  END
}
resource "script" "file" {
  for_each     = toset(["edited", "removed", "untouched"])
  working_dir  = ""
  create       = ["sh", "-c", "echo one > $0; ${local.show}", each.key]
  read         = ["sh", "-c", local.show, each.key]
  update       = ["true"]
  delete       = ["true"]
  target_state = ["printf", "one"]
}
""")
    tf.apply()
    (tf.dir / "edited").write_text("MARKER")
    (tf.dir / "removed").unlink()
    for text in plan_both_ways(tf, "-refresh-only"):
        assert changes(text)["drift"] == [
            {"address": 'script.file["edited"]', "action": "update", "previous_address": None},
            {"address": 'script.file["removed"]', "action": "delete", "previous_address": None}]
        assert 'drift  delete  script.file["removed"]\n' in stackctl("changes", stdin=text).stdout
    for text in plan_both_ways(tf):
        found = changes(text)
        assert [entry[1] for entry in essentials(found)] == ["update", "create"]
        assert len(found["drift"]) == 2


def test_a_failed_plan_never_reads_as_no_changes(tf):
    tf.write('variable "ok" { default = false }\nresource "terraform_data" "a" {\n  lifecycle {\n'
             '    precondition {\n      condition = var.ok\n      error_message = "No."\n'
             '    }\n  }\n}\n')
    for text in plan_both_ways(tf, code=1):
        failed = stackctl("changes", stdin=text, code=1)
        assert "No changes" not in failed.stdout and "may be incomplete" in failed.stderr
        assert changes(text, code=1)["errored"]


def table(text, code=0):
    return stackctl("changes", stdin=text, code=code).stdout


def test_actions_have_a_row_and_a_count(tf):
    tf.needs(terraform=(1, 14), tofu=None)
    use_local_provider(tf)
    tf.write("""
action "local_command" "x" {
  config {
    command   = "true"
    arguments = ["MARKER"]
  }
}
resource "terraform_data" "a" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.x]
    }
  }
}
""")
    invoke = ["-invoke=action.local_command.x"]
    for arguments, trigger in [([], "terraform_data.a"), (invoke, None)]:
        stream, plan = plan_both_ways(tf, *arguments)
        applied = tf.run("apply", "-json", "plan").stdout
        for text in stream, plan, applied, stream + applied:
            found = changes(text)
            assert found["summary"]["invoke"] == 1 and found["actions"] == [
                {"address": "action.local_command.x", "action": "invoke", "triggered_by": trigger}]
        assert ("triggered by terraform_data.a" in table(plan)) == bool(trigger)
    assert table(stream) == table(plan) == (
        "KIND    ACTION  ADDRESS                 DETAILS\n"
        "action  invoke  action.local_command.x\n\n"
        "0 to add, 0 to change, 0 to destroy, 1 to invoke.\n")


def test_an_ephemeral_resource_is_no_change(tf):
    tf.needs(terraform=(1, 10), tofu=(1, 11))
    use_local_provider(tf)
    tf.write('ephemeral "local_command" "e" { command = "true" }')
    for text in (*plan_both_ways(tf), tf.apply("-json").stdout):
        assert table(text) == "No changes.\n"


def test_several_runs_and_parts_of_runs(tf):
    tf.write('resource "terraform_data" "a" {}\nresource "terraform_data" "b" {}\n')
    applied = tf.apply("-json").stdout
    empty, destroy = tf.plan("-json").stdout, tf.plan("-json", "-destroy").stdout
    first, _, rest = destroy.partition("\n")
    for text, phrase in [(destroy + empty, "the streams of 2 runs"),
                         (applied + empty, "the streams of 2 runs"),
                         (f"{first}\n{empty}{rest}", "several runs are mixed"),
                         ("".join(applied.splitlines(keepends=True)[:-2]), "cut off")]:
        failed = stackctl("changes", stdin=text, code=1)
        assert phrase in failed.stderr and not failed.stdout

    filtered = "".join(line for line in destroy.splitlines(keepends=True)
                       if "terraform_data.a" not in line)
    failed = stackctl("changes", stdin=filtered, code=1)
    assert "2 to destroy" in failed.stdout and 'counts 2 under "remove"' in failed.stderr

    stream, plan = plan_both_ways(tf, "-target=terraform_data.a")
    # OpenTofu's plans do not say that they are incomplete.
    for text in [stream] + [plan] * ('"complete":' in plan):
        assert "No changes" not in table(text) and "The plan is incomplete" in table(text)
        assert not changes(text)["complete"] and not changes(text)["errored"]
    assert changes(empty)["complete"]

    tf.write('output "new" { value = 1 }', "outputs.tf")
    stream = tf.plan("-json", "-out=plan").stdout
    applied = tf.run("apply", "-json", "plan").stdout
    assert "No changes" not in table(applied) and "does not list" in table(applied)
    assert table(stream + applied) == table(stream)


def test_an_apply_that_announces_nothing(old_tf):
    """Some releases leave `planned_change` out when they apply a saved plan."""
    old_tf.write('resource "terraform_data" "a" { triggers_replace = 1 }\n'
                 'resource "terraform_data" "b" {}\nresource "terraform_data" "c" {}\n')
    old_tf.apply()
    old_tf.write('resource "terraform_data" "a" { triggers_replace = 2 }\n'
                 'resource "terraform_data" "c" { input = 1 }\nresource "terraform_data" "d" {}\n')
    old_tf.plan("-out=plan")
    lines = old_tf.run("apply", "-json", "plan").stdout.splitlines(keepends=True)
    for left_out in ["planned_change"], ["planned_change", "apply_start"]:
        text = "".join(line for line in lines if json.loads(line)["type"] not in left_out)
        assert [entry[1] for entry in essentials(changes(text))] == [
            "replace", "delete", "update", "create"]
        assert "2 to add, 1 to change, 2 to destroy." in table(text)


def written_plan(**parts):
    return json.dumps({"format_version": "1.2", "planned_values": {}, **parts})


def creation(address):
    return {"address": address, "change": {"actions": ["create"]}, "action_reason": "why"}


def test_deferred_changes_are_listed():
    """Only experimental builds defer, so this plan is written by hand."""
    plan = written_plan(
        complete=False,
        deferred_changes=[{"reason": "absent_prereq", "resource_change": creation("a.b")}],
        deferred_action_invocations=[
            {"reason": "deferred_prereq", "action_invocation": {"address": "action.c.d"}}])
    assert table(plan).startswith(
        "KIND      ACTION  ADDRESS     DETAILS\n"
        "deferred  create  a.b         absent_prereq\n"
        "deferred  invoke  action.c.d  deferred_prereq\n\n"
        "0 to add, 0 to change, 0 to destroy, 2 deferred.\nThe plan is incomplete")
    assert changes(plan)["deferred"][0] == {"address": "a.b", "action": "create",
                                            "reason": "absent_prereq"}


def test_a_long_address_pads_no_other_row():
    long = "z." + "é" * 2000
    assert table(written_plan(resource_changes=[creation("a.b"), creation(long)])).startswith(
        "KIND      ACTION  ADDRESS  DETAILS\n"
        "resource  create  a.b      why\n"
        f"resource  create  {long}  why\n")


def test_no_address_steers_a_terminal():
    plan = written_plan(resource_changes=[creation('a.b["\x9b\u202e\x1b"]')])
    printed = stackctl("changes", "--format", "json", stdin=plan).stdout
    assert json.loads(printed)["resources"][0]["address"] == 'a.b["\x9b\u202e\x1b"]'
    assert not set(printed + table(plan)) & set("\x9b\u202e\x1b")


def test_what_other_programs_mix_in_is_named(tf):
    """The wrappers' lines are written by hand; the logs are real."""
    tf.write('resource "terraform_data" "a" { input = "MARKER" }')
    stream, plan = plan_both_ways(tf)
    cases = []
    for text in stream, plan:
        escaped = text.replace("\n", "%0A")
        cases += [(f"[command]terraform-bin\n{text}::debug::stdout: {escaped}\n", "CI wrapper"),
                  (f"{text}::set-output name=stdout::{escaped}\n", "terraform_wrapper: false")]
        for prefix in "[vpc] ", "[1] ", "12:00:00.000 STDOUT [vpc] tofu: ", "2026-01-01T00:00:00Z ":
            cases.append(("".join(prefix + line for line in text.splitlines(True)), "has a prefix"))
    for level in "info", "json":
        tf.env["TF_LOG"] = level
        for command in ["plan", "-json"], ["show", "-json", "plan"]:
            cases.append((tf.start(*command).communicate()[0], "unset TF_LOG"))
    for text, phrase in cases:
        failed = stackctl("changes", stdin=text, code=1)
        assert phrase in failed.stderr and "MARKER" not in failed.stderr and not failed.stdout
