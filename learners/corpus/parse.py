"""Documents to arrays of sentences, words and phrases. Each document is read by itself, whatever its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from learners.arrays import Array, covered, ranges, shifted
from learners.corpus.casing import restore_case
from learners.corpus.document import Document
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import Spans, breaks, find_phrases, runs
from learners.corpus.sentences import find_sentences
from learners.corpus.tagging import find_addresses, tag_tokens
from learners.corpus.tokens import Tokens, Vocabulary, tokenize


class Mark(IntFlag):
    """What is known of a token beside its word and class."""

    JOINED = 1  # it carries on a run of nouns
    GUESSED = 2  # its case was restored by guess
    ASIDE = 4  # it stands in brackets
    QUOTED = 8  # a quotation mark stood before it
    CELL = 16  # it stands in a table


class Cells(NamedTuple):
    """The cells of tables and the items of lists, in order."""

    opens: Array
    """The START token of the cell's first sentence."""
    table: Array
    row: Array
    column: Array


@dataclass(frozen=True)
class Parsed:
    """Sentences end to end, each opened by a START token, with quotation marks gone and asides moved to its end."""

    vocabulary: Vocabulary
    word: Array
    tag: Array
    mark: Array
    start: Array
    """Each token's offset in its document. A START token spans its whole sentence."""
    width: Array
    document: Array
    phrases: Spans
    cells: Cells


def parse(documents: Sequence[Document]) -> Parsed:
    # A closing full stop gives every document a token, and the last sentence an end to look at.
    tokens = tokenize([f"{document.heading}{document.text}" for document in documents] + [". . ."])
    origin = np.array([len(document.heading) for document in documents] + [0], np.int32)[tokens.text]
    cell, cell_start, cells = _cells(documents, tokens, origin)
    starts, aside = find_sentences(tokens, cell_start | (cell != shifted(cell, -1)))
    word, guessed = restore_case(tokens, starts, aside)
    vocabulary = tokens.vocabulary
    word = _drop_final_dots(vocabulary, word, starts)

    quote = (vocabulary["tag"] == Tag.QUOTE)[word]
    mark = guessed * Mark.GUESSED.value | aside * Mark.ASIDE.value | cell * Mark.CELL.value
    mark |= shifted(quote, -1) * Mark.QUOTED.value
    first = np.flatnonzero(starts)
    last = np.append(first[1:], len(word)) - 1
    sentence = np.cumsum(starts) - 1
    kept = np.flatnonzero(~quote)
    source = np.concatenate([first, kept])
    order = np.argsort(np.concatenate([np.arange(len(first)) * 3, sentence[kept] * 3 + 1 + aside[kept]]), kind="stable")
    opens, source = order < len(first), source[order]

    word = np.where(opens, 0, word[source])
    mark = np.where(opens, mark[source] & Mark.CELL.value, mark[source]).astype(np.uint8)
    end = np.where(opens, tokens.end[last][sentence[source]], tokens.end[source])
    tag = tag_tokens(vocabulary, word)
    tag[find_addresses(tokens)[source] & ~opens] = Tag.MARK
    interrupted = np.diff(source, prepend=0) > 1
    joined = runs(tag, interrupted | breaks(vocabulary, word, tag))
    size = int(np.searchsorted(tokens.text[source], len(documents)))
    return Parsed(
        vocabulary,
        word[:size],
        tag[:size],
        (mark | joined * np.uint8(Mark.JOINED))[:size],
        start=(tokens.start - origin)[source][:size],
        width=(end - tokens.start[source])[:size],
        document=tokens.text[source][:size],
        phrases=find_phrases(vocabulary, word, tag, joined),
        cells=Cells(np.flatnonzero(opens)[sentence[cells[:, 0]]], *cells[:, 1:].T),
    )


def _cells(documents: Sequence[Document], tokens: Tokens, origin: Array) -> tuple[Array, Array, Array]:
    """Which tokens lie in a cell, which start one, and for each cell: its first token, table, row and column."""
    tables = [(number, table) for number, document in enumerate(documents) for table in document.tables]
    rows = [row for _, table in tables for row in table.rows]
    row, table_of = ranges(np.zeros(len(tables), int), np.array([len(table.rows) for _, table in tables], int))
    column, row_of = ranges(np.zeros(len(rows), int), np.fromiter(map(len, rows), int))
    spans = np.fromiter(chain.from_iterable(chain.from_iterable(rows)), np.int64).reshape(-1, 2)
    base = np.array([number << 32 for number, _ in tables], np.int64)[table_of[row_of], None]
    listed = np.column_stack([base + spans, table_of[row_of], row[row_of], column])
    place = (tokens.text.astype(np.int64) << 32) + tokens.start - origin
    first, after = np.searchsorted(place, listed[:, 0]), np.searchsorted(place, listed[:, 1])
    listed[:, 1] = first
    starts = np.zeros(len(place), bool)
    starts[first[after > first]] = True
    return covered(len(place), first, after), starts, listed[after > first, 1:]


def _drop_final_dots(vocabulary: Vocabulary, word: Array, starts: Array) -> Array:
    """At the end of a sentence, the "C." of "vitamin C." is no initial."""
    final = np.flatnonzero(shifted(starts, 1) & vocabulary.matching(r"^\p{Lu}\.$")[word])
    word[final] = vocabulary.ids(pl.Series(vocabulary.words.gather(word[final])).str.strip_suffix("."))
    return word
