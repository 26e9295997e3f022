"""Running jobs: claim one, watch the child that does the work, and record how it ended."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Collection
from math import inf

from django.db import Error as DatabaseError
from django.db import connection
from django.utils.module_loading import import_string

from kb.jobs import leases, outages
from kb.jobs.children import Child, Message
from kb.jobs.kinds import KINDS, MOST_ATTEMPTS, Kind
from kb.models import Job, State

GLANCE = 0.2
"""Seconds between looks at whether the worker is stopping."""
RENEWAL = 1.0
"""Seconds between renewals of the lease, which is also how soon a cancelled job stops."""
START_UP = 60.0
"""Seconds that a child may take over its imports, before any silence is held against the job."""
IDLE_LIFE = 30.0
"""Seconds for which a child with nothing to do keeps its memory, unless its kind has it to itself."""

logger = logging.getLogger(__name__)


class Runner:
    """Keeps children between jobs, since each takes a second or two to start."""

    def __init__(self, kinds: Collection[str]) -> None:
        self.stopping = threading.Event()
        self._kinds = kinds
        self._lock, self._claiming = threading.Lock(), threading.Lock()
        self._busy_lanes: set[str] = set()
        self._idle: dict[str, list[tuple[Child, float]]] = defaultdict(list)
        self._dropped: list[Job] = []

    def run(self, id: int | None) -> None:
        """Do the job, and then others until none is left for this worker, without waiting for their messages."""
        sequel = ""
        while not self.stopping.is_set() and (job := self._claim(id, sequel)):
            kind = KINDS[job.kind]
            try:
                if job.attempts > MOST_ATTEMPTS:
                    _give_up(job, kind, f"{job.error}, {MOST_ATTEMPTS} times")
                else:
                    self._run_in_child(job, kind)
            except Exception:
                self._dropped.append(job)
                raise
            finally:
                self._busy_lanes.discard(kind.lane)
            id, sequel = None, job.kind if kind.lane else ""

    def hand_back_dropped(self) -> None:
        """Those whose end could not be recorded, which would otherwise wait for their leases to run out."""
        while self._dropped:
            leases.hand_back(self._dropped[0])
            del self._dropped[0]

    def _claim(self, id: int | None, sequel: str) -> Job | None:
        """None of a lane that is busy here, since a second child would need the lane's memory all over again."""
        with self._claiming:
            kinds = [kind for kind in self._kinds if KINDS[kind].lane not in self._busy_lanes]
            while first := leases.next_in_line(kinds, id, sequel):
                if job := leases.claim(first.pk):
                    if lane := KINDS[job.kind].lane:
                        self._busy_lanes.add(lane)
                    return job
        return None

    def _run_in_child(self, job: Job, kind: Kind) -> None:
        child, began = self._take(kind.lane), time.monotonic()
        try:
            child.begin(kind.work, job.pk, job.holder)
            end = self._watch(child, job, kind)
        except BaseException:
            child.kill()
            raise
        how = f"{end.kind} {end.text}".strip() if end else "handed back"
        logger.info("%s, attempt %s, after %.1f s: %s", job, job.attempts, time.monotonic() - began, how)
        if end and end.kind == "done":
            with self._lock:
                self._idle[kind.lane].append((child, time.monotonic()))
            leases.finish(job)
            return
        child.kill()
        if end is None:
            leases.hand_back(job)
        elif end.kind == "held up":
            logger.warning("%s is held up, and will be tried again: %s", job, end.text)
            leases.put_off(job, outages.RETRY, end.text)
        elif end.kind == "crashed":
            leases.finish(job, Job.Status.PENDING, end.text)
        else:
            _give_up(job, kind, end.text)

    def stand_by(self) -> None:
        """Have a child ready for the next text that is added. It is not retired before it has had a job."""
        with self._lock:
            if not self._idle[""]:
                self._idle[""].append((Child([KINDS["read"].work]), inf))

    def retire_children(self) -> None:
        """Those that have idled long enough, or all of them when stopping."""
        with self._lock:
            for lane, idle in self._idle.items():
                for child, since in list(idle):
                    if self.stopping.is_set() or (not lane and time.monotonic() - since > IDLE_LIFE):
                        idle.remove((child, since))
                        child.kill()

    def _take(self, lane: str) -> Child:
        with self._lock:
            while self._idle[lane]:
                if (child := self._idle[lane].pop()[0]).alive():
                    return child
        return Child()

    def _watch(self, child: Child, job: Job, kind: Kind) -> Message | None:
        """The child's last message, or None if the job is no longer this worker's to do."""
        renewed, noted = time.monotonic(), job.step
        heard = renewed + START_UP
        while not self.stopping.is_set():
            message, now = child.receive(GLANCE), time.monotonic()
            if message and message.kind != "step":
                return message
            if message:
                job.step, heard = message.text, now
            if kind.patience and now - heard > kind.patience:
                return Message("refused", f"it made no progress for {kind.patience:.0f} seconds")
            if now - renewed > (RENEWAL if job.step == noted else GLANCE):
                renewed, noted = now, job.step
                try:
                    leases.note_step(job)
                except DatabaseError:
                    connection.close()  # The lease outlasts a restart of the database.
                except leases.LeaseLostError:
                    # A job may finish its own row along with its last write, and then tidy up.
                    if not Job.objects.filter(pk=job.pk, holder=job.holder, status=Job.Status.DONE).exists():
                        return None
        return None


def _give_up(job: Job, kind: Kind, reason: str) -> None:
    with State.locked() as state:
        if leases.finish(job, Job.Status.FAILED, reason) and kind.give_up:
            import_string(kind.give_up)(state, job, reason)
