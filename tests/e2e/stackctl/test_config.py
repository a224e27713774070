"""`stackctl config`, with each format read back by the program that it is for."""
import json
import random
import subprocess

import pytest

from support.control_plane import ControlPlane, stackctl
from support.paths import DATA

CASES = DATA / "config"
FORMATS = ("json", "tfvars", "tfvars-json", "env", "powershell", "pairs")
PIECES = ["$", "%", "{", "}", "${", "%{", "$${", "~", '"', "'", "\\", "\\n", "\n", "\r", "\t", " ",
          "`", "$(exit 1)", "#", "//", "/*", "<<EOT", "\x01", "\x7f", "é", "🚀", "\u2028", "\ufeff",
          "a", "u0041", "!", "*", "\x1b", "\x9b", "\u202e", "\u2069"]


def awkward_texts(count, pieces):
    generator = random.Random(1)
    return ["".join(generator.choices(pieces, k=generator.randrange(7))) for _ in range(count)]


def convert(config, *arguments, **options):
    return stackctl("config", "--from-file", "-", *arguments,
                    stdin=json.dumps({"config": config}).encode(), **options)


def with_inputs(inputs, *arguments, **options):
    """Converts a config that says that none of its inputs is sensitive."""
    return convert({"stack_version_id": "isv", "install_inputs": inputs}, *arguments, **options)


def case(name):
    return json.loads((CASES / f"{name}.json").read_bytes())["config"]


