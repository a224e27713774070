"""Drives a real terraform or tofu in a folder of its own, with no way to reach a registry."""
import functools
import json
import subprocess
from pathlib import Path

import pytest

from support.paths import BIN, clean_env, find_cli, which_cli

SOURCES = {"stack": "nuonco/stack", "script": "orgads/script", "cloudinit": "hashicorp/cloudinit"}
TIMEOUT_SECONDS = 600
# Where OpenTofu is the only CLI, its runs repeat nothing.
CLIS = ["terraform",
        pytest.param("tofu", marks=[pytest.mark.tofu_repeat] if which_cli("terraform") else [])]


@functools.cache
def version_of(program):
    printed = subprocess.check_output([program, "version"], env=clean_env(), text=True)
    return tuple(int(part) for part in printed.split()[1].lstrip("v").split(".")[:2])


class Result:
    def __init__(self, process):
        self.code, self.stdout, self.stderr = process.returncode, process.stdout, process.stderr
        # Terraform wraps diagnostics, so phrases are matched with white space collapsed.
        self.text = " ".join((self.stdout + self.stderr).split())


class Terraform:
    """Providers come from dev_overrides, so `init` is needed only for modules."""

    def __init__(self, name, folder):
        self.name, self.program = name, find_cli(name)
        self.dir = Path(folder) / "module"
        self.home = Path(folder) / "home"
        self.dir.mkdir(parents=True)
        self.home.mkdir()
        self.cli_config = self.home / "cli.tfrc"
        self.env = clean_env(HOME=self.home, TF_CLI_CONFIG_FILE=self.cli_config,
                             TF_IN_AUTOMATION=1, TF_INPUT=0, TF_CLI_ARGS="-no-color")
        self.override({source: BIN for source in SOURCES.values()})

    def override(self, folders):
        """Takes each provider source from the folder that holds its executable."""
        lines = "".join(f'    "{source}" = "{folder}"\n' for source, folder in folders.items())
        self.cli_config.write_text(
            f"provider_installation {{\n  dev_overrides {{\n{lines}  }}\n}}\n")

    def mirror(self, folder):
        """Takes providers from a filesystem mirror instead; needs `init`."""
        self.cli_config.write_text(
            f'provider_installation {{\n  filesystem_mirror {{\n    path = "{folder}"\n  }}\n}}\n')

    def needs(self, terraform, tofu):
        """Skips on a release from before a feature; None where no release has it."""
        least = tofu if self.name == "tofu" else terraform
        if least is None or version_of(self.program) < least:
            pytest.skip(f"this {self.name} lacks the feature")

    def require(self, **sources):
        """Writes required_providers: require(stack="nuonco/stack")."""
        providers = {name: {"source": source} for name, source in sources.items()}
        self.write(json.dumps({"terraform": {"required_providers": providers}}), "required.tf.json")

    def write(self, text, name="main.tf"):
        (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
        (self.dir / name).write_text(text)

    def start(self, *arguments, **options):
        """In its own process group, so that a test can send it Ctrl-C."""
        return subprocess.Popen([self.program, *arguments], cwd=self.dir, env=self.env, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                start_new_session=True, **options)

    def run(self, *arguments, code=0, env=None):
        """Asserts the exit status, unless `code` is None."""
        result = Result(subprocess.run(
            [self.program, *arguments], cwd=self.dir, env={**self.env, **(env or {})}, text=True,
            errors="replace", capture_output=True, timeout=TIMEOUT_SECONDS))
        assert code in (None, result.code), result.stdout[-6000:] + result.stderr[-6000:]
        return result

    def plan(self, *arguments, **options):
        return self.run("plan", *arguments, **options)

    def apply(self, *arguments, **options):
        return self.run("apply", "-auto-approve", *arguments, **options)

    def destroy(self, *arguments, **options):
        return self.run("destroy", "-auto-approve", *arguments, **options)

    def assert_no_changes(self, *arguments, **options):
        return self.plan("-detailed-exitcode", *arguments, **options)

    def changes(self, *arguments):
        """The planned `change` of each resource, by address."""
        self.plan("-out=saved.tfplan", *arguments)
        plan = json.loads(self.run("show", "-json", "saved.tfplan").stdout)
        return {entry["address"]: entry["change"] for entry in plan.get("resource_changes", [])}

    def state(self):
        path = self.dir / "terraform.tfstate"
        return json.loads(path.read_text() or "{}") if path.exists() else {}

    def outputs(self):
        return {name: entry["value"] for name, entry in self.state().get("outputs", {}).items()}

    def instances(self, address):
        """What the state holds for "TYPE.NAME" or "data.TYPE.NAME"."""
        return [
            instance
            for resource in self.state().get("resources", [])
            for instance in resource["instances"]
            if address == ("data." if resource["mode"] == "data" else "")
            + f'{resource["type"]}.{resource["name"]}'
        ]

    def attributes(self, address):
        (instance,) = self.instances(address)
        return instance["attributes"]
