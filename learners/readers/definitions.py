"""What the text calls a thing: "X is a river", "rivers such as X", "the river X". One sentence is enough.

The category's own nouns vouch for a thing. So do the kinds that the text puts under them ("a chemist is a
scientist"), as far as the other readers find their things like the members. A thing defined only as something else
belongs to a neighbour class, which counts against it. No kind earns trust from the beliefs that it brought in.
"""

from functools import partial

import numpy as np
from scipy.special import expit, logit

from learners.arrays import Array, best_of, greatest, paired, rank_within, rows_of
from learners.corpus.definitions import WORDINGS, Wording
from learners.corpus.index import Index
from learners.ontology import Category, Ontology, words_of
from learners.outcome import Feature
from learners.readers.base import FEATURES_SHOWN, CategoryLesson, Citations, Reading
from learners.views.kinds import FIRMLY, PERSONAL, Kinds, kinds

FAMILY = "definitions"

# The chance that a kind's things are members, before the other readers have looked at them.
NOUN = 0.95
QUALIFIED_NOUN = 0.9  # "constructed language"
SUBKIND = 0.75
LOOSE_NOUN = 0.7  # "state", where the category is "U.S. state"
ANY_KIND = 0.3
FOREIGN_NOUN = 0.05  # another category's noun
NEUTRAL = 0.25  # a kind with this chance says nothing either way
SURE = 0.97

SEEDS_OF_A_KIND = 2.5  # so many seeds of one kind make it a subkind,
LEAST_LIFT = 0.3  # unless it is so common that members could be only this share of it
LIKENESS = 0.39  # how like the members a kind's things must be, for the kind to keep its chance
STEEPNESS = 3.0
OWN_NOUN = 5.0  # times as many verdicts move it as move another kind
SEVERAL = 2.0  # members that a noun must define, to name a sort of them


def expectations(index: Index, ontology: Ontology, category: Category, believed: Array, seeds: Array) -> Array:
    """For each kind, the chance that its things are members, from the ontology and the text's own taxonomy."""
    view = index.view(kinds)
    nouns = {noun.lower() for noun in (*category.nouns, words_of(category.name))}
    expected = np.zeros(len(view.text), np.float32)
    expected[view.named(noun.split()[-1] for noun in nouns if not category.names)] = LOOSE_NOUN
    expected[view.named(nouns)] = NOUN
    expected[view.named(noun for noun in nouns if any(other.endswith(f" {noun}") for other in nouns))] = LOOSE_NOUN
    own = expected > 0

    vouched = view.strength @ (expected == NOUN).astype(np.float32)
    under = (vouched > FIRMLY) | (believed & (vouched > 0.55))
    under[seeds] = True
    subkind = np.append(under & ~index.concepts.proper, False)[view.concept]
    # What else a seed is called beside the category's noun, as a director may be a producer, is no sort of it.
    of_seeds = view.strength[seeds[vouched[seeds] < FIRMLY]].sum(axis=0)
    members = np.count_nonzero(vouched > FIRMLY) + len(seeds)
    unexplained = view.strength[seeds[vouched[seeds] < 0.5]].sum(axis=0) > FIRMLY  # "bone", for the seed "skull"
    common = of_seeds / max(len(seeds), 1) * members < LEAST_LIFT * (view.holders + 1)
    subkind |= ((of_seeds >= SEEDS_OF_A_KIND) & ~common) | (unexplained & (view.holders < 2 * members))
    subkind[PERSONAL] = False
    expected[subkind & ~own] = SUBKIND
    others = (other for other in ontology.categories if category.name not in ontology.lineage(other.name))
    foreign = view.named(noun.lower() for other in others for noun in other.nouns)
    # "A teacher is a person" does not make occupations people; but "a lion is an animal" leaves animals a wider class.
    above = (other for other in ontology.categories if other.name in ontology.lineage(category.name))
    wider = view.named(noun.lower() for other in above for noun in other.nouns)
    foreign = foreign[(of_seeds[foreign] < SEEDS_OF_A_KIND) | np.isin(foreign, wider)]
    expected[foreign[~own[foreign]]] = FOREIGN_NOUN
    return np.where(expected > 0, expected, np.minimum(expected[view.noun], QUALIFIED_NOUN))


def subclasses(lesson: CategoryLesson) -> Array:
    """Which concepts name a sort of the category's members, and not one of them: "winter sport", "capital city".

    So does a noun that defines several members, as "metal" does, where the seeds are defined and define nothing.
    """
    index, expected = lesson.index, lesson.expected
    view = index.view(kinds)
    sorts = (
        (view.noun != np.arange(len(view.noun)))
        & (expected[view.noun] >= LOOSE_NOUN)
        & (expected[view.noun] != SUBKIND)
    )
    general, seeds = view.concept[view.holders >= SEVERAL], lesson.subject[lesson.seed]
    particular = view.defined[seeds] & ~np.isin(seeds, general)
    if particular.sum() > 0.85 * len(seeds):
        members = (lesson.examples > 0) | (view.strength @ (expected == NOUN).astype(np.float32) > FIRMLY)
        sorts |= view.strength[members].power(2).sum(axis=0) >= SEVERAL
    return np.isin(np.arange(len(index)), view.concept[sorts])


def supported(index: Index, expected: Array) -> Array:
    """Which concepts have a kind that the category expects."""
    strength = index.view(kinds).strength
    return (strength @ (expected >= LOOSE_NOUN).astype(np.float32) > FIRMLY) | (
        strength @ (expected == NOUN).astype(np.float32) > 0.3
    )


