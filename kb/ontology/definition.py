"""An ontology and its seeds as one value, which a file, the site and the database all speak."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from kb.models.concepts import LONGEST_NAME
from learners.errors import InputError
from learners.ontology import Category, Ontology, Relation

MOST_PROBLEMS = 20
"""More than a screenful helps nobody."""

Declaration = Category | Relation


class Seed(NamedTuple):
    """An example or, if it is not `true`, a counter-example. It holds names, not ids."""

    predicate: str
    subject: str
    object: str = ""
    true: bool = True

    def __str__(self) -> str:
        names = f"[{self.subject}, {self.object}]" if self.object else f"“{self.subject}”"
        return f"the {'seed' if self.true else 'negative'} {names} of {self.predicate}"


class Definition(NamedTuple):
    ontology: Ontology = Ontology()
    seeds: tuple[Seed, ...] = ()

    @classmethod
    def of(cls, declarations: Iterable[Declaration], seeds: Iterable[Seed]) -> "Definition":
        declared = list(declarations)
        categories = tuple(each for each in declared if isinstance(each, Category))
        relations = tuple(each for each in declared if isinstance(each, Relation))
        return cls(Ontology(categories, relations), tuple(dict.fromkeys(seeds)))

    @property
    def declarations(self) -> dict[str, Declaration]:
        return {each.name: each for each in self.ontology.categories + self.ontology.relations}


Place = Seed | tuple[str, str]
"""A seed, or a predicate and one of its keys. The empty key is the predicate itself."""


class Problem(NamedTuple):
    place: Place
    message: str
    other: Place | None = None
    """What it contradicts."""


class OntologyError(InputError):
    """Nothing was changed."""

    def __init__(self, messages: Sequence[str]) -> None:
        rest = [f"...and {len(messages) - MOST_PROBLEMS} more."] if len(messages) > MOST_PROBLEMS else []
        super().__init__("\n".join([*messages[:MOST_PROBLEMS], *rest, "Nothing was changed."]))
        self.messages = messages


def tidy(name: str) -> str:
    """A typed name, with single spaces and composed accents."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def name_flaw(name: str) -> str:
    """Why a typed name cannot be a concept's, or nothing."""
    if len(name) > LONGEST_NAME:
        return f"is longer than {LONGEST_NAME} characters"
    control = not name.isprintable() and any(unicodedata.category(each) in ("Cc", "Cs") for each in name)
    return "has a control character" if control else ""


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    """A question to follow an error's first sentence, or nothing."""
    spellings = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(typed[:100].casefold(), spellings, n=1)
    return f" Did you mean “{spellings[close[0]]}”?" if close else ""
