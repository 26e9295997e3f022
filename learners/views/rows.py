"""The rows of tables that hold two concepts which a relation might join. A pair of columns is a wrapper."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from learners.arrays import Array, best_of, encode, paired
from learners.corpus.index import Index
from learners.views.lists import cell_mentions

MOST_CELLS = 12  # of one row that could be either argument; a row with more is a grid, and no record


@dataclass(frozen=True, eq=False)
class Rows:
    """An entry for each two such cells of a row."""

    subject: Array
    object: Array
    """Mentions."""
    wrapper: Array
    headers: pl.DataFrame
    """For each wrapper, the headers of its `subject` and `object` columns."""

    def __len__(self) -> int:
        return len(self.wrapper)


def find_rows(index: Index, subjects: Array, objects: Array) -> Rows:
    """`subjects` and `objects` say how likely each concept is to be of the argument's category; zero if not at all."""
    cells = index.view(_named_cells)
    concept = cells["concept"].to_numpy()
    first, second = (
        cells.filter(fit[concept] > 0).filter(pl.len().over("table", "row") <= MOST_CELLS)
        for fit in (subjects, objects)
    )
    both = first.join(second, on=("table", "row"), suffix="2", maintain_order="left_right")
    both = both.filter(pl.col("concept") != pl.col("concept2"))
    wrapper = encode(paired(both["column"].to_numpy(), both["column2"].to_numpy()))[1]
    headers = both[best_of(wrapper)].select(subject="header", object="header2")
    return Rows(both["mention"].to_numpy(), both["mention2"].to_numpy(), wrapper, headers)


def pairs_of(index: Index, rows: Rows, *, symmetric: bool) -> Array:
    """Each entry's two concepts, as `paired` joins them."""
    subject, object_ = index.mentions.concept[rows.subject], index.mentions.concept[rows.object]
    return paired(np.minimum(subject, object_), np.maximum(subject, object_)) if symmetric else paired(subject, object_)


def _named_cells(index: Index) -> pl.DataFrame:
    """The cells that consist of a mention, with their columns numbered through all the tables."""
    cells, mention = index.stream.cells, index.view(cell_mentions)
    cells, mention = cells.filter(mention >= 0), mention[mention >= 0]
    return cells.select(
        "table",
        "row",
        column=encode(paired(cells["table"].to_numpy(), cells["column"].to_numpy()))[1],
        header=pl.col("heading").str.split("\n").list.first(),
        mention=mention,
        concept=index.mentions.concept[mention],
    )
