"""`stackctl phone-home`, with payloads from what the real terraform and tofu print."""
import json
import os
import signal
import subprocess

import pytest

from support.control_plane import stackctl
from support.local_provider import use_local_provider
from support.paths import BIN, TOOLS, clean_env, missing
from support.waiting import wait_until

BIG = 12345678901234567890123
MODULE = """
variable "secret" {
  default   = "MARKER"
  sensitive = true
}
variable "command" { default = "true" }
resource "terraform_data" "app" {
  input = { plain = "x", "odd key" = var.secret, list = ["a", var.secret, "c"] }
}
resource "terraform_data" "step" {
  triggers_replace = var.command
  provisioner "local-exec" { command = var.command }
}
module "inner" { source = "./inner" }
output "big" { value = 12345678901234567890123 }
output "format_version" { value = "an output named like a key of the state" }
output "text" { value = { "é" = ["<🚀>\\n"] } }
output "password" {
  value     = var.secret
  sensitive = true
}
"""
PUBLIC = {"big": BIG, "format_version": "an output named like a key of the state",
          "text": {"é": ["<🚀>\n"]}}


def prepare(tf):
    tf.write(MODULE)
    tf.write('resource "terraform_data" "each" {\n  for_each = toset(["k"])\n}\n', "inner/main.tf")
    tf.run("init")


def dry_run(text, *arguments, kind="update", code=0):
    return stackctl("phone-home", kind, "--from-terraform", "-", "--dry-run", *arguments,
                    stdin=text, code=code)


def payload(text, *arguments, **options):
    return json.loads(dry_run(text, *arguments, **options).stdout)


def refusal(text, *arguments, **options):
    failed = dry_run(text, *arguments, code=1, **options)
    assert not failed.stdout and "MARKER" not in failed.stderr
    return failed.stderr


def send(plane, install, kind, *arguments, **options):
    return stackctl("phone-home", kind, "--api-url", plane.url, "--install-id", install.id,
                    "--phone-home-type", "gcp", *arguments, env={"NUON_API_TOKEN": plane.token},
                    **options)


