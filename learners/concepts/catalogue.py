"""The corpus's concepts, and the way from a name that a person gives to the concepts that it may mean."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from learners.arrays import Array
from learners.corpus.lemmas import plain, singulars
from learners.corpus.phrases import Spans
from learners.outcome import Concept


@dataclass(frozen=True)
class Mentions:
    """Every place where the corpus names a concept, in order."""

    start: Array
    end: Array
    concept: Array
    chunk: Array
    """The chunk that the mention ends in; -1 for a pronoun."""
    sentence: Array
    anaphor: Array

    def __len__(self) -> int:
        return len(self.start)

    @property
    def spans(self) -> Spans:
        return Spans(self.start, self.end)

    def take(self, which: Array | slice) -> "Mentions":
        return Mentions(*(column[which] for column in vars(self).values()))


@dataclass(frozen=True)
class Catalogue:
    """A row a concept, in order of name and sense. Those that recent text adds come after the rest."""

    ids: list[str]
    name: pl.Series
    sense: pl.Series
    count: Array
    """How often it is mentioned, not counting repeated text."""
    alone: Array
    """How often as a whole phrase, and not as part of one."""
    proper: Array
    firm: Array
    base: Array
    """The concept that is left when modifiers go: "hypertension" for "severe hypertension". Or -1."""
    lead: Array
    """The concept that modifies its last word: "cisplatin" for "cisplatin therapy". Or -1."""
    aliases: pl.DataFrame
    """Each `name` that the corpus uses for a `concept`, with its `count` and `key`.

    If it is merged for good, `absorbed` is the id that it would have had by itself.
    """
    typed: Mapping[str, list[int]]
    """For names that people gave, the concepts that the corpus means by them, commonest first."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each concept's row by its id, and by the ids that it absorbed."""
        merged = self.aliases.drop_nulls("absorbed")
        rows = dict(zip(merged["absorbed"].to_list(), merged["concept"].to_list(), strict=True))
        rows.update(zip(self.ids, range(len(self)), strict=True))
        return rows

    def meanings(self, names: list[str]) -> dict[str, list[int]]:
        """The concepts that each name may mean, likeliest first: by its exact spelling if the corpus has that."""
        asked = pl.Series("asked", names, pl.String).unique()
        lower = plain(asked).str.to_lowercase()
        forms = [pl.DataFrame({"asked": asked, "loose": form}) for form in (lower, *singulars(lower), lower + "s")]
        found = pl.concat(forms).unique().join(self._loose, on="loose")
        name, typed, acronym = pl.col("name"), pl.col("asked"), r"^\p{Lu}{2,4}$"
        found = found.with_columns(fit=(name == typed).cast(int) + (name.str.len_chars() == typed.str.len_chars()))
        found = found.filter(pl.col("fit") == pl.col("fit").max().over("asked"))
        found = found.filter((name == typed) | ~(name.str.contains(acronym) | typed.str.contains(acronym)))
        ranked = found.sort("count", "concept", descending=[True, False]).group_by("asked").agg("concept")
        return dict(ranked.iter_rows()) | {name: self.typed[name] for name in names if name in self.typed}

    def records(self, rows: Array) -> list[Concept]:
        names: dict[int, dict[str, str | None]] = {row: {} for row in rows.tolist()}
        aliases = self.aliases.filter(pl.col("concept").is_in(rows))
        for name, row, own_id in aliases.select("name", "concept", "absorbed").iter_rows():
            names[row][name] = own_id
        concepts = []
        for row, name, sense in zip(rows.tolist(), self.name.gather(rows), self.sense.gather(rows), strict=True):
            absorbed = set(filter(None, names[row].values())) - {self.ids[row]}
            every = (name, *sorted(names[row].keys() - {name}))
            concepts.append(Concept(self.ids[row], name, sense, every, int(self.count[row]), tuple(sorted(absorbed))))
        return concepts

    @cached_property
    def _loose(self) -> pl.DataFrame:
        own = pl.DataFrame({"name": self.name, "concept": np.arange(len(self)), "count": self.count.astype(np.int64)})
        every = pl.concat([self.aliases.select(own.columns), own]).unique(("name", "concept"), keep="first")
        return every.with_columns(loose=plain(every["name"]).str.to_lowercase())
