"""One GET request, within limits of size and time. A redirect is returned, since its target needs its own checks."""

import socket
import ssl
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from http.client import HTTPException
from urllib.parse import urlsplit

from urllib3 import BaseHTTPResponse, Retry
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import parse_url

from learners.errors import InputError
from learners.web import addresses, urls
from learners.web.addresses import Network, UnreachableError

MOST_BYTES = 64 << 20
"""After decompression. A sitemap may have 50 MB, and few PDFs have more."""
MOST_SECONDS = 120.0
"""For the whole answer, however it trickles."""
CONNECT_SECONDS = 10.0
SILENT_SECONDS = 30.0
MOST_ADDRESSES = 3
MOST_REDIRECTS = 5
"""As RFC 9309 asks for robots.txt. Honest pages need two or three."""
LONGEST_WAIT = 7 * 86400
"""Seconds. A server that asks for more is taken to have a wrong clock."""


class BrokenError(InputError):
    """The answer did not arrive whole. Another day it might."""


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: Mapping[str, str]
    """In any letter case."""
    body: bytes = b""
    retry_after: float = 0.0
    """Seconds for which the server asks to be left alone."""

    @property
    def redirect(self) -> str:
        if self.status not in (301, 302, 303, 307, 308) or not (location := self.headers.get("Location")):
            return ""
        # Headers arrive as Latin-1, but servers write them in UTF-8.
        return urls.canonical(location.encode("latin-1").decode(errors="replace"), self.url)

    @property
    def busy(self) -> bool:
        """Whether asking again later may get another answer."""
        return self.status in (408, 429) or self.status >= 500

    @property
    def verdict(self) -> str:
        with suppress(ValueError):
            return f"{self.status} {HTTPStatus(self.status).phrase}"
        return str(self.status)


@dataclass(frozen=True)
class Client:
    agent: str
    allowed: Sequence[Network] = ()

    def get(self, url: str, etag: str = "", modified: str = "") -> Response:
        """Conditional, if given what the last answer said of its version."""
        headers = {
            "Host": urlsplit(url).netloc,
            "User-Agent": self.agent,
            "Accept": "text/html, */*;q=0.8",
            "Accept-Language": "en",
            "Accept-Encoding": "gzip",
            "Connection": "close",
            "If-None-Match": etag,
            "If-Modified-Since": modified,
        }
        with closing(self._connect(url)) as connection, _deadline(connection):
            sent = {name: value for name, value in headers.items() if value}
            connection.request("GET", parse_url(url).request_uri, headers=sent, preload_content=False)
            with closing(connection.getresponse()) as answer:
                body = _body(answer) if answer.status in (200, 203) else b""
                return Response(url, answer.status, answer.headers, body, _retry_after(answer))

    def _connect(self, url: str) -> HTTPConnection:
        parts = urlsplit(url)
        port = parts.port or urls.PORTS[parts.scheme]
        for address in addresses.resolve(url, self.allowed)[:MOST_ADDRESSES]:
            connection = (
                HTTPSConnection(address, port, server_hostname=parts.hostname, ssl_context=_tls())
                if parts.scheme == "https"
                else HTTPConnection(address, port)
            )
            connection.timeout = CONNECT_SECONDS
            try:
                connection.connect()
            except ssl.SSLCertVerificationError as error:
                raise InputError(f"The certificate of {parts.hostname} is not valid: {error.verify_message}") from error
            except (OSError, HTTPError):
                connection.close()
            else:
                connection.timeout = SILENT_SECONDS
                return connection
        raise UnreachableError(f"No {parts.scheme} connection could be made to {parts.netloc}.")


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


@contextmanager
def _deadline(connection: HTTPConnection) -> Iterator[None]:
    """A socket's own timeout starts afresh with every byte, so a timer cuts the line instead."""
    late = threading.Event()
    line = connection.sock

    def cut() -> None:
        late.set()
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)  # type: ignore[union-attr]

    timer = threading.Timer(MOST_SECONDS, cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    except (OSError, HTTPError, HTTPException) as error:
        if not late.is_set():
            raise BrokenError("The server's answer was damaged, or stopped before its end.") from error
    finally:
        timer.cancel()
    if late.is_set():
        raise BrokenError(f"It took longer than the limit of {MOST_SECONDS:g} seconds.")


def _body(answer: BaseHTTPResponse) -> bytes:
    body = bytearray()
    if (answer.length_remaining or 0) <= MOST_BYTES:
        while len(body) <= MOST_BYTES:
            if not (chunk := answer.read(1 << 16)):
                return bytes(body)
            body += chunk
    raise InputError(f"It is larger than the limit of {MOST_BYTES >> 20} MB. Download it, and add the file.")


def _retry_after(answer: BaseHTTPResponse) -> float:
    try:
        return Retry(retry_after_max=LONGEST_WAIT).get_retry_after(answer) or 0.0
    except (InvalidHeader, ValueError, OverflowError):
        return 0.0
