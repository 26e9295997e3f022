"""The orders that an iteration offers to other workers, as jobs."""

import time
from collections.abc import Callable, Iterator
from math import inf

from django.conf import settings
from django.db.models import QuerySet

from kb.models import Job
from kb.store import corpus_store
from learners.views import meanings

GLANCE = 0.02
"""Seconds between looks at the jobs that other workers have in hand."""


class Crew:
    """A `learners.sharing.Crew` whose orders are jobs of one kind."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._offered: dict[int, str] = {}

    def offer(self, order: str) -> None:
        self._offered[Job.objects.create(kind=self._kind, arguments={"order": order}).pk] = order

    def unclaimed(self) -> int:
        return self._open().filter(status=Job.Status.PENDING).count()

    def take_back(self, patience: float = inf) -> Iterator[str]:
        while self._offered and (jobs := dict(self._open().values_list("pk", "status"))):
            last = max((id for id in jobs if jobs[id] == Job.Status.PENDING), default=None)
            if last is None and patience <= 0:
                break
            if last is None:
                time.sleep(GLANCE)
                patience -= GLANCE
            elif Job.objects.filter(pk=last, status=Job.Status.PENDING).update(status=Job.Status.CANCELLED):
                yield self._offered[last]
        # Any that still runs is left to end. To cancel it would kill its child, and lose the index that that has open.
        self._offered.clear()

    def _open(self) -> QuerySet[Job]:
        return Job.objects.open().filter(pk__in=self._offered)


def hire(kind: str) -> Crew | None:
    """Without a broker there is one worker, whose threads do the scoring in less memory than a second child would."""
    return Crew(kind) if settings.REDIS_URL or kind != "score" else None


def embed(job: Job, report: Callable[[str], None]) -> None:
    """The `embed` job, whose child imports no more of the learners than it needs."""
    meanings.fill(corpus_store(), job.arguments["order"])
