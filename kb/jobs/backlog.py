"""How the jobs stand, for whoever watches over an install."""

from typing import NamedTuple

from django.db.models import Count, Min, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from kb.jobs.kinds import KINDS
from kb.models import Job


class Backlog(NamedTuple):
    kind: str
    pending: int = 0
    held_up: int = 0
    """Those of the pending ones that an outage has put off."""
    running: int = 0
    failed: int = 0
    """In about the last day, which is as long as finished jobs are kept."""
    longest_wait: float = 0.0
    """Seconds since the oldest pending job fell due."""


def by_kind() -> list[Backlog]:
    now, pending = timezone.now(), Q(status=Job.Status.PENDING)
    rows = (
        Job.objects.filter(status__in=[Job.Status.PENDING, Job.Status.RUNNING, Job.Status.FAILED])
        .values_list("kind")
        .annotate(
            pending=Count("pk", filter=pending),
            held_up=Count("pk", filter=pending & Q(due__isnull=False) & ~Q(error="")),
            running=Count("pk", filter=Q(status=Job.Status.RUNNING)),
            failed=Count("pk", filter=Q(status=Job.Status.FAILED)),
            oldest=Min(Coalesce("due", "created"), filter=pending),
        )
    )
    found = {
        kind: Backlog(kind, waiting, held_up, running, failed, max(0.0, (now - (oldest or now)).total_seconds()))
        for kind, waiting, held_up, running, failed, oldest in rows
    }
    return [found.get(kind, Backlog(kind)) for kind in KINDS]
