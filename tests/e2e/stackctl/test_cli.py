"""Usage errors, and what is generated from the table of commands."""
import functools
import json
import os
import re
import shutil
import subprocess

import pytest

from support.control_plane import stackctl
from support.paths import BIN, DATA, PREFIX, ROOT, clean_env, missing

BASH_SCRIPT = PREFIX / "share" / "bash-completion" / "completions" / "stackctl.bash"
ZSH_FOLDER = PREFIX / "share" / "zsh" / "site-functions"


@functools.cache
def helps(*path):
    """The help of this command and of every one below it."""
    found = {path: stackctl(*path, "--help").stdout}
    for name in commands_in(found[path]):
        found.update(helps(*path, name))
    return found


def commands_in(text):
    section = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  (\S+)", section, re.M)


def options_in(text):
    section = text.partition("\nOptions:\n")[2].partition("\n\n")[0]
    return set(re.findall(r"^  (?:-h, )?(--[a-z0-9-]+)", section, re.M))


def test_version_and_help():
    assert re.fullmatch(r"stackctl \d+\.\d+\.\d+\n", stackctl("--version").stdout)
    assert stackctl("help", "provider", "new").stdout == helps()["provider", "new"]
    assert stackctl("config", "--format", "wrong", "-h").stdout == helps()["config", ]
    assert stackctl(code=2).stderr == helps()[()]
    assert re.search(r"2 +Usage.*3 +Refused.*4 +Unreachable", helps()[()], re.S)


def test_every_command_has_examples_that_use_real_options():
    for path, text in helps().items():
        examples = text.partition("\nExamples:\n")[2].replace("\\\n", " ")
        assert examples or commands_in(text), path
        for line in re.findall(r"stackctl ([^|\n]*)", examples):
            used = max((known for known in helps() if tuple(line.split()[:len(known)]) == known),
                       key=len)
            given = set(re.findall(r"(?<!\S)--[a-z0-9-]+", line))
            assert given <= options_in(helps()[used]), line


def test_the_manual_names_only_options_that_exist():
    manual = "".join(page.read_text() for page in (ROOT / "docs/stackctl").iterdir())
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]+", manual))
    # These two are the credentials helper's and the AWS CLI's.
    known = set().union(*map(options_in, helps().values()), ["--file", "--filter"])
    assert len(named) > 20 and named - known == set()


@pytest.mark.parametrize("arguments, phrase", [
    ("confg", "unknown command 'confg'"),
    ("--api-url=SECRET config", "a command must come before --api-url"),
    ("config --phone-home-ids=SECRET", "unknown option --phone-home-ids"),
    ("config --install SECRET", "unknown option --install"),
    ("config SECRET", "too many arguments"),
    ("config", "give --install-id"),
    ("config --install-id", "--install-id needs a value"),
    ("config --install-id --show-sensitive", "--install-id needs a value"),
    ("config --install-id a --install-id b", "more than once"),
    ("config --show-sensitive=no", "takes no value"),
    ("config --format SECRET", "must be one of: json"),
    ("config --install-id a --api-url=", "--api-url is empty"),
    ("config --install-id a --timeout-seconds 1x", "whole number from 1 to 3600"),
    ("config --install-id a --api-url http://127.0.0.1:1/v1", "must stop before /v1"),
    ("config --phone-home-id SECRET --phone-home-id-file f", "not both"),
    ("config --from-file f --install-id a", "not both"),
    ("config --from-file f --env-prefix a;b", "--env-prefix takes"),
    ("phone-home", "KIND is missing"),
    ("phone-home create --phone-home-id SECRET", "--install-id is required"),
    ("phone-home create --install-id a", "--phone-home-type is required"),
    ("phone-home create --dry-run --payload {} --payload-file f", "only one of"),
    ("phone-home create --dry-run --resource a", "need --from-terraform"),
    ("phone-home create --dry-run --payload-file - --inputs-file -", "standard input"),
    ("phone-home create --dry-run --payload {} --input SECRET", "NAME=VALUE"),
    ("phone-home create --dry-run --payload [\"SECRET\"]", "must be a JSON object"),
    ("phone-home create --install-id a --phone-home-type --help", "needs a value"),
    ("serve", "--configs is required"),
])
def test_usage_errors_say_what_is_wrong_and_quote_no_value(arguments, phrase):
    failed = stackctl(*arguments.split(), code=2)
    assert phrase in failed.stderr and "SECRET" not in failed.stderr and not failed.stdout


def test_an_options_value_never_asks_for_help():
    done = stackctl("phone-home", "create", "--phone-home-type", "-h", "--dry-run", "--payload={}")
    assert json.loads(done.stdout) == {} and "phone_home_type -h" in done.stderr
    for before in ["--dry-run"], ["--phone-home-type=aws"], ["--phone-home-type", "-h"]:
        assert stackctl("phone-home", *before, "-h").stdout == helps()["phone-home", ]


