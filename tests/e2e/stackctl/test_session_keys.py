"""SSLKEYLOGFILE: stackctl writes no keys, as a client or as a server, and passes it on."""
import pytest

from support.control_plane import ControlPlane, stackctl


def test_neither_side_writes_session_keys(tmp_path, certificate, monkeypatch):
    cert, key = certificate
    keys = tmp_path / "keys.log"
    monkeypatch.setenv("SSLKEYLOGFILE", str(keys))
    with ControlPlane(tmp_path, "--tls-cert-file", cert, "--tls-key-file", key) as plane:
        install = plane.add_case("gen2-gcp")
        done = stackctl("config", "--api-url", plane.url, "--install-id", install.id,
                        "--ca-file", cert, "--api-token-file", plane.token_file)
    assert install.id in done.stdout and not keys.exists()


@pytest.mark.parametrize("value", ["keys.log", ""])
def test_a_command_inherits_the_variable(plane, value):
    plane.add_case("gen2-gcp")
    done = stackctl("serve", "--configs", plane.configs, "--", "printenv", "SSLKEYLOGFILE",
                    env={"SSLKEYLOGFILE": value})
    assert done.stdout == value + "\n"
