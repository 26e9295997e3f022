"""What the constraints did to each claim: the rival that it lost to, or the claim that it follows from."""

import numpy as np

from learners.arrays import Array, best_of
from learners.integration.calibration.judgement import OBSTACLES
from learners.integration.claims import parts
from learners.integration.promotion import Decision
from learners.outcome import Obstacle
from learners.snapshot import Claim

OUTWEIGHED = 0.15  # a claim that lost this much of its readers' probability lost it to a constraint


def explain_losses(decision: Decision, obstacle: Array) -> Array:
    """Mark what a constraint, the bound or the stage holds back, and give each claim's strongest rival, or -1."""
    field, logic = decision.field, decision.field.given.logic
    rival = np.full(len(field.keys), -1)
    if field.coupled:
        first, second = logic.conflicts(field.keys)
        claim, group = logic.rivalries(field.keys)
        best = claim[best_of(group, field.probability[claim])][group]
        loser, winner = np.concatenate([first, second, claim]), np.concatenate([second, first, best])
        beaten = np.flatnonzero(decision.believed[winner] & (loser != winner))
        beaten = beaten[best_of(loser[beaten], field.probability[winner[beaten]])]
        rival[loser[beaten]] = winner[beaten]
        premise, consequence = field.implications
        untyped = premise[
            (parts(field.keys[consequence])[2] < 0)
            & (parts(field.keys[premise])[2] >= 0)
            & ~decision.believed[consequence]
        ]
        obstacle[untyped[field.read[untyped] - field.probability[untyped] > OUTWEIGHED / 3]] = OBSTACLES.index(
            Obstacle.ARGUMENT_TYPE
        )
    obstacle[(rival >= 0) & (field.read - field.probability > OUTWEIGHED)] = OBSTACLES.index(Obstacle.CONFLICT)
    obstacle[decision.waiting], obstacle[decision.bounded] = (
        OBSTACLES.index(Obstacle.STAGE),
        OBSTACLES.index(Obstacle.BOUND),
    )
    return rival


def sources(decision: Decision) -> Array:
    """For each claim that owes more to another claim than to its own readers, that other; else -1."""
    field = decision.field
    premise, consequence = field.implications
    same = parts(field.keys[premise])[0] == parts(field.keys[consequence])[0]
    strength = np.where(field.label > 0, 1, field.read)
    owed = np.flatnonzero(
        ~same
        & (field.probability[consequence] > field.read[consequence] + 0.01)
        & (field.probability[premise] > field.probability[consequence] - 0.01)
    )
    owed = owed[(strength[premise[owed]] > strength[consequence[owed]]) | (parts(field.keys[consequence[owed]])[2] < 0)]
    owed = owed[best_of(consequence[owed], decision.believed[premise[owed]])]
    source = np.full(len(field.keys), -1)
    source[consequence[owed]] = premise[owed]
    return source


def constraint(premise: Claim, claim: Claim) -> str:
    """The ontology's rule by which one claim follows from another, as in `city(x) <- capitalOf(x,y)`."""
    letters = {premise.object: "y", premise.subject: "x"}

    def said(one: Claim) -> str:
        return f"{one.predicate}({','.join(letters[concept] for concept in one[1:] if concept)})"

    return f"{said(claim)} <- {said(premise)}"
