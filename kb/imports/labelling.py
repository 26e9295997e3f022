"""Recording the rows that people stand behind. One that contradicts another, or a label in force, is left out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kb import verdicts
from kb.constraints import Ledger
from kb.imports.records import Contents
from kb.models import Belief, Change, Import, Status
from kb.ontology import checks, updates
from kb.ontology.definition import Definition, Seed
from kb.rulings import Catalogue
from kb.verdicts import Conflict, Verdict
from learners.ontology import Ontology
from learners.snapshot import Claim

VERDICTS_AT_ONCE = 5000
"""Each batch is a transaction of a second or so, which is how long a trainer's verdict may have to wait."""


class Row(NamedTuple):
    line: int
    verdict: Verdict


class Labeller:
    def __init__(self, contents: Contents, origin: Import, twin: Callable[[str], str], replace: bool) -> None:
        self._contents, self._origin, self._twin, self._replace = contents, origin, twin, replace
        self.repeated = 0
        self.replaceable = False

    def record(self, rows: Sequence[Row]) -> int:
        recorded = 0
        for batch in _batches(rows):
            batch += self._against_twins(batch)
            while True:
                try:
                    labels = verdicts.record([row.verdict for row in batch], replace=self._replace, channel="import")
                    break
                except verdicts.ConflictError as error:
                    self._refuse(batch, error.conflicts)
            if labels:
                self._remember(labels[0].batch)
            recorded += len(labels)
            self.repeated += len(batch) - len(labels)
        return recorded

    def plant(self, rows: Sequence[Row]) -> int:
        """Add seeds to the ontology, or counter-examples. Returns how many are new."""
        planted, catalogue = Belief.objects.current().filter(ruling=Status.SEED), Catalogue.read()
        standing = {catalogue.claim(*row) for row in planted.values_list("predicate", "subject", "object")}
        fresh = [row for row in rows if not (row.verdict.true and row.verdict.claim in standing)]
        self.repeated += len(rows) - len(fresh)
        if not fresh:
            return 0
        conflicts = verdicts.conflicts([row.verdict for row in fresh])
        ousted = [other for _, other, _ in conflicts if self._replace and other and other.seed]
        self._refuse(fresh, [each for each in conflicts if not (self._replace and each.other)])

        ontology, old = updates.current()
        gone = {Seed(each.predicate.name, each.subject_name, each.object_name, each.true) for each in ousted}
        kept = dict.fromkeys(seed for seed in old if seed not in gone)
        lines = {Seed(verdict.claim.predicate, *verdict.names, verdict.true): line for line, verdict in fresh}
        self.repeated += len(fresh) - len(lines.keys() - kept.keys())
        for problem in checks.problems(Definition(ontology, tuple(kept | lines))):  # Seeds go by name, not by id.
            if isinstance(problem.place, Seed) and problem.place in lines:
                self._contents.problems.append((lines.pop(problem.place), problem.message))
        summary = updates.apply(Definition(ontology, tuple(kept | lines)), replace=self._replace)
        if summary.seeds_added:
            self._remember(Change.objects.filter(kind=Change.Kind.ONTOLOGY).latest("sequence"))
        return summary.seeds_added

    def _against_twins(self, rows: list[Row]) -> list[Row]:
        """Check the rows against labels on their terms' twins. Returns the verdicts that it takes to replace those."""
        claims = {
            at: Claim(row.verdict.claim[0], *map(self._twin, row.verdict.claim[1:])) for at, row in enumerate(rows)
        }
        twinned = [(at, claim) for at, claim in claims.items() if claim != rows[at].verdict.claim]
        found = verdicts.conflicts([rows[at].verdict._replace(claim=claim) for at, claim in twinned])
        conflicts = [each._replace(position=twinned[each.position][0]) for each in found if each.other]
        if not self._replace:
            self._refuse(rows, conflicts)
            return []
        clashing = sorted({each.position for each in conflicts})
        return [Row(rows[at].line, rows[at].verdict._replace(claim=claims[at])) for at in clashing]

    def _refuse(self, rows: list[Row], conflicts: Sequence[Conflict]) -> None:
        first = {conflict.position: conflict for conflict in reversed(conflicts)}
        self._contents.problems += [(rows[position].line, str(conflict)) for position, conflict in first.items()]
        self.replaceable |= any(conflict.other for conflict in conflicts)
        rows[:] = [row for position, row in enumerate(rows) if position not in first]

    def _remember(self, change: Change) -> None:
        self._origin.batches.append(change.pk)
        self._origin.save()


def _batches(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Recording reads every label on the batch's concepts. In a graph with hubs, that is most of the earlier rows, so
    a batch grows with them, and the whole takes time in proportion to the file."""
    labels: Counter[str] = Counter()
    batch: list[Row] = []
    named: set[str] = set()
    neighbours = 0
    for row in rows:
        batch.append(row)
        new = {id for id in row.verdict.claim[1:] if id} - named
        named |= new
        neighbours += sum(labels[id] for id in new)
        if len(batch) >= max(VERDICTS_AT_ONCE, neighbours / 2):
            labels.update(id for each in batch for id in each.verdict.claim[1:])
            yield batch
            batch, named, neighbours = [], set(), 0
    if batch:
        yield batch


def consistent(rows: Sequence[Row], ontology: Ontology, contents: Contents) -> list[Row]:
    """Of two rows that cannot both hold, the first is kept."""
    ledger, kept = Ledger[int](ontology), []
    for row in rows:
        if clashes := ledger.clashes(row.verdict.claim, row.verdict.true):
            other, reason = clashes[0]
            what = "cannot be" if other is None else f"contradicts {contents.unit} {other}"
            contents.problems.append((row.line, f"This {what}: {reason}."))
        else:
            ledger.add(row.line, row.verdict.claim, row.verdict.true)
            kept.append(row)
    return kept
