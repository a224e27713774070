"""SSLKEYLOGFILE: the provider writes no keys."""
from support.mock_server import MockServer
from support.self_signed import self_signed
from support.stack_provider import TOKEN, config_path, config_reply, provider, read


def test_the_provider_writes_no_session_keys(tf, tmp_path):
    cert, key = self_signed(tf.dir)
    (tmp_path / "both.pem").write_text(cert.read_text() + key.read_text())
    with MockServer(tmp_path / "both.pem") as server:
        server.on(config_path("inl1"), config_reply(install_id="inl1"))
        tf.write(provider(api_url=server.url, api_token=TOKEN, ca_file=cert.name) +
                 read("it", install_id="inl1"))
        tf.plan(env={"SSLKEYLOGFILE": "keys.log"})
        assert server.requests and not (tf.dir / "keys.log").exists()
