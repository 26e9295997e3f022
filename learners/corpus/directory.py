"""A directory of all the corpus's concepts, believed or not, that the site can search without loading the index.

The learner writes it to the store whenever it finds concepts afresh.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from learners.arrays import rank_within, rows_of
from learners.corpus.document import Span
from learners.corpus.index import Index
from learners.corpus.lemmas import plain
from learners.corpus.store import Store
from learners.views.kinds import kinds
from learners.views.lists import lists

SENTENCES = 8  # of each concept
ROWS_A_GROUP = 8192  # a look-up reads one or two
_MAIN, _RECENT = "directory", "directory/recent"
_PARTS = ("names", "sentences", "kinds", "lists")


class Entry(NamedTuple):
    concept: str
    name: str
    sense: str
    mentions: int


class Sighting(NamedTuple):
    document: str
    sentence: Span
    name: Span


def search(store: Store, prefix: str, limit: int = 10) -> list[Entry]:
    """Concepts with a name that starts so, ignoring case and accents: an exact match first, then the most mentioned."""
    folded = _fold(pl.Series([prefix.strip()]))[0]
    if not folded or (names := _scan(store, "names")) is None:
        return []
    found = names.filter(pl.col("folded") >= folded, pl.col("folded") < folded + "\U0010ffff")
    best = found.sort(pl.col("folded") != folded, -pl.col("mentions"), "name", "concept").unique(
        "concept", keep="first", maintain_order=True
    )
    return [Entry(*row) for row in best.head(limit).select(Entry._fields).collect().iter_rows()]


def sentences(store: Store, concept: str) -> list[Sighting]:
    """Some sentences that mention a concept, given by its id."""
    if (sightings := _scan(store, "sentences")) is None:
        return []
    found = sightings.filter(pl.col("concept") == concept).drop("concept").head(SENTENCES).collect()
    return [
        Sighting(key, Span(opens, closes), Span(start, end)) for key, opens, closes, start, end in found.iter_rows()
    ]


def suggest(store: Store, nouns: Sequence[str] = (), seeds: Sequence[str] = (), limit: int = 20) -> list[Entry]:
    """Likely seeds for a category: what the text defines by its nouns, or lists beside the seeds that it has."""
    names, definitions, items = (_scan(store, part) for part in ("names", "kinds", "lists"))
    if names is None or definitions is None or items is None:
        return []
    known = (
        names.filter(pl.col("folded").is_in(_fold(pl.Series(seeds, dtype=pl.String)).implode())).select("row").unique()
    )
    defined = (
        definitions.filter(pl.col("kind").is_in([noun.lower() for noun in nouns]))
        .group_by("row")
        .agg(merit=2 * pl.col("strength").max())
    )
    company = items.join(known, on="row").group_by("list").agg(seeds=pl.len())
    listed = items.join(company, on="list").group_by("row").agg(merit=pl.col("seeds").sum().log1p().cast(pl.Float32))
    merits = pl.concat([defined, listed]).group_by("row").agg(pl.col("merit").sum()).join(known, on="row", how="anti")
    found = (
        names.unique("row")
        .join(merits, on="row")
        .sort(-pl.col("merit") * pl.col("mentions").clip(0, 50).log1p(), "name")
    )
    return [Entry(*row) for row in found.head(limit).select(Entry._fields).collect().iter_rows()]


def write(index: Index) -> None:
    """Of an extended index, only what the recent text adds is written, beside the rest."""
    files, folder = index.store.files, _RECENT if index.earlier else _MAIN
    files.delete(files.names(_RECENT))
    for part, frame in _frames(index).items():
        files.write_table(f"{folder}/{part}.parquet", frame, compression="lz4", row_group_size=ROWS_A_GROUP)


def update(index: Index) -> None:
    """For an index that the store kept, and whose directory it has unless that was erased."""
    files = index.store.files
    files.delete(files.names(_RECENT))
    if not all(files.exists(f"{_MAIN}/{part}.parquet") for part in _PARTS):
        write(index.earlier or index)
    if index.earlier:
        write(index)


def _frames(index: Index) -> dict[str, pl.DataFrame]:
    concepts, stream, earlier = index.concepts, index.stream, index.earlier
    done, aliased = (len(earlier.mentions), len(earlier.concepts.aliases)) if earlier else (0, 0)
    entries = pl.DataFrame(
        {
            "concept": pl.Series(concepts.ids, dtype=pl.String),
            "name": concepts.name,
            "sense": concepts.sense,
            "mentions": concepts.count.astype(np.int64),
        }
    ).with_row_index("row")
    aliases = concepts.aliases[aliased:]
    aliases = aliases.select(row=pl.col("concept").cast(pl.UInt32), folded=_fold(aliases["name"]))

    mentions = index.mentions.take(slice(done, None))
    told = np.flatnonzero(~mentions.anaphor & stream.fresh[mentions.sentence] & (stream.start[mentions.start] >= 0))
    about = index.topic[stream.document[mentions.sentence[told]]] == mentions.concept[told]
    shown = mentions.take(told[rank_within(mentions.concept[told], about) < SENTENCES])
    opens = stream.opens[shown.sentence]
    sightings = {
        "concept": entries["concept"].gather(shown.concept),
        "document": pl.Series(stream.keys, dtype=pl.String).gather(stream.document[shown.sentence]),
        "opens": stream.start[opens],
        "closes": stream.start[opens] + stream.width[opens],
        "start": stream.start[shown.start],
        "end": stream.start[shown.end - 1] + stream.width[shown.end - 1],
    }
    strength, members = index.view(kinds).strength, index.view(lists).members
    defined = {
        "kind": index.view(kinds).text.str.to_lowercase().gather(strength.indices),
        "row": rows_of(strength).astype(np.uint32),
        "strength": strength.data,
    }
    listed = pl.DataFrame({"row": rows_of(members).astype(np.uint32), "list": members.indices})
    recent_lists = index.view(lists).list[index.view(lists).mention >= done]
    frames = (
        aliases.unique().join(entries, on="row").sort("folded"),
        pl.DataFrame(sightings).sort("concept", maintain_order=True),
        pl.DataFrame(defined).filter(pl.col("row") >= (len(earlier) if earlier else 0)).sort("kind"),
        listed.filter(pl.col("list").is_in(recent_lists)),
    )
    return dict(zip(_PARTS, frames, strict=True))


def _scan(store: Store, part: str) -> pl.LazyFrame | None:
    names = [name for folder in (_MAIN, _RECENT) if store.files.exists(name := f"{folder}/{part}.parquet")]
    return pl.concat([store.files.scan_table(name) for name in names]) if names else None


def _fold(names: pl.Series) -> pl.Series:
    return plain(names).str.to_lowercase()
