"""Writes `script` resources whose commands record their calls."""
from pathlib import Path

from support.hcl import arguments

# Run as: sh tool.sh NAME ACTION ARGUMENT... It records the call, then runs NAME.ACTION if a test
# has written one.
TOOL = r"""
name=$1 action=$2
shift 2
printf '%s\0' "$action" "$@" END >> "$name.calls"
if [ -f "$name.$action" ]; then
    . "./$name.$action"
    exit
fi
case $action in
create | read) printf '{"id": "id-1", "resource": "v1"}' ;;
target_state) printf v1 ;;
esac
"""
ACTIONS = ("create", "read", "update", "delete", "target_state")


def shell(text, *more):
    return ["sh", "-c", text, "sh", *more]


class Scripts:
    """By default each resource has the id "id-1", and is and should be "v1"."""

    def __init__(self, tf):
        self.tf = tf
        tf.require(script="orgads/script")
        tf.write(TOOL, "tool.sh")

    @staticmethod
    def settings(name):
        return {"working_dir": "", **{action: ["sh", "tool.sh", name, action, "##ID##", "##CS##"]
                                      for action in ACTIONS}}

    def write(self, extra="", **resources):
        """Each keyword is a resource, with the arguments in which it differs from the default."""
        self.tf.write(extra + "\n" + "".join(
            f'resource "script" "{name}" {{\n{arguments({**self.settings(name), **changed})}}}\n'
            for name, changed in resources.items()))

    def create(self, *names):
        self.write(**{name: {} for name in names})
        self.tf.apply()
        for name in names:
            self.calls(name)

    def on(self, name, action, text):
        """Shell text to run from now on; None restores the default."""
        if text is None:
            (self.tf.dir / f"{name}.{action}").unlink()
        else:
            self.tf.write(text, f"{name}.{action}")

    def prints(self, name, action, output):
        data = output if isinstance(output, bytes) else output.encode()
        (self.tf.dir / f"{name}.{action}.out").write_bytes(data)
        self.on(name, action, f"cat {name}.{action}.out")

    def calls(self, name):
        """The action and arguments of each call since this was last asked."""
        path = self.tf.dir / f"{name}.calls"
        text = path.read_bytes().decode() if path.exists() else ""
        path.unlink(missing_ok=True)
        return [call.split("\0") for call in text.split("\0END\0")[:-1]]

    def actions(self, name):
        return [call[0] for call in self.calls(name)]

    def stored(self, name):
        return self.tf.attributes(f"script.{name}")

    def text(self, name):
        return (self.tf.dir / name).read_bytes().decode()


def is_running(pid):
    """A zombie, which only waits for init, does not count."""
    try:
        return Path(f"/proc/{int(pid)}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
