"""Pair patterns such as "{subject} is the capital of {object}". A pair's score comes from its most precise one."""

from functools import partial

import numpy as np
from scipy.special import logit

from learners.arrays import Array, best_of, count_pairs, encode, greatest
from learners.outcome import Feature
from learners.readers.base import FEATURES_SHOWN, Citations, Reading, RelationLesson

FAMILY = "wording"
SMOOTHING = 1.5  # pairs, drawn at random, that every pattern is taken to have beside its own
JUDGED = 20.0  # pairs that a trainer's verdict on a pattern counts for


def read(lesson: RelationLesson) -> Reading:
    occasions, share = lesson.occasions, lesson.share
    asserted = np.flatnonzero(lesson.asserted)
    keys, used = encode(occasions.pattern[asserted])
    pattern, row, _ = count_pairs(used, occasions.pair[asserted])
    example = asserted[best_of(used)]
    weight, hit = lesson.weight[row], (lesson.weight * lesson.member)[row]
    hits, holders = np.bincount(pattern, hit, len(keys)), np.bincount(pattern, weight, len(keys))
    support = np.bincount(pattern, lesson.member[row], len(keys))
    known = np.flatnonzero(support >= 2)
    for at in known if lesson.verdicts else ():
        if (approved := lesson.verdicts.get(occasions.pattern_text(example[at]))) is not None:
            hits[at] = hits[at] + JUDGED if approved else 0
            holders[at] += JUDGED

    others = holders[pattern] - weight
    precision = (np.maximum(hits[pattern] - hit, 0) + SMOOTHING * share) / (others + SMOOTHING)
    seen = others > 1e-3
    best = greatest(row[seen], precision[seen], len(lesson))
    scores = np.where(best > 0, logit(np.clip(best, 1e-3, 0.99)) - logit(share), np.nan)

    overall = hits / (holders + 1)
    telling = known[np.argsort(-(overall[known] ** 2) * np.log1p(support[known]), kind="stable")[:FEATURES_SHOWN]]
    shown = {
        text: Feature(
            lesson.relation.name,
            "pairs",
            text,
            float(logit(np.clip(overall[at], 1e-3, 0.99)) - logit(share)),
            float(overall[at]),
            int(support[at]),
        )
        for at in telling[::-1]
        if (text := occasions.pattern_text(example[at]))
    }
    return Reading(
        scores,
        tuple(shown.values())[::-1],
        partial(_cite, lesson, asserted, np.round(overall[used], 1), np.where(support[used] >= 2, example[used], -1)),
    )


def _cite(lesson: RelationLesson, occasion: Array, merit: Array, example: Array, rows: Array) -> Citations:
    row = lesson.occasions.pair[occasion]
    wanted = np.flatnonzero(np.isin(row, rows) & (example >= 0) & (merit >= 0.3))
    best = wanted[best_of(row[wanted], merit[wanted])]
    texts = {at: lesson.occasions.pattern_text(at) for at in set(example[best].tolist())}
    return Citations(row[best], occasion[best], 1 + merit[best], [texts[at] for at in example[best].tolist()])
