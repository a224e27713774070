"""SSLKEYLOGFILE is hidden from the provider's own libraries, but not from its commands."""


def test_a_command_inherits_the_variable(tf, scripts):
    scripts.write(it={})
    scripts.on("it", "create", """printf %s "$SSLKEYLOGFILE" >seen
        printf '{"id": "id-1", "resource": "v1"}'""")
    tf.apply(env={"SSLKEYLOGFILE": "keys.log"})
    assert scripts.text("seen") == "keys.log" and not (tf.dir / "keys.log").exists()
