"""How far people's labels and the text's own definitions bear a claim out, whatever else is believed.

Readers that train on their own beliefs spread to the nearest natural boundary: from birds to all animals, from cities
to states. They all agree on the way, so agreement does not show it. The tether is made of what beliefs cannot move.
"""

from dataclasses import replace

import numpy as np

from learners.arrays import Array, blocks, greatest, rows_of, unit_rows
from learners.integration.weighing import Panel
from learners.readers.base import CategoryLesson, reader
from learners.readers.definitions import LOOSE_NOUN
from learners.views.embeddings import usage_vectors
from learners.views.kinds import PERSONAL, kinds
from learners.views.meanings import name_vectors

# The weights of a logistic regression, for the chance that what the readers promote is right.
BASE = -0.5
COHERENCE = 4.0  # of the seeds' usage; where the text does not use them alike, what readers learn is mostly chance
COHERENT = 0.5  # seeds that are more alike than this tell no more
PATTERNS, LISTS = 0.21, 0.26  # those readers' scores, had they only the labelled and the defined to learn from
PRECISE, USUAL_PRECISION = 3.0, 0.35  # patterns that mostly hold such things speak for themselves
NOUN = 3.3  # by how much a name is less like the category's noun than the seeds' names are
LENGTH = 0.15  # the log of the share of seeds that are one word, or that are several
DEFINITIONS, OUTRIGHT = 0.42, 0.5  # that reader's score, and again what it has beyond one
NEIGHBOURS = 1.55  # among the nearest things that are labelled or defined, the share of members

MEMBER, OTHER = 0.9, -0.3  # the scores from which a definition counts for, and against
STRAY, UNEXPECTED = 0.15, 1.5  # the strength under which a kind is not given, and the score against any other kind
NEAREST, MOST_COMPARED = 12, 2500
MOST_TYPICAL = 30


def tether(panel: Panel[CategoryLesson], rows: Array) -> Array:
    """Log-odds for some rows of the lesson."""
    defined = _by_ontology(panel)
    total = BASE + DEFINITIONS * defined[rows] + OUTRIGHT * np.maximum(defined[rows] - 1, 0)
    return total + NEIGHBOURS * _neighbours(panel, rows, defined) + _like_seeds(panel, rows, defined)


def _by_ontology(panel: Panel[CategoryLesson]) -> Array:
    """The scores for definitions, but with no trust in a kind whose things merely look like the beliefs."""
    lesson, scores = panel.lesson, np.nan_to_num(panel.anchor.scores)
    if "definitions" not in panel.readings:
        return scores
    said = lesson.index.view(kinds).strength[lesson.subject]
    expected = greatest(rows_of(said), said.data * (lesson.expected[said.indices] >= LOOSE_NOUN), len(lesson))
    otherwise = greatest(rows_of(nouns := said[:, :PERSONAL]), nouns.data, len(lesson))
    return np.where(expected > STRAY, scores, np.minimum(scores, -UNEXPECTED * otherwise))


def _like_seeds(panel: Panel[CategoryLesson], rows: Array, defined: Array) -> Array:
    whole, index = panel.lesson, panel.lesson.index
    typical = np.flatnonzero(whole.typical)
    typical = typical[np.argsort(-index.concepts.count[whole.subject[typical]], kind="stable")[:MOST_TYPICAL]]
    if not len(typical):
        return np.zeros(len(rows))
    vouched = (whole.member > 0) & ((whole.label > 0) | (defined > MEMBER))
    taken = np.union1d(np.append(rows, typical), np.flatnonzero(vouched))
    lesson = replace(whole, member=vouched.astype(np.float32)).take(taken)
    concept, seeds = lesson.subject, np.searchsorted(taken, typical)

    several = index.concepts.name.gather(concept).str.contains(" ").to_numpy()
    share = (several[seeds].sum() + 1) / (len(seeds) + 2)
    total = LENGTH * np.log(np.where(several, share, 1 - share))
    total += COHERENCE * min(_coherence(unit_rows(index.view(usage_vectors)[concept[seeds]])), COHERENT)
    if "patterns" in panel.readings:
        scores = np.nan_to_num(reader("patterns").read(lesson).scores)
        total += PATTERNS * np.minimum(scores - np.median(scores[seeds]), 1)
        total += PRECISE * np.maximum(lesson.share * np.exp(scores) - USUAL_PRECISION, 0) * (scores != 0)
    if "lists" in panel.readings:
        total += LISTS * np.nan_to_num(reader("lists").read(lesson).scores)
    if "names" in panel.readings and (nouns := index.concepts.meanings(list(lesson.category.nouns))):
        vectors = index.view(name_vectors)
        alike = unit_rows(vectors[concept]) @ unit_rows(vectors[sorted(at[0] for at in nouns.values())]).mean(axis=0)
        total += NOUN * np.minimum(alike - np.median(alike[seeds]), 0)
    return total[np.searchsorted(taken, rows)]


def _coherence(vectors: Array) -> float:
    """The middle vector's mean cosine with the others."""
    return max(np.median(vectors @ vectors.sum(axis=0) - 1), 0) / max(len(vectors) - 1, 1)


def _neighbours(panel: Panel[CategoryLesson], rows: Array, defined: Array) -> Array:
    """A definition speaks for the things nearest to its own, so a few of them mark a neighbour class."""
    lesson, shares = panel.lesson, np.full(len(rows), 0.5)
    pool = np.flatnonzero(lesson.seed | (np.arange(len(lesson)) % (1 + len(lesson) // MOST_COMPARED) == 0))
    if len(pool) <= NEAREST or not (views := panel.vectors()):
        return shares
    side = np.where(lesson.label != 0, lesson.label, (defined > MEMBER).astype(int) - (defined < OTHER))[pool]
    own, others = (np.hstack([unit_rows(each[lesson.subject[of]]) for each in views]) for of in (rows, pool))
    for block in blocks(len(rows), 1000):
        alike = own[block] @ others.T
        alike[rows[block, None] == pool] = -np.inf
        nearest = side[np.argpartition(-alike, NEAREST, axis=1)[:, :NEAREST]]
        shares[block] = ((nearest > 0).sum(axis=1) + 1) / ((nearest != 0).sum(axis=1) + 2)
    return shares
