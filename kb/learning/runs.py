"""Starting, pausing and ending runs. A run is a chain of jobs, each of which publishes an iteration."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, Q
from django.utils import timezone

from kb.jobs import leases
from kb.models import Job, Label, Run, State
from learners.errors import InputError
from learners.settling import MOST_ITERATIONS, has_settled

READING = ("read", "index")


class Activity(NamedTuple):
    """What NELL is doing now."""

    run: Run | None
    """The open run."""
    step: str
    """Of the iteration under way."""
    paused: bool
    reading: bool
    due: bool
    """Whether text, labels or the ontology have changed since the last run."""


def activity() -> Activity:
    state, jobs = State.get(), list(Job.objects.open().values_list("kind", "step"))
    step = next((step for kind, step in jobs if kind == "iterate"), "")
    reading = any(kind in READING for kind, _ in jobs)
    return Activity(open_run(), step, state.paused, reading, state.last_input > state.last_learned)


def open_run() -> Run | None:
    return Run.objects.filter(status=Run.Status.OPEN).first()


def start(iterations: int | None = None, without: Collection[str] = ()) -> Run:
    """Open a run, or return the one that is under way, whatever its options. Either way, a pause ends."""
    parts = _known_parts(without)
    leases.release_abandoned()
    with State.locked() as state:
        if lack := _lack(state):
            raise InputError(lack)
        state.paused = False
        run = open_run()
        if run and not run.has_options(iterations, parts) and _abandoned():
            _close(state, Run.Status.CANCELLED)
            run = None
        run = run or Run.objects.create(wanted=iterations, without=parts)
        _queue_iteration(run)
        return run


def start_if_due() -> None:
    """Never-ending learning: open a run when there is something new, and all of it has been read."""
    state = State.get()
    if state.paused or state.last_input <= state.last_learned or open_run() or _lack(state):
        return
    with State.locked() as state:
        if not (state.paused or open_run()) and corpus_at_rest():
            _queue_iteration(Run.objects.create())


def corpus_at_rest() -> bool:
    """Each change to the shards has the corpus indexed again, so learning waits for the first stint of a crawl too."""
    return not Job.objects.open().filter(Q(kind__in=(*READING, "compact")) | Q(kind="crawl", due=None)).exists()


def can_learn(state: State) -> bool:
    return not state.paused and not _lack(state)


def pause() -> None:
    """Let the iteration under way finish, and begin no other until `resume` or `start`."""
    with State.locked() as state:
        state.paused = True
        Job.objects.filter(kind="iterate", status=Job.Status.PENDING).update(status=Job.Status.CANCELLED)


def resume() -> None:
    with State.locked() as state:
        state.paused = False
        if run := open_run():
            _queue_iteration(run)


def cancel() -> None:
    """End the open run now, keeping what it has published. The next change starts another."""
    with State.locked() as state:
        _close(state, Run.Status.CANCELLED)


def fail(state: State, job: Job, reason: str) -> None:
    if Run.objects.filter(pk=job.arguments["run"], status=Run.Status.OPEN).update(error=reason):
        _close(state, Run.Status.FAILED)


def advance(state: State, run: Run, sequence: int) -> None:
    """After an iteration that saw the changes up to `sequence`, end its run or queue the next. Under the lock."""
    done = list(run.iterations.order_by("number").values_list(F("promoted") + F("demoted"), "believed"))
    if run.wanted is None and has_settled(done):
        run.status = Run.Status.SETTLED
    elif len(done) >= (run.wanted or MOST_ITERATIONS):
        run.status = Run.Status.FINISHED
    elif not state.paused:
        _queue_iteration(run, due=timezone.now() + leases.HEAD_START)
    if run.status != Run.Status.OPEN:
        run.save()
        state.last_learned = sequence


def is_on_its_last(run: Run) -> bool:
    """Whether the iteration under way is sure to end the run."""
    return run.iterations.count() + 1 >= (run.wanted or MOST_ITERATIONS)


def _queue_iteration(run: Run, due: datetime | None = None) -> None:
    if not Job.objects.open().filter(kind="iterate").exists():
        Job.objects.create(kind="iterate", arguments={"run": run.pk}, due=due)


def _close(state: State, status: Run.Status) -> None:
    Run.objects.filter(status=Run.Status.OPEN).update(status=status)
    Job.objects.open().filter(kind__in=("iterate", "embed")).update(status=Job.Status.CANCELLED)
    Job.objects.filter(kind="score", status=Job.Status.PENDING).update(status=Job.Status.CANCELLED)
    state.last_learned = state.sequence


def _abandoned() -> bool:
    """Whether the open run is paused, or was left behind by a command that stopped."""
    return not Job.objects.open().filter(Q(status=Job.Status.RUNNING) | leases.just_queued(), kind="iterate").exists()


def _lack(state: State) -> str:
    if not Label.objects.standing().filter(true=True).exists():
        return "There are no seeds to learn from. Load an ontology that has some: `nell ontology load FILE`."
    if not state.documents and not state.iteration:  # With all text removed, there are still beliefs to retract.
        return "There is no text to learn from. Add some: `nell add PATH`."
    return ""


def _known_parts(without: Collection[str]) -> list[str]:
    if without:
        from learners.parts import PARTS

        if unknown := sorted(set(without) - set(PARTS)):
            raise InputError(f"There is no part {unknown[0]!r} to leave out. The parts are: {', '.join(PARTS)}.")
    return sorted(set(without))
