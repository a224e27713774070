"""Has Terraform fetch a release for every platform, as a team on mixed machines would."""
import re

from support.packaging import PLATFORMS
from support.registry import RegistryServer, publish
from support.self_signed import self_signed


def assert_locks_for_all_platforms(tf, folder, releases):
    """`releases` has the folder of each NAMESPACE/TYPE."""
    certificate = self_signed(folder)
    for address, release in releases.items():
        publish(folder / "registry", "provider", address, release)
    with RegistryServer(folder / "registry", certificate) as server:
        tf.cli_config.write_text(
            f'provider_installation {{\n  direct {{ include = ["{server.host}/*/*"] }}\n}}\n')
        tf.env["SSL_CERT_FILE"] = str(certificate[0])
        tf.require(**{address.split("/")[1]: f"{server.host}/{address}" for address in releases})
        tf.run("providers", "lock", *(f"-platform={platform}" for platform in PLATFORMS))
        tf.run("init", "-lockfile=readonly")
    hashes = re.findall(r'"(h1:.*)"', (tf.dir / ".terraform.lock.hcl").read_text())
    assert len(set(hashes)) == len(PLATFORMS) * len(releases)
