"""A review as a person reads it."""
import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios

import pytest

from support.control_plane import stackctl
from support.diff import (AWS_POLICY, TRUST, allow, aws_role, diff_json, document, rows, run_diff,
                          sample, save, when)
from support.paths import BIN, ROOT, clean_env

BUCKETS = ["arn:aws:s3:::a/*", "arn:aws:s3:::b/*"]


def busy_sides():
    new = aws_role(allow(["s3:GetObject", "s3:PutObject"], BUCKETS),
                   allow("s3:ListBucket", BUCKETS),
                   allow(["sqs:A", "sqs:B"], **when("StringEquals", ["v1", "v2"])),
                   allow("iam:PassRole"))
    new["aws"].update({TRUST: ["arn:aws:iam::999900001111:root"], "region": "b",
                       "maintenance_permissions": ["ec2:A", "ec2:B"],
                       "deprovision_managed_policy_arns": [AWS_POLICY + "AdministratorAccess"]})
    old = aws_role(allow("kms:Decrypt"))
    old["aws"]["region"] = "a"
    old["install_id"], new["install_id"], new["runner_api_url"] = "i", "j", "u"
    return old, new


def test_the_table_is_grouped_with_the_worst_first(tmp_path):
    assert run_diff(tmp_path, *busy_sides()).stdout == """\
aws.deprovision
  gained   [administrator] managed policy added: arn:aws:iam::aws:policy/AdministratorAccess; \
for example iam:PassRole on example

aws.nuon_support_iam_role_arns
  gained   [outside principal] trusted principal added: arn:aws:iam::999900001111:root

aws.provision
  gained   [escalation] statement added: Allow iam:PassRole on *; \
for example iam:PassRole on example
  gained   statement added: Allow s3:GetObject, s3:ListBucket, s3:PutObject on arn:aws:s3:::a/*, \
arn:aws:s3:::b/*; for example s3:GetObject on arn:aws:s3:::a/example
  gained   statement added: Allow sqs:A, sqs:B on * if aws:SourceVpc StringEquals [v1, v2]; \
for example sqs:A on example with aws:SourceVpc=v1
  lost     statement removed: Allow kms:Decrypt on *

What runs with access
  changed  runner_api_url: setting changed: "" -> u (it decides who holds the runner's roles)
  changed  install_id: setting changed: i -> j (it decides which secrets the runner may read)

aws.maintenance
  gained   permission added: ec2:A, ec2:B

Other changes
  install  aws.region: setting changed: a -> b

New access: 13 gained, 2 changed, 1 lost. Other changes: 1.
A permissions boundary that the vendor declares does not apply: it is not in the config, and \
Nuon's module sets none.
The two configs are of different installs.
Templates, scripts and images are not read, so review them yourself.
"""


def test_json_has_a_row_for_each_rule(tmp_path):
    result = diff_json(tmp_path, *busy_sides())
    assert list(result) == ["new_access", "summary", "changes", "notes"]
    assert result["summary"] == {"gained": 13, "changed": 2, "lost": 1, "other": 1}
    assert {tuple(change) for change in result["changes"]} == {(
        "section", "effect", "role", "path", "kind", "action", "remark", "old", "new", "risk",
        "example")}
    text = run_diff(tmp_path, *busy_sides(), "--format", "json").stdout
    assert text == json.dumps(result, indent=2) + "\n"


def test_risks_and_names_on_gcp_and_azure(tmp_path):
    new = {"gcp": {"provision_permissions": ["a.b.get", "storage.buckets.setIamPolicy"],
                   "provision_predefined_roles": ["roles/owner"]},
           "azure": {"provision_actions": ["Microsoft.Authorization/*"],
                     "provision_built_in_roles": ["8E3AF657-a8ff-443c-a75c-2fe8c4bcb635"]}}
    changes = diff_json(tmp_path, {}, new)["changes"][:5]
    assert [change["risk"] for change in changes] == [
        None, "escalation", "administrator", "escalation", "administrator"]
    assert changes[3]["example"]["action"] == "Microsoft.Authorization/roleAssignments/write"
    assert changes[4]["remark"] == "Owner"


def test_it_says_when_the_whole_account_is_trusted(tmp_path):
    assert "trust the whole" in run_diff(tmp_path, aws_role(), aws_role(allow())).stdout
    assert run_diff(tmp_path, aws_role(), aws_role()).stdout == "No changes.\n"


def test_a_long_list_shows_only_what_differs(tmp_path):
    values = [f"vpc-{number:03}" for number in range(300)]
    old, new = (aws_role(allow("a:b", **when("StringEquals", listed)),
                         allow(None, "r", NotAction=[f"s:{value}" for value in listed]))
                for listed in (values, [*values[1:], "vpc-new"]))
    lines = run_diff(tmp_path, old, new).stdout.splitlines()
    assert "StringEquals [vpc-new and 299 as before, no longer vpc-000]" in lines[1]
    assert "all but [s:vpc-new and 299 as before, no longer s:vpc-000] on r" in lines[2]
    assert max(map(len, lines)) < 200
    assert all("vpc-150" in row[3] for row in rows(diff_json(tmp_path, old, new)))


