"""From probabilities to beliefs: a threshold, a bound on each iteration's gain, a curriculum and a watch on drift."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learners.arrays import Array, find, rank_within
from learners.integration.calibration.judgement import THRESHOLD
from learners.integration.claims import Links, parts
from learners.integration.joint import Field, spread
from learners.integration.reading import Read
from learners.ontology import Relation
from learners.outcome import Progress, Stage
from learners.snapshot import Snapshot

FEWEST_PROMOTED = 50  # a predicate may gain so many in one iteration, or twice as many as it holds,
SURE, SURE_SHARE = 0.92, 0.75  # and this share of its sure claims beside
RELIABLE = 0.7  # the estimated precision at which a category can bear relations
DRIFT = 0.15  # the fall in estimated precision at which a predicate asks for a trainer
AGREEMENT = 0.2  # its share in that estimate; alone it can jump by half, when readers agree on a narrower class
FEWEST_WATCHED = 30  # beliefs; the precision of fewer jumps about
SETTLED = 0.02  # of a predicate's beliefs, changed in one iteration


@dataclass(frozen=True, eq=False)
class Decision:
    field: Field
    threshold: float
    believed: Array
    waiting: Array
    """Claims that are likely enough, and wait for their predicate's stage."""
    bounded: Array
    """Claims that are likely enough, and wait for the next iteration."""
    progress: tuple[Progress, ...]


def threshold(snapshot: Snapshot) -> float:
    """Above a half, so that two claims that exclude each other cannot both reach it."""
    return max(snapshot.threshold or THRESHOLD, 0.501)


def promote(field: Field, snapshot: Snapshot, reads: Sequence[Read]) -> Decision:
    logic, size = field.given.logic, len(field.given.logic.names)
    predicate = parts(field.keys)[0]
    likely = (field.probability >= threshold(snapshot)) & (field.label >= 0)
    held, learned = find(field.given.held, field.keys) >= 0, field.label == 0

    def count(claims: Array) -> Array:
        return np.bincount(predicate[claims], minlength=size)

    precision = {read.predicate: _precision(field, read, likely & held & learned) for read in reads}
    stages = _stages(field, snapshot, precision, count(likely & held & learned), count(likely))
    open_ = np.array([stages[name] == Stage.LEARNING for name in logic.names], bool)[predicate]
    new = likely & ~held
    bound = np.maximum(FEWEST_PROMOTED, 2 * count(held)) + SURE_SHARE * count(new & (field.probability >= SURE))
    within = rank_within(predicate, new, field.probability) < bound[predicate]

    # A belief brings what follows from it, and falls with it.
    premise, consequence = field.implications
    barred = spread((~likely | (~held & ~open_ & ~_follows(field))).astype(float), Links(consequence, premise)) > 0
    chosen = (field.label > 0) | (~barred & (held | (open_ & within)))
    believed = spread(chosen.astype(float), field.implications) > 0

    moved, members = count(believed != held), count(believed)
    errors = {
        read.predicate: {
            name: read.panel.estimate.error(name) if read.panel.estimate else None for name in read.panel.readings
        }
        for read in reads
    }
    progress = []
    for number, name in enumerate(logic.names):
        calm = stages[name] == Stage.LEARNING and moved[number] <= SETTLED * members[number]
        progress.append(
            Progress(name, Stage.SETTLED if calm else stages[name], precision.get(name), errors.get(name, {}))
        )
    return Decision(
        field, threshold(snapshot), believed, likely & ~believed & ~open_, likely & ~believed & open_, tuple(progress)
    )


def _follows(field: Field) -> Array:
    """Claims that are as probable as they are because of a child or an inverse, and so need no stage of their own."""
    follows = np.zeros(len(field.keys), bool)
    follows[field.upward.second] = True
    return follows


def _precision(field: Field, read: Read, beliefs: Array) -> float | None:
    """Of a predicate's beliefs: their mean probability, and what the readers' agreement alone makes of them."""
    span = field.given.logic.of(field.keys, read.predicate)
    if not beliefs[span].any():
        return None
    stated = float(field.probability[span][beliefs[span]].mean())
    estimate = read.panel.estimate
    if estimate is None or estimate.probabilities is None or not estimate.rates:
        return stated
    believed = np.isin(read.panel.voted, read.rows[beliefs[field.places(read.keys)]])
    return stated + AGREEMENT * (float(estimate.probabilities[believed].mean()) - stated) if believed.any() else stated


def _stages(
    field: Field, snapshot: Snapshot, precision: dict[str, float | None], beliefs: Array, likely: Array
) -> dict[str, Stage]:
    """Easy predicates first: categories, and then the relations whose arguments they can be trusted with."""
    logic = field.given.logic
    stages = {}
    for number, name in enumerate(logic.names):
        estimated, best = precision.get(name), snapshot.best_precision.get(name, 0)
        drifting = estimated is not None and beliefs[number] >= FEWEST_WATCHED and estimated < best - DRIFT
        stages[name] = Stage.DRIFTING if drifting else Stage.LEARNING if likely[number] else Stage.WAITING
    for relation in snapshot.ontology.relations:
        if field.coupled and stages[relation.name] == Stage.LEARNING and not _ready(relation, snapshot, precision):
            stages[relation.name] = Stage.WAITING
    return stages


def _ready(relation: Relation, snapshot: Snapshot, precision: dict[str, float | None]) -> bool:
    return bool(snapshot.beliefs) and all(
        (precision.get(category) or 1) >= RELIABLE for category in (relation.domain, relation.range)
    )
