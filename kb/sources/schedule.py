"""Never-ending reading: each source is visited again when it falls due.

Folders are looked at here and not by a job, since starting a job's process costs more than finding nothing new.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

from django.db import connection
from django.utils import timezone

from kb.jobs.worker import working
from kb.learning import runs
from kb.learning.housekeeping import JOB_HISTORY
from kb.models import Job, Source, State
from kb.proposals import rounds
from kb.sources import adding, spool, uploads
from kb.sources.web import hosts, visits

TICK = 2.0
"""Seconds between looks at what is due."""
TICKS_A_TIDYING = 30
"""Tidying lists the store, and S3 charges for each listing."""
AFTER_A_FAULT = timedelta(minutes=10)

logger = logging.getLogger(__name__)


@contextmanager
def never_ending() -> Iterator[None]:
    """While the block lasts, read whatever falls due, learn from whatever is new, and make proposals."""
    with working(chores=[runs.start_if_due, rounds.start_if_due]), revisiting():
        yield


@contextmanager
def revisiting() -> Iterator[None]:
    """In a thread of its own, so that a slow disk holds up no job."""
    stopping = threading.Event()

    def keep_visiting() -> None:
        for tick in count():
            if stopping.wait(TICK):
                break
            try:
                visit_due()
                if tick % TICKS_A_TIDYING == 0:
                    uploads.tidy()
                    spool.clear_stray_copies()
            except Exception as error:
                logger.warning("Sources could not be visited, and will be later: %s", str(error).strip())
                connection.close()
        connection.close()

    threading.Thread(target=keep_visiting, name="schedule", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def visit_due() -> None:
    now = timezone.now()
    for id in list(Source.objects.filter(due__lte=now).order_by("due").values_list("pk", flat=True)):
        # The visit sets the real time. This one keeps a second scheduler off, and stands if the visit is cut short.
        if Source.objects.filter(pk=id, due__lte=now).update(due=now + AFTER_A_FAULT):
            visit(Source.objects.get(pk=id))


def visit(source: Source) -> None:
    if source.kind == Source.Kind.PATH:
        adding.revisit(source)
    elif source.kind == Source.Kind.WEB:
        with State.locked():
            visits.begin(source)
        # Iterations clear these too, but a site that never changes leads to none.
        Job.objects.filter(created__lt=timezone.now() - JOB_HISTORY).exclude(pk__in=Job.objects.open()).delete()
        hosts.forget_idle()
