"""Constraints that the beliefs obey though nobody declared them, and exclusions that the text plainly breaks."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from learners.discovery.knowledge import Knowledge
from learners.discovery.pairs import Pairs, Share
from learners.discovery.proposal import Constraint, Property, Proposal
from learners.discovery.wordings import Said
from learners.ontology import Relation, with_article
from learners.views.kinds import FIRMLY

MOST = 20
CASES = 6  # shown
SUBSET = 0.8  # the share of one predicate's claims that the other must have
OVERLAPPING = 0.4  # the share that two relations must have in common; each is read from sentences of its own
OVERLAP = 0.06  # the share of the smaller category that the text also defines as the other
FEWEST_OVERLAPPING = 4
HALF_SURE = 12  # cases
BEST = 0.85  # the merit of the surest, which teaches less than a good new predicate


def propose_constraints(known: Knowledge, said: Said, settled: list[Constraint]) -> list[Proposal]:
    told = Pairs.of(said.table).counts
    found = [
        *(each for relation in known.ontology.relations for each in _shape(known, relation, told)),
        *_subsets(known),
        *_inverses(known),
        *_between_categories(known),
    ]
    ruled = {*settled, *(each._replace(predicate=each.other, other=each.predicate) for each in settled if each.mutual)}
    return sorted((each for each in found if each.constraint not in ruled), key=lambda each: -each.merit)[:MOST]


def _shape(known: Knowledge, relation: Relation, told: Mapping[tuple[int, int], int]) -> Iterator[Proposal]:
    """`told` counts the documents that plainly join each pair."""
    name, believed = relation.name, known.pairs[relation.name].counts
    pairs = Pairs({pair: max(told.get(pair, 0) + told.get(pair[::-1], 0), 1) for pair in believed})
    inverses = [each for each in known.ontology.relations if each.name in known.ontology.inverses(name)]
    above = [each for each in known.ontology.relations if each.name in known.ontology.lineage(name)]
    if pairs.functional and not any(
        [each.functional for each in above] + [each.inverse_functional for each in inverses]
    ):
        reason = "{} of the {} subjects that the text speaks of more than once have one object."
        yield _proposal(known, Constraint(Property.FUNCTIONAL, name), pairs.single, reason, [*pairs.counts])
    declared = any([each.inverse_functional for each in above] + [each.functional for each in inverses])
    if pairs.turned.functional and not declared and not relation.symmetric:
        reason = "{} of the {} objects that the text speaks of more than once have one subject."
        yield _proposal(known, Constraint(Property.INVERSE_FUNCTIONAL, name), pairs.turned.single, reason, [*believed])
    if relation.domain == relation.range and not (inverses or relation.antisymmetric) and pairs.symmetric:
        reason = "{} of {} beliefs hold the other way round too, though text seldom says a fact both ways."
        both = [pair for pair in believed if pair[::-1] in believed and pair[0] < pair[1]]
        yield _proposal(known, Constraint(Property.SYMMETRIC, name), pairs.mirrored, reason, both)


def _subsets(known: Knowledge) -> Iterator[Proposal]:
    ontology = known.ontology
    for first, second in _unrelated(known):
        own, other = known.pairs[first.name], known.pairs[second.name]
        fits = second.domain in ontology.lineage(first.domain) and second.range in ontology.lineage(first.range)
        if fits and len(own) < len(other) and own.within(other).reaches(OVERLAPPING):
            # The wider relation may know nothing of a subject, which is not to deny it.
            answered = [pair for pair in own.counts if pair[0] in other.objects]
            both = [pair for pair in answered if pair in other.counts]
            if (part := Share(len(both), len(answered))).reaches(SUBSET):
                reason = f"Where both know a subject, {second.name} holds of {{}} of the {{}} pairs of {first.name}."
                yield _proposal(known, Constraint(Property.SUBSET, first.name, second.name), part, reason, both)


def _inverses(known: Knowledge) -> Iterator[Proposal]:
    """A relation has one inverse at most, so the best matches come first."""
    matches, taken = [], {each.name for each in known.ontology.relations if known.ontology.inverses(each.name)}
    for first, second in _unrelated(known):
        own, other = known.pairs[first.name], known.pairs[second.name]
        if first.name < second.name and (first.domain, first.range) == (second.range, second.domain):
            both = [pair for pair in own.counts if pair[::-1] in other.counts]
            share = Share(len(both), max(len(own), len(other)))
            if share.reaches(OVERLAPPING) and not own.within(other).reaches(OVERLAPPING):
                matches.append((share.hits / share.cases, (first.name, second.name), share, both))
    for _, names, share, both in sorted(matches, reverse=True):
        if taken.isdisjoint(names):
            taken.update(names)
            reason = "{} of {} beliefs of one stand the other way round in the other."
            yield _proposal(known, Constraint(Property.INVERSE, *names), share, reason, both)


def _unrelated(known: Knowledge) -> Iterator[tuple[Relation, Relation]]:
    """Pairs of relations with beliefs, of which neither implies the other yet."""
    for first, second in permutations([each for each in known.ontology.relations if known.pairs[each.name]], 2):
        if not known.related(first.name, second.name) and second.name not in known.ontology.inverses(first.name):
            yield first, second


def _between_categories(known: Knowledge) -> Iterator[Proposal]:
    """Exclusive categories share no beliefs, so there the text's own definitions speak."""
    ontology, members = known.ontology, {name: set(rows.tolist()) for name, rows in known.members.items()}
    defined = {name: set(known.defined_as(name, FIRMLY).tolist()) for name in members}
    for pair in combinations(sorted(members), 2):
        if known.related(*pair):
            continue
        exclusive = ontology.exclusive(*pair)
        sets = defined if exclusive else members
        small, large = sorted(pair, key=lambda name: len(sets[name]))
        common = sets[small] & sets[large]
        if len(common) < FEWEST_OVERLAPPING:
            continue
        share, cases = Share(len(common), len(sets[small])), [(each,) for each in common]
        said = f"The text calls {{}} of {{}} things of the kind {small} {with_article(known.nouns[large][0])} too."
        if share.reaches(SUBSET) and _may_be_under(known, small, large):
            reason = said if exclusive else f"{{}} of the {{}} members of {small} are in {large} too."
            yield _proposal(known, Constraint(Property.SUBSET, small, large), share, reason, cases)
        elif exclusive and share.reaches(OVERLAP) and not _overlap_above(known, small, large):
            yield _proposal(known, Constraint(Property.OVERLAP, *pair), share, said, cases)


def _may_be_under(known: Knowledge, small: str, large: str) -> bool:
    """Not if its own parents exclude the new one."""
    return not any(known.ontology.exclusive(parent, large) for parent in known.ontology[small].parents)


def _overlap_above(known: Knowledge, first: str, second: str) -> bool:
    """Whether the two are kept apart by what they are, as a person and a place, and so share only a name."""
    ontology = known.ontology
    above = [(a, b) for a in ontology[first].parents for b in ontology[second].parents]
    return any(ontology.exclusive(*pair) for pair in above)


def _proposal(
    known: Knowledge, constraint: Constraint, share: Share, reason: str, cases: Sequence[tuple[int, ...]]
) -> Proposal:
    shown = sorted(cases, key=lambda case: (-np.prod(known.renown[[*case]]), case))[:CASES]
    sure = share.hits / (share.hits + HALF_SURE)
    return Proposal(
        BEST * sure,
        reason.format(f"{share.hits:,}", f"{share.cases:,}"),
        tuple(known.names(*case) for case in shown),
        constraint=constraint,
    )
