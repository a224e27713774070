"""Completion and `config --format powershell`, in a real PowerShell."""
import json
import os
import random
import re
import shutil
import subprocess

import pytest

from support.control_plane import stackctl
from support.paths import BIN, DATA, PREFIX, TOOLS, clean_env, missing

pytestmark = pytest.mark.windows

PIECES = [*"$`\"'\\\n\r\t #;&|@(){}%\x01\x1a\x7f\x85é日🚀\u2013\u2028\ufeff", "$(exit 1)",
          "$env:HOME", "${a}", "`n", "<#", "\n\"@", "\n'@", *map(chr, range(0x2018, 0x201F))]


def powershell(script, folder):
    """What the script prints, as JSON."""
    program = (shutil.which("pwsh", path=TOOLS / "pwsh" / "bin") or shutil.which("pwsh")
               or missing("pwsh"))
    (folder / "home").mkdir(exist_ok=True)
    (folder / "home" / "test.ps1").write_text(
        "Set-StrictMode -Version Latest; $ErrorActionPreference = 'Stop'\n" + script)
    done = subprocess.run(
        [program, "-NoProfile", "-NonInteractive", "-File", folder / "home" / "test.ps1"],
        cwd=folder, capture_output=True, encoding="utf-8", timeout=300,
        env=clean_env(HOME=folder / "home", PATH=f"{BIN}{os.pathsep}{os.environ['PATH']}",
                      POWERSHELL_TELEMETRY_OPTOUT=1, POWERSHELL_UPDATECHECK="Off"))
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("reading", ["| Out-String | Invoke-Expression", "| Invoke-Expression",
                                     "> vars.ps1; . ./vars.ps1"])
def test_powershell_reads_the_variables_back_exactly(reading, tmp_path):
    chance = random.Random(1)
    texts = PIECES + ["".join(chance.choices(PIECES, k=chance.randint(2, 7))) for _ in range(400)]
    config = json.loads((DATA / "config" / "gen2-gcp.json").read_bytes())
    config["config"]["install_inputs"] = {f"n{number}": text for number, text in enumerate(texts)}
    config["config"]["install_inputs"]["$(exit 1);"] = "named"
    (tmp_path / "config.json").write_text(json.dumps(config))
    options = ["config", "--from-file", "config.json", "--env-prefix", "X_", "--format"]
    assert stackctl(*options, "powershell", cwd=tmp_path).stdout.isascii()

    found = powershell(f"stackctl {' '.join(options)} powershell 2>$null {reading}\n"
                       "$found = @{}; Get-Item env:X_* | % { $found[$_.Name] = $_.Value }\n"
                       "$found | ConvertTo-Json -EscapeHandling EscapeNonAscii", tmp_path)
    assert [found[f"X_INSTALL_INPUTS_N{number}"] for number in range(len(texts))] == texts
    printed = subprocess.check_output(
        ["sh", "-c", stackctl(*options, "env", cwd=tmp_path, stdin=b"").stdout + b"exec env -0"])
    by_sh = dict(entry.split("=", 1) for entry in printed.decode().split("\0") if entry[:2] == "X_")
    # PowerShell before 7.5 has no empty variables.
    assert {**dict.fromkeys(by_sh, ""), **found} == by_sh


@pytest.mark.parametrize("loading", [
    f". '{PREFIX}/share/powershell/stackctl.ps1'",
    "stackctl completion powershell | Out-String | Invoke-Expression"], ids=["installed", "piped"])
def test_completion(loading, tmp_path):
    (tmp_path / "a plan.json").touch()
    (tmp_path / "a-folder").mkdir()
    paths = {"'./a plan.json'", "./a-folder"}
    # The cursor is at the caret, or else at the end.
    expected = {
        "stackctl ch": {"check", "changes"},
        "stackctl.exe help pro": {"provider"},
        "stackctl provider ": {"new", "install", "docs", "release"},
        "stackctl --v": {"--version"},
        "stackctl config --format tf": {"tfmock", "tfvars", "tfvars-json"},
        "stackctl config --format=po": {"--format=powershell"},
        "stackctl config --format=env --show": {"--show-sensitive"},
        "stackctl config --format e^ --verbose": {"env"},
        "stackctl changes --format ^ x": {"table", "json", "markdown"},
        "stackctl config --install-id f": set(),
        "stackctl config --unknown=f": set(),
        "stackctl phone-home --api-url http://h --verbose u": {"update"},
        "$x = 1; stackctl completion p": {"powershell"},
        "stackctl changes --format json a": paths,
        "stackctl changes 'a p": {"'./a plan.json'"},
        "stackctl provider release one two a": paths,
        "stackctl serve --configs a": {"./a-folder"},
        "stackctl serve --configs a -- cat --fau": set(),
        "stackctl serve --configs=a": {"--configs=./a-folder"},
    }
    for path in ("config", "provider install", "registry publish module"):
        text = stackctl(*path.split(), "--help").stdout
        expected[f"stackctl {path} --"] = set(re.findall(r"^  (?:-h, )?(--[a-z0-9-]+)", text, re.M))
    (tmp_path / "lines").write_text("\n".join(expected))
    found = powershell(loading + """
        $found = @{}
        foreach ($line in Get-Content lines) {
            $result = TabExpansion2 $line.Replace('^', '') "$line^".IndexOf('^')
            $found[$line] = @($result.CompletionMatches | % CompletionText)
        }
        $found | ConvertTo-Json""", tmp_path)
    assert {line: set(offers) for line, offers in found.items()} == expected
