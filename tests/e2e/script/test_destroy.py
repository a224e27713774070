"""The way out when a command that comes before `delete` fails."""
from support.diagnostics import by_resource


def test_a_blocked_destroy_names_a_way_out_that_works(tf, scripts):
    names = ["target_fails", "target_garbled", "target_missing", "read_fails", "read_garbled"]
    scripts.write(**{**dict.fromkeys(names, {}), "target_missing": {"target_state": ["./absent"]}})
    tf.apply()
    scripts.on("target_fails", "target_state", "exit 3")
    scripts.prints("target_garbled", "target_state", b"\xff")
    scripts.on("read_fails", "read", "exit 3")
    scripts.prints("read_garbled", "read", "<html>")

    errors = by_resource(tf.destroy("-json", code=1))
    assert errors.keys() == set(names)
    for name in names:
        assert "use destroy -refresh=false" in errors[name]["text"], name
        assert "delete" not in scripts.actions(name)

    tf.destroy("-refresh=false")
    assert [scripts.actions(name) for name in names] == [["delete"]] * len(names)
    assert tf.state()["resources"] == []
