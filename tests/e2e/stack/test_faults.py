"""Servers that fail, stall or answer nonsense."""
import gzip
import os
import signal
import time

import pytest

from support.mock_server import Reply
from support.stack_provider import (PHONE_HOME_ID, TOKEN, Hcl, accept_report, aliased, block,
                                    config_path, config_reply, diagnose, gen1_config_path,
                                    gen1_report_path, gen2_report, provider, read, refusal, report,
                                    report_path)

HTML = {"Content-Type": "text/html"}
GOOD = config_reply(cloud="gcp")


@pytest.mark.threads
def test_passing_faults_are_retried(tf, server):
    faults = {
        "s408": Reply(408), "s429": Reply(429), "s500": Reply(500), "s503": Reply(503),
        "hang_up": Reply(hang_up=True),
        "cut_short": Reply(body=GOOD.body, cut_short=True),
        "retry_after": Reply(429, headers={"Retry-After": "2"}),
    }
    module = provider(api_url=server.url, api_token=TOKEN)
    for name, fault in faults.items():
        module += read(name, phone_home_id=name) + gen2_report(server, name)
        server.on(gen1_config_path(name), fault, GOOD)
        if name != "cut_short":
            server.on(report_path(name), fault, Reply(204))
    tf.write(module)
    tf.apply()

    for name in faults:
        assert tf.attributes(f"data.stack_config.{name}")["cloud"] == "gcp"
        assert len(server.sent_to(gen1_config_path(name))) == 2
        assert len(server.sent_to(report_path(name))) == (1 if name == "cut_short" else 2)
    for path in gen1_config_path("retry_after"), report_path("retry_after"):
        first, second = server.sent_to(path)
        assert second.time - first.time >= 2


@pytest.mark.threads
def test_lasting_faults_say_what_happened(tf, server):
    bomb = gzip.compress(b'{"config": {"x": "' + b" " * (65 << 20), 1)
    # Name: the answer, the number of attempts, and phrases of the message.
    faults = {
        "s400": (refusal(400, "no runner yet"), 1, ["answered 400: no runner yet"]),
        "s401": (refusal(401, "token expired"), 1,
                 ["answered 401: token expired", "Check that the token"]),
        "s404": (refusal(404, "install not found"), 1,
                 ["answered 404: install not found", "has permission for it"]),
        "s500": (refusal(500, "template failed"), 2, ["answered 500: template failed"]),
        "long_error": (refusal(400, "x" * 1_000_000), 1, ["answered 400"]),
        "html": (Reply(200, "<html>Please sign in</html>", HTML), 1,
                 ["answered 200 with an HTML page", "the proxy settings"]),
        "no_config": (Reply(body={"config": None}), 1, ['no config; expected {"config": {...}}']),
        "wrong_type": (config_reply(gcp={"custom_roles": {"a": {"enabled": "yes"}}}), 1,
                       ["gcp.custom_roles.a.enabled must be a boolean, but it is a string"]),
        "deep": (Reply(body=b'{"config": {"x": ' + b"[" * 100_000), 1, ["levels deep"]),
        "bomb": (Reply(body=bomb, headers={"Content-Encoding": "gzip"}), 1, ["64 MiB"]),
    }
    for name, (answer, _, _) in faults.items():
        server.on(config_path(name), answer)
    tf.write(provider(api_url=server.url, api_token=TOKEN, max_retries=1, timeout_seconds=120)
             + "".join(read(name, install_id=name) for name in faults))

    found = diagnose(tf.plan, code=1)
    assert set(found) == set(faults)
    for name, (_, attempts, phrases) in faults.items():
        assert found[name].summary == "fetch stack config failed"
        assert all(phrase in found[name].detail for phrase in phrases), found[name]
        assert len(found[name].detail) < 4096
        assert len(server.sent_to(config_path(name))) == attempts, name


def test_a_wrong_id_or_address_is_explained(tf, server):
    server.on(gen1_config_path("wrong-id"), refusal(404, "stack version not found"))
    server.on(gen1_config_path("silent"), Reply(delay=600))
    tf.write(provider(api_url=server.url)
             + provider(alias="hasty", api_url=server.url, timeout_seconds=0.25, max_retries=0)
             + provider(alias="v1", api_url=server.url + "/v1")
             + read("wrong_id", phone_home_id="wrong-id")
             + read("no_route", phone_home_id="newer-server")
             + read("silent", provider=aliased("hasty"), phone_home_id="silent")
             + read("doubled", provider=aliased("v1"), phone_home_id="any-id"))
    found = diagnose(tf.plan, code=1)
    assert found["wrong_id"].argument == "phone_home_id"
    assert "stack version not found" in found["wrong_id"].detail
    assert "use install_id with a token" in found["no_route"].detail
    assert "raise the timeout" in found["silent"].detail
    assert "must stop before /v1" in (found.get("v1") or found["doubled"]).detail


def test_the_phone_home_id_and_token_reach_no_error_or_log(tf, server):
    def echo(request):
        return refusal(500, f"{request.path} {request.headers['Authorization']}")

    server.on(gen1_config_path(PHONE_HOME_ID), echo)
    server.on(config_path("gen2"), echo)
    tf.write(provider(api_url=server.url, max_retries=1)
             + provider(alias="closed", api_url="http://127.0.0.1:1", max_retries=0)
             + block('variable "id"')
             + read("gen1", phone_home_id=Hcl("var.id")) + read("gen2", install_id="gen2")
             + read("closed", provider=aliased("closed"), phone_home_id=Hcl("var.id")))
    log = tf.home / "provider.log"
    found = diagnose(tf.plan, code=1, env={"TF_VAR_id": PHONE_HOME_ID, "NUON_API_TOKEN": TOKEN,
                                           "TF_LOG": "trace", "TF_LOG_PATH": str(log)})
    assert set(found) == {"gen1", "gen2", "closed"}
    assert "/v1/stack-runs/" in found["gen1"].detail and "Bearer" in found["gen2"].detail
    own_lines = [line for line in log.read_text().splitlines() if "] provider.terraform" in line]
    assert any("answered 500" in line.split("] ", 1)[1] for line in own_lines)
    for secret in PHONE_HOME_ID, TOKEN:
        assert secret not in repr(found) and secret not in log.read_text()


def interrupt(process, server, path, count=1):
    """Presses Ctrl-C once the request has arrived. Returns the output."""
    try:
        server.wait_for(path, count)
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
        # Far shorter than the wait that it ends, and long enough for a loaded machine.
        return process.communicate(timeout=20)[0]
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("stall", [Reply(delay=600), Reply(503, headers={"Retry-After": "600"})],
                         ids=["request", "backoff"])
@pytest.mark.threads
def test_ctrl_c_ends_a_wait(tf, server, stall):
    path = gen1_report_path("this", "ph1")
    server.on(path, stall)
    tf.write(provider(api_url=server.url, timeout_seconds=600)
             + report("this", phone_home_id="ph1"))
    assert "cancelled" in interrupt(tf.start("apply", "-auto-approve"), server, path)
    assert len(server.requests) == 1
    assert tf.instances("stack_phone_home.this") == []


@pytest.mark.threads
def test_ctrl_c_keeps_a_delete_for_the_next_destroy(tf, server):
    path = gen1_report_path("this", "ph1")
    server.on(path, accept_report, Reply(delay=600))
    tf.write(provider(api_url=server.url, timeout_seconds=600)
             + report("this", phone_home_id="ph1"))
    tf.apply()
    interrupt(tf.start("destroy", "-auto-approve"), server, path, count=2)
    assert tf.attributes("stack_phone_home.this")["id"] == "this:ph1"
