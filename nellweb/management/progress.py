"""Following jobs in the terminal: a bar while they run, and an account when they end."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from django.utils import timezone
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from kb import bulk, overview
from kb.jobs import outages
from kb.learning import runs
from kb.models import Document, File, Iteration, Job, Run, State
from kb.proposals import rounds
from kb.sources.adding import Added
from learners.errors import InputError
from nellweb.management.base import say
from nellweb.wording import count, some

POLL = 0.1
WORKER_WAIT = 5.0
"""Seconds after which jobs that nobody has claimed suggest that no worker is running."""
MOST_LISTED = 20


def follow_reading(added: Sequence[Added]) -> bool:
    """Returns whether any file is now in the corpus."""
    ids = [id for each in added for id in each.files]
    before = State.get()
    with bar() as show:
        waiting = list(bulk.batches(ids, 500))
        while waiting := _still_pending(waiting):
            state, left = State.get(), sum(map(len, waiting))
            read = (
                f"{count(state.documents - before.documents, 'document')}, {count(state.words - before.words, 'word')}"
            )
            show(f"Reading: {read}", len(ids) - left, len(ids) if len(ids) > 1 else None)
            time.sleep(POLL)

    files = [file for batch in bulk.batches(ids) for file in File.objects.filter(pk__in=batch).order_by("pk")]
    _tell_troubles([file for file in files if file.reason])
    outcomes = Counter(file.outcome for file in files) + Counter(unchanged=sum(each.unchanged for each in added))
    account = ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.items()) or "none found"
    state = State.get()
    say(f"Files: {account}. The corpus has {count(state.documents, 'document')} and {count(state.words, 'word')}.")
    if outcomes["failed"]:
        raise InputError(f"{count(outcomes['failed'], 'file')} could not be added. The same command tries again.")
    return bool(outcomes.keys() - {"skipped"})


def follow_compaction() -> None:
    """Wait until the text of removed and replaced documents has been erased."""
    compactions = Job.objects.filter(kind="compact")
    with bar() as show:
        while compactions.open().exists():
            show("Tidying the shards", 0, None)
            time.sleep(POLL)
    if Document.objects.filter(hidden=True).exists() and (last := compactions.order_by("pk").last()) and last.error:
        raise InputError(f"Removed documents are hidden, but their text could not be erased: {last.error}.")


def follow_learning(run: Run) -> Run:
    """Returns the run once it has ended, or has been paused."""
    told = run.iterations.count() and State.get().iteration
    with bar() as show:
        while True:
            run.refresh_from_db()
            activity = runs.activity()
            for iteration in run.iterations.filter(number__gt=told).order_by("number"):
                say(_account(iteration))
                told = iteration.number
            if run.status != Run.Status.OPEN or (activity.paused and not Job.objects.open().filter(kind="iterate")):
                return run
            show(
                f"Iteration {State.get().iteration + 1}: {activity.step or 'starting'}",
                run.iterations.count(),
                run.wanted,
            )
            time.sleep(2 * POLL)


def follow_proposing() -> None:
    with bar() as show:
        while job := rounds.under_way():
            show(job.step or "Starting", 0, None)
            time.sleep(2 * POLL)
    if failure := rounds.failure():
        raise InputError(f"Proposing failed: {failure}.")


def conclude_learning(run: Run) -> None:
    if run.status == Run.Status.FAILED:
        raise InputError(f"Learning failed: {run.error}. What was learned before is kept.")
    if run.status in (Run.Status.OPEN, Run.Status.CANCELLED):
        raise InputError(f"Learning was {'paused' if run.status == Run.Status.OPEN else 'cancelled'} from elsewhere.")
    last = run.iterations.latest("number")
    for note in last.notes:
        say(note)
    for predicate, seeds in last.unmentioned.items():
        say(f"The corpus never mentions these seeds of {predicate}: {some(seeds, between='; ')}.")
    ending = "Settled" if run.status == Run.Status.SETTLED else "Stopped"
    say(f"{ending} after {count(run.iterations.count(), 'iteration')}, with {count(last.believed, 'belief')}.")
    if overview.learned_nothing():
        say(f"NELL learned nothing beyond its seeds. {overview.why_empty()}")
    elif barren := overview.barren_predicates():
        say(
            f"It learned nothing of {some(barren)}. More seeds or more text may help. "
            f"`nell export --status candidate --predicate {barren[0]}` lists what it suspects."
        )


def _tell_troubles(files: list[File]) -> None:
    """Many files share a line for each reason, so that a folder's pictures do not hide the one broken report."""
    many = len(files) > MOST_LISTED
    lines: dict[tuple[str, str, int], list[str]] = defaultdict(list)
    for file in files:
        verb = "Partly read" if file.outcome in ("read", "duplicate") else "Skipped"
        lines[verb, file.reason, 0 if many else file.pk].append(file.name)
    for (verb, reason, _), names in list(lines.items())[:MOST_LISTED]:
        say(f"{verb} {some(names, 3)}: {reason}")
    if many:
        say(f"`nell status --files` lists all {len(files):,}.")


def _account(iteration: Iteration) -> str:
    precision = f", estimated precision {iteration.precision:.2f}" if iteration.precision is not None else ""
    changes = f"+{iteration.promoted:,} -{iteration.demoted:,}"
    return f"Iteration {iteration.number}: {iteration.believed:,} believed ({changes}){precision}"


def _still_pending(batches: list[list[int]]) -> list[list[int]]:
    """Files are read roughly in order, so only the first few batches are worth asking about."""
    pending = File.objects.filter(outcome=File.Outcome.PENDING).values_list("pk", flat=True)
    head = [list(pending.filter(pk__in=batch)) for batch in batches[:8]]
    return [batch for batch in head if batch] + batches[8:]


@contextmanager
def bar() -> Iterator[Callable[[str, int, int | None], None]]:
    console, began = Console(stderr=True), timezone.now()
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    look_for_workers = time.monotonic() + WORKER_WAIT if settings.REDIS_URL else None
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as progress:
        task = progress.add_task("", total=None)

        def show(description: str, done: int, total: int | None) -> None:
            nonlocal look_for_workers
            progress.update(task, description=description, completed=done, total=total)
            if reason := outages.since(began):
                raise InputError(f"The work is held up: {reason}. Nothing is lost, and the same command carries on.")
            if look_for_workers and time.monotonic() > look_for_workers:
                look_for_workers = None
                if not Job.objects.filter(status=Job.Status.RUNNING).exists():
                    say("Waiting for a worker. With REDIS_URL set, jobs are done by `nell worker`.")

        yield show
