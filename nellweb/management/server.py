"""The site's server, with never-ending learning behind it."""

import errno
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from learners.errors import InputError
from nellweb.management.base import say
from nellweb.site.accounts import setup_path

THREADS = 8


@contextmanager
def serving(host: str, port: int) -> Iterator[str]:
    """Serve the site from a thread while the block lasts. Port 0 is any free one. Yields the site's address."""
    # All that a proxy is believed about is whether the visitor came over TLS, and only if the site is meant to be so.
    proxy: dict[str, Any] = {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-proto"}}
    options = proxy if settings.SECURE_SSL_REDIRECT else {}
    try:
        server = create_server(get_wsgi_application(), host=host, port=port, threads=THREADS, ident="nell", **options)
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error
    threading.Thread(target=server.run, name="site", daemon=True).start()
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = (settings.NELL_PUBLIC_URL or f"http://{shown}:{getattr(server, 'effective_port', port)}") + "/"
    say(f"NELL is at {address}")
    if link := setup_path():
        say(f"Open this link to create the admin's account. It works once:\n  {address.rstrip('/')}{link}")
    yield address
