"""How well the corpus attests each concept.

Readers learn mostly from well-attested concepts. Among those, members and others lie far apart, and a member is soon
believed. Among concepts seen once, all views are dim and every boundary blurs: a reader trained there drifts.
"""

import numpy as np

from learners.arrays import Array, count_pairs, padded
from learners.corpus.index import Index
from learners.corpus.parse import Mark
from learners.views.kinds import kinds

HALF_ATTESTED = 8  # mentions


def standing(index: Index) -> Array:
    seen = _in_prose(index).astype(np.float32) ** 2
    return np.maximum(seen / (seen + HALF_ATTESTED**2), index.view(kinds).defined).astype(np.float32) + 0.01


def spread(index: Index) -> Array:
    """In how many documents each concept is mentioned."""
    mentions = index.mentions.take(slice(len(index.earlier.mentions) if index.earlier else 0, None))
    concept = count_pairs(mentions.concept, index.stream.document[mentions.sentence])[0]
    found = np.bincount(concept, minlength=len(index))
    return found + padded(index.earlier.view(spread), len(index)) if index.earlier else found


def spoken_of(index: Index) -> Array:
    """Which concepts stand in sentences, and not only in tables."""
    return _in_prose(index) > 0


def _in_prose(index: Index) -> Array:
    mentions = index.mentions
    in_tables = index.stream.has(Mark.CELL, mentions.start) & index.stream.fresh[mentions.sentence]
    return index.concepts.count - np.bincount(mentions.concept[in_tables], minlength=len(index))
