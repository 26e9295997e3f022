"""How each concept's name is spelled: its case, its first and last words, and their affixes."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from learners.arrays import Matrix, tally
from learners.corpus.index import Index

FEWEST_NAMES = 3


@dataclass(frozen=True)
class Spellings:
    features: Matrix
    """Concepts by features."""
    text: pl.Series


def spellings(index: Index) -> Spellings:
    name = pl.col("name")
    words = name.str.to_lowercase().str.split(" ")
    first, last, several = words.list.first(), words.list.last(), words.list.len() > 1
    shape = name.str.replace_all(r"\p{Ll}+", "x").str.replace_all(r"\p{Lu}+", "X").str.replace_all(r"\p{N}+", "9")
    kinds = {
        "shape": shape.str.replace_all(r"(Xx )+", "Xx ").str.replace_all(r"(x )+", "x "),
        "case": pl.when(name.str.contains(r"^\p{Lu}")).then(pl.lit("capital")).otherwise(pl.lit("small")),
        "words": words.list.len().clip(0, 4).cast(pl.String),
        "first word": pl.when(several).then(first),
        "last word": last,
        **{f"prefix {size}": pl.when(last.str.len_chars() > size).then(last.str.head(size)) for size in (3, 5)},
        **{f"suffix {size}": pl.when(last.str.len_chars() > size).then(last.str.tail(size)) for size in (2, 3, 4, 5)},
    }
    wide = index.concepts.name.to_frame("name").select(
        **{kind: kind.rstrip(" 2345") + "=" + value for kind, value in kinds.items()}
    )
    long = (
        wide.with_row_index("concept")
        .unpivot(index="concept")
        .drop_nulls()
        .filter(pl.len().over("value") >= FEWEST_NAMES)
    )
    text = long["value"].unique().sort()
    column = long["value"].cast(pl.Enum(text)).to_physical().to_numpy()
    return Spellings(tally(long["concept"].to_numpy(), column.astype(np.int32), (len(index), len(text))), text)
