"""`stackctl diff` on the states and plans that terraform and tofu show."""
import json
import subprocess

from support.control_plane import stackctl
from support.diff import diff_json, rows, run_diff
from support.guide import fences, readers_env
from support.paths import BIN, ROOT

READER = """
variable "id" {}
variable "secrets" { default = true }
data "stack_config" "this" {
  install_id      = var.id
  include_secrets = var.secrets
}
"""
REQUIRED = 'terraform {\n  required_providers {\n    stack = { source = "nuonco/stack" }\n  }\n}\n'


def connect(tf, plane):
    env = {"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token}
    tf.env.update(env)
    tf.require(stack="nuonco/stack")
    return env


def live_rows(state, env, *options):
    done = stackctl("diff", "-", "--format", "json", *options, stdin=state, env=env)
    assert "FAKE" not in done.stdout + done.stderr
    return rows(json.loads(done.stdout))


def test_a_state_without_secrets_reads_as_no_change(tf, plane):
    env, install = connect(tf, plane), plane.add_case("gen1-gcp")
    inputs = install.config["install_inputs"]
    inputs["dsn"] = "password=" + inputs["license_key"]
    plane.add(install.config)
    tf.write(f"""
        data "stack_config" "this" {{
          phone_home_id   = "{install.phone_home_id}"
          include_secrets = false
          keep_inputs     = ["domain", "dsn"]
        }}
    """)
    tf.apply()
    state = tf.run("show", "-json").stdout
    assert "FAKE" not in state
    found = live_rows(state, env, "--phone-home-id", install.phone_home_id)
    assert [row for row in found if row[2] != "unknown key added"] == []


def test_several_configs_in_child_modules(tf, plane, tmp_path):
    env = connect(tf, plane)
    installs = {name: plane.add_case(name)
                for name in ("gen2-gcp", "gen2-aws", "gen2-azure", "gen1-gcp")}
    gcp, aws, azure, first = installs.values()
    tf.write(REQUIRED + READER, "outer/inner/main.tf")
    tf.write('variable "id" {}\nmodule "inner" {\n source = "./inner"\n id = var.id\n}\n',
             "outer/main.tf")
    tf.write(f"""
        module "outer" {{
          for_each = {{ gcp = "{gcp.id}", aws = "{aws.id}" }}
          source   = "./outer"
          id       = each.value
        }}
        module "bare" {{
          for_each = {{ gcp = "{gcp.id}", azure = "{azure.id}" }}
          source   = "./outer/inner"
          id       = each.value
          secrets  = false
        }}
        data "stack_config" "first" {{
          for_each      = toset(["{first.phone_home_id}"])
          phone_home_id = each.key
        }}
    """)
    tf.run("get")
    tf.apply()
    state = tf.run("show", "-json").stdout

    # The samples have keys that a state does not keep.
    for install in installs.values():
        option = (("--phone-home-id", install.phone_home_id) if install is first
                  else ("--install-id", install.id))
        assert {row[2] for row in live_rows(state, env, *option)} <= {"unknown key added"}
    saved = stackctl("config", "--install-id", gcp.id, env=env).stdout
    assert rows(diff_json(tmp_path, state, saved)) == []

    gcp.config["gcp"]["provision_predefined_roles"].append("roles/owner")
    gcp.config["install_inputs"]["license_key"] = "FAKE-renewed"
    plane.add(gcp.config)
    gained = ("gained", "gcp.provision_predefined_roles", "predefined role added", "roles/owner")
    assert live_rows(state, env, "--install-id", gcp.id) == [
        gained, ("inputs", "install_inputs.license_key", "input changed", None)]
    bare = 'module.bare["gcp"].data.stack_config.this'
    assert live_rows(state, env, "--install-id", gcp.id, "--resource", bare) == [gained]

    failed = run_diff(tmp_path, state, state, code=1).stderr
    assert "configs that differ; choose with --resource" in failed and bare in failed
    assert first.phone_home_id not in failed
    assert rows(diff_json(tmp_path, state, state, "--resource", bare)) == []
    assert "at that address" in run_diff(tmp_path, state, {}, "--resource", "x", code=1).stderr
    assert "of that install" in run_diff(tmp_path, state, {"install_id": "x"}, code=1).stderr


def test_only_what_was_applied_is_a_baseline(tf, plane, tmp_path):
    env = connect(tf, plane)
    install = plane.add_case("gen2-gcp")
    tf.write(f"""
        data "stack_config" "this" {{ install_id = "{install.id}" }}
        resource "stack_phone_home" "this" {{
          install_id       = data.stack_config.this.install_id
          phone_home_url   = data.stack_config.this.phone_home_url
          stack_version_id = data.stack_config.this.stack_version_id
          phone_home_type  = "gcp"
          payload          = "{{}}"
        }}
    """)
    assert "holds no stack_config" in run_diff(tmp_path, tf.run("show", "-json").stdout, {},
                                               code=1).stderr
    tf.apply()
    applied = tf.run("show", "-json").stdout
    assert live_rows(applied, env, "--install-id", install.id) == []

    install.config["gcp"]["provision_permissions"].append("iam.roles.create")
    plane.add({**install.config, "stack_version_id": "isv2"})
    tf.plan("-refresh-only", "-out=saved.tfplan")
    for side, phrase in [(tf.dir / "saved.tfplan", "it is a plan"),
                         (tf.run("show", "-json", "saved.tfplan").stdout, "it is a plan"),
                         (tf.dir / "terraform.tfstate", "it is a state file")]:
        assert phrase in run_diff(tmp_path, side, {}, code=1).stderr

    tf.run("apply", "saved.tfplan")
    refreshed = tf.run("show", "-json").stdout
    assert live_rows(refreshed, env, "--install-id", install.id) == [
        ("changed", "stack_version_id", "baseline changed", None)]
    assert [row[3] for row in rows(diff_json(tmp_path, applied, refreshed))] == [
        "iam.roles.create", "isv2"]


def test_a_saved_plan_has_the_config_that_will_be_applied(tf, plane, tmp_path):
    env = connect(tf, plane)
    install = plane.add_case("gen2-gcp", newer=1)
    approved = stackctl("config", "--install-id", install.id, env=env).stdout
    tf.write(f'data "stack_config" "this" {{ install_id = "{install.id}" }}\n'
             'output "roles" { value = data.stack_config.this.gcp.provision_predefined_roles }')

    def plan():
        tf.plan("-out=saved.tfplan")
        return tf.run("show", "-json", "saved.tfplan").stdout

    assert rows(diff_json(tmp_path, approved, plan())) == []
    tf.run("apply", "saved.tfplan")
    wider = {**install.config["gcp"], "provision_permissions": ["iam.roles.create"]}
    plane.add({**install.config, "gcp": wider})
    planned = plan()
    plane.add(install.config)
    assert rows(diff_json(tmp_path, approved, planned))[0] == (
        "gained", "gcp.provision_permissions", "permission added", "iam.roles.create")
    assert "iam.roles.create" in stackctl("access", "-", stdin=planned).stdout
    assert "show -json PLAN" in run_diff(tmp_path, approved, tf.dir / "saved.tfplan", code=1).stderr
    errored = json.dumps({**json.loads(planned), "errored": True})
    assert "planning failed" in run_diff(tmp_path, approved, errored, code=1).stderr

    tf.write(f"""
        resource "terraform_data" "first" {{}}
        data "stack_config" "this" {{ install_id = "{install.id}" }}
        data "stack_config" "late" {{
          install_id = "{install.id}"
          depends_on = [terraform_data.first]
        }}
    """)
    assert "only during the apply" in run_diff(tmp_path, approved, plan(), code=1).stderr


def test_the_guides_pipeline(tf, plane):
    connect(tf, plane)
    install = plane.add_case("gen2-gcp")
    tf.write(f'data "stack_config" "this" {{ install_id = "{install.id}" }}\n'
             'output "version" { value = data.stack_config.this.stack_version_id }')
    section = (ROOT / "docs/stackctl/reviewing-access.md").read_text().split("## In a pipeline")[1]
    (_, approve), (_, pipeline) = fences(section)[:2]
    env = readers_env(tf)
    env.update(INSTALL=install.id, PATH=f'{BIN}:{env["PATH"]}')

    def run(script):
        return subprocess.run(["sh", "-c", script], cwd=tf.dir, env=env, timeout=600).returncode

    assert run(approve) == run(pipeline) == 0
    install.config["gcp"]["provision_permissions"].append("iam.roles.create")
    plane.add({**install.config, "stack_version_id": "wider"})
    assert run(pipeline) == 5 and "iam.roles.create" in (tf.dir / "review.md").read_text()
    assert tf.outputs()["version"] != "wider"
    assert run(approve) == run(pipeline) == 0 and tf.outputs()["version"] == "wider"
