"""Sensitive values are taken out of what a handler says."""
import json
from pathlib import Path
from urllib.parse import quote

import pytest

from support.actions_provider import config, events
from support.compiler import compile_program
from support.sdk import block, diagnostics, outputs, resource

HIDDEN = "(sensitive value)"
TOKEN = "token-from-the-environment"
ODD = 'p@ss "w<o>rd"/é'
SEEDED = 'data "secrets_seeded" "it" {}\n'


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("secrets") / "terraform-provider-secrets",
                           [Path(__file__).parent / "secrets" / "main.c"], ["libstack-plugin"])


@pytest.fixture
def secrets(tf, program):
    tf.override({"example/secrets": program.parent})
    tf.require(secrets="example/secrets")
    tf.env.update(SECRETS_TOKEN=TOKEN, TF_LOG_PROVIDER="warn", TF_LOG_PATH=str(tf.home / "log"))
    return tf


def said(tf, command, reply, **options):
    """What each handler made of the reply: in its diagnostic, and in the log."""
    log = Path(tf.env["TF_LOG_PATH"])
    log.write_text("")
    tf.write(reply, "reply.txt")
    shown = dict(entry.text.split(": ", 1) for entry in diagnostics(tf, command, **options))
    lines = (line.partition(" said: ") for line in log.read_text().split("\n"))
    return shown, {start.split()[-1]: rest.rpartition(": ")[0]
                   for start, _, rest in lines if rest}


def assert_hides(tf, command, words, **expected):
    shown, logged = said(tf, command, "|".join(words), code=0)
    for handler, hidden in expected.items():
        wanted = "|".join(HIDDEN if word in hidden else word for word in words)
        assert (shown[handler], logged[handler]) == (wanted, wanted), handler


def vault(password):
    return resource(
        "secrets_vault", "it", 'name = "plain-name"', f"password = {json.dumps(password)}",
        'key_wo = "write-only-key"', 'extras = { "map-key" = [123456, "12345", "1", true] }',
        block('user "first-user"', 'login = "plain-login"', 'key { material = "deep-secret" }'))


def test_each_handler_loses_the_secrets_of_its_call(secrets):
    secrets.needs((1, 11), (1, 11))
    as_json = json.dumps(ODD, ensure_ascii=False)[1:-1]
    odd = [ODD, as_json, as_json.replace("<", "\\u003c").replace(">", "\\u003e"), quote(ODD, "")]
    stored = [TOKEN, "123456", "deep-secret", "planned-ticket"]
    plain = ["plain-name", "plain-login", "first-user", "map-key", "12345", "1", "true"]
    words = [*odd, *stored, *plain, "write-only-key", "issued-at-create", "issued-at-update",
             "second-password", "default-seed"]

    secrets.write(vault(ODD) + SEEDED)
    assert_hides(secrets, "apply", words, read=[TOKEN, "default-seed"],
                 create=[*odd, *stored, "write-only-key", "issued-at-create"])
    secrets.write(vault("second-password"))
    assert_hides(secrets, "apply", words, update=set(words) - {*plain, "default-seed"})

    # State of an older version, in which the password was a list.
    state = secrets.state()
    (instance,) = state["resources"][0]["instances"]
    instance["schema_version"] = 0
    instance["attributes"]["password"] = ["second-password"]
    secrets.write(json.dumps(state), "terraform.tfstate")
    secrets.write("")
    assert_hides(secrets, "apply", words, destroy=[*stored, "issued-at-update"],
                 upgrade=[*stored, "issued-at-update", "second-password"])


def test_a_failed_configure_shows_no_setting(secrets):
    secrets.write(block('provider "secrets"', "refuse = true") + SEEDED)
    assert said(secrets, "plan", f"Bad {TOKEN}")[0] == {f"Bad {HIDDEN}": f"Bad {HIDDEN}"}


def test_a_cut_leaves_no_part_of_a_secret(secrets):
    secrets.write(SEEDED)
    reply = ("." * (8 * 1024 - len("read said: ") - 10) + TOKEN).ljust(64 * 1024 - 1, ".") + TOKEN
    shown, logged = said(secrets, "plan", reply, code=0)
    assert shown["read"] == reply.replace(TOKEN, HIDDEN)[:64 * 1024]
    assert shown["read"].endswith(".(sensitive") and logged["read"].endswith(".(sensitive")


def test_text_that_cannot_be_searched_is_withheld(secrets):
    secrets.write(block('provider "secrets"', "refuse = true") + SEEDED)
    secrets.write("a" * 18000 + "b", "reply.txt")
    (error,) = diagnostics(secrets, "plan", env={"SECRETS_TOKEN": "a" * 9000 + "b"})
    assert error.text.startswith("(withheld: ") and "aaa" not in error.text


def test_a_rule_keeps_a_word_that_happens_to_be_the_secret(secrets):
    secrets.write(resource("secrets_vault", "it", 'name = "n"', 'password = "password"'))
    (error,) = diagnostics(secrets, "validate")
    assert error.text == "Invalid value: `password` must have at least 9 characters."


def test_a_function_loses_its_sensitive_arguments(secrets):
    secrets.needs((1, 8), (1, 7))
    secrets.write(outputs(it='provider::secrets::sign({ a = { material = "an-argument" } })'))
    secrets.write("Not an-argument", "reply.txt")
    (error,) = diagnostics(secrets, "validate")
    assert f"Refused: Not {HIDDEN}." in error.text


def test_progress_and_lists(secrets):
    secrets.needs(terraform=(1, 14), tofu=None)
    secrets.write(block('action "secrets_rotate" "it"', config('key_wo = "write-only-key"')))
    secrets.write(f"{TOKEN} ".ljust(8 * 1024 - 1, ".") + "write-only-key", "reply.txt")
    printed = secrets.apply("-json", "-invoke=action.secrets_rotate.it").stdout
    (line,) = (event["hook"]["message"] for event in events(printed, "action_progress"))
    assert line.startswith(f"{HIDDEN} .") and line.endswith(".(sensitive")

    secrets.write(block('list "secrets_vault" "all"', "provider = secrets"), "main.tfquery.hcl")
    assert_hides(secrets, "query", [TOKEN, "found-password", "listed"],
                 find=[TOKEN, "found-password"])
