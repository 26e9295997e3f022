"""Beliefs out, as a stream of bytes. A new format is one file and one line in `FORMATS`."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from kb.exports import tsv
from kb.models import HELD, Belief, Predicate, Status
from kb.models.beliefs import BeliefQuerySet
from kb.ontology.definition import did_you_mean
from learners.errors import InputError


class Format(NamedTuple):
    write: Callable[[BeliefQuerySet], Iterator[bytes]]
    """It reads the beliefs in one query, which is what makes an export a consistent snapshot."""
    content_type: str


FORMATS = {
    "tsv": Format(tsv.write, "text/tab-separated-values; charset=utf-8"),
}


def export(format: str, statuses: Collection[str] = (), predicates: Collection[str] = ()) -> Iterator[bytes]:
    if format.lower() not in FORMATS:
        raise InputError(f"There is no format {format!r}. The formats are: {', '.join(FORMATS)}.")
    return FORMATS[format.lower()].write(select(statuses, predicates))


def select(statuses: Collection[str] = (), predicates: Collection[str] = ()) -> BeliefQuerySet:
    """By default what NELL holds; `all` is every status. They come by predicate, the surest first."""
    wanted = {status.lower() for status in statuses} or set(HELD)
    if unknown := sorted(wanted - {"all", *Status.values}):
        raise InputError(f"There is no status {unknown[0]!r}. Choose from: all, {', '.join(Status.values)}.")
    beliefs = Belief.objects.held() if wanted <= set(HELD) else Belief.objects.current().exclude(status="")
    if "all" not in wanted and wanted != set(HELD):
        beliefs = beliefs.filter(status__in=wanted)
    if predicates:
        ids = dict(Predicate.objects.live().values_list("name", "pk"))
        if unknown := sorted(set(predicates) - ids.keys()):
            raise InputError(f"The ontology has no predicate {unknown[0]!r}.{did_you_mean(unknown[0], ids)}")
        beliefs = beliefs.filter(predicate__in=[ids[name] for name in predicates])
    return beliefs.order_by("predicate_id", "-confidence", "subject_id", "object_id")
