"""New categories: the sorts that have many things, much alike, and that neither the ontology nor each other repeat.

A sort whose things a category holds already is a subcategory of it. One whose things lie beside a category's, and are
kept out of it, is a missing neighbour, and takes that category's parent.
"""

from collections.abc import Sequence

import numpy as np

from learners.arrays import Array, best_of, unit_rows
from learners.discovery.knowledge import Knowledge
from learners.discovery.nouns import plural_shares, role_shares
from learners.discovery.proposal import SEEDS, SENTENCES, Proposal, camel_case
from learners.discovery.sorts import FEWEST_THINGS, FIRM, Space, find_sorts
from learners.discovery.survey import Survey
from learners.ontology import Category, with_article, words_of
from learners.outcome import Evidence
from learners.views.kinds import kinds
from learners.views.standing import spread

MOST = 40
USUAL = 40  # the size of the sort at this rank is middling for its corpus
ALIKE = (0.45, 1.0)  # the likeness at which two sorts begin to repeat each other, and at which they do wholly
LEFT_OF_A_REPEAT = 0.3  # of its merit
SAME_SORT = 0.6  # the share of "party" that "political party" must have, to be the better name for it
UNDER = 0.4  # the share of a sort's things that a category must hold, to be its parent
BESIDE = 0.38  # the cosine at which a sort lies beside a category
SHARED = 0.04  # the share of the smaller that the text gives both nouns, at which two overlap

# These say nothing of what a thing is, or only what it is to another.
_VAGUE = (
    "act action activity amount approach area aspect attempt body case cause change choice collection combination "
    "component concept condition day effect end entity event fact factor feature field figure finding force idea "
    "increase issue item level line matter means measure method object parameter people period phenomenon piece place "
    "point practice problem process property range rate reason response role series set situation source step "
    "structure study subject system target term time topic use value variable version work year ally brother child "
    "counterpart daughter father friend husband mother partner sister son wife"
)
_PEOPLE = {"person", "people", "human"}


def propose_categories(known: Knowledge, settled: Sequence[Proposal]) -> list[Proposal]:
    if not len(sorts := find_sorts(known)):
        return []
    survey = Survey(known, sorts, Space.of(known))
    ruled = {word for proposal in settled if proposal.category for word in proposal.words}
    merits = _varied(survey, _merits(survey) * _new(survey, ruled))
    found = (_proposal(survey, sort, merit, list(merits)) for sort, merit in merits.items())
    return [proposal for proposal in found if len(proposal.seeds) >= FEWEST_THINGS]


def _merits(survey: Survey) -> Array:
    """Many well-known things, much alike, under a noun that is often used, and near to the ontology's own interests."""
    sorts, index = survey.sorts, survey.known.index
    things, renown = np.diff(sorts.things.indptr), sorts.weights @ survey.known.renown
    spoken = np.maximum(np.append(index.view(spread), 0)[sorts.concept], things / 4)
    # "Single dose" and "elderly patient" only describe a dose and a patient.
    real = sorts.weights.multiply((sorts.defined > 0) + sorts.things.multiply(index.concepts.proper[None, :]) > 0)

    def beside_usual(values: Array) -> Array:
        return values / (values + np.sort(values)[::-1][:USUAL][-1])

    return (
        beside_usual(renown) ** 0.25
        * beside_usual(spoken) ** 0.1
        * np.interp(renown / survey.size, (0.15, 0.45), (0.75, 1))
        * np.interp(survey.coherence, (0, 0.1, 0.25), (0.3, 0.8, 1))  # More than this only marks a template.
        * np.interp(real.sum(axis=1) / survey.size, (0.2, 0.7), (0.6, 1))
        * np.interp(survey.nearness.max(axis=1, initial=0) if survey.categories else 1, (0.1, 0.5), (0.9, 1))
        * _soundness(survey)
    )


def _soundness(survey: Survey) -> Array:
    """How well each noun names a category: if it can be counted, unlike "music", and is no role, unlike "son"."""
    index, heads = survey.known.index, [noun.split()[-1] for noun in survey.sorts.nouns]
    roles, counted = role_shares(index), plural_shares(index)
    return (
        np.interp([roles.get(head, 0) for head in heads], (0.25, 0.75), (1, 0.35))
        * np.interp([counted.get(head, 0) for head in heads], (0, 0.08), (0.65, 1))
        * np.where(np.isin(survey.sorts.nouns, _VAGUE.split()), 0.5, 1)
    )


def _new(survey: Survey, ruled: set[str]) -> Array:
    """From zero to one, how much each sort adds to the ontology."""
    known, sorts = survey.known, survey.sorts
    view, nouns = known.index.view(kinds), {noun.lower() for nouns in known.nouns.values() for noun in nouns}
    nouns |= {words_of(name) for name in known.members}
    new = ~np.isin(sorts.kind, view.named(nouns | ruled)) & [
        known.ontology.is_free(camel_case(noun)) for noun in sorts.nouns
    ]
    # Of "party" and "political party", only the better name is proposed, and an answer to that one goes for both.
    term, noun = np.nonzero((view.noun[sorts.kind][:, None] == sorts.kind) & ~np.eye(len(sorts), dtype=bool))
    same = survey.within[noun, term] >= SAME_SORT
    new[term[same]] &= new[noun[same]]
    new[noun[same]] = False

    parents = {parent for category in known.ontology.categories for parent in category.parents}
    leaves = np.array([name not in parents for name in survey.categories], bool)
    repeat = survey.nearness * np.interp(survey.held, (0, UNDER), (0.6, 1)) * leaves
    return new * _left(repeat.max(axis=1, initial=0))


