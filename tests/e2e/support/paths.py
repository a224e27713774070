"""Where the tests find the checkout, the installed product and the programs they drive."""
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
DATA = ROOT / "tests" / "data"
EXAMPLES = ROOT / "examples"
PREFIX = Path(os.environ.get("STACK_PREFIX", ROOT / "build" / "prefix")).resolve()
BIN = PREFIX / "bin"
TOOLS = Path(os.environ.get("STACK_TOOLS", ROOT / ".tools"))
GO_CLOUDINIT_PLUGINS = TOOLS / "env" / "plugins"


def missing(what, group="test"):
    """A missing prerequisite fails in CI, and skips elsewhere."""
    message = f"{what} is not installed; run ./setup.sh {group}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def which_cli(name):
    """`terraform`, `tofu`, or `old-terraform` (1.5, from before ephemeral values)."""
    if name == "old-terraform":
        return shutil.which("terraform", path=TOOLS / "old" / "bin")
    return shutil.which(name, path=TOOLS / "env" / "bin") or shutil.which(name)


def find_cli(name):
    return which_cli(name) or missing(name)


def clean_env(**extra):
    """The environment without anything that could point a test at another host."""
    dropped = ("NUON_", "TF_", "ACTIONS_", "SSL_CERT_", "CURL_CA_", "XDG_", "CLOUDINIT_")
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(dropped) and not name.lower().endswith("_proxy")
    }
    # A test that forgets api_url reaches a closed loopback port, not the hosted control plane.
    env.update(CHECKPOINT_DISABLE="1", NUON_API_URL="http://127.0.0.1:1")
    env.update({name: str(value) for name, value in extra.items()})
    return env
