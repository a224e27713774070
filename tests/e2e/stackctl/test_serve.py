"""The local control plane as any HTTP client sees it; libstack plays no part here."""
import concurrent.futures
import datetime
import http.client
import json
import os
import pty
import resource
import shutil
import signal
import socket
import sqlite3
import ssl
import stat
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import quote

import pytest

from support.control_plane import ControlPlane, stackctl
from support.paths import BIN, DATA, clean_env

CREATE = {"request_type": "Create", "phone_home_type": "gcp"}
VERSION_1_DUMP = Path(__file__).with_name("reports-v1.sql")


def call(plane, path, body=None, **options):
    answer = plane.call(path, body, **options)
    return answer.status, answer.body


def read(plane, install, **options):
    return call(plane, f"/v1/stacks/{install.id}/config", **options)


def report(plane, install, body, **options):
    return call(plane, f"/v1/stacks/{install.id}/phone-home", body, **options)


def exchange(plane, org_id, token=ControlPlane.oidc_token):
    return call(plane, "/v1/oidc/token", {"org_id": org_id, "token": token}, token=None)


def test_serves_the_cases_folder_as_it_is(plane):
    shutil.copytree(DATA / "config", plane.configs, dirs_exist_ok=True)
    for name in ("gen1-aws", "gen1-gcp", "gen2-aws", "gen2-azure", "gen2-gcp"):
        config = json.loads((plane.configs / f"{name}.json").read_bytes())["config"]
        url = config["phone_home_url"]
        if name.startswith("gen1"):
            answer = call(plane, f"/v1/stack-runs/{url.rsplit('/', 1)[1]}/config", token=None)
        else:
            answer = call(plane, f"/v1/stacks/{config['install_id']}/config")
        config["phone_home_url"] = plane.url + url[url.index("/v1/"):]
        assert answer == (200, {"config": config})


@pytest.mark.threads
def test_stray_files_do_no_harm_and_edits_show_at_once(plane):
    install = plane.add_case("gen2-gcp")
    os.mkfifo(plane.configs / "pipe.json")
    (plane.configs / "folder.json").mkdir()
    (plane.configs / "dangling.json").symlink_to("nowhere")
    (plane.configs / "empty.json").touch()
    (plane.configs / "no-id.json").write_text('{"config": {}}')
    (plane.configs / "odd.json").write_bytes(b"\xff\xfe{")
    with open(plane.configs / "huge.json", "wb") as huge:
        huge.truncate(65 << 20)
    for name in (".hidden.json", "backup.json~"):
        shutil.copy(install.path, plane.configs / name)
    assert read(plane, install)[0] == 200

    plane.add_case("gen2-gcp", runner_id="edited")
    assert read(plane, install)[1]["config"]["runner_id"] == "edited"
    install.path.write_text(install.path.read_text(), encoding="utf-16")
    assert read(plane, install)[1]["config"]["install_inputs"] == install.config["install_inputs"]

    shutil.copy(install.path, plane.configs / "copy.json")
    status, error = read(plane, install)
    assert status == 409 and "copy.json and " + install.path.name in error["description"]
    (plane.configs / "copy.json").unlink()

    install.path.write_text('{"config": {\n"install_id": "%s",}}' % install.id)
    assert read(plane, install)[0] == 500
    assert (f"skipped {install.path.name}: it is not valid JSON: expected a key in double quotes "
            "(line 2,") in plane.log()
    plane.stop()
    plane.start()
    assert "skipped huge.json: it is over the limit of 64 MiB" in plane.log()
    shutil.rmtree(plane.configs)
    assert read(plane, install)[0] == 500


def test_a_config_without_its_secrets_is_not_served(plane):
    install = plane.add({"install_id": "inl1", "sensitive_input_names": ["key"],
                         "install_inputs": {"key": None}})
    assert read(plane, install)[0] == 404
    assert "its secrets were withheld; convert it" in plane.log()


