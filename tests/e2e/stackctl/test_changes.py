"""`stackctl changes` on what the real terraform and tofu print."""
import json

from support.control_plane import stackctl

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
