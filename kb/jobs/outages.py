"""Troubles that are no fault of a job's: a full disk, or a database or a store that is away.

They cost the job no attempt. It is put off and tried again for as long as they last, so that an install which nobody
watches mends itself. A command that is waiting for the job says why, and ends.
"""

import errno
import os
import sqlite3
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from kb.models import Job
from learners.errors import UnreachableError

RETRY = timedelta(seconds=5)

_FULL = tuple(map(os.strerror, (errno.ENOSPC, errno.EDQUOT)))
"""Libraries written in Rust pass on these words, and no number."""
_SQLITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_POSTGRESQL = ("08", "53100", "53300", "57P")
"""How the SQLSTATE starts for a lost connection, a full disk, too many connections and a shutdown."""

_unwritten: list[tuple[datetime, str]] = []
"""The last outage in this process that kept a job's row from being written."""


def is_outage(error: BaseException) -> bool:
    if isinstance(error, OperationalError):
        if isinstance(cause := error.__cause__, sqlite3.Error):
            return getattr(cause, "sqlite_errorcode", 0) & 0xFF in _SQLITE
        return (getattr(cause, "pgcode", None) or "08").startswith(_POSTGRESQL)
    return isinstance(error, InterfaceError | UnreachableError) or any(words in str(error) for words in _FULL)


def note(error: BaseException) -> None:
    if is_outage(error):
        _unwritten[:] = [(timezone.now(), str(error).strip())]


def since(moment: datetime) -> str:
    """What has held up a job after this moment, if anything has."""
    put_off = Job.objects.filter(status=Job.Status.PENDING, due__gt=moment + RETRY).exclude(error="")
    here = (reason for at, reason in _unwritten if at > moment)
    return put_off.values_list("error", flat=True).first() or next(here, "")
