"""What is said when a proxy does not let a request in."""
import pytest

from support.control_plane import stackctl
from support.mock_server import MockServer, Reply

ROUTE = "/v1/stacks/inl1/config"
PROBE = "/v1/stack-runs/stackctl-check/config"
GIVE, WRONG = "Put the proxy's user name and password", "refused the user name and password"
USER = "me:FAKE-password@"


def run(command, url, *arguments):
    done = stackctl(command, "--api-url", url, "--install-id", "inl1", *arguments, code=3,
                    env={"NUON_API_TOKEN": "FAKE-token"})
    assert "FAKE-" not in done.stderr
    return done


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("challenges, user, words", [
    ([], "", GIVE),
    ([], USER, WRONG),
    (['Basic realm="x"'], "", GIVE),
    (['Basic realm="x"'], USER, WRONG),
    (["Negotiate", 'basic realm="x"'], USER, WRONG),
    (['NTLM, Basic realm="x"'], "", GIVE),
    (["Negotiate"], "", "wants Negotiate authentication, and only Basic is supported"),
    (["Negotiate", "NTLM"], USER, "wants Negotiate or NTLM authentication"),
    ([r'Digest realm="a\", b", qop = auth, NTLM'], USER, "wants Digest or NTLM authentication"),
])
def test_a_407_names_its_cause(scheme, challenges, user, words):
    with MockServer() as proxy, MockServer() as origin:
        host = f"127.0.0.1:{origin.server_port}"
        for target in (host, origin.url + ROUTE, origin.url + PROBE):
            proxy.on(target, Reply(407, "<html>", {"Proxy-Authenticate": challenges}))
        route = f"{scheme}://{host}", "--proxy-url", proxy.url.replace("://", "://" + user)
        said = run("config", *route).stderr
        assert words in said and (words == GIVE or GIVE not in said)
        assert len(proxy.requests) == 1
        checked = run("check", *route)
        assert checked.stdout.split()[-2:] == ["connect", "FAILED"] and words in checked.stderr
        assert origin.connections == 0


def test_a_407_from_a_proxy_that_was_not_set():
    with MockServer() as server:
        server.on(ROUTE, Reply(407))
        assert "none is set for this host. Set proxy_url" in run("config", server.url).stderr


@pytest.mark.parametrize("replies, user, words", [
    ([b"\5\xff"], "", GIVE),
    ([b"\5\2", b"\1\1"], USER, WRONG),
    ([b"\5\xff"], USER, "wants another kind of authentication than a password"),
])
def test_a_socks_proxys_refusal(replies, user, words):
    with MockServer() as proxy:
        proxy.finish_request = lambda peer, _: [(peer.recv(999), peer.sendall(reply))
                                                for reply in replies]
        url = proxy.url.replace("http://", "socks5://" + user)
        assert words in run("config", "https://127.0.0.1:1", "--proxy-url", url).stderr
        assert proxy.connections == 1
