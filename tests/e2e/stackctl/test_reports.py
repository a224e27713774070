"""Choosing among the stored reports, and checking them."""
import json

import pytest

from support.control_plane import ControlPlane, stackctl

SENT = [("a", "Create"), ("b", "Create"), ("a", "Update"), ("a", "Update"), ("b", "Delete")]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("reports")) as plane:
        for number, (install, kind) in enumerate(SENT, 1):
            plane.add({"install_id": install})
            body = {"request_type": kind, "number": number}
            assert plane.call(f"/v1/stacks/{install}/phone-home", body).status == 201
    return lambda line, **options: stackctl("reports", "--database", plane.database, *line.split(),
                                            **options)


def test_last_counts_among_what_the_other_options_leave(reports):
    for options, ids in [
        ("--last 1", [5]), ("--last 2", [4, 5]), ("--last 5", [1, 2, 3, 4, 5]),
        (f"--last {2**63 - 1}", [1, 2, 3, 4, 5]), ("--request-type Create", [1, 2]),
        ("--request-type Create --last 1", [2]), ("--install-id a --last 2", [3, 4]),
        ("--install-id b --request-type Update --last 1", []), ("--id 2 --last 1", [2]),
    ]:
        listed = json.loads(reports(f"{options} --format json").stdout)
        assert [entry["id"] for entry in listed] == ids, options


def test_the_last_body_needs_no_id(reports):
    assert reports("--last 1 --format body").stdout == '{"request_type": "Delete", "number": 5}'
    assert json.loads(reports("--last 1 --request-type Update --format body").stdout)["number"] == 4
    assert "no body to print" in reports("--install-id c --last 1 --format body", code=1).stderr
    assert "no report 1 that fits" in reports("--id 1 --request-type Delete", code=1).stderr


def test_expect_fails_with_the_difference(reports):
    for options in ("--expect Create,Create,Update,Update,Delete", "--last 1 --expect Delete",
                    "--install-id b --expect Create,Delete", "--install-id c --expect none"):
        assert reports(options).stderr == ""
    for expected, difference in [
        ("Create,Update", "2 there is Delete instead of Update"),
        ("Delete,Create", "1 there is Create instead of Delete"),
        ("Create", "2 there is Delete instead of nothing"),
        ("Create,Delete,Create", "3 there is nothing instead of Create"),
        ("none", "1 there is Create instead of nothing"),
    ]:
        failed = reports(f"--install-id b --expect {expected}", code=1)
        assert failed.stderr == (
            f"stackctl: expected {expected} but found Create,Delete: in place {difference}\n")
        assert failed.stdout == reports("--install-id b").stdout
    assert "but found none" in reports("--install-id c --expect Create", code=1).stderr
    many = ",".join(["Create"] * 25)
    assert "Create and 5 more but" in reports(f"--expect {many}", code=1).stderr


def test_mistaken_options(reports):
    for options, phrase in [
        ("--expect=", "or none"), ("--expect Create,", "with commas"),
        ("--expect create", "takes Create, Update and Delete"), ("--last 0", "whole number from 1"),
        ("--request-type Read", "one of: Create Update Delete"),
        ("--last 2 --format body", "needs --id or --last 1"),
    ]:
        failed = reports(options, code=2)
        assert phrase in failed.stderr and not failed.stdout