def test_an_edit_shows_however_old_its_file_looks(plane):
    first, second = plane.add({"install_id": "inl1"}), plane.add({"install_id": "inl2"})
    before = second.path.stat()
    time.sleep(0.2)
    assert read(plane, first)[0] == 200
    second.path.write_text(second.path.read_text().replace('"inl2"', '"inl1"'))
    os.utime(second.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (read(plane, first)[0], read(plane, second)[0]) == (409, 404)
    first.path.unlink()
    assert read(plane, first)[0] == 200


def test_edits_behind_links_and_a_new_folder_show_at_once(plane):
    """The system reports neither as a change in the folder that it watches."""
    install = plane.add({"install_id": "inl1"})
    target = install.path.rename(plane.dir / "elsewhere.json")
    install.path.symlink_to(target)
    assert [read(plane, install)[0] for _ in range(2)] == [200, 200]
    good = target.read_text()
    for text, status in (("{", 500), (good, 200), (good.replace('"inl1"', '"inl2"'), 404)):
        target.write_text(text)
        assert read(plane, install)[0] == status

    plane.configs.rename(plane.dir / "before")
    plane.configs.mkdir()
    plane.add({"install_id": "inl1"})
    assert read(plane, install)[0] == 200
    plane.add({"install_id": "inl1"}, name="copy")
    assert read(plane, install)[0] == 409


def delete_by_phone_home_id(plane, install):
    return call(plane, f"/v1/installs/{install.id}/phone-home/{install.phone_home_id}",
                {"request_type": "Delete"})


def test_a_half_saved_config_is_neither_absent_nor_deleted(plane):
    install = plane.add({"install_id": "inl1"}, phone_home_id="phi-secret", name="phi-secret")
    other, whole = plane.add({"install_id": "inl2"}), install.path.read_bytes()
    assert read(plane, install)[0] == 200
    for part in (b"", whole[:5], whole[:-1], bytes(len(whole)), "{}".encode("utf-16")[:-1],
                 whole.replace(b'"config"', b'"caf\xe9": 1, "config"')):
        install.path.write_bytes(part)
        for status, error in (read(plane, install), report(plane, install, CREATE),
                              delete_by_phone_home_id(plane, install)):
            assert status == 500 and "log names" in error["description"]
        assert read(plane, other)[0] == 200
    assert "skipped a file named after its phone-home id: it is not valid JSON" in plane.log()
    assert "phi-secret" not in plane.log()
    install.path.write_bytes(whole)
    assert delete_by_phone_home_id(plane, install) == (200, "ok")
    assert plane.request_types() == ["Delete"]

    for not_a_config in ("[]", "{}"):
        install.path.write_text(not_a_config)
        assert read(plane, install)[0] == 404


def test_a_token_file_that_cannot_be_read_refuses_no_token(plane):
    install = plane.add_case("gen2-gcp")
    granted = exchange(plane, install.org_id)[1]["token"]
    for spoil in (lambda path: path.write_text(""), lambda path: path.write_bytes(b"\xff\xfeF"),
                  Path.unlink):
        spoil(plane.token_file)
        spoil(plane.oidc_token_file)
        for status, error in (read(plane, install), exchange(plane, install.org_id),
                              report(plane, install, {"request_type": "Delete"})):
            assert status == 500 and str(plane.dir) not in error["description"]
        assert read(plane, install, token=granted)[0] == 200
    assert f"cannot use the token file: {plane.token_file} is empty" in plane.log()
    plane.token_file.write_text(plane.token)
    assert read(plane, install)[0] == 200


def test_a_server_that_is_short_of_descriptors_says_500(plane):
    install = plane.add_case("gen2-gcp")
    connection = http.client.HTTPConnection("127.0.0.1", plane.port, timeout=60)

    def status_of(method, path, body=None):
        connection.request(method, path, body, {"Authorization": f"Bearer {plane.token}"})
        with connection.getresponse() as answer:
            answer.read()
            return answer.status

    config = f"/v1/stacks/{install.id}/config"
    delete = (f"/v1/installs/{install.id}/phone-home/{install.phone_home_id}",
              '{"request_type": "Delete"}')
    assert status_of("GET", config) == 200
    pid = plane.process.pid
    limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    free = sorted(set(range(100)) - set(map(int, os.listdir(f"/proc/{pid}/fd"))))
    for spare in (0, 1):
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (free[spare], limits[1]))
        plane.add_case("gen2-gcp", runner_id=f"edit {spare}")
        assert (status_of("GET", config), status_of("POST", *delete)) == (500, 500)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
    assert (status_of("GET", config), status_of("POST", *delete)) == (200, 200)
    assert plane.request_types() == ["Delete"]
    connection.close()


