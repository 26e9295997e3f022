"""An iteration's decision as records for people: each claim with its scores, its sentences and its reasons."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from learners.arrays import Array, best_of, distinct, find, paired, rank_within, ranked
from learners.corpus.phrases import Spans
from learners.integration.calibration import NO_OBSTACLE, OBSTACLES, without_caution
from learners.integration.claims import Links, claim_keys, parts
from learners.integration.joint import spread
from learners.integration.leaning import teachers
from learners.integration.promotion import Decision
from learners.integration.reading import CANDIDATES, LIKELY, Read
from learners.outcome import Concept, Evidence, Finding, Inference, Obstacle, Stance
from learners.readers.base import Lesson, RelationLesson
from learners.rules.reasoning import Conclusion
from learners.snapshot import Claim

MOST_CANDIDATES = 3000  # of one predicate, where many are likely
MOST_EVIDENCE = 4
OUTWEIGHED = 0.15  # a claim that lost this much of its readers' probability lost it to a constraint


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
        places = find(field.keys, read.keys)
        rows, places = read.rows[kept[places]], places[kept[places]]
        obstacle[places] = read.judgement.obstacle[rows]
        place_of = dict(zip(rows.tolist(), places.tolist(), strict=True))
        for name, margin in read.panel.margins(int((read.judgement.probability > 0.5).sum())).items():
            voted = np.isfinite(margin[rows])
            for place, score in zip(places[voted].tolist(), expit(margin[rows][voted]).tolist(), strict=True):
                scores[place][name] = score
        for row, cited in _evidence(read, rows):
            evidence[place_of[row]].append(cited)
        for row, others in teachers(
            read.panel.lesson, rows[decision.believed[places] & (field.label[places] == 0)]
        ).items():
            leans[place_of[row]] = tuple(
                claims[place_of[other]] for other in others if other in place_of and decision.believed[place_of[other]]
            )

    rival = _explain_losses(decision, obstacle)
    source = _sources(decision)
    probability = _stated(decision, reads, rival)
    found = []
    for place, claim in claims.items():
        believed, inference = bool(decision.believed[place]), None
        if conclusion := conclusions.get(claim):
            scores[place]["rules"], inference = conclusion.probability, conclusion.inference
        elif source[place] >= 0:
            premise = given.claims(field.keys[[source[place]]])[0]
            inference = Inference(_constraint(premise, claim), (premise,))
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
    ceiling = np.maximum(field.probability, decision.threshold - 0.01 + field.probability / 100)
    stated = np.where(free, np.minimum(without_caution(field.probability), ceiling), field.probability)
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
    return once & (sure | ((rank < np.where(merit >= LIKELY, MOST_CANDIDATES, CANDIDATES)) & (merit > 0)))


def _explain_losses(decision: Decision, obstacle: Array) -> Array:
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


def _sources(decision: Decision) -> Array:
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


def _constraint(premise: Claim, claim: Claim) -> str:
    """The ontology's rule by which one claim follows from another, as in `city(x) <- capitalOf(x,y)`."""
    letters = {premise.object: "y", premise.subject: "x"}

    def said(one: Claim) -> str:
        return f"{one.predicate}({','.join(letters[concept] for concept in one[1:] if concept)})"

    return f"{said(claim)} <- {said(premise)}"


def _evidence(read: Read, rows: Array) -> list[tuple[int, Evidence]]:
    """The best few sentences for each row, each once, whichever readers cite them."""
    lesson, stream = read.panel.lesson, read.panel.lesson.index.stream
    cited = {name: reading.cite(rows) for name, reading in read.panel.readings.items() if reading.cite}
    if not cited:
        return []
    row, place, merit = (np.concatenate([citations[column] for citations in cited.values()]) for column in range(3))
    patterns = [pattern for citations in cited.values() for pattern in citations.pattern]
    readers = [name for name, citations in cited.items() for _ in citations.pattern]
    subject, object_, stance = _locate(lesson, row, place)
    sentence = stream.sentence[subject.start]
    best = best_of(paired(row, sentence), merit)
    best = best[rank_within(row[best], merit[best]) < MOST_EVIDENCE]
    best = best[ranked(row[best], merit[best])]

    opens = stream.opens[sentence[best]]
    objects = stream.offsets(*object_.take(best)) if object_ else [None] * len(best)
    columns = (
        [stream.keys[document] for document in stream.document[sentence[best]].tolist()],
        stream.sentence_offsets(opens),
        stream.offsets(*subject.take(best)),
        objects,
        [readers[at] for at in best.tolist()],
        [patterns[at] for at in best.tolist()],
        [list(Stance)[at] for at in stance[best].tolist()],
    )
    return list(zip(row[best].tolist(), map(Evidence, *columns), strict=True))


def _locate(lesson: Lesson, row: Array, place: Array) -> tuple[Spans, Spans | None, Array]:
    """The subject's and the object's tokens at each cited place, and its place in `Stance`."""
    if not isinstance(lesson, RelationLesson):
        return lesson.index.mentions.spans.take(place), None, np.zeros(len(place), int)
    occasions, ids = lesson.occasions, lesson.index.concepts.ids
    flipped = occasions.flipped[place]
    if lesson.relation.symmetric:
        pairs = zip(lesson.subject[row].tolist(), lesson.object[row].tolist(), strict=True)
        flipped = (occasions.leader[place] != lesson.subject[row]) != np.array(
            [ids[o] < ids[s] for s, o in pairs], bool
        )
    first, second = occasions.first.take(place), occasions.second.take(place)
    subject, object_ = Spans(*np.where(flipped, second, first)), Spans(*np.where(flipped, first, second))
    return subject, object_, lesson.stances.hedges[place] + 2 * lesson.stances.denies[place]
