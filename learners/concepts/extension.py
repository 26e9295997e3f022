"""An index, extended by recent documents without resolving the earlier ones again.

The recent documents are resolved as a small corpus of their own, which follows the precedent of the large one. With
them go the few earlier documents that found the senses of their names. The concepts that come of it are then either
found in the earlier catalogue, or added to its end.
"""

import numpy as np
import polars as pl

from learners.arrays import Array, appended, distinct, encode, find, padded
from learners.concepts.catalogue import Catalogue, Mentions
from learners.concepts.known import Known, Precedent
from learners.concepts.naming import Naming
from learners.concepts.resolve import resolve
from learners.concepts.senses import MOST_SENSES
from learners.corpus.chunks import Chunks
from learners.corpus.definitions import Definitions
from learners.corpus.index import Index
from learners.corpus.keys import name_keys
from learners.corpus.stream import Stream
from learners.corpus.topics import find_topics


def extend(earlier: Index, precedent: Precedent, stream: Stream, naming: Naming) -> Index:
    """`stream` is the earlier index's, with the recent documents after it."""
    recent = np.arange(len(earlier.stream.keys), len(stream.keys))
    founders = _founders(stream.take(recent), precedent)
    small = stream.take(np.append(founders, recent))
    (found, mentions, chunks, definitions, topic), own = resolve(small, naming, precedent, len(founders))

    begin, topic = small.sizes[: len(founders)].sum(), topic[len(founders) :]
    mentions, first_chunk = mentions.take(mentions.start >= begin), int(np.searchsorted(chunks.start, begin))
    row = _rows(earlier.concepts, precedent.names, found, own.names, np.append(mentions.concept, topic[topic >= 0]))
    moved = len(stream.word) - len(small.word)
    mentions = Mentions(
        mentions.start + moved,
        mentions.end + moved,
        row[mentions.concept],
        np.where(mentions.chunk < 0, -1, mentions.chunk - first_chunk + len(earlier.chunks)),
        mentions.sentence + (len(stream.fresh) - len(small.fresh)),
        mentions.anaphor,
    )
    thing, head, wording = (column[definitions.thing >= begin] for column in definitions)
    return Index(
        earlier.store,
        stream,
        _merged(earlier.concepts, found, row),
        Mentions(*map(appended, vars(earlier.mentions).values(), vars(mentions).values())),
        Chunks(
            stream,
            appended(earlier.chunks.start, chunks.start[first_chunk:] + moved),
            appended(earlier.chunks.end, chunks.end[first_chunk:] + moved),
            earlier.chunks.first,
        ),
        Definitions(*map(np.append, earlier.definitions, (thing + moved, head + moved, wording))),
        np.append(earlier.topic, row[topic]),
        earlier,
    )


def _founders(recent: Stream, precedent: Precedent) -> Array:
    """The earlier documents that are about a name with several senses, or that a recent document is about too."""
    said = precedent.names.of(distinct(name_keys(recent, recent.phrases)))
    titled = precedent.names.of(name_keys(recent, find_topics(recent).titled))
    names = distinct(np.append(said.canonical[said.ambiguous], titled.canonical[titled.concept >= 0]))
    documents = np.flatnonzero(find(names, precedent.titles) >= 0)
    name = encode(precedent.titles[documents])[1]
    return documents[np.bincount(name)[name] <= MOST_SENSES]


def _rows(earlier: Catalogue, known: Known, found: Catalogue, names: Known, mentioned: Array) -> Array:
    """Each found concept's row in the extended catalogue, or -1 if it has none. One more row, of -1, follows."""
    same_id = find(*(pl.Series(each.ids, dtype=pl.String).hash().to_numpy() for each in (earlier, found)))
    row, before = np.append(same_id, np.int32(-1)), known.of(names.keys).concept
    same_name = (names.keys == names.canonical) & (names.concept >= 0) & (before >= 0)
    row[names.concept[same_name]] = before[same_name]
    new = distinct(mentioned[row[mentioned] < 0])
    row[new] = len(earlier) + np.arange(len(new))
    return row


def _merged(earlier: Catalogue, found: Catalogue, row: Array) -> Catalogue:
    new, placed = np.flatnonzero(row >= len(earlier)), np.flatnonzero(row >= 0)

    def total(before: Array, more: Array) -> Array:
        counts = padded(before, len(earlier) + len(new))
        np.add.at(counts, row[placed], more[placed])
        return counts

    aliases = found.aliases.with_columns(concept=row[found.aliases["concept"].to_numpy()].astype(np.int64))
    aliases = aliases.filter(pl.col("concept") >= 0).unique(("key", "concept"), keep="first", maintain_order=True)
    aliases = aliases.join(earlier.aliases, on=("key", "concept"), how="anti", maintain_order="left")
    typed = {name: [*dict.fromkeys(row[rows][row[rows] >= 0].tolist())] for name, rows in found.typed.items()}
    return Catalogue(
        ids=earlier.ids + [found.ids[at] for at in new.tolist()],
        name=pl.concat([earlier.name, found.name.gather(new)], rechunk=True),
        sense=pl.concat([earlier.sense, found.sense.gather(new)], rechunk=True),
        count=total(earlier.count, found.count),
        alone=total(earlier.alone, found.alone),
        proper=np.append(earlier.proper, found.proper[new]),
        firm=np.append(earlier.firm, found.firm[new]),
        base=np.append(earlier.base, row[found.base[new]]),
        lead=np.append(earlier.lead, row[found.lead[new]]),
        aliases=pl.concat([earlier.aliases, aliases]),
        typed={name: rows for name, rows in typed.items() if rows} | dict(earlier.typed),
    )