def on_terminal(folder, columns, **env):
    sides = [save(folder / name, side) for name, side in zip(("old", "new"), busy_sides())]
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    subprocess.run([BIN / "stackctl", "diff", *sides], stdout=writer, check=True, timeout=60,
                   env=clean_env(**{"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "", **env}))
    os.close(writer)
    text = b""
    with open(reader, "rb", buffering=0) as terminal, pytest.raises(OSError):
        while True:
            text += terminal.read(4096)
    return text.decode().replace("\r\n", "\n")


def test_a_terminal_gets_its_width_and_colour(tmp_path):
    piped = run_diff(tmp_path, *busy_sides()).stdout
    for columns in 40, 80:
        plain = on_terminal(tmp_path, columns, NO_COLOR=1)
        assert columns - 10 < max(map(len, plain.splitlines())) <= columns
        assert re.sub(r"[\s;]", "", plain) == re.sub(r"[\s;]", "", piped)
        coloured = on_terminal(tmp_path, columns)
        assert "\x1b[31mgained\x1b[0m" in coloured and re.sub("\x1b.*?m", "", coloured) == plain
    assert on_terminal(tmp_path, 200, COLUMNS=80, TERM="dumb") == plain


def test_markdown_folds_the_details_and_fits_a_comment(tmp_path):
    roles = {f"r{number:04}": {"enabled": True, "inline_policy_document": document(
        allow([f"s3:Action{n}" for n in range(300 if number < 5 else 1)], "é" * 50))}
        for number in range(2000)}
    roles["z"] = {"managed_policy_arns": [AWS_POLICY + "AdministratorAccess"]}
    text = run_diff(tmp_path, {"aws": {}}, {"aws": {"custom_roles": roles}}, "--format",
                    "markdown").stdout
    shown = text.split("<details>")[0]
    assert 50000 < len(text.encode()) <= 65536 and len(shown) < 5000
    assert shown.splitlines()[4].startswith("| gained, **administrator** | `aws.custom_roles.z` |")
    assert text.count("<details>") == text.count("</details>") == 1
    assert re.search(r"Left out to fit a comment: \d+ rows", text) and ' more on "é' in text


def test_users_text_stays_text(tmp_path):
    hostile = ["a|b", "`x` <img src=x> [a](b) @all", "one\n| gained | two |", "\\|", " edge",
               "\x1b[2J\u202e\0\u200b", "", "<!--", "ends\\", "a, b"]
    policy = document(allow(hostile, hostile, **when("StringEquals", hostile, "`|\n")))
    new = {"gcp": {"custom_roles": {"`|\n<b>": {"permissions": hostile, "enabled": True}}},
           "aws": {"provision_inline_policy_document": policy}}
    old = {"gcp": {}, "aws": {}}
    lines = run_diff(tmp_path, old, new, "--format", "markdown").stdout.splitlines()
    cells = [re.sub("`[^`|]+`", "", line) for line in lines if line.startswith("| gained")]
    assert len(cells) == 6 and len(lines) < 30
    assert all(re.fullmatch(r"(\| [\w ]*(<br>for example )? ){4}\|", cell) for cell in cells), cells

    table = run_diff(tmp_path, old, new).stdout
    assert table.count("\n") == 10 and table.isascii() and "\x1b" not in table
    listed = re.search("permission added: (.*)", table)[1]
    assert [json.loads(item) if item[0] == '"' else item
            for item in re.findall(r'("(?:\\.|[^"])*"|.+?)(?:, |$)', listed)] == sorted(hostile)
    assert [row[3] for row in rows(diff_json(tmp_path, old, new))[1:11]] == sorted(hostile)


@pytest.mark.parametrize("form", ["table", "markdown", "json"])
def test_a_review_that_cannot_be_written_is_no_verdict(tmp_path, form):
    sides = save(tmp_path / "old", {}), save(tmp_path / "new", sample("gen2-aws"))

    def run_into(output):
        return subprocess.run([BIN / "stackctl", "diff", *sides, "--fail-on=access", "--format",
                               form], stdout=output, stderr=subprocess.PIPE, text=True, timeout=60)

    with open("/dev/full", "w") as full:
        failed = run_into(full)
    assert failed.returncode == 1 and "standard output: No space left" in failed.stderr
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed:
        assert run_into(closed).returncode == 1


@pytest.mark.parametrize("page", ["README.md", "docs/stackctl/reviewing-access.md"])
def test_the_manuals_examples(page):
    examples = re.findall(r"(?s)\$ stackctl ((?:diff|access) examples.*?)\n(.*?)```",
                          (ROOT / page).read_text())
    assert examples
    for command, shown in examples:
        done = stackctl(*command.split(), cwd=ROOT, code=None)
        assert (done.stdout + done.stderr).startswith(shown)
