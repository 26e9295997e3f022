"""Every reader on every predicate: the claims that the text supports, each with its probability."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.special import expit, logit

from learners.arrays import Array, rank_within
from learners.integration.arguments import vouched_for
from learners.integration.calibration.categories import category_odds, checked, judge_category
from learners.integration.calibration.judgement import Judgement
from learners.integration.calibration.relations import judge_relation, relation_odds
from learners.integration.claims import NO_OBJECT, claim_keys, parts
from learners.integration.given import Given
from learners.integration.joint import Field
from learners.integration.lessons import category_lessons, relation_lesson
from learners.integration.weighing import Panel, Taught, convene, with_accuracy
from learners.ontology import Relation
from learners.parts import CATEGORY_READERS, RELATION_READERS
from learners.readers.base import CategoryLesson, RelationLesson
from learners.snapshot import Snapshot
from learners.views.occasions import Occasions, find_occasions
from learners.views.rows import find_rows

CANDIDATES = 500  # of each predicate, kept beside its likely claims
LIKELY = 0.2
PLAIN = 0.85  # the probability of a pair, granted its arguments' categories, at which it speaks for those
ARGUMENT_LIFT = 0.6  # the most log-odds that such pairs add
ARGUMENT = 0.15  # a concept this likely to be of a category may stand in its relations; uncoupled, any candidate may

Piece = TypeVar("Piece")
Work = Callable[[Given, Snapshot, Piece], list[Panel[Taught]]]
Spread = Callable[[Work[Any, Any], Iterable[Any]], list[list[Panel[Any]]]]
"""Does a work on each of some pieces, in this process or in others."""


@dataclass(frozen=True, eq=False)
class Read:
    """What one predicate's readers made of the text."""

    predicate: str
    panel: Panel
    judgement: Judgement
    rows: Array
    """The lesson's rows that are worth keeping: the likely, the best of the rest, and the labelled."""
    keys: Array

    @property
    def probability(self) -> Array:
        return self.judgement.probability[self.rows]


class Between(NamedTuple):
    """Relations between the same categories, which share their occasions."""

    relations: tuple[Relation, ...]
    chances: tuple[Array, Array]
    """Each concept's probability of being of the domain, and of the range."""


def read_categories(given: Given, snapshot: Snapshot, spread: Spread) -> list[Read]:
    nouns = given.roster.index.concepts.name.str.to_lowercase().is_in(
        [noun.lower() for category in snapshot.ontology.categories for noun in category.nouns]
    )
    panels = [*chain(*spread(score_category, category_lessons(given, snapshot, snapshot.without)))]
    judge = partial(judge_category, nouns=np.flatnonzero(nouns.to_numpy()))
    return _judged(given, (category.name for category in snapshot.ontology.categories), panels, judge)


def score_category(given: Given, snapshot: Snapshot, piece: CategoryLesson) -> list[Panel[CategoryLesson]]:
    names = [name for name in CATEGORY_READERS if name not in snapshot.without]
    return [checked(convene(piece, names, "definitions", category_odds, "coupling" not in snapshot.without))]


def read_relations(given: Given, snapshot: Snapshot, spread: Spread, members: Callable[[str], Array]) -> list[Read]:
    """`members` gives each concept's probability of being of a category."""
    alike: dict[tuple[str, str, bool], list[Relation]] = {}
    for relation in snapshot.ontology.relations:
        alike.setdefault((relation.domain, relation.range, relation.symmetric), []).append(relation)
    pieces = (Between(tuple(each), (members(domain), members(range_))) for (domain, range_, _), each in alike.items())
    panels = [*chain(*spread(score_relations, pieces))]
    return _judged(given, (panel.lesson.relation.name for panel in panels), panels, judge_relation)


def score_relations(given: Given, snapshot: Snapshot, piece: Between) -> list[Panel[RelationLesson]]:
    names, index = [name for name in RELATION_READERS if name not in snapshot.without], given.roster.index
    coupled = "coupling" not in snapshot.without
    subjects, objects = (
        np.where(chance >= ARGUMENT, chance, 0) if coupled else np.sign(chance) for chance in piece.chances
    )
    occasions = _narrowed(find_occasions(index, subjects, objects, symmetric=piece.relations[0].symmetric))
    rows = find_rows(index, subjects, objects)
    lessons = (relation_lesson(given, snapshot, each, occasions, rows, (subjects, objects)) for each in piece.relations)
    panels = [convene(lesson, names, "phrase", relation_odds, coupled) for lesson in lessons]
    vars(occasions).pop("features", None)  # They are large, and panels are held to the end of the iteration.
    return panels


def _narrowed(occasions: Occasions) -> Occasions:
    """Without the typed tokens of other sentences, which are most of them."""
    sentence = occasions.index.stream.sentence
    own = sentence[occasions.second.start]
    subjects, objects = (tokens[np.isin(sentence[tokens], own, kind="table")] for tokens in occasions.typed)
    return replace(occasions, typed=(subjects, objects))


def support_arguments(field: Field, reads: Sequence[Read]) -> tuple[Array, Array]:
    """Categories' claims, raised by the relations that the text plainly puts their concepts in."""
    logic, support = field.given.logic, np.zeros(len(field.keys))
    for read in reads:
        if isinstance(lesson := read.panel.lesson, RelationLesson):
            plain = read.rows[read.probability > PLAIN * lesson.typed[read.rows]]
            for category, concepts in (
                (lesson.relation.domain, lesson.subject),
                (lesson.relation.range, lesson.object),
            ):
                np.add.at(support, field.places(claim_keys(logic.numbers[category], concepts[plain])), 1)
    raised = np.flatnonzero((support > 0) & (field.probability > 0.4))
    keys, chances = field.keys[raised], np.minimum(field.probability[raised], 0.9999)
    lifted = expit(logit(chances) + ARGUMENT_LIFT * support[raised] / (support[raised] + 5))
    return keys, np.maximum(lifted, vouched_for(field.given.roster.index, parts(keys)[1], chances))


def _judged(
    given: Given,
    predicates: Iterable[str],
    panels: Sequence[Panel[Taught]],
    judge: Callable[[Panel[Taught]], Judgement],
) -> list[Read]:
    """Judge with equal weights, estimate each reader's accuracy from that, and judge again."""
    reads = []
    for predicate, panel in zip(
        predicates, with_accuracy(panels, [judge(panel).probability for panel in panels]), strict=True
    ):
        lesson, judgement = panel.lesson, judge(panel)
        likely = (judgement.probability >= LIKELY) | (lesson.label != 0)
        rows = np.flatnonzero(likely | (rank_within(likely, judgement.probability) < CANDIDATES))
        object_ = lesson.object[rows] if isinstance(lesson, RelationLesson) else NO_OBJECT
        reads.append(
            Read(
                predicate,
                panel,
                judgement,
                rows,
                claim_keys(given.logic.numbers[predicate], lesson.subject[rows], object_),
            )
        )
    return reads
