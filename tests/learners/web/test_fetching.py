import gzip
import shutil
import ssl
import subprocess
import time
from email.utils import formatdate

import pytest

from learners.errors import InputError
from learners.web import fetching
from learners.web.addresses import UnreachableError, networks
from tests.website import Reply, Website

CLIENT = fetching.Client("NELL/test", networks(["127.0.0.1"]))


@pytest.fixture
def site():
    with Website() as site:
        yield site


def test_a_compressed_answer_is_unpacked(site):
    site["/"] = Reply(200, gzip.compress(b"hello"), {"Content-Encoding": "gzip"})
    assert CLIENT.get(site / "").body == b"hello"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(200, bytes(2 << 20)),
        Reply(200, bytes(2 << 20), {"Content-Length": ""}),
        Reply(200, gzip.compress(bytes(2 << 20)), {"Content-Encoding": "gzip"}),
    ],
    ids=["declared", "undeclared", "packed"],
)
def test_an_answer_past_the_size_limit_is_refused(site, monkeypatch, reply):
    monkeypatch.setattr(fetching, "MOST_BYTES", 1 << 20)
    site["/"] = reply
    with pytest.raises(InputError, match="limit of 1 MB"):
        CLIENT.get(site / "")


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nSlow: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["headers", "body"])
def test_an_answer_that_trickles_for_ever_is_cut_off(site, monkeypatch, start):
    def trickle(handler):
        handler.wfile.write(start)
        while handler.wfile.write(b"a"):
            time.sleep(0.02)

    monkeypatch.setattr(fetching, "MOST_SECONDS", 0.2)
    site["/"] = trickle
    with pytest.raises(InputError, match="longer than the limit"):
        CLIENT.get(site / "")


def test_retry_after_may_be_a_date_or_nonsense(site):
    site["/"] = [Reply(503, headers={"Retry-After": each}) for each in (formatdate(time.time() + 600), "soon")]
    assert CLIENT.get(site / "").retry_after == pytest.approx(600, abs=30)
    assert CLIENT.get(site / "").retry_after == 0


def test_a_name_that_resolves_to_loopback_is_refused_before_any_connection(site):
    with pytest.raises(InputError, match="private or loopback"):
        fetching.Client("NELL/test").get(site.origin.replace("127.0.0.1", "localhost") + "/")
    assert site.visits == []


def test_a_server_that_does_not_speak_tls_is_unreachable_by_https(site):
    with pytest.raises(UnreachableError):
        CLIENT.get(site.origin.replace("http", "https") + "/")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_the_certificate_must_be_trusted_and_name_the_host(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Website(tls=tls) as site:
        site["/"] = "hello"
        by_name = (site / "").replace("127.0.0.1", "localhost")
        with pytest.raises(InputError, match="certificate"):
            CLIENT.get(by_name)
        monkeypatch.setattr(fetching, "_tls", lambda: ssl.create_default_context(cafile=certificate))
        assert CLIENT.get(by_name).body == b"hello"
        assert site.visits[0].headers["Host"].startswith("localhost:")
        with pytest.raises(InputError, match="certificate"):
            CLIENT.get(site / "")
