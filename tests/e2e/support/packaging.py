"""Reads ELF files, and copies and releases the checkout, for the packaging tests."""
import re
import shutil
import subprocess

from support.paths import ROOT, TOOLS, clean_env, missing

KITS = TOOLS.resolve() / "standalone"
PLATFORMS = ["darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64", "windows_amd64"]
PROVIDERS = ["cloudinit", "script", "stack"]
PROGRAMS = ["stackctl", "terraform-credentials-stack",
            *(f"terraform-provider-{name}" for name in PROVIDERS)]


def run(*command, cwd=None, env=None, code=0):
    """Returns stdout and stderr together."""
    result = subprocess.run(command, cwd=cwd, env=env or clean_env(), text=True, timeout=1800,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == code, result.stdout[-6000:]
    return result.stdout


def needed_libraries(path):
    """Without their versions, and without the C library's parts and the sanitizers."""
    names = set(re.findall(r"\(NEEDED\).*\[(.+?)\.so", run("readelf", "--dynamic", path)))
    return {name for name in names if not re.fullmatch(r"ld-.*|lib(c|m|pthread|\w+san)", name)}


def copy_checkout(destination):
    def ignored(folder, names):
        return [name for name in names
                if folder == str(ROOT) and name.startswith(("build", ".git", ".tools"))]

    return shutil.copytree(ROOT, destination, ignore=ignored, symlinks=True)


def make_release(checkout, umask, options, **env):
    """Runs ./release.sh in a new copy of the checkout, and returns the release's folder."""
    run("sh", "-c", f'umask {umask} && ./release.sh "$@"', "sh", *options,
        cwd=copy_checkout(checkout),
        env=clean_env(STACK_TOOLS=KITS.parent, CCACHE_DISABLE=1, **env))
    return checkout / "build" / "release"


def unpack(release, platform, destination):
    """Unpacks each of the platform's archives below `release` into a folder named for its own."""
    for archive in release.rglob(f"*_{platform}.*"):
        shutil.unpack_archive(archive, destination / archive.parent.name)
    return destination


def formatted_lines(source):
    """As clang-format lays them out, so that no count of lines is met by crowding them."""
    assert "clang-format off" not in source.read_text()
    return run(shutil.which("clang-format") or missing("clang-format"), source).splitlines()
