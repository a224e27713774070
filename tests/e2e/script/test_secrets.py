"""A value of sensitive_environment reaches neither a plan nor the state through a result."""
import json
from urllib.parse import quote

from support.diagnostics import by_resource
from support.hcl import literal
from support.script import shell

SECRET = 'marker"pä\\ss/<word>'
PRINTED = {
    "plain": f"password={SECRET};",
    "json": json.dumps({"password": SECRET}),
    "json_twice": json.dumps([json.dumps({"password": SECRET})]),
    "url": f"postgres://me:{quote(SECRET, safe='')}@db",
}


def provider(name="sensitive_environment", **variables):
    return f'provider "script" {{ {name} = {literal(variables)} }}'


def result(resource, id="id-1"):
    return json.dumps({"id": id, "resource": resource})


def assert_refused(scripts, done, names):
    errors = by_resource(done)
    assert errors.keys() == set(names)
    for error in errors.values():
        assert "printed the value of TOKEN, from sensitive_environment" in error["text"]
    assert "marker" not in done.text + scripts.text("terraform.tfstate")


def test_from_create_the_object_is_kept_without_the_secret(tf, scripts):
    for name, text in PRINTED.items():
        scripts.prints(name, "create", result(text))
    scripts.write(provider(TOKEN=SECRET + "\n"), **dict.fromkeys(PRINTED, {}))
    assert_refused(scripts, tf.apply("-json", code=1), PRINTED)
    for name in PRINTED:
        (instance,) = tf.instances(f"script.{name}")
        assert (instance["status"], instance["attributes"]["resource"]) == ("tainted", "")
    tf.destroy()
    for name in PRINTED:
        assert scripts.calls(name)[-1][:2] == ["delete", "id-1"]


def test_from_read_or_target_state_the_state_stays(tf, scripts):
    names = [f"{action}_{name}" for action in ("read", "target") for name in PRINTED]
    scripts.write(provider(TOKEN=SECRET), **dict.fromkeys(names, {}))
    tf.apply()
    for name, text in PRINTED.items():
        scripts.prints(f"read_{name}", "read", result(text))
        scripts.prints(f"target_{name}", "target_state", text)
    assert_refused(scripts, tf.apply("-json", code=1), names)
    for name in names:
        assert scripts.stored(name)["resource"] == "v1"
        assert "update" not in scripts.actions(name)


def test_an_id_with_a_secret_is_stored_by_reference_and_can_be_deleted(tf, scripts):
    whole = f"key/{SECRET}/1"
    scripts.prints("a", "create", result("v1", whole))
    scripts.write(provider(TOKEN=SECRET), a={})
    assert_refused(scripts, tf.apply("-json", code=1), ["a"])
    assert scripts.stored("a")["id"] == "key/##SENSITIVE:TOKEN##/1"

    scripts.write(a={})
    assert "the provider block does not set that variable" in tf.destroy(code=1).text
    scripts.write(provider("environment", TOKEN=SECRET), a={})
    tf.plan()
    assert scripts.calls("a")[1:] == [["read", whole, "##CS##"]]

    scripts.write(provider(TOKEN=SECRET), a={})
    scripts.on("a", "create", None)
    assert "marker" not in tf.apply().text
    assert [call[:2] for call in scripts.calls("a")] == [
        ["read", whole], ["delete", whole], ["create", "##ID##"]]


def test_an_id_that_cannot_be_stored_safely(tf, scripts):
    scripts.prints("encoded", "create", result("v1", PRINTED["url"]))
    scripts.prints("forged", "create", result("v1", "##SENSITIVE:TOKEN##"))
    scripts.write(provider(TOKEN=SECRET), encoded={}, forged={})
    done = tf.apply("-json", code=1)
    errors = by_resource(done)
    assert "The id is not stored, so delete the object yourself" in errors["encoded"]["text"]
    assert "which is reserved" in errors["forged"]["text"]
    assert "marker" not in done.text
    assert tf.instances("script.encoded") == tf.instances("script.forged") == []


def test_state_that_holds_a_secret_plans_no_change_and_is_destroyed(tf, scripts):
    for action in ("create", "read"):
        scripts.prints("in_resource", action, result(SECRET))
        scripts.prints("in_id", action, result("v1", SECRET))
    scripts.prints("in_resource", "target_state", SECRET)
    scripts.write(in_resource={}, in_id={})
    tf.apply()
    scripts.write(provider(TOKEN=SECRET), in_resource={}, in_id={})
    warnings = by_resource(tf.assert_no_changes("-json"), "warning")
    for name in ("in_resource", "in_id"):
        assert "holds the value of TOKEN" in warnings[name]["text"]
        assert "marker" not in warnings[name]["text"]

    scripts.prints("in_resource", "target_state", SECRET + " and more")
    assert "printed the value of TOKEN" in tf.plan(code=1).text
    scripts.prints("in_resource", "target_state", SECRET)
    tf.destroy()
    assert scripts.calls("in_id")[-1][:2] == ["delete", SECRET]
    assert tf.state()["resources"] == []


def test_short_values_do_not_match_by_chance(tf, scripts):
    scripts.prints("chance", "create", result("production v1"))
    scripts.prints("word", "create", result("stage=prod"))
    scripts.write(provider(DEBUG="1", EMPTY="", UNSET=None, TOKEN="prod"), chance={}, word={})
    assert_refused(scripts, tf.apply("-json", code=1), ["word"])


def test_escaped_copies_on_stderr_are_masked(tf, scripts):
    tf.write("\n".join(PRINTED.values()), "said")
    scripts.write(provider(TOKEN=SECRET), a={"create": shell("cat said >&2; exit 1")})
    text = by_resource(tf.apply("-json", code=1))["a"]["text"]
    assert '{"password": "***"}' in text and "postgres://me:***@db" in text
    assert "marker" not in text
