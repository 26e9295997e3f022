"""How much it says against a thing that the text defines it as something else.

"Ontario is a province" puts it among its like, which are a neighbour class. "The mouth is an opening" does not: mouths
are far more like body parts than like the other openings, and the definition rules nothing out.
"""

import numpy as np

from learners.arrays import Array, Matrix, encode, greatest, rows_of
from learners.corpus.index import Index
from learners.integration.weighing import Panel
from learners.readers.base import CategoryLesson
from learners.views.kinds import PERSONAL, kinds

FALL = 2.0  # for being nearer to the members than to its kinds, by as much as members are to each other
LEAST = 0.3
COMMON_NOUN = 0.7  # names are defined by their class, and common nouns often by a part, a use or a wider class


def aptness(panel: Panel[CategoryLesson], rows: Array) -> Array:
    """For some rows of the lesson, from zero to one."""
    index, examples, concept = panel.lesson.index, panel.lesson.examples, panel.lesson.subject[rows]
    members, views = np.flatnonzero(examples), panel.vectors()
    if not len(members) or not views:
        return np.ones(len(rows))
    said = index.view(kinds).strength[concept][:, :PERSONAL]
    row, (used, kind), weight = rows_of(said), encode(said.indices), said.data**2
    things = index.view(_things)[used]
    to_kind, to_members, usual = np.zeros(len(row)), np.zeros(len(rows)), 1e-9
    for vectors in views:
        own, middle = vectors[concept], examples[members] @ vectors[members] / examples.sum()
        to_kind += (((things @ vectors)[kind] - weight[:, None] * own[row]) * own[row]).sum(axis=1)
        to_members += own @ middle
        usual += middle @ middle
    to_kind /= things.sum(axis=1)[kind] - weight + 1
    lead = (to_members - greatest(row, to_kind * (said.data > 0.3), len(rows))) / usual
    return np.clip(1 - FALL * lead, LEAST, 1) * np.where(index.concepts.proper[concept], 1, COMMON_NOUN)


def _things(index: Index) -> Matrix:
    """Kinds by concepts."""
    return index.view(kinds).strength.power(2).T.tocsr()
