"""demo.sh, on the install under test."""
import os
import re
import shutil
import subprocess

import pytest

from support.paths import PREFIX, ROOT, clean_env, find_cli
from support.terraform import CLIS

pytestmark = pytest.mark.native

UTILITIES = "bash cat cp dirname grep head ln mkdir mkfifo mktemp rm".split()


def run_demo(folder, *programs, prefix=PREFIX):
    """With only `programs` and basic utilities on PATH. Checks that it leaves nothing behind."""
    path, temporary = folder / "bin", folder / "tmp"
    path.mkdir()
    temporary.mkdir()
    for program in (*map(shutil.which, UTILITIES), *programs):
        (path / os.path.basename(program)).symlink_to(program)
    env = clean_env(PATH=path, HOME=folder, TMPDIR=temporary, STACK_PREFIX=prefix,
                    STACK_TOOLS=folder / "none", NUON_PROXY_URL="http://127.0.0.1:1",
                    TF_VAR_phone_home_id="the-user's-own")
    with subprocess.Popen([ROOT / "demo.sh"], cwd=folder, env=env, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          start_new_session=True) as demo:
        printed = demo.communicate(timeout=600)[0]
    with pytest.raises(ProcessLookupError):
        os.killpg(demo.pid, 0)
    assert list(temporary.iterdir()) == []
    return demo.returncode, printed


def assert_shows_the_read_and_the_reports(code, printed):
    assert code == 0, printed
    assert "e2-standard-2" in printed
    assert re.findall(r"inl-gcp +(\w+) +gcp ", printed) == ["Create", "Update", "Delete"]
    assert '"network_name": "renamed"' in printed
    assert "gcp.provision\n  gained   predefined role added: roles/dns.admin" in printed
    assert re.search(r"over +\[administrator\] predefined role: roles/owner", printed)
    assert "New access: 4 gained, 0 changed, 1 lost." in printed
    for secret in "example-smtp-password", "example-runner-token", "example-license-key":
        assert secret not in printed


@pytest.mark.parametrize("cli", CLIS)
def test_with_terraform(tmp_path, cli):
    code, printed = run_demo(tmp_path, find_cli(cli))
    assert_shows_the_read_and_the_reports(code, printed)
    assert "Destroy complete!" in printed
    refusal, after = printed.split("so its report is refused")[1].split("has kept its new value")
    refusal = " ".join(refusal.split())
    assert "phone home failed" in refusal and "The report is out of date" in refusal
    assert "domain" in refusal
    assert "Error: stack config asks for access that is not approved" in after
    assert after.count("new.app.example") == 2 and "gcp.app.example" not in after


def test_without_terraform(tmp_path):
    code, printed = run_demo(tmp_path)
    assert_shows_the_read_and_the_reports(code, printed)
    assert "install Terraform, OpenTofu or micromamba" in printed


def test_a_prefix_without_the_programs(tmp_path):
    code, printed = run_demo(tmp_path, prefix=tmp_path)
    assert code == 1 and "Unset STACK_PREFIX" in printed