def test_listings_and_the_log_hold_only_text(plane):
    steering = "\x7f\x9b\u202e\u2066"
    install = plane.add({"install_id": f"inl\x1b{steering}\nforged"}, "phi", name="odd")
    body = ('{"request_type": "Create", "phone_home_type": "a%s", "s": "%s?"}'
            % ("é" * 30, steering)).encode().replace(b"?", b"\xff\xc3")
    assert call(plane, f"/v1/stacks/{quote(install.id)}/phone-home", body)[0] == 201
    (listed,) = plane.reports()
    assert (listed["install_id"], listed["body"]["s"]) == (install.id, steering + "\ufffd\ufffd")
    assert plane.raw_body(1) == body

    reports = ["reports", "--database", plane.database]
    ours, theirs = pty.openpty()
    subprocess.run([BIN / "stackctl", *reports, "--id=1", "--format=body"], stdout=theirs,
                   env=clean_env(), check=True)
    on_terminal = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert json.loads(on_terminal) == listed["body"]
    table = stackctl(*reports).stdout
    assert f'a{"é" * 19} ' in table
    for text in (on_terminal, table, stackctl(*reports, "--format=json").stdout, plane.log()):
        assert not set(text) & set("\x1b" + steering) and "\nforged" not in text


def test_ids_are_data_and_never_paths(plane):
    install = plane.add({"install_id": "a/b c?é"}, phone_home_id="../x#y", name="odd")
    (plane.dir / "outside.json").write_text('{"config": {"install_id": "../outside"}}')
    status, answer = call(plane, f"/v1/stack-runs/{quote(install.phone_home_id, '')}/config")
    route = "/v1/installs/a%2Fb%20c%3F%C3%A9/phone-home/..%2Fx%23y"
    assert (status, answer) == (200, {"config": {"install_id": install.id,
                                                 "phone_home_url": plane.url + route}})
    assert call(plane, route, CREATE) == (201, "ok")
    assert call(plane, "/v1/stacks/..%2Foutside/config")[1]["error"] == "install not found"
    for path in ("/", "/v1/stacks//config", "/v1/stacks/a%00/config", "/v1/stacks/a/config/more",
                 "/v1/oidc/token", "/v1/v1/stacks/a/config"):
        assert call(plane, path) == (404, "404 page not found")


def test_the_report_url_follows_the_client_or_the_options(tmp_path):
    route = "/v1/stacks/inlfake00000000000000g2gcp/phone-home"

    def url_for(plane, host):
        answer = read(plane, plane.add_case("gen2-gcp"), headers={"Host": host})[1]
        return answer["config"]["phone_home_url"]

    with ControlPlane(tmp_path) as plane:
        assert url_for(plane, "localhost:9") == "http://localhost:9" + route
        assert url_for(plane, "not/a/host") == plane.url + route
    with ControlPlane(tmp_path, "--public-url", "https://proxy.invalid/api/") as plane:
        assert url_for(plane, "localhost") == "https://proxy.invalid/api" + route
    with ControlPlane(tmp_path, "--keep-phone-home-url") as plane:
        assert url_for(plane, "localhost") == "https://runner.nuon.invalid" + route


def test_generation_2_needs_a_listed_token(plane):
    install = plane.add_case("gen2-aws")
    for token in (None, "wrong", plane.token[:-1], plane.oidc_token, install.phone_home_id):
        assert read(plane, install, token=token)[0] == 401
        assert report(plane, install, b"not even JSON", token=token)[0] == 401
    plane.token_file.write_bytes(b"\xef\xbb\xbffirst\r\n\r\n  second \t\r\n")
    assert [read(plane, install, token=token)[0]
            for token in ("first", "second", plane.token, " ")] == [200, 200, 401, 401]


