"""Marking the known concepts in a piece of text.

Every run of a few words is looked up as a name, and the longest that is one wins. Letter case must agree, so "ALL" is
not "all", except that a sentence may start with a capital. A plural finds its singular.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber

from kb import bulk, concepts
from kb.exports.records import EXPLAINED_COLUMNS
from kb.models import Belief, Term
from learners.corpus.lexicon import Tag
from learners.corpus.tokens import tokenize
from learners.errors import InputError

LONGEST_TEXT = 50_000
MOST_WORDS = 10
"""In a name."""
_PLURALS = [
    (re.compile(ending), singular) for ending, singular in [("ies$", "y"), ("(?<=[hsxzo])es$", ""), ("(?<=[^s])s$", "")]
]


class Mark(NamedTuple):
    start: int
    end: int
    concepts: list[str]
    """Each that has the name."""


def marks(text: str) -> list[Mark]:
    """In order, and never overlapping. A concept is known if it is a term, or if NELL holds something of it."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The text is longer than {LONGEST_TEXT:,} characters. Send it in parts.")
    if not text.strip():
        return []
    spans = list(_spans(text))
    meanings = concepts.by_name({name for _, _, names in spans for name in names})
    known = _known({id for ids in meanings.values() for id in ids})
    found: list[Mark] = []
    for start, end, names in spans:
        if not found or start >= found[-1].end:
            choices = ([id for id in meanings[name] if id in known] for name in names)
            found += [Mark(start, end, ids)] if (ids := next(filter(None, choices), None)) else []
    return found


def beliefs_of(ids: Sequence[str], most: int) -> list[tuple[Any, ...]]:
    """The surest beliefs of which each concept is the subject, and then the object, as rows for `records`."""
    found: dict[str, list[tuple[Any, ...]]] = {id: [] for id in ids}
    for role in ("subject_id", "object_id"):
        for batch in bulk.batches(id for id in ids if len(found[id]) < most):
            rank = Window(RowNumber(), partition_by=F(role), order_by=("-confidence", "id"))
            about: QuerySet[Any] = Belief.objects.held().filter(**{f"{role}__in": batch})
            best = about.annotate(rank=rank).filter(rank__lte=most)
            for *row, _ in best.order_by("rank").values_list(*EXPLAINED_COLUMNS, "rank"):
                found[row[EXPLAINED_COLUMNS.index(role)]].append(tuple(row))
    return list(dict.fromkeys(row for rows in found.values() for row in rows[:most]))


def _spans(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """From the left, the longest first, each with the names that it could be."""
    tokens = tokenize([text])
    tags, starts, ends = tokens.vocabulary["tag"][tokens.word].tolist(), tokens.start.tolist(), tokens.end.tolist()
    opens = True
    for first, start in enumerate(starts):
        opens |= bool(tokens.line_breaks[first])
        for last in reversed(range(first, min(first + MOST_WORDS, len(starts)))):
            name = " ".join(text[start : ends[last]].split())
            if first == last and tags[first] >= Tag.ARTICLE and (opens or name.islower()) and not name[1:].isupper():
                continue  # "It" at the start of a sentence is no novel.
            names = [name]
            if opens and not name[1:2].isupper():
                names.append(name[:1].lower() + name[1:])
            if name.endswith("s") and tags[last] != Tag.NAME:
                names += [ending.sub(singular, each) for each in names for ending, singular in _PLURALS]
            yield start, ends[last], names
        opens = tags[first] == Tag.STOP or (opens and tags[first] >= Tag.COMMA)


def _known(ids: set[str]) -> set[str]:
    known: set[str] = set()
    for batch in bulk.batches(ids):
        known.update(Term.objects.filter(id__in=batch).values_list("id", flat=True))
        for role in ("subject", "object"):
            known.update(Belief.objects.held().filter(**{f"{role}__in": batch}).values_list(role, flat=True).distinct())
    return known
