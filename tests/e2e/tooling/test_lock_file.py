"""`provider install --module`, against the lock files that Terraform and OpenTofu write."""
import json
import re
import shutil

import pytest

from support.control_plane import stackctl
from support.executables import elf, mach_o, pe
from support.paths import BIN

STACK = BIN / "terraform-provider-stack"
SCRIPT = BIN / "terraform-provider-script"


class Team:
    """A module that needs nuonco/stack, and builds for this platform and three others."""

    def __init__(self, tf, folder):
        self.tf, self.mirror, self.lock = tf, folder / "mirror", tf.dir / ".terraform.lock.hcl"
        self.others = [mach_o(folder / "a"), pe(folder / "b.exe"), elf(folder / "c", 243)]
        self.require("~> 1.0")
        tf.mirror(self.mirror)

    def require(self, constraint):
        self.tf.write(json.dumps({"terraform": {"required_providers": {
            "stack": {"source": "nuonco/stack", "version": constraint}}}}), "main.tf.json")

    def install(self, *arguments, version="1.0.0", mirror=None, **options):
        return stackctl("provider", "install", *arguments, "--address", "nuonco/stack",
                        "--provider-version", version, "--mirror", mirror or self.mirror,
                        "--module", self.tf.dir, **options).stderr

    def hashes(self):
        return set(re.findall(r'"(h1:.*)"', self.lock.read_text()))

    def own_lock_file(self, version="1.0.0"):
        """What the program itself writes for the mirror's platforms."""
        ours = self.lock.read_bytes()
        self.lock.unlink()
        names = " ".join(map(str, self.mirror.glob(f"*/nuonco/stack/**/*{version}*")))
        platforms = set(re.findall(r"(?:linux|darwin|windows)_[a-z0-9]+", names))
        self.tf.run("providers", "lock", f"-fs-mirror={self.mirror}",
                    *(f"-platform={platform}" for platform in platforms))
        theirs = self.lock.read_bytes()
        self.lock.write_bytes(ours)
        return theirs

    def assert_init_takes_it(self):
        before = self.lock.read_bytes()
        for options in (["-lockfile=readonly"], []):
            assert "Warning" not in self.tf.run("init", *options).text
        assert self.lock.read_bytes() == before


@pytest.fixture
def team(tf, tmp_path):
    return Team(tf, tmp_path)


def test_the_entry_is_the_one_that_the_program_would_write(team, tf):
    team.install(STACK)
    assert not team.lock.exists()
    tf.run("init")
    assert "locked 1.0.0 for darwin_arm64, linux_" in team.install(*team.others)
    assert len(team.hashes()) == 4 and team.lock.read_bytes() == team.own_lock_file()
    team.assert_init_takes_it()

    before = team.hashes()
    team.install(pe(team.others[1], imports=[]))
    assert len(team.hashes() - before) == 1 and team.lock.read_bytes() == team.own_lock_file()
    assert "locked" not in team.install(STACK)

    team.install(STACK, team.others[0], version="1.1.0")
    assert len(team.hashes()) == 2 and team.lock.read_bytes() == team.own_lock_file("1.1.0")
    team.assert_init_takes_it()


def test_a_new_lock_file_serves_either_program(team, tf):
    team.install(STACK, *team.others)
    assert team.lock.read_text().count("provider ") == 2
    assert "Warning" not in tf.run("init").text
    assert team.lock.read_bytes() == team.own_lock_file()
    team.assert_init_takes_it()


def test_a_new_entry_goes_under_the_programs_own_host(team, tf):
    stackctl("provider", "install", SCRIPT, "--mirror", team.mirror)
    (tf.dir / "main.tf.json").unlink()
    tf.require(script="orgads/script")
    tf.run("init")
    tf.require(script="orgads/script", stack="nuonco/stack")
    team.install(STACK, *team.others)
    assert len(team.hashes()) == 5 and team.lock.read_text().count("provider ") == 2
    team.assert_init_takes_it()


def test_each_member_adds_a_build_from_a_mirror_of_their_own(team, tf, tmp_path):
    team.install(STACK)
    tf.run("init")
    team.lock.write_bytes(b"\xef\xbb\xbf" + team.lock.read_bytes().replace(b"\n", b"\r\n"))
    for number, build in enumerate(team.others):
        team.install(build, mirror=tmp_path / f"member{number}")
    team.assert_init_takes_it()
    for number in range(len(team.others)):
        shutil.copytree(tmp_path / f"member{number}", team.mirror, dirs_exist_ok=True)
    assert team.lock.read_bytes() == b"\xef\xbb\xbf" + team.own_lock_file().replace(b"\n", b"\r\n")


def test_zips_and_other_files_in_the_mirror_count(team, tf, tmp_path):
    team.install(STACK)
    tf.run("init")
    (tmp_path / "LICENSE").write_text("Text")
    for folder in team.mirror.glob("*/nuonco/stack"):
        stackctl("provider", "release", pe(tmp_path / "terraform-provider-stack_v1.0.0.exe"),
                 "--include", tmp_path / "LICENSE", "--unsigned", "--output", folder)
        (folder / "1.0.0" / "darwin_arm64").mkdir()
        (folder / "1.0.0" / "darwin_arm64" / "LICENSE").symlink_to(tmp_path / "LICENSE")
    team.install(team.others[0])
    assert len(team.hashes()) == 3 and team.lock.read_bytes() == team.own_lock_file()

    for archive in team.mirror.rglob("*.zip"):
        archive.write_text("damaged")
    assert "takes no account of" in team.install(STACK) and len(team.hashes()) == 3


def test_a_cached_build_gives_way_to_the_installed_one(team, tf, tmp_path):
    team.install(SCRIPT, mirror=tmp_path / "elsewhere")
    tf.mirror(tmp_path / "elsewhere")
    tf.run("init")
    team.install(STACK)
    tf.mirror(team.mirror)
    team.assert_init_takes_it()
    assert "stack_config" in tf.run("providers", "schema", "-json").stdout


def test_a_version_outside_the_constraints_is_left_to_init(team, tf):
    team.install(STACK)
    tf.run("init")
    assert "constraints exclude 2.0.0" in team.install(STACK, *team.others, version="2.0.0")
    assert "nuonco/stack v1.0.0" in tf.run("init").text

    team.require("~> 2.0")
    assert "this command again" in team.install(STACK, version="2.0.0")
    tf.run("init")
    team.install(STACK, version="2.0.0")
    assert len(team.hashes()) == 4 and team.lock.read_bytes() == team.own_lock_file("2.0.0")


@pytest.mark.parametrize("content, message", [
    (b"# Top\n<<<<<<< HEAD\n", "cannot understand line 2"),
    ("# Top\n".encode("utf-16"), "save it as UTF-8")])
def test_a_broken_lock_file_stops_the_installation(tmp_path, content, message):
    (tmp_path / ".terraform.lock.hcl").write_bytes(content)
    done = stackctl("provider", "install", STACK, "--module", tmp_path, "--mirror",
                    tmp_path / "mirror", code=1)
    assert message in done.stderr and not (tmp_path / "mirror").exists()
    assert (tmp_path / ".terraform.lock.hcl").read_bytes() == content
