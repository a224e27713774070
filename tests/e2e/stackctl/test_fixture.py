"""`config --format fixture` and `tfmock`: nothing secret in them, and a module runs on them."""
import json
import random
import shutil
from urllib.parse import quote

import pytest

from support.control_plane import ControlPlane, stackctl
from support.paths import DATA, EXAMPLES

FORMATS = ["fixture", "tfmock"]
GENERATION_2 = {"install_id": "inl", "stack_version_id": "isv"}


def case(name):
    return json.loads((DATA / "config" / f"{name}.json").read_bytes())["config"]


def convert(config, form, *arguments, **options):
    return stackctl("config", "--from-file", "-", "--format", form, *arguments,
                    stdin=json.dumps({"config": config}), **options)


def fixture(config, *arguments):
    return json.loads(convert(config, "fixture", *arguments).stdout)["config"]


def flat(config):
    return json.loads(convert(config, "json", "--show-sensitive").stdout)


@pytest.mark.parametrize("name", ["gen2-aws", "gen2-azure", "gen2-gcp"])
def test_a_fixture_differs_from_its_config_only_in_what_is_secret(name):
    expected, made = flat(case(name)), fixture(case(name))
    expected["phone_home_url"] = ("https://placeholder.invalid/v1/stacks/"
                                  f'{expected["install_id"]}/phone-home')
    expected["install_inputs"]["license_key"] = "placeholder-license_key"
    for secret in ("smtp_password", "payments_api_key", "tls_key"):
        expected["secrets"][secret]["value"] = f"placeholder-{secret}"
    if expected["gcp"]:
        expected["gcp"]["runner_api_token"] = "placeholder-runner_api_token"
    expected.pop("unknown_keys", None)
    assert flat(made) == expected
    assert (made["required_inputs"], made["sensitive_inputs"]) == (["domain", "license_key"],
                                                                   ["license_key"])
    assert convert(made, "json", "--strict").stdout
    assert fixture(made) == made


def test_withheld_output_gives_what_a_module_needs():
    made = fixture(json.loads(convert(case("gen2-gcp"), "json").stdout))
    expected = fixture(case("gen2-gcp"))
    # The file does not show that these were empty.
    for name, secret in expected["secrets"].items():
        secret.setdefault("value", f"placeholder-{name}")
    assert made == expected


def test_what_a_saved_file_withholds_gets_a_placeholder_and_is_not_served_as_empty():
    config = {**GENERATION_2, "sensitive_inputs": ["key"],
              "install_inputs": {"key": "FAKE-key", "dsn": "password=FAKE-key"}}
    assert fixture(json.loads(convert(config, "json").stdout))["install_inputs"] == {
        "key": "placeholder-key", "dsn": "password=placeholder-credential"}


@pytest.mark.parametrize("form", FORMATS)
def test_no_credential_of_a_live_install_is_written(plane, form):
    for name in ("gen1-aws", "gen1-gcp", "gen2-aws", "gen2-azure", "gen2-gcp"):
        install = plane.add_case(name, session={"token": plane.token, "other": "FAKE-unknown"})
        way = (["--phone-home-id", install.phone_home_id] if "gen1" in name else
               ["--install-id", install.id, "--api-token-file", plane.token_file])
        done = stackctl("config", "--api-url", plane.url, "--format", form, *way)
        assert install.config["runner_id"] in done.stdout
        assert "left out: unknown key session" in done.stderr
        for secret in ("FAKE-", install.phone_home_id, plane.url):
            assert secret not in done.stdout + done.stderr


