"""A question with all that a trainer needs to answer it."""

from typing import NamedTuple

from kb import evidence
from kb.browsing import explanations, lists, names
from kb.models import Belief, Predicate
from kb.models.training import Kind, Question, Topic
from kb.ontology.definition import Declaration
from kb.proposals import drafts, offers
from kb.training.wording import say

QUOTES = 3
"""Enough to decide on at a glance. The belief's page has the rest."""


class Card(NamedTuple):
    question: Question
    sentence: str
    why: explanations.Explanation | None
    """For a claim or a seed."""
    quotes: list[evidence.Quote]
    examples: list[Belief]
    categories: list[str]
    """Those that a rejection can name as the right one."""
    offer: offers.Offer | None = None
    declared: Declaration | None = None
    """For a proposal, what it would add."""

    @property
    def document(self) -> str:
        return self.quotes[0].evidence.document if self.quotes else ""


def card(question: Question) -> Card:
    topic = question.topic
    if topic.kind in (Kind.CLAIM, Kind.SEED) and (belief := explanations.belief_of(topic.claim)):
        why = explanations.explain(belief, QUOTES)
        quotes = why.quotes if belief.object else _with_mentions(why.quotes, belief.subject_id)
        correctable = not belief.object and question.lane == Question.Lane.QUEUE
        return Card(question, belief.sentence, why, quotes, [], _other_categories(topic) if correctable else [])
    if topic.kind == Kind.PROPOSAL and (offer := offers.by_key(topic.key)):
        declared = offer.found.declaration and drafts.fitted(
            offer.found.declaration, Predicate.objects.all().ontology()
        )
        return Card(
            question, topic.first, None, evidence.quoted(offer.found.evidence[:QUOTES]), [], [], offer, declared
        )
    examples = list(lists.find(question.examples).values())
    return Card(question, say([topic])[0], None, _quotes(topic, examples), examples, [])


def _with_mentions(quotes: list[evidence.Quote], concept: str) -> list[evidence.Quote]:
    """Where the evidence is thin, other sentences show what the name means."""
    shown = {quote.text for quote in quotes}
    more = names.sentences(concept, QUOTES) if len(quotes) < QUOTES - 1 else []
    return [*quotes, *(quote for quote in more if quote.text not in shown)][:QUOTES]


def _quotes(topic: Topic, examples: list[Belief]) -> list[evidence.Quote]:
    if topic.kind == Kind.MERGE:
        quotes = names.sentences(topic.concepts[0])
        return sorted(quotes, key=lambda quote: (topic.second, "subject") not in quote.pieces)[:QUOTES]
    cited = ([each for each in belief.reasons.evidence if each.pattern == topic.first] for belief in examples)
    return evidence.quoted([matching[0] for matching in cited if matching])


def _other_categories(topic: Topic) -> list[str]:
    """A category below the rejected one would contradict the rejection."""
    ontology = Predicate.objects.all().ontology()
    others = (each.name for each in ontology.categories if topic.predicate not in ontology.lineage(each.name))
    return sorted(others, key=str.casefold)
