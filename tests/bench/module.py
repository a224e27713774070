"""A Terraform module that takes one provider from a filesystem mirror of its own."""
import json
import platform
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from meter import Meter, Usage, meter_env, read_usage

SOURCES = {"cats": "demo/cats", "cloudinit": "hashicorp/cloudinit", "stack": "nuonco/stack"}
PLATFORM = "linux_" + {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]


class Runner(NamedTuple):
    """What modules share."""
    cli: str
    folder: Path
    meter: Meter


class Module:
    def __init__(self, runner: Runner, provider: Path, text: str, metered: bool = True) -> None:
        self.cli, self.dir = runner.cli, Path(tempfile.mkdtemp(dir=runner.folder))
        self.usage_log = self.dir / "usage.log"
        name = provider.name.removeprefix("terraform-provider-").split("_")[0]
        package = self.dir / "mirror" / "bench.test" / SOURCES[name] / "1.0.0" / PLATFORM
        package.mkdir(parents=True)
        shutil.copy(runner.meter.program if metered else provider,
                    package / f"terraform-provider-{name}")

        required = {"required_providers": {name: {"source": f"bench.test/{SOURCES[name]}"}}}
        (self.dir / "required.tf.json").write_text(json.dumps({"terraform": required}))
        (self.dir / "main.tf").write_text(text)
        (self.dir / "cli.tfrc").write_text(
            'provider_installation {\n'
            f'  filesystem_mirror {{\n    path = "{self.dir / "mirror"}"\n  }}\n}}\n')
        self.env = {"HOME": str(self.dir), "TF_CLI_CONFIG_FILE": str(self.dir / "cli.tfrc"),
                    "CHECKPOINT_DISABLE": "1", "TF_INPUT": "0", "TF_CLI_ARGS": "-no-color",
                    **meter_env(provider, self.usage_log)}
        self.run("init")

    def run(self, *arguments: str) -> float:
        """Returns the wall time."""
        start = time.perf_counter()
        result = subprocess.run([self.cli, *arguments], cwd=self.dir, env=self.env, text=True,
                                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if result.returncode != 0:
            raise RuntimeError(f"{self.cli} {arguments[0]} failed:\n{result.stderr[-2000:]}")
        return time.perf_counter() - start

    def usage(self, *arguments: str) -> Usage:
        """Runs from an empty state. The smallest launch is one that only served its schema."""
        (self.dir / "terraform.tfstate").unlink(missing_ok=True)
        self.usage_log.write_text("")
        self.run(*arguments)
        return read_usage(self.usage_log)
