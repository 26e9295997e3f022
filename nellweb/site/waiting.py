"""A person's write goes ahead of a job's.

SQLite's writers poll for the lock, less often the longer they have waited, and so keep missing the short gaps that a
job leaves between its transactions. A request polls every few milliseconds instead, and takes the first gap.
"""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError, connection
from django.http import HttpRequest, HttpResponseBase

from nellweb.site.policy import Handler

POLL_MILLISECONDS = 3


def first_in_line(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        with connection.execute_wrapper(_polling):
            return get_response(request)

    return middleware if connection.vendor == "sqlite" else get_response


def _polling(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
    if not sql.startswith("BEGIN"):
        return execute(sql, *arguments)
    patience = connection.settings_dict["OPTIONS"]["timeout"]
    deadline = time.monotonic() + patience
    connection.connection.execute(f"PRAGMA busy_timeout = {POLL_MILLISECONDS}")
    try:
        while True:
            try:
                return execute(sql, *arguments)
            except OperationalError as error:
                busy = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
                if not busy or time.monotonic() > deadline:
                    raise
    finally:
        connection.connection.execute(f"PRAGMA busy_timeout = {1000 * patience}")
