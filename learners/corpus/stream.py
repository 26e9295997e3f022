"""The live shards as one stream of tokens, the same however the documents were sharded."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from learners.arrays import Array, best_of, encode, ranges, shifted
from learners.corpus.document import Span
from learners.corpus.lemmas import Lemmas, lemmatize
from learners.corpus.lexicon import Tag, among
from learners.corpus.parse import Cells, Mark
from learners.corpus.phrases import Spans
from learners.corpus.store import Store
from learners.corpus.tokens import Vocabulary

PADDING = 64  # START tokens after the last sentence, so that looking ahead or behind never leaves the arrays
_COLUMNS = {"word": np.int32, "tag": np.uint8, "mark": np.uint8, "start": np.int32, "width": np.int32}


@dataclass(frozen=True)
class Stream:
    """Tokens as `Parsed` lays them out, with documents in order of key and words in alphabetical order."""

    vocabulary: Vocabulary
    word: Array
    tag: Array
    mark: Array
    start: Array
    width: Array
    phrases: Spans
    cells: pl.DataFrame
    """The columns of `Cells`, and each cell's `heading`."""
    keys: list[str]
    sizes: Array
    """Each document's number of tokens."""

    @cached_property
    def opens(self) -> Array:
        """Each sentence's START token, and one more after the last."""
        return np.flatnonzero(self.tag[: 1 - PADDING] == Tag.START)

    @cached_property
    def sentence(self) -> Array:
        """Each token's sentence."""
        return np.minimum(np.cumsum(self.tag == Tag.START, dtype=np.int32), len(self.opens)) - 1

    @cached_property
    def document(self) -> Array:
        """Each sentence's document."""
        return np.searchsorted(np.cumsum(self.sizes), self.opens, side="right").astype(np.int32)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each document's number, by its key."""
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def lemmas(self) -> Lemmas:
        return lemmatize(self.vocabulary, np.bincount(self.word, minlength=len(self.vocabulary)))

    @cached_property
    def fresh(self) -> Array:
        """Which sentences are the first of their wording. A pronoun means something else under each title."""
        words = self.lemmas.hashes[self.lemmas.folded][self.word]
        wording = np.add.reduceat(words * (shifted(words, 1) | np.uint64(1)), self.opens)
        first = np.searchsorted(self.document, self.document)
        opener = self.word[self.opens + 1]
        relative = self.vocabulary.listed("it he she they its his her their this")[opener]
        relative |= (
            self.vocabulary.listed("the")[opener]
            & (self.tag[self.opens + 2] == Tag.NOUN)
            & (self.tag[self.opens + 3] == Tag.BE)
        )
        relative &= self.start[self.opens[first]] < 0
        fresh = np.zeros(len(wording), bool)
        fresh[best_of(encode(wording + relative * wording[first] * np.uint64(3))[1])] = True
        return fresh

    @cached_property
    def rarity(self) -> Array:
        """For each singular form, how much it tells of a passage: the log of one over its frequency."""
        uses = np.bincount(self.lemmas.singular[self.word], minlength=len(self.lemmas.forms))
        return np.log1p(len(self.word) / (200 * np.maximum(uses, 1))).astype(np.float32)

    def has(self, mark: Mark, at: Array) -> Array:
        return self.mark[at] & mark.value != 0

    def says(self, words: str, at: Array) -> Array:
        """Whether each token is one of the words, given with spaces between them."""
        return self.vocabulary.listed(words)[self.word[at]]

    def is_(self, at: Array, *tags: Tag) -> Array:
        return among(self.tag[at], *tags)

    def skip(self, at: Array, *tags: Tag, step: int = 1, most: int = 4) -> Array:
        """From each position, the first token in a direction that has none of the tags."""
        at = at.copy()
        moving = np.arange(len(at))
        for _ in range(most):
            moving = moving[self.is_(at[moving], *tags)]
            at[moving] += step
        return at

    def texts(self, spans: Spans) -> pl.Series:
        """Each span's words, in their true case."""
        at, owner = ranges(spans.start, spans.end - spans.start)
        bound = self.is_(at, Tag.POSSESSIVE, Tag.SUFFIX, Tag.COMMA) | (
            self.start[at] == self.start[at - 1] + self.width[at - 1]
        )
        space = pl.Series(["", " "]).gather((~bound & (at > spans.start[owner])).astype(np.uint8))
        pieces = pl.DataFrame({"owner": owner, "piece": space + self.vocabulary.words.gather(self.word[at])})
        return pieces.group_by("owner", maintain_order=True).agg("piece")["piece"].list.join("")

    def sentence_offsets(self, opens: Array) -> list[Span]:
        """Where the sentences that some START tokens open stand in their documents; for a cell, its whole row."""
        start, end = self.start[opens], self.start[opens] + self.width[opens]
        cell = np.flatnonzero(self.has(Mark.CELL, opens))
        if len(cell):
            cells = self.cells["opens"].to_numpy()
            rows = self.cells.select(
                first=pl.col("opens").min().over("table", "row"), last=pl.col("opens").max().over("table", "row")
            )
            first, last = rows.to_numpy()[np.searchsorted(cells, opens[cell], side="right") - 1].T
            start[cell], end[cell] = self.start[first], np.maximum(end[cell], self.start[last] + self.width[last])
        return list(map(Span, start.tolist(), end.tolist()))

    def offsets(self, start: Array, end: Array) -> list[Span]:
        """Where spans of tokens stand in their documents."""
        stop = np.where(end > start, self.start[end - 1] + self.width[end - 1], self.start[start])
        return list(map(Span, self.start[start].tolist(), stop.tolist()))


