import shutil

import pytest

from support.control_plane import stackctl
from support.paths import BIN, GO_CLOUDINIT_PLUGINS, missing
from support.registry import snapshot

STACK = BIN / "terraform-provider-stack"


def install(home, *arguments, env=None, **options):
    return stackctl("provider", "install", *arguments, env={"HOME": home, **(env or {})}, **options)


def rebuilt(executable, folder):
    """The same provider and version in other bytes."""
    copy = shutil.copy(executable, folder)
    with open(copy, "ab") as file:
        file.write(b"rebuilt")
    return copy


def without_direct(config):
    """A printed CLI config, less its way to the public registries."""
    before, found, _ = config.partition("  direct {")
    assert found
    return before + "}\n"


def test_install_apply_rebuild_and_apply_again(tf, project, pets, tmp_path):
    tf.write((project / "examples" / "main.tf").read_text().partition("\n\n")[2])
    tf.require(pets="acme/pets", stack="nuonco/stack")
    tf.mirror(tf.home / ".terraform.d" / "plugins")
    config = tf.cli_config.read_text()
    for executable in (pets, STACK):
        done = install(tf.home, executable, "--module", tf.dir,
                       env={"TF_CLI_CONFIG_FILE": tf.cli_config})
        assert done.stdout == "" and "warning" not in done.stderr
    tf.run("init")
    tf.apply()
    assert (tf.dir / "hello.txt").read_text() == "Hello, world\n"

    lock = tf.dir / ".terraform.lock.hcl"
    locked = lock.read_text()
    install(tf.home, pets, "--module", tf.dir)
    assert lock.read_text() == locked

    other = rebuilt(pets, tmp_path)
    assert "--module FOLDER" in install(tf.home, other).stderr
    assert "checksums" in tf.run("init", "-upgrade", code=1).text

    assert "locked 0.1.0 for linux_" in install(tf.home, other, "--module", tf.dir).stderr
    assert lock.read_text().endswith(locked[locked.rindex('provider "'):])
    tf.run("init", "-lockfile=readonly")
    tf.assert_no_changes()
    assert tf.cli_config.read_text() == config


def test_printed_configs_work_for_an_awkward_path(tf, project, pets, tmp_path):
    shutil.copy(project / "examples" / "main.tf", tf.dir)
    folder = tmp_path / 'a "b" {c \\ é \x9b\u202e\udc9b'
    folder.mkdir()
    done = install(tf.home, shutil.copy(pets, folder), "--dev-overrides")
    assert not (tf.home / ".terraform.d").exists()
    tf.cli_config.write_text(without_direct(done.stdout))
    assert "pets_file.hello will be created" in tf.plan().text

    done = install(tf.home, pets, "--mirror", folder / "mirror")
    tf.cli_config.write_text(without_direct(done.stdout))
    assert "acme/pets v0.1.0" in tf.run("init").text


def test_a_dollar_sign_suits_a_mirror_but_no_override(tf, tmp_path):
    folder = tmp_path / "$HOME ${HOME}"
    done = install(tf.home, STACK, "--mirror", folder)
    assert "warning" not in done.stderr
    tf.cli_config.write_text(without_direct(done.stdout))
    tf.require(stack="nuonco/stack")
    assert "Installed nuonco/stack" in tf.run("init").text

    done = install(tf.home, shutil.copy(STACK, folder), "--dev-overrides", code=1)
    assert "for a variable" in done.stderr and not done.stdout


def test_a_named_host_gets_the_only_copy(tmp_path):
    install(tmp_path, STACK, "--address", "Example.test/me/mine", "--provider-version", "v2.0.0")
    (path,) = snapshot(tmp_path / ".terraform.d" / "plugins")
    assert path.startswith("example.test/me/mine/2.0.0/linux_")
    assert path.endswith("/terraform-provider-mine_v2.0.0")


def test_a_go_provider_needs_only_its_address(tf):
    found = list(GO_CLOUDINIT_PLUGINS.rglob("terraform-provider-cloudinit_v*"))
    executable = found[0] if found else missing("the Go cloudinit provider")
    assert "give its address with --address" in install(tf.home, executable, code=1).stderr
    install(tf.home, executable, "--address", "hashicorp/cloudinit")
    tf.mirror(tf.home / ".terraform.d" / "plugins")
    tf.require(cloudinit="hashicorp/cloudinit")
    assert f"cloudinit {executable.name.rpartition('_')[2]}" in tf.run("init").text


@pytest.mark.parametrize("name", [".terraformrc", ".tofurc"])
def test_a_config_that_hides_the_default_folder_is_pointed_out(tmp_path, name):
    config = 'provider_installation {\n  filesystem_mirror { path = "/elsewhere" }\n}\n'
    (tmp_path / name).write_text(config)
    done = install(tmp_path, STACK)
    assert f"{name} has a provider_installation block" in done.stderr
    assert f'"{tmp_path}/.terraform.d/plugins"' in done.stdout
    assert (tmp_path / name).read_text() == config


def test_mistakes_are_explained_and_install_nothing(tmp_path):
    home = tmp_path / "home"
    script = tmp_path / "script"
    script.write_text("#!/bin/sh\nexit 1\n")
    script.chmod(0o755)
    program = shutil.copy(shutil.which("false"), tmp_path / "program")
    for arguments, code, message in [
        ([tmp_path / "absent"], 1, "No such file"),
        ([tmp_path], 1, "name the built file"),
        ([script, "--address", "acme/pets"], 2, "not an ELF, PE or Mach-O executable"),
        ([program, "--address", "acme/pets"], 2, "give --provider-version"),
        ([program, "--address", "acme/pets", "--dev-overrides"], 1, "terraform-provider-pets"),
        ([STACK, "--provider-version", "1.0"], 2, "MAJOR.MINOR.PATCH"),
        ([STACK, "--module", script], 2, "not a module's folder"),
        ([STACK, "--dev-overrides", "--mirror", home], 2, "installs nothing"),
        ([STACK, "--mirror", script / "below"], 1, "Not a directory"),
    ]:
        assert message in install(home, *arguments, code=code).stderr
    assert "HOME is not set" in install("", STACK, code=1).stderr
    assert not home.exists()
