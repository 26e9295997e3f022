"""Sorts: the nouns by which the text says what things are, each with its things and how alike those are.

A thing is of a sort by a definition ("malaria is a disease"), or less firmly by its name ("Lyme disease").
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from learners.arrays import Array, Matrix, distinct, tally, unit_rows
from learners.corpus.lemmas import singulars
from learners.corpus.lexicon import NOUNS, Tag, among, describe
from learners.corpus.phrases import MONTHS, WEEKDAYS
from learners.discovery.knowledge import Knowledge
from learners.views.embeddings import topic_vectors, usage_vectors
from learners.views.kinds import kinds
from learners.views.meanings import name_vectors

MOST = 600  # sorts that are looked at, those with most things
FEWEST_THINGS = 5
BY_NAME = 0.45  # how firmly a name's last word gives its sort
FIRM = 0.28  # what one sentence of the weakest wording gives

# "Said in a statement Monday" defines no Monday.
_DATES = f"{WEEKDAYS} {MONTHS}"


@dataclass(frozen=True, eq=False)
class Space:
    """Concepts as vectors of length one, in each of several views."""

    views: dict[str, Array]

    @classmethod
    def of(cls, known: Knowledge) -> "Space":
        index = known.index
        views = {"usage": index.view(usage_vectors), "topics": index.view(topic_vectors)}
        if "names" not in known.snapshot.without:
            views["names"] = index.view(name_vectors)
        return cls(views)

    def vectors(self, concepts: Array, view: str = "") -> Array:
        """In one view, or in all side by side."""
        chosen = [self.views[view]] if view else list(self.views.values())
        return np.hstack([unit_rows(each[concepts]) for each in chosen]) / np.float32(np.sqrt(len(chosen)))

    def middles(self, weights: Matrix, view: str = "") -> Array:
        """The weighted mean of each row's concepts."""
        used = distinct(weights.indices)
        return weights[:, used] @ self.vectors(used, view) / np.maximum(weights.sum(axis=1), 1e-9)[:, None]

    def coherence(self, weights: Matrix, view: str = "") -> Array:
        """The mean cosine between two different concepts of each row."""
        own = weights.power(2).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-9) ** 2
        return ((self.middles(weights, view) ** 2).sum(axis=1) - own) / np.maximum(1 - own, 1e-6)


@dataclass(frozen=True, eq=False)
class Sorts:
    known: Knowledge
    nouns: list[str]
    kind: Array
    """Each one's place among the view's kinds."""
    concept: Array
    """The concept that its noun names, or -1."""
    defined: Matrix
    """Sorts by concepts: how firmly definitions say so."""
    things: Matrix
    """The same, with what names say."""

    def __len__(self) -> int:
        return len(self.nouns)

    @cached_property
    def weights(self) -> Matrix:
        """A thing counts by how firmly it is of the sort, and how well it is known."""
        return Matrix(self.things.power(2).multiply(self.known.renown[None, :]))


def find_sorts(known: Knowledge) -> Sorts:
    index = known.index
    view, concepts = index.view(kinds), index.concepts
    defined = Matrix(view.strength.T)
    ending = view.text.str.to_lowercase()
    last = concepts.name.str.extract(r"^[^,]+ (\p{L}+)$").str.to_lowercase()
    ends = last.replace_strict(dict(zip(ending, range(len(ending)), strict=True)), default=-1, return_dtype=pl.Int64)
    kind = ends.fill_null(-1).to_numpy()
    named = np.flatnonzero((kind >= 0) & concepts.firm & ~concepts.name.str.contains(" (of|the|in|and) ").to_numpy())
    things = Matrix(defined.maximum(BY_NAME * tally(kind[named], named, defined.shape)))
    things = Matrix(things.multiply(~concepts.name.is_in(_DATES.split()).to_numpy()[None, :]))

    size = things.power(2) @ known.renown
    size *= (np.diff((things > FIRM).indptr) >= FEWEST_THINGS) & _could_name(known)
    best = np.argsort(-size, kind="stable")[: min(MOST, np.count_nonzero(size))]
    return Sorts(known, _singular(ending.gather(best)), best, view.concept[best], defined[best], things[best])


def _could_name(known: Knowledge) -> Array:
    """Which kinds could name a category: a noun, or a term such as "video game", but not "large town"."""
    view, concepts = known.index.view(kinds), known.index.concepts
    last, first = (describe(view.text.str.extract(word).fill_null("")) for word in (r"(\S+)$", r"^(\S+)"))
    single = view.noun == np.arange(len(view.noun))
    term = np.append(concepts.firm, False)[view.concept] & ~first["lower"].str.ends_with("est").to_numpy()
    spelled = view.text.str.contains(r"^\p{Ll}[\p{Ll}-]{2,}( \p{Ll}+)?$").to_numpy()
    return spelled & among(last["tag"].to_numpy(), *NOUNS, Tag.ADJECTIVE, Tag.VERB, Tag.GERUND) & (single | term)


def _singular(nouns: pl.Series) -> list[str]:
    """A noun that only ever stands in "symptoms such as" has no singular in the corpus's definitions."""
    found = nouns
    plural = describe(nouns.str.extract(r"(\S+)$"))["tag"] == Tag.PLURAL
    for guess in reversed(singulars(nouns)):
        last = describe(guess.str.extract(r"(\S+)$"))
        found = guess.zip_with(plural & last["known"] & (last["tag"] == Tag.NOUN), found)
    return found.to_list()
