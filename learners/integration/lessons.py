"""What each predicate's readers learn from, and which claims they are asked about.

A category's lesson holds its beliefs, the concepts nearest to them, and a random few of the rest. All that is not
believed counts as a counter-example, so the near misses, which are the neighbour classes, hold the boundary.
"""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from learners.arrays import Array, find, greatest, paired, unpaired
from learners.corpus.index import Index
from learners.integration.arguments import vouched_for
from learners.integration.claims import parts
from learners.integration.given import Given
from learners.ontology import Category, Relation
from learners.readers import definitions, tables
from learners.readers.base import CategoryLesson, RelationLesson
from learners.snapshot import Snapshot
from learners.views.dense import VECTORS
from learners.views.kinds import kinds
from learners.views.lists import columns, lists
from learners.views.occasions import Occasions
from learners.views.plainness import PLAIN, says_phrase
from learners.views.rows import Rows, pairs_of
from learners.views.stances import stances
from learners.views.standing import standing

NEAREST = 1500  # concepts that are scored beside the beliefs, or twice as many as those if that is more
TRAINED_ON = (1200, 1500, 700)  # examples, near misses and others; more are sampled
MOST_FOR_A_SEED = 3.0  # beliefs that a seed counts for, once beliefs outnumber seeds
VERDICT = 4.0  # beliefs that a rejection counts for, where the corpus attests its concept well
UNKNOWN_PAIR = 0.3  # a pair that nothing rules out is a counter-example of this weight
UNKNOWN_VALUE = 0.05  # the same, where the subject must have some value and none is known yet
FEWEST_ANCHORS = 15
AFRESH = 0.05  # with this share of new text, a belief gains nothing for being one
BLOCK = 32  # categories whose nearest concepts are found at once


def category_lessons(given: Given, snapshot: Snapshot, without: frozenset[str]) -> Iterator[CategoryLesson]:
    index, categories = given.roster.index, snapshot.ontology.categories
    for start in range(0, len(categories), BLOCK):
        block = categories[start : start + BLOCK]
        held = [given.about(given.held, category.name)[0] for category in block]
        for category, rows, nearness in zip(block, held, _nearness(index, held, without), strict=True):
            yield _category_lesson(given, snapshot, without, category, rows, nearness)


