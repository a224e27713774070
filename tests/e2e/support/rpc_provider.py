"""Requests for the provider in tests/e2e/rpc/provider.c, and the trail that its calls leave."""
from support.plugin_host import field, framed
from support.waiting import wait_until


def packed_string(text):
    return b"\xdb" + len(text).to_bytes(4, "big") + text


def packed_dynamic(type_json, value):
    return b"\x92\xc6" + len(type_json).to_bytes(4, "big") + type_json + value


def function_request(name, packed_argument):
    return field(1, name.encode()) + field(2, field(1, packed_argument))


def start_waiting(connection, linger=0):
    """Starts a call that returns `linger` seconds after it is cancelled."""
    return connection.send("CallFunction", framed(function_request("wait", bytes([linger]))))


def assert_echoes(connection, text=b"hello"):
    request = function_request("echo", packed_dynamic(b'"string"', packed_string(text)))
    assert connection.call("CallFunction", request).message.endswith(text)


class Trail:
    def __init__(self, path):
        self.path = path
        path.touch()

    def pids(self, event):
        lines = [line.split() for line in self.path.read_text().splitlines()]
        return [int(pid) for name, pid in lines if name == event]

    def wait_for(self, event, count=1):
        wait_until(lambda: len(self.pids(event)) >= count)
