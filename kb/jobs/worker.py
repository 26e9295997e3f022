"""Celery, with and without Redis.

A message carries only a job's id. A sweep sends one for each pending row, again and again until the row is claimed,
so a broker that loses or repeats messages does no harm. Without REDIS_URL the broker is in memory, and the worker is
a thread of the command that needs it.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any
from uuid import uuid4

from celery import Celery
from celery.bootsteps import CLOSE  # type: ignore[attr-defined]
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError

from kb.jobs import leases, outages
from kb.jobs.kinds import KINDS
from kb.jobs.running import Runner
from kb.models import Job

BUSY_TICK = 0.1
IDLE_TICK = 1.0
"""Seconds between sweeps: while new jobs are likely and this process has room for one, and otherwise."""
ALERT = 3.0
"""Seconds after the start, or after any worker's last job, in which new jobs are likely."""
RESEND = 10.0
"""Seconds after which a message to a job that is still pending is taken to be lost."""
MOST_SENT = 500
"""A sweep looks at the oldest jobs only, so that a long backlog costs no more than a short one."""
STOP_WAIT = 5.0
MOST_LOCAL_WORKERS = 8
"""Each has a child with its own memory, so a large machine does not get one a core unless NELL_WORKERS says so."""

logger = logging.getLogger(__name__)


class Dispatcher:
    """One process's part in running jobs."""

    def __init__(self, kinds: Collection[str] = KINDS, chores: Sequence[Callable[[], None]] = ()) -> None:
        self._kinds, self._chores = list(kinds), chores
        self._runner = Runner(self._kinds)
        self._wake = threading.Event()
        self._sent: dict[tuple[int, str], float] = {}
        self._slots, self._running = 0, 0
        self._quiet = threading.Condition()
        self._app = Celery("nell", broker=settings.REDIS_URL or "memory://localhost/", set_as_current=False, fixups=[])
        self._app.conf.update(
            # The memory broker is shared by the whole process, so each dispatcher has a queue of its own.
            task_default_queue="nell" if settings.REDIS_URL else uuid4().hex,
            task_ignore_result=True,
            broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.1},
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            worker_prefetch_multiplier=1 if settings.REDIS_URL else 0,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
        )

        @self._app.task(name="nell.run_job", shared=False)
        def run_job(id: int) -> None:
            self._run(id)

        self._task = run_job

    @contextmanager
    def sweeping(self) -> Iterator[None]:
        """Send jobs to the workers until the block ends, then hand back those that this process was running."""
        thread = threading.Thread(target=self._sweep_forever, name="sweep", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._runner.stopping.set()
            self._wake.set()
            with self._quiet:
                self._quiet.wait_for(lambda: not self._running, STOP_WAIT)
            thread.join(STOP_WAIT)
            self._runner.retire_children()

    @contextmanager
    def consuming(self, concurrency: int | None = None) -> Iterator[None]:
        """Run a Celery worker in a thread. Its pool's threads only watch over child processes."""
        self._app.set_default()  # Which is where the pool's threads look the task up.
        self._slots = concurrency or settings.NELL_WORKERS or min(os.cpu_count() or 1, MOST_LOCAL_WORKERS)
        worker: Any = self._app.WorkController(
            pool="threads",
            concurrency=self._slots,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        threading.Thread(target=worker.start, name="celery", daemon=True).start()
        try:
            yield
        finally:
            # Its loop ends at its next look. `worker.stop()` would keep every command waiting two seconds for that.
            worker.consumer.blueprint.state = CLOSE

    def _run(self, id: int) -> None:
        with self._quiet:
            self._running += 1
        try:
            self._runner.run(id)
        except DatabaseError as error:
            logger.warning("A job will be tried again: %s", str(error).strip())
            outages.note(error)
        finally:
            close_old_connections()
            with self._quiet:
                self._running -= 1
                self._quiet.notify_all()
            self._wake.set()

    def _sweep_forever(self) -> None:
        waiting, began = False, time.monotonic()
        busy = began
        while not self._runner.stopping.is_set():
            self._wake.clear()
            try:
                for chore in self._chores:
                    chore()
                if self._sweep():
                    busy = time.monotonic()
                elif settings.REDIS_URL and self._slots:
                    self._runner.stand_by()
                waiting = False
            except (DatabaseError, BrokerError, RedisError) as error:
                if not waiting:
                    logger.warning("Waiting for the database or the broker: %s", " ".join(str(error).split()))
                waiting = True
                outages.note(error)
                connection.close()
            except Exception:
                logger.exception("The sweep failed")
            self._runner.retire_children()
            latest = busy if self._running < self._slots else began
            self._wake.wait(BUSY_TICK if time.monotonic() - latest < ALERT else IDLE_TICK)
        connection.close()

    def _sweep(self) -> bool:
        """Send what is pending or abandoned. Returns whether any job is open and due."""
        self._runner.hand_back_dropped()
        running = leases.release_abandoned()
        ready = Job.objects.ready().filter(status=Job.Status.PENDING, kind__in=self._kinds)
        pending, now = list(ready.order_by("pk").values_list("pk", "holder")[:MOST_SENT]), time.monotonic()
        self._sent = {job: self._sent[job] for job in pending if job in self._sent}
        # While the queue has messages, the workers are only busy or away, and more would pile up without end.
        lost = {job for job, sent in self._sent.items() if now - sent > RESEND}
        resent = lost if lost and not self._queued() else set()
        for job in pending:
            if job not in self._sent or job in resent:
                self._task.apply_async((job[0],), retry=False)
                self._sent[job] = now
        return bool(running or pending)

    def _queued(self) -> int:
        with self._app.connection_for_write() as broker:
            channel: Any = broker.ensure_connection(max_retries=0).default_channel
            return int(channel.queue_declare(self._app.conf.task_default_queue).message_count)


@contextmanager
def working(kinds: Collection[str] = KINDS, chores: Sequence[Callable[[], None]] = ()) -> Iterator[None]:
    """Have jobs of these kinds done while the block lasts: here, or by `nell worker` if there is a REDIS_URL.

    `chores` are called before each sweep, to queue whatever has become due.
    """
    dispatcher = Dispatcher(kinds, chores)
    with nullcontext() if settings.REDIS_URL else dispatcher.consuming(), dispatcher.sweeping():
        yield
