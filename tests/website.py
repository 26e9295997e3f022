"""A website on loopback, whose pages a test sets and whose requests it reads."""

import threading
import time
from hashlib import blake2b
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Reply(NamedTuple):
    status: int = 200
    body: str | bytes = b""
    headers: dict[str, str] = {}


class Visit(NamedTuple):
    path: str
    headers: dict[str, str]
    at: float
    status: int


def html(text, *links, head=""):
    anchors = "".join(f'<a href="{link}">more</a>' for link in links)
    return f"<html><head>{head}</head><body><nav>{anchors}</nav><p>{text}</p></body></html>"


def redirect(target, status=302):
    return Reply(status, headers={"Location": target})


class Website:
    """`site[path]` is HTML, a `Reply`, a list of either to be given in turn, or a function that writes the answer."""

    def __init__(self, address="127.0.0.1", tls=None):
        self.pages, self.visits = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site._answer(self)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer((address, 0), Handler)
        self._server.handle_error = lambda *arguments: None  # A client that hangs up is part of some tests.
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://{address}:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def __setitem__(self, path, page):
        self.pages[path] = page

    def __truediv__(self, path):
        return f"{self.origin}/{path}"

    def asked(self):
        """The paths of pages asked for since the last call."""
        visits, self.visits = self.visits, []
        return [visit.path for visit in visits if visit.path != "/robots.txt"]

    def _answer(self, handler):
        page = self.pages.get(handler.path, Reply(404))
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        if callable(page):
            return page(handler)
        status, body, headers = page if isinstance(page, Reply) else Reply(200, page)
        body = body.encode() if isinstance(body, str) else body
        tag = f'"{blake2b(body, digest_size=8).hexdigest()}"'
        headers = {"Content-Type": "text/html; charset=utf-8", "ETag": tag} | headers
        if status == 200 and headers["ETag"] and handler.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, b""
        self.visits.append(Visit(handler.path, dict(handler.headers), time.monotonic(), status))
        handler.send_response(status)
        for name, value in ({"Content-Length": str(len(body))} | headers).items():
            if value:
                handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body)
        return None
