"""Small hierarchies of certificates, for the tests of a system's store."""
import ssl
import subprocess
import uuid


class Certificate:
    """Each has a name of its own. Without `issuer` it is self-signed."""

    def __init__(self, folder, issuer=None, *extensions, serial=None):
        name = uuid.uuid4().hex
        self.crt, self.key, self.der, self.pem = (
            folder / f"{name}.{ending}" for ending in ("crt", "key", "der", "pem"))
        options = ["-CA", issuer.crt, "-CAkey", issuer.key] if issuer else []
        options += ["-set_serial", serial] if serial else []
        options += [word for extension in extensions for word in ("-addext", extension)]
        subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2",
             "-subj", f"/CN={name}", "-keyout", self.key, "-out", self.crt, *options],
            check=True, capture_output=True)
        self.der.write_bytes(ssl.PEM_cert_to_DER_cert(self.crt.read_text()))
        self.pem.write_text(self.crt.read_text() + self.key.read_text())

    def server(self):
        """For a server on loopback, which then sends no other certificate."""
        return Certificate(self.crt.parent, self, "subjectAltName=IP:127.0.0.1",
                           "basicConstraints=CA:FALSE")