def _nearness(index: Index, held: Sequence[Array], without: frozenset[str]) -> Array:
    """For each set of concepts, how near every concept lies to its middle, by all the dense views."""
    total = np.zeros((len(held), len(index)), np.float32)
    for vectors in (index.view(view) for name, view in VECTORS.items() if name not in without):
        middles = np.array([vectors[rows[:: 1 + len(rows) // 2000]].sum(axis=0) for rows in held])
        spread = (middles @ vectors[:: 1 + len(index) // 5000].T).std(axis=1, keepdims=True)
        total += (middles / np.maximum(spread, 1e-9)) @ vectors.T
    return total


def _category_lesson(
    given: Given, snapshot: Snapshot, without: frozenset[str], category: Category, held: Array, nearness: Array
) -> CategoryLesson:
    index = given.roster.index
    size, view, attested = len(index), index.view(kinds), index.view(standing)
    seeds = given.about(given.seeds, category.name)[0]
    believed, label = np.zeros(size, bool), np.zeros(size, np.int8)
    believed[held] = True
    label[given.about(given.true, category.name)[0]] = 1
    label[given.about(given.false, category.name)[0]] = -1

    # What the corpus never mentions teaches nothing of the corpus.
    unseen = np.setdiff1d(np.flatnonzero(index.concepts.count == 0), seeds, assume_unique=True)
    believed[unseen], label[unseen], nearness[unseen] = False, 0, -np.inf

    member, expected = believed, np.zeros(len(view.text))
    if "definitions" not in without:
        expected = definitions.expectations(index, snapshot.ontology, category, believed, seeds)
        # A belief defined as something else may be right, but must not teach: its neighbours would follow it in.
        member = believed & (definitions.supported(index, expected) | ~view.defined | (label > 0))

    outsiders = (label < 0) | (_outsiders(given, category) & ~believed)
    near = believed | (label < 0) | _nominees(index, without, category, member, outsiders, expected)
    if believed.any():
        count = min(size - len(unseen), max(NEAREST, 2 * int(believed.sum())))
        near |= nearness >= np.partition(nearness, -count)[-count]
    weight = _weights(index, member, near, label)
    weight[unseen], weight[seeds] = 0, np.clip(member.sum() / (2 * max(len(seeds), 1)), 1, MOST_FOR_A_SEED)
    rows = np.flatnonzero(near | (weight > 0))
    return CategoryLesson(
        index,
        rows,
        believed[rows] & _is_steady(snapshot),
        member[rows].astype(np.float32),
        weight[rows],
        label[rows],
        np.isin(rows, seeds),
        _verdicts(snapshot, category.name),
        None,
        category,
        attested,
        outsiders,
        expected,
    )


def _nominees(
    index: Index, without: frozenset[str], category: Category, member: Array, outsiders: Array, expected: Array
) -> Array:
    """The concepts that a definition, a list or a table puts with the members."""
    named = index.view(kinds).strength @ (expected * (expected >= definitions.LOOSE_NOUN)).astype(np.float32) > 0.25
    if "lists" not in without:
        items = index.view(lists).members
        named |= items @ (items.T @ (member * index.view(standing))) >= np.maximum(0.9, 0.5 * np.diff(items.indptr))
    if "tables" not in without:
        telling = tables.precision(index, category, member, outsiders) > tables.NEUTRAL
        named |= index.view(columns).members @ telling > 0
    return named


def _weights(index: Index, member: Array, near: Array, label: Array) -> Array:
    """Each concept counts by its standing. Where a group is large, a sample stands for it."""
    weight, attested = np.zeros(len(index), np.float32), index.view(standing)
    for group, most in zip((member, near & ~member, ~near), TRAINED_ON, strict=True):
        chance = np.minimum(1, attested * most / max(attested[group].sum(), 1))
        drawn = group & (index.view(_lots) < chance)
        weight[drawn] = attested[drawn] / chance[drawn]
    if np.count_nonzero(label > 0) < TRAINED_ON[0]:
        weight[label > 0] = np.maximum(weight[label > 0], 1)
    weight[label < 0] = VERDICT * np.maximum(attested[label < 0], 1 / VERDICT)
    return weight


def _outsiders(given: Given, category: Category) -> Array:
    logic, found = given.logic, np.zeros(len(given.roster.ids), bool)
    predicate, subject, _ = parts(given.held)
    found[subject[logic.exclusive[logic.numbers[category.name]][predicate]]] = True
    return found[: len(given.roster.index)]


def relation_lesson(
    given: Given, snapshot: Snapshot, relation: Relation, occasions: Occasions, rows: Rows, fits: tuple[Array, Array]
) -> RelationLesson:
    """`fits` are each concept's probability of being of the domain, and of the range."""
    in_prose = paired(occasions.subject, occasions.object)
    in_tables = pairs_of(given.roster.index, rows, symmetric=relation.symmetric)
    pairs = np.append(in_prose, np.setdiff1d(in_tables, in_prose))
    (subject, object_), spoken = unpaired(pairs), np.arange(len(pairs)) < len(in_prose)

    def among(keys: Array) -> Array:
        first, second = given.about(keys, relation.name)
        found = np.isin(pairs, paired(first, second))
        return found | np.isin(pairs, paired(second, first)) if relation.symmetric else found

    believed, label = among(given.held), among(given.true).astype(np.int8) - among(given.false)
    subjects, objects = given.about(given.held, relation.name)
    ruled_out = (relation.functional & np.isin(subject, subjects)) | (
        relation.inverse_functional & np.isin(object_, objects)
    )
    stance, member = stances(occasions), believed & spoken
    plainness = says_phrase(occasions, relation, snapshot.ontology, label[spoken] > 0)
    plainest = greatest(occasions.pair, plainness * ~stance.denies * ~stance.hedges, len(pairs))
    plain = (plainest >= PLAIN) & ("phrase" not in snapshot.without)
    first, second = (
        np.where(plain, vouched_for(given.roster.index, concepts, chances[concepts]), chances[concepts])
        for chances, concepts in zip(fits, (subject, object_), strict=True)
    )
    if "phrase" not in snapshot.without:
        # Things of the right categories, joined by the relation's own words, teach before they are believed: a dozen
        # seeds say too little of a wording that thousands share. Where there are enough such pairs, only they teach.
        domain, range_ = (given.about(given.held, category)[0] for category in (relation.domain, relation.range))
        typed = np.isin(subject, domain) & np.isin(object_, range_)
        stated = plain & typed & ~ruled_out & (label == 0)
        anchored = stated | (member & ((plainest > 0) | (label > 0)))
        member = anchored if np.count_nonzero(anchored & (label == 0)) >= FEWEST_ANCHORS else member | stated
    unknown = UNKNOWN_VALUE if relation.functional and not relation.inverse_functional else UNKNOWN_PAIR
    weight = np.select([label < 0, member | (ruled_out & ~believed)], [VERDICT, 1.0], unknown) * spoken
    return RelationLesson(
        given.roster.index,
        subject,
        believed & _is_steady(snapshot),
        member.astype(np.float32),
        weight,
        label,
        among(given.seeds) & spoken,
        _verdicts(snapshot, relation.name),
        None,
        relation,
        object_,
        occasions,
        stance,
        rows,
        find(pairs, in_tables),
        plainness,
        first * second,
    )


def _is_steady(snapshot: Snapshot) -> bool:
    """Each batch of text is a new draw. If what once passed the threshold always stayed, precision would sink."""
    return snapshot.new_text < AFRESH


def _verdicts(snapshot: Snapshot, predicate: str) -> dict[str, bool]:
    return {text: approved for (judged, text), approved in snapshot.patterns.items() if judged == predicate}


def _lots(index: Index) -> Array:
    """A number from zero to one for each concept, which follows from its id, so that samples hold still."""
    return np.array([crc32(id_.encode()) for id_ in index.concepts.ids]) / 2**32
