"""New categories: the sorts that have many things, much alike, and that neither the ontology nor each other repeat.

A sort whose things a category holds already is a subcategory of it. One whose things lie beside a category's, and are
kept out of it, is a missing neighbour, and takes that category's parent.
"""

from collections.abc import Sequence

import numpy as np

from learners.arrays import best_of, unit_rows
from learners.discovery.knowledge import Knowledge
from learners.discovery.proposal import SEEDS, SENTENCES, Proposal, camel_case
from learners.discovery.ranking import rank
from learners.discovery.sorts import FEWEST_THINGS, FIRM, Space, find_sorts
from learners.discovery.survey import Survey
from learners.ontology import Category, with_article, words_of
from learners.outcome import Evidence
from learners.views.kinds import kinds
from learners.views.persons import NOUNS_FOR_PEOPLE

UNDER = 0.4  # the share of a sort's things that a category must hold, to be its parent
PART = 0.8  # the share that another proposal must have, since it brings no beliefs to go by
BESIDE = 0.38  # the cosine at which a sort lies beside a category
SHARED = 0.04  # the share of the smaller that the text gives both nouns, at which two overlap


def propose_categories(known: Knowledge, settled: Sequence[Proposal]) -> list[Proposal]:
    if not len(sorts := find_sorts(known)):
        return []
    survey = Survey(known, sorts, Space.of(known))
    ruled = {word for proposal in settled if proposal.category for word in proposal.words}
    merits = rank(survey, ruled)
    found = (_proposal(survey, sort, merit, list(merits)) for sort, merit in merits.items())
    return [proposal for proposal in found if len(proposal.seeds) >= FEWEST_THINGS]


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
    wider = [other for other in others if survey.within[sort, other] >= PART > survey.within[other, sort]]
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
    outright = np.array([survey.sorts.concept[sort] in known.members[name] for name in names])
    under = (survey.held[sort] >= UNDER) | (outright & (survey.nearness[sort] >= BESIDE))
    if under.any():
        return max(np.array(names)[under].tolist(), key=lambda name: len(known.ontology.lineage(name)))
    people = [name for name in names if NOUNS_FOR_PEOPLE & {words_of(name), *known.nouns[name]}]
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
