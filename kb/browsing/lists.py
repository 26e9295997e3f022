"""Pages of beliefs. A page starts after the last row of the one before, so the last costs as little as the first."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from django.db.models import Q

from kb import bulk
from kb.models import Belief, Name, Predicate
from kb.models.beliefs import BeliefQuerySet
from kb.models.concepts import fold, starts
from learners.snapshot import Claim

PAGE = 50
FEW_NAMES = 200
"""A filter looks at synonyms too, once no more than this many names start as typed."""
LATELY_POOL = 1000
"""Once NELL has settled, its very latest beliefs are the borderline ones, so "lately" reaches further back."""

SORTS = {"surest": ("-confidence", "id"), "doubtful": ("confidence", "-id"), "newest": ("-promoted", "id")}
"""Each is an index, read forwards or backwards."""

T = TypeVar("T")


class Cursor(NamedTuple):
    value: float
    id: int

    def __str__(self) -> str:
        return f"{self.value!r}_{self.id}"


class Page(NamedTuple):
    beliefs: list[Belief]
    next: Cursor | None


def of_predicate(
    predicate: Predicate, status: str = "", sort: str = "surest", typed: str = "", after: Cursor | None = None
) -> Page:
    """With no status, all that is held. `typed` is how the subject's or the object's name starts."""
    beliefs = Belief.objects.current().filter(status=status) if status else Belief.objects.held()
    if sort == "newest":
        beliefs = beliefs.filter(promoted__isnull=False)
    if not typed:
        return _page([beliefs.filter(predicate=predicate)], sort, after)
    sides = {"subject_folded": Q(predicate=predicate)}
    if predicate.is_relation:
        sides["object_folded"] = Q(predicate=predicate, object__isnull=False)
    matches = [beliefs.filter(side, starts(column, typed)) for column, side in sides.items()]
    if others := _named_otherwise(typed):
        # As subqueries, or SQLite would walk the whole list in search of them.
        named = (Belief.objects.filter(side, **{f"{column}__in": others}) for column, side in sides.items())
        matches += [beliefs.filter(pk__in=each.values("pk")) for each in named]
    return _page(matches, sort, after)


def about(concept: str) -> list[Belief]:
    """Every claim of which the concept is the subject, the surest first."""
    return list(Belief.objects.current().filter(subject=concept).best_first().named()[: 4 * PAGE])


def pointing_at(concept: str, after: Cursor | None = None) -> Page:
    """The claims of which the concept is the object. A country can have thousands."""
    return _page([Belief.objects.current().filter(object=concept)], "surest", after)


def lately(most: int) -> list[Belief]:
    """The surest of the latest beliefs, one to a subject, with the predicates taking turns."""
    rows = Belief.objects.lately().values_list("probability", "pk", "predicate", "subject")[:LATELY_POOL]
    firsts: dict[str, int] = {}
    for _, id, _, subject in taking_turns(sorted(rows, reverse=True), lambda row: row[2]):
        firsts.setdefault(subject, id)
    return by_id(list(firsts.values())[:most])


def taking_turns(items: Iterable[T], group: Callable[[T], Hashable]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    groups: dict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        groups[group(item)].append(item)
    return [item for item in chain(*zip_longest(*groups.values())) if item is not None]


def by_id(ids: list[int]) -> list[Belief]:
    found = Belief.objects.named().in_bulk(ids)
    return [found[id] for id in ids if id in found]


def find(claims: Iterable[Claim]) -> dict[Claim, Belief]:
    """The current rows of those claims that have one, in the claims' order."""
    wanted = list(claims)
    rows = {belief.claim: belief for belief in of_subjects({claim.subject for claim in wanted})}
    return {claim: rows[claim] for claim in wanted if claim in rows}


def of_subjects(ids: Collection[str]) -> list[Belief]:
    current = Belief.objects.current().named()
    return [belief for batch in bulk.batches(ids) for belief in current.filter(subject__in=batch)]


def _named_otherwise(typed: str) -> set[str]:
    """The folded best names of the concepts of which only a synonym starts as typed."""
    best = Name.objects.starting_with(typed).values_list("concept__name", flat=True)[: FEW_NAMES + 1]
    return {name for name in map(fold, best) if not name.startswith(fold(typed))} if len(best) <= FEW_NAMES else set()


def _page(parts: list[BeliefQuerySet], sort: str, after: Cursor | None) -> Page:
    """Of the parts together. Each is one range of an index, which their union would not be."""
    first, second = SORTS[sort]
    column, past = first.lstrip("-"), Q()
    if after:
        beyond, later = ("lt" if order.startswith("-") else "gt" for order in (first, second))
        past = Q(**{f"{column}__{beyond}": after.value}) | Q(**{f"id__{later}": after.id})
        past &= Q(**{f"{column}__{beyond}e": after.value})
    heads = (part.filter(past).order_by(first, second).values_list(column, "id")[: PAGE + 1] for part in parts)
    rows = sorted(set(chain(*heads)), key=lambda row: (row[0], -row[1]), reverse=first.startswith("-"))
    return Page(by_id([id for _, id in rows[:PAGE]]), Cursor(*rows[PAGE - 1]) if len(rows) > PAGE else None)
