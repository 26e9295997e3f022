"""Whether an occasion asserts what it says, or denies it, or only plans, asks or guesses."""

from typing import NamedTuple

import numpy as np

from learners.arrays import Array, ranges
from learners.corpus.lexicon import Tag
from learners.views.occasions import Occasions

_DENIALS = "not n't never neither nor without no none failed fails fail unable denied denies cannot"
_GUESSES = (
    "may might could would will wo should possibly perhaps probably maybe allegedly reportedly rumoured rumored "
    "possible potential plans plan planned planning intends hopes wants seeks expects expected agreed offered "
    "proposed proposes considering unlikely likely"
)
_CONDITIONS = "if whether unless suppose"
_REPORTS = "known shown found reported proved proven demonstrated observed used able managed continues continued due"
REACH = 4  # tokens before the first argument in which a denial or a guess still bears on the pair


class Stances(NamedTuple):
    denies: Array
    hedges: Array


def stances(occasions: Occasions) -> Stances:
    stream, size = occasions.index.stream, len(occasions)
    sentence = stream.sentence[occasions.second.start]
    opens, closes = stream.opens[sentence], stream.opens[sentence + 1]

    def says(words: str, start: Array, end: Array) -> Array:
        at, owner = ranges(start, np.maximum(end - start, 0))
        return np.bincount(owner, stream.says(words, at) & ~stream.says("only just", at + 1), size) > 0

    before = np.maximum(occasions.left - REACH + 1, opens)
    # What follows "but" is a clause of its own: "not A but B".
    at, owner = ranges(occasions.gap.start, occasions.gap.end - occasions.gap.start)
    start = occasions.gap.start.copy()
    turns = stream.says("but although though while whereas ;", at)
    start[owner[turns]] = at[turns] + 1
    denies = says(_DENIALS, start, occasions.gap.end) | says(
        "no neither nor never", np.maximum(occasions.left, opens), occasions.left + 1
    )
    denies |= says("not n't denied denies", before, occasions.left + 1) & says("that", before, occasions.left + 1)

    infinitive = stream.is_(at, Tag.TO) & stream.is_(at + 1, Tag.VERB) & ~stream.says(_REPORTS, at - 1)
    hedges = says(_GUESSES, start, occasions.gap.end) | (np.bincount(owner, infinitive, size) > 0)
    hedges |= says(_CONDITIONS, np.maximum(opens, occasions.left - 2 * REACH), occasions.gap.end) | says(
        "?", closes - 1, closes
    )
    return Stances(denies, hedges & ~denies)
