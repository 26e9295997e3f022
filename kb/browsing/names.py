"""Names: those of the concepts in the database, and all the others, which the corpus's directory lists."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kb import concepts, evidence
from kb.models import Belief, Concept, Name
from kb.models.concepts import LONGEST_NAME, fold
from kb.ontology.definition import tidy
from kb.store import corpus_store
from learners.outcome import Evidence

SCANNED = 100
"""Of the stored names that start as typed, the most mentioned are picked from this many."""
CATEGORIES = 2


class Match(NamedTuple):
    id: str
    name: str
    sense: str
    mentions: int
    stored: bool = False
    """Whether the database has it, as it does once any claim names it."""
    categories: Sequence[str] = ()

    def __str__(self) -> str:
        return f"{self.name} ({self.sense})" if self.sense else self.name


def search(typed: str, most: int) -> list[Match]:
    """By how any of its names starts, ignoring case and accents. Whole matches first, then the most mentioned."""
    from learners.corpus import directory  # It brings in polars, which most commands never need.

    if not (typed := tidy(typed)[:LONGEST_NAME]):
        return []
    columns = ("concept", "concept__name", "concept__sense", "concept__mentions")
    whole = {Match(*row) for row in Name.objects.filter(folded=fold(typed)).values_list(*columns)[:SCANNED]}
    started = [Match(*row) for row in Name.objects.starting_with(typed).values_list(*columns)[:SCANNED]]
    listed = [Match(*entry) for entry in directory.search(corpus_store(), typed, most)]
    exact = {match.id for match in whole} | {match.id for match in listed if fold(match.name) == fold(typed)}
    found = {match.id: match for match in (*whole, *started, *listed)}.values()
    best = sorted(found, key=lambda match: (match.id not in exact, -match.mentions, match.name, match.id))[:most]
    stored = set(Concept.objects.filter(id__in=[match.id for match in best]).values_list("id", flat=True))
    categories = _categories(stored)
    return [each._replace(stored=each.id in stored, categories=categories[each.id][:CATEGORIES]) for each in best]


def meanings(name: str) -> list[Match]:
    """The concepts that have this very name, in any letter case."""
    named = concepts.by_name([name], any_case=True)[name]
    return [match for match in search(name, 10) if match.id in named or fold(match.name) == fold(name)]


def sentences(concept: str, most: int | None = None) -> list[evidence.Quote]:
    """Some that mention a concept, whether or not anything is believed of it."""
    from learners.corpus import directory

    once = {(each.document, each.sentence): each for each in directory.sentences(corpus_store(), concept)}
    seen = list(once.values())[:most]
    return evidence.quoted([Evidence(each.document, each.sentence, each.name, None, "") for each in seen])


def suggest_seeds(nouns: Sequence[str], seeds: Sequence[str]) -> list[str]:
    from learners.corpus import directory

    return list(dict.fromkeys(entry.name for entry in directory.suggest(corpus_store(), nouns, seeds)))


def _categories(ids: set[str]) -> dict[str, list[str]]:
    """Each concept's, the smallest first, since that says most."""
    rows = Belief.objects.current().filter(subject__in=ids).order_by("predicate__believed_count")
    found = defaultdict(list)
    for id, category, object, held in rows.values_list("subject", "predicate__name", "object", "held"):
        if held and not object:
            found[id].append(category)
    return found