@pytest.mark.threads
def test_oidc_tokens_are_for_one_organisation(plane):
    install = plane.add_case("gen2-aws")
    status, granted = exchange(plane, install.org_id)
    assert (status, granted["authenticated"], granted["org_id"]) == (200, True, install.org_id)
    expiry = datetime.datetime.strptime(granted["expires_at"], "%Y-%m-%dT%H:%M:%S%z")
    assert 3400 < expiry.timestamp() - time.time() <= 3600
    assert read(plane, install, token=granted["token"])[0] == 200
    assert read(plane, install, token=exchange(plane, "another")[1]["token"])[0] == 404
    assert exchange(plane, "")[0] == exchange(plane, "org", None)[0] == 400
    assert call(plane, "/v1/oidc/token", b"[")[0] == 400
    status, error = exchange(plane, install.org_id, plane.token)
    assert (status, error["error"]) == (401, "authentication failed")


def test_oidc_tokens_expire(tmp_path):
    with ControlPlane(tmp_path, "--token-lifetime-seconds", 1) as plane:
        install = plane.add_case("gen2-aws")
        token = exchange(plane, install.org_id)[1]["token"]
        time.sleep(1.1)
        assert read(plane, install, token=token)[0] == 401


def test_bad_reports_are_refused_and_not_stored(plane):
    install = plane.add_case("gen2-gcp")
    for body, phrase in [
        (b"", "not valid JSON"), (b"null", "must be a JSON object"),
        ([], "must be a JSON object"),
        ({}, "request_type"), ({"request_type": 1}, "request_type"),
        ({"request_type": "create"}, "request_type"),
        ({"inputs": []}, "object of strings"),
        ({**CREATE, "inputs": {"domain": 1}}, "object of strings"),
        ({**CREATE, "inputs": {"domain": "new", "b": "", "a": ""}}, 'of the app: "b", "a"'),
    ]:
        status, error = report(plane, install, body)
        assert status == 400 and error["user_error"] and phrase in error["description"]
    assert report(plane, install, b" " * (16 << 20) + b"{}")[0] == 413
    assert read(plane, install)[1]["config"]["install_inputs"] == install.config["install_inputs"]

    plane.add_case("gen2-gcp", install_inputs=None)
    assert "no inputs" in report(plane, install, {**CREATE, "inputs": {"a": ""}})[1]["description"]
    plane.add_case("gen2-gcp", stack_version_id="")
    assert report(plane, install, CREATE)[1]["error"] == "install stack version not found"
    for kind in ("Create", "Delete"):
        assert call(plane, "/v1/stacks/other/phone-home", {"request_type": kind})[0] == 404
    for ids in (f"{install.id}/phone-home/wrong", f"other/phone-home/{install.phone_home_id}"):
        assert call(plane, f"/v1/installs/{ids}", CREATE)[0] == 404
        assert call(plane, f"/v1/installs/{ids}", {"request_type": "Delete"}) == (200, "ok")
    assert plane.reports() == []


@pytest.mark.threads
def test_reported_inputs_are_merged_and_kept(plane):
    install, other = plane.add_case("gen2-gcp"), plane.add_case("gen2-aws")
    for kind, inputs, status in [("Create", {"domain": "first", "replicas": "é\0\""}, 201),
                                 ("Update", {"domain": ""}, 201), ("Update", None, 201),
                                 ("Delete", {"domain": "ignored", "unknown": ""}, 201)]:
        assert report(plane, install, {"request_type": kind, "inputs": inputs}) == (status, {})
    old_route = f"/v1/installs/{install.id}/phone-home/{install.phone_home_id}"
    assert call(plane, old_route, {**CREATE, "inputs": {"domain": "ignored", "x": 1}})[0] == 201
    plane.stop(signal.SIGINT)
    plane.start()
    assert read(plane, install)[1]["config"]["install_inputs"] == {
        **install.config["install_inputs"], "domain": "", "replicas": "é\0\""}
    assert read(plane, other)[1]["config"]["install_inputs"] == other.config["install_inputs"]
    assert [(entry["request_type"], entry["generation"]) for entry in plane.reports()] == [
        ("Create", 2), ("Update", 2), ("Update", 2), ("Delete", 2), ("Create", 1)]