def as_windows_saves(text):
    crlf = text.replace("\n", "\r\n")
    return [crlf.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")]


def test_reports_of_both_generations(plane, tmp_path):
    install = plane.add_case("gen2-gcp")
    send(plane, install, "create", "--payload", '{"n": %d, "f": 1.10, "s": "\\u0000"}' % BIG,
         "--phone-home-id", install.phone_home_id)
    (tmp_path / "inputs").write_text('{"domain": "loses", "replicas": "5"}', encoding="utf-16")
    send(plane, install, "update", "--payload-file", "-", "--inputs-file", tmp_path / "inputs",
         "--input", "domain=a=b", stdin='{"format_version": "1.0"}')
    send(plane, install, "delete",
         "--phone-home-url", f"{plane.url}/v1/stacks/{install.id}/phone-home")
    common = {"phone_home_type": "gcp"}
    assert [(entry["generation"], entry["body"]) for entry in plane.reports()] == [
        (1, {**common, "request_type": "Create", "n": BIG, "f": 1.1, "s": "\0"}),
        (2, {**common, "request_type": "Update", "format_version": "1.0",
             "inputs": {"domain": "a=b", "replicas": "5"}}),
        (2, {**common, "request_type": "Delete"})]
    assert b"1.10" in plane.raw_body(1)


def test_bad_payloads_and_inputs_send_nothing(plane):
    install = plane.add_case("gen2-gcp")
    for option, text, phrase in [
        ("--payload-file", "", "is empty"), ("--payload-file", "null", "must be a JSON object"),
        ("--payload-file", '{"a": "MARKER', "(line 1, column"),
        ("--payload-file", '{"a": ["MARKER,b"]}', 'cannot store under "a"'),
        ("--inputs-file", "[]", "must be a JSON object"),
        ("--inputs-file", '{"a": 1}', "input a is a number"),
        ("--inputs-file", "{", "not valid JSON"),
        ("--inputs-file", '{"domain\\u0000x": ""}', "name holds a NUL"),
        ("--from-terraform", "", "is empty"),
    ]:
        empty = ["--payload", "{}"] if option == "--inputs-file" else []
        failed = send(plane, install, "create", option, "-", *empty, stdin=text, code=1)
        assert phrase in failed.stderr and "MARKER" not in failed.stderr
    assert '"unknown"' in send(plane, install, "create", "--payload", "{}", "--input", "unknown=1",
                               code=3).stderr
    with_inputs = ["--payload", '{"inputs": {"domain": "x"}}']
    assert "in one place" in send(plane, install, "update", *with_inputs, "--input", "replicas=1",
                                  code=2).stderr
    assert plane.reports() == []
    assert "new values for the install's inputs" in send(plane, install, "update",
                                                         *with_inputs).stderr


def test_outputs_are_erased_only_on_purpose(plane):
    install = plane.add_case("gen2-gcp")
    send(plane, install, "create", "--payload", '{"zones": ["a", "b"]}')
    for arguments in ["create"], ["update", "--input", "domain=b"], ["update", "--dry-run"]:
        assert "--payload '{}' erases them" in send(plane, install, *arguments, code=2).stderr
    only_secret = json.dumps({"key": {"sensitive": True, "type": "string", "value": "MARKER"}})
    assert "no output to report" in refusal(only_secret)
    assert plane.outputs()["zones"] == "a,b"
    send(plane, install, "update", "--payload", "{}")
    assert "zones" not in plane.outputs()


def test_an_output_changes_no_input_by_accident(tf, plane):
    install = plane.add_case("gen2-gcp")
    tf.write('output "inputs" { value = { domain = "output.invalid" } }\n')
    stream = tf.apply("-json").stdout
    assert "rename the output" in send(plane, install, "update", "--from-terraform", "-",
                                       stdin=stream, code=1).stderr
    assert plane.reports() == []

    tf.write('output "install_inputs" { value = { domain = "applied.invalid" } }\n')
    from_terraform = {"stdin": tf.apply("-json").stdout}
    before = plane.inputs(install.id)
    refused = send(plane, install, "update", "--from-terraform", "-", **from_terraform, code=3)
    assert 'control plane to "domain"' in refused.stderr and plane.inputs(install.id) == before
    send(plane, install, "update", "--from-terraform", "-", "--overwrite-inputs", **from_terraform)
    assert plane.inputs(install.id)["domain"] == "applied.invalid"
    send(plane, install, "update", "--from-terraform", "-", "--input", "domain=mine.invalid",
         **from_terraform)
    assert plane.inputs(install.id)["domain"] == "mine.invalid"


def test_outputs_state_and_stream_give_one_payload(tf, plane):
    prepare(tf)
    stream = tf.apply("-json").stdout
    outputs, state = tf.run("output", "-json").stdout, tf.run("show", "-json").stdout
    install = plane.add_case("gen2-gcp")
    for text in (stream, outputs, state):
        sent = send(plane, install, "create", "--from-terraform", "-", stdin=text)
        assert "sends one): password\n" in sent.stderr
        assert plane.reports()[-1]["body"] == {**PUBLIC, "request_type": "Create",
                                               "phone_home_type": "gcp"}
        assert [payload(saved) for saved in as_windows_saves(text)] == [PUBLIC] * 4
        assert payload("A warning from stderr\n\n" + text + "Done.\n") == PUBLIC
        assert "matches nothing" in refusal(text, "--include-sensitive", "pass")
        assert "--from-terraform" in send(plane, install, "create", "--payload-file", "-",
                                          stdin=text, code=1).stderr
    assert b"MARKER" not in plane.database.read_bytes()
    for text in (outputs, state):
        assert payload(text, "--include-sensitive", "password") == {**PUBLIC, "password": "MARKER"}
        assert "cut off" in refusal(text[:len(text) // 2])
        assert "second document" in refusal(text + text)
    assert "output -json" in refusal(stream, "--include-sensitive", "password")
    assert "show -json" in refusal(outputs, "--resource", "terraform_data.app")
    assert "a state file" in refusal((tf.dir / "terraform.tfstate").read_text())
    assert "with no name" in refusal(tf.run("output", "-json", "text").stdout)

    inner, app = 'module.inner.terraform_data.each["k"]', "terraform_data.app"
    found = payload(state, "--resource", app, "--resource", inner)
    assert found[inner]["id"] and "terraform_data.step" not in found
    # Terraform marks `input`, and not the provider's copy of it in `output`.
    assert found[app]["input"] == found[app]["output"] == {"plain": "x", "list": ["a", None, "c"]}
    found = payload(state, "--resource", app, "--include-sensitive", f'{app}.input["odd key"]')
    assert found[app]["input"]["odd key"] == "MARKER" and json.dumps(found).count("MARKER") == 1
    found = payload(state, "--resource", app, "--include-sensitive", app)
    assert json.dumps(found).count("MARKER") == 4
    assert "matches nothing" in refusal(state, "--resource", "terraform_data.absent")


def test_only_a_finished_run_is_reported(tf):
    prepare(tf)
    for command in ("output", "show"):
        assert "no state" in refusal(tf.run(command, "-json").stdout)
    assert "only a plan" in refusal(tf.plan("-json", "-out=plan").stdout)
    assert "it is a plan" in refusal(tf.run("show", "-json", "plan").stdout)
    assert b"saved plan" in dry_run((tf.dir / "plan").read_bytes(), code=1).stderr

    good = tf.run("apply", "-json", "plan").stdout
    assert payload(good) == PUBLIC
    lines = good.splitlines(keepends=True)
    for count in range(1, len(lines)):
        assert "cut off" in refusal("".join(lines[:count]))
        assert "cut off" in refusal("".join(lines[:count]) + lines[count][:40])
    assert "start of the stream is missing" in refusal("".join(lines[1:]))
    assert "report it as create" in refusal(good, kind="delete")

    failed = tf.apply("-json", "-var", "command=echo MARKER; false", code=1).stdout
    assert "the run failed: local-exec provisioner error" in refusal(failed)
    assert "the run failed" in refusal(good + failed) and payload(failed + good) == PUBLIC
    assert "only the last counts" in dry_run(failed + good).stderr
    assert "terraform_data.step is tainted" in refusal(tf.run("show", "-json").stdout)

    tf.plan("-destroy", "-out=plan")
    assert payload(tf.run("apply", "-json", "plan").stdout, kind="delete") == {}
    destroyed = tf.destroy("-json").stdout
    assert payload(destroyed, kind="delete") == {} and "as delete" in refusal(destroyed)
    assert payload(tf.run("show", "-json").stdout, kind="delete") == {}


def test_a_run_over_part_of_the_stack_is_refused(tf):
    tf.write('resource "terraform_data" "a" {}\nresource "terraform_data" "b" {}\n'
             'output "a" { value = terraform_data.a.id }\n')
    streams = [tf.apply("-json", "-target=terraform_data.a").stdout]
    tf.plan("-out=plan", "-target=terraform_data.b")
    streams += [tf.run("apply", "-json", "plan").stdout,
                tf.destroy("-json", "-target=terraform_data.a").stdout]
    if tf.name == "tofu":
        tf.needs(terraform=None, tofu=(1, 9))
        streams.append(tf.destroy("-json", "-exclude=terraform_data.b").stdout)
    for stream in streams:
        for kind in "create", "update", "delete":
            said = refusal(stream, kind=kind)
            assert "only part of the stack" in said and "without that option" in said
    state = tf.run("show", "-json").stdout
    assert "still in place" in dry_run(state, kind="delete").stderr
    assert "still in place" not in dry_run(state).stderr


def test_an_invoke_is_refused(tf):
    tf.needs(terraform=(1, 14), tofu=None)
    use_local_provider(tf)
    tf.write('action "local_command" "x" {\n  config { command = "true" }\n}\n')
    stream = tf.apply("-json", "-invoke=action.local_command.x").stdout
    for kind in "update", "delete":
        assert "used -invoke" in refusal(stream, kind=kind)


def test_a_refresh_does_not_pass_for_a_creation(tf):
    tf.write('resource "terraform_data" "a" {}\noutput "a" { value = terraform_data.a.id }\n'
             'output "b" { value = 1 }\noutput "none" { value = null }\n')
    assert "-refresh-only" in refusal(tf.apply("-json", "-refresh-only").stdout, kind="create")
    made = payload(tf.apply("-json").stdout, kind="create")
    assert made["a"] and payload(tf.apply("-json", "-refresh-only").stdout) == made


def test_a_stack_without_outputs_is_deleted_only_when_nothing_is_left(tf):
    tf.write('resource "terraform_data" "a" {}\nresource "terraform_data" "b" {}\n')
    tf.apply()
    tf.plan("-out=plan")
    unclear = tf.run("apply", "-json", "plan").stdout
    for kind in "update", "delete":
        assert "does not show whether" in refusal(unclear, kind=kind)
    live = [tf.apply("-json").stdout, tf.apply("-json", "-refresh-only").stdout]
    tf.write('resource "terraform_data" "a" {}\n')
    for stream in *live, tf.apply("-json").stdout:
        assert "no output to report" in refusal(stream)
        assert "in place" in refusal(stream, kind="delete")
    for _ in "once", "again, with nothing to destroy":
        stream = tf.apply("-json", "-destroy").stdout
        assert payload(stream, kind="delete") == {}
        assert "like a destroy" in refusal(stream, kind="create")


def test_no_part_of_terraforms_json_passes_for_a_payload(tf):
    prepare(tf)
    tf.plan("-out=plan")
    plan = json.loads(tf.run("show", "-json", "plan").stdout)
    tf.apply()
    shown, outputs = (json.loads(tf.run(command, "-json").stdout) for command in ("show", "output"))
    tf.write('terraform {\n  backend "local" { path = "MARKER" }\n}\n', "backend/main.tf")
    tf.run("-chdir=backend", "init")
    backend = json.loads((tf.dir / "backend/.terraform/terraform.tfstate").read_text())
    for given in [tf.state(), {"state": tf.state()}, {"r": tf.state()["resources"]}, backend,
                  {"plan": plan}, {"c": plan["resource_changes"]}, shown["values"]["root_module"],
                  {**shown, "format_version": "2.0"}, {"outputs": outputs}, {**outputs, "a": 1}]:
        failed = stackctl("phone-home", "create", "--dry-run", "--payload-file", "-",
                          stdin=json.dumps(given), code=1)
        assert "sensitive values in clear" in failed.stderr and "--from-terraform" in failed.stderr
        assert not failed.stdout and "MARKER" not in failed.stderr
    own = {"lineage": "a", "version": 4, "terraform_version": "1.5", "values": {"sensitive": True}}
    assert json.loads(stackctl("phone-home", "create", "--dry-run", "--payload",
                               json.dumps(own)).stdout) == own


def test_a_state_without_the_schemas_marks_gives_no_resource(old_tf):
    old_tf.program = TOOLS / "oldest" / "bin" / "terraform"
    if not old_tf.program.exists():
        missing("Terraform 1.3")
    use_local_provider(old_tf)
    old_tf.write('resource "local_sensitive_file" "f" {\n  content = "MARKER"\n'
                 '  filename = "f"\n}\noutput "a" { value = 1 }\n')
    old_tf.apply()
    state, address = old_tf.run("show", "-json").stdout, "local_sensitive_file.f"
    assert '"sensitive_values":{}' in state
    assert "not 1.4.6 or later" in refusal(state, "--resource", address)
    assert payload(state) == {"a": 1}
    revealed = payload(state, "--resource", address, "--include-sensitive", address)
    assert revealed[address]["content"] == "MARKER"


def test_a_dry_run_accounts_for_all_that_is_sent(plane, tmp_path):
    install = plane.add_case("gen2-gcp")
    (tmp_path / "inputs").write_text('{"replicas": "5", "domain": "loses"}')
    arguments = ["--inputs-file", tmp_path / "inputs", "--input", "domain=é", "--payload",
                 '{"zones": ["a"], "request_type": "x", "phone_home_type": "x"}']
    dry = send(plane, install, "update", *arguments, "--dry-run")
    assert plane.reports() == []
    send(plane, install, "update", *arguments)
    assert plane.reports()[0]["body"] == {**json.loads(dry.stdout), "request_type": "Update",
                                          "phone_home_type": "gcp"}
    assert json.loads(dry.stdout) == {"zones": "a", "inputs": {"domain": "é", "replicas": "5"}}
    assert (f"generation 2 for {install.id}, with request_type Update and phone_home_type gcp"
            in dry.stderr)

    dry = send(plane, install, "update", "--payload", '{"a": "\x9b"}', "--dry-run")
    assert "\x9b" not in dry.stdout and json.loads(dry.stdout) == {"a": "\x9b"}

    first = ["--phone-home-id", install.phone_home_id]
    dry = send(plane, install, "create", *first, "--payload", '{"inputs": {}}', "--dry-run")
    assert "generation 1" in dry.stderr and "install's inputs" not in dry.stderr
    assert install.phone_home_id not in dry.stderr + dry.stdout
    for wrong, code, phrase in [
        ([*first, "--input", "a=b"], 2, "inputs belong to generation 2"),
        ([*first, "--phone-home-url", plane.url], 2, "--phone-home-url belongs to generation 2"),
        (["--phone-home-id-file", tmp_path / "absent"], 1, "cannot read"),
        (["--input", os.fsdecode(b"a=\xff")], 2, "a value in UTF-8"),
    ]:
        for mode in [], ["--dry-run"]:
            assert phrase in send(plane, install, "create", "--payload", "{}", *wrong, *mode,
                                  code=code).stderr


def test_an_older_terraform(old_tf):
    prepare(old_tf)
    for printed in (old_tf.apply("-json"), old_tf.run("output", "-json"),
                    old_tf.run("show", "-json")):
        assert payload(printed.stdout) == PUBLIC


def defers_ctrl_c(process):
    """On a busy machine Terraform can be applying before stackctl has finished starting."""
    with open(f"/proc/{process.pid}/status") as status:
        (mask,) = [line.split()[1] for line in status if line.startswith("SigBlk:")]
    return int(mask, 16) == 1 << signal.SIGINT - 1


@pytest.mark.threads
def test_ctrl_c_lets_a_piped_apply_save_its_state_and_reports_nothing(tf, plane):
    prepare(tf)
    install = plane.add_case("gen2-gcp")
    apply = tf.start("apply", "-auto-approve", "-json", "-var", "command=touch begun; sleep 60")
    reporter = subprocess.Popen(
        [BIN / "stackctl", "phone-home", "create", "--from-terraform", "-", "--api-url", plane.url,
         "--install-id", install.id, "--phone-home-type", "gcp"],
        stdin=apply.stdout, env=clean_env(NUON_API_TOKEN=plane.token))
    apply.stdout.close()
    wait_until(lambda: apply.poll() is not None
               or (tf.dir / "begun").exists() and defers_ctrl_c(reporter))
    reporter.send_signal(signal.SIGINT)
    os.killpg(apply.pid, signal.SIGINT)
    assert (apply.wait(120), reporter.wait(120)) == (1, -signal.SIGINT)
    assert tf.instances("terraform_data.step") and plane.reports() == []
