"""A destroy when the control plane is gone, and the Delete report that is then lost."""
import os
import subprocess

import pytest

from support.mock_server import Reply
from support.paths import BIN
from support.stack_provider import (PHONE_HOME_ID, TOKEN, Hcl, accept_report, aliased, block,
                                    config_path, config_reply, gen1_report_path, gen2_report,
                                    provider, read, refusal, report, report_path)

AWKWARD = "-a b'c\"$(touch made) `touch made` [bold] \\ é; *" + " long" * 20


def command_in(text):
    (line,) = [line for line in text.splitlines() if line.startswith("  stackctl ")]
    return line


def run_in_shell(tf, command, stdin="", **env):
    subprocess.run(["sh", "-c", command], cwd=tf.dir, input=stdin, text=True, check=True,
                   env={**tf.env, "PATH": f"{BIN}{os.pathsep}{tf.env['PATH']}", **env}, timeout=120)


def test_the_command_in_the_warning_sends_the_lost_delete(tf, server):
    (tf.dir / "my token").write_text(TOKEN)
    paths = {"one": gen1_report_path("a%20b%27", PHONE_HOME_ID),
             "two": "/prefix" + report_path("two"), "keyed": report_path("keyed")}
    keyed = paths["keyed"] + "?key=private"
    for path in paths["one"], paths["two"], keyed:
        server.on(path, accept_report, Reply(503), accept_report)
    server.on(paths["keyed"], accept_report)
    with_password = server.url.replace("//", "//me:private@")
    tf.write(provider(api_url=server.url, api_token_file="my token", max_retries=0)
             + provider(alias="given", api_url=with_password, api_token=TOKEN, max_retries=0)
             + report("one", install_id="a b'\n", phone_home_id=PHONE_HOME_ID)
             + report("two", phone_home_url=server.url + paths["two"], phone_home_type=AWKWARD,
                      payload='{"a": "private"}', inputs={"key": "private"})
             + report("keyed", provider=aliased("given"), phone_home_url=server.url + keyed,
                      phone_home_type="a\nb"))
    tf.apply()
    # Terraform does not say which resource a warning of a destroy is about.
    details = tf.destroy().stdout.split("Warning: phone home delete failed")[1:]
    warnings = {name: detail for detail in details
                for name, word in (("one", "'a b"), ("two", "two"), ("keyed", "keyed"))
                if f"--install-id={word}" in detail}
    for secret in TOKEN, PHONE_HOME_ID, "private":
        assert secret not in "".join(details)
    notes = {name: " ".join(detail.split()) for name, detail in warnings.items()}
    assert "phone-home id on standard input" in notes["one"]
    for note in "Set NUON_API_TOKEN", "password back into --api-url", "variable phone_home_type":
        assert note in notes["keyed"] and note not in notes["two"]

    server.requests.clear()
    run_in_shell(tf, command_in(warnings["one"]), stdin=PHONE_HOME_ID)
    run_in_shell(tf, command_in(warnings["two"]))
    run_in_shell(tf, command_in(warnings["keyed"]), NUON_API_TOKEN=TOKEN, phone_home_type="a\nb")
    assert [(sent.path, sent.headers["Authorization"], sent.json) for sent in server.requests] == [
        (paths[name], token, {"request_type": "Delete", "phone_home_type": kind})
        for name, token, kind in (("one", None, "gcp"), ("two", f"Bearer {TOKEN}", AWKWARD),
                                  ("keyed", f"Bearer {TOKEN}", "a\nb"))]
    assert not (tf.dir / "made").exists()


def test_the_command_works_as_terraform_prints_it(tf, server):
    proxy = server.url.replace("//", "//me:private@")
    tf.write(provider(api_url=server.url, api_token=TOKEN, max_retries=0, proxy_url=proxy)
             + gen2_report(server, "this", phone_home_type=AWKWARD))
    server.on(server.url + report_path("this"), accept_report, Reply(hang_up=True))
    tf.apply()
    printed = tf.destroy()
    assert "may have arrived" in printed.text and "Set NUON_PROXY_URL" in printed.text
    run_in_shell(tf, command_in(printed.stdout), NUON_API_TOKEN=TOKEN)
    assert server.sent_to(report_path("this"))[0].json["phone_home_type"] == AWKWARD


def test_a_misplaced_token_and_a_password_stay_out_of_the_command(tf, server):
    tf.write(provider(api_url=server.url, api_token=TOKEN) + gen2_report(server, "this"))
    tf.apply()
    tf.write(provider(api_token_file=TOKEN) + gen2_report(server, "this"))
    printed = tf.destroy(env={"NUON_API_URL": server.url.replace("//", "//me:private@")}).text
    assert f"delete --api-url={server.url} " in printed and "If NUON_API_URL has" in printed
    assert TOKEN not in printed and "private" not in printed


def destroy_after_loss(tf, server, loss, source="data"):
    server.on(config_path("this"), config_reply(phone_home_url=server.url + report_path("this")))
    server.on(report_path("this"), accept_report)
    if source == "data":
        module = read("this", install_id="this") + report(
            "this", phone_home_url=Hcl("data.stack_config.this.phone_home_url"))
    else:
        module = block('ephemeral "stack_config" "this"', install_id="this") + gen2_report(
            server, "this", inputs_wo=Hcl("ephemeral.stack_config.this.install_inputs"))
    tf.write(provider(api_url=server.url, api_token=TOKEN, max_retries=0) + module)
    tf.apply()
    server.on(config_path("this"), loss)
    server.on(report_path("this"), loss)
    assert "terraform destroy -refresh=false" in tf.destroy(code=1).text
    assert "phone home delete failed" in tf.destroy("-refresh=false").text
    assert tf.instances("stack_phone_home.this") == []


@pytest.mark.parametrize("loss", [refusal(404, "install not found"), Reply(hang_up=True)])
def test_a_destroy_that_cannot_read_names_the_way_out(tf, server, loss):
    destroy_after_loss(tf, server, loss)


def test_the_way_out_works_in_old_terraform(old_tf, server):
    old_tf.require(stack="nuonco/stack")
    destroy_after_loss(old_tf, server, refusal(404, "install not found"))


def test_the_way_out_works_for_the_ephemeral_resource(tf, server):
    tf.needs(terraform=(1, 11), tofu=(1, 11))
    destroy_after_loss(tf, server, refusal(404, "install not found"), "ephemeral")


def test_an_ephemeral_config_that_a_provider_block_uses_cannot_be_skipped(tf, server):
    tf.needs(terraform=(1, 10), tofu=(1, 11))
    server.on(config_path("this"), config_reply(org_id="org"))
    tf.write(provider(api_url=server.url, api_token=TOKEN)
             + block('ephemeral "stack_config" "this"', install_id="this")
             + provider(alias="fed", api_url=server.url, api_token=TOKEN,
                        org_id=Hcl("ephemeral.stack_config.this.org_id"))
             + gen2_report(server, "this", provider=aliased("fed")))
    tf.apply()
    server.on(config_path("this"), refusal(404, "install not found"))
    assert "give that block its values another way" in tf.destroy("-refresh=false", code=1).text
