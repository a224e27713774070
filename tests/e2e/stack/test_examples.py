"""The example modules, through apply, change and destroy against `stackctl serve`."""
import json
import shutil

import pytest

from support.control_plane import ControlPlane, stackctl
from support.guide import assert_has_needed_outputs, needed_outputs
from support.paths import EXAMPLES

OUTPUTS = {
    "gcp": {"runner_id": "run-gcp", "break_glass_sa_emails": {},
            "custom_sa_emails": {"backup": "backup@example-project.iam.gserviceaccount.com"}},
    "aws": {"region": "us-west-2",
            "custom_role_arns": {"backup": "arn:aws:iam::111122223333:role/backup"}},
    "azure": {"resource_group_location": "westeurope"},
}


@pytest.fixture
def plane(tmp_path):
    with ControlPlane(tmp_path, "--require-account") as running:
        shutil.copytree(EXAMPLES / "configs", running.configs, dirs_exist_ok=True)
        yield running


def load(tf, plane, example, cloud, credential):
    (tf.dir / "required.tf.json").unlink(missing_ok=True)
    for source in (EXAMPLES / example).glob("*.tf"):
        shutil.copy(source, tf.dir)
    gen2 = {"TF_VAR_install_id": f"inl-{cloud}"}
    tf.env.update(NUON_API_URL=plane.url, **{
        "phone_home_id": {"TF_VAR_phone_home_id": f"ph-{cloud}"},
        "token": {**gen2, "NUON_API_TOKEN": plane.token},
        "oidc": {**gen2, "NUON_OIDC_TOKEN_FILE": str(plane.oidc_token_file),
                 "NUON_ORG_ID": "org-example"},
    }[credential])


def go_through_a_life(tf, plane, cloud, credential):
    load(tf, plane, cloud, cloud, credential)
    tf.apply()
    assert tf.outputs()["config"]["install_id"] == f"inl-{cloud}"
    tf.apply("-var=network_name=renamed")
    assert "delete failed" not in tf.destroy("-var=network_name=renamed").text

    stackctl("reports", "--database", plane.database, "--expect", "Create,Update,Delete")
    reports = plane.reports()
    assert [(report["request_type"], report["body"]["network_name"]) for report in reports] == [
        ("Create", "main"), ("Update", "renamed"), ("Delete", "renamed")]
    for report in reports:
        assert report["generation"] == (1 if credential == "phone_home_id" else 2)
        assert report["body"].items() >= {"phone_home_type": cloud, **OUTPUTS[cloud]}.items()
        assert_has_needed_outputs(report["body"], cloud)
        assert f"example-{cloud}/1.0.0" in report["user_agent"]
    assert ("/v1/oidc/token" in plane.log()) == (credential == "oidc")
    assert plane.inputs(f"inl-{cloud}") == {"domain": f"{cloud}.app.example",
                                            "license_key": "example-license-key"}


@pytest.mark.parametrize("cloud, credential", [
    (cloud, credential) for cloud in OUTPUTS for credential in ("phone_home_id", "token", "oidc")
    if (cloud, credential) != ("azure", "phone_home_id")])
def test_apply_change_destroy(tf, plane, cloud, credential):
    go_through_a_life(tf, plane, cloud, credential)


@pytest.mark.parametrize("cloud, credential", [("gcp", "phone_home_id"), ("azure", "token")])
def test_apply_change_destroy_under_old_terraform(old_tf, plane, cloud, credential):
    go_through_a_life(old_tf, plane, cloud, credential)


@pytest.mark.parametrize("cloud", ["aws", "azure"])
def test_lists_are_stored_as_the_control_plane_reads_them(tf, plane, cloud):
    load(tf, plane, cloud, cloud, "token")
    tf.apply()
    outputs = plane.outputs()
    lists = [outputs[name] for name, kind in needed_outputs(cloud).items() if kind == "[]"]
    assert lists and all(text.count(",") == 1 and "[" not in text for text in lists), lists


def test_the_ephemeral_example_changes_an_input(tf, plane):
    tf.needs(terraform=(1, 11), tofu=(1, 11))
    load(tf, plane, "ephemeral", "gcp", "token")
    tf.apply(env={"TF_VAR_license_key": "new-license-key"})
    (report,) = plane.reports()
    assert report["body"]["inputs"] == {"license_key": "new-license-key"}
    assert plane.inputs("inl-gcp")["license_key"] == "new-license-key"
    assert_has_needed_outputs(report["body"], "gcp")
    assert "example-smtp-password" in report["body"]["smtp_url"]
    stored = json.dumps(tf.state())
    assert "license-key" not in stored and "smtp-password" not in stored
