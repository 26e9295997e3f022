"""Deleting what nobody can see any more, and what is too old to matter, so that a year of running stays small."""

from datetime import timedelta
from itertools import chain
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from kb import bulk
from kb.jobs import leases
from kb.learning import naming
from kb.models import (
    Belief,
    Change,
    Concept,
    Decision,
    Dispute,
    Event,
    Feature,
    Iteration,
    Job,
    Label,
    Progress,
    Question,
    Redirect,
    Reliance,
    Rule,
    Run,
    State,
    Turn,
)

DETAILED_ITERATIONS = 50
"""Changes of confidence alone are kept this long, so the change feed is whole for a cursor that is no older."""
REMEMBERED_ITERATIONS = 1000
"""Promotions, demotions and each predicate's progress are kept this long. Verdicts are kept for ever."""
JOB_HISTORY = timedelta(days=1)


def clear_unpublished(job: Job) -> None:
    """Remove what an iteration staged and never published. Its change is deleted last, as the sign of the rest."""
    published = State.get().iteration
    unpublished = Change.objects.filter(sequence=None)
    if unpublished.exists():
        _delete(job, Belief.objects.filter(since__gt=published))
        for ids in bulk.batches(list(Belief.objects.filter(until__gt=published).values_list("pk", flat=True))):
            with leases.writing(job):
                Belief.objects.filter(pk__in=ids).update(until=None)
        _delete(job, Feature.objects.filter(iteration__gt=published))
        _delete(job, Rule.objects.filter(iteration__gt=published))
        _delete(job, Event.objects.filter(change__in=unpublished))
        _delete(job, unpublished)


def tidy(job: Job, names: naming.Naming, redirects: naming.Redirects) -> None:
    """After the pointer has moved. If this is cut short, the next iteration does the rest."""
    for concepts in bulk.batches(names.revised):
        with leases.writing(job):
            naming.store(concepts)
    for ids in bulk.batches(redirects.ended):
        with leases.writing(job):
            bulk.delete(Redirect, "id", ids)
    for targets in bulk.batches(redirects.new.items()):
        with leases.writing(job):
            naming.redirect(targets)
    for ids in bulk.batches(names.forgotten):
        with leases.writing(job):
            naming.forget(ids)

    published = State.get().iteration
    _delete(job, Belief.objects.filter(until__lte=published))
    _delete(job, Feature.objects.filter(iteration__lt=published))
    _delete(job, Rule.objects.filter(iteration__lt=published))
    _delete(job, Progress.objects.filter(iteration__lte=published - REMEMBERED_ITERATIONS))
    _delete(job, _events_of(published - DETAILED_ITERATIONS).filter(before=F("after")))
    _delete(job, _events_of(published - REMEMBERED_ITERATIONS))
    _delete(job, Job.objects.filter(created__lt=timezone.now() - JOB_HISTORY).exclude(pk__in=Job.objects.open()))
    if published % DETAILED_ITERATIONS == 0:
        _forget_old_iterations(job, published - REMEMBERED_ITERATIONS)
        _forget_unused_concepts(job)


def delete_beliefs(ids: list[int]) -> None:
    bulk.delete(Reliance, "belief_id", ids)
    bulk.delete(Belief, "id", ids)


def _forget_old_iterations(job: Job, last: int) -> None:
    changes = Change.objects.filter(kind__in=(Change.Kind.ITERATION, Change.Kind.CORPUS), iteration__lte=last)
    _delete(job, Event.objects.filter(change__in=changes))
    _delete(job, changes)
    with leases.writing(job):
        Iteration.objects.filter(number__lte=last).delete()
    _delete(job, Run.objects.filter(iterations=None, started__lt=timezone.now() - JOB_HISTORY).exclude(status="open"))


def _forget_unused_concepts(job: Job) -> None:
    """Those that left the corpus's findings, once no history, verdict or question names them."""
    unused = set(Concept.objects.filter(digest=None).values_list("id", flat=True))
    for model in (Belief, Event, Label, Reliance) if unused else ():
        unused.difference_update(chain.from_iterable(model._base_manager.values_list("subject", "object").iterator()))
    unused.difference_update(Redirect.objects.values_list("concept", flat=True))
    for topics in (Decision, Dispute, Question, Turn):
        for about in topics.objects.values_list("about", flat=True):
            unused.difference_update(about.split('"'))
    for ids in bulk.batches(sorted(unused)):
        with leases.writing(job):
            judged = Label.objects.filter(Q(subject__in=ids) | Q(object__in=ids)).values_list("subject", "object")
            bulk.delete(Concept, "id", sorted(set(ids).difference(*judged)))


def _events_of(iteration: int) -> QuerySet[Event]:
    changes = Change.objects.filter(kind=Change.Kind.ITERATION, iteration=iteration)
    return Event.objects.filter(change__in=list(changes.values_list("pk", flat=True)))


def _delete(job: Job, rows: QuerySet[Any]) -> None:
    for ids in bulk.batches(sorted(rows.values_list("pk", flat=True))):
        with leases.writing(job):
            if rows.model is Belief:
                delete_beliefs(ids)
            else:
                bulk.delete(rows.model, "id", ids)
