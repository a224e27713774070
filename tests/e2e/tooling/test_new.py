import os
import shutil
import subprocess

import pytest

from support.compiler import build_env
from support.control_plane import stackctl
from support.paths import BIN, find_cli
from support.registry import snapshot
from support.terraform import CLIS


@pytest.mark.slow
@pytest.mark.parametrize("cli", CLIS)
def test_the_projects_own_test_passes(project, tmp_path, cli):
    done = subprocess.run(["meson", "test", "-C", "build", "--verbose"], cwd=project, text=True,
                          env=build_env(TERRAFORM=find_cli(cli), HOME=tmp_path),
                          capture_output=True)
    assert done.returncode == 0, done.stdout
    assert "Destroy complete! Resources: 1 destroyed" in done.stdout


@pytest.mark.slow
def test_the_projects_own_test_notices_a_broken_update(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy", ignore=shutil.ignore_patterns("build*"))
    source = copy / "src" / "file.c"
    source.write_text(source.read_text().replace('"wb"', '"ab"'))
    env = build_env(TERRAFORM=find_cli("tofu"), HOME=tmp_path)
    subprocess.run(["meson", "setup", "build"], cwd=copy, env=env, check=True)
    done = subprocess.run(["meson", "test", "-C", "build", "--verbose"], cwd=copy, env=env,
                          text=True, capture_output=True)
    assert done.returncode == 1
    assert 'hello.txt does not hold "Hello, world"' in done.stdout


@pytest.mark.slow
def test_a_run_path_is_refused_in_a_standalone_build(project, tmp_path):
    done = subprocess.run(["meson", "setup", tmp_path, "-Dstandalone=true"], cwd=project,
                          env=build_env(), text=True, capture_output=True)
    assert done.returncode == 1 and "take -rpath out of LDFLAGS" in done.stdout


def test_the_address_is_filled_in_everywhere(tmp_path):
    stackctl("provider", "new", "Registry.Example.com:8443/Acme/Dogs2", "--output", tmp_path)
    files = snapshot(tmp_path)
    assert "examples/resources/dogs2_file/resource.tf" in files
    assert b'"registry.example.com:8443/acme/dogs2"' in files["src/main.c"]
    assert not [name for name, text in files.items() if b"@TYPE@" in text or b"@ADDRESS@" in text]


def test_the_examples_are_formatted(project, tf):
    tf.run("fmt", "-check", "-recursive", "-diff", str(project / "examples"))


def test_nothing_is_written_if_one_file_exists(tmp_path):
    (tmp_path / "meson.build").write_text("mine")
    done = stackctl("provider", "new", "acme/pets", "--output", tmp_path, code=1)
    assert "meson.build already exists" in done.stderr
    assert snapshot(tmp_path) == {"meson.build": b"mine"}


@pytest.mark.parametrize("address, message", [
    ("pets", "write NAMESPACE/TYPE"),
    ("https://example.com/acme/pets", "write NAMESPACE/TYPE"),
    ("acme/my_pets", "letters, digits and single dashes"),
    ("acme/my-pets", "would start every resource's name"),
    ("acme/9lives", "starts with a letter"),
    ("acme/terraform-provider-pets", "the type of terraform-provider-pets is pets"),
])
def test_a_bad_address_is_explained(tmp_path, address, message):
    assert message in stackctl("provider", "new", address, cwd=tmp_path, code=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments, code, message", [
    ([], 2, "usage: ./release.sh KITS"),
    (["--signing-key", "KEY"], 2, "usage: ./release.sh KITS"),
    (["nowhere", "--unsigned"], 1, "Run ./prepare-standalone.sh linux_amd64"),
])
def test_the_release_command_says_what_it_lacks(tmp_path, arguments, code, message):
    stackctl("provider", "new", "acme/pets", "--output", tmp_path)
    done = subprocess.run(["./release.sh", *arguments], cwd=tmp_path, text=True,
                          capture_output=True, env=build_env(PATH=f"{BIN}:{os.environ['PATH']}"))
    assert done.returncode == code and message in done.stderr
