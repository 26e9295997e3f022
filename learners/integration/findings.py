"""An iteration's decision as records for people: each claim with its scores, its sentences and its reasons."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from learners.arrays import Array, distinct, find, rank_within
from learners.integration.calibration.judgement import NO_OBSTACLE, OBSTACLES, without_caution
from learners.integration.citing import best_evidence
from learners.integration.claims import Links, claim_keys, parts
from learners.integration.joint import spread
from learners.integration.leaning import teachers
from learners.integration.promotion import Decision
from learners.integration.reading import CANDIDATES, LIKELY, Read
from learners.integration.reasons import constraint, explain_losses, sources
from learners.outcome import Concept, Evidence, Finding, Inference
from learners.rules.reasoning import Conclusion
from learners.snapshot import Claim

FEWEST_CANDIDATES, MOST_CANDIDATES = 300, 3000  # of one predicate; the most only where so many are likely,
ALL_CANDIDATES = 120_000  # and its even share of these allows


def findings(
    decision: Decision, reads: Sequence[Read], conclusions: Mapping[Claim, Conclusion], reported: Mapping[Claim, float]
) -> tuple[tuple[Finding, ...], tuple[Concept, ...]]:
    field, given = decision.field, decision.field.given
    kept = _kept(decision)
    claims = dict(zip(np.flatnonzero(kept).tolist(), given.claims(field.keys[kept]), strict=True))
    obstacle = np.full(len(kept), NO_OBSTACLE, np.int8)
    scores: dict[int, dict[str, float]] = defaultdict(dict)
    evidence: dict[int, list[Evidence]] = defaultdict(list)
    leans: dict[int, tuple[Claim, ...]] = {}
    for read in reads:
        places = field.places(read.keys)
        rows, places = read.rows[kept[places]], places[kept[places]]
        obstacle[places] = read.judgement.obstacle[rows]
        place_of = dict(zip(rows.tolist(), places.tolist(), strict=True))
        for name, margin in read.panel.margins(int((read.judgement.probability > 0.5).sum())).items():
            voted = np.isfinite(margin[rows])
            for place, score in zip(places[voted].tolist(), expit(margin[rows][voted]).tolist(), strict=True):
                scores[place][name] = score
        for row, cited in best_evidence(read, rows):
            evidence[place_of[row]].append(cited)
        learned = rows[decision.believed[places] & (field.label[places] == 0)]
        for row, others in teachers(read.panel.lesson, learned).items():
            leans[place_of[row]] = tuple(
                claims[place_of[other]] for other in others if other in place_of and decision.believed[place_of[other]]
            )

    rival = explain_losses(decision, obstacle)
    source = sources(decision)
    probability = _stated(decision, reads, rival)
    found = []
    for place, claim in claims.items():
        believed, inference = bool(decision.believed[place]), None
        if conclusion := conclusions.get(claim):
            scores[place]["rules"], inference = conclusion.probability, conclusion.inference
        elif source[place] >= 0:
            premise = given.claims(field.keys[[source[place]]])[0]
            inference = Inference(constraint(premise, claim), (premise,))
        if claim in reported:
            scores[place]["imports"] = reported[claim]
        found.append(
            Finding(
                claim,
                float(probability[place]),
                believed,
                scores.get(place, {}),
                tuple(evidence.get(place, ())),
                inference,
                None if believed or obstacle[place] < 0 else OBSTACLES[obstacle[place]],
                None if believed or rival[place] < 0 else given.claims(field.keys[[rival[place]]])[0],
                leans.get(place, ()),
            )
        )
    named = distinct(np.concatenate(parts(field.keys[kept])[1:]))
    index = given.roster.index
    return tuple(found), (*index.concepts.records(named[(named >= 0) & (named < len(index))]), *given.roster.strangers)


def _stated(decision: Decision, reads: Sequence[Read], rival: Array) -> Array:
    """The probability to state for each claim. Only candidates that no constraint holds down are restated."""
    field, logic = decision.field, decision.field.given.logic
    checked = np.isin(parts(field.keys)[0], [logic.numbers[read.predicate] for read in reads if read.judgement.checked])
    free = checked & ~decision.believed & (rival < 0) & (field.label == 0) & (field.probability > field.read - 0.02)
    withheld = np.zeros(len(field.keys))
    for read in reads:
        own = np.broadcast_to(read.judgement.withheld, len(read.panel.lesson))
        withheld[field.places(read.keys)] = own[read.rows]
    ceiling = np.maximum(field.probability, decision.threshold - 0.01 + field.probability / 100)
    stated = np.where(free, np.minimum(without_caution(field.probability, withheld), ceiling), field.probability)
    # A pair is no likelier than its arguments' categories, nor a member than its parent.
    return 1 - spread(1 - stated, Links(*field.implications[::-1]))


def _kept(decision: Decision) -> Array:
    """Beliefs, labelled claims and the best candidates; a symmetric relation's in one direction only."""
    field, logic = decision.field, decision.field.given.logic
    predicate, subject, object_ = parts(field.keys)
    symmetric = np.array([getattr(logic.ontology[name], "symmetric", False) for name in logic.names], bool)[predicate]
    once = (
        ~symmetric
        | (subject <= object_)
        | (find(field.keys, claim_keys(predicate, np.maximum(object_, 0), subject)) < 0)
    )
    sure = decision.believed | (field.label != 0)
    merit = np.maximum(field.probability, field.read / 2)
    rank = rank_within(predicate, once & ~sure, merit)
    room = np.clip(ALL_CANDIDATES // max(len(logic.names), 1), FEWEST_CANDIDATES, MOST_CANDIDATES)
    return once & (sure | ((rank < np.where(merit >= LIKELY, room, min(room, CANDIDATES))) & (merit > 0)))
