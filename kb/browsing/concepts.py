"""A concept with its names, its other senses, and what trainers have said of them."""

from typing import NamedTuple

import msgspec

from kb.browsing.names import Match
from kb.models import Concept, Name
from kb.models.concepts import fold
from kb.models.training import Decision, Kind, Topic
from kb.training import decisions
from kb.training.wording import say

MOST_NAMES = 30


class Choice(NamedTuple):
    """A question that a page offers, with the answer that stands."""

    topic: Topic
    decision: Decision | None


class Identity(NamedTuple):
    synonyms: list[Choice]
    senses: list[Concept]
    """The other concepts of its name."""
    split: Choice
    decided: list[tuple[str, Decision]]
    """Merges and splits that trainers asked for or refused, each as a statement."""


def identity(concept: Concept) -> Identity:
    others = concept.names.exclude(text=concept.name).order_by("folded").values_list("text", flat=True)[:MOST_NAMES]
    merges = [Topic(Kind.MERGE, "", concept.name, name, (concept.id, "")) for name in others]
    split = Topic(Kind.SENSES, "", concept.name)
    standing = decisions.standing([*merges, split])
    namesakes = Name.objects.filter(folded=fold(concept.name)).exclude(concept=concept).select_related("concept")
    named = Decision.standing().filter(predicate="", about__contains=msgspec.json.encode(concept.name).decode())
    decided = [each for each in named.select_related("batch__user") if concept.name in each.topic[2:4]]
    return Identity(
        [Choice(topic, standing.get(topic.key)) for topic in merges],
        list(dict.fromkeys(name.concept for name in namesakes[:MOST_NAMES])),
        Choice(split, standing.get(split.key)),
        list(zip(say([each.topic for each in decided]), decided, strict=True)),
    )


def merge_of(concept: Concept, other: Match) -> Topic:
    """Two senses of one name are merged by denying that it has several."""
    if other.name == concept.name:
        return Topic(Kind.SENSES, "", concept.name)
    return Topic(Kind.MERGE, "", concept.name, other.name, (concept.id, other.id))
