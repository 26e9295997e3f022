"""The thirteen columns in which Carnegie Mellon's NELL published its beliefs and candidates.

Those files have millions of long rows, so they are read a line at a time.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import parse_qsl, unquote

from kb.exports.cells import unescape
from kb.exports.nell import HEADER, MEMBERSHIP
from kb.imports.records import Contents, Fact, Mention, mention, standing
from kb.models import Status
from learners.decoding import decode
from learners.errors import InputError
from learners.tabular import read_table

OWN_COLUMNS = ("Best Entity literalString",)
"""A heading that no other table has."""
OPENING = re.compile(rb"Entity\tRelation\tValue\tIteration of |concept:[^\t\n]+(\t[^\t\n]*){12}(\n|$)")


def read_lines(lines: Iterable[bytes], name: str, *, approve: bool) -> Contents:
    def rows() -> Iterator[tuple[int, Sequence[str]]]:
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith(b"Entity\t"):
                yield number, [decode(cell).strip() for cell in line.split(b"\t", 10)[:10]]

    return _read(rows(), name, approve)


def read_sheet(content: bytes, name: str, *, approve: bool) -> Contents:
    aliases = {HEADER[3]: ["Iteration of Candidacy"], HEADER[4]: ["Candidate Probability"]}
    return _read(read_table(content, HEADER[:10], aliases=aliases, name=name), name, approve)


def _read(rows: Iterable[tuple[int, Sequence[str]]], name: str, approve: bool) -> Contents:
    contents = Contents(name)
    for line, cells in rows:
        try:
            contents.facts.append(_fact(line, cells, approve))
        except InputError as error:
            contents.problems.append((line, str(error)))
    return contents


def _fact(line: int, cells: Sequence[str], approve: bool) -> Fact:
    if len(cells) < 10:
        raise InputError(f"The row has {len(cells)} cells, where NELL's format has {len(HEADER)}.")
    entity, relation, value, _, probability, source, _, _, best_entity, best_value = cells
    ours = dict(parse_qsl(source)) if source.startswith("status=") else {}

    def side(role: str, token: str, best: str) -> Mention:
        if ours:
            return mention(ours.get(role) or unescape(best), ours.get(f"{role}_id", ""), exported=True)
        # Tokens tell the fruit from the company, which matters once their rows are approved.
        return mention(
            best or _tail(token).replace("_", " "), token if approve and token.startswith("concept:") else ""
        )

    # A candidate lists one probability for each reader that proposed it.
    readers = probability[1:-1].split(",") if probability.startswith("[") else [probability]
    status = ours.get("status") or (Status.CANDIDATE if relation.startswith("candidate:") else Status.BELIEVED)
    judged = max(standing(status, each.strip()) for each in readers)
    if _tail(relation) == MEMBERSHIP and not ours.get("object_id"):
        return Fact(line, _tail(value), side("subject", entity, best_entity), Mention(), *judged)
    return Fact(line, _tail(relation), side("subject", entity, best_entity), side("object", value, best_value), *judged)


def _tail(token: str) -> str:
    return unquote(token.split(":", 2)[-1]) if token.startswith(("concept:", "candidate:")) else token