@pytest.mark.parametrize("form", [*FORMATS, "json", "tfvars", "env", "powershell", "pairs"])
def test_copies_of_a_secret_are_replaced_too(form):
    secret = 'FAKE-a"b<c&d/e'
    policy = json.dumps({"plain": secret, "as_go": "@"}).replace(
        "@", json.dumps(secret)[1:-1].replace("<", "\\u003c").replace("&", "\\u0026"))
    config = {
        "install_id": "inl", "sensitive_inputs": ["key", "pin"],
        "phone_home_url": "https://a.invalid/v1/installs/inl/phone-home/FAKE-id",
        "runner_api_url": "https://user:zq@a.invalid/",
        "custom_stacks_template_url": "https://a.invalid/t?v=2&X-Amz-Signature=FAKE-signed",
        "install_inputs": {"key": secret, "pin": "4711", "copy": f"<{secret}>",
                           "queues": "amqp://a.invalid,amqp://user:FAKE-second@b.invalid",
                           "clone": "https://FAKE-0123456789abcdef@a.invalid/r",
                           "link": f'https://a.invalid/?q={quote(secret, safe="")}'},
        "secrets": {"s": {"value": "FAKE-default\n", "description": "Defaults to FAKE-default."}},
        "aws": {"provision_inline_policy_document": policy, "cluster_name": "c-FAKE-id-FAKE-own",
                "custom_roles": {f"role-{secret}": {"permissions": [secret]}}},
        "custom_stacks": [{"parameters": {"Pin": "4711", "bound": "FAKE-stale"},
                           "input_parameters": {"StackPin": "pin", "bound": "key"}}],
    }
    done = stackctl("config", "--from-file", "-", "--format", form,
                    stdin=json.dumps({"phone_home_id": "FAKE-own", "config": config}))
    assert not any(text in done.stdout + done.stderr for text in ("FAKE", "4711", "zq"))
    assert "replaced a secret in aws.provision_inline_policy_document\n" in done.stderr
    gap = "placeholder-credential" if form in FORMATS else "(withheld)"
    assert f"?v=2&X-Amz-Signature={gap}" in done.stdout
    assert json.loads(fixture(config)["aws"]["provision_inline_policy_document"]) == {
        "plain": "placeholder-key", "as_go": "placeholder-key"}


def test_no_secret_survives_however_secrets_overlap():
    generator = random.Random(1)

    def text(least, most):
        return "".join(generator.choices("XYZ", k=generator.randint(least, most)))

    secrets = {f"s{number}": text(6, 9) for number in range(60)}
    texts = [text(0, 40) for _ in range(2000)]
    made = fixture({**GENERATION_2, "install_inputs": secrets, "sensitive_inputs": [*secrets],
                    "gcp": {"provision_permissions": texts}})["gcp"]["provision_permissions"]
    for before, after in zip(texts, made, strict=True):
        covered = {at for secret in secrets.values() for start in range(len(before))
                   if before.startswith(secret, start) for at in range(start, start + len(secret))}
        assert [c for c in after if c in "XYZ"] == [c for at, c in enumerate(before)
                                                    if at not in covered]
    assert 200 < sum(before != after for before, after in zip(texts, made)) < 1800


def test_a_placeholder_keeps_the_kind_and_names_stay():
    inputs = {"n": "-4.5", "b": "true", "o": '{"a": 1}', "l": "[1]", "empty": "", "needed": "",
              'a"b': "text", "db_password": "password"}
    made = fixture({**GENERATION_2, "install_inputs": {**inputs, "open": "true"},
                    "sensitive_inputs": [*inputs], "required_inputs": ["needed"]})
    assert made["install_inputs"] == {
        "n": "1", "b": "false", "o": "{}", "l": "[]", "empty": "", "needed": "placeholder-needed",
        'a"b': "placeholder-a", "db_password": "placeholder-db_password", "open": "true"}
    assert made["sensitive_inputs"] == [*inputs]


def test_generation_1_keeps_only_the_inputs_that_are_named():
    assert "does not say which inputs are sensitive" in convert(case("gen1-gcp"), "fixture").stderr
    made = fixture(case("gen1-gcp"), "--keep-input", "domain", "--keep-input", "replicas")
    assert made["install_inputs"] == {
        "domain": "gcp.acme.invalid", "replicas": "3", "enable_backups": "false",
        "support_email": "", "banner": "placeholder-banner",
        "license_key": "placeholder-license_key"}


