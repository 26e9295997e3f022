"""Tracing a drift forwards: from a wrong belief to those that leaned on it, and on to those that leaned on them."""

from typing import NamedTuple

from kb.browsing import lists
from kb.models import Belief, Reliance

DEPTH = 3
MOST = 100
"""As many as someone will look over before rejecting them."""
SCANNED = 2000


class Trace(NamedTuple):
    rings: list[list[Belief]]
    """The first leaned on the belief itself, and each later one on the ring before it."""
    cut_short: bool


def trace(origin: Belief, depth: int = DEPTH) -> Trace:
    """A belief that someone has judged stands on that verdict, so the trace does not pass through it."""
    rings: list[list[Belief]] = []
    seen, ring = {origin.pk}, [origin]
    while len(rings) < depth:
        pupils = Belief.objects.current().filter(pk__in=_leaning_on(ring) - seen, ruling="")
        ids = list(pupils.order_by("confidence", "id").values_list("pk", flat=True))
        room = MOST + 1 - len(seen)
        if ring := lists.by_id(ids[:room]):
            rings.append(ring)
        if len(ids) > room or not ring:
            return Trace(rings, len(ids) > room)
        seen.update(ids)
    return Trace(rings, False)


def _leaning_on(teachers: list[Belief]) -> set[int]:
    claims = {(teacher.subject_id, teacher.predicate_id, teacher.object_id) for teacher in teachers}
    subjects, predicates, _ = map(set, zip(*claims, strict=True))
    rows = Reliance.objects.filter(subject__in=subjects, predicate__in=predicates)
    return {
        row[0] for row in rows.values_list("belief", "subject", "predicate", "object")[:SCANNED] if row[1:] in claims
    }
