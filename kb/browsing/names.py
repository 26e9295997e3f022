"""Names: those of concepts, which are in the database, and all the others that the corpus has."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kb import evidence
from kb.models import Belief, Concept, Name
from kb.models.concepts import fold
from kb.ontology.definition import tidy

SCANNED = 100
"""Of the concepts' names that start as typed, the most mentioned are picked from this many."""
CATEGORIES = 2


class Match(NamedTuple):
    name: str
    mentions: int
    concept: Concept | None = None
    categories: Sequence[str] = ()


def search(typed: str, most: int) -> list[Match]:
    """By how they start, ignoring case and accents. A whole match comes first, and then the most mentioned."""
    if not (typed := tidy(typed)):
        return []
    in_corpus: dict[str, int] = {}
    columns = ("text", "concept", "concept__mentions")
    rows = {
        *Name.objects.starting_with(typed).values_list(*columns)[:SCANNED],
        *Name.objects.filter(folded__in={fold(name) for name in (typed, *in_corpus)}).values_list(*columns)[:SCANNED],
    }
    known = {text for text, _, _ in rows}
    ranked = sorted(
        [*rows, *((text, "", mentions) for text, mentions in in_corpus.items() if text not in known)],
        key=lambda row: (fold(row[0]) != fold(typed), -row[2], len(row[0]), row),
    )
    best: dict[str, tuple[str, str, int]] = {}
    for row in ranked:
        best.setdefault(row[1] or row[0], row)
    chosen = list(best.values())[:most]
    concepts = Concept.objects.in_bulk([id for _, id, _ in chosen])
    categories = _categories(list(concepts))
    return [Match(text, mentions, concepts.get(id), categories[id][:CATEGORIES]) for text, id, mentions in chosen]


def sentences(name: str, most: int) -> list[evidence.Quote]:
    return []


def suggest_seeds(nouns: Sequence[str], seeds: Sequence[str]) -> list[str]:
    return []


def _categories(ids: list[str]) -> dict[str, list[str]]:
    """Each concept's, the smallest first, since that says most."""
    held = Belief.objects.current().filter(subject__in=ids).order_by("predicate__believed_count")
    found = defaultdict(list)
    for id, category, object, is_held in held.values_list("subject", "predicate__name", "object", "held"):
        if is_held and not object:
            found[id].append(category)
    return found
