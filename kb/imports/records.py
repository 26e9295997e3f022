"""What every format of import is read into."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from kb.feedback import ANSWERS
from kb.models import Status
from kb.ontology.definition import name_flaw, tidy
from learners.errors import InputError

LONGEST_ID = 1000
"""In bytes. Two ids must fit one entry of a PostgreSQL index."""


class Mention(NamedTuple):
    """How a file points at a concept. Either part may be missing."""

    name: str = ""
    id: str = ""
    own: bool = True
    """Whether the id is the user's, to be kept. Those that NELL made are only a hint."""

    def __bool__(self) -> bool:
        return bool(self.name or self.id)


class Fact(NamedTuple):
    line: int
    predicate: str
    subject: Mention
    object: Mention = Mention()
    status: str = Status.APPROVED.value
    confidence: float = 1.0


class Entry(NamedTuple):
    """A row of a vocabulary. Its categories are facts of their own."""

    line: int
    id: str
    name: str
    synonyms: tuple[str, ...] = ()


@dataclass
class Contents:
    name: str
    unit: str = "line"
    """What its numbers count."""
    entries: list[Entry] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)
    """Why each row that is left out is."""
    notes: list[tuple[int, str]] = field(default_factory=list)
    """What to know of rows that are kept."""

    def told(self, messages: list[tuple[int, str]]) -> list[str]:
        return [f"{self.name}, {self.unit} {line}: {message}" for line, message in sorted(set(messages))]


def mention(name: str, id: str = "", *, exported: bool = False) -> Mention:
    """In one of NELL's own exports, an id of sixteen hexadecimal digits is one that NELL made."""
    name = tidy(name)
    if flaw := name_flaw(name):
        raise InputError(f"A name {flaw}.")
    if not id.isprintable() and any(unicodedata.category(each) in ("Cc", "Cs") for each in id):
        raise InputError("An id has a line break or another control character.")
    if len(id.encode()) > LONGEST_ID:
        raise InputError(f"An id is longer than {LONGEST_ID:,} bytes.")
    return Mention(name, id, not (exported and len(id) == 16 and not id.strip("0123456789abcdef")))


def standing(status: str, confidence: str, verdict: str = "", *, scored: bool = False) -> tuple[str, float]:
    """A row's status and confidence. In a `scored` file, a row with no status is a machine's."""
    if verdict:
        if (true := ANSWERS.get(verdict.casefold())) is None:
            raise InputError(f"The verdict should be yes or no, not “{verdict[:50]}”.")
        return (Status.APPROVED.value if true else Status.REJECTED.value), float(true)
    status = status.casefold() or (Status.BELIEVED.value if confidence or scored else Status.APPROVED.value)
    if status in (Status.SEED, Status.APPROVED, Status.REJECTED):
        return status, 1.0
    if status not in (Status.BELIEVED, Status.CANDIDATE):
        raise InputError(f"The status should be one of {', '.join(Status.values)}, not “{status[:50]}”.")
    return status, _probability(confidence)


def _probability(cell: str) -> float:
    try:
        number = float(cell.replace(",", ".").removesuffix("%")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise InputError(f"The confidence should be a number from 0 to 1, not “{cell[:50]}”.")
    return number
