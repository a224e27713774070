"""What replaces the resource, and what must not."""
import json
import subprocess

import pytest

from support.cloudinit import CASES, KEEP_BYTES, contents, use_original, write_blocks
from support.hcl import Expression
from support.paths import BIN, GO_CLOUDINIT_PLUGINS

A, B = {"content": "a"}, {"content": "b"}
BASE = {"part": [A, B]}

REPLACING = {
    "content": {"part": [A, {"content": "c"}]},
    "content_type": {"part": [A, {**B, "content_type": "text/x-shellscript"}]},
    "filename": {"part": [A, {**B, "filename": "b"}]},
    "merge_type": {"part": [A, {**B, "merge_type": "dict()"}]},
    "transfer_encoding": {"part": [A, {**B, "transfer_encoding": "base64"}]},
    "reordered": {"part": [{**A, "order": 2}, {**B, "order": 1}]},
    "part_added": {"part": [A, B, A]},
    "last_part_removed": {"part": [A]},
    "unknown": {"part": [A, {"content": Expression("terraform_data.later.output")}]},
    "gzip": {**BASE, "gzip": False},
    "boundary": {**BASE, "boundary": "other"},
}
IN_PLACE = {
    "empty_strings": {"part": [{**A, "filename": ""}, {**B, "merge_type": ""}]},
    "same_order": {"part": [{**B, "order": 2}, {**A, "order": 1}]},
    "same_encoding": {"part": [A, {**B, "transfer_encoding": "7bit"}]},
    "max_size": {**BASE, "max_size": 16384},
}


def test_only_another_document_replaces_the_resource(tf):
    write_blocks(tf, {name: BASE for name in [*REPLACING, *IN_PLACE, "defaults"]})
    tf.apply()
    before = tf.attributes("cloudinit_config.defaults")
    defaults = {"gzip": True, "base64_encode": True, "boundary": "MIMEBOUNDARY",
                "part": [{**A, "content_type": "text/plain"}, B]}
    write_blocks(tf, {**REPLACING, **IN_PLACE, "defaults": defaults},
                 extra='resource "terraform_data" "later" { input = "c" }\n')

    changes = tf.changes()
    assert changes["cloudinit_config.defaults"]["actions"] == ["no-op"]
    for name in REPLACING:
        change = changes[f"cloudinit_config.{name}"]
        assert change["actions"] == ["delete", "create"], name
        assert change["after_unknown"]["rendered"] and change["after_unknown"]["id"], name
    for name in IN_PLACE:
        change = changes[f"cloudinit_config.{name}"]
        assert change["actions"] == ["update"], name
        assert change["after"]["rendered"] == before["rendered"], name
        assert change["after"]["id"] == before["id"], name

    tf.apply("saved.tfplan")
    assert contents(tf.attributes("cloudinit_config.last_part_removed")) == ["a"]
    tf.assert_no_changes()


def test_state_written_by_the_original_plans_no_change(tf):
    write_blocks(tf, {name: case["config"] for name, case in CASES.items() if "rendered" in case},
                 modes=("data", "resource"), extra="""
      resource "terraform_data" "machine" {
        triggers_replace = data.cloudinit_config.gzip-far-matches.rendered
      }
      """)
    use_original(tf)
    tf.apply()
    assert "max_size" not in tf.attributes("cloudinit_config.gzip-defaults")
    tf.override({"hashicorp/cloudinit": BIN})
    tf.assert_no_changes(env=KEEP_BYTES)
    tf.assert_no_changes("-refresh=false", env=KEEP_BYTES)


@pytest.mark.native
def test_switching_as_the_manual_describes(tf):
    use_original(tf)  # Skips the test if it is not installed.
    tf.mirror(GO_CLOUDINIT_PLUGINS)
    write_blocks(tf, {"boot": BASE}, extra="""
      terraform {
        required_providers {
          cloudinit = { source = "registry.terraform.io/hashicorp/cloudinit", version = "~> 2.3" }
        }
      }
      """)
    tf.run("init")
    tf.apply()

    subprocess.run([BIN / "stackctl", "provider", "install", BIN / "terraform-provider-cloudinit",
                    "--module", "."], cwd=tf.dir, env=tf.env, check=True)
    tf.mirror(tf.home / ".terraform.d" / "plugins")
    tf.run("init")
    assert "deprecated" not in tf.assert_no_changes().text.lower()


def test_stored_bytes_are_kept_whatever_release_wrote_them(tf):
    stored = {"gzip": True, "base64_encode": True, "id": "1", "rendered": "from another encoder"}
    part = {**A, "content_type": "text/plain", "filename": None, "merge_type": None}
    states = {
        "current": {**stored, "boundary": "MIMEBOUNDARY", "part": [part], "retired": 1},
        "empty_strings": {**stored, "boundary": "MIMEBOUNDARY",
                          "part": [{**A, "content_type": "", "filename": "", "merge_type": ""}]},
        "no_boundary": {**stored, "part": [A]},
    }
    write_blocks(tf, {name: {"part": [A]} for name in states})
    tf.apply()
    state = tf.state()
    for resource in state["resources"]:
        resource["instances"][0].update(attributes=states[resource["name"]], private="bnVsbA==")
    tf.write(json.dumps(state), "terraform.tfstate")

    assert {address.split(".")[1]: change["actions"]
            for address, change in tf.changes().items()} == {
        "current": ["no-op"], "empty_strings": ["update"], "no_boundary": ["no-op"]}
    tf.apply("saved.tfplan")
    for name in states:
        found = tf.attributes(f"cloudinit_config.{name}")
        assert (found["rendered"], found["id"]) == (stored["rendered"], stored["id"])
    tf.assert_no_changes()