def test_generation_2_cases_give_their_flat_form(tmp_path):
    with ControlPlane(tmp_path, "--keep-phone-home-url") as plane:
        for name in ("gen2-aws", "gen2-azure", "gen2-gcp"):
            install = plane.add_case(name)
            printed = stackctl("config", "--install-id", install.id, "--show-sensitive",
                               env={"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token})
            expected = json.loads((CASES / f"{name}.flat.json").read_bytes())
            found = json.loads(printed.stdout)
            assert all(path.endswith("_newer_server") for path in found.pop("unknown_keys", {}))
            assert found == {**expected, "install_id": install.id}
            assert printed.stderr == ""


def test_every_way_to_give_a_credential(plane, tmp_path):
    install = plane.add_case("gen2-gcp")
    (tmp_path / "id").write_text(f" {install.phone_home_id}\r\n", encoding="utf-16")
    for arguments, env in [
        (["--phone-home-id", install.phone_home_id], {}),
        (["--phone-home-id-file", tmp_path / "id"], {"NUON_PHONE_HOME_ID": "loses"}),
        ([], {"NUON_PHONE_HOME_ID": install.phone_home_id}),
        (["--api-token-file", plane.token_file], {"NUON_INSTALL_ID": install.id}),
        (["--install-id", install.id, "--org-id", install.org_id,
          "--oidc-token-file", plane.oidc_token_file], {}),
    ]:
        printed = stackctl("config", "--api-url", plane.url, "--verbose", *arguments, env=env)
        assert json.loads(printed.stdout)["runner_id"] == install.config["runner_id"]
        assert "GET" in printed.stderr
        assert not any(secret in printed.stdout + printed.stderr
                       for secret in ("FAKE-", install.phone_home_id))
    (tmp_path / "id").write_text("\n")
    assert "is empty" in stackctl("config", "--phone-home-id-file", tmp_path / "id", code=1).stderr


def test_a_leftover_phone_home_id_does_not_give_another_install(plane):
    wanted, other = plane.add_case("gen2-gcp"), plane.add_case("gen1-aws")
    for command in ("config", "check"):
        failed = stackctl(command, "--api-url", plane.url, "--install-id", wanted.id, code=1,
                          env={"NUON_PHONE_HOME_ID": other.phone_home_id})
        assert f"belongs to install {other.id}" in failed.stderr and other.id not in failed.stdout


@pytest.mark.parametrize("name", ["gen1-gcp", "gen2-gcp"])
def test_sensitive_values_are_withheld_in_every_format(name):
    config = case(name)
    secrets = [config["gcp"]["runner_api_token"], config["secrets"]["smtp_password"]["value"],
               "FAKE-license-key", *["phifake"] * (name == "gen1-gcp")]
    for form in FORMATS:
        hidden = convert(config, "--format", form)
        shown = convert(config, "--format", form, "--show-sensitive")
        assert b"--show-sensitive" in hidden.stderr
        assert config["runner_id"].encode() in hidden.stdout
        for secret in secrets:
            assert secret.encode() in shown.stdout and secret.encode() not in hidden.stdout


@pytest.mark.parametrize("form", FORMATS)
def test_generation_1_shows_only_the_inputs_that_are_kept(form):
    config = {**case("gen1-gcp"), "custom_stacks": [
        {"parameters": {"a": "stale-domain", "b": "stale-key"},
         "input_parameters": {"a": "domain", "b": "license_key"}}]}
    hidden = convert(config, "--format", form)
    assert b"name those that are not secret with --keep-input" in hidden.stderr
    assert b"gcp.acme.invalid" not in hidden.stdout and b"stale-" not in hidden.stdout
    kept = convert(config, "--format", form, "--keep-input", "domain").stdout
    assert b"gcp.acme.invalid" in kept and b"stale-domain" in kept
    assert b"FAKE-" not in kept and b"stale-key" not in kept


@pytest.mark.parametrize("text, expected", [
    ("https://a/?token=SECRET1,https://b/x?token=SECRET2;https://c/?v=1&token=SECRET3&w=2",
     "https://a/?token=@,https://b/x?token=@;https://c/?v=1&token=@&w=2"),
    ("https://a/?token=SECRET,MORE,https://b/open", "https://a/?token=@,https://b/open"),
    ("https://a/phone-home/SECRET,git::https://b/", "https://a/phone-home/@,git::https://b/"),
    ("https://a/?token=t1,https://b/?v=t1", "https://a/?token=@,https://b/?v=t1"),
    ("https://a/?v=1\\u0026sig=SECRET\\u0026w=2", "https://a/?v=1\\u0026sig=@\\u0026w=2"),
    ("https://a/?next=https://b/?Key=SECRET#top", "https://a/?next=https://b/?Key=@#top"),
])
def test_only_the_credentials_of_urls_go(text, expected):
    printed = json.loads(with_inputs({"urls": text}).stdout)
    assert printed["install_inputs"]["urls"] == expected.replace("@", "(withheld)")


def test_a_long_list_of_urls_loses_only_its_tokens():
    def urls(token):
        return ",".join(f"https://h{n}.invalid/?token={token(n)}" for n in range(4000))

    printed = json.loads(with_inputs({"urls": urls(lambda n: f"FAKE-{n}")}).stdout)
    assert printed["install_inputs"]["urls"] == urls(lambda n: "(withheld)")


def test_roles_whose_names_differ_only_in_a_secret_all_stay():
    roles = {name: {"permissions": [str(number)]}
             for number, name in enumerate(["r-FAKE-one", "r-FAKE-two", "r-(withheld)-2", "r-0"])}
    config = {"install_inputs": {"a": "FAKE-one", "b": "FAKE-two"}, "gcp": {"custom_roles": roles}}
    printed = json.loads(convert(config).stdout)["gcp"]["custom_roles"]
    assert list(printed) == sorted(printed) and "FAKE" not in str(printed)
    assert sorted(role["permissions"] for role in printed.values()) == [["0"], ["1"], ["2"], ["3"]]


def test_a_search_that_would_never_end_is_refused():
    failed = convert({"install_inputs": {"a": "a" * 99999 + "b"}, "cloud": "a" * 200000}, code=1)
    assert b"secrets cannot be withheld" in failed.stderr and not failed.stdout


@pytest.mark.parametrize("config", [
    {"install_inputs": {"key": "FAKE-key"}},
    {"secrets": {"s": {"value": "FAKE-value"}}},
    {"gcp": {"runner_api_token": "FAKE-token"}},
    {"phone_home_url": "https://h.invalid/v1/installs/i/phone-home/FAKE-id"},
    {"runner_api_url": "https://h.invalid/?token=FAKE-token"},
])
def test_a_file_without_its_secrets_cannot_show_them(config):
    def again(saved, *arguments, **options):
        return stackctl("config", "--from-file", "-", *arguments, stdin=saved, **options)

    withheld, shown = convert(config).stdout, convert(config, "--show-sensitive").stdout
    failed = again(withheld, "--show-sensitive", code=1)
    assert b"was saved with its secrets withheld" in failed.stderr and not failed.stdout
    assert again(withheld).stdout == withheld and b"--show-sensitive" not in again(withheld).stderr
    assert again(shown, "--show-sensitive").stdout == shown


def test_an_input_that_a_file_lacks_cannot_be_kept():
    saved = json.loads(convert(case("gen1-gcp"), "--keep-input", "domain").stdout)
    assert b"gcp.acme.invalid" in convert(saved, "--keep-input", "domain").stdout
    assert b"was saved without it" in convert(saved, "--keep-input", "replicas", code=1).stderr


def test_strict_quotes_no_secret():
    config = {"install_inputs": {"a": "FAKE-key"},
              "gcp": {"custom_roles": {"r-FAKE-key": {"x": 1}}}}
    assert b"gcp.custom_roles.r-(withheld).x" in convert(config, "--strict", code=1).stderr


@pytest.mark.parametrize("form, file", [("tfvars", "a.tfvars"), ("tfvars-json", "a.tfvars.json")])
def test_terraform_reads_tfvars_back_exactly(tf, form, file):
    texts = awkward_texts(1500, [*PIECES, "\0"]) + awkward_texts(500, "$%{}\\~")
    config = case("gen2-gcp")
    config["install_inputs"].update({str(number): text for number, text in enumerate(texts)})
    config["install_inputs"].update({key: "key" for key in [*texts, "for", "null", "//", "a.b"]})
    config["gcp"]["provision_policies"] = {"for": []}
    expected = json.loads(convert(config).stdout)
    assert expected["install_inputs"] == {**config["install_inputs"], "license_key": None}

    (tf.dir / file).write_bytes(convert(config, "--format", form).stdout)
    tf.write("".join(f'variable "{name}" {{}}\n' for name in expected) + 'output "all" {\n'
             f'  value = {{{", ".join(f"{name} = var.{name}" for name in expected)}}}\n}}\n')
    tf.apply("-var-file", file)
    assert tf.outputs()["all"] == expected


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_shell_reads_env_back_exactly(shell, tmp_path):
    texts = awkward_texts(500, PIECES)
    config = case("gen2-gcp")
    config["install_inputs"] = {f"n{number}": text for number, text in enumerate(texts)}
    config["install_inputs"].update({"a.b c": "1", "$(exit 1);": "2", "é": "3"})
    (tmp_path / "vars").write_bytes(convert(config, "--format=env", "--env-prefix=X_").stdout)
    printed = subprocess.check_output([shell, "-euc", ". ./vars; exec env -0"], cwd=tmp_path)
    found = dict(entry.split("=", 1) for entry in printed.decode().split("\0") if entry)
    assert [found[f"X_INSTALL_INPUTS_N{number}"] for number in range(len(texts))] == texts
    assert [found["X_INSTALL_INPUTS_" + name] for name in ("A_B_C", "EXIT_1", "C3A9")] == [*"123"]
    assert found["X_GCP_PROVISION_PERMISSIONS_1"] == "compute.networks.get"
    assert found["X_SECRETS_SMTP_PASSWORD_REQUIRED"] == "true"
    assert "X_GCP_RUNNER_API_TOKEN" not in found


@pytest.mark.parametrize("form", FORMATS)
def test_no_format_steers_a_terminal(form):
    steering = "\x07\x08\r\x1b\x7f\x80\x9b\x9f\u202a\u202e\u2066\u2069"
    inputs = {"a": steering + "é\xa0שלום", "key" + steering: "b"}
    printed = with_inputs(inputs, "--format", form).stdout.decode()
    assert not set(printed) & set(steering)
    assert form == "powershell" or "é\xa0שלום" in printed
    if "json" in form:
        assert json.loads(printed)["install_inputs"] == inputs


def test_env_writes_line_ends_and_tabs_as_they_are():
    printed = with_inputs({"a": "1\r\n\t2\n"}, "--format=env").stdout
    assert b"export STACK_INSTALL_INPUTS_A='1\r\n\t2\n'\n" in printed


def test_a_message_does_not_steer_a_terminal(tmp_path):
    said = stackctl("config", "--from-file", tmp_path / "a\x1b\x9b\u202eb", code=1).stderr
    assert "a\ufffd\ufffd\ufffdb" in said


def test_powershell_gets_one_line_of_ascii_for_each_variable():
    printed = with_inputs({"a": "$x`\"'\n\u201cé🚀"}, "--format=powershell").stdout
    assert (b'$env:STACK_INSTALL_INPUTS_A = "`$x```"\'`n$([char]0x201C)$([char]0x00E9)'
            b'$([char]0xD83D)$([char]0xDE80)"') in printed.splitlines()


@pytest.mark.parametrize("form", ["env", "powershell"])
def test_env_refuses_what_variables_cannot_carry(form):
    for inputs, phrase in [({"a-b": "1", "a0": "", "A_B": "2"}, b"named STACK_INSTALL_INPUTS_A_B"),
                           ({"a": "x\0y"}, b"install_inputs.a holds a NUL")]:
        failed = with_inputs(inputs, "--format", form, code=1)
        assert phrase in failed.stderr and not failed.stdout


def test_pairs():
    lines = convert(case("gen2-gcp"), "--format", "pairs").stdout.decode().splitlines()
    assert {'gcp.region = "europe-west4"', "gcp.runner_api_token = (sensitive)", "aws = null",
            "secrets.smtp_password.required = true", "custom_stacks[0].index = 0"} <= set(lines)


def test_a_bad_file_is_named_with_the_field():
    assert b"standard input: " in (said := convert({"gcp": {"region": 1}}, code=1).stderr)
    assert b"gcp.region" in said


def test_strict_names_each_unknown_key_and_the_nearest_known_name():
    config = {"Cloud": "gcp", "required_input": ["FAKE-value"], "install_inputs": {"any": ""},
              "gcp": {"REGOIN": "FAKE-value", "custom_roles": {"a.b": {"enabld": True}}},
              "custom_stacks": [{}, {"name\x1b\n": {"inner": 1}}]}
    assert convert(config).stdout
    failed = convert(config, "--strict", code=1)
    assert not failed.stdout and b"FAKE-value" not in failed.stderr
    assert failed.stderr.decode().splitlines()[1:] == [
        f"  unknown key {path}; the nearest known name is {name}" for path, name in [
            ("required_input", "required_inputs"), ("gcp.REGOIN", "region"),
            ('gcp.custom_roles["a.b"].enabld', "enabled"),
            ('custom_stacks[1]["name\\u001b\\n"]', "name")]]


def test_strict_bounds_its_list():
    config = {"x" * 5000 + str(number): 1 for number in range(150)}
    lines = convert(config, "--strict", code=1).stderr.decode().splitlines()
    assert (len(lines), lines[-1]) == (102, "  150 unknown keys in all")
    assert max(map(len, lines)) < 400


def test_strict_judges_an_answer_and_passes_our_own_output(plane):
    env = {"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token}
    known, newer = plane.add_case("gen2-gcp"), plane.add_case("gen2-aws")
    printed = stackctl("config", "--strict", "--install-id", known.id, env=env).stdout
    assert stackctl("config", "--strict", "--from-file", "-", stdin=printed).stdout
    failed = stackctl("config", "--strict", "--install-id", newer.id, env=env, code=1)
    assert "unknown key field_from_a_newer_server;" in failed.stderr and not failed.stdout
