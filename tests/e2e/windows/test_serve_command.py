"""`stackctl.exe serve -- COMMAND`."""
import os
import shutil
import signal
import subprocess
from pathlib import Path, PureWindowsPath

import pytest

from support import wine
from support.paths import EXAMPLES, clean_env

SCRIPT = """@echo off
echo %STACKCTL_DATABASE%>database.txt
echo ready
stackctl.exe phone-home create --phone-home-type gcp --payload-file - >NUL
stackctl.exe reports --expect Create --last 1 --format body
exit 7
"""


def test_the_command_has_the_streams_and_the_last_word(tmp_path):
    shutil.copy(wine.installed("stackctl"), tmp_path)
    (tmp_path / "configs").mkdir()
    shutil.copy(EXAMPLES / "configs" / "gcp.json", tmp_path / "configs")
    (tmp_path / "try.bat").write_text(SCRIPT, newline="\r\n")
    serve = [wine.installed("stackctl"), "serve", "--configs", "configs", "--"]
    # Windows takes a name in any case for the same variable.
    env = clean_env(nuon_phone_home_id="mine", Nuon_Proxy_Url="http://127.0.0.1:1")
    with subprocess.Popen(wine.command(*serve, ".\\try.bat"), cwd=tmp_path, env=env, bufsize=0,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout.readline() == b"ready\r\n"
        named = PureWindowsPath((tmp_path / "database.txt").read_text().strip())
        database = Path(os.environ["STACK_WINE_PREFIX"], "dosdevices", named.drive[-2:].lower(),
                        *named.parts[1:])
        assert database.exists()
        # Wine gives this to one process, where a console would give it to the command too.
        server.send_signal(signal.SIGINT)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(1)
        printed = server.communicate(b'{"from": "stdin"}', wine.TIMEOUT_SECONDS)[0]
    assert server.returncode == 7 and b'"stdin"' in printed
    assert not database.parent.exists()

    assert "no such program" in wine.run(*serve, "absent", cwd=tmp_path, code=127).stderr
    assert "cmd.exe acts on" in wine.run(*serve, ".\\try.bat", "a&b", cwd=tmp_path, code=126).stderr
