"""refuse_stale_reports, with saved plans that the control plane has moved on from."""
import json

from support.mock_server import Reply
from support.stack_provider import (TOKEN, Hcl, accept_report, config_path, config_reply, diagnose,
                                    gen1_report_path, gen2_report, provider, read, refusal, report,
                                    report_path)

ON = {"NUON_REFUSE_STALE_REPORTS": "1"}


class Install:
    """Merges reported inputs, and reads an empty one back as its default, as the hosted one."""
    DEFAULTS = {"size": "small"}

    def __init__(self, server, name):
        self.server, self.name, self.version = server, name, "isv1"
        self.inputs = {"domain": "first.invalid", "note": "", "size": ""}

    def config(self, _):
        inputs = {name: value or self.DEFAULTS.get(name, "") for name, value in self.inputs.items()}
        return config_reply(install_id=self.name, stack_version_id=self.version,
                            install_inputs=inputs)

    def store(self, request):
        self.inputs.update(request.json.get("inputs", {}))
        return accept_report(request)

    def blocks(self, run, own=None, **arguments):
        """As Nuon's modules do, it reports every input, with its `own` over the config's."""
        config = f"data.stack_config.{self.name}"
        text = read(self.name, install_id=self.name) + gen2_report(self.server, self.name, **{
            "stack_version_id": Hcl(f"{config}.stack_version_id"), "triggers": {"run": str(run)},
            "inputs": Hcl(f"merge({config}.install_inputs, {json.dumps(own or {})})"), **arguments})
        self.server.on(config_path(self.name), self.config)
        self.server.on(report_path(self.name), self.store)
        return text

    def reports(self):
        return len(self.server.sent_to(report_path(self.name)))


def test_a_saved_plan_is_refused_and_a_new_one_applies(tf, server):
    names = "fresh", "version", "edited", "in_payload", "changed", "filled", "defaulted"
    installs = {name: Install(server, name) for name in names}

    def write(run):
        in_payload = Hcl("jsonencode({inputs = data.stack_config.in_payload.install_inputs})")
        special = {"in_payload": {"inputs": None, "payload": in_payload},
                   "changed": {"own": {"domain": f"mine{run}.invalid"}},
                   "defaulted": {"own": {"size": ""}}}
        tf.write(provider(api_url=server.url, api_token=TOKEN) + "".join(
            install.blocks(run, **special.get(name, {})) for name, install in installs.items()))

    write(1)
    tf.apply(env=ON)
    write(2)
    tf.plan("-out=saved.tfplan")
    installs["version"].version = "isv2"
    installs["filled"].inputs["note"] = "theirs"
    for name in "edited", "in_payload", "changed":
        installs[name].inputs["domain"] = "theirs.invalid"

    found = diagnose(lambda flag: tf.run("apply", flag, "saved.tfplan", env=ON, code=1))
    refused = {name: entry for name, entry in found.items() if entry.severity == "error"}
    assert set(refused) == {"version", "edited", "in_payload"}
    assert all("plan again" in entry.detail and "theirs" not in entry.detail
               for entry in refused.values())
    assert '"isv1", but the install\'s newest is "isv2"' in refused["version"].detail
    assert 'to "domain", which this plan' in refused["edited"].detail
    assert (refused["version"].argument, refused["edited"].argument) == (
        "stack_version_id", "inputs")
    assert {name for name in names if installs[name].reports() == 1} == set(refused)
    assert tf.attributes("stack_phone_home.edited")["triggers"] == {"run": "1"}
    assert installs["changed"].inputs["domain"] == "mine2.invalid"
    assert installs["filled"].inputs["note"] == "theirs"

    tf.apply(env=ON)
    assert all(installs[name].reports() == 2 for name in refused)
    assert installs["edited"].inputs["domain"] == "theirs.invalid"
    assert installs["defaulted"].inputs["size"] == ""


def test_the_provider_block_wins_and_a_stale_create_stores_nothing(tf, server):
    checked, unchecked = Install(server, "checked"), Install(server, "unchecked")
    server.on(gen1_report_path("gen1", "ph1"), accept_report)
    settings = {"api_url": server.url, "api_token": TOKEN}
    tf.write(provider(**settings, refuse_stale_reports=True)
             + provider(**settings, refuse_stale_reports=False, alias="off")
             + checked.blocks(1) + unchecked.blocks(1, provider=Hcl("stack.off"))
             + report("gen1", phone_home_id="ph1", stack_version_id="isv0"))
    tf.plan("-out=saved.tfplan")
    checked.version = unchecked.version = "isv2"
    assert set(diagnose(lambda flag: tf.run("apply", flag, "saved.tfplan", code=1))) == {"checked"}
    assert (checked.reports(), unchecked.reports()) == (0, 1)
    assert tf.instances("stack_phone_home.checked") == []
    assert len(server.sent_to(config_path("unchecked"))) == 1
    assert len(server.sent_to(gen1_report_path("gen1", "ph1"))) == 1


def test_a_write_only_input_changes_only_with_its_version(tf, server):
    tf.needs(terraform=(1, 11), tofu=(1, 11))
    installs = {name: Install(server, name) for name in ("kept", "raised", "in_payload")}

    def write(run):
        mine = {"domain": "mine.invalid"}
        tf.write(provider(api_url=server.url, api_token=TOKEN, refuse_stale_reports=True)
                 + installs["kept"].blocks(run, inputs=None, inputs_wo=mine, inputs_wo_version=1)
                 + installs["raised"].blocks(run, inputs=None, inputs_wo=mine,
                                             inputs_wo_version=run)
                 + installs["in_payload"].blocks(run, inputs=None, payload=None,
                                                 payload_wo=json.dumps({"inputs": mine})))

    write(1)
    tf.apply()
    write(2)
    for install in installs.values():
        install.inputs["domain"] = "theirs.invalid"
    text = tf.apply(code=1).text
    assert "change inputs_wo_version too" in text and "change payload_wo_version too" in text
    assert {name: install.inputs["domain"] for name, install in installs.items()} == {
        "kept": "theirs.invalid", "raised": "mine.invalid", "in_payload": "theirs.invalid"}


def test_errors_quote_the_trace_id_and_an_import_is_explained(tf, server):
    tf.write(provider(api_url=server.url, api_token=TOKEN) + gen2_report(server, "this"))
    server.on(report_path("this"), Reply(400, refusal(400, "no").body, {"X-Nuon-Trace-ID": "tr42"}))
    assert "X-Nuon-Trace-ID: tr42." in diagnose(tf.apply, code=1)["this"].detail
    refused = tf.run("import", "stack_phone_home.this", "this", code=1)
    assert "a first apply adopts the install" in refused.text
