"""The live shards as one stream, the same however the documents were sharded.

Documents stand in order of key, and words in alphabetical order. Reading and counting go shard by shard, so nothing
but the stream's own columns is ever as long as the corpus.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from learners.arrays import Array, appended, best_of, blocks, encode, find, padded, ranges, shifted
from learners.corpus.lemmas import Lemmas, lemmatize
from learners.corpus.lexicon import Tag, among
from learners.corpus.parse import Cells, Mark
from learners.corpus.phrases import Spans
from learners.corpus.store import Store
from learners.corpus.stream import COLUMNS, PADDING, Counts, Stream
from learners.corpus.tokens import Vocabulary

SENTENCES_A_BLOCK = 50_000
_CELLS = pl.Schema(dict.fromkeys(Cells._fields, pl.Int64()) | {"heading": pl.String()})


class _Part(NamedTuple):
    """What a shard brings beside its tokens. Places are those in the stream."""

    phrases: Array
    """Each one's start, times 16, plus its length."""
    cells: pl.DataFrame
    doubtful: Array
    """Names of one word, whose capital is a guess."""
    sure: Array
    """The words that stand alone, in a case that is no guess."""


def live_documents(store: Store, shards: Sequence[str], hidden: Collection[str] = ()) -> pl.DataFrame:
    """A row a document, in order: its `key`, its number of `tokens`, its `shard`, and its `first` token there."""
    tokens = pl.col("tokens")
    listed = [
        store.scan(shard, "sizes").with_columns(shard=pl.lit(shard), first=tokens.cum_sum() - tokens)
        for shard in shards
    ]
    none = pl.LazyFrame(schema={"key": pl.String, "tokens": pl.Int64, "shard": pl.String, "first": pl.Int64})
    live = pl.concat([none, *listed]).filter(~pl.col("key").is_in(list(hidden)))
    return live.unique("key", keep="first").sort("key").collect()


def load(store: Store, documents: pl.DataFrame, earlier: Stream | None = None) -> Stream:
    """Some of the `live_documents`. They follow those of an `earlier` stream, in which nothing changes."""
    stream = earlier or _empty()
    begin, sizes = len(stream.word) - PADDING, documents["tokens"].to_numpy()
    shards = documents.with_columns(place=begin + np.cumsum(sizes) - sizes).partition_by("shard")
    words = [_words(store, shard) for shard in shards]
    every = pl.concat([pl.Series([""]), *words]).unique()
    vocabulary = stream.vocabulary.extended(pl.concat([every, every.str.to_lowercase()]))

    columns = {name: padded(getattr(stream, name), begin + sizes.sum() + PADDING) for name in COLUMNS}
    word, tag = columns["word"], columns["tag"]
    sure = padded(stream.counts.sure, len(vocabulary))
    packed, cells, doubtful = [np.zeros(0, np.int64)], [stream.cells], [np.zeros(0, int)]
    for shard, own in zip(shards, words, strict=True):
        part = _read(store, shard, vocabulary.ids(own), columns)
        sure += np.bincount(part.sure, minlength=len(sure))
        packed.append(part.phrases)
        cells.append(part.cells)
        doubtful.append(part.doubtful)
    _settle_case(vocabulary, sure, np.concatenate(doubtful), word, tag, columns["mark"])

    opens = begin + np.flatnonzero(tag[begin : 1 - PADDING] == Tag.START)
    counts = _count(vocabulary, stream.counts._replace(sure=sure), word, tag, opens)
    lemmas = lemmatize(vocabulary, counts.uses, stream.lemmas)
    wording = _wordings(vocabulary, lemmas, columns, opens, begin + np.cumsum(sizes) - sizes)
    return Stream(
        vocabulary,
        lemmas,
        counts,
        **columns,
        phrases=_phrases(stream.phrases, packed, tag),
        cells=pl.concat(cells).sort("opens"),
        keys=stream.keys + documents["key"].to_list(),
        sizes=np.append(stream.sizes, sizes),
        wording=np.concatenate([stream.wording[:-1], wording, stream.wording[-1:]]),
        fresh=np.concatenate([stream.fresh[:-1], _unheard(wording, stream.wording), stream.fresh[-1:]]),
    )


def _empty() -> Stream:
    none, zero = np.zeros(0, np.int32), np.zeros(1, int)
    return Stream(
        Vocabulary(),
        lemmatize(Vocabulary(), zero),
        Counts(zero + PADDING, zero, zero),
        **{name: np.zeros(PADDING, kind) for name, kind in COLUMNS.items()},
        phrases=Spans(none, none),
        cells=_CELLS.to_frame(),
        keys=[],
        sizes=zero[:0],
        wording=np.zeros(1, np.uint64),
        fresh=np.zeros(1, bool),
    )


def _words(store: Store, documents: pl.DataFrame) -> pl.Series:
    """A shard's words. Those that only its other documents have, which may be removed ones, are blank."""
    shard = documents["shard"][0]
    words, word = (store.scan(shard, part).select("word").collect()["word"] for part in ("words", "tokens"))
    unused = np.ones(len(words), bool)
    unused[word.to_numpy()[ranges(documents["first"].to_numpy(), documents["tokens"].to_numpy())[0]]] = False
    return words.scatter(np.flatnonzero(unused), "")


