"""Runs `stackctl diff` on configs that a test has made."""
import json

from support.control_plane import stackctl
from support.paths import DATA


def sample(name):
    """The object under "config" in tests/data/config/NAME.json."""
    return json.loads((DATA / "config" / f"{name}.json").read_text(encoding="utf-8"))["config"]


def save(path, side):
    """A dict is a config, text is the whole file, and a path is there already."""
    if not isinstance(side, (dict, str)):
        return side
    path.write_text(side if isinstance(side, str) else json.dumps({"config": side}),
                    encoding="utf-8")
    return path


def printed(folder, config, form, *options):
    return stackctl("config", "--from-file", save(folder / "source", config), "--format", form,
                    *options, stdin=b"").stdout.decode()


def run_diff(folder, old, new, *options, **settings):
    return stackctl("diff", save(folder / "old", old), save(folder / "new", new), *options,
                    **settings)


def diff_json(folder, old, new, *options):
    """Also checks that the gate agrees with the list."""
    done = run_diff(folder, old, new, "--format", "json", "--fail-on", "access", *options,
                    code=None)
    assert done.returncode in (0, 5), done.stderr
    result = json.loads(done.stdout)
    counts = any(change["effect"] in ("gained", "changed") for change in result["changes"])
    assert result["new_access"] == counts == (done.returncode == 5)
    return result


def rows(result):
    """Each change as (effect or section, path, "KIND ACTION", the new value or else the old)."""
    return [(change["effect"] or change["section"], change["path"],
             f'{change["kind"]} {change["action"]}',
             change["old"] if change["new"] is None else change["new"])
            for change in result["changes"]]
