"""`stackctl diff` on the env and powershell formats, whose names do not keep a key exactly."""
import copy
import random

import pytest

from support.diff import diff_json, printed, rows, run_diff, sample

both_shells = pytest.mark.parametrize("form", ["env", "powershell"])
# Keys that end as a field's name or an index does, or that leave little of themselves in a name.
KEYS = ["a", "A-1", "a.policies.b", "a_enabled", "a permissions 0", "a_value", "0", "_", "-",
        "é\n\"", "b/predefined_role", "Required", "x__y"]


def random_config(rng):
    def some(make):
        return {key: make() for key in rng.sample(KEYS, rng.randrange(4))}

    def texts():
        return [rng.choice(KEYS) for _ in range(rng.choice([0, 1, 2, 12]))]

    def role():
        return {"enabled": rng.random() < 0.5, "predefined_roles": texts(), "policies": some(texts)}

    return {"install_id": "i", "install_inputs": some(lambda: rng.choice(KEYS)),
            "secrets": some(lambda: {"required": True, "description": rng.choice(KEYS)}),
            "custom_stacks": [{"name": name, "index": index, "parameters": some(lambda: "p")}
                              for index, name in enumerate(some(int))],
            "gcp": {"provision_policies": some(texts), "custom_roles": some(role),
                    "break_glass_roles": some(role)}}


def grants(result):
    return sorted((change["action"], change["kind"], change["new"] or "")
                  for change in result["changes"]
                  if change["effect"] in ("gained", "changed") and change["kind"] != "policy")


@both_shells
def test_variables_give_the_grants_that_json_gives(tmp_path, form):
    rng, found = random.Random(1), 0
    for _ in range(25):
        old, new = random_config(rng), random_config(rng)
        texts = [printed(tmp_path, config, form, "--show-sensitive") for config in (old, new)]
        assert rows(diff_json(tmp_path, texts[0], old)) == []
        expected = grants(diff_json(tmp_path, old, new))
        for sides in (texts[0], new), (old, texts[1]), texts:
            assert grants(diff_json(tmp_path, *sides)) == expected
        found += len(expected)
    assert found > 200


@both_shells
@pytest.mark.parametrize("prefix", ["", "my_", "INSTALL_ID"])
def test_values_are_exact_and_keys_are_the_other_sides(tmp_path, form, prefix):
    odd = "it's \"$(id)\" `n \\ \r\n\r\t\x1b\u202e é🚀 = # \nexport A='b'"
    old = sample("gen2-gcp")
    old["gcp"]["custom_roles"]["Ops.Team"] = {"permissions": ["a"]}
    new = copy.deepcopy(old)
    new["gcp"]["custom_roles"]["Ops.Team"]["permissions"].append(odd)
    new["install_inputs"]["New-Input"] = "1"
    result = diff_json(tmp_path, old, printed(tmp_path, new, form, f"--env-prefix={prefix}"),
                       "--ignore-key=field_from_a_newer_server")
    assert rows(result) == [
        ("gained", 'gcp.custom_roles["Ops.Team"].permissions', "permission added", odd),
        ("inputs", "install_inputs.new_input", "input added", "1")]
    assert any("case or the punctuation" in note for note in result["notes"])


@both_shells
def test_a_sensitive_input_stays_hidden_whatever_its_case(tmp_path, form):
    def config(value, sensitive):
        return {"install_id": "i", "stack_version_id": "v", "install_inputs": {"Db-Key": value},
                "sensitive_inputs": ["Db-Key"] * sensitive}

    def shown(*settings):
        return printed(tmp_path, config(*settings), form, "--show-sensitive")

    for old, new in [(config("OLD", False), shown("NEW", True)),
                     (shown("OLD", False), shown("NEW", True)),
                     (shown("OLD", True), shown("NEW", False))]:
        result = diff_json(tmp_path, old, new)
        assert ("inputs", "install_inputs.Db-Key", "input changed", None) in rows(result)
        assert "OLD" not in str(result) and "NEW" not in str(result)
    withheld = diff_json(tmp_path, config("OLD", False), printed(tmp_path, config("x", True), form))
    assert [row[2] for row in rows(withheld)] == ["sensitive input added"]


@both_shells
def test_a_name_that_could_be_either_of_two_is_refused(tmp_path, form):
    old = {"install_id": "i", "aws": {"custom_roles": {"a-b": {"permissions": ["*"]}, "a_b": {}}}}
    new = {"install_id": "i", "aws": {"custom_roles": {"a_b": {"permissions": ["*"]}}}}
    failed = run_diff(tmp_path, old, printed(tmp_path, new, form), code=1)
    assert "either of two names in custom_roles" in failed.stderr and not failed.stdout


@both_shells
def test_a_file_cut_off_before_its_roles_or_inside_one_is_refused(tmp_path, form):
    config = {"install_id": "i", "cloud": "aws",
              "aws": {"custom_roles": {"r": {"permissions": ["a", "b"]}}}}
    lines = printed(tmp_path, config, form).splitlines(keepends=True)
    first_of_role = next(i for i, line in enumerate(lines) if "CUSTOM_ROLES" in line)
    cuts = ["".join(lines[:count]) for count in range(1, len(lines)) if count != first_of_role]
    for text in [*cuts, lines[0][:-2]]:
        assert "is cut off" in run_diff(tmp_path, config, text, code=1).stderr


@pytest.mark.parametrize("form, before, after, phrase", [
    ("env", "'SECRET'", '"$SECRET"', "line 2 is not an assignment"),
    ("env", "'SECRET'", "'SECRET'; id", "line 2 is not an assignment"),
    ("env", "'SECRET'", "\"$(printf '\\08')\"", "line 2 is not an assignment"),
    ("powershell", "SECRET", "$SECRET", "line 2 is not an assignment"),
    ("powershell", "SECRET", "`a", "line 2 is not an assignment"),
    ("powershell", "SECRET", "$([char]0x1)", "line 2 is not an assignment"),
    ("env", "INSTALL_ID", "SECRET", "line 1 is not what"),
    ("env", "ORG_ID", "SECRET", "line 2 is not what"),
    ("env", "ORG_ID", "APP_ID", "sets a variable twice"),
    ("env", "PERMISSIONS_1", "PERMISSIONS_2", "is not what `stackctl config` prints in that place"),
    ("env", "=false", "=SECRET", "is not what `stackctl config` prints in that place"),
])
def test_an_edited_file_is_refused(tmp_path, form, before, after, phrase):
    config = {"install_id": "i", "org_id": "SECRET",
              "aws": {"custom_roles": {"r": {"permissions": ["a", "b"]}}}}
    failed = run_diff(tmp_path, printed(tmp_path, config, form).replace(before, after), {}, code=1)
    assert phrase in failed.stderr and "SECRET" not in failed.stderr and not failed.stdout
