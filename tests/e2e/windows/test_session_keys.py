"""SSLKEYLOGFILE: stackctl.exe writes no keys, and passes the variable on."""
from support import wine
from support.control_plane import ControlPlane
from support.self_signed import self_signed

LOGGING = {"SSLKEYLOGFILE": "keys.log"}


def test_stackctl_writes_no_session_keys(tmp_path):
    cert, key = self_signed(tmp_path)
    with ControlPlane(tmp_path, "--tls-cert-file", cert, "--tls-key-file", key) as plane:
        install = plane.add_case("gen2-gcp")
        done = wine.run(wine.installed("stackctl"), "config", "--api-url", plane.url,
                        "--install-id", install.id, "--ca-file", cert.name, cwd=tmp_path,
                        env={**LOGGING, "NUON_API_TOKEN": plane.token})
    assert install.id in done.stdout and not (tmp_path / "keys.log").exists()


def test_a_command_inherits_the_variable(tmp_path):
    plane = ControlPlane(tmp_path)
    plane.add_case("gen2-gcp")
    (tmp_path / "show.bat").write_text("@echo %SSLKEYLOGFILE%\n", newline="\r\n")
    done = wine.run(wine.installed("stackctl"), "serve", "--configs",
                    wine.windows_path(plane.configs), "--", ".\\show.bat", cwd=tmp_path,
                    env=LOGGING)
    assert done.stdout == "keys.log\r\n"
