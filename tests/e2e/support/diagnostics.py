"""Terraform's diagnostics as data, so that one run can check many resources."""
import json


def diagnostics(result):
    """From a command that ran with -json: each one's `text` joins its summary and detail."""
    lines = (json.loads(line) for line in result.stdout.splitlines() if line.startswith("{"))
    found = [line["diagnostic"] for line in lines if line["type"] == "diagnostic"]
    return [{**entry, "text": f'{entry["summary"]}: {entry["detail"]}'} for entry in found]


def by_resource(result, severity="error"):
    """The diagnostics of each resource, by the last part of its address."""
    found = {}
    for entry in diagnostics(result):
        if entry["severity"] == severity and "address" in entry:
            found.setdefault(entry["address"].split(".")[-1], entry)
    return found


def pointed_at(diagnostic):
    """The first line of the source text that the diagnostic marks, and what precedes it there."""
    return diagnostic["snippet"]["code"].splitlines()[0].strip()
