"""The words beside each concept's mentions, as patterns such as "mayor of _"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from learners.arrays import Array, Matrix, distinct, find, taller, tally
from learners.concepts.catalogue import Mentions
from learners.corpus.index import Index
from learners.corpus.keys import STEP
from learners.corpus.lexicon import Tag
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream

SHAPES = ((1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (0, 3), (1, 1))  # words to the left and to the right
WORDLESS = (Tag.START, Tag.STOP, Tag.NUMBER, Tag.MARK)
FEWEST_CONCEPTS = 3  # a pattern seen with fewer cannot carry anything from one concept to another


@dataclass(frozen=True)
class Contexts:
    counts: Matrix
    """Concepts by patterns."""
    pattern: Array
    """For each shape and each mention of the index's sample, its pattern or -1."""
    shape: Array
    key: Array
    left: Array
    right: Array
    """For each pattern: its shape, a hash of its words, and where the blank starts and ends in one example."""

    def text(self, stream: Stream, pattern: int) -> str:
        before, after = SHAPES[self.shape[pattern]]
        left, right = self.left[pattern], self.right[pattern]
        words = [*_shown(stream, range(left - before, left)), "_", *_shown(stream, range(right, right + after))]
        return " ".join(words).strip()

    def find(self, stream: Stream, verdicts: Mapping[str, bool]) -> dict[int, bool]:
        """The verdicts that are on patterns of this view, by pattern."""
        found: dict[int, bool] = {}
        for text, verdict in verdicts.items():
            before, blank, after = (part.split() for part in text.partition("_"))
            if blank and (len(before), len(after)) in SHAPES:
                likely = np.flatnonzero(self.shape == SHAPES.index((len(before), len(after))))
                nearest, at = (before[-1], self.left[likely] - 1) if before else (after[0], self.right[likely])
                likely = likely[stream.says(nearest, at) | stream.is_(at, Tag.START, Tag.NUMBER)]
                found |= {pattern: verdict for pattern in likely.tolist() if self.text(stream, pattern) == text}
        return found


def _shown(stream: Stream, tokens: range) -> list[str]:
    marks = {Tag.START: "¶", Tag.NUMBER: "#"}
    return [marks.get(stream.tag[at]) or stream.vocabulary.words[int(stream.word[at])] for at in tokens]


def contexts(index: Index) -> Contexts:
    """Recent text is counted by the patterns that the earlier text has, and brings none of its own."""
    earlier = index.earlier.view(contexts) if index.earlier else None
    counted = earlier.pattern.shape[1] if earlier else 0
    mentions = index.mentions.take(index.sample[counted:])
    blanks = _blanks(index, mentions)
    pattern = np.empty((len(SHAPES), len(index.sample)), np.int32)
    counts, found, total = [], [], 0
    for number, (key, fits) in enumerate(_keys(index.stream, mentions, blanks)):
        shared = earlier.key[earlier.shape == number] if earlier else _shared(key[fits], mentions.concept[fits])
        own = np.where(fits, find(shared, key), -1)
        seen = np.flatnonzero(own >= 0)
        pattern[number, counted:] = np.where(own >= 0, own + total, -1)
        counts.append(tally(mentions.concept[seen], own[seen], (len(index), len(shared))))
        total += len(shared)
        if not earlier:
            example = np.zeros(len(shared), int)
            example[own[seen]] = seen
            found.append((np.full(len(shared), number, np.int8), shared, *blanks.take(example)))
    added = sparse.hstack(counts, format="csr")
    if not earlier:
        return Contexts(added, pattern, *(np.concatenate(column) for column in zip(*found, strict=True)))
    pattern[:, :counted] = earlier.pattern
    return replace(earlier, counts=taller(earlier.counts, len(index)) + added, pattern=pattern)


def _blanks(index: Index, mentions: Mentions) -> Spans:
    """A phrase's head stands where the whole phrase does: "severe hypertension" is a context for "hypertension"."""
    start, chunked = mentions.start.copy(), np.flatnonzero(mentions.chunk >= 0)
    whole = chunked[index.chunks.end[mentions.chunk[chunked]] == mentions.end[chunked]]
    start[whole] = np.minimum(index.chunks.start[mentions.chunk[whole]], start[whole])
    return Spans(start, mentions.end)


def _keys(stream: Stream, mentions: Mentions, blanks: Spans) -> Iterator[tuple[Array, Array]]:
    """For each shape: forty bits for the words around each blank, and whether they keep to one sentence."""
    usable = ~stream.says("its his her", mentions.start)
    # "A.3. Linux Mint" is a heading like any other, and tells nothing of what it names.
    told = stream.stopped[mentions.sentence]
    hashes = stream.lemmas.hashes[stream.lemmas.folded]
    hashes[stream.vocabulary["tag"] == Tag.NUMBER] = 1
    for before, after in SHAPES:
        key, fits, worded = np.zeros(len(usable), np.uint64), usable.copy(), told.copy()
        for at, inner in [(blanks.start - step, step < before) for step in range(1, before + 1)] + [
            (blanks.end + step, step < after - 1) for step in range(after)
        ]:
            key += hashes[stream.word[at]]
            key *= STEP
            worded |= ~stream.is_(at, *WORDLESS)
            if inner:
                fits &= ~stream.is_(at, Tag.START, Tag.STOP)
        yield key >> np.uint64(24), fits & worded


def _shared(key: Array, concept: Array) -> Array:
    holders = distinct(key << np.uint64(24) | concept.astype(np.uint64)) >> np.uint64(24)
    return distinct(holders[FEWEST_CONCEPTS - 1 :][holders[FEWEST_CONCEPTS - 1 :] == holders[: 1 - FEWEST_CONCEPTS]])
