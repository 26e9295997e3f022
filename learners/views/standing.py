"""How well the corpus attests each concept.

Readers learn mostly from well-attested concepts. Among those, members and others lie far apart, and a member is soon
believed. Among concepts seen once, all views are dim and every boundary blurs: a reader trained there drifts.
"""

import numpy as np

from learners.arrays import Array
from learners.corpus.index import Index
from learners.views.kinds import kinds

HALF_ATTESTED = 8  # mentions


def standing(index: Index) -> Array:
    seen = index.concepts.count.astype(np.float32) ** 2
    return np.maximum(seen / (seen + HALF_ATTESTED**2), index.view(kinds).defined).astype(np.float32) + 0.01
