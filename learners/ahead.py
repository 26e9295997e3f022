"""The next iteration, which an idle worker runs while this one is being published.

Its snapshot can be foreseen from this one's outcome. An iteration is a function of its snapshot, so if the real one
turns out the same, the helper's outcome is the very one that the owner would find. If not, it is thrown away.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from learners.collection import without_collection
from learners.corpus.store import Store
from learners.integration.scoring import RESULT, Brief, deliver, write_brief
from learners.outcome import Outcome
from learners.packing import unpack
from learners.sharing import Crew
from learners.snapshot import Snapshot


@without_collection()
def following(snapshot: Snapshot, outcome: Outcome) -> Snapshot:
    """The next snapshot, if people change nothing meanwhile."""
    beliefs = {each.claim: round(each.probability, 2) for each in outcome.findings if each.believed}
    best = dict(snapshot.best_precision)
    for each in outcome.progress:
        if each.precision and each.precision > best.get(each.predicate, 0):
            best[each.predicate] = each.precision
    return replace(snapshot, beliefs=dict(sorted(beliefs.items())), new_text=0, best_precision=best)


class Ahead:
    """An iteration that is on offer. Its order is its brief."""

    def __init__(self, store: Store, brief: Brief, crew: Crew) -> None:
        self._store, self._brief, self._crew = store, brief, crew
        self._order = write_brief(store, brief)
        crew.offer(self._order)

    def begun(self) -> bool:
        return not self._crew.unclaimed()

    def outcome(self, brief: Brief) -> Outcome | None:
        """Waits for the helper, if it has this very brief."""
        if brief == self._brief and not list(self._crew.take_back()):
            with suppress(FileNotFoundError):
                return unpack(self._store.files.read(self._order + RESULT), Outcome)
        return None

    def close(self) -> None:
        """A helper that is still at it stops at its next step."""
        list(self._crew.take_back(patience=0))
        self._store.files.delete([self._order, self._order + RESULT])


def fill(store: Store, order: str, iterate: Callable[[Callable[[str], None]], Outcome]) -> None:
    def check(step: str) -> None:
        if not store.files.exists(order):
            raise FileNotFoundError(order)

    deliver(store, order, iterate(check))