def test_bodies_are_kept_exactly_and_credentials_not_at_all(plane):
    install = plane.add_case("gen1-gcp")
    body = b'{ "request_type":"Create",\r\n"n":12345678901234567890123, "f":1.10, "s":"\\u0000" }\n'
    token = exchange(plane, install.org_id)[1]["token"]
    assert report(plane, install, body, token=token, headers={"User-Agent": "tool/1"})[0] == 201
    assert call(plane, f"/v1/installs/{install.id}/phone-home/{install.phone_home_id}", body)[0] \
        == 201
    call(plane, f"/v1/installs/{install.phone_home_id}/phone-home/{install.id}", body)
    call(plane, f"/v1/v1/stack-runs/{install.phone_home_id}/config")
    assert plane.raw_body(1) == plane.raw_body(2) == body
    assert plane.reports()[0]["body"]["n"] == 12345678901234567890123
    assert plane.reports()[0]["user_agent"] == "tool/1"
    assert stat.S_IMODE(plane.database.stat().st_mode) == 0o600
    for secret in (install.phone_home_id, token, plane.token, plane.oidc_token):
        assert secret.encode() not in plane.database.read_bytes() and secret not in plane.log()


@pytest.mark.threads
def test_kill_9_loses_no_acknowledged_report(plane):
    install = plane.add_case("gen2-gcp")
    acknowledged, enough = [], threading.Event()

    def send_until_killed(sender):
        for number in range(100000):
            try:
                status, _ = report(plane, install, {**CREATE, "mark": f"{sender}-{number}"})
            except (OSError, http.client.HTTPException, ValueError):
                return
            assert status == 201
            acknowledged.append(f"{sender}-{number}")
            if number == 10:
                enough.set()

    for run in range(3):
        enough.clear()
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            senders = [pool.submit(send_until_killed, f"{run}-{n}") for n in range(4)]
            reached = enough.wait(60)
            plane.stop(signal.SIGKILL)
        assert reached and [sender.result() for sender in senders] == [None] * 4
        assert set(acknowledged) <= {entry["body"]["mark"] for entry in plane.reports()}
        plane.start()


def test_a_report_that_cannot_be_stored_is_not_acknowledged(plane):
    install = plane.add_case("gen2-gcp")
    database = sqlite3.connect(plane.database)
    database.execute("DROP TABLE inputs")
    database.close()
    status, error = report(plane, install, CREATE)
    assert status == 500 and "the report was not stored" in error["description"]
    assert read(plane, install)[0] == 500
    assert plane.reports() == []


def restore(path, more=""):
    database = sqlite3.connect(path)
    database.executescript(VERSION_1_DUMP.read_text() + more)
    database.close()


def layout_of(path):
    database = sqlite3.connect(path)
    queries = ("SELECT sql FROM sqlite_master ORDER BY name", "PRAGMA user_version",
               "PRAGMA application_id")
    return [database.execute(query).fetchall() for query in queries]


def test_a_version_1_database_opens_and_is_what_we_write(tmp_path, plane):
    old = ControlPlane(tmp_path / "old")
    restore(old.database)
    before = old.database.read_bytes()
    stackctl("reports", "--database", old.database, "--expect", "Create,Update,Delete")
    assert old.outputs("--install-id", "inlfake00000000000000g2gcp")["request_type"] == "Update"
    assert old.database.read_bytes() == before
    (tables, *versions), (our_tables, *our_versions) = map(layout_of,
                                                           (old.database, plane.database))
    assert set(tables) <= set(our_tables) and versions == our_versions
    with old:
        assert layout_of(old.database) == layout_of(plane.database)
        install = old.add_case("gen2-gcp")
        assert read(old, install)[1]["config"]["install_inputs"]["domain"] == "moved.invalid"
        assert report(old, install, CREATE)[0] == 201
    assert old.request_types() == ["Create", "Update", "Delete", "Create"]
    assert stat.S_IMODE(old.database.stat().st_mode) == 0o600

    def listed(*arguments, **options):
        return stackctl("reports", *arguments, env={"STACKCTL_DATABASE": old.database}, **options)

    assert listed("--install-id", "inlfake00000000000000g1aws").stdout == (
        "ID  RECEIVED                  INSTALL                     REQUEST  TYPE  BYTES\n"
        "1   2026-01-02T03:04:05.678Z  inlfake00000000000000g1aws  Create   aws   49\n")
    assert [entry["id"] for entry in json.loads(listed("--id=2", "--format=json").stdout)] == [2]
    assert "no report 9" in listed("--id", 9, code=1).stderr
    assert "needs --id" in listed("--format", "body", code=2).stderr


