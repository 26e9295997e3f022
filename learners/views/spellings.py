"""How each concept's name is spelled: its case, its first and last words, and their affixes."""

from dataclasses import dataclass

import polars as pl
from scipy import sparse

from learners.arrays import Matrix, tally
from learners.corpus.index import Index

FEWEST_NAMES = 3


@dataclass(frozen=True)
class Spellings:
    features: Matrix
    """Concepts by features."""
    text: pl.Series


def spellings(index: Index) -> Spellings:
    """The names that recent text adds have the features that the earlier ones have, and bring none of their own."""
    earlier = index.earlier.view(spellings) if index.earlier else None
    names = index.concepts.name[earlier.features.shape[0] if earlier else 0 :]
    found = _features(names)
    text = earlier.text if earlier else found.filter(pl.len().over("value") >= FEWEST_NAMES)["value"].unique().sort()
    found = found.with_columns(pl.col("value").cast(pl.Enum(text), strict=False).to_physical()).drop_nulls()
    features = tally(found["concept"].to_numpy(), found["value"].to_numpy(), (len(names), len(text)))
    return Spellings(sparse.vstack([earlier.features, features], format="csr") if earlier else features, text)


def _features(names: pl.Series) -> pl.DataFrame:
    """Each `value` that a `concept` has."""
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
    wide = names.to_frame("name").select(**{kind: kind.rstrip(" 2345") + "=" + value for kind, value in kinds.items()})
    return wide.with_row_index("concept").unpivot(index="concept").drop("variable").drop_nulls()
