"""When NELL makes its proposals afresh. Each round is one `propose` job."""

from datetime import timedelta

from django.utils import timezone

from kb.learning import runs
from kb.models import Change, Job, State
from learners.errors import InputError

PERIOD = timedelta(hours=1)
"""Verdicts and iterations move the proposals little, so they wait this long. So does learning that never settles."""
PROMPTING = (Change.Kind.CORPUS, Change.Kind.ONTOLOGY, Change.Kind.IMPORT)


def start() -> Job:
    """Queue a round, or return the one that is under way."""
    with State.locked() as state:
        if not state.documents:
            raise InputError("There is no text to propose anything from. Add some: `nell add PATH`.")
        return under_way() or Job.objects.create(kind="propose")


def under_way() -> Job | None:
    return Job.objects.open().filter(kind="propose").first()


def up_to_date() -> bool:
    state = State.get()
    return state.proposed_at is not None and state.last_proposed == state.sequence and not failure()


def failure() -> str:
    """Why the last round failed, if it did."""
    last = Job.objects.filter(kind="propose").order_by("pk").last()
    return last.error if last and last.status == Job.Status.FAILED else ""


def start_if_due() -> None:
    """Once new text or a changed ontology has been learned from, and otherwise every hour if anything has changed."""
    state = State.get()
    if state.paused or state.last_proposed == state.sequence or not (state.documents or state.proposed_at):
        return
    overdue = state.proposed_at is not None and timezone.now() - state.proposed_at > PERIOD
    prompted = Change.objects.filter(sequence__gt=state.last_proposed, kind__in=PROMPTING)
    if not overdue and (runs.open_run() or not prompted.exists()):
        return
    if overdue or state.last_input <= state.last_learned or not runs.can_learn(state):
        with State.locked():
            if not under_way() and runs.corpus_at_rest():
                Job.objects.create(kind="propose")


def fail(state: State, job: Job, reason: str) -> None:
    """The earlier proposals stand, and the next change brings another attempt."""
    state.last_proposed, state.proposed_at = state.sequence, state.proposed_at and timezone.now()
