"""The certificate with which a shared project is served over HTTPS."""

import contextlib
import ipaddress
import ssl
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from annotator.errors import AnnotatorError
from annotator.ui.server.private import private_path, write_private

_LIFE = timedelta(days=800)  # Apple's systems refuse more than 825
_RENEWED_BEFORE_ITS_END = timedelta(days=30)


@dataclass(frozen=True)
class Certificate:
    """Two PEM files, which may be the same one."""

    path: Path
    key: Path

    @classmethod
    def given(cls, path: Path, key: Path) -> "Certificate":
        """The user's own, checked now so that a wrong file is reported before any work."""
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, key, password="")
        except OSError as error:
            raise AnnotatorError(
                f"Cannot serve HTTPS with the certificate {path} and the key in {key}. "
                "Both must be readable PEM files that belong together, and the key must have no password."
            ) from error
        return cls(path, key)

    @classmethod
    def self_made(cls, directory: Path, hosts: Iterable[str]) -> "Certificate":
        """The project's own. It is kept for as long as it serves, so that guests accept it only once."""
        path = private_path(directory, "certificate.pem")
        names = [_name(host) for host in dict.fromkeys(hosts)]
        if not _serves(path, names):
            write_private(path, _new_pem(names))
        return cls(path, path)

    @property
    def fingerprint(self) -> str:
        """Its SHA-256, as browsers show it."""
        return x509.load_pem_x509_certificate(self.path.read_bytes()).fingerprint(hashes.SHA256()).hex(":").upper()


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _serves(path: Path, names: list[x509.GeneralName]) -> bool:
    with contextlib.suppress(OSError, ValueError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        covered = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        return set(names) <= set(covered) and datetime.now(UTC) + _RENEWED_BEFORE_ITS_END < kept.not_valid_after_utc
    return False


def _new_pem(names: list[x509.GeneralName]) -> str:
    """A self-signed certificate, and its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Annotator")])
    start = datetime.now(UTC) - timedelta(days=1)  # a guest's clock may be behind
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFE)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    key_pem = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return (certificate.public_bytes(pem) + key_pem).decode()
