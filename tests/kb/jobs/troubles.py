"""Jobs that go wrong, for child processes to import."""

import errno
import os
import time

from django.conf import settings

from kb.sources import reading
from kb.store import corpus_store


def read_badly(job, report):
    """The real `read` job, with a parser that dies or hangs on files that are named so."""
    real = reading.formats.read

    def read(path, *arguments):
        if path.stem == "crashes":
            os._exit(7)
        if path.stem == "hangs":
            time.sleep(600)
        return real(path, *arguments)

    # The imports of a first reading may take a busy machine longer than the test's patience, so they come before it.
    list(reading.formats.read_bytes(b"This is only to warm up.", "http://127.0.0.1/a.txt", "text/plain"))
    corpus_store()
    reading.formats.read = read
    reading.read(job, report)


def crash(job, report):
    raise OSError("Bad sector")


def read_when_there_is_room(job, report):
    if (settings.NELL_HOME / "full").exists():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    reading.read(job, report)