@pytest.mark.parametrize("arguments, code, phrase", [
    (["fixture", "--show-sensitive"], 2, "never holds a secret"),
    (["tfmock", "--show-sensitive"], 2, "never holds a secret"),
    (["json", "--keep-input", "domain", "--show-sensitive"], 2, "leave out --keep-input"),
    (["env", "--keep-input", "license_key"], 1, "says that it is sensitive"),
    (["fixture", "--keep-input", "license_key"], 1, "says that it is sensitive"),
    (["fixture", "--keep-input", "domian"], 1, "has none of that name"),
    (["fixture", "--strict"], 1, "unknown key field_from_a_newer_server"),
])
def test_refusals(arguments, code, phrase):
    failed = convert(case("gen2-aws"), *arguments, code=code)
    assert phrase in failed.stderr and not failed.stdout


def test_unchanged_modules_apply_on_served_fixtures(tf, tmp_path):
    plane, modules = ControlPlane(tmp_path), {}
    for name in ("gen1-gcp", "gen2-aws", "gen2-azure", "gen2-gcp"):
        # An install with no version yet would refuse the report.
        made = convert({**case(name), "stack_version_id": ""}, "fixture").stdout
        (plane.configs / f"{name}.json").write_text(made)
        shutil.copytree(EXAMPLES / name[5:], tf.dir / name)
        modules[name] = {"source": f"./{name}", **(
            {"phone_home_id": json.loads(made)["phone_home_id"]} if "gen1" in name else
            {"install_id": case(name)["install_id"]})}
    tf.write(json.dumps({"module": modules}), "main.tf.json")
    tf.run("get")
    with plane:
        assert "unknown key" not in plane.log()
        tf.apply(env={"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token})
    assert sorted((report["install_id"], report["request_type"]) for report in plane.reports()) == [
        (install, "Create") for install in sorted(case(name)["install_id"] for name in modules)]


def without_nested_collections(config):
    """What Terraform makes of a mock."""
    clouds = {cloud: {**config[cloud], "break_glass_roles": {}, "custom_roles": {}}
              for cloud in ("aws", "azure", "gcp") if config[cloud]}
    return {**config, **clouds, "secrets": {}}


def test_a_test_sees_the_mocked_config(tf):
    tf.needs(terraform=(1, 7), tofu=(1, 8))
    tf.require(stack="nuonco/stack")
    tf.write('variable "install_id" { default = null }\n'
             'variable "phone_home_id" { default = null }\n'
             'data "stack_config" "this" {\n  install_id = var.install_id\n'
             '  phone_home_id = var.phone_home_id\n}\n'
             'resource "stack_phone_home" "this" {\n  phone_home_type = "any"\n  payload = "{}"\n'
             '  install_id = data.stack_config.this.install_id\n'
             '  phone_home_url = data.stack_config.this.phone_home_url\n'
             '  count = var.install_id == null ? 0 : 1\n}\n')
    names = ["gen1-gcp", "gen2-aws", "gen2-azure", "gen2-gcp"]
    for name in names:
        done = convert(case(name), "tfmock")
        assert "the module will see nothing in secrets, " in done.stderr
        expected = {**flat(fixture(case(name))), "custom_stacks": []}
        if tf.name == "terraform":
            expected = without_nested_collections(expected)
        tf.write(json.dumps({key: value for key, value in expected.items() if value is not None}),
                 f"{name}.json")
        given = ('phone_home_id = "a"' if "gen1" in name else
                 f'install_id = "{expected["install_id"]}"')
        tf.write(f'''mock_provider "stack" {{\n{done.stdout}}}
            variables {{\n{given}\n}}
            run "read" {{
              assert {{
                condition = alltrue([for key, value in jsondecode(file("{name}.json")) :
                  jsonencode(value) == jsonencode(data.stack_config.this[key])])
                error_message = "The config differs."
              }}
            }}
            ''', f"{name}.tftest.hcl")
    assert f"{len(names)} passed, 0 failed" in tf.run("test").text
