"""Which sorts would make the best categories, and add most to the ontology and to each other."""

import numpy as np

from learners.arrays import Array
from learners.discovery.nouns import plural_shares, role_shares
from learners.discovery.proposal import camel_case
from learners.discovery.survey import Survey
from learners.ontology import words_of
from learners.views.kinds import kinds
from learners.views.standing import spread

MOST = 40
USUAL = 40  # the size of the sort at this rank is middling for its corpus
ALIKE = (0.45, 1.0)  # the likeness at which two sorts begin to repeat each other, and at which they do wholly
LEFT_OF_A_REPEAT = 0.3  # of its merit
SAME_SORT = 0.6  # the share of "party" that "political party" must have, to be the better name for it
WITHIN = 0.85  # the likeness of a sort to one that has all its things
HELD = 0.4  # the share of a sort's things that a category must hold, to make it less new

# What a sort's merit is multiplied by, as points on a line: the values of a trait, and the factor at each.
KNOWN = (0.15, 0.45), (0.75, 1)  # its things' mean renown; thousands of one-line articles interest few
COHERENT = (0, 0.1, 0.25), (0.3, 0.8, 1)  # their mean cosine; more than this only marks a template
REAL = (0.2, 0.7), (0.6, 1)  # the share that are defined or have proper names, unlike "single dose"
NEAR = (0.1, 0.5), (0.9, 1)  # its cosine with the nearest category, which shows what the trainers care about
ROLE = (0.25, 0.75), (1, 0.35)  # the share of its definitions that say "the ... of"
COUNTED = (0, 0.08), (0.65, 1)  # the share of its noun's uses that are plural

# These say nothing of what a thing is, or only what it is to another.
_VAGUE = (
    "act action activity amount approach area aspect attempt body case cause change choice collection combination "
    "component concept condition day effect end entity event fact factor feature field figure finding force idea "
    "increase issue item level line matter means measure method object parameter people period phenomenon piece place "
    "point practice problem process property range rate reason response role series set situation source step "
    "structure study subject system target term time topic use value variable version work year ally brother child "
    "counterpart daughter father friend husband mother partner sister son wife"
)


def rank(survey: Survey, ruled: set[str]) -> dict[int, float]:
    """The best sorts in order, with their merits. `ruled` are the nouns on which trainers have answered."""
    return _varied(survey, _merits(survey) * _new(survey, ruled))


def _merits(survey: Survey) -> Array:
    """Many well-known things, much alike, under a noun that is often used, and near to the ontology's own interests."""
    sorts, index = survey.sorts, survey.known.index
    things, renown = np.diff(sorts.things.indptr), sorts.weights @ survey.known.renown
    spoken = np.maximum(np.append(index.view(spread), 0)[sorts.concept], things / 4)
    real = sorts.weights.multiply((sorts.defined > 0) + sorts.things.multiply(index.concepts.proper[None, :]) > 0)

    def beside_usual(values: Array) -> Array:
        return values / (values + np.sort(values)[::-1][:USUAL][-1])

    return (
        beside_usual(renown) ** 0.25
        * beside_usual(spoken) ** 0.1
        * np.interp(renown / survey.size, *KNOWN)
        * np.interp(survey.coherence, *COHERENT)
        * np.interp(real.sum(axis=1) / survey.size, *REAL)
        * np.interp(survey.nearness.max(axis=1, initial=0) if survey.categories else 1, *NEAR)
        * _soundness(survey)
    )


def _soundness(survey: Survey) -> Array:
    """How well each noun names a category: if it can be counted, unlike "music", and is no role, unlike "son"."""
    index, heads = survey.known.index, [noun.split()[-1] for noun in survey.sorts.nouns]
    roles, counted = role_shares(index), plural_shares(index)
    return (
        np.interp([roles.get(head, 0) for head in heads], *ROLE)
        * np.interp([counted.get(head, 0) for head in heads], *COUNTED)
        * np.where(np.isin(survey.sorts.nouns, _VAGUE.split()), 0.5, 1)
    )


def _new(survey: Survey, ruled: set[str]) -> Array:
    """From zero to one, how much each sort adds to the ontology."""
    known, sorts = survey.known, survey.sorts
    view, nouns = known.index.view(kinds), {noun.lower() for nouns in known.nouns.values() for noun in nouns}
    nouns |= {words_of(name) for name in known.members}
    free = [known.ontology.is_free(camel_case(noun)) for noun in sorts.nouns]
    new = ~np.isin(sorts.kind, view.named(nouns | ruled)) & free
    # Of "party" and "political party", only the better name is proposed, and an answer to that one goes for both.
    term, noun = np.nonzero((view.noun[sorts.kind][:, None] == sorts.kind) & ~np.eye(len(sorts), dtype=bool))
    same = survey.within[noun, term] >= SAME_SORT
    new[term[same]] &= new[noun[same]]
    new[noun[same]] = False

    parents = {parent for category in known.ontology.categories for parent in category.parents}
    leaves = np.array([name not in parents for name in survey.categories], bool)
    repeat = survey.nearness * np.interp(survey.held, (0, HELD), (0.6, 1)) * leaves
    return new * _left(repeat.max(axis=1, initial=0))


def _varied(survey: Survey, merits: Array) -> dict[int, float]:
    """The best sorts in turn, each losing merit by its likeness to those before it."""
    chosen: dict[int, float] = {}
    repeat = np.zeros(len(merits))
    for _ in range(min(MOST, int(np.count_nonzero(merits)))):
        left = merits * _left(repeat)
        left[[*chosen]] = -1
        chosen[best := int(np.argmax(left))] = float(left.max())
        repeat = np.maximum.reduce([repeat, survey.likeness[best], WITHIN * survey.within[:, best]])
    return chosen


def _left(repeat: Array) -> Array:
    return 1 - (1 - LEFT_OF_A_REPEAT) * np.interp(repeat, ALIKE, (0, 1)) ** 2