def test_a_double_dash_ends_the_options():
    assert "cannot read --help" in stackctl("changes", "--", "--help", code=1).stderr


@pytest.mark.parametrize("arguments", [
    ["--version"], ["man"], ["config", "--from-file", DATA / "config" / "gen2-gcp.json"],
    ["serve", "--configs", ".", "--listen", "127.0.0.1:0"],
    ["check", "--install-id", "inl", "--api-url", "PLANE"],
])
def test_a_failed_write_is_an_error(arguments, tmp_path, plane):
    arguments = [plane.url if word == "PLANE" else word for word in arguments]

    def run_into(output):
        return subprocess.run([BIN / "stackctl", *arguments], stdout=output, stderr=subprocess.PIPE,
                              text=True, env=clean_env(), cwd=tmp_path, timeout=60)

    with open("/dev/full", "w") as full:
        failed = run_into(full)
    assert failed.returncode == 1 and "standard output: No space left" in failed.stderr
    reader, writer = os.pipe()
    os.close(reader)
    failed = run_into(writer)
    os.close(writer)
    assert failed.returncode == 1 and "standard output" not in failed.stderr


def test_the_man_page_renders_cleanly_and_is_complete():
    groff = shutil.which("groff") or missing("groff")
    page = subprocess.run(
        [groff, "-man", "-ww", "-Tascii", "-P-cbou", PREFIX / "share/man/man1/stackctl.1"],
        capture_output=True, text=True, check=True)
    assert page.stderr == ""
    for path, text in helps().items():
        assert " ".join(["stackctl", *path]) in page.stdout
        assert options_in(text) - {"--help", "--version"} <= set(re.findall(r"--[a-z0-9-]+",
                                                                            page.stdout))
    assert """--payload '{"vpc_id": "vpc-0example"}'""" in page.stdout


def bash_offers(folder, *words):
    script = ('source "$1"; shift; COMP_WORDS=(stackctl "$@"); COMP_CWORD=$#; _stackctl;'
              'printf "%s\\n" "${COMPREPLY[@]}"')
    printed = subprocess.check_output(["bash", "-c", script, "bash", BASH_SCRIPT, *words],
                                      cwd=folder, text=True)
    return set(printed.splitlines()) - {""}


def test_bash_completion(tmp_path):
    (tmp_path / "a plan.json").touch()
    (tmp_path / "a-folder").mkdir()
    for path, text in helps().items():
        assert bash_offers(tmp_path, *path, "--") == options_in(text)
        assert set(commands_in(text)) <= bash_offers(tmp_path, *path, "")
    for words, expected in [
        (["ch"], {"check", "changes"}),
        (["config", "--format", "tf"], {"tfmock", "tfvars", "tfvars-json"}),
        (["config", "--format", "=", "e"], {"env"}),
        (["changes", "--format", "="], {"table", "json", "markdown"}),
        (["config", "--install-id", ""], set()),
        (["phone-home", "--api-url", "http", ":", "//h", "--verbose", "u"], {"update"}),
        (["changes", "--format", "json", "a"], {"a plan.json", "a-folder"}),
        (["serve", "--configs", "a"], {"a-folder"}),
    ]:
        assert bash_offers(tmp_path, *words) == expected, words


# Completion runs only inside the line editor, so each line is typed at a terminal, then Tab.
ZSH_DRIVER = r"""
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell "autoload -U compinit; $1; bindkey -e
show() { print -rn -- '<<'\$BUFFER'>''>'; BUFFER= }; zle -N show; bindkey '^T' show
print RE''ADY"
zpty -r shell out '*READY*'
for line in "${@:2}"; do
  zpty -wn shell "stackctl $line"$'\t\C-t'
  zpty -r shell out '*<<stackctl*>>*'
  print -r -- "${${out##*<<stackctl }%%>>*}"
done
zpty -d shell
"""


@pytest.mark.parametrize("loading", [f"fpath=({ZSH_FOLDER} $fpath); compinit -uD",
                                     f"compinit -uD; source {ZSH_FOLDER}/_stackctl"],
                         ids=["fpath", "sourced"])
def test_zsh_completion(tmp_path, loading):
    zsh = shutil.which("zsh") or missing("zsh")
    (tmp_path / "plan.json").touch()
    expected = {"pho": "phone-home", "phone-home --verbose u": "phone-home --verbose update",
                "config --show": "config --show-sensitive", "changes pl": "changes plan.json",
                "config --format=e": "config --format=env", "registry se": "registry serve",
                "registry serve --lis": "registry serve --listen="}
    printed = subprocess.check_output(
        [zsh, "-fc", ZSH_DRIVER, "zsh", loading, *expected], cwd=tmp_path, text=True, timeout=120,
        env=clean_env(HOME=tmp_path, TERM="vt100"))
    assert [line.strip() for line in printed.splitlines()] == list(expected.values())
