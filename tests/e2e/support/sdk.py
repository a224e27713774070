"""Reads what Terraform and the core provider report in the SDK's tests."""
import json
from dataclasses import dataclass


@dataclass
class Diagnostic:
    severity: str
    text: str
    # The resource's address where Terraform gives one, else the heading of the block.
    owner: str
    # The line of configuration that it points at.
    code: str


def diagnostics(tf, command, *arguments, code=1, **options):
    """Runs a command with -json; leaves out the warning about dev_overrides."""
    approve = ["-auto-approve"] if command in ("apply", "destroy") else []
    printed = tf.run(command, "-json", *approve, *arguments, code=code, **options).stdout
    if command == "validate":
        entries = json.loads(printed)["diagnostics"]
    else:
        events = [json.loads(line) for line in printed.split("\n") if line]
        entries = [event["diagnostic"] for event in events if event["type"] == "diagnostic"]
    return [
        Diagnostic(entry["severity"], f'{entry["summary"]}: {entry["detail"]}',
                   entry.get("address") or entry.get("snippet", {}).get("context") or "",
                   entry.get("snippet", {}).get("code", "").split("\n")[0].strip())
        for entry in entries if "development overrides" not in entry["summary"]
    ]


def journal(tf):
    path = tf.dir / "journal.log"
    return path.read_text().split("\n")[:-1] if path.exists() else []


def take_journal(tf, *prefixes):
    """The lines since the last call that start with one of `prefixes`."""
    lines = journal(tf)
    (tf.dir / "journal.log").unlink(missing_ok=True)
    return [line for line in lines if line.startswith(prefixes)]


def later(name, value):
    """HCL for `terraform_data.NAME.output`, which is unknown until `value` has been applied."""
    return f'resource "terraform_data" "{name}" {{\n  input = {value}\n}}\n'


def block(heading, *lines):
    return heading + " {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def resource(kind, name, *lines):
    return block(f'resource "{kind}" "{name}"', *lines)


def outputs(**expressions):
    return "".join(block(f'output "{name}"', f"value = {expression}")
                   for name, expression in expressions.items())


def actions(changes):
    """What Terraform.changes found, as {"NAME": "delete create"}, for the core's resources."""
    return {address.split(".", 1)[1]: " ".join(change["actions"])
            for address, change in changes.items() if address.startswith("core_")}
