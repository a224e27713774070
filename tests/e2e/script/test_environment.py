"""The variables that a command gets, and the provider block that adds to them."""
import json
import sys

from support.diagnostics import by_resource, diagnostics
from support.hcl import literal
from support.script import ACTIONS, shell

# Not a shell, which would repair PWD by itself.
PRINT_ENVIRONMENT = [sys.executable, "-c", """import json, os
print(json.dumps({"id": "a", "resource": json.dumps(dict(os.environ))}))"""]


def provider(**maps):
    return 'provider "script" {\n' + "".join(
        f"{name} = {literal(value)}\n" for name, value in maps.items()) + "}\n"


def test_what_a_command_inherits(tf, scripts):
    (tf.dir / "real" / "deep").mkdir(parents=True)
    (tf.dir / "link").symlink_to("real/deep")
    directories = {"here": "", "link": "./real/../link/", "through_link": "link/..",
                   "absolute": str(tf.dir / "real")}
    scripts.write(provider(environment={"REPLACED": "new", "KEPT": None, "EMPTY": "", "A": "b=c"}),
                  **{name: {"create": PRINT_ENVIRONMENT, "working_dir": directory}
                     for name, directory in directories.items()})
    tf.apply(env={"REPLACED": "old", "KEPT": "old", "PLUGIN_OF_MINE": "1", "PWD": "/"})
    seen = {name: json.loads(scripts.stored(name)["resource"]) for name in directories}
    home = tf.dir.resolve()
    assert {name: variables["PWD"] for name, variables in seen.items()} == {
        "here": str(home), "link": f"{home}/link", "through_link": f"{home}/real",
        "absolute": f"{tf.dir}/real"}
    assert [seen["here"][name] for name in ("REPLACED", "KEPT", "EMPTY", "A")] == [
        "new", "old", "", "b=c"]
    assert [name for name in seen["here"]
            if name.startswith(("PLUGIN_", "TF_PLUGIN_"))] == ["PLUGIN_OF_MINE"]


def test_programs_are_looked_up_on_the_configured_path(tf, scripts):
    tf.write("""#!/bin/sh\necho '{"id": "mine"}'""", "bin/own-tool")
    (tf.dir / "bin" / "own-tool").chmod(0o755)
    scripts.write(provider(environment={"PATH": str(tf.dir / "bin")}), a={"create": ["own-tool"]})
    tf.apply()
    assert scripts.stored("a")["id"] == "mine"


def test_a_credential_reaches_every_command_and_nothing_else(tf, scripts):
    block = """
      variable "token" {}
      provider "script" { sensitive_environment = { TOKEN = var.token } }"""
    tf.env.update(TF_VAR_token="marker-one\nmarker-two\n", TF_LOG="trace", TF_LOG_PATH="log.txt")
    tf.write('printf "%s %s" "$2" "$TOKEN" >> seen; echo "using $TOKEN" >&2\n'
             + scripts.text("tool.sh"), "tool.sh")
    scripts.write(block, a={})
    tf.apply()
    scripts.write(block, a={"working_dir": "."},
                  trimmed={"create": shell('echo refused: $TOKEN >&2; exit 1')},
                  straddling={"create": shell('printf "%s%8175s" "$TOKEN" end >&2; exit 1')})
    result = tf.apply("-json", code=1)
    assert "marker" not in result.text + scripts.text("terraform.tfstate")
    errors = by_resource(result)
    assert "refused: *** ***" in errors["trimmed"]["text"]
    assert "stderr:\n***\n***\n" in errors["straddling"]["text"]
    tf.destroy()
    for action in ACTIONS:
        assert f"{action} marker-one\nmarker-two\n" in scripts.text("seen")
    assert "using ***" in scripts.text("log.txt") and "marker" not in scripts.text("log.txt")


def test_no_command_runs_while_the_environment_is_unknown(tf, scripts):
    scripts.create("a")
    scripts.on("a", "target_state", 'printf %s "$WANTED"')
    scripts.write("""
      resource "terraform_data" "later" { input = "v2" }
      provider "script" { environment = { WANTED = terraform_data.later.output } }""", a={})
    assert tf.changes()["script.a"]["after_unknown"]["resource"]
    assert scripts.calls("a") == []
    tf.apply("saved.tfplan")
    assert scripts.calls("a")[-1] == ["update", "id-1", "v2"]


def test_invalid_variables(tf, scripts):
    scripts.write(provider(
        environment={"A=B": "", "PWD": "/", "TWICE": "1", "LARGE": "x" * 131072},
        sensitive_environment={"TWICE": "marker", "BINARY": "marker\0"}), a={})
    text = " ".join(entry["text"] for entry in diagnostics(tf.plan("-json", code=1)))
    for phrase in ('hold "="', "Set working_dir", "TWICE is in both", "LARGE is 131078 bytes",
                   "BINARY holds a NUL"):
        assert phrase in text
    assert "marker" not in text
