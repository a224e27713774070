"""Saved plans that the control plane has moved on from."""
import base64
import json

from support.mock_server import Reply
from support.stack_provider import (TOKEN, Hcl, accept_report, block, config_path, config_reply,
                                    diagnose, gen1_config_path, gen1_report_path, gen2_report,
                                    provider, read, refusal, report, report_path)


class Install:
    """Merges reported inputs, and reads an empty one back as its default, as the hosted one."""
    DEFAULTS = {"size": "small"}

    def __init__(self, server, name, **arguments):
        self.server, self.name, self.arguments, self.version = server, name, arguments, "isv1"
        self.inputs = {"domain": "first.invalid", "note": "", "size": "", "key": "hunter2"}
        self.source = f"data.stack_config.{name}"
        self.reports, self.readable = 0, True
        for path in config_path(name), gen1_config_path(name):
            server.on(path, self.config)
        for path in report_path(name), gen1_report_path(name, name):
            server.on(path, self.store)

    def config(self, _):
        if not self.readable:
            return refusal(404, "install not found")
        inputs = {name: value or self.DEFAULTS.get(name, "") for name, value in self.inputs.items()}
        return config_reply(install_id=self.name, stack_version_id=self.version,
                            install_inputs=inputs, sensitive_inputs=["key"])

    def store(self, request):
        self.reports += 1
        self.inputs.update({**request.json.get("inputs", {}),
                            **request.json.get("install_inputs", {})})
        return accept_report(request)

    def blocks(self, run, own=None, source=None, **arguments):
        """As Nuon's modules do, it reports every input twice, with its `own` over the config's."""
        values = f"merge({self.source}.install_inputs, {json.dumps(own or {})})"
        arguments = {
            "install_id": Hcl(f"{self.source}.install_id"), "triggers": {"run": str(run)},
            "phone_home_url": self.server.url + report_path(self.name), "inputs": Hcl(values),
            "stack_version_id": Hcl(f"{self.source}.stack_version_id"),
            "payload": Hcl(f"jsonencode({{install_inputs = {values}}})"),
            **self.arguments, **arguments}
        return (read(self.name, **(source or {"install_id": self.name}))
                + report(self.name, **arguments))


def apply_saved(tf, *arguments):
    """The errors of a saved plan's apply, by the name of their block."""
    found = diagnose(lambda flag: tf.run("apply", flag, *arguments, "saved.tfplan", code=1))
    return {name: entry for name, entry in found.items() if entry.severity == "error"}


def test_a_saved_plan_is_refused_and_a_new_one_applies(tf, server):
    installs = {name: Install(server, name, **arguments) for name, arguments in {
        "fresh": {}, "version": {}, "no_version_argument": {"stack_version_id": None},
        "edited": {}, "filled": {}, "secret": {}, "twice": {}, "pinned": {}, "pinned_late": {},
        "agreed": {}, "defaulted": {}, "unreadable": {}, "only_in_payload": {"inputs": None},
        "gen1": {"inputs": None, "phone_home_url": None, "phone_home_id": "gen1"},
    }.items()}
    mine = {"own": {"domain": "mine.invalid"}}
    special = {"pinned": mine, "pinned_late": mine, "defaulted": {"own": {"size": ""}},
               "gen1": {"source": {"phone_home_id": "gen1"}}}

    def write(run):
        special["agreed"] = {"own": {"domain": f"agreed{run}.invalid"}}
        tf.write(provider(api_url=server.url, api_token=TOKEN) + "".join(
            install.blocks(run, **special.get(name, {})) for name, install in installs.items()))

    write(1)
    tf.apply()
    assert "No changes." in tf.apply().text
    stamped = tf.instances("stack_phone_home.fresh")
    assert "No changes." in tf.apply().text
    assert stamped[0]["private"] and tf.instances("stack_phone_home.fresh") == stamped
    write(2)
    installs["twice"].inputs["domain"] = installs["pinned"].inputs["domain"] = "early.invalid"
    tf.plan("-out=saved.tfplan")
    installs["version"].version = installs["no_version_argument"].version = "isv2"
    installs["filled"].inputs["note"] = installs["secret"].inputs["key"] = "theirs"
    installs["agreed"].inputs["domain"] = "agreed2.invalid"
    installs["unreadable"].readable = False
    edited = "edited", "twice", "pinned_late", "only_in_payload", "gen1"
    for name in edited:
        installs[name].inputs["domain"] = "theirs.invalid"

    refused = apply_saved(tf)
    assert set(refused) == {"version", "no_version_argument", "filled", "secret", *edited}
    assert {name for name, install in installs.items() if install.reports == 1} == set(refused)
    for entry in refused.values():
        assert "Plan again" in entry.detail and "theirs" not in entry.detail
    for name in "version", "no_version_argument":
        assert '"isv1", but the install\'s newest is "isv2"' in refused[name].detail
    for name in edited:
        assert 'undo a change made on the control plane to "domain". ' in refused[name].detail
    assert (refused["version"].argument, refused["edited"].argument) == (
        "stack_version_id", "inputs")
    assert tf.attributes("stack_phone_home.edited")["triggers"] == {"run": "1"}
    assert installs["pinned"].inputs["domain"] == "mine.invalid"

    installs["unreadable"].readable = True
    tf.apply()
    assert all(installs[name].reports == 2 for name in refused)
    assert {name: installs[name].inputs["domain"] for name in edited} == {
        **dict.fromkeys(edited, "theirs.invalid"), "pinned_late": "mine.invalid"}
    assert installs["defaulted"].inputs["size"] == ""


