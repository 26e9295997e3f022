"""Child processes, in which all jobs run: they share no GIL with the site, and one that hangs can be killed.

They are spawned, since a forked child hangs once its parent has used polars or OpenMP. This module is imported
before Django is set up in the child, so it imports no models at the top.
"""

import logging
import multiprocessing
import os
import re
import signal
import threading
from collections.abc import Sequence
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal, NamedTuple

import django
from django.conf import settings
from django.db import OperationalError, close_old_connections, connection
from django.utils.module_loading import import_string

from learners.collection import without_collection
from learners.errors import InputError

NICENESS = 5
"""Pages come before learning."""

logger = logging.getLogger(__name__)


class Message(NamedTuple):
    kind: Literal["step", "done", "refused", "crashed", "held up"]
    text: str = ""


class Child:
    def __init__(self, expected: Sequence[str] = ()) -> None:
        """It imports the `expected` functions at once, and any other when it is asked to run it."""
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        install = (settings.NELL_HOME, settings.NELL_STORE, connection.settings_dict["NAME"])
        self._process = context.Process(target=_serve, args=(theirs, expected, *install), daemon=True)
        if os.name == "posix":
            # The child inherits this thread's mask, which keeps Ctrl-C from it during its imports too.
            resource_tracker.ensure_running()  # Starting the tracker resets the mask, so that comes first.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        # With a heap for each thread, glibc holds on to a third more memory than an iteration needs.
        os.environ.setdefault("MALLOC_ARENA_MAX", "1")
        self._process.start()
        theirs.close()

    def alive(self) -> bool:
        return self._process.is_alive()

    def begin(self, work: str, job: int, holder: str) -> None:
        self._pipe.send((work, job, holder))

    def receive(self, timeout: float) -> Message | None:
        try:
            return self._pipe.recv() if self._pipe.poll(timeout) else None
        except (EOFError, OSError):
            self._process.join()
            code = self._process.exitcode or 0
            cause = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"
            return Message("crashed", f"its process {cause}" + (", perhaps for lack of memory" if code == -9 else ""))

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection, expected: Sequence[str], home: Path, store: str, database: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent decides.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    settings.NELL_HOME, settings.NELL_STORE, settings.DATABASES["default"]["NAME"] = home, store, database
    with without_collection():
        django.setup()
        for work in expected:
            import_string(work)
    try:
        while True:
            pipe.send(_run(pipe, *pipe.recv()))
    except (EOFError, ConnectionError):
        return


def _run(pipe: Connection, work: str, id: int, holder: str) -> Message:
    from kb.jobs.leases import LeaseLostError
    from kb.jobs.outages import is_outage
    from kb.models import Job

    try:
        close_old_connections()
        if job := Job.objects.filter(pk=id, holder=holder).first():
            with without_collection():
                function = import_string(work)
            function(job, lambda step: pipe.send(Message("step", step)))
    except LeaseLostError:
        pass
    except InputError as error:
        return Message("refused", str(error).rstrip("."))
    except Exception as error:
        if is_outage(error):
            return Message("held up", _shown(str(error)))
        # What the system or the database refuses explains itself. Anything else is our fault, and needs its traceback.
        expected = isinstance(error, OSError | OperationalError)
        logger.log(logging.INFO if expected else logging.ERROR, "Job %s crashed", id, exc_info=True)
        return Message("crashed", _shown(f"{type(error).__name__}: {error}"))
    return Message("done")


def _shown(error: str) -> str:
    """Pages show it, so it loses the signature of any address on S3."""
    return re.sub(r"\?X-Amz-\S*", "", " ".join(error.split()))[:1000].rstrip(".")


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
