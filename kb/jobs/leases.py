"""Who may work on a job.

A worker claims a job by conditional UPDATE and renews its lease as it works. Each claim has a new `holder`, so a
worker that was given up for dead finds that its writes are refused.
"""

import os
import secrets
import socket
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import psutil
from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from kb.models import Job, State

LEASE = timedelta(seconds=30)
"""Long enough to outlast a busy database, and short enough that a lost host's jobs soon move on."""
PICK_UP = timedelta(seconds=2)
"""Any live worker claims a new job within this time."""
HEAD_START = timedelta(seconds=1)
"""For so long, a job's sequel is left to the worker that did the job."""
TURN = 0.02
"""SQLite's writers poll for the lock, so a job leaves it free for this many seconds between transactions."""


class LeaseLostError(Exception):
    """The job was cancelled, or another worker has it now."""


def claim(id: int) -> Job | None:
    holder = f"{_host()} {os.getpid()} {secrets.token_hex(4)}"
    pending = Job.objects.filter(pk=id, status=Job.Status.PENDING)
    pending.update(status=Job.Status.RUNNING, holder=holder, lease=Now() + LEASE, attempts=F("attempts") + 1)
    return Job.objects.filter(pk=id, holder=holder).first()


def next_in_line(kinds: Collection[str], named: int | None = None, sequel: str = "") -> Job | None:
    """The `named` job if it is pending, or else the oldest that is. A new one of the kind `sequel` need not be due."""
    pending = Job.objects.filter(status=Job.Status.PENDING, kind__in=kinds).only("kind").order_by("pk")
    waiting = pending.ready() | pending.filter(kind=sequel, holder="")
    return (named and waiting.filter(pk=named).first()) or waiting.first()


def renew(job: Job) -> None:
    """Inside a transaction, this also keeps the job from changing hands until the commit."""
    if not _held(job).update(lease=Now() + LEASE):
        raise LeaseLostError


@contextmanager
def writing(job: Job) -> Iterator[None]:
    """One of a job's many short transactions."""
    with State.locked():
        renew(job)
        yield
    if connection.vendor == "sqlite":
        time.sleep(TURN)


def note_step(job: Job) -> None:
    if not _held(job).update(lease=Now() + LEASE, step=job.step):
        raise LeaseLostError


def finish(job: Job, status: Job.Status = Job.Status.DONE, error: str = "") -> bool:
    """Give up the lease, with the job's new status. Returns whether it was still held."""
    return bool(_held(job).update(status=status, error=error, step=job.step, lease=None))


def hand_back(job: Job) -> None:
    """The worker stopped or died. The job runs in a child, so that is not its fault, and costs it no attempt."""
    _held(job).update(status=Job.Status.PENDING, lease=None, attempts=F("attempts") - 1)


def put_off(job: Job, delay: timedelta, reason: str) -> None:
    """An outage costs it no attempt either."""
    due = timezone.now() + delay
    _held(job).update(status=Job.Status.PENDING, lease=None, attempts=F("attempts") - 1, due=due, error=reason)


def release_abandoned() -> int:
    """Make pending again each job whose lease has run out, or whose holder was a process of this host that died.

    Returns how many were running, abandoned or not.
    """
    running = Job.objects.filter(status=Job.Status.RUNNING).annotate(expired=Q(lease__lt=Now()))
    for job in running:
        host, process, _ = job.holder.rsplit(" ", 2)
        if job.expired or (host == _host() and not _alive(int(process))):
            hand_back(job)
    return len(running)


def just_queued() -> Q:
    return Q(attempts=0, holder="", created__gt=timezone.now() - PICK_UP)


def await_pick_up(kind: str) -> None:
    """Give any live worker the time to claim a new job. One that is pending after this was left behind."""
    while Job.objects.filter(just_queued(), kind=kind, status=Job.Status.PENDING).exists():
        time.sleep(0.1)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING, holder=job.holder)


def _host() -> str:
    """Containers may share a host's name and not its process ids."""
    processes = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()}:{processes.stat().st_ino if processes.exists() else 0}"


def _alive(process: int) -> bool:
    try:
        return psutil.Process(process).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