def _read(store: Store, documents: pl.DataFrame, ids: Array, columns: dict[str, Array]) -> _Part:
    """Put the tokens of one shard's documents in their places."""
    shard, sizes = documents["shard"][0], documents["tokens"].to_numpy()
    table = store.scan(shard, "tokens").with_columns(start=pl.col("step").cum_sum()).collect()
    source, target = (ranges(documents[side].to_numpy(), sizes)[0] for side in ("first", "place"))
    tokens = {name: table[name].to_numpy()[source] for name in COLUMNS}
    tokens["word"] = ids[tokens["word"]]
    for name, column in columns.items():
        column[target] = tokens[name]

    place = np.full(len(table), -1)
    place[source] = target
    step, length = (column.to_numpy() for column in store.scan(shard, "phrases").collect())
    start = place[np.cumsum(step)]
    cells = store.scan(shard, "cells").collect()
    cells = cells.with_columns(opens=place[cells["opens"].to_numpy()]).filter(pl.col("opens") >= 0)

    name, guessed = tokens["tag"] == Tag.NAME, tokens["mark"] & Mark.GUESSED.value != 0
    alone = ~(name & (shifted(name, 1) | shifted(name, -1)))
    return _Part(
        phrases=(start * 16 + length)[start >= 0],
        cells=cells.with_columns(table=pl.col("opens").min().over("table")),
        doubtful=target[name & guessed & alone],
        sure=tokens["word"][alone & ~guessed],
    )


def _settle_case(vocabulary: Vocabulary, sure: Array, at: Array, word: Array, tag: Array, mark: Array) -> None:
    """Take the capital off a guessed name that the corpus mostly writes without one: "Aspirin causes ulcers"."""
    lower = vocabulary.ids(vocabulary.words.gather(word[at]).str.to_lowercase())
    mostly = sure[lower] > sure[word[at]]
    at = at[mostly]
    word[at] = lower[mostly]
    plain = vocabulary["tag"][word[at]]
    modifies = (plain == Tag.ADJECTIVE) & (vocabulary["known"][word[at]] | (mark[at + 1] & Mark.JOINED.value != 0))
    tag[at] = np.where(modifies | among(plain, Tag.PLURAL, Tag.ADVERB, Tag.NUMBER), plain, Tag.NOUN)


def _count(vocabulary: Vocabulary, earlier: Counts, word: Array, tag: Array, opens: Array) -> Counts:
    uses, graded = padded(earlier.uses, len(vocabulary)), padded(earlier.graded, len(vocabulary))
    for block in blocks(len(opens) - 1, SENTENCES_A_BLOCK):
        at = slice(opens[block.start], opens[block.stop])
        grades = among(tag[at], Tag.BE, Tag.ADVERB) | vocabulary.listed("more most less")[word[at]]
        uses += np.bincount(word[at], minlength=len(uses))
        graded += np.bincount(word[at][shifted(grades, -1)], minlength=len(uses))
    return Counts(uses, earlier.sure, graded)


def _wordings(vocabulary: Vocabulary, lemmas: Lemmas, columns: dict[str, Array], opens: Array, firsts: Array) -> Array:
    """A hash of each sentence. A pronoun means something else under each title. `firsts` open the documents."""
    word, tag, hashes = columns["word"], columns["tag"], lemmas.hashes[lemmas.folded]
    parts = []
    for block in blocks(len(opens) - 1, SENTENCES_A_BLOCK):
        words = hashes[word[opens[block.start] : opens[block.stop] + 1]]
        parts.append(np.add.reduceat(words[:-1] * (words[1:] | np.uint64(1)), opens[block] - opens[block.start]))
    wording, opens = np.concatenate(parts), opens[:-1]

    title = np.searchsorted(opens, firsts)[np.searchsorted(firsts, opens, side="right") - 1]
    relative = vocabulary.listed("it he she they its his her their this")[word[opens + 1]]
    relative |= vocabulary.listed("the")[word[opens + 1]] & (tag[opens + 2] == Tag.NOUN) & (tag[opens + 3] == Tag.BE)
    relative &= columns["start"][opens[title]] < 0
    return wording + relative * wording[title] * np.uint64(3)


def _unheard(wording: Array, earlier: Array) -> Array:
    """Which sentences are the first of their wording."""
    wordings, number = encode(wording)
    fresh, heard = np.zeros(len(wording), bool), np.zeros(len(wordings) + 1, bool)
    fresh[best_of(number)] = heard[find(wordings, earlier)] = True
    return fresh & ~heard[number]


def _phrases(earlier: Spans, packed: list[Array], tag: Array) -> Spans:
    """In order, less those that settling their case has left without a noun."""
    ordered = np.concatenate(packed)
    packed.clear()
    ordered.sort()
    start = (ordered >> 4).astype(np.int32)
    end = start + (ordered & 15).astype(np.int32)
    nominal = among(tag[end - 1], Tag.NOUN, Tag.PLURAL, Tag.NAME, Tag.SYMBOL)
    return Spans(appended(earlier.start, start[nominal]), appended(earlier.end, end[nominal]))
