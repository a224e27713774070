"""The forms in which `stackctl diff` takes a config, and the files that it refuses."""
import itertools
import json

import pytest

from support.control_plane import stackctl
from support.diff import diff_json, printed, rows, run_diff, sample, save
from support.paths import DATA

CASES = ["gen1-aws", "gen1-gcp", "gen1-minimal", "gen2-aws", "gen2-azure", "gen2-gcp"]
FORMS = ["json", "tfvars-json", "fixture"]


def known_rows(result):
    return [row for row in rows(result) if not row[2].startswith("unknown key")]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_back_as_no_change(tmp_path, form):
    for case in CASES:
        answer = DATA / "config" / f"{case}.json"
        for options in [[]] if form == "fixture" else [[], ["--show-sensitive"]]:
            text = printed(tmp_path, answer, form, *options)
            assert known_rows(diff_json(tmp_path, text, answer)) == [], case
            assert known_rows(diff_json(tmp_path, answer, text)) == [], case
            assert rows(diff_json(tmp_path, text, printed(tmp_path, answer, "json"))) == [], case


@pytest.mark.parametrize("form", FORMS)
def test_a_change_shows_through_every_form(tmp_path, form):
    odd = '$${a} %{b} $$ "\\\n\t\x1b\0 é🚀 = # //'
    old, new = sample("gen2-gcp"), sample("gen2-gcp")
    new["gcp"]["custom_roles"][odd] = {"permissions": [f"p{n:02}" for n in range(12)] + [odd]}
    new["gcp"]["runner_init_script_url"] = "https://other.invalid/init.sh"
    expected = rows(diff_json(tmp_path, old, new))
    assert len(expected) == 15
    assert rows(diff_json(tmp_path, old, printed(tmp_path, new, form))) == expected


def test_a_withheld_secret_is_not_an_empty_one(tmp_path):
    old, new = ({"install_id": "i", "secrets": {"s": {"value": value}}} for value in ("", "x"))
    shown = diff_json(tmp_path, printed(tmp_path, old, "json", "--show-sensitive"), new)
    assert rows(shown) == [("secrets", "secrets.s.value", "secret changed", None)]
    withheld = diff_json(tmp_path, printed(tmp_path, old, "json"), new)
    assert withheld["changes"] == [] and "1 sensitive value was not" in withheld["notes"][0]


def test_a_fixture_hides_only_the_secret_part_of_a_url(tmp_path):
    def config(host):
        return {"install_id": "i", "phone_home_url": "https://h.invalid/v1/stacks/i/phone-home",
                "gcp": {"runner_init_script_url": f"https://{host}/init?sig=0123456789&v=1"}}

    fixture = printed(tmp_path, config("a.invalid"), "fixture")
    assert rows(diff_json(tmp_path, fixture, config("a.invalid"))) == []
    assert [row[3] for row in rows(diff_json(tmp_path, fixture, config("b.invalid")))] == [
        "https://b.invalid/init?sig=(sensitive)&v=1"]


def test_files_as_editors_and_shells_save_them(tmp_path):
    config = sample("gen2-gcp")
    config["install_inputs"]["motd"] = "two\nlines"
    lines = printed(tmp_path, config, "json").splitlines()
    for encoding, line_end in itertools.product(["utf-8-sig", "utf-16"], ["\r\n", "\r"]):
        done = stackctl("diff", "-", save(tmp_path / "new", config),
                        stdin=line_end.join(lines).encode(encoding))
        assert done.stdout.startswith(b"No changes.")


def test_a_config_without_its_phone_home_url_is_still_of_generation_1(tmp_path):
    old, new = ({"install_id": "i", "install_inputs": {"key": value},
                 "phone_home_url": "https://h.invalid/v1/installs/i/phone-home/ID"}
                for value in ("OLD", "NEW"))
    saved = printed(tmp_path, old, "json")
    assert rows(diff_json(tmp_path, saved, old)) == []
    kept = [printed(tmp_path, side, "json", "--keep-input", "key") for side in (old, new)]
    assert rows(diff_json(tmp_path, *kept)) == [
        ("inputs", "install_inputs.key", "input changed", None)]


