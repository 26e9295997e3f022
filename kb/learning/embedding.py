"""The `embed` job: one slice of the names' vectors, which any worker can make while another builds the index."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kb.models import Job
from kb.store import corpus_store
from learners.views import meanings

GLANCE = 0.1
"""Seconds between looks at the slices that other workers have in hand."""


def embed(job: Job, report: Callable[[str], None]) -> None:
    meanings.fill(corpus_store(), job.arguments["order"])


@contextmanager
def shared(report: Callable[[str], None]) -> Iterator[Callable[[list[str]], None]]:
    """Gives a way to queue a job for each order. Those that nobody has begun when the block ends are done here."""
    queued: list[Job] = []

    def offer(orders: list[str]) -> None:
        queued.extend(Job.objects.bulk_create(Job(kind="embed", arguments={"order": order}) for order in orders))

    Job.objects.filter(kind="embed", status=Job.Status.PENDING).update(status=Job.Status.CANCELLED)
    yield offer
    jobs = Job.objects.open().filter(pk__in=[job.pk for job in queued])
    while left := jobs.count():
        report(f"Embedding names, {1 - left / len(queued):.0%}")
        pending = jobs.filter(status=Job.Status.PENDING)
        if not (job := pending.order_by("pk").last()):
            time.sleep(GLANCE)
        elif pending.filter(pk=job.pk).update(status=Job.Status.CANCELLED):
            embed(job, report)
