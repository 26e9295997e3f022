"""Verdicts from a table. Rows that can be applied are, as one batch, and each of the others is reported."""

from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kb import bulk, concepts, verdicts
from kb.constraints import canonical
from kb.exports.cells import unescape
from kb.models import Belief, Label, State
from kb.ontology.definition import did_you_mean, name_flaw, tidy
from kb.rulings import Catalogue
from learners import tabular
from learners.errors import InputError
from learners.ontology import Relation, words_of
from learners.snapshot import Claim, concept_id

if TYPE_CHECKING:
    from django.contrib.auth.models import User

ANSWERS = dict.fromkeys(["yes", "y", "true", "1", "approve", "approved"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "reject", "rejected"], False
)


class Row(NamedTuple):
    line: int
    predicate: str
    verdict: str
    subject: str
    object: str
    subject_id: str
    object_id: str


class Report(NamedTuple):
    recorded: list[Label]
    repeated: int
    """Rows that said what already stood."""
    problems: list[str]
    """One for each row that was left out."""
    replaceable: bool
    """Whether `replace` would let some of those in."""
    new_names: list[str]
    """Names that NELL did not know, which may be slips."""


def apply(source: Path | bytes, name: str, user: "User | None" = None, *, replace: bool = False) -> Report:
    rows = _rows(source, name)
    resolver = _Resolver(rows)
    wanted: dict[int, verdicts.Verdict] = {}
    problems: dict[int, str] = {}
    for row in rows:
        try:
            wanted[row.line] = resolver.verdict(row)
        except InputError as error:
            problems[row.line] = str(error)
    with State.locked():
        concepts.found(resolver.new_names)

    replaceable = False
    while True:
        try:
            recorded = verdicts.record(list(wanted.values()), user, replace=replace, channel="feedback")
            break
        except verdicts.ConflictError as error:
            lines = list(wanted)
            for conflict in error.conflicts:
                problems.setdefault(lines[conflict.position], str(conflict))
                wanted.pop(lines[conflict.position], None)
                replaceable |= conflict.other is not None
    messages = [f"{name}, line {line}: {problem}" for line, problem in sorted(problems.items())]
    return Report(recorded, len(wanted) - len(recorded), messages, replaceable, sorted(resolver.new_names))


def _rows(source: Path | bytes, name: str) -> list[Row]:
    """Those with a verdict: an export in which only some have been filled in is a table of verdicts too."""
    try:
        sheet = tabular.read_table(source, Row._fields[1:3], optional=Row._fields[3:], name=name)
    except InputError as no_header:
        try:
            sheet = tabular.read_table(
                source, ("subject", "predicate", "object", "verdict"), headerless=True, name=name
            )
        except InputError:
            raise no_header from None
        if not any(answer.casefold() in ANSWERS for answer in sheet.columns["verdict"]):
            raise
    columns = [sheet.columns.get(field, [""] * len(sheet)) for field in Row._fields[1:]]
    rows = [Row(line, *map(unescape, cells)) for line, *cells in zip(sheet.lines, *columns, strict=True)]
    return [row._replace(subject=tidy(row.subject), object=tidy(row.object)) for row in rows if row.verdict]


class _Resolver:
    """Finds the claim that each row means, having looked up all their names and ids at once."""

    def __init__(self, rows: list[Row]) -> None:
        self.new_names: set[str] = set()
        self._catalogue = Catalogue.read()
        self._predicates = {_plain(name): name for name in self._catalogue.ids}
        names = {name for row in rows for name in (row.subject, row.object) if name}
        self._exact, self._alike = concepts.by_name(names), concepts.by_name(names, any_case=True)
        meanings = {id for ids in self._alike.values() for id in ids}
        self._concepts = concepts.by_id({*names, *meanings, *(id for row in rows for id in row[-2:] if id)})
        self._held: dict[Claim, bool] = {}
        for batch in bulk.batches({concept.id for concept in self._concepts.values()}):
            beliefs = Belief.objects.current().filter(subject__in=batch)
            for predicate, subject, object, held in beliefs.values_list("predicate", "subject", "object", "held"):
                self._held[self._catalogue.claim(predicate, subject, object)] = held

    def verdict(self, row: Row) -> verdicts.Verdict:
        if (true := ANSWERS.get(row.verdict.casefold())) is None:
            raise InputError(f"The verdict should be yes or no, not “{row.verdict[:50]}”.")
        predicate = (
            row.predicate if row.predicate in self._catalogue.ids else self._predicates.get(_plain(row.predicate))
        )
        if predicate is None:
            raise InputError(
                f"Unknown predicate “{row.predicate[:100]}”.{did_you_mean(row.predicate, self._catalogue.ids)}"
            )
        relation = isinstance(self._catalogue.ontology[predicate], Relation)
        if not (row.subject or row.subject_id):
            raise InputError("The row has no subject.")
        if relation != bool(row.object or row.object_id):
            raise InputError(
                f"{predicate} is a {'relation, and needs an' if relation else 'category, and takes no'} object."
            )
        sides = [(row.subject, row.subject_id), (row.object, row.object_id)]
        claim = self._stored_claim(predicate, sides) or Claim(predicate, *(self._one(*side) for side in sides))
        subject, object = (
            name if self._means(name, id) else "" for (name, _), id in zip(sides, claim[1:], strict=True)
        )
        return verdicts.Verdict(claim, true, names=(subject, object))

    def _stored_claim(self, predicate: str, sides: list[tuple[str, str]]) -> Claim | None:
        """Of all that the names can mean, the one claim that NELL holds, or else the one that it has at all."""
        claims = [Claim(predicate, *ids) for ids in product(*(self._meanings(*side, self._alike) for side in sides))]
        stored = {claim: self._held.get(canonical(self._catalogue.ontology, claim)) for claim in claims}
        best = [claim for claim in claims if stored[claim]] or [claim for claim in claims if stored[claim] is not None]
        if len(best) > 1:
            for side in sides:
                self._refuse_ambiguity(side[0], self._meanings(*side, self._alike))
        return best[0] if best else None

    def _one(self, name: str, id: str) -> str:
        meanings = self._meanings(name, id, self._exact)
        self._refuse_ambiguity(name, meanings)
        if meanings:
            return meanings[0]
        if flaw := name_flaw(name):
            raise InputError(f"A name {flaw}.")
        self.new_names.add(name)
        return concept_id(name)

    def _meanings(self, name: str, id: str, by_name: dict[str, list[str]]) -> list[str]:
        if id in self._concepts:
            return [self._concepts[id].id]
        if id and not name:
            raise InputError(f"There is no concept with the id “{id[:100]}”.")
        if not name:
            return [""]
        return by_name[name] or ([self._concepts[name].id] if name in self._concepts else [])

    def _means(self, name: str, id: str) -> bool:
        return id in self._exact.get(name, ())

    def _refuse_ambiguity(self, name: str, meanings: list[str]) -> None:
        if len(meanings) > 1:
            choices = "; ".join(f"{id} for {self._concepts[id]}" for id in meanings)
            raise InputError(f"“{name}” is ambiguous. Give its id in a column subject_id or object_id: {choices}.")


def _plain(predicate: str) -> str:
    return words_of(predicate[:200]).replace(" ", "")