@pytest.mark.parametrize("prepare, phrase", [
    (lambda path: restore(path, "PRAGMA user_version = 2;"), "schema version 2"),
    (lambda path: restore(path, "PRAGMA application_id = 7;"), "another program"),
    (lambda path: path.write_text("some notes\n" * 100), "not a database"),
])
def test_other_databases_are_refused_untouched(tmp_path, prepare, phrase):
    path = tmp_path / "other.db"
    prepare(path)
    before = path.read_bytes(), path.stat().st_mode
    for command in (["reports"], ["serve", "--configs", tmp_path, "--listen", "127.0.0.1:0"]):
        assert phrase in stackctl(*command, "--database", path, code=1).stderr
    assert (path.read_bytes(), path.stat().st_mode) == before
    assert list(tmp_path.iterdir()) == [path]


def test_reports_creates_no_database(tmp_path):
    assert "stack-reports.db: No such file" in stackctl("reports", cwd=tmp_path, code=1).stderr
    assert not list(tmp_path.iterdir())
    assert "not a regular file" in stackctl("reports", "--database", tmp_path, code=1).stderr
    (tmp_path / "stack-reports.db").touch()
    assert "no server has used it" in stackctl("reports", cwd=tmp_path, code=1).stderr


def test_https(tls_plane, certificate):
    install = tls_plane.add_case("gen1-aws")
    connection = http.client.HTTPSConnection(
        "127.0.0.1", tls_plane.port, context=ssl.create_default_context(cafile=certificate[0]))
    connection.request("GET", f"/v1/stack-runs/{install.phone_home_id}/config")
    url = json.load(connection.getresponse())["config"]["phone_home_url"]
    assert url.startswith(f"https://127.0.0.1:{tls_plane.port}/v1/installs/")
    tls_plane.stop()  # An open connection does not hold it up.
    connection.close()


def test_a_server_that_cannot_start_says_why(tmp_path, certificate):
    cert, _ = certificate
    (tmp_path / "blank").write_text("\n")
    free = ["--listen", "127.0.0.1:0"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, code, phrase in [
            (["--listen", f"127.0.0.1:{taken.getsockname()[1]}"], 1, "Address already in use"),
            (["--listen", "8083"], 2, "HOST:PORT"), (["--listen", ":8083"], 2, "HOST:PORT"),
            (["--listen", "127.0.0.1:65536"], 2, "HOST:PORT"),
            ([*free, "--public-url", "proxy.invalid"], 2, "https://"),
            ([*free, "--token-lifetime-seconds", "0"], 2, "whole number"),
            ([*free, "--tls-cert-file", cert], 2, "--tls-key-file"),
            ([*free, "--tls-cert-file", cert, "--tls-key-file", cert], 1, "cannot start HTTPS"),
            ([*free, "--api-token-file", "blank"], 1, "blank is empty"),
            ([*free, "--oidc-token-file", "absent"], 1, "No such file"),
            ([*free, "--database", "absent/reports.db"], 1, "No such file"),
        ]:
            failed = stackctl("serve", "--configs", ".", *arguments, cwd=tmp_path, code=code)
            assert phrase in failed.stderr and not failed.stdout
    assert "cannot read the folder" in stackctl(
        "serve", "--configs", "absent", *free, cwd=tmp_path, code=1).stderr
