"""Secrets that stay out of the state, the plan and the log."""
import json
import shutil
import zipfile

from support.mock_server import Reply
from support.paths import EXAMPLES
from support.stack_provider import (TOKEN, Hcl, accept_report, case, config_path, config_reply,
                                    diagnose, gen1_config_path, gen1_report_path, gen2_report,
                                    provider, read, report, report_path)

MARKER = "MARKER"


def everything_in(folder):
    """The bytes of each file, with saved plans unpacked."""
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        yield path.name, path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from ((name, archive.read(name)) for name in archive.namelist())


def test_markers_reach_the_control_plane_and_nothing_else(tf, server):
    tf.needs(terraform=(1, 11), tofu=(1, 11))
    (tf.dir / "required.tf.json").unlink()
    shutil.copytree(EXAMPLES / "ephemeral", tf.dir, dirs_exist_ok=True)
    server.on(report_path("inl"), accept_report)
    server.on(config_path("inl"), config_reply(
        install_id="inl", cloud="gcp", phone_home_url=server.url + report_path("inl"),
        install_inputs={"domain": "app.example", "license_key": f"{MARKER}-old-key"},
        sensitive_inputs=["license_key"], gcp={"runner_api_token": f"{MARKER}-runner"},
        secrets={"smtp_password": {"value": f"{MARKER}-smtp"}}))
    tf.env.update(NUON_API_URL=server.url, NUON_API_TOKEN=f"{MARKER}-token", TF_LOG="trace",
                  TF_LOG_PATH=str(tf.home / "trace.log"), TF_VAR_install_id="inl",
                  TF_VAR_license_key=f"{MARKER}-key-1")

    def assert_no_marker(*results):
        files = list(everything_in(tf.dir.parent))
        assert {"trace.log", "terraform.tfstate", "tfplan"} <= {name for name, _ in files}
        assert [name for name, content in files if MARKER.encode() in content] == []
        assert not any(MARKER in result.text for result in results)

    assert_no_marker(tf.plan("-out=saved.tfplan"), tf.run("show", "-json", "saved.tfplan"),
                     tf.run("apply", "saved.tfplan"))
    tf.env["TF_VAR_license_key"] = f"{MARKER}-key-2"
    assert_no_marker(tf.assert_no_changes(), tf.apply("-var=secrets_version=2"))
    assert_no_marker(tf.destroy())

    create, update, delete = (request.json for request in server.sent_to(report_path("inl")))
    for body, kind, key in (create, "Create", "key-1"), (update, "Update", "key-2"):
        assert body["request_type"] == kind
        assert body["smtp_url"] == f"smtps://app:{MARKER}-smtp@mail.example"
        assert body["inputs"] == body["install_inputs"] == {"license_key": f"{MARKER}-{key}"}
    assert delete == {"request_type": "Delete", "phone_home_type": "gcp"}


def test_include_secrets_false_withholds_secrets_and_nothing_else(tf, server):
    answer, expected = case("gen2-gcp")
    install_id = json.loads(answer)["config"]["install_id"]
    server.on(config_path(install_id), Reply(body=answer))
    server.on(gen1_config_path("ph1"), Reply(body=case("gen1-gcp")[0]))
    tf.write(provider(api_url=server.url, api_token=TOKEN)
             + read("gen2", install_id=install_id, include_secrets=False)
             + read("gen1", phone_home_id="ph1", include_secrets=False))
    tf.apply()

    del expected["install_inputs"]["license_key"]
    expected["gcp"]["runner_api_token"] = None
    for secret in expected["secrets"].values():
        secret["value"] = None
    assert tf.attributes("data.stack_config.gen2") == {
        **expected, "install_id": install_id, "phone_home_id": None, "include_secrets": False,
        "keep_inputs": None}
    first = tf.attributes("data.stack_config.gen1")
    assert (first["phone_home_url"], first["install_inputs"]) == (None, {})
    assert "FAKE" not in (tf.dir / "terraform.tfstate").read_text()


def test_include_secrets_false_stores_no_copy_of_a_secret(tf, server):
    server.on(gen1_config_path("ph1"), config_reply(
        install_inputs={"key": f"{MARKER}-key", "dsn": f"password={MARKER}-key", "domain": "d"},
        gcp={"runner_init_script_url": f"https://h.invalid/{MARKER}-key?sig={MARKER}-signed"}))

    def keep(*names):
        tf.write(provider(api_url=server.url) + read("this", phone_home_id="ph1",
                                                     include_secrets=False, keep_inputs=[*names]))

    keep("domain", "dsn")
    printed = tf.apply().text
    assert "Secrets withheld from text" in printed and "install_inputs.dsn" in printed
    assert MARKER not in printed + (tf.dir / "terraform.tfstate").read_text()
    stored = tf.attributes("data.stack_config.this")
    assert stored["install_inputs"] == {"domain": "d"}
    assert stored["gcp"]["runner_init_script_url"] == "https://h.invalid/(withheld)?sig=(withheld)"
    keep("domian")
    failure = diagnose(tf.plan, code=1)["this"]
    assert failure.argument == "keep_inputs" and "has none of that name" in failure.detail


def test_no_run_prints_a_copied_input_or_the_phone_home_id(tf, server):
    phone_home_id = f"{MARKER}-id"
    server.on(gen1_config_path(phone_home_id),
              config_reply(install_id="this", install_inputs={"key": MARKER}))
    server.on(gen1_report_path("this", phone_home_id), accept_report)
    copy = "install_inputs = data.stack_config.this.install_inputs"
    for run in 1, 2:
        tf.write(provider(api_url=server.url) + read("this", phone_home_id=phone_home_id)
                 + report("this", phone_home_id=phone_home_id,
                          payload=Hcl(f"jsonencode({{run = {run}, {copy}}})")))
        assert MARKER not in tf.plan().text + tf.apply().text
    assert MARKER not in tf.destroy().text
    sent = server.sent_to(gen1_report_path("this", phone_home_id))
    assert [request.json["install_inputs"] for request in sent] == [{"key": MARKER}] * 3


def test_stored_and_write_only_inputs_go_together(tf, server):
    tf.needs(terraform=(1, 11), tofu=(1, 11))
    tf.write(provider(api_url=server.url, api_token=TOKEN) + gen2_report(
        server, "this", payload='{"a":"b"}', inputs={"domain": "d"}, inputs_wo={"key": "k"}))
    tf.apply()
    assert tf.attributes("stack_phone_home.this")["inputs_wo"] is None
    tf.destroy()
    assert [(request.json["a"], request.json["inputs"]) for request in server.requests] == [
        ("b", {"domain": "d", "key": "k"}), ("b", {"domain": "d"})]


def test_old_terraform_is_told_what_write_only_arguments_need(old_tf, server):
    old_tf.require(stack="nuonco/stack")
    old_tf.write(provider(api_url=server.url, api_token=TOKEN)
                 + gen2_report(server, "this", inputs_wo={"key": "k"}))
    failure = diagnose(old_tf.plan, code=1)["this"]
    assert failure.argument == "inputs_wo" and "needs Terraform 1.11" in failure.detail
