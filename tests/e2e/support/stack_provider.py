"""Builds modules for the stack provider, and reads Terraform's diagnostics about them."""
import json

from support.mock_server import Reply
from support.paths import DATA

TOKEN = "token-4f1c9e"
PHONE_HOME_ID = "phsecret7d2a51"


def gen1_config_path(phone_home_id):
    return f"/v1/stack-runs/{phone_home_id}/config"


def gen1_report_path(install_id, phone_home_id):
    return f"/v1/installs/{install_id}/phone-home/{phone_home_id}"


def config_path(install_id):
    return f"/v1/stacks/{install_id}/config"


def report_path(install_id):
    return f"/v1/stacks/{install_id}/phone-home"


def config_reply(**fields):
    return Reply(body={"config": fields})


def accept_report(request):
    return Reply(200 if request.json["request_type"] == "Delete" else 201, {})


def refusal(status, description):
    return Reply(status, {"error": description, "user_error": True, "description": description})


def case(name):
    """A config route's answer, and the attributes expected from it."""
    folder = DATA / "config"
    return ((folder / f"{name}.json").read_bytes(),
            json.loads((folder / f"{name}.flat.json").read_text()))


class Hcl(str):
    """An expression, where other values are written as literals."""


def literal(value):
    if isinstance(value, Hcl):
        return value
    return json.dumps(value, ensure_ascii=False).replace("${", "$${")


def block(header, **arguments):
    """Arguments that are None are left out."""
    lines = "".join(f"  {name} = {literal(value)}\n" for name, value in arguments.items()
                    if value is not None)
    return f"{header} {{\n{lines}}}\n"


def provider(**arguments):
    return block('provider "stack"', **arguments)


def aliased(alias):
    return Hcl(f"stack.{alias}")


def read(name, **arguments):
    return block(f'data "stack_config" "{name}"', **arguments)


def report(name, **arguments):
    return block(f'resource "stack_phone_home" "{name}"',
                 **{"install_id": name, "phone_home_type": "gcp", "payload": "{}", **arguments})


def gen2_report(server, name, **arguments):
    """A report about the install `name`, which `server` accepts."""
    server.on(report_path(name), accept_report)
    return report(name, phone_home_url=server.url + report_path(name), **arguments)


class Diagnostic:
    def __init__(self, entry):
        snippet = entry.get("snippet", {})
        self.severity, self.summary = entry["severity"], entry["summary"]
        self.detail = entry["detail"]
        # The name of the block that it is about, and the first word of the line that it marks.
        self.name = entry.get("address", snippet.get("context") or "").replace('"', "") \
            .replace(" ", ".").split(".")[-1]
        self.argument = snippet.get("code", "").strip().split(" ")[0]

    def __repr__(self):
        return f"<{self.severity} at {self.name}.{self.argument}: {self.summary}: {self.detail}>"


def diagnose(command, *arguments, **options):
    """Runs tf.plan, tf.apply or tf.destroy, and gives each block's diagnostic by its name."""
    events = map(json.loads, command("-json", *arguments, **options).stdout.splitlines())
    found = [Diagnostic(event["diagnostic"]) for event in events if event["type"] == "diagnostic"]
    return {entry.name: entry for entry in found if "development overrides" not in entry.summary}