def _varied(survey: Survey, merits: Array) -> dict[int, float]:
    """The best sorts in turn, each losing merit by its likeness to those before it."""
    chosen: dict[int, float] = {}
    repeat = np.zeros(len(merits))
    for _ in range(min(MOST, int(np.count_nonzero(merits)))):
        left = merits * _left(repeat)
        left[[*chosen]] = -1
        chosen[best := int(np.argmax(left))] = float(left.max())
        repeat = np.maximum.reduce([repeat, survey.likeness[best], 0.85 * survey.within[:, best]])
    return chosen


def _left(repeat: Array) -> Array:
    return 1 - (1 - LEFT_OF_A_REPEAT) * np.interp(repeat, ALIKE, (0, 1)) ** 2


def _proposal(survey: Survey, sort: int, merit: float, chosen: list[int]) -> Proposal:
    known, sorts = survey.known, survey.sorts
    noun, parent = sorts.nouns[sort], _parent(survey, sort)
    above = known.ontology.lineage(parent) if parent else frozenset()
    overlaps = [
        name
        for at, name in enumerate(survey.categories)
        if name not in above and (survey.shared[sort, at] >= SHARED or survey.held[sort, at] >= UNDER)
    ]
    seeds = _seeds(survey, sort, [*above, *overlaps])

    others = [other for other in chosen if other != sort]
    wider = [other for other in others if survey.within[sort, other] >= 0.8 > survey.within[other, sort]]
    common = np.maximum(survey.within[sort], survey.within[:, sort])
    beside = [other for other in others if common[other] >= SHARED and survey.likeness[sort, other] >= BESIDE]
    name = camel_case(noun)
    category = Category(
        name,
        parents=(*filter(None, [parent]), *(camel_case(sorts.nouns[other]) for other in wider[:1])),
        overlaps=(*overlaps, *(camel_case(sorts.nouns[other]) for other in beside if other not in wider[:1])),
        names=() if words_of(name) == noun else (noun,),
    )
    things = np.count_nonzero(sorts.things[[sort]].data > FIRM)
    return Proposal(
        merit,
        f"The text calls {things:,} things {with_article(noun)}.",
        tuple(known.names(seed) for seed in seeds),
        _sentences(known, sorts.kind[sort], seeds),
        (noun,),
        category=category,
    )


def _parent(survey: Survey, sort: int) -> str:
    known, names = survey.known, survey.categories
    if not names:
        return ""
    # The text may say it outright: "a bird is an animal".
    outright = (survey.members[:, [max(survey.sorts.concept[sort], 0)]].toarray()[:, 0] > 0) & (
        survey.sorts.concept[sort] >= 0
    )
    under = (survey.held[sort] >= UNDER) | (outright & (survey.nearness[sort] >= BESIDE))
    if under.any():
        return max(np.array(names)[under].tolist(), key=lambda name: len(known.ontology.lineage(name)))
    people = [name for name in names if _PEOPLE & {words_of(name), *known.nouns[name]}]
    if people and survey.human[sort]:
        return people[0]
    nearest = int(np.argmax(survey.nearness_by_name[sort]))
    if survey.nearness_by_name[sort, nearest] < BESIDE:
        return ""
    if any(names[nearest] in category.parents for category in known.ontology.categories):
        return names[nearest]
    return next(iter(known.ontology[names[nearest]].parents), "")


def _seeds(survey: Survey, sort: int, allowed: list[str]) -> list[int]:
    """Well-known things that are firmly and typically of the sort, and are believed to be nothing that it excludes."""
    known, row = survey.known, survey.sorts.things[[sort]]
    things, firmness = row.indices[row.data > FIRM], row.data[row.data > FIRM]
    excluded = [
        at
        for at, name in enumerate(survey.categories)
        if name not in allowed and not any(name in known.ontology.lineage(each) for each in allowed)
    ]
    typical = survey.space.vectors(things) @ unit_rows(survey.middles[[sort]])[0]
    merit = firmness * np.sqrt(known.renown[things]) * np.maximum(typical, 0) * known.as_seed[things]
    merit *= np.where(survey.members[excluded][:, things].sum(axis=0) > 0, 0.3, 1) * ~known.denied(allowed)[things]
    # "Archipelago" is no seed for islands, which have proper names, and "flowering plant" is a poor one for plants.
    concepts, noun = known.index.concepts, survey.sorts.nouns[sort].split()[-1]
    proper = concepts.proper[things]
    described = ~proper & concepts.name.gather(things).str.ends_with(noun).to_numpy()
    merit *= np.where(described | (~proper & (proper @ firmness > 0.7 * firmness.sum())), 0.3, 1)
    merit *= things != survey.sorts.concept[sort]
    best = np.argsort(-merit, kind="stable")[:SEEDS]
    return things[best[merit[best] > 0.2 * merit.max()]].tolist()


def _sentences(known: Knowledge, kind: int, seeds: list[int]) -> tuple[Evidence, ...]:
    """The firmest definitions of the first few seeds."""
    view, mentions = known.index.view(kinds), known.index.mentions
    said = np.flatnonzero(view.kind == kind)
    said = said[np.isin(mentions.concept[view.mention[said]], seeds)]
    mention = view.mention[said[best_of(mentions.concept[view.mention[said]], view.trust[said])]]
    order = np.argsort([seeds.index(concept) for concept in mentions.concept[mention].tolist()])
    return known.evidence(mentions.spans.take(mention[order[:SENTENCES].astype(int)]))