def read(lesson: CategoryLesson) -> Reading:
    view = lesson.index.view(kinds)
    said = view.strength[lesson.subject]
    said = said if lesson.expected[PERSONAL] == NOUN else said[:, :PERSONAL]
    # Gods and robots are spoken of as people are.
    foreign = said @ (lesson.expected[: said.shape[1]] == FOREIGN_NOUN).astype(np.float32) > 0.5
    row, kind = rows_of(said), said.indices
    strength = said.data * ~(foreign[row] & (kind == len(view.text) + PERSONAL))
    chance = _chances(lesson, view, row, kind, strength**2)

    # "Programming language" says more than "language".
    doubted = (
        (view.noun[kind] != kind)
        & (view.holders[kind] >= 5)
        & (lesson.expected[view.noun[kind]] == NOUN)
        & (chance < ANY_KIND)
    )
    chance[np.isin(paired(row, kind), paired(row[doubted], view.noun[kind[doubted]]))] = NEUTRAL

    evidence = (logit(chance) - logit(NEUTRAL)) * strength
    best, worst = greatest(row, evidence, len(lesson)), -greatest(row, -evidence, len(lesson))
    scores = np.where(np.diff(said.indptr) > 0, best + worst * np.maximum(1 - best, 0), np.nan)
    likeliest = greatest(row, chance * (strength > 0.3), len(lesson))
    audit = np.where(view.defined[lesson.subject], np.clip((likeliest - 0.2) / 0.55, 0, 1), np.nan)

    support = np.bincount(kind, lesson.member[row], len(view.text))
    overall = np.bincount(kind, chance, len(view.text)) / np.maximum(np.bincount(kind, minlength=len(view.text)), 1)
    telling = np.argsort(-support * overall * (overall > ANY_KIND), kind="stable")[:FEATURES_SHOWN].tolist()
    shown = [
        Feature(
            lesson.category.name,
            "definitions",
            _pattern(view, at),
            float(logit(overall[at]) - logit(NEUTRAL)),
            float(overall[at]),
            int(support[at]),
        )
        for at in telling
        if support[at] and overall[at] > ANY_KIND
    ]
    return Reading(scores, tuple(shown), partial(_cite, lesson, overall > ANY_KIND), audit)


def _chances(lesson: CategoryLesson, view: Kinds, row: Array, kind: Array, weight: Array) -> Array:
    """For each thing and kind, the chance that the kind's other things are members."""
    size, expected = len(view.text), lesson.expected[kind]
    likeness = np.full(len(lesson), LIKENESS)
    if lesson.opinion is not None and lesson.member.any():
        defined = (lesson.member > 0) & view.defined[lesson.subject]
        typical = np.median(lesson.opinion[defined if defined.sum() >= 5 else lesson.member > 0])
        likeness = expit(lesson.opinion - typical + 1)
    own, noun = weight * likeness[row], view.noun[kind]
    sums, usual = np.bincount(kind, own, size), LIKENESS * np.where(expected > 0, 1, 0.7)

    def others(of: Array, prior: Array) -> Array:
        return (np.maximum(sums[of] - own, 0) + 2 * prior) / (np.maximum(view.holders[of] - weight, 0) + 2)

    # "Amount of income" defines one thing, so it shares the doubt that all amounts are under.
    inherits = (noun != kind) & (lesson.expected[noun] != NOUN)
    alike = others(kind, np.where(inherits, np.minimum(others(noun, usual), usual), usual))
    shift = np.where(expected == NOUN, 0, STEEPNESS * np.log(np.maximum(alike, 1e-3) / LIKENESS))
    chance = expit(logit(np.where(expected > 0, expected, ANY_KIND)) + shift)
    least = np.select([(expected == LOOSE_NOUN) & ~inherits, expected >= LOOSE_NOUN], [0.5, NEUTRAL], 0.02)
    chance = np.clip(chance, least, SURE)

    judged = weight * np.where(lesson.seed, 0, lesson.label)[row]
    approved, rejected = (np.bincount(kind, np.maximum(sign * judged, 0), size)[kind] for sign in (1, -1))
    # The doubtful claims that trainers see say little of the category's own noun.
    trust = (3 + np.sqrt(view.holders[kind]) / 2) * np.where(expected >= QUALIFIED_NOUN, OWN_NOUN, 1)
    chance = (chance * trust + approved) / (trust + approved + rejected)
    for at in np.flatnonzero(view.text.is_in([text.removeprefix("_ is a ") for text in lesson.verdicts]).to_numpy()):
        if (verdict := lesson.verdicts.get(_pattern(view, int(at)))) is not None:
            chance[kind == at] = SURE if verdict else FOREIGN_NOUN
    return np.clip(chance, 0.02, SURE)


def _pattern(view: Kinds, kind: int) -> str:
    return WORDINGS[Wording.COPULA].format(view.text[kind])


def _cite(lesson: CategoryLesson, trusted_kinds: Array, rows: Array) -> Citations:
    """The best definitions; for a thing defined only as something else, that one."""
    view = lesson.index.view(kinds)
    row_of = lesson.rows_by_concept(rows)
    row = row_of[lesson.index.mentions.concept[view.mention]]
    trusted = trusted_kinds[view.kind]
    at = np.flatnonzero((row >= 0) & (trusted | (view.trust == 1)))
    merit = np.where(trusted[at], 1 + view.trust[at], 0.05)
    once = best_of(view.mention[at], merit, lesson.expected[view.kind[at]])
    at, merit = at[once], merit[once]
    kept = rank_within(row[at], merit) < 2
    at, merit = at[kept], merit[kept]
    texts = zip(view.wording[at].tolist(), view.text.gather(view.kind[at]), strict=True)
    return Citations(row[at], view.mention[at], merit, [WORDINGS[wording].format(text) for wording, text in texts])
