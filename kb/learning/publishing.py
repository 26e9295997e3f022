"""Making an outcome the visible state, all at once, without ever holding up a verdict.

The new rows are staged beside the visible ones in short transactions. One more short transaction then moves the
pointer. A claim that was judged in the meantime keeps the row that it has, and the next iteration catches up with it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import Max, Q
from django.utils import timezone

from kb import bulk
from kb.constraints import canonical
from kb.jobs import leases
from kb.learning import housekeeping, naming, reports
from kb.learning.revisions import Revision, explanation, revisions
from kb.learning.snapshots import Inputs
from kb.models import HELD, Belief, Change, Event, Job, Label, Reliance, Run, State, Status
from kb.rulings import BELIEF_COLUMNS, EVENT_COLUMNS, Catalogue, Standing, count, overlay, reach, with_names
from kb.training import questions
from learners.collection import without_collection
from learners.outcome import Outcome
from learners.snapshot import Claim

STAGED = {"sqlite": 1000, "postgresql": 250}
"""Claims to a transaction, which a verdict may have to wait for. Each brings about five rows, and twenty index entries.
PostgreSQL takes longer over them, and SQLite needs a gap after each transaction."""


class OutdatedError(Exception):
    """The predicates changed during the iteration, so its outcome is of no use."""


@without_collection()
def publish(job: Job, run: Run, inputs: Inputs, outcome: Outcome) -> None:
    """Publish the outcome as the next iteration."""
    catalogue = inputs.catalogue
    housekeeping.clear_unpublished(job)
    with State.locked() as state:
        leases.renew(job)
        number, seen = state.iteration + 1, state.sequence
        change = Change.objects.create(kind=Change.Kind.ITERATION, iteration=number)

    names, redirects = naming.Naming.of(outcome.concepts), naming.Redirects.of(outcome.concepts)
    for concepts in bulk.batches(names.new):
        with leases.writing(job):
            naming.store(concepts)
    moves = _moves(inputs, outcome)
    vacated = {
        canonical(catalogue.ontology, was)
        for rows in inputs.label_rows.values()
        for id, was in rows.items()
        if id in moves
    }
    staged = {revision.claim: revision for revision in revisions(catalogue, number, outcome, vacated)}
    in_order = map(staged.__getitem__, sorted(staged))  # The indexes take them fastest so.
    for batch in bulk.batches(in_order, STAGED[connection.vendor]):
        _stage(job, catalogue, change, batch)
    reports.stage(job, catalogue, number, outcome)
    tally = _tally(staged.values())

    with State.locked() as state:
        leases.renew(job)
        if Catalogue.read() != catalogue:
            raise OutdatedError
        withheld = [staged.pop(claim) for claim in _judged_since(catalogue, seen) if claim in staged]
        _unstage(catalogue, change, withheld)
        tally.subtract(_tally(withheld))
        state.iteration = number
        state.sequence = change.sequence = state.sequence + 1
        state.save()
        change.at = timezone.now()
        change.save()
        count(_by_status(catalogue, tally))
        _follow(inputs, change, moves, redirects.new)
        naming.rename(names.renamed, change)
        promoted = sum(n for (_, old, new), n in tally.items() if new == Status.BELIEVED and old not in HELD)
        demoted = sum(n for (_, old, new), n in tally.items() if old == Status.BELIEVED and new not in HELD)
        reports.conclude(run, inputs, outcome, number, promoted, demoted)
        job.arguments["published"] = inputs.sequence
        job.save(update_fields=["arguments"])

    questions.prepare(job, inputs.snapshot, outcome, number)
    housekeeping.tidy(job, names, redirects)


def _stage(job: Job, catalogue: Catalogue, change: Change, batch: Sequence[Revision]) -> None:
    number = change.iteration
    rows, events, teachers = [], [], {}
    for claim, old, new, finding in batch:
        columns = catalogue.columns(claim)
        if finding or new.ruling:
            rows.append((*columns, number, *new[1:], explanation(finding)))
        notable = {old.status, new.status} - {"", "candidate"}
        if notable and (old.status, old.confidence) != (new.status, new.confidence):
            events.append((change.pk, *columns, old.status, new.status, new.confidence))
        if finding and new.learned == "believed":
            teachers[columns] = {*finding.leans_on, *(finding.inference.premises if finding.inference else ())}
    rows = with_names(rows)
    with leases.writing(job):
        last = Belief.objects.aggregate(id=Max("id", default=0))["id"]
        Belief.objects.filter(id__in=[revision.old.id for revision in batch if revision.old.id]).update(until=number)
        bulk.insert(Belief, BELIEF_COLUMNS, rows)
        bulk.insert(Event, EVENT_COLUMNS, events)
        if any(teachers.values()):
            inserted = Belief.objects.filter(id__gt=last, since=number, learned="believed")
            reliances = [
                (row[0], *catalogue.columns(teacher))
                for row in inserted.values_list("id", "predicate", "subject", "object")
                for teacher in teachers[row[1:]]
            ]
            bulk.insert(Reliance, "belief_id predicate_id subject_id object_id", reliances)


def _judged_since(catalogue: Catalogue, sequence: int) -> set[Claim]:
    changes = list(Change.objects.filter(sequence__gt=sequence).values_list("pk", flat=True))
    events = Event.objects.filter(change__in=changes).values_list("predicate", "subject", "object")
    return {catalogue.claim(*row) for row in events if row[0] in catalogue.names}


def _unstage(catalogue: Catalogue, change: Change, withheld: Sequence[Revision]) -> None:
    for revision in withheld:
        predicate, subject, object = catalogue.columns(revision.claim)
        about = Q(predicate=predicate, subject=subject, object=object)
        housekeeping.delete_beliefs(
            list(Belief.objects.filter(about, since=change.iteration).values_list("pk", flat=True))
        )
        Belief.objects.filter(about).update(until=None)
        Event.objects.filter(about, change=change).delete()


def _tally(staged: Iterable[Revision]) -> Counter[tuple[str, str, str]]:
    """How many claims of each predicate go from one status to another."""
    return Counter((claim.predicate, old.status, new.status) for claim, old, new, _ in staged)


def _by_status(catalogue: Catalogue, tally: Counter[tuple[str, str, str]]) -> Counter[tuple[int, str]]:
    gains: Counter[tuple[int, str]] = Counter()
    for (predicate, old, new), claims in tally.items():
        gains[catalogue.ids[predicate], old] -= claims
        gains[catalogue.ids[predicate], new] += claims
    return gains


def _moves(inputs: Inputs, outcome: Outcome) -> dict[int, Claim]:
    """By id, the labels that a merge or a split has taken to another claim."""
    return {
        id: claim
        for label, claim in outcome.labelled.items()
        for id, was in inputs.label_rows.get(label, {}).items()
        if canonical(inputs.catalogue.ontology, was) != claim
    }


def _follow(inputs: Inputs, change: Change, moves: dict[int, Claim], redirects: dict[str, str]) -> None:
    """Move labels to their new claims. One given during the iteration was not in its snapshot, and follows merges."""
    catalogue = inputs.catalogue
    labels = list(Label.objects.standing().filter(batch__in=Change.objects.filter(sequence__gt=inputs.sequence)))
    for batch in bulk.batches(moves):
        labels += Label.objects.filter(pk__in=batch)
    touched: set[Claim] = set()
    for label in labels:
        old = Standing.of(catalogue, label)
        predicate, subject, object = old.claim
        merged = Claim(predicate, redirects.get(subject, subject), redirects.get(object, object))
        if (claim := moves.get(label.pk, merged)) != old.claim:
            Label.objects.filter(pk=label.pk).update(subject=claim.subject, object=claim.object or None)
            touched |= reach(catalogue.ontology, old) | reach(catalogue.ontology, old._replace(claim=claim))
    overlay(catalogue, change, touched)