def load(store: Store, shards: Sequence[str], hidden: Collection[str] = ()) -> Stream:
    words = [store.scan(shard, "words").collect()["word"] for shard in shards]
    every = pl.concat([pl.Series([""]), *words]).unique()
    vocabulary = Vocabulary(pl.concat([every, every.str.to_lowercase()]).unique().sort())
    sizes = [store.scan(shard, "sizes").collect().with_columns(shard=number) for number, shard in enumerate(shards)]
    listed = pl.concat(sizes or [pl.DataFrame(schema={"key": pl.String, "tokens": pl.Int64, "shard": pl.Int32})])
    live = listed.filter(~pl.col("key").is_in(list(hidden))).unique("key", keep="first").sort("key")
    live = live.with_columns(place=pl.col("tokens").cum_sum() - pl.col("tokens"))

    total = int(live["tokens"].sum()) + PADDING
    columns = {name: np.zeros(total, kind) for name, kind in _COLUMNS.items()}
    packed = [np.zeros(0, np.int64)]
    cells = [pl.DataFrame(schema=dict.fromkeys(Cells._fields, pl.Int64) | {"heading": pl.String})]
    for number, shard in enumerate(shards):
        placed = sizes[number].join(live, on=("key", "shard"), how="left", maintain_order="left")
        place, owner = ranges(placed["place"].fill_null(0).to_numpy(), placed["tokens"].to_numpy())
        kept = placed["place"].is_not_null().to_numpy()[owner]
        tokens = store.scan(shard, "tokens").with_columns(start=pl.col("step").cum_sum()).collect()
        tokens = tokens.with_columns(word=vocabulary.ids(words[number])[tokens["word"].to_numpy()])
        for name, column in columns.items():
            column[place[kept]] = tokens[name].to_numpy()[kept]
        step, length = (column.to_numpy() for column in store.scan(shard, "phrases").collect())
        first = np.cumsum(step)
        packed.append((place[first] * 16 + length)[kept[first]])
        found = store.scan(shard, "cells").collect()
        opens = found["opens"].to_numpy()
        cells.append(
            found.with_columns(opens=place[opens])
            .filter(kept[opens])
            .with_columns(table=pl.col("opens").min().over("table"))
        )

    _settle_case(vocabulary, columns["word"], columns["tag"], columns["mark"])
    start, length = np.divmod(np.sort(np.concatenate(packed)), 16)
    nominal = among(columns["tag"][start + length - 1], Tag.NOUN, Tag.PLURAL, Tag.NAME, Tag.SYMBOL)
    phrases = Spans(start[nominal].astype(np.int32), (start + length)[nominal].astype(np.int32))
    return Stream(
        vocabulary,
        **columns,
        phrases=phrases,
        cells=pl.concat(cells).sort("opens"),
        keys=live["key"].to_list(),
        sizes=live["tokens"].to_numpy(),
    )


def _settle_case(vocabulary: Vocabulary, word: Array, tag: Array, mark: Array) -> None:
    """Take the capital off a guessed name that the corpus mostly writes without one: "Aspirin causes ulcers"."""
    name, guessed = tag == Tag.NAME, mark & Mark.GUESSED.value != 0
    alone = ~(name & (shifted(name, 1) | shifted(name, -1)))
    counts = np.bincount(word[alone & ~guessed], minlength=len(vocabulary))
    lower = vocabulary.ids(vocabulary.described["lower"])
    at = np.flatnonzero(name & guessed & alone)
    at = at[counts[lower[word[at]]] > counts[word[at]]]
    word[at] = lower[word[at]]
    plain = vocabulary["tag"][word[at]]
    modifies = (plain == Tag.ADJECTIVE) & (vocabulary["known"][word[at]] | (mark[at + 1] & Mark.JOINED.value != 0))
    tag[at] = np.where(modifies | among(plain, Tag.PLURAL, Tag.ADVERB, Tag.NUMBER), plain, Tag.NOUN)
