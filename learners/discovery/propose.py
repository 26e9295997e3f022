"""All the proposals that the corpus and the beliefs suggest."""

from collections.abc import Callable, Sequence

from learners.corpus.index import Index
from learners.discovery.categories import propose_categories
from learners.discovery.constraints import propose_constraints
from learners.discovery.knowledge import Knowledge
from learners.discovery.proposal import Proposal
from learners.discovery.relations import propose_relations
from learners.discovery.wordings import find_wordings
from learners.snapshot import Snapshot

LEAST_MERIT = 0.2  # below it, nearly all are noise
FEWEST = 10  # that are offered all the same, since in a small corpus nothing has much merit


def propose(
    index: Index,
    snapshot: Snapshot,
    settled: Sequence[Proposal] = (),
    report: Callable[[str], None] = lambda step: None,
) -> list[Proposal]:
    """Best first. `settled` are those that trainers have answered: nothing that says the same is proposed again."""
    known = Knowledge(index, snapshot)
    report("Looking for categories")
    found = propose_categories(known, settled)
    if (typed := known.narrowest >= 0).any():
        report("Looking for relations")
        said = find_wordings(index, typed.astype(float))
        found += propose_relations(known, said, settled)
        found += propose_constraints(known, said, [each.constraint for each in settled if each.constraint])
    found.sort(key=lambda each: -each.merit)
    return [each for rank, each in enumerate(found) if each.merit >= LEAST_MERIT or rank < FEWEST]
