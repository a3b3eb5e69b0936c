"""A plain server needs no certificates, until it redirects to HTTPS."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from are_core.models.provider import ModelRequest
from are_core.servers.http_transport import HttpTransport, _clients
from are_core.servers.transport import ServerError
from tests.support.episodes import served
from tests.support.model_server import Fault, ModelServer

HELLO = ModelRequest([{"role": "user", "content": "Hello."}])


@pytest.fixture(autouse=True)
def _new_clients():
    _clients.cache_clear()
    yield
    _clients.cache_clear()


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(signed.public_bytes(pem) + secret)
    return file


@pytest.fixture
def secure_server(certificate):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with ModelServer(tls) as running:
        yield running


def test_no_certificates_are_read_for_a_plain_server(server, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))

    assert HttpTransport(served(server)).send(HELLO, 10).message["content"] == "Done."


@pytest.mark.parametrize("is_redirected", [False, True])
def test_a_secure_server_is_reached_only_if_it_is_trusted(
    server, secure_server, certificate, monkeypatch, is_redirected
):
    server.reply_with(Fault(308, headers={"Location": f"{secure_server.url}/chat/completions"}))
    spec = served(server if is_redirected else secure_server)

    with pytest.raises(ServerError, match="CERTIFICATE_VERIFY_FAILED"):
        HttpTransport(spec).send(HELLO, 10)

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    _clients.cache_clear()
    assert HttpTransport(spec).send(HELLO, 10).message["content"] == "Done."
    assert len(secure_server.requests) == 1