def test_without_a_refresh_the_last_report_stands_for_the_plan(tf, server):
    install = Install(server, "this")
    for run in 1, 2, 3:
        tf.write(provider(api_url=server.url, api_token=TOKEN)
                 + install.blocks(run, own={"note": f"run {run}"}))
        install.version = f"isv{run}"
        tf.apply(*["-refresh=false"] * (run == 3))
    install.inputs["domain"] = "early.invalid"
    tf.plan("-refresh=false", "-out=saved.tfplan")
    install.inputs["domain"] = "theirs.invalid"
    assert "without -refresh=false" in apply_saved(tf)["this"].detail
    tf.apply("-refresh=false")
    assert (install.inputs["domain"], install.inputs["note"]) == ("theirs.invalid", "run 3")


def test_a_module_that_reads_no_config_or_another_install_sets_its_inputs(tf, server):
    alone, first, second = (Install(server, name) for name in ("alone", "first", "second"))
    second.version = "isv2"
    for run, target in enumerate((first, second)):
        alone.inputs["domain"] = "theirs.invalid"
        tf.write(provider(api_url=server.url, api_token=TOKEN) + read("first", install_id="first")
                 + report("alone", phone_home_url=server.url + report_path("alone"),
                          inputs={"domain": "mine.invalid"}, triggers={"run": str(run)})
                 + report("moved", install_id=target.name,
                          phone_home_url=server.url + report_path(target.name),
                          depends_on=Hcl("[data.stack_config.first]")))
        tf.apply()
        assert alone.inputs["domain"] == "mine.invalid" and target.reports == 1
    assert server.sent_to(config_path("alone")) == []


def test_the_state_gets_no_hash_of_a_secret_that_it_lacks(tf, server):
    tf.needs(terraform=(1, 11), tofu=(1, 11))
    stored, withheld, ephemeral = (Install(server, name) for name in ("a", "b", "c"))
    tf.write(provider(api_url=server.url, api_token=TOKEN) + stored.blocks(1)
             + withheld.blocks(1, source={"install_id": "b", "include_secrets": False})
             + block('ephemeral "stack_config" "c"', install_id="c")
             + report("c", phone_home_url=server.url + report_path("c"),
                      inputs_wo=Hcl("ephemeral.stack_config.c.install_inputs")))
    tf.apply()
    tf.apply()

    def hashed_inputs(install):
        (instance,) = tf.instances(f"stack_phone_home.{install.name}")
        # The Go provider fails on private data that is not an object of base64 JSON.
        ((key, encoded),) = json.loads(base64.b64decode(instance["private"])).items()
        assert key == "plan_read_1"
        stamp = base64.b64decode(encoded, validate=True)
        return len(json.loads(stamp)["inputs"]) // 16

    assert [hashed_inputs(install) for install in (stored, withheld, ephemeral)] == [4, 3, 3]


def test_an_action_puts_no_input_back(tf, server):
    tf.needs(terraform=(1, 14), tofu=None)
    install = Install(server, "this")
    config = block("config", install_id="this", phone_home_type="gcp",
                   phone_home_url=server.url + report_path("this"),
                   payload=json.dumps({"install_inputs": {"domain": "first.invalid"}}))
    tf.write(provider(api_url=server.url, api_token=TOKEN)
             + f'action "stack_phone_home" "again" {{\n{config}}}\n')
    tf.apply("-invoke=action.stack_phone_home.again")
    install.inputs["domain"] = "theirs.invalid"
    refused = tf.apply("-invoke=action.stack_phone_home.again", code=1)
    assert "Apply the module first" in refused.text
    assert (install.reports, install.inputs["domain"]) == (1, "theirs.invalid")


def test_it_can_be_turned_off_and_a_stale_create_stores_nothing(tf, server):
    checked, unchecked = Install(server, "checked"), Install(server, "unchecked")
    server.on(gen1_report_path("gen1", "ph1"), accept_report)
    settings = {"api_url": server.url, "api_token": TOKEN}
    tf.write(provider(**settings) + provider(**settings, refuse_stale_reports=False, alias="off")
             + checked.blocks(1) + unchecked.blocks(1, provider=Hcl("stack.off"))
             + report("gen1", phone_home_id="ph1", stack_version_id="isv0"))
    tf.plan("-out=saved.tfplan")
    checked.version = unchecked.version = "isv2"
    assert set(apply_saved(tf)) == {"checked"}
    assert (checked.reports, unchecked.reports) == (0, 1)
    assert tf.instances("stack_phone_home.checked") == []
    assert len(server.sent_to(config_path("unchecked"))) == 1
    assert len(server.sent_to(gen1_report_path("gen1", "ph1"))) == 1


def test_errors_quote_the_trace_id_and_an_import_is_explained(tf, server):
    tf.write(provider(api_url=server.url, api_token=TOKEN) + gen2_report(server, "this"))
    server.on(report_path("this"), Reply(400, refusal(400, "no").body, {"X-Nuon-Trace-ID": "tr42"}))
    assert "X-Nuon-Trace-ID: tr42." in diagnose(tf.apply, code=1)["this"].detail
    refused = tf.run("import", "stack_phone_home.this", "this", code=1)
    assert "a first apply adopts the install" in refused.text