@pytest.mark.parametrize("form", FORMS)
def test_a_grant_cannot_hide_behind_a_secret(tmp_path, form):
    def config(role):
        return {"install_id": "i", "stack_version_id": "v", "secrets": {"s": {"value": role}},
                "gcp": {"provision_predefined_roles": [role]}}

    old, new = (printed(tmp_path, config(role), form) for role in ("roles/viewer", "roles/owner"))
    for sides in (old, new), (config("roles/viewer"), new), (old, config("roles/owner")):
        result = diff_json(tmp_path, *sides)
        assert ("changed", "gcp.provision_predefined_roles", "withheld text changed",
                None) in rows(result)


def test_a_fixtures_number_does_not_hide_another_account(tmp_path):
    old, new = (printed(tmp_path, {
        "install_id": "i", "install_inputs": {"account": account},
        "aws": {"nuon_support_iam_role_arns": [f"arn:aws:iam::{account}:root"]}}, "fixture")
        for account in ("111122223333", "444455556666"))
    assert rows(diff_json(tmp_path, old, new)) == [
        ("changed", "aws.nuon_support_iam_role_arns", "withheld text changed", None)]


@pytest.mark.parametrize("form", FORMS)
def test_text_with_a_gap_is_no_change_unless_the_rest_differs(tmp_path, form):
    def config(host):
        return {"install_id": "i", "sensitive_inputs": ["key"],
                "install_inputs": {"key": "FAKE-key", "dsn": f"host={host} password=FAKE-key"}}

    saved = printed(tmp_path, config("a"), form)
    assert rows(diff_json(tmp_path, saved, config("a"))) == []
    assert rows(diff_json(tmp_path, saved, config("b"))) == [
        ("inputs", "install_inputs.dsn", "input changed", "host=b password=(sensitive)")]


@pytest.mark.parametrize("form", ["tfvars", "pairs", "tfmock", "env", "powershell"])
def test_another_format_is_refused_whole_or_cut_with_the_way_to_save_it(tmp_path, form):
    config = sample("gen2-gcp")
    lines = printed(tmp_path, config, form).splitlines(keepends=True)
    for count in 1, len(lines) // 2, len(lines):
        text = "# Approved.\n" + "".join(lines[:count])
        for sides in (text, config), (config, text):
            failed = run_diff(tmp_path, *sides, "--fail-on", "access", code=1)
            assert "`stackctl config --format json`" in failed.stderr and not failed.stdout


@pytest.mark.parametrize("content", [
    b"", b" \n", b"{", b"[]", b"{}", b'{"config": 5}', b"<html>", b'{"a": "\xe9"}', b"{\0}\xff",
    b'{"config": {"aws": {"provision_permissions": "SECRET"}}}', b'{"config": {}} {}', b"[" * 999,
    None,
])
def test_bad_files_get_the_errors_that_config_gives(tmp_path, content):
    bad = tmp_path / "bad"
    if content is not None:
        bad.write_bytes(content)
    expected = stackctl("config", "--from-file", bad, code=1).stderr
    for sides in (bad, {}), ({}, bad):
        failed = run_diff(tmp_path, *sides, "--fail-on", "any", code=1)
        assert (failed.stdout, failed.stderr) == ("", expected)


@pytest.mark.parametrize("text, phrase", [
    ('{"format_version": "1.0"}', "holds no stack_config"),
    ('{"format_version": "2.0"}', "use a newer stackctl"),
    ('{"format_version": "1.0", "values": {', "it is cut off"),
    (json.dumps({"@level": "info", "type": "version"}), "shows no state"),
])
def test_other_bad_files(tmp_path, text, phrase):
    failed = run_diff(tmp_path, text, {}, code=1)
    assert f"cannot use {tmp_path / 'old'}: " in failed.stderr and phrase in failed.stderr
    assert "SECRET" not in failed.stderr and not failed.stdout
